//! Followers, and players who move only when they are notified.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use meydan::v1::*;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout};

use super::Callers;
use super::checker::{Following, States};
use super::support::*;

const TABLES: usize = 6;
const GROUP: &str = "by-post";
/// Nobody of the other workloads.
const PAIR: [&str; 2] = ["ece", "fırat"];

pub struct Audience {
    shared: Arc<Shared>,
    followers: Vec<(ListGamesRequest, Arc<Mutex<States>>)>,
    tables: Mutex<JoinSet<()>>,
    _background: JoinSet<()>,
}

struct Shared {
    clients: Callers,
    /// The latest version of each game at which its player was told of their turn.
    announced: Mutex<BTreeMap<String, u32>>,
    turns: AtomicUsize,
    is_closing: AtomicBool,
}

impl Audience {
    /// Half of the followers stay on the `spared` replica.
    pub fn start(callers: &Callers, spared: Client) -> Audience {
        let shared = Arc::new(Shared {
            clients: callers.clone(),
            announced: Mutex::default(),
            turns: AtomicUsize::new(0),
            is_closing: AtomicBool::new(false),
        });
        let (mut background, mut followers) = (JoinSet::new(), Vec::new());
        for home in [Some(spared), None] {
            let all = ListGamesRequest::default().with_page_size(100);
            for (follow, list) in [
                (
                    of_player(PLAYERS[0]),
                    all.clone().with_player_id(PLAYERS[0]),
                ),
                (of_group(GROUP), all.with_group(GROUP)),
            ] {
                let states = Arc::<Mutex<States>>::default();
                background.spawn(shared.clone().follow(
                    home.clone(),
                    follow,
                    list.clone(),
                    states.clone(),
                ));
                followers.push((list, states));
            }
        }
        background.spawn(shared.clone().run_gateway());
        let tables = (0..TABLES).map(|table| shared.clone().play_by_post(table));
        Audience {
            tables: Mutex::new(tables.collect()),
            shared,
            followers,
            _background: background,
        }
    }

    /// For a game of the tables.
    pub fn has_seen_ending_of(&self, id: &str) -> bool {
        let mut of_player = self
            .followers
            .iter()
            .filter(|(list, _)| list.group.is_empty());
        of_player.all(|(_, states)| states.lock().unwrap().get(id).and_then(outcome).is_some())
    }

    /// Gives how many turns were announced.
    pub async fn end_games(&self) -> usize {
        self.shared.is_closing.store(true, SeqCst);
        let tables = std::mem::take(&mut *self.tables.lock().unwrap());
        let all_moved = timeout(2 * LONGEST_WAIT, tables.join_all()).await;
        all_moved.expect("every turn is announced");
        self.shared.turns.load(SeqCst)
    }

    /// Call it once every game has ended.
    pub async fn finish(self) -> Vec<Following> {
        let mut followings = Vec::new();
        for (list, states) in self.followers {
            let listed = self.shared.list(list).await;
            assert!(!listed.is_empty() && listed.values().all(|state| outcome(state).is_some()));
            // What it lacks after that is for the checker to report.
            let start = Instant::now();
            while *states.lock().unwrap() != listed && start.elapsed() < LONGEST_WAIT {
                self.shared.clients.pause(20).await;
            }
            let shown = states.lock().unwrap().clone();
            followings.push(Following { listed, shown });
        }
        followings
    }
}

impl Shared {
    async fn list(&self, mut request: ListGamesRequest) -> States {
        let mut states = BTreeMap::new();
        loop {
            let asked = &request;
            let page = self
                .clients
                .retry(|client| async move { client.games().list_games(asked.clone()).await });
            let page = page.await.unwrap().into_inner();
            states.extend(page.games.into_iter().map(id_and_state));
            if page.next_page_token.is_empty() {
                return states;
            }
            request.page_token = page.next_page_token;
        }
    }

    async fn follow(
        self: Arc<Self>,
        home: Option<Client>,
        request: FollowGamesRequest,
        list: ListGamesRequest,
        states: Arc<Mutex<States>>,
    ) {
        loop {
            let (home, request) = (&home, &request);
            let open =
                |any| async move { home.clone().unwrap_or(any).follow(request.clone()).await };
            let mut stream = self.clients.retry(open).await.unwrap().stream.unbounded();
            // For the games that ended before this stream opened.
            let mut earlier = self.list(list.clone()).await;
            earlier.retain(|_, state| outcome(state).is_some());
            states.lock().unwrap().extend(earlier);
            while let Ok(Some(message)) = stream.message().await {
                let games = message.games.into_iter().map(id_and_state);
                states.lock().unwrap().extend(games);
            }
        }
    }

    async fn run_gateway(self: Arc<Self>) {
        loop {
            let inbox = self
                .clients
                .retry(|client| async move { client.inbox(0).await });
            let mut stream = inbox.await.unwrap().unbounded();
            while let Ok(Some(message)) = stream.message().await {
                let news = &message.notifications;
                for each in news
                    .iter()
                    .filter(|each| each.reason() == NotificationReason::YourTurn)
                {
                    let (game, state) = each.game.as_ref().zip(each.state.as_ref()).unwrap();
                    assert!(
                        matches!(&state.status, Some(game_state::Status::Turn(turn)) if turn.player_id == each.player_id)
                    );
                    let announced = &mut *self.announced.lock().unwrap();
                    let latest = announced.entry(game.game_id.clone()).or_default();
                    *latest = state.version.max(*latest);
                }
                self.clients
                    .retry(|client| async move { client.ack_notifications(news).await })
                    .await
                    .unwrap();
            }
        }
    }

    /// A turn that is never announced is never played, and then this never returns.
    async fn play_by_post(self: Arc<Self>, table: usize) {
        for round in 0.. {
            let id = &format!("post{table}-{round}");
            let request = &mangala(id)
                .with_seats(seats(&PAIR))
                .with_group(GROUP)
                .with_notifications(without_delay());
            self.clients.create(request).await;
            let got = self
                .clients
                .retry(|client| async move { client.get(id).await })
                .await;
            let (mut state, mut last_seat) = (got.unwrap().state.unwrap(), 0);
            while let Some(seat) = turn(&state).map(|turn| turn.seat) {
                if std::mem::replace(&mut last_seat, seat) != seat {
                    // The turn is the same after a step back of the clock, which is an event.
                    while self.announced.lock().unwrap().get(id) < Some(&state.version) {
                        self.clients.pause(20).await;
                    }
                    self.turns.fetch_add(1, SeqCst);
                }
                if self.is_closing.load(SeqCst) {
                    self.clients
                        .retry(|client| async move { client.resign(id, PAIR[0]).await })
                        .await
                        .unwrap();
                    return;
                }
                let (before, choice) = (&state, state.version as usize * 7 / 3);
                let played = self
                    .clients
                    .retry(|client| async move { client.play(id, before, choice).await });
                state = played.await.unwrap().state;
            }
        }
    }
}

fn id_and_state(listed: ListedGame) -> (String, GameState) {
    (listed.game.unwrap().game_id, listed.state.unwrap())
}
