//! Answers a request for a WebSocket. A token is judged only afterwards, since a page cannot read a status.

use http::header::{AUTHORIZATION, ORIGIN, SEC_WEBSOCKET_PROTOCOL, UPGRADE};
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Request, Response, StatusCode, Version};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tonic::body::Body;

use super::encoding::Encoding;
use crate::grpc::headers::items;
use crate::grpc::methods::{Names, names_of};

#[derive(Clone, Copy)]
pub(super) enum Rpc {
    PlayGame,
    WatchGame,
    FollowGames,
    ReviewGame,
}

/// On a response after which the connection is a WebSocket.
#[derive(Clone)]
pub(crate) struct Upgrade(pub(super) Box<Agreed>);

#[derive(Clone)]
pub(super) struct Agreed {
    pub rpc: Rpc,
    pub names: Names,
    pub encoding: Encoding,
    /// With any token as its `authorization`.
    pub headers: HeaderMap,
}

pub(in crate::grpc) fn is_asked_for(request: &Request<Body>) -> bool {
    let upgrade = request.headers().get(UPGRADE);
    request.version() == Version::HTTP_11
        && upgrade.is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"))
}

pub(in crate::grpc) fn accept(request: Request<Body>, origins: &[HeaderValue]) -> Response<Body> {
    agree(request, origins).unwrap_or_else(|(status, why)| {
        let mut response = Response::new(Body::new(why + "\n"));
        *response.status_mut() = status;
        response
    })
}

fn agree(
    request: Request<Body>,
    origins: &[HeaderValue],
) -> Result<Response<Body>, (StatusCode, String)> {
    // Browsers apply no CORS to WebSockets.
    let is_allowed = |origin| origins.iter().any(|known| known == origin || known == "*");
    if !request.headers().get_all(ORIGIN).iter().all(is_allowed) {
        let why = "this page's origin is not among the server's --cors-origin";
        return Err((StatusCode::FORBIDDEN, why.into()));
    }
    let names = names_of(request.uri().path());
    let rpc = match names.method {
        "PlayGame" => Rpc::PlayGame,
        "WatchGame" => Rpc::WatchGame,
        "FollowGames" => Rpc::FollowGames,
        "ReviewGame" => Rpc::ReviewGame,
        _ => {
            let why = "the WebSockets are PlayGame, WatchGame, FollowGames and ReviewGame, \
                at paths such as /meydan.v1.GameService/PlayGame";
            return Err((StatusCode::NOT_FOUND, why.into()));
        }
    };
    let bad = |why: String| (StatusCode::BAD_REQUEST, why);
    let response = create_response_with_body(&request, Body::empty);
    let mut response = response.map_err(|error| bad(error.to_string()))?;
    let Parts {
        uri, mut headers, ..
    } = request.into_parts().0;
    let chosen = subprotocols(&headers).find_map(|name| {
        Some((
            Encoding::named(name, uri.path())?,
            HeaderValue::from_str(name).ok()?,
        ))
    });
    let (encoding, name) =
        chosen.ok_or_else(|| bad("ask for the subprotocol meydan.proto or meydan.json".into()))?;
    move_token_to_its_header(&mut headers);
    response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, name);
    response.extensions_mut().insert(Upgrade(Box::new(Agreed {
        rpc,
        names,
        encoding,
        headers,
    })));
    Ok(response)
}

fn subprotocols(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    items(headers, SEC_WEBSOCKET_PROTOCOL)
}

/// A page cannot set that header, so it sends its token as a subprotocol.
fn move_token_to_its_header(headers: &mut HeaderMap) {
    let token = subprotocols(headers).find_map(|name| name.strip_prefix("bearer."));
    let value = token.and_then(|token| HeaderValue::try_from(format!("Bearer {token}")).ok());
    headers.remove(SEC_WEBSOCKET_PROTOCOL);
    headers.extend(value.map(|value| (AUTHORIZATION, value)));
}
