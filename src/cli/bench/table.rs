//! Two players, each with a connection and a stream, who play one game after another.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use rand::seq::IndexedRandom;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};
use tonic::service::interceptor::InterceptedService;

use super::bare_calls::{Bearer, Games, explain};
use super::followers::Followers;
use super::player::{Access, Player, Transport};
use super::raw_connection::RawConnection;
use super::tally::Tally;
use crate::cli::dialer::Dialer;
use crate::cli::token::Minter;
use crate::codec::api;
use crate::games::GameKind;
use crate::grpc::Role;
use crate::retry;
use crate::table::PlayerId;
use crate::v1::play_game_request::Kind;
use crate::v1::*;

const TURN_TIME: Duration = Duration::from_secs(30);
const MOVE_TIMEOUT: Duration = Duration::from_secs(10);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub(super) struct Plan {
    pub dialers: Vec<Dialer>,
    pub token: Option<String>,
    pub minter: Option<Minter>,
    pub kind: GameKind,
    pub transport: Transport,
    pub fresh_connections: bool,
    pub presence: bool,
    pub banks: bool,
    pub follow: bool,
    /// Between one table's moves, at a fixed rate.
    pub interval: Option<Duration>,
    pub duration: Duration,
    pub tally: Mutex<Tally>,
}

impl Plan {
    /// Without a player, a backend's.
    fn access(
        &self,
        dialer: &Dialer,
        connection: RawConnection,
        player: Option<&str>,
    ) -> anyhow::Result<Access> {
        let ttl = self.duration + Duration::from_secs(3600);
        let minted = self
            .minter
            .as_ref()
            .map(|minter| match player {
                Some(player) => minter.for_player(&PlayerId::new(player)?, ttl),
                None => minter.for_agent("bench", &[Role::Backend], ttl),
            })
            .transpose()?;
        let bearer = Bearer::new(minted.as_deref().or(self.token.as_deref()))?;
        let service = InterceptedService::new(connection, bearer.clone());
        Ok(Access {
            games: Games::with_origin(service, dialer.origin.clone()),
            dialer: dialer.for_http1(),
            bearer,
        })
    }

    /// The time for a turn.
    fn patience(&self) -> Duration {
        TURN_TIME + self.interval.unwrap_or_default()
    }

    fn clock(&self) -> TimeControl {
        let clock = TimeControl::default().with_forfeit_after(1);
        match self.banks {
            true => clock
                .with_bank(self.patience())
                .with_increment(self.patience()),
            false => clock.with_turn_time(self.patience()),
        }
    }
}

pub(super) struct Table {
    plan: Arc<Plan>,
    number: usize,
    player_ids: [String; 2],
    accesses: [Access; 2],
    /// On the first player's connection, with a backend's token.
    matchmaker: Games,
    game_id: String,
    players: Vec<Player>,
    followers: Followers,
    state: GameState,
}

impl Table {
    /// Connects two new players, and starts their first game.
    pub async fn open(plan: Arc<Plan>, number: usize) -> anyhow::Result<Table> {
        let [near, far] =
            [number, number + 1].map(|index| &plan.dialers[index % plan.dialers.len()]);
        let (first, second) =
            tokio::try_join!(RawConnection::open(near), RawConnection::open(far))?;
        let player_ids = [(); 2].map(|()| format!("bench-{:016x}", rand::random::<u64>()));
        let matchmaker = plan.access(near, first.clone(), None)?.games;
        let accesses = [
            plan.access(near, first, Some(&player_ids[0]))?,
            plan.access(far, second, Some(&player_ids[1]))?,
        ];
        let followers = if plan.follow {
            Followers::open(&accesses, &player_ids).await?
        } else {
            Followers::default()
        };
        let (game_id, players, state) = Default::default();
        let mut table = Table {
            plan,
            number,
            player_ids,
            accesses,
            matchmaker,
            game_id,
            players,
            followers,
            state,
        };
        table.start_game().await?;
        Ok(table)
    }

    pub async fn run(mut self, mut due: Instant, end: Instant) {
        let playing = async {
            let mut has_failed = false;
            loop {
                let step = if has_failed {
                    self.reopen().await
                } else {
                    self.step(&mut due).await
                };
                has_failed = step
                    .inspect_err(|error| self.plan.tally.lock().failed(error))
                    .is_err();
                if has_failed {
                    retry::pause(PAUSE_AFTER_ERROR).await;
                }
            }
        };
        let _: Result<(), _> = timeout_at(end, playing).await;
        // If this fails, the game's clock ends it.
        let abort = AbortGameRequest {
            game_id: self.game_id,
            ..Default::default()
        };
        let _ = timeout(MOVE_TIMEOUT, self.matchmaker.abort_game(abort)).await;
    }

    async fn reopen(&mut self) -> anyhow::Result<()> {
        *self = Table::open(self.plan.clone(), self.number).await?;
        Ok(())
    }

    async fn start_game(&mut self) -> anyhow::Result<()> {
        self.game_id = format!("bench-{:032x}", rand::random::<u128>());
        let request = CreateGameRequest {
            game_id: self.game_id.clone(),
            seats: self
                .player_ids
                .clone()
                .map(|id| Seat {
                    occupant: Some(seat::Occupant::PlayerId(id)),
                })
                .into(),
            setup: Some(self.plan.kind.standard_setup()),
            clock: Some(self.plan.clock()),
            presence: self.plan.presence.then_some(PresenceRules {
                absence_limit: api::duration(self.plan.patience()),
                ..Default::default()
            }),
            notifications: self.plan.presence.then(NotificationRules::default),
            ..Default::default()
        };
        let shown = self.followers.see(&self.game_id, 0, Instant::now());
        let created = async { self.matchmaker.create_game(request).await.map_err(explain) };
        let both = timeout(MOVE_TIMEOUT, async { tokio::try_join!(created, shown) });
        let (created, shown) = both.await.context("a new game did not arrive")??;
        self.plan.tally.lock().followed_games.add(shown);
        let created = created.into_inner();
        self.state = created.state.context("a reply has no state")?;
        let join = |(access, player_id)| {
            let watch = WatchGameRequest::default().with_game_id(&self.game_id);
            Player::join(self.plan.transport, access, watch.with_player_id(player_id))
        };
        let joined = try_join_all(self.accesses.iter().zip(&self.player_ids).map(join));
        let joined = timeout(MOVE_TIMEOUT, joined).await;
        self.players = joined.context("a stream did not open")??;
        Ok(())
    }

    async fn step(&mut self, due: &mut Instant) -> anyhow::Result<()> {
        let Some(game_state::Status::Turn(turn)) = self.state.status.take() else {
            self.plan.tally.lock().games_ended += 1;
            for player in &mut self.players {
                player.next_message().await?;
            }
            return if self.plan.fresh_connections {
                self.reopen().await
            } else {
                self.start_game().await
            };
        };
        let sent = match self.plan.interval {
            Some(interval) => {
                sleep_until(*due).await;
                std::mem::replace(due, *due + interval)
            }
            None => Instant::now(),
        };
        let (mover, version) = (usize::from(turn.seat != 1), self.state.version);
        let [own, opposing] = self.players.get_disjoint_mut([mover, 1 - mover])?;
        let request = choose(self.game_id.clone(), (version, self.state.tag), turn);
        let played = async {
            own.send(request).await?;
            own.next_state(version).await
        };
        let arrival = async { opposing.next_state(version).await.map(|_| sent.elapsed()) };
        let shown = self.followers.see(&self.game_id, version, sent);
        let all = async { tokio::try_join!(played, arrival, shown) };
        let (state, latency, shown) = timeout(MOVE_TIMEOUT, all)
            .await
            .context("a move did not arrive")??;
        self.state = state;
        let tally = &mut *self.plan.tally.lock();
        tally.moves.add(Some(latency));
        tally.followed_moves.add(shown);
        Ok(())
    }
}

/// A throw, or a move at random.
fn choose(game_id: String, (version, expected_tag): (u32, u32), turn: Turn) -> Kind {
    let request_id = uuid::Builder::from_random_bytes(rand::random())
        .into_uuid()
        .to_string();
    let (player_id, expected_version) = (turn.player_id, Some(version));
    let mut moves: Vec<Move> = turn
        .legal_moves
        .into_iter()
        .filter_map(|legal| legal.r#move)
        .collect();
    // Passing would only drag a game out.
    moves.retain(|play| !api::parse_move(Some(play.clone())).is_ok_and(|play| play.is_pass()));
    let r#move = moves.choose(&mut rand::rng()).cloned();
    if turn.must_throw {
        return Kind::ThrowSticks(ThrowSticksRequest {
            game_id,
            player_id,
            request_id,
            expected_version,
            expected_tag,
            ..Default::default()
        });
    }
    Kind::MakeMove(MakeMoveRequest {
        game_id,
        player_id,
        request_id,
        expected_version,
        expected_tag,
        r#move,
        think_time: None,
    })
}
