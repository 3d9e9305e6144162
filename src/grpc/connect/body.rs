//! A body's bytes, and their compression.

use std::io::Read;

use bytes::Bytes;
use flate2::Compression;
use flate2::bufread::{GzEncoder, MultiGzDecoder, ZlibDecoder};
use http::{HeaderMap, header};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tonic::Status;
use tonic::body::Body;

use crate::grpc::headers;
use crate::grpc::wire::too_large;
use crate::vocabulary::api::InvalidField;

#[derive(Clone, Copy)]
pub(super) enum ContentEncoding {
    Identity,
    Gzip,
    Deflate,
    Unknown,
}

impl ContentEncoding {
    pub fn of(request: &HeaderMap) -> ContentEncoding {
        let named = request.get(header::CONTENT_ENCODING);
        let name = named.map_or(Vec::new(), |it| it.as_bytes().to_ascii_lowercase());
        match &name[..] {
            b"" | b"identity" => ContentEncoding::Identity,
            b"gzip" => ContentEncoding::Gzip,
            b"deflate" => ContentEncoding::Deflate,
            _ => ContentEncoding::Unknown,
        }
    }

    /// `most_bytes` holds both before and after inflation.
    pub async fn read(self, body: Body, most_bytes: usize) -> Result<Bytes, Status> {
        let sent = match Limited::new(body, most_bytes).collect().await {
            Ok(sent) => sent.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => Err(too_large(most_bytes))?,
            Err(_) => Err(Status::cancelled("the request broke off"))?,
        };
        match self {
            ContentEncoding::Identity => Ok(sent),
            ContentEncoding::Gzip => inflate(MultiGzDecoder::new(&sent[..]), most_bytes),
            ContentEncoding::Deflate => inflate(ZlibDecoder::new(&sent[..]), most_bytes),
            ContentEncoding::Unknown => Err(Status::unimplemented(
                "content-encoding must be gzip, deflate or identity",
            )),
        }
    }
}

fn inflate(decoder: impl Read, most_bytes: usize) -> Result<Bytes, Status> {
    let mut bytes = Vec::new();
    let read = decoder.take(most_bytes as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| InvalidField::new("request", error))?;
    if bytes.len() > most_bytes {
        return Err(too_large(most_bytes).into());
    }
    Ok(bytes.into())
}

pub(super) fn accepts_gzip(request: &HeaderMap) -> bool {
    headers::items(request, header::ACCEPT_ENCODING).any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
        let weight = weight.trim().trim_start_matches(['q', 'Q', '=']);
        name.trim().eq_ignore_ascii_case("gzip") && weight.parse() != Ok(0.0)
    })
}

pub(super) fn gzip(bytes: &[u8]) -> Bytes {
    let mut compressed = Vec::new();
    let read = GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut compressed);
    read.expect("memory can always be read");
    compressed.into()
}
