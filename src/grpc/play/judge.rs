//! Answers one stream's requests, each as its own RPC would.

use std::pin::pin;

use tonic::{Code, Status};

use crate::codec::api;
use crate::grpc::auth::{Caller, Right};
use crate::grpc::changes::Intervention;
use crate::grpc::error::{Error, failure_of};
use crate::grpc::generated::game_service_server::SERVICE_NAME;
use crate::grpc::limits::Purpose;
use crate::grpc::methods::Names;
use crate::grpc::record::StreamRecord;
use crate::grpc::seats::{SeatRequest, is_players_abort};
use crate::grpc::service::{Origin, Service};
use crate::runtime::{Applied, Failure};
use crate::table::{GameId, Head, PlayerId};
use crate::v1::play_game_request::Kind;
use crate::v1::{AbortGameRequest, Answer, SendSignalRequest};
use crate::vocabulary::api::{InvalidField, Parsed};

/// Past a limit, one after another. A stream that sends more is ended.
const MOST_REFUSED: u32 = 256;

pub(super) struct Judge {
    service: Service,
    origin: Origin,
    game: GameId,
    /// Empty if the stream names none.
    player_id: String,
    record: StreamRecord,
    refused_in_a_row: u32,
}

enum Request {
    Seat(SeatRequest),
    Abort(AbortGameRequest),
    Signal(SendSignalRequest),
    Watch,
}

impl Judge {
    pub fn new(service: Service, origin: Origin, game: GameId, player_id: String) -> Judge {
        Judge {
            service,
            origin,
            game,
            player_id,
            record: StreamRecord::of_current_call(),
            refused_in_a_row: 0,
        }
    }

    /// An error ends the stream.
    pub fn count_heartbeat(&mut self) -> Result<(), Status> {
        let Some(player) = &self.origin.player else {
            return Ok(());
        };
        let is_refused = player.start_call(false).is_err();
        self.check_for_flood(is_refused)
    }

    /// Gives the game's head after the request, unless it failed or was a signal. An error ends the stream.
    pub async fn answer(&mut self, kind: Kind) -> Result<(Answer, Option<Head>), Status> {
        if let Some((auth, proof)) = self.service.auth.as_ref().zip(self.origin.proof.as_mut()) {
            auth.check_again(proof).await?;
        }
        let (service, (method, request)) =
            (SERVICE_NAME, Request::named(kind, &self.origin.caller));
        let answer = Answer::default().with_request_id(request.id());
        let record = self
            .record
            .begin_request(Names { service, method }, &self.game);
        let shared = &self.service.runtime.shared;
        let applied = record.run(shared, pin!(self.apply(request))).await;
        let failure = applied.as_ref().err();
        record.end(shared, &self.origin.peer, failure);
        self.check_for_flood(failure.is_some_and(|it| it.code() == Code::ResourceExhausted))?;
        Ok(match applied {
            Ok(None) => (answer, None),
            Ok(Some(applied)) => {
                let (head, answer) = (applied.head(), answer.with_replayed(applied.replayed));
                (answer.with_version(head.version), Some(head))
            }
            Err(status) => (answer.with_failure(failure_of(&status)), None),
        })
    }

    /// Fails if a failover has taken that event away.
    pub async fn check_history(&self, sent: Head) -> Result<(), Failure> {
        let streams = &self.service.runtime.streams;
        streams.check_history(&self.game, sent).await
    }

    fn check_for_flood(&mut self, is_refused: bool) -> Result<(), Status> {
        self.refused_in_a_row = if is_refused {
            self.refused_in_a_row + 1
        } else {
            0
        };
        if self.refused_in_a_row > MOST_REFUSED {
            return Err(Error::too_many("refused requests on this stream").into());
        }
        Ok(())
    }

    /// `None` for a signal, which changes nothing.
    async fn apply(&self, request: Request) -> Result<Option<Applied>, Status> {
        let (service, caller) = (&self.service, &self.origin.caller);
        let _players_call = service.count_players_call(&self.origin, false).await?;
        let admit = |right: Right, game_id: &str| {
            caller.check(right)?;
            let in_flight = service.limiter.start_call(Purpose::Play)?;
            check_same("game_id", game_id, self.game.as_str())?;
            Ok::<_, Error>(in_flight)
        };
        match request {
            Request::Seat(request) => {
                let _in_flight = admit(Right::Play, &request.game_id)?;
                let player = self.player_meant_by(&request.player_id)?;
                service
                    .act(caller, &self.game, player, request)
                    .await
                    .map(Some)
            }
            Request::Abort(request) => {
                let _in_flight = admit(Right::Arbitrate, &request.game_id)?;
                let abort = Ok(Intervention::Abort);
                let aborting = service.intervene(caller, &self.game, request.request_id, abort);
                Box::pin(aborting).await.map(Some)
            }
            Request::Signal(request) => {
                let _in_flight = admit(Right::Play, &request.game_id)?;
                let player = self.player_meant_by(&request.player_id)?;
                let code = api::parse_signal_code(request.code)?;
                let streams = &service.runtime.streams;
                Box::pin(streams.send_signal(&self.game, &player, code)).await?;
                Ok(None)
            }
            Request::Watch => Err(InvalidField::new(
                "watch",
                "must be the first request, and no later one",
            )
            .into()),
        }
    }

    fn player_meant_by(&self, named: &str) -> Result<PlayerId, Error> {
        let caller = &self.origin.caller;
        if caller.player().is_some() {
            return caller.player_meant_by(named);
        }
        check_same("player_id", named, &self.player_id)?;
        caller.player_meant_by(&self.player_id)
    }
}

impl Request {
    /// With the name of its own RPC, which it has in metrics and traces too.
    fn named(kind: Kind, caller: &Caller) -> (&'static str, Request) {
        match kind {
            Kind::Watch(_) => ("WatchGame", Request::Watch),
            Kind::ThrowSticks(request) => ("ThrowSticks", Request::Seat(request.into())),
            Kind::MakeMove(request) => ("MakeMove", Request::Seat(request.into())),
            Kind::Resign(request) => ("Resign", Request::Seat(request.into())),
            Kind::OfferDraw(request) => ("OfferDraw", Request::Seat(request.into())),
            Kind::AnswerDraw(request) => ("AnswerDraw", Request::Seat(request.into())),
            Kind::AbortGame(request) if is_players_abort(caller, &request) => {
                ("AbortGame", Request::Seat(request.into()))
            }
            Kind::AbortGame(request) => ("AbortGame", Request::Abort(request)),
            Kind::SendSignal(request) => ("SendSignal", Request::Signal(request)),
        }
    }

    fn id(&self) -> &str {
        match self {
            Request::Seat(request) => &request.request_id,
            Request::Abort(request) => &request.request_id,
            Request::Signal(_) | Request::Watch => "",
        }
    }
}

fn check_same(field: &str, given: &str, of_stream: &str) -> Parsed<()> {
    if given.is_empty() || given == of_stream {
        return Ok(());
    }
    Err(InvalidField::new(
        field,
        "must be empty, or the same as in the stream's `watch`",
    ))
}
