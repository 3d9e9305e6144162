//! gRPC-Web, and which pages may make calls.

use std::time::Duration;

use http::{HeaderMap, HeaderName, HeaderValue, Method, Uri, header};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

const RESPONSE_HEADERS: [&str; 6] = [
    "grpc-status",
    "grpc-message",
    "grpc-status-details-bin",
    "grpc-encoding",
    "grpc-accept-encoding",
    "retry-after",
];

/// Gives the origin in the form that browsers send.
pub(crate) fn parse_origin(text: &str) -> Result<HeaderValue, &'static str> {
    const PROBLEM: &str = "must be * or read like https://example.com, with no path";
    if text == "*" {
        return Ok(HeaderValue::from_static("*"));
    }
    let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| PROBLEM)?;
    let (scheme, host) = uri.scheme_str().zip(uri.host()).ok_or(PROBLEM)?;
    if uri.path() != "/" || uri.query().is_some() || host.contains('*') {
        return Err(PROBLEM);
    }
    let origin = match (scheme, uri.port_u16()) {
        (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
        (_, Some(port)) => format!("{scheme}://{host}:{port}"),
    };
    origin.try_into().map_err(|_| PROBLEM)
}

pub(super) fn cors(origins: Vec<HeaderValue>) -> CorsLayer {
    let any = origins.iter().any(|origin| origin == "*");
    CorsLayer::new()
        .allow_origin(if any {
            AllowOrigin::any()
        } else {
            AllowOrigin::list(origins)
        })
        .allow_methods([Method::POST])
        // Each tracing library adds its own, and no header gives a page more than its token does.
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(RESPONSE_HEADERS.map(HeaderName::from_static))
        .max_age(Duration::from_secs(3600))
}

pub(super) fn content_type(headers: &HeaderMap) -> &str {
    let value = headers
        .get(header::CONTENT_TYPE)
        .and_then(|kind| kind.to_str().ok());
    value
        .and_then(|kind| kind.split(';').next())
        .unwrap_or_default()
}

pub(super) fn is_grpc_web(content_type: &str) -> bool {
    let variant = content_type.strip_prefix("application/grpc-web");
    matches!(variant, Some("" | "+proto" | "-text" | "-text+proto"))
}
