//! A status as Connect writes it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use bytes::Bytes;
use http::{HeaderValue, Method, Request, Response, StatusCode, header};
use http_body_util::Full;
use prost::Message;
use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use tonic::body::Body;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use super::envelope::{self, END_OF_STREAM};
use crate::grpc::methods::{SERVED, code_name};
use crate::grpc::web;

pub(super) const FOR_STREAMS: &str = "a stream needs gRPC, gRPC-Web or a WebSocket, and a feed \
    also has PullResults or PullNotifications; with a Connect client, use a transport such as \
    createGrpcWebTransport";
const FOR_OTHERS: &str = "a call is a POST with the header content-type: application/json, to a \
    path such as /meydan.v1.GameService/GetState; the server also speaks gRPC and gRPC-Web";
const JSON: &str = "application/json";

pub(in crate::grpc) fn respond_with(status: &Status) -> Response<Body> {
    let error = describe(status).to_string();
    let mut response = response(http_status(status.code()), JSON, error.into());
    let headers = response.headers_mut();
    if status.code() == Code::Unauthenticated {
        headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    let retry_info = status.get_details_retry_info();
    if let Some(delay) = retry_info.and_then(|info| info.retry_delay) {
        let seconds = delay.as_secs_f64().ceil() as u64;
        headers.insert(header::RETRY_AFTER, seconds.into());
    }
    response
}

/// For a request in no protocol that the server speaks.
pub(in crate::grpc) fn advise(request: &Request<Body>) -> Response<Body> {
    let stream_type = ["application/connect+proto", "application/connect+json"]
        .into_iter()
        .find(|&known| known == web::content_type(request.headers()));
    if let Some(stream_type) = stream_type {
        let ending = json!({"error": describe(&Status::unimplemented(FOR_STREAMS))}).to_string();
        let frame = envelope::wrap(END_OF_STREAM, ending.as_bytes());
        return response(StatusCode::OK, stream_type, frame);
    }
    let advice = describe(&Status::unimplemented(FOR_OTHERS)).to_string();
    if request.method() == Method::POST {
        return response(StatusCode::UNSUPPORTED_MEDIA_TYPE, JSON, advice.into());
    }
    let mut response = response(StatusCode::METHOD_NOT_ALLOWED, JSON, advice.into());
    let allowed = HeaderValue::from_static("POST");
    response.headers_mut().insert(header::ALLOW, allowed);
    response
}

fn response(status: StatusCode, content_type: &'static str, body: Bytes) -> Response<Body> {
    let mut response = Response::new(Body::new(Full::new(body)));
    *response.status_mut() = status;
    let content_type = HeaderValue::from_static(content_type);
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, content_type);
    response
}

fn describe(status: &Status) -> Value {
    let code = match status.code() {
        Code::Cancelled => "canceled".into(),
        code => code_name(code).to_ascii_lowercase(),
    };
    let details = tonic_types::Status::decode(status.details()).unwrap_or_default();
    let details = Vec::from_iter(details.details.iter().map(describe_detail));
    json!({"code": code, "message": status.message(), "details": details})
}

/// Its `debug` can be read without protobuf.
fn describe_detail(detail: &prost_types::Any) -> Value {
    let name = detail.type_url.rsplit('/').next().unwrap_or_default();
    let descriptor = SERVED.get_message_by_name(name);
    let debug = descriptor.and_then(|it| DynamicMessage::decode(it, &detail.value[..]).ok());
    json!({"type": name, "value": BASE64_STANDARD_NO_PAD.encode(&detail.value), "debug": debug})
}

fn http_status(code: Code) -> StatusCode {
    match code {
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => {
            StatusCode::BAD_REQUEST
        }
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::PermissionDenied => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::AlreadyExists | Code::Aborted => StatusCode::CONFLICT,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Cancelled => StatusCode::from_u16(499).expect("three digits"),
        Code::Unimplemented => StatusCode::NOT_IMPLEMENTED,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Code::DeadlineExceeded => StatusCode::GATEWAY_TIMEOUT,
        Code::Ok | Code::Unknown | Code::Internal | Code::DataLoss => {
            StatusCode::INTERNAL_SERVER_ERROR
        }
    }
}
