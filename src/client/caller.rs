//! Makes calls, through whatever another try can mend.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::timeout;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::Channel;
use tonic::{Code, Request, Response, Status};

use super::backoff::Backoff;
use super::tokens::Tokens;
use super::{Error, ErrorKind};
use crate::v1::ErrorReason;

pub(super) type Dial = Box<dyn Fn() -> Channel + Send + Sync>;
type Listener = Box<dyn Fn(&Error) + Send + Sync>;

pub(super) struct Settings {
    pub tokens: Option<Tokens>,
    pub call_timeout: Duration,
    pub patience: Duration,
    pub silence: Duration,
    pub on_retry: Option<Listener>,
}

/// A way to the service. Clones share one connection, which closes when the last of them, and of
/// their sessions, lists and feeds, is dropped.
#[derive(Clone)]
pub struct Client(Arc<Shared>);

struct Shared {
    dial: Dial,
    settings: Settings,
    channel: Mutex<Option<Arc<Channel>>>,
    /// Each value sent interrupts every stream.
    is_asleep: watch::Sender<bool>,
}

/// What one try goes out with.
pub(super) struct Attempt {
    channel: Arc<Channel>,
    token: Option<AsciiMetadataValue>,
}

impl Attempt {
    pub fn channel(&self) -> Channel {
        Channel::clone(&self.channel)
    }

    pub fn request<M>(&self, message: M) -> Request<M> {
        let mut request = Request::new(message);
        if let Some(token) = &self.token {
            request
                .metadata_mut()
                .insert("authorization", token.clone());
        }
        request
    }
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub first_try: Duration,
    pub each_try: Duration,
    pub patience: Duration,
    /// Once maintenance has refused it, its patience has no end, since the replicas may be stopped meanwhile.
    pub outlasts_maintenance: bool,
}

impl Client {
    pub(super) fn new(dial: Dial, settings: Settings) -> Client {
        Client(Arc::new(Shared {
            dial,
            settings,
            channel: Mutex::default(),
            is_asleep: watch::Sender::new(false),
        }))
    }

    /// Closes the streams until [`wake`](Client::wake), so that the player counts as away and gets
    /// push. Calls still work, but joining and reviews wait.
    pub fn sleep(&self) {
        self.channel().take();
        self.0.is_asleep.send_replace(true);
    }

    /// Resumes every stream and call at once, on a new connection. Also call it when the network has changed.
    pub fn wake(&self) {
        self.channel().take();
        self.0.is_asleep.send_replace(false);
    }

    pub(super) fn watch_sleep(&self) -> watch::Receiver<bool> {
        self.0.is_asleep.subscribe()
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(super) fn limits(&self) -> Limits {
        Limits {
            first_try: Duration::MAX,
            each_try: self.settings().call_timeout,
            patience: self.settings().patience,
            outlasts_maintenance: false,
        }
    }

    /// Sends the very same message until its outcome is known.
    pub(super) async fn call<M: Clone, R, F>(
        &self,
        message: M,
        mut limits: Limits,
        send: impl Fn(Channel, Request<M>) -> F,
    ) -> Result<R, Error>
    where
        F: Future<Output = Result<Response<R>, Status>>,
    {
        let mut backoff = Backoff::default();
        let mut may_have_happened = false;
        loop {
            let mut is_asleep = self.watch_sleep();
            let mut error = match self.attempt().await {
                Ok(attempt) => {
                    let mut request = attempt.request(message.clone());
                    let limit = backoff.limit_of_try(limits.first_try, limits.each_try);
                    request.set_timeout(limit);
                    let reply = tokio::select! {
                        reply = within(limit, send(attempt.channel(), request)) => reply,
                        () = woken(&mut is_asleep) => Err(Status::cancelled("the connection was replaced").into()),
                    };
                    match reply {
                        Ok(response) => return Ok(response.into_inner()),
                        Err(error) => self.learn_from(error, &attempt),
                    }
                }
                Err(error) => error,
            };
            may_have_happened |= error.leaves_outcome_unknown();
            if limits.outlasts_maintenance && error.is(ErrorReason::Maintenance) {
                // The pauses stay short, since the clock runs again as soon as it is over.
                (backoff, limits.patience) = (Backoff::default(), Duration::MAX);
            }
            let Some(pause) = self.pause_after(&error, &mut backoff, limits.patience) else {
                error.is_outcome_unknown = may_have_happened && !error.rules_out_earlier_tries();
                return Err(error);
            };
            let _ = timeout(pause, woken(&mut is_asleep)).await;
        }
    }

    pub(super) async fn attempt(&self) -> Result<Attempt, Error> {
        let token = match &self.settings().tokens {
            Some(tokens) => Some(tokens.current(self.settings().call_timeout).await?),
            None => None,
        };
        let dial = || Arc::new((self.0.dial)());
        let channel = self.channel().get_or_insert_with(dial).clone();
        Ok(Attempt { channel, token })
    }

    /// A connection or a token that has failed is not used again.
    pub(super) fn learn_from(&self, error: Error, attempt: &Attempt) -> Error {
        if error.kind() == ErrorKind::Unreachable || error.is(ErrorReason::ShuttingDown) {
            self.channel()
                .take_if(|current| Arc::ptr_eq(current, &attempt.channel));
        }
        if error.status().code() == Code::Unauthenticated
            && let Some((tokens, used)) =
                self.settings().tokens.as_ref().zip(attempt.token.as_ref())
        {
            tokens.discard(used);
        }
        error
    }

    /// `None` if there is to be no other try.
    pub(super) fn pause_after(
        &self,
        error: &Error,
        backoff: &mut Backoff,
        patience: Duration,
    ) -> Option<Duration> {
        let Settings {
            tokens, on_retry, ..
        } = self.settings();
        let can_renew = tokens.as_ref().is_some_and(Tokens::can_renew);
        let is_refused_token =
            error.status().code() == Code::Unauthenticated && error.kind() != ErrorKind::NoToken;
        let is_renewable = is_refused_token
            && can_renew
            && (error.is(ErrorReason::TokenExpired) || !backoff.has_renewed);
        backoff.has_renewed |= is_refused_token;
        let is_worth_trying = is_renewable || error.may_pass();
        let pause = backoff
            .pause_after(error, patience)
            .filter(|_| is_worth_trying)?;
        if let Some(listener) = on_retry {
            listener(error);
        }
        Some(pause)
    }

    fn channel(&self) -> MutexGuard<'_, Option<Arc<Channel>>> {
        self.0
            .channel
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

async fn woken(is_asleep: &mut watch::Receiver<bool>) {
    while is_asleep.changed().await.is_ok() && *is_asleep.borrow() {}
}

pub(super) async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, Status>>,
) -> Result<T, Error> {
    let in_time = timeout(limit, work).await;
    Ok(in_time.map_err(|_| Error::timeout(limit))??)
}
