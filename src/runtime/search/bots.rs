//! The job of a bot's turn.

use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use tokio::sync::Semaphore;

use super::pool::Pool;
use crate::games::{Board, Move};
use crate::runtime::games::Games;
use crate::runtime::jobs::{Assignment, Handler, Policy};
use crate::runtime::{Call, Failure, Shared, Snapshot, Who};
use crate::table::{Action, Due};
use crate::vocabulary::{BotLevel, Budget};

/// Turns that are pausing or thinking here. Past either limit, a turn is left to the sweep.
pub(in crate::runtime) const MOST_BOT_TURNS: usize = 16_384;
const MOST_THINKING: usize = 1024;

pub(in crate::runtime) struct Bots {
    games: Arc<Games>,
    thinking: Arc<Semaphore>,
    pool: Pool,
}

#[async_trait]
impl Handler for Bots {
    fn policy(&self) -> Policy {
        Policy {
            jobs_a_claim: 8,
            most_running: MOST_BOT_TURNS,
            ..Policy::FOR_PLAY
        }
    }

    fn is_ready(&self, _: &Shared) -> bool {
        self.thinking.available_permits() > MOST_THINKING / 2
    }

    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        let game = match assignment.written_game.take() {
            None => self.games.load_if_due(assignment).await?,
            written => written,
        };
        match game {
            Some(game) => self.play(game).await,
            None => Ok(()),
        }
    }
}

impl Bots {
    pub fn new(games: Arc<Games>, threads: usize) -> std::io::Result<Bots> {
        Ok(Bots {
            games,
            thinking: Arc::new(Semaphore::new(MOST_THINKING)),
            pool: Pool::new(threads)?,
        })
    }

    async fn play(&self, snapshot: Snapshot) -> Result<(), Failure> {
        let Due::BotTurn { seat, level, at } = snapshot.due() else {
            return Ok(());
        };
        tokio::time::sleep(at.since(snapshot.now)).await;
        let attendances = &self.games.shared.attendances;
        if attendances.holds_stand_in(&snapshot, seat).await? {
            // The sweep brings the turn back, a lease apart, until someone has returned.
            return Ok(());
        }
        let Snapshot { game, state, .. } = snapshot;
        let action = if state.board.must_throw() {
            Action::Throw(Default::default())
        } else {
            let chosen = self.choose(state.board.clone(), level).await;
            Action::Move(chosen.ok_or(Failure::SearchBusy)?)
        };
        let call = Call::Seat {
            who: Who::Bot { seat },
            action,
            expected: Some(state.head.into()),
            think_time: None,
        };
        self.games.act(&game.id, call, None).await.map(drop)
    }

    /// Turns that wait for a thread share the hard bot's time. So the expert thinks longer than that
    /// only while none waits, and holds nobody up more than the hard bot does.
    async fn choose(&self, board: Board, level: BotLevel) -> Option<Move> {
        let latest = Instant::now() + BotLevel::Expert.thinking_time();
        let _thinking = self.thinking.try_acquire().ok()?;
        let slot = self.pool.next_slot().await?;

        let (thinking, threads) = (self.thinking.clone(), self.pool.size);
        let turns_a_thread = move || {
            (MOST_THINKING - thinking.available_permits())
                .div_ceil(threads)
                .max(1)
        };
        let (start, turns_at_start) = (Instant::now(), turns_a_thread());
        let end_of_share = start + BotLevel::Hard.thinking_time() / turns_at_start as u32;
        let deadline = match turns_at_start {
            1 => latest.clamp(end_of_share, start + level.thinking_time()),
            _ => end_of_share,
        };
        let search = move || {
            let must_give_way = || turns_a_thread() > 1 && Instant::now() >= end_of_share;
            board.choose(
                level,
                &mut Budget::new(deadline, &must_give_way),
                &mut rand::rng(),
            )
        };
        slot.run(search).await?
    }
}
