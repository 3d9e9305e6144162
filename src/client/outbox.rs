use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::UnboundedReceiverStream;

use crate::v1::play_game_request::Kind;
use crate::v1::{Answer, PlayGameRequest};

/// The requests of one `PlayGame` stream. Dropping it ends them, and lets go of every action that waits.
pub(super) struct Outbox {
    requests: mpsc::UnboundedSender<PlayGameRequest>,
    /// By request id.
    waiting: Mutex<HashMap<String, oneshot::Sender<Answer>>>,
}

impl Outbox {
    pub fn new() -> (Outbox, UnboundedReceiverStream<PlayGameRequest>) {
        let (requests, unsent) = mpsc::unbounded_channel();
        let waiting = Mutex::default();
        (Outbox { requests, waiting }, unsent.into())
    }

    /// `None` is a heartbeat.
    pub fn send(&self, kind: Option<Kind>) {
        let _ = self.requests.send(PlayGameRequest { kind });
    }

    pub fn ask(&self, request_id: &str, action: Kind) -> oneshot::Receiver<Answer> {
        let (sender, answer) = oneshot::channel();
        self.waiting().insert(request_id.into(), sender);
        self.send(Some(action));
        answer
    }

    pub fn settle(&self, answer: Answer) {
        if let Some(action) = self.waiting().remove(&answer.request_id) {
            let _ = action.send(answer);
        }
    }

    fn waiting(&self) -> MutexGuard<'_, HashMap<String, oneshot::Sender<Answer>>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
