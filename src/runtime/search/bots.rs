//! Plays bots' turns.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{Semaphore, mpsc};

use super::pool::Pool;
use crate::games::{Board, Move};
use crate::runtime::games::Games;
use crate::runtime::jobs::Jobs;
use crate::runtime::presence::Attendances;
use crate::runtime::tasks::Tasks;
use crate::runtime::{Call, Failure, Snapshot, Who};
use crate::store::Job;
use crate::table::{Action, Due};
use crate::vocabulary::{BotLevel, Budget};

/// Turns that are pausing or thinking here. Past either limit, a turn is left to the sweep.
const MOST_TURNS: usize = 16_384;
const MOST_THINKING: usize = 1024;
const TURNS_A_CLAIM: usize = 8;

/// Carries the games in which this replica's own writes have begun a bot's turn.
pub(in crate::runtime) fn bot_turn_channel() -> (mpsc::Sender<Snapshot>, mpsc::Receiver<Snapshot>) {
    mpsc::channel(MOST_TURNS)
}

pub(in crate::runtime) struct Bots {
    games: Arc<Games>,
    attendances: Arc<Attendances>,
    jobs: Jobs,
    tasks: Tasks,
    turns: Arc<Semaphore>,
    thinking: Arc<Semaphore>,
    pool: Pool,
}

impl Bots {
    pub fn new(
        games: Arc<Games>,
        attendances: Arc<Attendances>,
        jobs: Jobs,
        tasks: Tasks,
        threads: usize,
    ) -> std::io::Result<Arc<Bots>> {
        Ok(Arc::new(Bots {
            games,
            attendances,
            jobs,
            tasks,
            turns: Arc::new(Semaphore::new(MOST_TURNS)),
            thinking: Arc::new(Semaphore::new(MOST_THINKING)),
            pool: Pool::new(threads)?,
        }))
    }

    /// How many turns a sweep may claim from one queue.
    pub fn quota(&self) -> usize {
        let has_room = self.thinking.available_permits() > MOST_THINKING / 2;
        if has_room { TURNS_A_CLAIM } else { 0 }
    }

    pub async fn run(self: Arc<Self>, mut begun_turns: mpsc::Receiver<Snapshot>) {
        while let Some(game) = begun_turns.recv().await {
            let bots = self.clone();
            self.spawn_turn(game.job(), async move { bots.play(game).await });
        }
    }

    pub fn play_claimed(self: &Arc<Self>, job: Job) {
        let bots = self.clone();
        self.spawn_turn(job.clone(), async move {
            match bots.games.load_if_due(&job).await? {
                Some(game) => bots.play(game).await,
                None => Ok(()),
            }
        });
    }

    fn spawn_turn(
        &self,
        job: Job,
        turn: impl Future<Output = Result<(), Failure>> + Send + 'static,
    ) {
        let Ok(permit) = self.turns.clone().try_acquire_owned() else {
            return;
        };
        let (jobs, turn) = (self.jobs.clone(), Box::pin(turn));
        self.tasks.spawn_until_stop(async move {
            jobs.run(&job, turn).await;
            drop(permit);
        });
    }

    async fn play(&self, snapshot: Snapshot) -> Result<(), Failure> {
        let Due::BotTurn { seat, level, at } = snapshot.due() else {
            return Ok(());
        };
        tokio::time::sleep(at.since(snapshot.now)).await;
        if self.attendances.holds_stand_in(&snapshot, seat).await? {
            // The sweep brings the turn back, a lease apart, until someone has returned.
            return Ok(());
        }
        let Snapshot { game, state, .. } = snapshot;
        let action = if state.board.must_throw() {
            Action::Throw(Default::default())
        } else {
            Action::Move(
                self.choose(state.board, level)
                    .await
                    .ok_or(Failure::SearchBusy)?,
            )
        };
        let call = Call::Seat {
            who: Who::Bot { seat },
            action,
            expected: Some(state.head.into()),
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
