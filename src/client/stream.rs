//! Keeps a stream open, through whatever another try can mend.

use std::pin::Pin;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};
use tokio_stream::{Stream, StreamExt};
use tonic::transport::Channel;
use tonic::{Code, Request, Response, Status};

use super::backoff::Backoff;
use super::caller::{Attempt, within};
use super::{Client, Error, ErrorKind};

/// A stream that fails sooner than this goes on with the same run of failures.
const STEADY_STREAM: Duration = Duration::from_secs(1);

/// How a stream stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Connection {
    /// It is up to date.
    Live,
    /// It is being opened again, after this failure or after sleep.
    Reconnecting(Option<Error>),
    /// See [`Client::sleep`].
    Asleep,
    /// The game has ended, or the stream has failed for good with this error.
    Closed(Option<Error>),
}

pub(super) enum Item<M> {
    Message { message: M, is_first: bool },
    Lost(Connection),
}

/// It is opened again whenever it ends, so its reader drops it once it has all that it wants.
pub(super) struct Resuming<M> {
    source: Source<M>,
    is_asleep: watch::Receiver<bool>,
    has_told_of_sleep: bool,
    backoff: Backoff,
    /// For how long a run of failures may last.
    pub patience: Duration,
    /// What a game's clock cuts the silence and the first try at opening down to.
    pub quick_limit: Duration,
}

/// How long a stream may take to speak.
#[derive(Clone, Copy)]
struct Waits {
    opening: Duration,
    silence: Duration,
}

struct Source<M> {
    client: Client,
    open: Option<Open<M>>,
    next_try: Instant,
}

struct Open<M> {
    attempt: Attempt,
    messages: Pin<Box<dyn Stream<Item = Result<M, Status>> + Send + Sync>>,
    first_spoke: Option<Instant>,
}

impl<M> Resuming<M> {
    pub fn new(client: &Client, patience: Duration) -> Resuming<M> {
        Resuming {
            source: Source {
                client: client.clone(),
                open: None,
                next_try: Instant::now(),
            },
            is_asleep: client.watch_sleep(),
            has_told_of_sleep: false,
            backoff: Backoff::default(),
            patience,
            quick_limit: Duration::MAX,
        }
    }

    pub fn reopen(&mut self) {
        self.source.open = None;
        self.source.next_try = Instant::now();
    }

    /// `request` is used if the stream has to be opened.
    pub async fn next<R: Clone, F, Messages>(
        &mut self,
        request: &R,
        open: impl Fn(Channel, Request<R>) -> F,
    ) -> Result<Item<M>, Error>
    where
        F: Future<Output = Result<Response<Messages>, Status>>,
        Messages: Stream<Item = Result<M, Status>> + Send + Sync + 'static,
    {
        loop {
            let is_asleep = *self.is_asleep.borrow();
            if is_asleep != self.has_told_of_sleep {
                self.has_told_of_sleep = is_asleep;
                self.backoff = Backoff::default();
                self.reopen();
                let connection = if is_asleep {
                    Connection::Asleep
                } else {
                    Connection::Reconnecting(None)
                };
                return Ok(Item::Lost(connection));
            }
            let settings = self.source.client.settings();
            let waits = Waits {
                opening: self
                    .backoff
                    .limit_of_try(self.quick_limit, settings.call_timeout),
                silence: self.quick_limit.min(settings.silence),
            };
            tokio::select! {
                biased;
                _ = self.is_asleep.changed() => self.reopen(),
                received = self.source.receive(request, &open, waits), if !is_asleep => {
                    return self.judge(received);
                }
            }
        }
    }

    fn judge(&mut self, received: Result<Item<M>, Error>) -> Result<Item<M>, Error> {
        let Err(error) = received else {
            return received;
        };
        let first_spoke = self.source.open.as_ref().and_then(|open| open.first_spoke);
        if first_spoke.is_some_and(|time| time.elapsed() >= STEADY_STREAM) {
            self.backoff = Backoff::default();
        }
        self.reopen();
        let client = &self.source.client;
        let Some(pause) = client.pause_after(&error, &mut self.backoff, self.patience) else {
            return Err(error);
        };
        self.source.next_try += pause;
        Ok(Item::Lost(Connection::Reconnecting(Some(error))))
    }
}

impl<M> Source<M> {
    async fn receive<R: Clone, F, Messages>(
        &mut self,
        request: &R,
        open: &impl Fn(Channel, Request<R>) -> F,
        waits: Waits,
    ) -> Result<Item<M>, Error>
    where
        F: Future<Output = Result<Response<Messages>, Status>>,
        Messages: Stream<Item = Result<M, Status>> + Send + Sync + 'static,
    {
        let client = &self.client;
        let stream = match &mut self.open {
            Some(stream) => stream,
            None => {
                sleep_until(self.next_try).await;
                let attempt = client.attempt().await?;
                let opening = open(attempt.channel(), attempt.request(request.clone()));
                let opened = within(waits.opening, opening).await;
                let opened = opened.map_err(|error| client.learn_from(error, &attempt))?;
                self.open.insert(Open {
                    attempt,
                    messages: Box::pin(opened.into_inner()),
                    first_spoke: None,
                })
            }
        };
        let is_first = stream.first_spoke.is_none();
        let limit = if is_first {
            waits.opening
        } else {
            waits.silence
        };
        let ended = || {
            Error::new(
                ErrorKind::Unreachable,
                Code::Unavailable,
                "the stream ended early",
            )
        };
        let message = within(limit, stream.messages.try_next()).await;
        let message = message.and_then(|message| message.ok_or_else(ended));
        let message = message.map_err(|error| client.learn_from(error, &stream.attempt))?;
        stream.first_spoke.get_or_insert_with(Instant::now);
        Ok(Item::Message { message, is_first })
    }
}
