//! The way in for every request: its protocol, its record, its token, then its service.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt};
use http::{HeaderValue, Request, Response, Version};
use http_body_util::{BodyExt, BodyStream, StreamBody};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic::body::Body;
use tonic::codec::CompressionEncoding::{Deflate, Gzip};
use tonic_health::pb::health_server::HealthServer;
use tower::{Layer, ServiceExt};
use tower_http::cors::CorsLayer;

use super::auth::Auth;
use super::generated::analysis_service_server::AnalysisServiceServer;
use super::generated::arbiter_service_server::ArbiterServiceServer;
use super::generated::game_service_server::GameServiceServer;
use super::generated::notification_service_server::NotificationServiceServer;
use super::generated::operator_service_server::OperatorServiceServer;
use super::generated::result_service_server::ResultServiceServer;
use super::health::Health;
use super::limits::{Limiter, Limits};
use super::methods::{DESCRIPTOR_SETS, Names, names_of, takes_many_requests};
use super::peer::Peer;
use super::record::CallRecord;
use super::service::Service;
use super::unread_body::{discard, discard_when_dropped};
use super::websocket::{self, Upgrade, Upgraded};
use super::{compression, connect, headers, web, wire};
use crate::runtime::Runtime;

/// The size of a health or reflection request.
const TOKENLESS_BYTES: usize = 1024;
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
    health: Health,
    cors: CorsLayer,
    cors_origins: Vec<HeaderValue>,
}

impl Gate {
    /// Readiness turns off at `draining`.
    pub fn new(
        runtime: Arc<Runtime>,
        auth: Option<Arc<Auth>>,
        limits: Limits,
        cors_origins: Vec<HeaderValue>,
        draining: CancellationToken,
    ) -> Result<Gate, tonic_reflection::server::Error> {
        let health = Health {
            store_is_ready: runtime.shared.is_ready.subscribe(),
            draining,
        };
        let open_streams = runtime.shared.metrics.open_streams.clone();
        let limiter = Limiter::new(limits, open_streams, runtime.overload.clone());
        let service = Arc::new(Service {
            runtime,
            limiter: limiter.into(),
            auth,
        });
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
            route!(OperatorServiceServer::from_arc(service.clone()), size),
            route!(ResultServiceServer::from_arc(service.clone()), size),
            route!(NotificationServiceServer::from_arc(service.clone()), size),
            route!(AnalysisServiceServer::from_arc(service.clone()), size),
            route!(HealthServer::new(health.clone()), TOKENLESS_BYTES),
            route!(reflection().build_v1()?, TOKENLESS_BYTES),
            route!(reflection().build_v1alpha()?, TOKENLESS_BYTES),
        ];
        Ok(Gate {
            service,
            routes,
            health,
            cors: web::cors(cors_origins.clone()),
            cors_origins,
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
            return self.call(peer, request, None).await;
        }
        if let Some(answer) = self.health.answer_probe(&request) {
            return answer;
        }
        if websocket::is_asked_for(&request) {
            return websocket::accept(request, &self.cors_origins);
        }
        self.handle_web(peer, request).boxed().await
    }

    /// Takes over a connection once it has sent a response with that extension.
    pub fn serve_websocket(
        &self,
        peer: Arc<Peer>,
        upgrade: Upgrade,
        connection: Box<Upgraded<impl AsyncRead + AsyncWrite + Unpin + Send>>,
    ) -> impl Future<Output = ()> {
        websocket::serve(&self.service, peer, upgrade, connection)
    }

    async fn handle_web(
        self: Arc<Self>,
        peer: Arc<Peer>,
        request: Request<Body>,
    ) -> Response<Body> {
        let cors = self.cors.clone();
        let by_protocol = tower::service_fn(move |request: Request<Body>| {
            self.clone().call_in_its_protocol(peer.clone(), request)
        });
        let Ok(response) = cors.layer(by_protocol).oneshot(request).await;
        response
    }

    async fn call_in_its_protocol(
        self: Arc<Self>,
        peer: Arc<Peer>,
        request: Request<Body>,
    ) -> Result<Response<Body>, Infallible> {
        // Any page may post a form without asking first, so only the protocols' own types get in.
        if let Some(connect) = connect::Call::of(&request) {
            return Ok(self.call(peer, request, Some(connect)).await);
        }
        if !web::is_grpc_web(web::content_type(request.headers())) {
            return Ok(connect::advise(&request));
        }
        let call = tower::service_fn(move |request| {
            let (gate, peer) = (self.clone(), peer.clone());
            async move { Ok(gate.call(peer, request, None).await) }
        });
        tonic_web::GrpcWebLayer::new()
            .layer(call)
            .oneshot(request)
            .await
    }

    /// Without `connect`, the request and its response are in gRPC.
    async fn call(
        &self,
        peer: Arc<Peer>,
        mut request: Request<Body>,
        connect: Option<connect::Call>,
    ) -> Response<Body> {
        let (names, shared) = (names_of(request.uri().path()), &self.service.runtime.shared);
        compression::decline_unless_paged(names.method, request.headers_mut());
        let record = CallRecord::begin(names, request.headers());
        let dispatch = pin!(self.dispatch(names, peer.clone(), record.deadline, request, connect));
        let answer = record.run(shared, dispatch).await;
        record.end(shared, &peer, answer.as_ref().err());
        answer.unwrap_or_else(|failure| match connect {
            Some(_) => connect::respond_with(&failure),
            None => failure.into_http(),
        })
    }

    async fn dispatch(
        &self,
        Names { service, method }: Names,
        peer: Arc<Peer>,
        deadline: Option<Instant>,
        mut request: Request<Body>,
        connect: Option<connect::Call>,
    ) -> Result<Response<Body>, Status> {
        let header_bytes = headers::check_size(request.headers())?;
        let route = self.routes.iter().find(|(name, _)| *name == service);
        let (_, route) = route.ok_or_else(|| Status::unimplemented("there is no such method"))?;
        if service != HEALTH {
            peer.check_room()?;
        }
        if !service.starts_with("meydan.") {
            headers::shed(request.headers_mut(), header_bytes);
            return self.call_tokenless(route, &peer, request, connect).await;
        }
        let most_bytes = self.limits().request_bytes;
        if takes_many_requests(method) {
            request = request.map(|body| discard_when_dropped(body, most_bytes));
        }
        let let_in = self
            .service
            .let_in(request.headers(), method, peer, deadline);
        let (origin, _in_flight) = match let_in.await {
            Ok(let_in) => let_in,
            Err(refusal) => {
                if !takes_many_requests(method) {
                    discard(request.into_body(), most_bytes).await;
                }
                return Err(refusal.into());
            }
        };
        let player = origin.player.clone();
        headers::shed(request.headers_mut(), header_bytes);
        request.extensions_mut().insert(origin);
        let response = serve(route, request, connect, most_bytes).await;
        let response = response.map_err(|failure| wire::explain_refusal(failure, most_bytes))?;
        Ok(match player {
            Some(player) => response.map(|body| player.count_until_read(body)),
            None => response,
        })
    }

    /// Health and reflection. Anyone may open their streams, so those are few and end with their connection.
    async fn call_tokenless(
        &self,
        route: &Route,
        peer: &Arc<Peer>,
        mut request: Request<Body>,
        connect: Option<connect::Call>,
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
        let response = serve(route, request, connect, TOKENLESS_BYTES).await?;
        let holding_permit = move |error| {
            let _permit = &permit;
            error
        };
        Ok(response.map(|body| Body::new(body.map_err(holding_permit))))
    }
}

async fn serve(
    route: &Route,
    request: Request<Body>,
    connect: Option<connect::Call>,
    most_bytes: usize,
) -> Result<Response<Body>, Status> {
    let over_grpc = |request| route(request).map(failure_or_response);
    match connect {
        // Boxed, so that a gRPC call does not take the room that this needs.
        Some(connect) => connect.serve(request, most_bytes, over_grpc).boxed().await,
        None => over_grpc(request).await,
    }
}

fn failure_or_response(
    Ok(mut response): Result<Response<Body>, Infallible>,
) -> Result<Response<Body>, Status> {
    response.extensions_mut().remove().map_or(Ok(response), Err)
}

fn is_grpc(request: &Request<Body>) -> bool {
    matches!(
        web::content_type(request.headers()),
        "application/grpc" | "application/grpc+proto"
    )
}
