//! What a request's headers say of its size and its time, and the lists in them.

use std::time::Duration;

use http::{HeaderMap, HeaderName, HeaderValue};

use crate::vocabulary::api::{InvalidField, Parsed};

/// Above Envoy's default of 60 KiB, and several times the largest tokens in use.
pub(crate) const MOST_HEADER_BYTES: usize = 64 * 1024;
/// As HTTP/2 counts it.
const BYTES_A_FIELD: usize = 32;
/// What a call may hold while its body comes, which may be slowly, on thousands of streams.
const MOST_BYTES_HELD: usize = 4 * 1024;
const READ_BY_TONIC: [&str; 2] = ["grpc-encoding", "grpc-accept-encoding"];

pub(super) fn check_size(headers: &HeaderMap) -> Parsed<usize> {
    let sizes = headers
        .iter()
        .map(|(name, value)| name.as_str().len() + value.len() + BYTES_A_FIELD);
    let size = sizes.sum();
    if size > MOST_HEADER_BYTES {
        let problem = format_args!("must be at most {MOST_HEADER_BYTES} bytes, with the token");
        return Err(InvalidField::new("metadata", problem));
    }
    Ok(size)
}

/// Frees large headers, once the gate has read what it needs.
pub(super) fn shed(headers: &mut HeaderMap, size: usize) {
    const LONGEST_KEPT: usize = 256;
    if size <= MOST_BYTES_HELD {
        return;
    }
    let keep = |name| {
        let value = headers
            .get(name)
            .filter(|value| value.len() <= LONGEST_KEPT)?;
        // A clone would keep the buffer that it was read into.
        let copy = HeaderValue::from_bytes(value.as_bytes()).ok()?;
        Some((HeaderName::from_static(name), copy))
    };
    *headers = READ_BY_TONIC.into_iter().filter_map(keep).collect();
}

/// The items of a header that is a list, whether it comes once or several times.
pub(super) fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lists = headers.get_all(name).into_iter();
    let lists = lists.filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).map(str::trim)
}

/// As in tonic's own server, a malformed one counts as none.
pub(super) fn timeout(headers: &HeaderMap) -> Option<Duration> {
    let Some(text) = headers.get("grpc-timeout") else {
        let millis = headers.get("connect-timeout-ms")?.to_str().ok()?;
        return millis.parse().ok().map(Duration::from_millis);
    };
    let text = text.to_str().ok()?;
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_hours(1),
        "M" => Duration::from_mins(1),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    Some(unit * count.parse::<u32>().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_tiny_fields_count_as_large_and_only_the_encoding_is_kept() {
        let mut headers = HeaderMap::new();
        headers.insert("grpc-encoding", "gzip".parse().unwrap());
        for _ in 0..200 {
            headers.append("a", "b".parse().unwrap());
        }
        let size = check_size(&headers).unwrap();
        shed(&mut headers, size);
        assert_eq!(headers.len(), 1);
        assert_eq!(headers["grpc-encoding"], "gzip");
    }

    #[test]
    fn a_timeout_is_read_in_each_of_its_units() {
        let nanos = |text: &str| {
            let headers =
                HeaderMap::from_iter([("grpc-timeout".parse().unwrap(), text.parse().unwrap())]);
            timeout(&headers).map(|timeout| timeout.as_nanos())
        };
        let known = ["2n", "2u", "2m", "2S", "2M", "99999999H"].map(|text| nanos(text).unwrap());
        assert_eq!(
            known,
            [
                2,
                2_000,
                2_000_000,
                2_000_000_000,
                120_000_000_000,
                359_999_996_400_000_000_000
            ]
        );
        assert_eq!(["", "S", "5", "5s", "-5S", "1.5S"].map(nanos), [None; 6]);
    }
}
