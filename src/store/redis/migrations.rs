//! Brings what earlier releases stored up to date, so that nothing else needs to know of it.
//!
//! Format 1's records are valid in format 2, with two differences:
//!
//! - A state may lack its seats' tallies, which follow from the log.
//! - An ended game waits for its result among the deadlines. It may be in the outbox as well, or be left
//!   there once it has been retired.
//!
//! A game of format 1 is raised when it is first read. The sweep claims from that format's queues as from
//! any other's, so it reads each such game when something falls due for it.

use prost::Message;

use super::RedisStore;
use super::record::record;
use super::script::script;
use crate::codec::stored;
use crate::store::{Copies, JobKind, Records, StoreError, StoreResult};
use crate::table::{GameId, Tallies};
use crate::vocabulary::Format;
use crate::vocabulary::stored::{Unreadable, decode, record as message};

const EVENTS_A_READ: u32 = 1000;
/// The previous release may be playing the game meanwhile.
const ATTEMPTS: usize = 16;

impl RedisStore {
    /// Gives what `read` finds once the game's records, if there are any, are of a current format.
    pub(super) async fn read_raised<T, Read: Future<Output = StoreResult<T>>>(
        &self,
        id: &GameId,
        read: impl Fn() -> Read,
        records_of: fn(&T) -> &Option<Records>,
    ) -> StoreResult<T> {
        for _ in 0..ATTEMPTS {
            let found = read().await?;
            match records_of(&found) {
                Some(old) if old.format == Format::FIRST => Box::pin(self.raise(id, old)).await?,
                _ => return Ok(found),
            }
        }
        Err(StoreError::unavailable("the game is contended", "raising"))
    }

    /// Does nothing if the game has changed since it was read.
    async fn raise(&self, id: &GameId, old: &Records) -> StoreResult<()> {
        let Some(state_record) = self.state_with_tallies(id, old).await? else {
            return Ok(());
        };
        let game = stored::read_game(&old.game)?;
        let state = stored::read_state(&state_record, &game, old.head)?;
        if state.has_ended() && game.seed.is_some() {
            // The previous release shows a seed once the game has left the old queues.
            let deadlines = JobKind::Deadline.queue_in(Format::FIRST);
            self.confirm_while_in(deadlines, id, old.head, Copies::All)
                .await?;
        }

        let partition = self.keys.of(id);
        let old_queue = |kind: JobKind| partition.queue(kind.queue_in(Format::FIRST));
        let (kind, due) = JobKind::for_due(state.due(&game));
        let script = script!("raise" {
            game: partition.game(id),
            id: id,
            head: old.head,
            old: record! {
                state: old.state,
                deadlines: old_queue(JobKind::Deadline),
                bot_turns: old_queue(JobKind::BotTurn),
                outbox: old_queue(JobKind::Result),
                held: old_queue(JobKind::Archiving),
            },
            format: Format::LOWEST,
            state: state_record,
            queue: partition.queue(kind.queue_in(Format::LOWEST)),
            due: due,
            held: partition.queue(JobKind::Archiving.queue_in(Format::LOWEST)),
        });
        self.redis.run(script).await
    }

    /// `None` if the game has changed since it was read.
    async fn state_with_tallies(&self, id: &GameId, old: &Records) -> StoreResult<Option<Vec<u8>>> {
        let mut state_record: message::State = decode(&old.state, "state record")?;
        if !state_record.tallies.is_empty() {
            return Ok(Some(old.state.clone()));
        }
        let game = stored::read_game(&old.game)?;
        state_record.tallies = vec![0; 3 * game.seats().count()];
        let mut state = stored::read_state(&state_record.encode_to_vec(), &game, old.head)?;

        let mut log = Vec::new();
        for after in (0..old.head.version).step_by(EVENTS_A_READ as usize) {
            let part = self.read_log_as_stored(id, after, EVENTS_A_READ).await?;
            if part.records.as_ref() != Some(old) {
                return Ok(None);
            }
            if part.events.len() != EVENTS_A_READ.min(old.head.version - after) as usize {
                return Err(StoreError::Corrupt("log length"));
            }
            log.extend(stored::read_events(&part.events, game.kind(), after)?);
        }
        state.tallies = Tallies::of_log(&log);
        Ok(Some(stored::write_state(&state)))
    }
}

impl From<Unreadable> for StoreError {
    fn from(unreadable: Unreadable) -> StoreError {
        match unreadable {
            Unreadable::Corrupt(what) => StoreError::Corrupt(what),
            Unreadable::NewerFormat(_) => StoreError::Corrupt("format"),
        }
    }
}
