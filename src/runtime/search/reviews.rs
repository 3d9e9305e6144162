//! The queue of reviews. Each runs whole on one thread, in the order in which they came, and once for
//! all who ask for it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::pool::Pool;
use super::review_stream::{Findings, ReviewStream, SharedReview};
use crate::runtime::bulk::{Account, Work};
use crate::runtime::log_pages::LogPages;
use crate::runtime::replays::check_reach;
use crate::runtime::snapshot::StateKey;
use crate::runtime::{Failure, Shared, Snapshot};
use crate::table::{self, Event, GameId, PlayerId, Review, SeatReview};

/// Running or waiting.
const PLACES_A_THREAD: usize = 16;
const PLACES_A_PLAYER: usize = 2;
/// Of finished reviews. They take about 16 MiB.
const MOVES_KEPT: u64 = 200_000;

pub(crate) struct Reviews {
    shared: Arc<Shared>,
    pool: Pool,
    places: Mutex<HashMap<StateKey, Place>>,
    /// A review names no player, so an erasure leaves it as it is.
    finished: Cache<StateKey, Arc<SharedReview>, ByMoves>,
    stopping: CancellationToken,
}

struct Place {
    /// The player who asked first.
    holder: Option<PlayerId>,
    /// The place is free once nobody reads it.
    review: Weak<SharedReview>,
}

#[derive(Clone)]
struct ByMoves;

impl Weighter<StateKey, Arc<SharedReview>> for ByMoves {
    fn weight(&self, _: &StateKey, review: &Arc<SharedReview>) -> u64 {
        // The rest of it takes the room of a few moves.
        review.findings.borrow().moves.len() as u64 + 8
    }
}

impl Reviews {
    pub(in crate::runtime) fn new(
        shared: Arc<Shared>,
        stopping: CancellationToken,
    ) -> std::io::Result<Arc<Reviews>> {
        Ok(Arc::new(Reviews {
            pool: Pool::new(shared.settings.review_threads)?,
            places: Mutex::default(),
            finished: Cache::with_weighter(2000, MOVES_KEPT, ByMoves),
            shared,
            stopping,
        }))
    }

    pub async fn open(
        self: &Arc<Self>,
        id: &GameId,
        (reader, account): (Option<&PlayerId>, &Account),
    ) -> Result<ReviewStream, Failure> {
        let game = self.shared.reader.get(id, reader).await?;
        if !game.state.has_ended() {
            return Err(Failure::NotYetEnded(id.clone()));
        }
        check_reach("game_id", game.state.head.version)?;
        let review = self.join_or_start(game, reader, account)?;
        Ok(ReviewStream::new(
            self.shared.clone(),
            account.clone(),
            review,
        ))
    }

    fn join_or_start(
        self: &Arc<Self>,
        game: Snapshot,
        reader: Option<&PlayerId>,
        account: &Account,
    ) -> Result<Arc<SharedReview>, Failure> {
        let (key, mut places) = (game.key(), self.places.lock());
        places.retain(|_, place| place.review.strong_count() > 0);
        let under_way = places.get(&key).and_then(|place| place.review.upgrade());
        if let Some(review) = under_way.or_else(|| self.finished.get(&key)) {
            return Ok(review);
        }
        let held = places.values().filter(|it| it.holder.as_ref() == reader);
        if reader.is_some() && held.count() >= PLACES_A_PLAYER {
            return Err(Failure::TooMany("reviews for this player"));
        }
        if places.len() >= PLACES_A_THREAD * self.pool.size {
            return Err(Failure::TooMany("reviews on this replica"));
        }
        account.charge(Work::REVIEW);
        let (findings, cancelled) = (watch::Sender::default(), self.stopping.child_token());
        let review = Arc::new(SharedReview {
            findings: findings.clone(),
            _cancel_on_drop: cancelled.clone().drop_guard(),
        });
        let place = Place {
            holder: reader.cloned(),
            review: Arc::downgrade(&review),
        };
        let (reviews, account, weak) = (self.clone(), account.clone(), place.review.clone());
        places.insert(key, place);
        tokio::spawn(async move {
            let work = reviews.work_out(game, &account, findings, cancelled.clone());
            let ending = cancelled.run_until_cancelled(work).await;
            if let Some(review) = weak.upgrade() {
                reviews.finish(key, review, ending.unwrap_or(Err(Failure::Stopping)));
            }
        });
        Ok(review)
    }

    async fn work_out(
        &self,
        game: Snapshot,
        account: &Account,
        findings: watch::Sender<Findings>,
        cancelled: CancellationToken,
    ) -> Result<Vec<SeatReview>, Failure> {
        let slot = self.pool.next_slot().await.ok_or(Failure::Stopping)?;
        let log = LogPages(self.shared.clone()).whole(&game, account).await?;
        let judged = slot.run(move || judge(&game, &log, &findings, &cancelled));
        judged.await.ok_or(Failure::Stopping)?
    }

    fn finish(
        &self,
        key: StateKey,
        review: Arc<SharedReview>,
        ending: Result<Vec<SeatReview>, Failure>,
    ) {
        // The place is freed first, so that whoever gets the answer finds room for another review.
        let mut places = self.places.lock();
        places.remove(&key);
        if ending.is_ok() {
            self.finished.insert(key, review.clone());
        }
        drop(places);
        review.findings.send_modify(|it| it.ending = Some(ending));
    }
}

/// Reports each move, and gives the seats' summaries.
fn judge(
    game: &Snapshot,
    log: &[Event],
    findings: &watch::Sender<Findings>,
    cancelled: &CancellationToken,
) -> Result<Vec<SeatReview>, Failure> {
    let opening = &game.game.terms.opening;
    let mut review = Review::new(opening, opening.kind().review_positions());
    for call in table::retrace(game.lineup(), None, log) {
        for decision in call?.decisions {
            let reviewed = review.judge(&decision, log, &|| cancelled.is_cancelled());
            if cancelled.is_cancelled() {
                return Err(Failure::Stopping);
            }
            if let Some(reviewed) = reviewed {
                findings.send_modify(|findings| findings.moves.push(reviewed));
            }
        }
    }
    Ok(review.seats)
}
