//! Players on the Rust library, who never leave and always move in good time. No fault may cost them a game.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use meydan::client::{Client as Library, GameSession};
use meydan::v1::*;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::Callers;
use super::checker::AttendedGame;
use super::support::*;

const TABLES: usize = 4;
const STILL_GAMES: usize = 3;
/// Nobody of the other workloads.
const PAIR: [&str; 2] = ["jale", "kaan"];

/// What the regulars' games allow them. A fault that only some players meet stops no clock, so these
/// must leave the library time to notice it, and to find another replica.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The replicas' `--heartbeat`, which the library's settings follow.
    pub heartbeat: Duration,
    pub turn_seconds: u64,
    pub absence_seconds: u64,
}

impl Allowance {
    /// For faults of a few seconds, one at a time.
    pub const USUAL: Allowance = Allowance {
        heartbeat: Duration::from_secs(5),
        turn_seconds: 60,
        absence_seconds: 2,
    };

    pub fn heartbeat_flag(&self) -> String {
        format!("--heartbeat={}s", self.heartbeat.as_secs())
    }
}

pub struct Regulars {
    table: Table,
    games: JoinSet<BTreeMap<String, AttendedGame>>,
    still_games: JoinSet<(String, AttendedGame)>,
}

#[derive(Clone)]
struct Table {
    callers: Callers,
    allowance: Allowance,
    is_closing: Arc<AtomicBool>,
}

impl Regulars {
    pub fn start(callers: &Callers, allowance: Allowance) -> Regulars {
        let table = Table {
            callers: callers.clone(),
            allowance,
            is_closing: Arc::default(),
        };
        let games = (0..TABLES)
            .map(|number| table.clone().run(number))
            .collect();
        let still_games = (0..STILL_GAMES)
            .map(|number| table.clone().sit_still(number))
            .collect();
        Regulars {
            table,
            games,
            still_games,
        }
    }

    pub async fn finish(self) -> BTreeMap<String, AttendedGame> {
        self.table.is_closing.store(true, SeqCst);
        let games = timeout(2 * LONGEST_WAIT, self.games.join_all()).await;
        let mut games = BTreeMap::from_iter(
            games
                .expect("the regulars' games end")
                .into_iter()
                .flatten(),
        );
        let callers = &self.table.callers;
        for (id, game) in &mut games {
            game.log = callers.log(id).await.unwrap();
        }

        games.extend(self.still_games.join_all().await);
        games
    }
}

impl Table {
    async fn run(self, table: usize) -> BTreeMap<String, AttendedGame> {
        let phones = PAIR.map(|_| self.phone());
        let mut games = BTreeMap::new();
        for round in (0..).take_while(|_| !self.is_closing.load(SeqCst)) {
            let id = format!("regular{table}-{round}");
            let (sessions, arrival) = self.sit_down(&phones, &self.game(&id)).await;
            let shown = tokio::join!(self.play(&sessions.0), self.play(&sessions.1));
            let game = AttendedGame {
                log: Vec::new(),
                shown: vec![shown.0, shown.1],
                arrival,
            };
            games.insert(id, game);
        }
        games
    }

    /// Both stay for the whole run without moving. They then leave, and no fault may have left them present.
    async fn sit_still(self, number: usize) -> (String, AttendedGame) {
        let (id, phones) = (&format!("still{number}"), PAIR.map(|_| self.phone()));
        let request = mangala(id)
            .with_seats(seats(&PAIR))
            .with_presence(absence_limit(self.allowance.absence_seconds));
        let (sessions, arrival) = self.sit_down(&phones, &request).await;
        while !self.is_closing.load(SeqCst) {
            self.callers.pause(20).await;
        }
        let log = self.callers.log(id).await.unwrap();
        drop(sessions);
        let callers = &self.callers;
        let ending = async move {
            let mut watch = callers
                .retry(|client| async move { client.visit(id, "").await })
                .await
                .unwrap();
            watch.outcome().await
        };
        assert_eq!(ending.await.reason(), EndReason::NoShow);
        (
            id.clone(),
            AttendedGame {
                log,
                shown: Vec::new(),
                arrival,
            },
        )
    }

    /// It also gives the game's version once both have come. A limit runs from the game's creation, so
    /// only what follows counts. In a game against a bot, the second only watches.
    async fn sit_down(
        &self,
        phones: &[Library; 2],
        request: &CreateGameRequest,
    ) -> ((GameSession, GameSession), u32) {
        let id = &request.game_id;
        self.callers.create(request).await;
        let sessions = tokio::try_join!(phones[0].join(id, PAIR[0]), phones[1].join(id, PAIR[1]));
        let got = self
            .callers
            .retry(|client| async move { client.get(id).await });
        (sessions.unwrap(), got.await.unwrap().state.unwrap().version)
    }

    fn phone(&self) -> Library {
        let dial = self.callers.dial.clone();
        let builder = Library::builder_with_channels(move || dial());
        let heartbeat = self.allowance.heartbeat;
        // With the default heartbeat, these are the library's defaults.
        let builder = builder
            .silence(3 * heartbeat)
            .call_timeout(heartbeat * 2 / 3);
        builder.patience(LONGEST_WAIT).build().unwrap()
    }

    fn game(&self, id: &str) -> CreateGameRequest {
        let mut game = if rand::random() {
            mangala(id)
        } else {
            short_kos(id, 2)
        };
        game.seats = seats(&PAIR);
        if rand::random_bool(0.2) {
            game.seats[1] = bot(BotLevel::Easy);
        }
        let Allowance {
            turn_seconds,
            absence_seconds,
            ..
        } = self.allowance;
        let turns = sudden_death(1000 * turn_seconds);
        let banks = chess_clock(turn_seconds).with_increment(Duration::from_secs(turn_seconds));
        let clocks = [turns, banks].map(|clock| clock.with_first_turn_grace(LONGEST_WAIT));
        game.clock = clocks.get(rand::random_range(0..3)).cloned();
        let limit = absence_limit(absence_seconds);
        let presence = [
            limit.clone(),
            limit.clone(),
            limit.with_stand_in(BotLevel::Easy),
        ];
        game.presence = presence.get(rand::random_range(0..4)).cloned();
        game
    }

    /// Gives the events that the library showed.
    async fn play(&self, session: &GameSession) -> Vec<GameEvent> {
        let (mut updates, mut shown, mut has_played) = (session.updates(), Vec::new(), false);
        while let Some(update) = updates.next().await.unwrap() {
            if update.restarted {
                shown.clear();
            }
            shown.extend(update.events);
            // A tap that fails is made again, as long as the screen offers it.
            while session.view().my_turn.is_some() {
                sleep(ms(rand::random_range(20..600))).await;
                let view = session.view();
                let played = match &view.my_turn {
                    None => Ok(()),
                    Some(_) if has_played && self.is_closing.load(SeqCst) => {
                        self.call_off(&view.game.game_id).await
                    }
                    Some(turn) if turn.must_throw => session.throw_sticks(Some(&view.state)).await,
                    Some(turn) => {
                        let legal =
                            &turn.legal_moves[rand::random_range(0..turn.legal_moves.len())];
                        session
                            .make_move(legal.r#move.clone().unwrap(), Some(&view.state))
                            .await
                    }
                };
                has_played |= played.is_ok();
            }
        }
        shown
    }

    async fn call_off(&self, id: &str) -> Result<(), meydan::client::Error> {
        let abort = AbortGameRequest::default().with_game_id(id);
        self.phone().abort_game(abort).await.map(drop)
    }
}
