//! One stream, from its first request to its end. It takes one request at a time and sends one message at a
//! time, so it queues neither.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::stream::Peekable;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use tokio::task::coop;
use tokio::time::{Sleep, sleep, timeout};
use tonic::{Code, Status};

use super::duplex::Duplex;
use super::judge::Judge;
use super::silence::Silence;
use crate::codec::api::{Frame, PlayFrame};
use crate::grpc::error::Error;
use crate::grpc::limits::Purpose;
use crate::grpc::record::CALL_TIMEOUT;
use crate::grpc::service::{Messages, Origin, Service};
use crate::runtime::{Failure, WatchingPlayer};
use crate::table::Head;
use crate::v1::Answer;
use crate::v1::play_game_request::Kind;
use crate::vocabulary::api::InvalidField;

/// After that, a request from a client that is not reading ends the stream. Left unread, its requests would
/// fill the window of a proxy's connection, which carries everyone's.
const LONGEST_STALL: Duration = Duration::from_millis(500);

pub(in crate::grpc) struct Session {
    judge: Judge,
    updates: Peekable<Messages<Frame>>,
    /// What the updates that it has taken reach.
    head: Option<Head>,
    /// If the client has promised heartbeats.
    silence: Option<Silence>,
    player: Option<Arc<WatchingPlayer>>,
}

impl Session {
    pub async fn open(
        service: &Service,
        origin: Origin,
        client: &mut dyn Duplex,
    ) -> Result<Box<Session>, Status> {
        let first = poll_fn(|context| client.poll_request(context));
        let first = origin.peer.ending.run_until_cancelled(first).await;
        let Some(Kind::Watch(request)) = first.ok_or(Error::SHUTTING_DOWN)??.kind else {
            return Err(InvalidField::new("watch", "must be the first request").into());
        };
        let call = service.start_call(origin.clone(), Purpose::Play, None)?;
        let watch = service.watch(&call, &request).await?;
        Ok(Box::new(Session {
            judge: Judge::new(service.clone(), origin, watch.game, request.player_id),
            updates: watch.frames.peekable(),
            head: None,
            silence: watch.heartbeat.map(Silence::new),
            player: watch.player,
        }))
    }

    /// Ends as `WatchGame` does.
    pub async fn run(mut self: Box<Self>, client: &mut dyn Duplex) -> Result<(), Status> {
        let ending = self.exchange(client).await;
        if let (Err(status), Some(player)) = (&ending, &self.player) {
            if self.silence.is_some_and(|silence| silence.has_run_out) {
                player.fell_silent();
            } else if !matches!(status.code(), Code::Cancelled | Code::InvalidArgument) {
                player.cut_short();
            }
        }
        ending
    }

    async fn exchange(&mut self, client: &mut dyn Duplex) -> Result<(), Status> {
        enum Next {
            Update(Option<Frame>),
            Request(Kind),
        }
        loop {
            let next = poll_fn(|context| match self.updates.poll_next_unpin(context) {
                Poll::Ready(update) => Poll::Ready(update.transpose().map(Next::Update)),
                Poll::Pending => self.poll_request(client, context).map_ok(Next::Request),
            });
            match next.await? {
                Next::Update(None) => return Ok(()),
                Next::Update(Some(update)) => {
                    self.head = update.head.or(self.head);
                    self.send(client, Some(update), None).await?;
                }
                // Boxed, so that an idle stream does not keep the room that it takes.
                Next::Request(kind) => self.serve(client, kind).boxed().await?,
            }
        }
    }

    /// The next request that is no heartbeat.
    fn poll_request(
        &mut self,
        client: &mut dyn Duplex,
        context: &mut Context<'_>,
    ) -> Poll<Result<Kind, Status>> {
        loop {
            // A flood must not keep the thread to itself.
            let share_of_thread = ready!(coop::poll_proceed(context));
            let Poll::Ready(request) = client.poll_request(context)? else {
                let silence = self.silence.as_mut();
                return silence.map_or(Poll::Pending, |it| it.poll_end(context).map(Err));
            };
            share_of_thread.made_progress();
            match request.kind {
                Some(kind) => return Poll::Ready(Ok(kind)),
                None => self.judge.count_heartbeat()?,
            }
            self.restart_silence();
        }
    }

    fn restart_silence(&mut self) {
        self.silence.iter_mut().for_each(Silence::restart);
    }

    /// Nothing is sent while the request is judged, so that its events and its answer go together.
    async fn serve(&mut self, client: &mut dyn Duplex, kind: Kind) -> Result<(), Status> {
        let (answer, reached) =
            while_peeking(&mut self.updates, pin!(self.judge.answer(kind))).await?;
        self.restart_silence();
        let Some(reached) = reached else {
            return self.send(client, None, Some(answer)).await;
        };
        let update = timeout(CALL_TIMEOUT, self.catch_up(client, reached)).await;
        // Only a failover can have taken its events away.
        let update = update.map_err(|_| Failure::CONTENDED)??;
        if let Some(sent) = self.head.filter(|&sent| sent != reached) {
            // The stream has gone past the request, or has shown other events that were then lost.
            let check = pin!(self.judge.check_history(sent).boxed());
            while_peeking(&mut self.updates, check).await?;
        }
        self.send(client, update, Some(answer)).await
    }

    /// Gives the update that brings the stream to that version, if it needs one, and sends those before it.
    async fn catch_up(
        &mut self,
        client: &mut dyn Duplex,
        goal: Head,
    ) -> Result<Option<Frame>, Status> {
        let is_behind = |head: Option<Head>| head.is_none_or(|it| it.version < goal.version);
        while is_behind(self.head)
            && let Some(update) = self.updates.try_next().await?
        {
            self.head = update.head.or(self.head);
            if !is_behind(self.head) {
                return Ok(Some(update));
            }
            self.send(client, Some(update), None).await?;
        }
        Ok(None)
    }

    async fn send(
        &mut self,
        client: &mut dyn Duplex,
        update: Option<Frame>,
        answer: Option<Answer>,
    ) -> Result<(), Status> {
        let update = update.map(|update| update.bytes);
        client.start_send(PlayFrame { update, answer });
        let mut stall: Option<Pin<Box<Sleep>>> = None;
        poll_fn(|context| {
            if let sent @ Poll::Ready(_) = client.poll_sent(context) {
                return sent;
            }
            let next_update = Pin::new(&mut self.updates).poll_peek(context);
            let stall = stall.get_or_insert_with(|| Box::pin(sleep(LONGEST_STALL)));
            ready!(stall.poll_unpin(context));
            if let Poll::Ready(Some(Err(ending))) = next_update {
                return Poll::Ready(Err(ending.clone()));
            }
            ready!(self.poll_request(client, context))?;
            let unread = Error::too_many("answers that this stream has not read");
            Poll::Ready(Err(unread.into()))
        })
        .await
    }
}

/// A read of the next update that was left half done meanwhile could hold up other callers.
fn while_peeking<Work: Future>(
    updates: &mut Peekable<Messages<Frame>>,
    mut work: Pin<&mut Work>,
) -> impl Future<Output = Work::Output> {
    poll_fn(move |context| {
        let done = work.poll_unpin(context);
        if done.is_pending() {
            let _ = Pin::new(&mut *updates).poll_peek(context);
        }
        done
    })
}
