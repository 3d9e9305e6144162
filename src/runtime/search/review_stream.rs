//! One reader's way through a review, which may be finished or still under way.

use std::sync::Arc;

use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::DropGuard;

use crate::codec::api;
use crate::runtime::bulk::{Account, Work};
use crate::runtime::{Failure, Shared};
use crate::table::{ReviewedMove, SeatReview};
use crate::v1::ReviewGameResponse;

const MOVES_A_MESSAGE: usize = 100;

pub(super) struct SharedReview {
    pub findings: watch::Sender<Findings>,
    /// The search stops when its last reader has gone.
    pub _cancel_on_drop: DropGuard,
}

#[derive(Default)]
pub(super) struct Findings {
    pub moves: Vec<ReviewedMove>,
    pub ending: Option<Result<Vec<SeatReview>, Failure>>,
}

pub(crate) struct ReviewStream {
    shared: Arc<Shared>,
    account: Account,
    review: Arc<SharedReview>,
    moves_sent: usize,
    is_complete: bool,
}

impl ReviewStream {
    pub(super) fn new(shared: Arc<Shared>, account: Account, review: Arc<SharedReview>) -> Self {
        ReviewStream {
            shared,
            account,
            review,
            moves_sent: 0,
            is_complete: false,
        }
    }

    /// `None` after the last message.
    pub async fn next(&mut self) -> Result<Option<ReviewGameResponse>, Failure> {
        if self.is_complete {
            return Ok(None);
        }
        let mut message = ReviewGameResponse::default();
        let mut findings = self.review.findings.subscribe();
        let has_more = |it: &Findings| it.moves.len() > self.moves_sent || it.ending.is_some();
        let more = findings.wait_for(has_more);
        if timeout(self.shared.settings.heartbeat, more).await.is_err() {
            return Ok(Some(message));
        }
        let lane = &self.shared.lane;
        let most_work = Work::MESSAGE + Work::events(MOVES_A_MESSAGE);
        let _pass = lane.enter_as_stream(&self.account, most_work).await;

        let Findings { moves, ending } = &*findings.borrow();
        let unsent = moves[self.moves_sent..].iter().take(MOVES_A_MESSAGE);
        message.moves = unsent.map(api::reviewed_move).collect();
        self.moves_sent += message.moves.len();
        self.account
            .charge(Work::MESSAGE + Work::events(message.moves.len()));
        if message.moves.is_empty()
            && let Some(ending) = ending
        {
            message.seats = ending.clone()?.iter().map(api::seat_review).collect();
            self.is_complete = true;
        }
        Ok(Some(message))
    }
}
