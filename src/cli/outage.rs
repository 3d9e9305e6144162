//! How a command that stays open bears the loss of its server.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::output::printable;
use crate::client::{Connection, Error, ErrorKind};
use crate::v1::ErrorReason;

pub(super) const LONGEST_OUTAGE: Duration = Duration::from_secs(300);
const BETWEEN_ANNOUNCEMENTS: Duration = Duration::from_secs(30);

/// Says now and then why nothing is happening. A replica that only hands over is not worth a line.
pub(super) fn announcer() -> impl Fn(&Error) + Send + Sync {
    let last_announced = Mutex::new(None::<Instant>);
    move |error| {
        let mut last = last_announced.lock();
        let is_due = last.is_none_or(|last| last.elapsed() > BETWEEN_ANNOUNCEMENTS);
        if is_due && error.kind() != ErrorKind::Refused(ErrorReason::ShuttingDown) {
            eprintln!("reconnecting: {}", printable(&error.to_string()));
            *last = Some(Instant::now());
        }
    }
}

/// The client would keep a stream going for ever.
#[derive(Default)]
pub(super) struct Outage {
    since: Option<Instant>,
}

impl Outage {
    pub fn give_up_if_too_long(&mut self, connection: &Connection) -> Result<(), Error> {
        let Connection::Reconnecting(Some(error)) = connection else {
            self.since = None;
            return Ok(());
        };
        if self.since.get_or_insert_with(Instant::now).elapsed() > LONGEST_OUTAGE {
            return Err(error.clone());
        }
        Ok(())
    }
}
