//! `ArbiterService`, banks and seats, which only the `v1` messages have.

use std::time::Duration;

use meydan::v1::arbiter_service_client::ArbiterServiceClient;
use meydan::v1::*;
use tonic::Status;

use super::streams::{Message, Stream};
use super::{Client, Watch, mangala, timed};

#[derive(Clone, Copy, Debug)]
pub enum Ruling {
    Pause { seconds: u64 },
    Resume,
    Adjust { seat: u32, millis: i64 },
    Replace { seat: u32, player: &'static str },
    SeatBot { seat: u32 },
    Adjudicate(Verdict),
}

#[derive(Debug)]
pub struct Ruled {
    pub state: GameState,
    pub events: Vec<GameEvent>,
    pub replayed: bool,
}

/// A bank alone, whose end loses the game.
pub fn chess_clock(seconds: u64) -> TimeControl {
    TimeControl::default()
        .with_bank(Duration::from_secs(seconds))
        .with_forfeit_after(1_u32)
}

pub fn bank_of(state: &GameState, seat: usize) -> Duration {
    state.seats[seat - 1].bank.unwrap().try_into().unwrap()
}

impl Client {
    /// Creates a game of Mangala if need be, and adjusts its clock until it has that many events.
    pub async fn create_long(&self, id: &str, events: u32) {
        let request = timed(mangala(id), chess_clock(3600)).with_allow_spectators(true);
        for _ in self.create(request).await.version..events {
            self.rule(id, Ruling::Adjust { seat: 2, millis: 1 })
                .await
                .unwrap();
        }
    }

    pub async fn rule(&self, id: &str, ruling: Ruling) -> Result<Ruled, Status> {
        self.rule_once(id, "", ruling).await
    }

    pub async fn rule_once(
        &self,
        id: &str,
        request_id: &str,
        ruling: Ruling,
    ) -> Result<Ruled, Status> {
        let mut arbiter = ArbiterServiceClient::new(self.service());
        macro_rules! ask {
            ($method:ident, $request:expr) => {{
                let request = $request.with_game_id(id).with_request_id(request_id);
                let reply = arbiter.$method(request).await?.into_inner();
                Ok(Ruled {
                    state: reply.state.unwrap(),
                    events: reply.events,
                    replayed: reply.replayed,
                })
            }};
        }
        let replacement = |seat, occupant: Seat| {
            ReplaceSeatRequest::default()
                .with_seat(seat)
                .with_occupant(occupant)
        };
        match ruling {
            Ruling::Pause { seconds } => {
                ask!(
                    pause_game,
                    PauseGameRequest::default().with_limit(Duration::from_secs(seconds))
                )
            }
            Ruling::Resume => ask!(resume_game, ResumeGameRequest::default()),
            Ruling::Adjust { seat, millis } => {
                let mut request = AdjustClockRequest::default().with_seat(seat);
                request.change = Some(prost_types::Duration {
                    seconds: millis / 1000,
                    nanos: (millis % 1000) as i32 * 1_000_000,
                });
                ask!(adjust_clock, request)
            }
            Ruling::Replace { seat, player } => ask!(
                replace_seat,
                replacement(seat, Seat::default().with_player_id(player))
            ),
            Ruling::SeatBot { seat } => ask!(
                replace_seat,
                replacement(seat, Seat::default().with_bot(BotLevel::Easy))
            ),
            Ruling::Adjudicate(verdict) => ask!(
                adjudicate,
                AdjudicateRequest::default().with_verdict(verdict)
            ),
        }
    }

    pub async fn next_result(&self, subscription: &str) -> GameResult {
        let mut feed = self.consume(subscription, 0).await.unwrap();
        feed.take(1).await.pop().unwrap()
    }
}

impl Watch {
    /// The next state for which that holds.
    pub async fn state_where(&mut self, holds: impl Fn(&GameState) -> bool) -> GameState {
        loop {
            if let Some(state) = self.next().await.state.filter(&holds) {
                return state;
            }
        }
    }
}
