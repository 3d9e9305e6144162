//! Takes operations to the engine, and brings their answers back.

use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Result;
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{broadcast, mpsc, oneshot};
use tokio::time::timeout;

use super::engine::{Access, Answer, Clock, Engine, Operation, Request};
use super::file;
use super::session::{Notice, Session};
use crate::store::{StoreError, StoreResult};
use crate::table::Time;

const MOST_WAITING: usize = 65_536;
const LARGEST_BATCH: usize = 512;
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub(super) struct Database {
    pub clock: Clock,
    pub notices: broadcast::Sender<Notice>,
    route: Route,
    /// It has a file's engine.
    thread: Mutex<Option<JoinHandle<()>>>,
}

enum Route {
    /// In memory nothing waits for a disk, so each operation runs in its caller's task.
    Direct(Mutex<Engine>),
    /// `None` once it is closed.
    Queued(Mutex<Option<mpsc::Sender<Request>>>),
}

impl Database {
    pub fn in_memory() -> anyhow::Result<Database> {
        let engine = Engine::in_memory(Arc::new(Time::of_this_machine))?;
        Ok(Database {
            clock: engine.clock.clone(),
            notices: engine.notices.clone(),
            route: Route::Direct(Mutex::new(engine)),
            thread: Mutex::default(),
        })
    }

    pub fn open(path: &Path) -> anyhow::Result<Database> {
        let (connection, lock) = file::open(path)?;
        let engine = Engine::new(connection, Arc::new(Time::of_this_machine));
        let (database, mut requests) = Database::queued_for(&engine);
        let thread = thread::Builder::new().name("store".into()).spawn(move || {
            let mut batch = Vec::new();
            while requests.blocking_recv_many(&mut batch, LARGEST_BATCH) > 0 {
                engine.run(std::mem::take(&mut batch));
            }
            drop(engine);
            drop(lock);
        })?;
        *database.thread.lock() = Some(thread);
        Ok(database)
    }

    /// It is for the caller to pass the requests on to the engine.
    pub fn queued_for(engine: &Engine) -> (Database, mpsc::Receiver<Request>) {
        let (sender, requests) = mpsc::channel(MOST_WAITING);
        let database = Database {
            clock: engine.clock.clone(),
            notices: engine.notices.clone(),
            route: Route::Queued(Mutex::new(Some(sender))),
            thread: Mutex::default(),
        };
        (database, requests)
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.route, Route::Direct(_))
    }

    /// It runs outside any transaction, and so sees only what has been synced. A checkpoint needs that too.
    pub async fn read<T: Send + 'static>(
        &self,
        operation: impl FnOnce(&Session) -> Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        self.run(Access::Read, operation).await
    }

    /// An error undoes all the writes that share its transaction, so a refusal must be a value.
    pub async fn write<T: Send + 'static>(
        &self,
        operation: impl FnOnce(&Session) -> Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        self.run(Access::Write, operation).await
    }

    /// Finishes the operations that wait, and frees the file for another server.
    pub fn close(&self) {
        if let Route::Queued(sender) = &self.route {
            sender.lock().take();
        }
        if let Some(thread) = self.thread.lock().take() {
            let _ = thread.join();
        }
    }

    async fn run<T: Send + 'static>(
        &self,
        access: Access,
        operation: impl FnOnce(&Session) -> Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        let operation: Operation = Box::new(|session| Ok(Box::new(operation(session)?)));
        let answer = self.submit(access, operation).await?;
        Ok(*answer.downcast().expect("an operation's own answer"))
    }

    async fn submit(&self, access: Access, operation: Operation) -> StoreResult<Answer> {
        let (reply, answer) = oneshot::channel();
        let request = Request {
            access,
            operation,
            reply,
        };
        let too_slow = |detail| StoreError::unavailable("the data file is too slow", detail);
        let closed = || StoreError::unavailable("the data file is closed", "no engine runs");
        match &self.route {
            Route::Direct(engine) => engine.lock().run(vec![request]),
            Route::Queued(sender) => {
                let sent = sender.lock().as_ref().ok_or_else(closed)?.try_send(request);
                sent.map_err(|error| match error {
                    TrySendError::Full(_) => too_slow("too many operations wait"),
                    TrySendError::Closed(_) => closed(),
                })?;
            }
        }
        let answer = timeout(LONGEST_WAIT, answer).await;
        let answer = answer.map_err(|_| too_slow("no answer in time"))?;
        answer.map_err(|_| closed())?
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.close();
    }
}
