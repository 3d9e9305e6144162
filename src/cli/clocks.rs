//! Shows banks, and counts a turn down.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use prost_types::Timestamp;
use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;

use super::narrate;
use crate::client::GameSession;
use crate::codec::api;
use crate::v1::game_state::Status;
use crate::v1::{Game, GameState};

const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
/// Further off than any deadline, and near enough for an `Instant`.
const LONGEST_COUNTDOWN: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

pub(super) fn between(earlier: Timestamp, later: Timestamp) -> Duration {
    let time = |time| api::parse_time("", Some(time)).unwrap_or_default();
    time(later).since(time(earlier))
}

/// For a flag.
pub(super) fn parse_duration(text: &str) -> anyhow::Result<prost_types::Duration> {
    Ok(humantime::parse_duration(text)?.try_into()?)
}

/// As a clock shows it, to the nearest second: `4:05`, or `1:04:05`.
pub(super) fn reading(time: Duration) -> String {
    let seconds = time.as_secs_f64().round() as u64;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// `None` in a game without them.
pub(super) fn banks(game: &Game, state: &GameState) -> Option<String> {
    let bank = |(seat, held): (u32, &crate::v1::SeatState)| {
        let bank = held.bank?.try_into().ok()?;
        Some(format!("{} {}", narrate::name(game, seat), reading(bank)))
    };
    let banks: Vec<String> = (1..).zip(&state.seats).filter_map(bank).collect();
    (!banks.is_empty()).then(|| format!("Banks: {}", banks.join(", ")))
}

/// When a player's turn runs out, by this machine's clock.
#[derive(Clone)]
pub(super) struct Deadline {
    who: String,
    pub time: Instant,
}

/// Until it is dropped, a terminal has the line above its cursor kept up to date.
pub(super) struct Countdown(
    #[expect(dead_code, reason = "held for its drop")] Option<AbortOnDropHandle<io::Result<()>>>,
);

impl Deadline {
    /// `None` if no clock is running.
    pub fn of(game: &Game, state: &GameState, session: &GameSession) -> Option<Deadline> {
        let Some(Status::Turn(turn)) = &state.status else {
            return None;
        };
        let deadline = turn
            .deadline
            .filter(|_| session.view().maintenance.is_none());
        let left = session.time_until(deadline?);
        Some(Deadline {
            who: narrate::name(game, turn.seat),
            time: Instant::now() + left.min(LONGEST_COUNTDOWN),
        })
    }

    fn line(&self) -> String {
        format!(
            "{} left for {}",
            reading(self.time - Instant::now()),
            self.who
        )
    }

    pub fn show(&self) -> io::Result<Countdown> {
        writeln!(io::stdout(), "{}", self.line())?;
        let redraw = || AbortOnDropHandle::new(tokio::spawn(self.clone().keep_redrawing()));
        Ok(Countdown(io::stdout().is_terminal().then(redraw)))
    }

    async fn keep_redrawing(self) -> io::Result<()> {
        const SAVE_CURSOR_AND_GO_UP: &str = "\x1b7\x1b[A\r";
        const CLEAR_AND_RESTORE_CURSOR: &str = "\x1b[K\x1b8";
        loop {
            sleep(REDRAW_INTERVAL).await;
            write!(
                io::stdout(),
                "{SAVE_CURSOR_AND_GO_UP}{}{CLEAR_AND_RESTORE_CURSOR}",
                self.line()
            )?;
            io::stdout().flush()?;
        }
    }
}
