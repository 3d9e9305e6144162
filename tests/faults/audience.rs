//! Followers, players who stay connected, and players who move only when they are notified. All retry
//! as the docs say.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use meydan::v1::*;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::retrying::{PAUSE, Retrying};
use crate::support::*;

const TABLES: usize = 6;
const GROUP: &str = "by-post";
/// Nobody of the main workload.
const PAIR: [&str; 2] = ["ece", "fırat"];

#[derive(Default)]
struct Follower {
    /// The latest of each game, by id.
    states: BTreeMap<String, GameState>,
}

impl Follower {
    /// The games of which it has anything but the last state.
    fn wrong_games(&self, last_states: &BTreeMap<String, GameState>) -> BTreeSet<String> {
        let ids = self.states.keys().chain(last_states.keys());
        ids.filter(|&id| self.states.get(id) != last_states.get(id))
            .cloned()
            .collect()
    }
}

pub struct Audience {
    shared: Arc<Shared>,
    followers: Vec<(ListGamesRequest, Arc<Mutex<Follower>>)>,
    attended: Vec<String>,
    stayers: JoinSet<()>,
    tables: JoinSet<()>,
    _background: JoinSet<()>,
}

#[derive(Default)]
struct Shared {
    clients: Retrying,
    /// The latest version of each game at which its player was told of their turn.
    announced: Mutex<BTreeMap<String, u32>>,
    turns: AtomicUsize,
    follows: AtomicUsize,
    is_closing: AtomicBool,
}

fn paired(id: &str) -> CreateGameRequest {
    mangala(id).with_seats(seats(&PAIR))
}

impl Audience {
    /// Catching up after a broken stream would mend a miss, so some follow on a replica that is `spared`
    /// from being stopped.
    pub async fn start(replicas: &[Replica], spared: &Replica) -> Audience {
        let clients = Retrying::over(replicas);
        let shared = Arc::new(Shared {
            clients,
            ..Default::default()
        });
        let [mut background, mut stayers, mut tables] = [(); 3].map(|()| JoinSet::new());
        let mut followers = Vec::new();
        for home in [Some(spared.client()), None] {
            let all = ListGamesRequest::default().with_page_size(100);
            for (follow, list) in [
                (
                    of_player(PLAYERS[0]),
                    all.clone().with_player_id(PLAYERS[0]),
                ),
                (of_group(GROUP), all.with_group(GROUP)),
            ] {
                let follower = Arc::<Mutex<Follower>>::default();
                background.spawn(shared.clone().follow(
                    home.clone(),
                    follow,
                    list.clone(),
                    follower.clone(),
                ));
                followers.push((list, follower));
            }
        }
        let mut attended = Vec::new();
        for table in 0..TABLES {
            let request = paired(&format!("attended{table}")).with_presence(absence_limit(2));
            let (id, visits) = seat_both(
                &shared.clients.any_client(),
                &shared.clients.any_client(),
                request,
            )
            .await;
            for (visit, player) in visits.into_iter().zip(PAIR) {
                stayers.spawn(shared.clone().stay(visit, id.clone(), player));
            }
            attended.push(id);
            tables.spawn(shared.clone().play_by_post(table));
        }
        background.spawn(shared.clone().run_gateway());
        Audience {
            shared,
            followers,
            attended,
            stayers,
            tables,
            _background: background,
        }
    }

    /// For a game of the main workload.
    pub fn has_seen_ending_of(&self, id: &str) -> bool {
        let mut of_player = self
            .followers
            .iter()
            .filter(|(list, _)| list.group.is_empty());
        of_player.all(|(_, follower)| {
            follower
                .lock()
                .unwrap()
                .states
                .get(id)
                .and_then(outcome)
                .is_some()
        })
    }

    /// Checks each guarantee, once every other game has ended. Gives what was checked.
    pub async fn finish(mut self) -> String {
        let shared = &*self.shared;
        for id in &self.attended {
            let state = shared
                .clients
                .retry(|client| async move { client.get(id).await })
                .await;
            assert_eq!(
                outcome(&state.unwrap().state.unwrap()),
                None,
                "the players of {id} stayed"
            );
        }
        self.stayers.shutdown().await;
        for id in &self.attended {
            let outcome = shared
                .clients
                .any_client()
                .visit(id, "")
                .await
                .unwrap()
                .outcome()
                .await;
            assert_eq!(
                outcome.reason(),
                EndReason::NoShow,
                "the limit must have been in force"
            );
        }

        shared.is_closing.store(true, SeqCst);
        let all_moved = timeout(2 * LONGEST_WAIT, self.tables.join_all()).await;
        all_moved.expect("every turn is announced");

        for (number, (list, follower)) in self.followers.iter().enumerate() {
            let last_states = shared.list(list.clone()).await;
            assert!(
                !last_states.is_empty()
                    && last_states.values().all(|state| outcome(state).is_some())
            );
            let wrong_games = || follower.lock().unwrap().wrong_games(&last_states);
            let what = format!(
                "follower {number}, of {list:?}, has the last state of {:?}",
                wrong_games()
            );
            until(&what, async || wrong_games().is_empty()).await;
        }
        let [turns, follows] = [&shared.turns, &shared.follows].map(|count| count.load(SeqCst));
        format!(
            "{turns} turns announced, {} followers on {follows} streams",
            self.followers.len()
        )
    }
}

impl Shared {
    async fn list(&self, mut request: ListGamesRequest) -> BTreeMap<String, GameState> {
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
        follower: Arc<Mutex<Follower>>,
    ) {
        loop {
            let (home, request) = (&home, &request);
            let open =
                |any| async move { home.clone().unwrap_or(any).follow(request.clone()).await };
            let mut stream = self.clients.retry(open).await.unwrap().stream.unbounded();
            self.follows.fetch_add(1, SeqCst);
            // For the games that ended before this stream opened.
            let mut earlier = self.list(list.clone()).await;
            earlier.retain(|_, state| outcome(state).is_some());
            follower.lock().unwrap().states.extend(earlier);
            while let Ok(Some(message)) = stream.message().await {
                let games = message.games.into_iter().map(id_and_state);
                follower.lock().unwrap().states.extend(games);
            }
        }
    }

    async fn stay(self: Arc<Self>, mut visit: Watch, id: String, player: &str) {
        loop {
            let mut stream = visit.unbounded();
            while let Ok(Some(_)) = stream.message().await {}
            sleep(PAUSE).await;
            let id = &id;
            visit = self
                .clients
                .retry(|client| async move { client.visit(id, player).await })
                .await
                .unwrap();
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
            let request = &paired(id)
                .with_group(GROUP)
                .with_notifications(without_delay());
            let create =
                |client: Client| async move { client.games().create_game(request.clone()).await };
            self.clients.retry(create).await.unwrap();
            let got = self
                .clients
                .retry(|client| async move { client.get(id).await })
                .await;
            let (mut state, mut last_seat) = (got.unwrap().state.unwrap(), 0);
            while let Some(seat) = turn(&state).map(|turn| turn.seat) {
                if std::mem::replace(&mut last_seat, seat) != seat {
                    while self.announced.lock().unwrap().get(id) != Some(&state.version) {
                        sleep(PAUSE).await;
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
