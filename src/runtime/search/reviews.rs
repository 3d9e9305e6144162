//! The queue of reviews. Each runs whole on one thread, in the order in which they came.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::pool::Pool;
use crate::runtime::Failure;
use crate::runtime::snapshot::LogPage;
use crate::table::{self, PlayerId, Review, ReviewedMove, SeatReview};

/// Running or waiting.
const PLACES_A_THREAD: usize = 16;
/// The second is for a player who asks again before a lost connection has been noticed.
const PLACES_A_PLAYER: usize = 2;

pub(crate) struct Reviews {
    pool: Pool,
    /// How many places each player has. Callers with a role count under `None`.
    places: Mutex<HashMap<Option<PlayerId>, usize>>,
    heartbeat: Duration,
    stopping: CancellationToken,
}

/// What a review has found since it was last asked. In a heartbeat, nothing.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub moves: Vec<ReviewedMove>,
    /// Only in the last.
    pub seats: Vec<SeatReview>,
}

/// Dropping it stops the review.
pub(crate) struct Reviewing {
    /// It holds at most one for each event, so a slow reader never holds up a thread.
    found: mpsc::UnboundedReceiver<Result<Findings, Failure>>,
    heartbeat: Duration,
    is_complete: bool,
    _cancel_on_drop: DropGuard,
}

impl Reviews {
    pub(in crate::runtime) fn new(
        threads: usize,
        heartbeat: Duration,
        stopping: CancellationToken,
    ) -> std::io::Result<Arc<Reviews>> {
        Ok(Arc::new(Reviews {
            pool: Pool::new(threads)?,
            places: Mutex::default(),
            heartbeat,
            stopping,
        }))
    }

    /// `log` is the whole of an ended game's.
    pub fn start(self: &Arc<Self>, log: LogPage, place: Place) -> Reviewing {
        let (sender, found) = mpsc::unbounded_channel();
        let cancelled = self.stopping.child_token();
        let reviewing = Reviewing {
            found,
            heartbeat: self.heartbeat,
            is_complete: false,
            _cancel_on_drop: cancelled.clone().drop_guard(),
        };
        let reviews = self.clone();
        tokio::spawn(async move {
            let slot = cancelled
                .run_until_cancelled(reviews.pool.next_slot())
                .await??;
            let work = move || {
                let send = |findings| _ = sender.send(findings);
                let last = review(&log, &cancelled, |findings| send(Ok(findings)));
                // Freed first, so that whoever gets the answer finds room for another review.
                drop(place);
                send(last);
            };
            slot.run(work).await
        });
        reviewing
    }

    pub fn take_place(self: &Arc<Self>, player: Option<&PlayerId>) -> Result<Place, Failure> {
        let holder = player.cloned();
        let mut places = self.places.lock();
        if holder.is_some() && places.get(&holder) >= Some(&PLACES_A_PLAYER) {
            return Err(Failure::TooManyReviews {
                whose: "for this player",
            });
        }
        if places.values().sum::<usize>() >= PLACES_A_THREAD * self.pool.size {
            return Err(Failure::TooManyReviews {
                whose: "on this replica",
            });
        }
        *places.entry(holder.clone()).or_default() += 1;
        Ok(Place {
            reviews: self.clone(),
            holder,
        })
    }
}

/// Reports each move, and gives the last findings.
fn review(
    log: &LogPage,
    cancelled: &CancellationToken,
    report: impl Fn(Findings),
) -> Result<Findings, Failure> {
    let opening = &log.snapshot.game.terms.opening;
    let mut review = Review::new(opening, opening.kind().review_positions());
    for call in table::retrace(log.snapshot.lineup(), &log.events) {
        for decision in call?.decisions {
            let reviewed = review.judge(&decision, &|| cancelled.is_cancelled());
            if cancelled.is_cancelled() {
                return Err(Failure::Stopping);
            }
            if let Some(reviewed) = reviewed {
                report(Findings {
                    moves: vec![reviewed],
                    seats: Vec::new(),
                });
            }
        }
    }
    Ok(Findings {
        moves: Vec::new(),
        seats: review.seats,
    })
}

impl Reviewing {
    /// `None` after the last findings.
    pub async fn next(&mut self) -> Result<Option<Findings>, Failure> {
        if self.is_complete {
            return Ok(None);
        }
        let Ok(found) = tokio::time::timeout(self.heartbeat, self.found.recv()).await else {
            return Ok(Some(Findings::default()));
        };
        let findings = found.ok_or(Failure::Stopping)??;
        self.is_complete = !findings.seats.is_empty();
        Ok(Some(findings))
    }
}

/// A place in the queue.
pub(crate) struct Place {
    reviews: Arc<Reviews>,
    holder: Option<PlayerId>,
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut places = self.reviews.places.lock();
        match places.get_mut(&self.holder) {
            Some(held @ 2..) => *held -= 1,
            _ => _ = places.remove(&self.holder),
        }
    }
}
