//! One call, on its way to tonic and back.

use std::sync::LazyLock;

use bytes::Bytes;
use encoding_rs::{Encoding, UTF_8};
use http::{HeaderMap, HeaderValue, Method, Request, Response, header};
use http_body_util::{BodyExt, Full};
use prost::Message;
use prost_reflect::MethodDescriptor;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tonic::Status;
use tonic::body::Body;

use super::body::{ContentEncoding, accepts_gzip, gzip};
use super::envelope::{self, NO_FLAGS};
use super::failure::FOR_STREAMS;
use crate::codec::api;
use crate::grpc::compression::{SMALLEST_COMPRESSED, is_paged};
use crate::grpc::error::Error;
use crate::grpc::methods::method_at;
use crate::grpc::service::Origin;
use crate::grpc::web::content_type;
use crate::runtime::Work;
use crate::vocabulary::api::{InvalidField, Parsed};

/// A reply of this much protobuf takes far longer to write as JSON than a move takes.
const BULK_BYTES: usize = 8 * 1024;

/// Such replies are written off the threads that serve moves, and leave those half of the cores.
static BULK_WRITERS: LazyLock<Semaphore> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Semaphore::new(cores.div_ceil(2))
});

/// What the headers have said. The gate may free those before the body comes.
#[derive(Clone, Copy)]
pub(in crate::grpc) struct Call {
    /// Unset for a path that the gate will refuse.
    method: Option<&'static MethodDescriptor>,
    format: Format,
    content_encoding: ContentEncoding,
    accepts_gzip: bool,
}

#[derive(Clone, Copy)]
enum Format {
    Protobuf,
    /// With its charset, if that is a known one.
    Json(Option<&'static Encoding>),
}

impl Call {
    /// `None` if the request is in another protocol.
    pub fn of(request: &Request<Body>) -> Option<Call> {
        let headers = request.headers();
        let format = match &*content_type(headers).trim().to_ascii_lowercase() {
            "application/json" => Format::Json(charset(headers)),
            "application/proto" => Format::Protobuf,
            _ => return None,
        };
        (request.method() == Method::POST).then(|| Call {
            method: method_at(request.uri().path()),
            format,
            content_encoding: ContentEncoding::of(headers),
            accepts_gzip: accepts_gzip(headers),
        })
    }

    /// `over_grpc` gets a request of at most `most_bytes`.
    pub async fn serve<Answer: Future<Output = Result<Response<Body>, Status>>>(
        self,
        request: Request<Body>,
        most_bytes: usize,
        over_grpc: impl FnOnce(Request<Body>) -> Answer,
    ) -> Result<Response<Body>, Status> {
        let (mut parts, body) = request.into_parts();
        let origin = parts.extensions.get::<Origin>();
        let player = origin.and_then(|origin| origin.player.clone());
        let sent = self.content_encoding.read(body, most_bytes).await?;
        let method = self.method.filter(|it| !it.is_server_streaming());
        let method = method.ok_or_else(|| Status::unimplemented(FOR_STREAMS))?;
        let message = self.format.read(method, sent)?;

        parts.headers.clear();
        let body = Body::new(Full::new(envelope::wrap(NO_FLAGS, &message)));
        let response = over_grpc(Request::from_parts(parts, body)).await?;
        let reply = envelope::message_in(response.into_body().collect().await?.to_bytes());

        if reply.len() < BULK_BYTES {
            return Ok(self.respond(method, reply));
        }
        if let (Some(player), Format::Json(_)) = (player, self.format) {
            player.reading.charge(Work::json(reply.len()));
        }
        let permit = BULK_WRITERS.acquire().await;
        let writing = spawn_blocking(move || {
            let _permit = permit;
            self.respond(method, reply)
        });
        writing.await.map_err(|_| Error::SHUTTING_DOWN.into())
    }

    fn respond(&self, method: &MethodDescriptor, reply: Bytes) -> Response<Body> {
        let (content_type, mut bytes) = match self.format {
            Format::Protobuf => ("application/proto", reply),
            Format::Json(_) => (
                "application/json",
                api::to_json(method.output(), reply).into(),
            ),
        };
        let mut response = Response::builder();
        response = response.header(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
        if self.accepts_gzip && is_paged(method.name()) && bytes.len() >= SMALLEST_COMPRESSED {
            bytes = gzip(&bytes);
            response = response.header(header::CONTENT_ENCODING, "gzip");
        }
        // The gate wraps a player's answer, and hyper could then not tell its length.
        response = response.header(header::CONTENT_LENGTH, bytes.len());
        let response = response.body(Body::new(Full::new(bytes)));
        response.expect("fixed headers")
    }
}

impl Format {
    /// Gives the request in protobuf.
    fn read(self, method: &MethodDescriptor, sent: Bytes) -> Parsed<Bytes> {
        let Format::Json(charset) = self else {
            return Ok(sent);
        };
        let invalid = |problem: String| InvalidField::new("request", problem);
        let charset = charset.ok_or_else(|| invalid("its charset is unknown; use UTF-8".into()))?;
        let (text, charset, is_malformed) = charset.decode(&sent);
        if is_malformed {
            return Err(invalid(format!("it is not valid {}", charset.name())));
        }
        if text.is_empty() {
            return Err(invalid("it is empty; send {} for no fields".into()));
        }
        let request = api::request_from_json(method.input(), &text)?;
        Ok(request.encode_to_vec().into())
    }
}

/// `None` for one that is unknown.
fn charset(request: &HeaderMap) -> Option<&'static Encoding> {
    let content_type = request.get(header::CONTENT_TYPE)?.to_str().ok()?;
    let mut parameters = content_type.split(';').filter_map(|it| it.split_once('='));
    match parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("charset")) {
        Some((_, label)) => Encoding::for_label(label.trim().trim_matches('"').as_bytes()),
        None => Some(UTF_8),
    }
}
