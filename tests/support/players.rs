//! Lists, presence and notifications.

use std::collections::BTreeMap;
use std::time::Duration;

use meydan::v1::notification_service_client::NotificationServiceClient;
use meydan::v1::*;
use tonic::Status;

use super::streams::{Message, Stream};
use super::{Client, Watch, outcome};

pub const NOBODY: [u32; 0] = [];

pub type Inbox = Stream<StreamNotificationsResponse>;

/// With default rules.
pub fn rated_kos(id: &str) -> CreateGameRequest {
    super::kos(id, 2).with_rated(true).with_seed(Vec::new())
}

pub fn waive_limit_of(game: &Game) -> Option<u32> {
    match &game.setup {
        Some(game::Setup::Kos(setup)) => setup.rules.as_ref()?.waive_limit,
        _ => None,
    }
}

pub fn absence_limit(seconds: u64) -> PresenceRules {
    PresenceRules::default().with_absence_limit(Duration::from_secs(seconds))
}

pub fn without_delay() -> NotificationRules {
    NotificationRules::default().with_delay(Duration::ZERO)
}

pub fn of_player(player: &str) -> FollowGamesRequest {
    FollowGamesRequest::default().with_player_id(player)
}

pub fn of_group(group: &str) -> FollowGamesRequest {
    FollowGamesRequest::default().with_group(group)
}

pub fn absent_seats(presence: &Presence) -> Vec<u32> {
    presence.absent.iter().map(|away| away.seat).collect()
}

impl Client {
    /// Has both sides of a game of Kös waive all their rights, until the game ends or they may not.
    pub async fn waive_while_allowed(&self, id: &str) -> GameState {
        let mut state = self.state(id).await;
        while let Some(turn) = super::turn(&state) {
            let is_waiver = |legal: &LegalMove| legal.steps == 0;
            let Some(choice) = turn
                .legal_moves
                .iter()
                .position(is_waiver)
                .or(turn.must_throw.then_some(0))
            else {
                break;
            };
            state = self.play(id, &state, choice).await.unwrap().state;
        }
        state
    }

    /// Of a running game that tracks presence.
    pub async fn absent(&self, id: &str) -> Vec<u32> {
        absent_seats(&self.get(id).await.unwrap().presence.unwrap())
    }

    /// A stream in that player's name, or in nobody's if it is empty.
    pub async fn visit(&self, id: &str, player: &str) -> Result<Watch, Status> {
        let request = WatchGameRequest::default()
            .with_game_id(id)
            .with_player_id(player);
        Ok(Stream::new(
            self.games().watch_game(request).await?.into_inner(),
        ))
    }

    pub async fn follow(&self, request: FollowGamesRequest) -> Result<List, Status> {
        let stream = self.games().follow_games(request).await?.into_inner();
        Ok(List {
            stream: Stream::new(stream),
            games: BTreeMap::new(),
            states_received: 0,
            is_caught_up: false,
        })
    }

    pub async fn inbox(&self, max_unacked: u32) -> Result<Inbox, Status> {
        let request = StreamNotificationsRequest::default().with_max_unacked(max_unacked);
        let mut service = NotificationServiceClient::new(self.service());
        Ok(Stream::new(
            service.stream_notifications(request).await?.into_inner(),
        ))
    }

    pub async fn ack_notifications(&self, news: &[Notification]) -> Result<(), Status> {
        let request = AckNotificationsRequest::default().with_ids(news.iter().map(|each| &each.id));
        let mut service = NotificationServiceClient::new(self.service());
        service.ack_notifications(request).await.map(drop)
    }
}

impl Message for FollowGamesResponse {
    fn is_heartbeat(&self) -> bool {
        self.games.is_empty()
    }
}

impl Message for StreamNotificationsResponse {
    fn is_heartbeat(&self) -> bool {
        self.notifications.is_empty()
    }
}

impl Watch {
    /// From the next message that has it.
    pub async fn presence(&mut self) -> Presence {
        loop {
            if let Some(presence) = self.next().await.presence {
                return presence;
            }
        }
    }

    /// The next presence that shows just those seats as absent.
    pub async fn until_absent(&mut self, seats: &[u32]) -> Presence {
        loop {
            let presence = self.presence().await;
            if absent_seats(&presence) == seats {
                return presence;
            }
        }
    }

    pub async fn outcome(&mut self) -> Outcome {
        loop {
            if let Some(outcome) = self.next().await.state.as_ref().and_then(outcome) {
                return outcome.clone();
            }
        }
    }
}

impl Inbox {
    /// At least that many.
    pub async fn take(&mut self, count: usize) -> Vec<Notification> {
        let mut news = Vec::new();
        while news.len() < count {
            news.extend(self.next().await.notifications);
        }
        news
    }
}

/// A `FollowGames` stream, and what it has shown.
#[derive(Debug)]
pub struct List {
    pub stream: Stream<FollowGamesResponse>,
    /// By id.
    pub games: BTreeMap<String, GameState>,
    pub states_received: usize,
    pub is_caught_up: bool,
}

impl List {
    pub async fn read_until(&mut self, holds: impl Fn(&List) -> bool) {
        while !holds(self) {
            let message = self.stream.next().await;
            assert!(message.games.len() <= 100 && message.caught_up >= self.is_caught_up);
            self.is_caught_up = message.caught_up;
            self.states_received += message.games.len();
            for listed in message.games {
                let (id, state) = (listed.game.unwrap().game_id, listed.state.unwrap());
                let version = state.version;
                let earlier = self.games.insert(id.clone(), state);
                assert!(
                    earlier.is_none_or(|earlier| earlier.version < version),
                    "{id} came again"
                );
            }
        }
    }

    pub async fn catch_up(&mut self) -> Vec<&str> {
        self.read_until(|list| list.is_caught_up).await;
        self.games.keys().map(String::as_str).collect()
    }

    pub async fn await_version(&mut self, id: &str, version: u32) {
        let has_come = |list: &List| {
            list.games
                .get(id)
                .is_some_and(|state| state.version == version)
        };
        self.read_until(has_come).await;
    }
}

/// Creates the game with each of its two players on a client, and gives its id. On a busy machine an
/// absence limit can run out before they come, and then it tries again under another id.
pub async fn seat_both(
    first: &Client,
    second: &Client,
    request: CreateGameRequest,
) -> (String, [Watch; 2]) {
    let mut attempts = 0..;
    let attempt = async || {
        let id = format!("{}-{}", request.game_id, attempts.next()?);
        first.create(request.clone().with_game_id(&id)).await;
        let visit = async |client: &Client, seat: &Seat| match &seat.occupant {
            Some(seat::Occupant::PlayerId(player)) => client.visit(&id, player).await.unwrap(),
            _ => panic!("a bot has no stream"),
        };
        let visits = [
            visit(first, &request.seats[0]).await,
            visit(second, &request.seats[1]).await,
        ];
        first.get(&id).await.unwrap().presence.map(|_| (id, visits))
    };
    super::eventually("both players have come in time", attempt).await
}

/// Like [`seat_both`] for a game of Mangala, in which each then moves once. It is seat 1's turn again.
pub async fn open_play(
    first: &Client,
    second: &Client,
    request: CreateGameRequest,
) -> (String, [Watch; 2]) {
    let (id, visits) = seat_both(first, second, request).await;
    for player in &super::PLAYERS[..2] {
        first.make_move(super::sow(&id, player, 1)).await.unwrap();
    }
    (id, visits)
}
