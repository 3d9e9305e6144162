//! Players, watchers and a result consumer that retry as the docs say, and record all they see.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use meydan::v1::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;
use tonic::{Code, Status};

use super::callers::{Callers, is_unknown};
use super::checker::{GameHistory, History, Listing};
use super::support::*;
use super::turns::{Request, Streams};

const TABLES: u64 = 6;
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(2);
const ID_PREFIX: &str = "table";
const SUBSCRIPTION: &str = "checker";

pub struct Tables {
    shared: Arc<Shared>,
    tables: JoinSet<()>,
    _consumer: AbortOnDropHandle<()>,
}

struct Shared {
    callers: Callers,
    history: Mutex<History>,
    acknowledged: AtomicUsize,
    /// How many of the next calls are dropped midway.
    to_cancel: AtomicUsize,
    is_closing: AtomicBool,
    /// Games for which no request will be repeated any more.
    settled: Mutex<Vec<String>>,
}

impl Tables {
    pub async fn start(callers: &Callers, seed: u64) -> Tables {
        let shared = Arc::new(Shared {
            callers: callers.clone(),
            history: Mutex::default(),
            acknowledged: AtomicUsize::new(0),
            to_cancel: AtomicUsize::new(0),
            is_closing: AtomicBool::new(false),
            settled: Mutex::default(),
        });
        callers.clients[0].subscribe(SUBSCRIPTION, 1000).await;
        let mut tables = JoinSet::new();
        for table in 0..TABLES {
            tables.spawn(
                shared
                    .clone()
                    .run_table(table, StdRng::seed_from_u64(seed * TABLES + table)),
            );
        }
        Tables {
            _consumer: AbortOnDropHandle::new(tokio::spawn(shared.clone().consume())),
            shared,
            tables,
        }
    }

    /// From now on, one more client lists a player's games again and again.
    pub fn start_listing(&mut self, is_listed_at_once: bool) {
        self.tables
            .spawn(self.shared.clone().list(is_listed_at_once));
    }

    /// The games that may leave the store without a repeated request going unrecognised.
    pub fn settled_games(&self) -> Vec<String> {
        self.shared.settled.lock().unwrap().clone()
    }

    pub fn cancel_calls(&self, count: usize) {
        self.shared.to_cancel.store(count, SeqCst);
    }

    /// Waits until that many more moves have been acknowledged.
    pub async fn progress(&self, moves: usize) {
        let goal = self.shared.acknowledged.load(SeqCst) + moves;
        until("play goes on", async || {
            self.shared.acknowledged.load(SeqCst) >= goal
        })
        .await;
    }

    /// The players walk away, and the clock must end their games.
    pub async fn finish(self) -> History {
        let shared = self.shared;
        shared.is_closing.store(true, SeqCst);
        timeout(2 * LONGEST_WAIT, self.tables.join_all())
            .await
            .expect("every game ends");
        let ids: Vec<String> = shared
            .history
            .lock()
            .unwrap()
            .games
            .keys()
            .cloned()
            .collect();
        for id in &ids {
            if let Ok(log) = in_time(shared.callers.log(id)).await {
                shared.record(id, |game| game.log = log);
            }
        }
        // A missing result is for the checker to report.
        let start = Instant::now();
        let is_awaited = |game: &GameHistory| !game.log.is_empty() && game.results.is_empty();
        while start.elapsed() < LONGEST_WAIT
            && shared
                .history
                .lock()
                .unwrap()
                .games
                .values()
                .any(is_awaited)
        {
            shared.callers.pause(50).await;
        }
        shared.history.lock().unwrap().clone()
    }
}

impl Shared {
    fn record(&self, id: &str, change: impl FnOnce(&mut GameHistory)) {
        change(
            self.history
                .lock()
                .unwrap()
                .games
                .entry(id.into())
                .or_default(),
        );
    }

    async fn retry<T, F: Future<Output = Result<T, Status>>>(
        &self,
        call: impl Fn(Client) -> F,
    ) -> Result<T, Status> {
        loop {
            let is_cancelled = self
                .to_cancel
                .fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1))
                .is_ok();
            let time_limit = if is_cancelled {
                Duration::from_micros(rand::random_range(0..2000))
            } else {
                ATTEMPT_TIMEOUT
            };
            match timeout(time_limit, call(self.callers.any_client())).await {
                Ok(answer) if !answer.as_ref().is_err_and(is_unknown) => return answer,
                _ => self.history.lock().unwrap().retries += 1,
            }
            self.callers.pause(20).await;
        }
    }

    async fn run_table(self: Arc<Self>, table: u64, mut rng: StdRng) {
        for round in (0..).take_while(|_| !self.is_closing.load(SeqCst)) {
            let id = &format!("{ID_PREFIX}{table}-{round}");
            let is_blitz = self.callers.plays_blitz && table % 2 == 1;
            let game = if rng.random() {
                mangala(id).with_mangala(MangalaSetup::default().with_balanced_openings(is_blitz))
            } else {
                short_kos(id, [2, 4][round % 2])
            };
            let game = &timed(
                game,
                clock(400 * self.callers.slowness)
                    .with_forfeit_after(2)
                    .with_lag_allowance(ms(20 * self.callers.slowness)),
            );
            self.retry(|client| async move { client.games().create_game(game.clone()).await })
                .await
                .unwrap();
            self.record(id, |_| {});
            let (refused, ..) = tokio::join!(
                self.play(id, is_blitz, &mut rng),
                self.watch(id),
                self.watch(id)
            );
            // An attempt that was given up on can land after its retry was refused. This finds out.
            for request in refused {
                let _ = self.send(&request, None).await;
            }
            self.settled.lock().unwrap().push(id.clone());
        }
    }

    /// Returns the requests that were refused.
    async fn play(&self, id: &str, is_blitz: bool, rng: &mut StdRng) -> Vec<Request> {
        // Without an expected version, only the request id keeps a retry from moving twice.
        let (names_version, moves) = (
            rng.random_bool(0.5),
            if rng.random_bool(0.1) { 5 } else { usize::MAX },
        );
        let streams = rng.random_bool(0.5).then(Streams::default);
        let (mut refused, mut known) = (Vec::new(), None);
        for serial in (0..moves).take_while(|_| !self.is_closing.load(SeqCst)) {
            if known.is_none() {
                known = self
                    .retry(|client| async move { client.get(id).await })
                    .await
                    .ok()
                    .and_then(|got| got.state);
            }
            let Some((state, turn)) = known.as_ref().and_then(|state| Some((state, turn(state)?)))
            else {
                break;
            };
            let (game_id, player_id, request_id) =
                (id.to_owned(), turn.player_id.clone(), serial.to_string());
            let expected_version = names_version.then_some(state.version);
            let think_time = span(0).filter(|_| is_blitz);
            let request = if turn.must_throw {
                Request::Throw(edited(
                    ThrowSticksRequest::default()
                        .with_game_id(game_id)
                        .with_player_id(player_id)
                        .with_request_id(request_id),
                    |it| (it.expected_version, it.think_time) = (expected_version, think_time),
                ))
            } else {
                let r#move = turn.legal_moves[rng.random_range(0..turn.legal_moves.len())]
                    .r#move
                    .clone();
                Request::Move(edited(
                    MakeMoveRequest::default()
                        .with_game_id(game_id)
                        .with_player_id(player_id)
                        .with_request_id(request_id)
                        .with_move(r#move.unwrap()),
                    |it| (it.expected_version, it.think_time) = (expected_version, think_time),
                ))
            };
            known = self.send(&request, streams.as_ref()).await.ok();
            refused.extend(known.is_none().then_some(request));
            self.callers.pause(rng.random_range(0..20)).await;
        }
        refused
    }

    async fn send(
        &self,
        request: &Request,
        streams: Option<&Streams>,
    ) -> Result<GameState, Status> {
        let [id, _, request_id] = request.ids();
        let attempt = |client: Client| async move {
            // Some tries are calls, since the stream of a game that has ended answers nothing.
            match streams.filter(|_| rand::random_bool(0.8)) {
                Some(streams) => streams.send(client, request).await,
                None => request.call(client).await,
            }
        };
        let (state, events) = self.retry(attempt).await?;
        self.record(id, |game| {
            game.acknowledged.push((request_id.into(), events))
        });
        self.acknowledged.fetch_add(1, SeqCst);
        Ok(state)
    }

    async fn watch(&self, id: &str) {
        let (mut seen, mut lost): (Vec<GameEvent>, Vec<GameEvent>) = Default::default();
        loop {
            let (version, tag) = seen
                .last()
                .map_or((0, 0), |event| (event.version, event.tag));
            let following = async {
                let watch = self
                    .retry(|client| async move { client.resume(id, Some(version), tag).await })
                    .await?;
                let mut watch = watch.unbounded();
                while let Some(message) = watch.message().await? {
                    // A stream's first message is a read, perhaps of a former primary that has come back.
                    if message.game.is_none() {
                        let revived = message.events.iter().filter(|event| lost.contains(event));
                        self.record(id, |game| game.revived.extend(revived.cloned()));
                    }
                    seen.extend(message.events);
                }
                Ok(())
            };
            match following.await {
                Err(status) if is_unknown(&status) => {}
                Err(status) if status.code() == Code::OutOfRange => {
                    self.history.lock().unwrap().rewinds += 1;
                    lost.extend(seen.pop());
                    seen.clear();
                }
                _ => return self.record(id, |game| game.watched.push(seen)),
            }
        }
    }

    async fn list(self: Arc<Self>, is_listed_at_once: bool) {
        while !self.is_closing.load(SeqCst) {
            let due = self
                .history
                .lock()
                .unwrap()
                .games
                .keys()
                .filter(|_| is_listed_at_once)
                .cloned()
                .collect();
            let (mut listed, mut token) = (Vec::new(), Some(String::new()));
            while let Some(page_token) = token {
                let request = &ListGamesRequest::default()
                    .with_player_id(PLAYERS[0])
                    .with_page_size(rand::random_range(5..50))
                    .with_page_token(page_token);
                let page =
                    self.retry(
                        |client| async move { client.games().list_games(request.clone()).await },
                    );
                let page = page.await.unwrap().into_inner();
                listed.extend(
                    page.games
                        .into_iter()
                        .map(|each| each.game.unwrap().game_id),
                );
                token = Some(page.next_page_token).filter(|token| !token.is_empty());
            }
            self.history
                .lock()
                .unwrap()
                .listings
                .push(Listing { due, listed });
            self.callers.pause(50).await;
        }
    }

    async fn consume(self: Arc<Self>) {
        loop {
            let Ok(stream) = self
                .retry(|client| async move { client.consume(SUBSCRIPTION, 0).await })
                .await
            else {
                let request = CreateSubscriptionRequest::default()
                    .with_subscription(SUBSCRIPTION)
                    .with_ack_timeout(ms(1000));
                let _ = self
                    .callers
                    .any_client()
                    .results()
                    .create_subscription(request)
                    .await;
                continue;
            };
            let mut stream = stream.unbounded();
            while let Ok(Some(StreamResultsResponse { results, .. })) = stream.message().await {
                for result in results
                    .iter()
                    .filter(|result| game_of(result).starts_with(ID_PREFIX))
                {
                    self.record(&result.game.as_ref().unwrap().game_id, |game| {
                        game.results.extend(result.outcome.clone())
                    });
                }
                let _ = timeout(
                    ATTEMPT_TIMEOUT,
                    self.callers.any_client().ack(SUBSCRIPTION, &results),
                )
                .await;
            }
        }
    }
}
