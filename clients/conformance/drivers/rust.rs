//! Puts `meydan::client` under the conformance suite. `clients/README.md` has the protocol.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use meydan::client::{
    Builder, Client, Connection, Error, ErrorKind, GameList, GameSession, Updates,
};
use meydan::v1::*;
use serde_json::{Value, json};
use tokio::sync::{Mutex as AsyncMutex, mpsc};
use tokio::task::JoinSet;

struct Driver {
    client: Mutex<Option<Client>>,
    session: Mutex<Option<Arc<GameSession>>>,
    shown_at: Mutex<Instant>,
    readers: Mutex<JoinSet<()>>,
    answer: mpsc::UnboundedSender<Value>,
    answers: AsyncMutex<mpsc::UnboundedReceiver<Value>>,
}

struct Failure(Value);

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let reason = match error.kind() {
            ErrorKind::Refused(reason) => reason.as_str_name().trim_start_matches("ERROR_REASON_"),
            ErrorKind::Unreachable => "UNREACHABLE",
            ErrorKind::NoToken => "NO_TOKEN",
            ErrorKind::DoubleTap => "DOUBLE_TAP",
            _ => panic!("{error}"),
        };
        Failure(json!({
            "reason": reason,
            "rule": error.metadata("rule"),
            "field": error.field(),
            "retryAfterMs": error.retry_after().map(|delay| delay.as_millis()),
            "isOutcomeUnknown": error.is_outcome_unknown(),
        }))
    }
}

#[tokio::main]
async fn main() {
    let (answer, answers) = mpsc::unbounded_channel();
    let driver = Arc::new(Driver {
        client: Mutex::default(),
        session: Mutex::default(),
        shown_at: Instant::now().into(),
        readers: Mutex::default(),
        answer,
        answers: answers.into(),
    });
    let serve = move || {
        for line in std::io::stdin().lines() {
            let command: Value = serde_json::from_str(&line.unwrap()).unwrap();
            let driver = driver.clone();
            tokio::spawn(async move {
                let reply = match driver.run(&command).await {
                    Ok(value) => json!({"id": command["id"], "value": value}),
                    Err(Failure(error)) => json!({"id": command["id"], "error": error}),
                };
                println!("{reply}");
            });
        }
    };
    tokio::task::spawn_blocking(serve).await.unwrap();
}

impl Driver {
    fn client(&self) -> Client {
        self.client.lock().unwrap().clone().unwrap()
    }

    fn session(&self) -> Arc<GameSession> {
        self.session.lock().unwrap().clone().unwrap()
    }

    fn read(&self, reader: impl Future<Output = Result<(), Failure>> + Send + 'static) {
        self.readers.lock().unwrap().spawn(async {
            let error = reader.await.err().map(|Failure(error)| error);
            println!("{}", json!({"end": {"error": error}}));
        });
    }

    async fn ask(&self, question: Value) -> Value {
        println!("{}", json!({"ask": question}));
        self.answers.lock().await.recv().await.unwrap()
    }

    async fn run(self: &Arc<Self>, command: &Value) -> Result<Value, Failure> {
        let text = |name: &str| command[name].as_str().unwrap_or_default();
        match text("do") {
            "connect" => *self.client.lock().unwrap() = Some(self.connect(command)?),
            "answer" => self.answer.send(command["value"].clone()).unwrap(),
            "join" => {
                let session = self.client().join(text("game"), text("player")).await?;
                self.read(report_updates(self.clone(), session.updates()));
                let mut signals = session.signals();
                tokio::spawn(async move {
                    while let Some(signal) = signals.next().await {
                        println!("{}", json!({"signal": [signal.seat, signal.code]}));
                    }
                });
                *self.session.lock().unwrap() = Some(Arc::new(session));
            }
            "play" => play(&self.session()).await?,
            "think" => return Ok(self.think(command).await?.into()),
            "tap" => {
                let session = self.session();
                for pit in command["pits"].as_array().unwrap() {
                    session.make_move(sow(pit), None).await?;
                }
            }
            "premove" => return Ok(self.session().premove(move_in(command)).await?.into()),
            "tapAndPremove" => {
                let (session, chosen) = (self.session(), move_in(command));
                let mut tap = Box::pin(async move { session.make_move(chosen, None).await });
                assert!((&mut tap).now_or_never().is_none());
                tokio::spawn(tap);
                self.session().premove(move_in(command)).await?;
            }
            "cancelPremove" => self.session().cancel_premove(),
            "startThinking" => self.session().start_thinking(),
            "signal" => {
                self.session()
                    .send_signal(number(&command["code"]) as u16)
                    .await?
            }
            "abort" => self.session().abort().await?,
            "resign" => self.session().resign().await?,
            "offerDraw" => self.session().offer_draw().await?,
            "answerDraw" => {
                self.session()
                    .answer_draw(command["accept"] == true)
                    .await?
            }
            "clocks" => return Ok(clocks(&self.session())),
            "follow" => self.read(report_lists(self.client().follow_player(text("player")))),
            "review" => return Ok(self.client().review(text("game")).await?.moves.len().into()),
            "sleep" => self.client().sleep(),
            "wake" => self.client().wake(),
            "leave" => *self.session.lock().unwrap() = None,
            "close" => {
                *self.session.lock().unwrap() = None;
                *self.readers.lock().unwrap() = JoinSet::new();
                *self.client.lock().unwrap() = None;
            }
            "create" => {
                let seats = [text("player"), "bora"].map(|id| Seat::default().with_player_id(id));
                let request = CreateGameRequest::default()
                    .with_seats(seats)
                    .with_mangala(MangalaSetup::default());
                return Ok(self
                    .client()
                    .create_game(request)
                    .await?
                    .game
                    .unwrap()
                    .game_id
                    .into());
            }
            "addTime" => {
                let request = AdjustClockRequest::default()
                    .with_game_id(text("game"))
                    .with_seat(1);
                self.client()
                    .adjust_clock(request.with_change(Duration::from_secs(60)))
                    .await?;
            }
            "consumeResults" => self.read(self.clone().consume_results()),
            "consumeNotifications" => self.read(self.clone().consume_notifications()),
            other => panic!("there is no command {other}"),
        }
        Ok(Value::Null)
    }

    fn connect(self: &Arc<Self>, command: &Value) -> Result<Client, Error> {
        let mut builder = Client::builder(command["url"].as_str().unwrap());
        let setters = [Builder::call_timeout, Builder::patience, Builder::silence];
        for (name, set) in ["callTimeoutMs", "patienceMs", "silenceMs"]
            .into_iter()
            .zip(setters)
        {
            if let Some(millis) = command[name].as_u64() {
                builder = set(builder, Duration::from_millis(millis));
            }
        }
        let driver = self.clone();
        builder
            .token_callback(move || {
                let driver = driver.clone();
                async move {
                    driver
                        .ask(json!({"token": true}))
                        .await
                        .as_str()
                        .map(String::from)
                        .ok_or("offline")
                }
            })
            .build()
    }

    async fn think(&self, command: &Value) -> Result<f64, Error> {
        let [longest, least_left] = ["forMs", "untilMsLeft"]
            .map(|name| Duration::from_millis(number(&command[name]).into()));
        let (session, shown_at) = (self.session(), *self.shown_at.lock().unwrap());
        while shown_at.elapsed() < longest && session.time_left() > Some(least_left) {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        let thought = shown_at.elapsed();
        play(&session).await?;
        Ok(1000.0 * thought.as_secs_f64())
    }

    async fn handle(self: Arc<Self>, game: Option<Game>) -> Result<(), Failure> {
        let answer = self.ask(json!({"handle": game.unwrap().game_id})).await;
        answer
            .as_bool()
            .map(drop)
            .ok_or(Failure(json!({"reason": "HANDLER"})))
    }

    async fn consume_results(self: Arc<Self>) -> Result<(), Failure> {
        let subscription = CreateSubscriptionRequest::default()
            .with_subscription("ratings")
            .with_ack_timeout(Duration::from_secs(1));
        let client = self.client();
        let handle = move |result: GameResult| self.clone().handle(result.game);
        client.consume_results(subscription, handle).await.map(drop)
    }

    async fn consume_notifications(self: Arc<Self>) -> Result<(), Failure> {
        let client = self.client();
        let handle = move |notification: Notification| self.clone().handle(notification.game);
        client.consume_notifications(handle).await.map(drop)
    }
}

fn number(value: &Value) -> u32 {
    value.as_u64().unwrap() as u32
}

fn sow(pit: &Value) -> Move {
    Move::default().with_mangala(MangalaMove::default().with_pit(number(pit)))
}

fn move_in(command: &Value) -> Move {
    if command["pit"].is_number() {
        return sow(&command["pit"]);
    }
    let er = KosMove::default().with_from_hole(number(&command["from"]));
    Move::default().with_kos(er.with_to_hole(number(&command["to"])))
}

async fn play(session: &GameSession) -> Result<(), Error> {
    let view = session.view();
    let first_move = view.my_turn.unwrap().legal_moves.into_iter().next();
    match first_move {
        Some(legal) => {
            session
                .make_move(legal.r#move.unwrap(), Some(&view.state))
                .await
        }
        None => session.throw_sticks(Some(&view.state)).await,
    }
}

fn clocks(session: &GameSession) -> Value {
    let millis = |time: Option<Duration>| time.map(|time| time.as_millis());
    let absence = session.view().absent.first().and_then(|away| away.deadline);
    json!({
        "timeLeftMs": millis(session.time_left()),
        "banksMs": [millis(session.bank(1)), millis(session.bank(2))],
        "absenceMs": millis(absence.map(|deadline| session.time_until(deadline))),
    })
}

fn name_of(connection: &Connection) -> &'static str {
    match connection {
        Connection::Live => "live",
        Connection::Reconnecting(_) => "reconnecting",
        Connection::Asleep => "asleep",
        _ => "closed",
    }
}

async fn report_updates(driver: Arc<Driver>, mut updates: Updates) -> Result<(), Failure> {
    while let Some(update) = updates.next().await? {
        if !update.events.is_empty() {
            *driver.shown_at.lock().unwrap() = Instant::now();
        }
        let view = update.view;
        let update = json!({
            "events": Vec::from_iter(update.events.iter().map(|event| [event.version, event.tag])),
            "restarted": update.restarted,
            "version": view.state.version,
            "isMyTurn": view.my_turn.is_some(),
            "hasEnded": view.outcome.is_some(),
            "isInMaintenance": view.maintenance.is_some(),
            "absent": Vec::from_iter(view.absent.iter().map(|away| away.seat)),
            "throws": format!("{:?}", view.throws).to_lowercase(),
            "connection": name_of(&view.connection),
        });
        println!("{}", json!({"update": update}));
    }
    Ok(())
}

async fn report_lists(mut list: GameList) -> Result<(), Failure> {
    let brief = |listed: &ListedGame| {
        json!([
            listed.game.as_ref().unwrap().game_id,
            listed.state.as_ref().unwrap().version
        ])
    };
    loop {
        let update = list.next().await?;
        let list = json!({
            "running": Vec::from_iter(update.running.iter().map(|listed| brief(listed))),
            "changed": Vec::from_iter(update.changed.iter().map(brief)),
            "connection": name_of(&update.connection),
        });
        println!("{}", json!({"list": list}));
    }
}
