//! One stream, from its first request to its end. It takes one request at a time and sends one message at a
//! time, so it queues neither.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::stream::Peekable;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use tokio::task::coop;
use tokio::time::{Instant, Sleep, sleep, timeout};
use tonic::Status;

use super::client::PlayClient;
use super::judge::Judge;
use crate::codec::api::{Frame, PlayFrame};
use crate::grpc::error::Error;
use crate::grpc::limits::Purpose;
use crate::grpc::record::CALL_TIMEOUT;
use crate::grpc::service::{Messages, Origin, Service};
use crate::runtime::{Failure, WatchingPlayer};
use crate::v1::Answer;
use crate::v1::play_game_request::Kind;
use crate::vocabulary::api::InvalidField;

const HEARTBEATS_MISSED: u32 = 3;
/// After that, a request from a client that is not reading ends the stream. Left unread, its requests would
/// fill the window of a proxy's connection, which carries everyone's.
const LONGEST_STALL: Duration = Duration::from_millis(500);

pub(in crate::grpc) struct Session {
    judge: Judge,
    /// Whatever else the session waits for, it peeks here. A read that is left half done could hold up others.
    updates: Peekable<Messages<Frame>>,
    /// Of the last update taken.
    version: u32,
    /// If the client has promised heartbeats.
    silence: Option<Silence>,
    player: Option<Arc<WatchingPlayer>>,
}

struct Silence {
    longest: Duration,
    end: Pin<Box<Sleep>>,
}

impl Session {
    pub async fn open(
        service: &Service,
        origin: Origin,
        client: &mut dyn PlayClient,
    ) -> Result<Box<Session>, Status> {
        let first = poll_fn(|context| client.poll_request(context));
        let first = origin.peer.ending.run_until_cancelled(first).await;
        let Some(Kind::Watch(request)) = first.ok_or(Error::SHUTTING_DOWN)??.kind else {
            return Err(InvalidField::new("watch", "must be the first request").into());
        };
        let call = service.start_call(origin.clone(), Purpose::Play, None)?;
        let watch = service.watch(&call, &request).await?;
        let longest_silence = watch.heartbeat.map(|it| it * HEARTBEATS_MISSED);
        Ok(Box::new(Session {
            judge: Judge::new(service.clone(), origin, watch.game, request.player_id),
            updates: watch.frames.peekable(),
            version: 0,
            silence: longest_silence.map(|longest| Silence {
                longest,
                end: Box::pin(sleep(longest)),
            }),
            player: watch.player,
        }))
    }

    /// Ends as `WatchGame` does.
    pub async fn run(mut self: Box<Self>, client: &mut dyn PlayClient) -> Result<(), Status> {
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
                Next::Update(update) => self.send(client, update, None).await?,
                // Boxed, so that an idle stream does not keep the room that it takes.
                Next::Request(kind) => self.serve(client, kind).boxed().await?,
            }
        }
    }

    /// The next request that is no heartbeat.
    fn poll_request(
        &mut self,
        client: &mut dyn PlayClient,
        context: &mut Context<'_>,
    ) -> Poll<Result<Kind, Status>> {
        loop {
            // A flood must not keep the thread to itself.
            let share_of_thread = ready!(coop::poll_proceed(context));
            let Poll::Ready(request) = client.poll_request(context)? else {
                return self.poll_silence(context).map(Err);
            };
            share_of_thread.made_progress();
            match request.kind {
                Some(kind) => return Poll::Ready(Ok(kind)),
                None => self.judge.count_heartbeat()?,
            }
            self.restart_silence();
        }
    }

    fn poll_silence(&mut self, context: &mut Context<'_>) -> Poll<Status> {
        let Some(silence) = &mut self.silence else {
            return Poll::Pending;
        };
        ready!(silence.end.poll_unpin(context));
        if let Some(player) = &self.player {
            player.fell_silent();
        }
        Poll::Ready(Status::unavailable(
            "the client has missed three heartbeats",
        ))
    }

    fn restart_silence(&mut self) {
        if let Some(Silence { longest, end }) = &mut self.silence {
            end.as_mut().reset(Instant::now() + *longest);
        }
    }

    /// Nothing is sent while the request is judged, so that its events and its answer go together.
    async fn serve(&mut self, client: &mut dyn PlayClient, kind: Kind) -> Result<(), Status> {
        let answer = {
            let mut answering = std::pin::pin!(self.judge.answer(kind));
            poll_fn(|context| {
                let answer = answering.poll_unpin(context);
                if answer.is_pending() {
                    let _ = Pin::new(&mut self.updates).poll_peek(context);
                }
                answer
            })
            .await?
        };
        self.restart_silence();
        let update = timeout(CALL_TIMEOUT, self.catch_up(client, answer.version)).await;
        // Only a failover can have taken its events away.
        let update = update.map_err(|_| Failure::CONTENDED)??;
        self.send(client, update, Some(answer)).await
    }

    /// Gives the update that brings the stream to that version, if it needs one, and sends those before it.
    async fn catch_up(
        &mut self,
        client: &mut dyn PlayClient,
        version: u32,
    ) -> Result<Option<Frame>, Status> {
        while self.version < version
            && let Some(update) = self.updates.try_next().await?
        {
            if update.version >= version {
                return Ok(Some(update));
            }
            self.send(client, Some(update), None).await?;
        }
        Ok(None)
    }

    async fn send(
        &mut self,
        client: &mut dyn PlayClient,
        update: Option<Frame>,
        answer: Option<Answer>,
    ) -> Result<(), Status> {
        if let Some(update) = &update {
            self.version = self.version.max(update.version);
        }
        let update = update.map(|update| update.bytes);
        client.start_send(PlayFrame { update, answer });
        let mut stall: Option<Pin<Box<Sleep>>> = None;
        poll_fn(|context| {
            if let sent @ Poll::Ready(_) = client.poll_sent(context) {
                return sent;
            }
            let _ = Pin::new(&mut self.updates).poll_peek(context);
            ready!(
                stall
                    .get_or_insert_with(|| Box::pin(sleep(LONGEST_STALL)))
                    .poll_unpin(context)
            );
            ready!(self.poll_request(client, context))?;
            Poll::Ready(Err(Error::too_many(
                "answers that this stream has not read",
            )
            .into()))
        })
        .await
    }
}
