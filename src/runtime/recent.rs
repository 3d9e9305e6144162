//! The states that this replica committed or streamed last. They only save a move its load: the
//! commit checks all that the load would have shown, every refusal is judged again from the store,
//! and no read is answered from here.

use std::time::Duration;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::Snapshot;
use crate::table::{Expected, GameId, Time};

const GAMES_KEPT: usize = 50_000;
/// A game without labels takes about this much.
const BYTES_A_GAME: usize = 1024;

pub(super) struct Recent(Cache<GameId, Snapshot, BySize>);

#[derive(Clone)]
struct BySize;

impl Weighter<GameId, Snapshot> for BySize {
    fn weight(&self, _: &GameId, known: &Snapshot) -> u64 {
        let labels = known.game.terms.labels.iter();
        let label_bytes: usize = labels.map(|(key, value)| key.len() + value.len()).sum();
        (BYTES_A_GAME + label_bytes) as u64
    }
}

impl Recent {
    pub fn new() -> Recent {
        let bytes = (GAMES_KEPT * BYTES_A_GAME) as u64;
        Recent(Cache::with_weighter(GAMES_KEPT, bytes, BySize))
    }

    pub fn remember(&self, latest: &Snapshot) {
        if latest.state.has_ended() {
            self.0.remove(&latest.game.id);
        } else {
            self.0.insert(latest.game.id.clone(), latest.clone());
        }
    }

    /// The game, if its last state here is the expected one, with the time brought up to the estimate.
    pub fn at(&self, id: &GameId, expected: Expected, estimate: Time) -> Option<Snapshot> {
        let known = self
            .0
            .get(id)
            .filter(|known| expected.names(known.state.head))?;
        let now = estimate.max(known.now + Duration::from_micros(1));
        // After a step back of the clock, the log must first say so.
        (!known.state.lies_in_the_future(now)).then_some(Snapshot { now, ..known })
    }
}
