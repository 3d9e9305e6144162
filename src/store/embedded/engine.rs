//! Runs operations on SQLite. Writes that come together share one transaction, and so one sync.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rusqlite::{Connection, ErrorCode, Result, Transaction, TransactionBehavior};
use tokio::sync::{broadcast, oneshot};

use super::file;
use super::session::{Notice, Session};
use crate::store::{StoreError, StoreResult};
use crate::table::Time;

const NOTICES_QUEUED: usize = 4096;

pub(crate) type Clock = Arc<dyn Fn() -> Time + Send + Sync>;

pub(super) type Answer = Box<dyn Any + Send>;
pub(super) type Operation = Box<dyn FnOnce(&Session) -> Result<Answer> + Send>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

pub(crate) struct Request {
    pub(super) access: Access,
    pub(super) operation: Operation,
    pub reply: oneshot::Sender<StoreResult<Answer>>,
}

pub(crate) struct Engine {
    pub connection: Connection,
    pub clock: Clock,
    pub notices: broadcast::Sender<Notice>,
    /// Since the first of the writes that have failed in a row.
    failing_since: Cell<Option<Time>>,
}

impl Engine {
    pub fn in_memory(clock: Clock) -> anyhow::Result<Engine> {
        Ok(Engine::new(file::open_in_memory()?, clock))
    }

    pub(super) fn new(connection: Connection, clock: Clock) -> Engine {
        Engine {
            connection,
            clock,
            notices: broadcast::Sender::new(NOTICES_QUEUED),
            failing_since: Cell::default(),
        }
    }

    /// Reads come first, so that they wait for no sync, and go on while the disk is full.
    pub fn run(&self, batch: Vec<Request>) {
        let (mut writes, mut replies) = (Vec::new(), Vec::new());
        for request in batch {
            if request.access == Access::Read {
                let answer = (request.operation)(&self.session(&RefCell::default()));
                let _ = request.reply.send(answer.map_err(explain));
            } else {
                writes.push(request.operation);
                replies.push(request.reply);
            }
        }
        if writes.is_empty() {
            return;
        }
        match self.commit(writes).map_err(explain) {
            Ok(answers) => {
                for (reply, answer) in replies.into_iter().zip(answers) {
                    let _ = reply.send(Ok(answer));
                }
            }
            Err(error) => {
                for reply in replies {
                    let _ = reply.send(Err(error.clone()));
                }
            }
        }
    }

    fn commit(&self, writes: Vec<Operation>) -> Result<Vec<Answer>> {
        let notices = RefCell::default();
        let failed_since = self.failing_since.get();
        self.failing_since
            .set(failed_since.or_else(|| Some((self.clock)())));
        let transaction =
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        if let Some(time) = failed_since {
            // A disk that is nearly full takes beats and refuses moves, so the pulse alone shows no gap.
            self.session(&notices).record_gap(time)?;
        }
        let run = |write: Operation| write(&self.session(&notices));
        let answers = writes.into_iter().map(run).collect::<Result<_>>()?;
        transaction.commit()?;
        self.failing_since.set(None);
        for notice in notices.take() {
            // With no relay yet, the one that starts reports every topic as newly subscribed.
            let _ = self.notices.send(notice);
        }
        Ok(answers)
    }

    fn session<'a>(&'a self, notices: &'a RefCell<Vec<Notice>>) -> Session<'a> {
        Session {
            connection: &self.connection,
            now: (self.clock)(),
            notices,
        }
    }
}

fn explain(error: rusqlite::Error) -> StoreError {
    let summary = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => "the data file's disk is full",
        Some(ErrorCode::DatabaseBusy) => "another program has locked the data file",
        Some(ErrorCode::DatabaseCorrupt) | None => "the data file is damaged",
        Some(_) => "the data file cannot be read or written",
    };
    StoreError::unavailable(summary, error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_is_named_and_undoes_each_write_of_the_batch_but_no_read() {
        let engine = Engine::in_memory(Arc::new(Time::of_this_machine)).unwrap();
        engine
            .connection
            .pragma_update(None, "max_page_count", 50)
            .unwrap();
        let (requests, answers): (Vec<_>, Vec<_>) = [
            (Access::Write, "INSERT INTO facts VALUES ('small', '')"),
            (
                Access::Write,
                "INSERT INTO facts VALUES ('large', hex(zeroblob(1000000)))",
            ),
            (Access::Read, "SELECT count(*) FROM facts"),
        ]
        .into_iter()
        .map(|(access, sql)| {
            let (reply, answer) = oneshot::channel();
            let operation: Operation = Box::new(|db| Ok(Box::new(db.value::<u32>(sql, [])?)));
            (
                Request {
                    access,
                    operation,
                    reply,
                },
                answer,
            )
        })
        .unzip();
        engine.run(requests);
        let is_refused = |mut answer: oneshot::Receiver<StoreResult<Answer>>| {
            let error = answer.try_recv().unwrap().err();
            error.is_some_and(|error| error.to_string().contains("disk is full"))
        };
        assert!(answers.into_iter().map(is_refused).eq([true, true, false]));
        let mut facts = engine.connection.prepare("SELECT * FROM facts").unwrap();
        assert_eq!(facts.exists([]), Ok(false));
    }
}
