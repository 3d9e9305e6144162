//! What the handlers of every service share: who is calling, and how a stream ends.

use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, Stream, StreamExt};
use http::HeaderMap;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, sleep};
use tonic::{Request, Response, Status};

use super::auth::{Auth, Caller, Proof, Right, bearer_token};
use super::error::{Error, deadline_exceeded};
use super::limits::{Limiter, Purpose, StreamPermit};
use super::methods::{is_bulk_read, takes_many_requests};
use super::peer::Peer;
use super::player_limits::PlayerLimits;
use crate::codec::api;
use crate::room::Taken;
use crate::runtime::{Account, Failure, PullWait, Runtime, Traffic, Work};
use crate::table::{GameId, InvalidId, PlayerId, Time};
use crate::vocabulary::api::{InvalidField, Parsed};

const MOST_ACKS: usize = 1000;
const LONGEST_PULL: Duration = Duration::from_secs(10);
/// A pull's wait ends this long before its deadline, which would cut a fetch short.
const TIME_TO_ANSWER: Duration = Duration::from_secs(1);

pub(super) type Reply<T> = Result<Response<T>, Status>;
pub(super) type Messages<T> = BoxStream<'static, Result<T, Status>>;

#[derive(Clone)]
pub(super) struct Service {
    pub runtime: Arc<Runtime>,
    pub limiter: Arc<Limiter>,
    pub auth: Option<Arc<Auth>>,
}

/// Put on each request by the gate.
#[derive(Clone)]
pub(super) struct Origin {
    pub caller: Caller,
    /// For a stream that takes further requests.
    pub proof: Option<Box<Proof>>,
    /// For a player's token.
    pub player: Option<Arc<PlayerLimits>>,
    pub peer: Arc<Peer>,
    /// From `grpc-timeout` or `connect-timeout-ms`.
    pub deadline: Option<Instant>,
}

/// A call in flight.
pub(super) struct Admitted {
    pub caller: Caller,
    pub player: Option<Arc<PlayerLimits>>,
    pub peer: Arc<Peer>,
    deadline: Option<Instant>,
    _in_flight: Taken,
    _players_bulk_read: Option<OwnedSemaphorePermit>,
}

impl Service {
    /// Checks the token. A player's call counts as in flight until what this gives is dropped.
    pub async fn let_in(
        &self,
        headers: &HeaderMap,
        method: &str,
        peer: Arc<Peer>,
        deadline: Option<Instant>,
    ) -> Result<(Origin, Option<Taken>), Error> {
        let (mut caller, mut proof) = (Caller::TRUSTED, None);
        if let Some(auth) = &self.auth {
            let token = bearer_token(headers)?;
            let verified = auth.identify(token).await?;
            proof = takes_many_requests(method).then(|| Proof::new(token, &verified));
            caller = verified.caller;
        }
        let origin = Origin {
            player: caller.player().map(|id| self.limiter.of_player(id)),
            caller,
            proof,
            peer,
            deadline,
        };
        let in_flight = self
            .count_players_call(&origin, is_bulk_read(method))
            .await?;
        Ok((origin, in_flight))
    }

    pub async fn count_players_call(
        &self,
        origin: &Origin,
        is_bulk_read: bool,
    ) -> Result<Option<Taken>, Error> {
        let Some(player) = &origin.player else {
            return Ok(None);
        };
        let in_flight = player.start_call(is_bulk_read)?;
        if !is_bulk_read && player.is_in_a_burst() {
            Box::pin(self.runtime.shared.lane.enter(Traffic::Play, Work::CALL)).await;
        }
        Ok(Some(in_flight))
    }

    /// A call counts as in flight only once all of it has arrived, so slow senders take no room.
    pub fn admit<T>(&self, request: Request<T>, right: Right) -> Result<(Admitted, T), Status> {
        let (origin, message) = Origin::of(request, right)?;
        Ok((self.start_call(origin, Purpose::Play, None)?, message))
    }

    pub async fn admit_bulk_read<T>(&self, request: Request<T>) -> Result<(Admitted, T), Status> {
        let (origin, message) = Origin::of(request, Right::Read)?;
        let permit = match &origin.player {
            Some(player) => Some(player.start_bulk_read().await?),
            None => None,
        };
        Ok((self.start_call(origin, Purpose::Reading, permit)?, message))
    }

    pub fn start_call(
        &self,
        origin: Origin,
        purpose: Purpose,
        players_bulk_read: Option<OwnedSemaphorePermit>,
    ) -> Result<Admitted, Error> {
        Ok(Admitted {
            _in_flight: self.limiter.start_call(purpose)?,
            _players_bulk_read: players_bulk_read,
            caller: origin.caller,
            player: origin.player,
            peer: origin.peer,
            deadline: origin.deadline,
        })
    }

    pub fn open_stream(&self, call: &Admitted, purpose: Purpose) -> Result<StreamPermit, Error> {
        if call.peer.ending.is_cancelled() {
            return Err(Error::SHUTTING_DOWN);
        }
        self.limiter
            .open_stream(&call.peer, call.player.as_deref(), purpose)
    }

    /// A pull mostly waits, so it counts as a stream and leaves the room of calls to moves.
    pub fn start_pull(
        &self,
        call: Admitted,
        wait: Option<prost_types::Duration>,
    ) -> Result<(StreamPermit, PullWait), Error> {
        let parse = |wait| api::parse_duration("wait", wait, Duration::ZERO..=LONGEST_PULL);
        let wait = wait.map(parse).transpose()?.unwrap_or_default();
        let time_left = call
            .deadline
            .map_or(Duration::MAX, |it| it - Instant::now());
        let time_to_answer = (time_left / 2).min(TIME_TO_ANSWER);
        let wait = PullWait {
            until: Instant::now() + wait.min(time_left - time_to_answer),
            cut_short: call.peer.closing.child_token(),
        };
        Ok((self.open_stream(&call, Purpose::Play)?, wait))
    }
}

impl Origin {
    pub fn of<T>(request: Request<T>, right: Right) -> Result<(Origin, T), Status> {
        let (_, mut extensions, message) = request.into_parts();
        let origin: Option<Origin> = extensions.remove();
        let origin = origin.ok_or(Error::BadToken("the call has no token"))?;
        origin.caller.check(right)?;
        if origin
            .deadline
            .is_some_and(|deadline| deadline <= Instant::now())
        {
            return Err(deadline_exceeded());
        }
        Ok((origin, message))
    }
}

impl Admitted {
    /// Who reads, unless they have a role, and what their reading is charged to.
    pub fn reader(&self) -> (Option<&PlayerId>, &Account) {
        let account = self.player.as_ref().map(|player| &player.reading);
        (self.caller.player(), account.unwrap_or(Account::UNLIMITED))
    }

    /// Sends `first` and then `rest`, until the token expires, the deadline passes or the connection
    /// is to close.
    pub fn stream<T: Send + 'static>(
        &self,
        permit: StreamPermit,
        first: T,
        rest: impl Stream<Item = Result<T, Failure>> + Send + 'static,
    ) -> Messages<T> {
        let (time_limit, ending) = (self.time_limit(), self.peer.ending.child_token());
        let mut cut_short = Box::pin(
            async move {
                let _permit = permit;
                tokio::select! {
                    cause = time_limit => cause,
                    () = ending.cancelled() => Error::SHUTTING_DOWN.into(),
                }
            }
            .fuse(),
        );
        let mut messages = Box::pin(stream::iter([Ok(first)]).chain(rest));
        let messages = stream::poll_fn(move |context| match cut_short.poll_unpin(context) {
            Poll::Ready(cause) => Poll::Ready(Some(Err(cause))),
            Poll::Pending => messages.poll_next_unpin(context).map_err(Status::from),
        });
        messages.boxed()
    }

    /// Ends with the token or at the deadline, and says which.
    fn time_limit(&self) -> impl Future<Output = Status> + use<> {
        let until_expiry = self
            .caller
            .expires
            .map(|time| time.since(Time::of_this_machine()));
        let until_deadline = self.deadline.map(|deadline| deadline - Instant::now());
        let wait = until_expiry.into_iter().chain(until_deadline).min();
        let is_expiry = wait == until_expiry;
        async move {
            match wait {
                Some(wait) => sleep(wait).await,
                None => std::future::pending().await,
            }
            if is_expiry {
                Error::TokenExpired.into()
            } else {
                deadline_exceeded()
            }
        }
    }
}

/// Parses a request's game id, and names it in the call's span.
pub(super) fn parse_game_id(text: &str) -> Parsed<GameId> {
    let id = field("game_id", GameId::new(text))?;
    tracing::Span::current().record("game_id", id.as_str());
    Ok(id)
}

pub(super) fn field<T>(name: &str, parsed: Result<T, InvalidId>) -> Parsed<T> {
    parsed.map_err(|problem| InvalidField::new(name, problem))
}

/// `problem` is what is said of an id that does not parse.
pub(super) fn parse_acks<T>(
    name: &str,
    ids: &[String],
    parse: impl Fn(&str) -> Option<T>,
    problem: &str,
) -> Parsed<Vec<T>> {
    if ids.len() > MOST_ACKS {
        return Err(InvalidField::new(
            name,
            format_args!("a call takes at most {MOST_ACKS}"),
        ));
    }
    let invalid = |at| InvalidField::new(format_args!("{name}[{at}]"), problem);
    let parse_one = |(at, id): (usize, &String)| parse(id).ok_or_else(|| invalid(at));
    ids.iter().enumerate().map(parse_one).collect()
}

/// At most so many fit in a message of gRPC's usual 4 MiB, and their ids in one request of the usual size.
pub(super) fn pull_size(asked: u32) -> usize {
    size_or(asked, 100, 256) as usize
}

/// The contract's way with sizes: zero means the default, and too much means the most.
pub(super) fn size_or(size: u32, default: u32, most: u32) -> u32 {
    if size == 0 { default } else { size.min(most) }
}
