use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::pool::Pool;
use crate::games::{Board, Move};
use crate::runtime::Failure;
use crate::vocabulary::{Budget, Ranking, Refusal};

pub(crate) struct Analysis {
    pool: Pool,
    stopping: CancellationToken,
}

impl Analysis {
    pub(in crate::runtime) fn new(
        threads: usize,
        stopping: CancellationToken,
    ) -> std::io::Result<Analysis> {
        Ok(Analysis {
            pool: Pool::new(threads)?,
            stopping,
        })
    }

    /// Stops early if this future is dropped, or the replica stops.
    pub async fn rank(&self, board: Board, time_limit: Duration) -> Result<Ranking<Move>, Failure> {
        if board.must_throw() {
            return Err(Refusal::MustThrow.into());
        }
        let deadline = Instant::now() + time_limit;
        let slot = self.pool.free_slot().ok_or(Failure::SearchBusy)?;
        let cancelled = self.stopping.child_token();
        let _cancel_on_drop = cancelled.clone().drop_guard();
        let search = move || board.rank(&mut Budget::new(deadline, &|| cancelled.is_cancelled()));
        slot.run(search).await.ok_or(Failure::SearchBusy)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;
    use crate::games::mangala::tests::mangala_match;
    use crate::testing::servers::until;

    #[tokio::test]
    async fn a_search_that_is_dropped_makes_room_long_before_its_time_limit() {
        let analysis = Analysis::new(1, CancellationToken::new()).unwrap();
        let rank = |seconds| analysis.rank(mangala_match(1), Duration::from_secs(seconds));
        let mut endless = Box::pin(rank(3600));
        assert!(endless.as_mut().now_or_never().is_none());
        assert_eq!(rank(0).await, Err(Failure::SearchBusy));
        drop(endless);
        until("there is room", async || rank(0).await.is_ok()).await;
    }
}
