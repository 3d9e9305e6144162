//! The way in for every request: its span and metrics, its token, then its service.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt};
use http::{HeaderMap, HeaderValue, Request, Response, Version, header};
use http_body_util::{BodyExt, BodyStream, Limited, StreamBody};
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use tonic::body::Body;
use tonic::codec::CompressionEncoding::{Deflate, Gzip};
use tonic::{Code, Status};
use tonic_health::pb::health_server::HealthServer;
use tower::{Layer, ServiceExt};
use tower_http::cors::CorsLayer;
use tracing::Instrument;
use tracing::field::Empty;

use super::auth::{Auth, Caller};
use super::error::{Error, deadline_exceeded};
use super::generated::analysis_service_server::AnalysisServiceServer;
use super::generated::arbiter_service_server::ArbiterServiceServer;
use super::generated::game_service_server::GameServiceServer;
use super::generated::notification_service_server::NotificationServiceServer;
use super::generated::result_service_server::ResultServiceServer;
use super::health::Health;
use super::limits::{Limiter, Limits};
use super::methods::{DESCRIPTOR_SETS, code_name, is_bulk_read, names_of};
use super::peer::Peer;
use super::service::{Origin, Service};
use super::{compression, headers, trace, web};
use crate::room::Taken;
use crate::runtime::{Runtime, Traffic, Work};
use crate::vocabulary::api::InvalidField;

/// From a request's headers to its answer, or to the opening of its stream.
const CALL_TIMEOUT: Duration = Duration::from_secs(15);
/// The size of a health or reflection request.
const TOKENLESS_BYTES: usize = 1024;
const LONGEST_DISCARDING: Duration = Duration::from_secs(2);
const HEALTH: &str = "grpc.health.v1.Health";

type Route = Box<
    dyn Fn(Request<Body>) -> BoxFuture<'static, Result<Response<Body>, Infallible>> + Send + Sync,
>;

fn route<S>(service: S) -> (&'static str, Route)
where
    S: tower::Service<Request<Body>, Response = Response<Body>, Error = Infallible, Future: Send>,
    S: tonic::server::NamedService + Clone + Send + Sync + 'static,
{
    (
        S::NAME,
        Box::new(move |request| service.clone().oneshot(request).boxed()),
    )
}

/// The generated servers share these methods, but no trait. The size counts after inflation.
macro_rules! route {
    ($server:expr, $most_bytes:expr) => {
        route(
            $server
                .max_decoding_message_size($most_bytes)
                .accept_compressed(Gzip)
                .accept_compressed(Deflate)
                .send_compressed(Gzip),
        )
    };
}

pub(crate) struct Gate {
    service: Arc<Service>,
    routes: Vec<(&'static str, Route)>,
    auth: Option<Arc<Auth>>,
    cors: CorsLayer,
    is_traced: bool,
}

impl Gate {
    /// Readiness turns off at `draining`.
    pub fn new(
        runtime: Arc<Runtime>,
        auth: Option<Arc<Auth>>,
        limits: Limits,
        origins: Vec<HeaderValue>,
        draining: CancellationToken,
    ) -> Result<Gate, tonic_reflection::server::Error> {
        let health = Health {
            store_is_ready: runtime.shared.is_ready.subscribe(),
            draining,
        };
        let open_streams = runtime.shared.metrics.open_streams.clone();
        let limiter = Limiter::new(limits, open_streams, runtime.overload.clone());
        let service = Arc::new(Service { runtime, limiter });
        let reflection = || {
            let builder =
                tonic_reflection::server::Builder::configure().include_reflection_service(false);
            DESCRIPTOR_SETS.into_iter().fold(builder, |builder, set| {
                builder.register_encoded_file_descriptor_set(set)
            })
        };
        let size = limits.request_bytes;
        let routes = vec![
            route!(GameServiceServer::from_arc(service.clone()), size),
            route!(ArbiterServiceServer::from_arc(service.clone()), size),
            route!(ResultServiceServer::from_arc(service.clone()), size),
            route!(NotificationServiceServer::from_arc(service.clone()), size),
            route!(AnalysisServiceServer::from_arc(service.clone()), size),
            route!(HealthServer::new(health), TOKENLESS_BYTES),
            route!(reflection().build_v1()?, TOKENLESS_BYTES),
            route!(reflection().build_v1alpha()?, TOKENLESS_BYTES),
        ];
        Ok(Gate {
            service,
            routes,
            auth,
            cors: web::cors(origins),
            is_traced: trace::is_on(),
        })
    }

    pub fn limits(&self) -> &Limits {
        &self.service.limiter.limits
    }

    pub async fn handle(
        self: Arc<Self>,
        peer: Arc<Peer>,
        request: Request<Body>,
    ) -> Response<Body> {
        if is_grpc(&request) && request.version() == Version::HTTP_2 {
            return self.call(peer, request).await;
        }
        self.handle_web(peer, request).boxed().await
    }

    async fn handle_web(
        self: Arc<Self>,
        peer: Arc<Peer>,
        request: Request<Body>,
    ) -> Response<Body> {
        let cors = self.cors.clone();
        let by_protocol = tower::service_fn(move |request: Request<Body>| {
            self.clone().call_if_grpc_web(peer.clone(), request)
        });
        let Ok(response) = cors.layer(by_protocol).oneshot(request).await;
        response
    }

    async fn call_if_grpc_web(
        self: Arc<Self>,
        peer: Arc<Peer>,
        request: Request<Body>,
    ) -> Result<Response<Body>, Infallible> {
        // Any page may post a form without asking first, so only gRPC-Web's own types get in.
        let content_type = web::content_type(request.headers());
        if !web::is_grpc_web(content_type) {
            return Ok(web::advise(content_type));
        }
        let call = tower::service_fn(move |request| {
            let (gate, peer) = (self.clone(), peer.clone());
            async move { Ok(gate.call(peer, request).await) }
        });
        tonic_web::GrpcWebLayer::new()
            .layer(call)
            .oneshot(request)
            .await
    }

    async fn call(&self, peer: Arc<Peer>, mut request: Request<Body>) -> Response<Body> {
        let start = Instant::now();
        let (service, method) = names_of(request.uri().path());
        compression::decline_unless_paged(method, request.headers_mut());
        // At this level, any line that is logged at all carries the game id.
        let span = tracing::error_span!(
            "call",
            method,
            game_id = Empty,
            otel.name = Empty,
            otel.kind = Empty
        );
        if self.is_traced {
            trace::begin(&span, service, method, request.headers());
        }

        let allowed = headers::timeout(request.headers());
        let deadline = allowed.and_then(|allowed| start.checked_add(allowed));
        let time_limit = allowed.map_or(CALL_TIMEOUT, |allowed| allowed.min(CALL_TIMEOUT));
        // This drops the handler as a cancellation does, and a commit that has begun goes on.
        let answer = timeout(
            time_limit,
            self.dispatch((service, method), peer.clone(), deadline, request),
        );
        let answer = answer.instrument(span.clone()).await;
        let answer = answer.unwrap_or_else(|_| match time_limit {
            CALL_TIMEOUT
                if is_bulk_read(method) && self.service.runtime.shared.lane.has_waiters() =>
            {
                Err(Error::too_many("reads on this replica").into())
            }
            CALL_TIMEOUT => Err(Status::deadline_exceeded(
                "the request did not arrive in time",
            )),
            _ => Err(deadline_exceeded()),
        });
        let response = answer.unwrap_or_else(Status::into_http);

        let status = response.extensions().get::<Status>();
        let code = status.map_or(Code::Ok, Status::code);
        if code == Code::Ok {
            peer.note_success();
        }
        if self.is_traced {
            trace::end(&span, code);
        }
        let (code, metrics) = (code_name(code), &self.service.runtime.shared.metrics);
        metrics.call(method, code, start.elapsed());
        match status {
            Some(status) if status.code() == Code::DataLoss => {
                metrics.unreadable_games.inc();
                tracing::error!(parent: &span, "{}", status.message());
            }
            _ => {
                tracing::debug!(parent: &span, code, error = status.map(Status::message), "answered")
            }
        }
        response
    }

    async fn dispatch(
        &self,
        (service, method): (&str, &str),
        peer: Arc<Peer>,
        deadline: Option<Instant>,
        mut request: Request<Body>,
    ) -> Result<Response<Body>, Status> {
        let header_bytes = headers::check_size(request.headers())?;
        let route = self.routes.iter().find(|(name, _)| *name == service);
        let (_, route) = route.ok_or_else(|| Status::unimplemented("there is no such method"))?;
        if peer.is_surplus && service != HEALTH {
            return Err(Error::too_many("connections to this replica").into());
        }
        if !service.starts_with("meydan.") {
            headers::shed(request.headers_mut(), header_bytes);
            return self.call_tokenless(route, &peer, request).await;
        }
        let let_in = self.let_in(request.headers(), method, peer, deadline).await;
        let (origin, _in_flight) = match let_in {
            Ok(let_in) => let_in,
            Err(refusal) => {
                discard(request.into_body(), self.limits().request_bytes).await;
                return Err(refusal.into());
            }
        };
        let player = origin.player.clone();
        headers::shed(request.headers_mut(), header_bytes);
        request.extensions_mut().insert(origin);
        let Ok(response) = route(request).await;
        // tonic refuses an oversized or badly framed message itself, without the contract's details.
        match response
            .extensions()
            .get::<Status>()
            .filter(|status| status.details().is_empty())
        {
            Some(status) if matches!(status.code(), Code::OutOfRange | Code::ResourceExhausted) => {
                let limit = self.limits().request_bytes;
                Err(
                    InvalidField::new("request", format_args!("must be at most {limit} bytes"))
                        .into(),
                )
            }
            Some(status) if status.code() == Code::Internal => {
                Err(InvalidField::new("request", "must be one whole gRPC message").into())
            }
            None if let Some(player) = player => {
                Ok(response.map(|body| player.count_until_read(body)))
            }
            _ => Ok(response),
        }
    }

    /// Checks the token. A player's call counts as in flight until what this gives is dropped.
    async fn let_in(
        &self,
        headers: &HeaderMap,
        method: &str,
        peer: Arc<Peer>,
        deadline: Option<Instant>,
    ) -> Result<(Origin, Option<Taken>), Error> {
        let Service { runtime, limiter } = &*self.service;
        let caller = match &self.auth {
            Some(auth) => auth.identify(headers.get(header::AUTHORIZATION)).await?,
            None => Caller::TRUSTED,
        };
        let (player, mut in_flight) = (caller.player().map(|id| limiter.of_player(id)), None);
        if let Some(player) = &player {
            let is_bulk_read = is_bulk_read(method);
            in_flight = Some(player.start_call(is_bulk_read)?);
            if !is_bulk_read && player.is_in_a_burst() {
                Box::pin(runtime.shared.lane.enter(Traffic::Play, Work::CALL)).await;
            }
        }
        let origin = Origin {
            caller,
            player,
            peer,
            deadline,
        };
        Ok((origin, in_flight))
    }

    /// Health and reflection. Anyone may open their streams, so those are few and end with their connection.
    async fn call_tokenless(
        &self,
        route: &Route,
        peer: &Arc<Peer>,
        mut request: Request<Body>,
    ) -> Result<Response<Body>, Status> {
        let permit = (!request.uri().path().ends_with("/Check"))
            .then(|| peer.open_tokenless_stream())
            .transpose()?;
        request.extensions_mut().insert(peer.clone());
        let ending = peer.ending.child_token().cancelled_owned();
        let request = request.map(|body| match permit.is_some() {
            true => Body::new(StreamBody::new(BodyStream::new(body).take_until(ending))),
            false => body,
        });
        let Ok(response) = route(request).await;
        let holding_permit = move |error| {
            let _permit = &permit;
            error
        };
        Ok(response.map(|body| Body::new(body.map_err(holding_permit))))
    }
}

/// Comes before a refusal. HTTP/2 closes a connection that has sent much to calls which were answered already, and
/// a proxy's connection carries everyone's calls.
async fn discard(request: Body, most_bytes: usize) {
    let mut request = Limited::new(request, most_bytes);
    let to_its_end = async { while let Some(Ok(_)) = request.frame().await {} };
    let _ = timeout(LONGEST_DISCARDING, to_its_end).await;
}

fn is_grpc(request: &Request<Body>) -> bool {
    matches!(
        web::content_type(request.headers()),
        "application/grpc" | "application/grpc+proto"
    )
}
