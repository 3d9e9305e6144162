use std::time::Duration;

use tokio::time::Instant;
use tonic::Code;

use super::{Error, ErrorKind};

/// Nobody chooses a move this soon after seeing the last one.
const DOUBLE_TAP: Duration = Duration::from_millis(300);

/// A state's version and tag.
pub(super) type Head = (u32, u32);

/// Lets one throw or move be made from each position, and no tap just after it shows.
#[derive(Default)]
pub(super) struct TapGuard {
    played_from: Option<Head>,
    last_shown: Option<Instant>,
    last_tap: Option<Instant>,
}

impl TapGuard {
    pub fn begin(&mut self, from: Head, is_tap: bool) -> Result<(), Error> {
        refuse_if(self.is_playing_from(from) || (is_tap && is_recent(self.last_shown)))?;
        self.played_from = Some(from);
        self.last_tap = is_tap.then(Instant::now);
        Ok(())
    }

    pub fn check_premove(&self) -> Result<(), Error> {
        refuse_if(is_recent(self.last_tap))
    }

    pub fn is_playing_from(&self, head: Head) -> bool {
        self.played_from == Some(head)
    }

    /// The stream can show a move long before its reply comes.
    pub fn see(&mut self, head: Head) {
        if let Some(from) = self.played_from.filter(|&from| from != head) {
            self.end(from, true);
        }
    }

    pub fn end(&mut self, from: Head, may_have_moved: bool) {
        if self.played_from.take_if(|played| *played == from).is_some() && may_have_moved {
            self.last_shown = Some(Instant::now());
        }
    }
}

fn is_recent(time: Option<Instant>) -> bool {
    time.is_some_and(|time| time.elapsed() < DOUBLE_TAP)
}

fn refuse_if(is_double_tap: bool) -> Result<(), Error> {
    if !is_double_tap {
        return Ok(());
    }
    let message = "taken for a double tap; a program passes the state that it chose from";
    Err(Error::new(ErrorKind::DoubleTap, Code::Aborted, message))
}
