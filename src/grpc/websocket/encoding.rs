//! The two subprotocols.

use bytes::Bytes;
use prost_reflect::MethodDescriptor;
use tokio_tungstenite::tungstenite::Message;

use crate::codec::api;
use crate::grpc::methods::method_at;
use crate::vocabulary::api::{InvalidField, Parsed};

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Protobuf,
    Json(&'static MethodDescriptor),
}

impl Encoding {
    pub fn named(subprotocol: &str, path: &str) -> Option<Encoding> {
        match subprotocol {
            "meydan.proto" => Some(Encoding::Protobuf),
            "meydan.json" => method_at(path).map(Encoding::Json),
            _ => None,
        }
    }

    pub fn read<M: prost::Message + Default>(self, message: Message) -> Parsed<M> {
        let invalid = |problem: &dyn std::fmt::Display| InvalidField::new("request", problem);
        match (self, message) {
            (Encoding::Protobuf, Message::Binary(bytes)) => {
                M::decode(bytes).map_err(|error| invalid(&error))
            }
            (Encoding::Protobuf, _) => {
                Err(invalid(&"must be a binary message, under meydan.proto"))
            }
            (Encoding::Json(method), Message::Text(text)) => {
                let request = api::request_from_json(method.input(), &text)?;
                request.transcode_to().map_err(|error| invalid(&error))
            }
            (Encoding::Json(_), _) => Err(invalid(&"must be a text message, under meydan.json")),
        }
    }

    /// `response` is in protobuf.
    pub fn write(self, response: Bytes) -> Message {
        match self {
            Encoding::Protobuf => Message::Binary(response),
            Encoding::Json(method) => Message::text(api::to_json(method.output(), response)),
        }
    }
}
