//! Which replies are compressed. tonic would compress every message of every stream, once for each
//! watcher, so it hears of the caller's offer only for calls that return a page.

use http::HeaderMap;
use tonic::Response;

/// Anything less fits in one packet as it is.
pub(super) const SMALLEST_COMPRESSED: usize = 1024;

pub(super) fn is_paged(method: &str) -> bool {
    [
        "ListGames",
        "ListEvents",
        "PullResults",
        "PullNotifications",
    ]
    .contains(&method)
}

pub(super) fn decline_unless_paged(method: &str, request: &mut HeaderMap) {
    if !is_paged(method) {
        request.remove("grpc-accept-encoding");
    }
}

pub(super) fn compressed_if_large<M: prost::Message>(page: M) -> Response<M> {
    let is_small = page.encoded_len() < SMALLEST_COMPRESSED;
    let mut response = Response::new(page);
    if is_small {
        response.disable_compression();
    }
    response
}
