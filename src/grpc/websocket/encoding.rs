//! The two subprotocols.

use bytes::Bytes;
use prost_reflect::{DynamicMessage, MethodDescriptor};
use tokio_tungstenite::tungstenite::Message;

use crate::codec::api::{self, CONTRACT};
use crate::grpc::methods::Names;
use crate::vocabulary::api::{InvalidField, Parsed};

#[derive(Clone)]
pub(super) enum Encoding {
    Protobuf,
    Json(MethodDescriptor),
}

impl Encoding {
    pub fn named(subprotocol: &str, Names { service, method }: Names) -> Option<Encoding> {
        match subprotocol {
            "meydan.proto" => Some(Encoding::Protobuf),
            "meydan.json" => {
                let service = CONTRACT.get_service_by_name(service)?;
                service
                    .methods()
                    .find(|it| it.name() == method)
                    .map(Encoding::Json)
            }
            _ => None,
        }
    }

    pub fn read<M: prost::Message + Default>(&self, message: Message) -> Parsed<M> {
        let invalid = |problem: &dyn std::fmt::Display| InvalidField::new("request", problem);
        match (self, message) {
            (Encoding::Protobuf, Message::Binary(bytes)) => {
                M::decode(bytes).map_err(|error| invalid(&error))
            }
            (Encoding::Protobuf, _) => {
                Err(invalid(&"must be a binary message, under meydan.proto"))
            }
            (Encoding::Json(method), Message::Text(text)) => {
                let json = serde_json::from_str(&text).map_err(|error| invalid(&error))?;
                api::from_json(method.input(), json).map_err(|error| match error.field.is_empty() {
                    true => invalid(&error.problem),
                    false => error,
                })
            }
            (Encoding::Json(_), _) => Err(invalid(&"must be a text message, under meydan.json")),
        }
    }

    /// `response` is in protobuf.
    pub fn write(&self, response: Bytes) -> Message {
        let Encoding::Json(method) = self else {
            return Message::Binary(response);
        };
        let reflected = DynamicMessage::decode(method.output(), response);
        let json = serde_json::to_string(&reflected.expect("a message that this process encoded"));
        Message::text(json.expect("the contract's values all have a form in JSON"))
    }
}
