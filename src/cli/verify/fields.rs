//! Looks through a message's fields for the one to blame.

use prost_reflect::{DynamicMessage, Kind, SerializeOptions, Value as Reflected};
use serde_json::Value;

use crate::cli::json::reflect;

/// Whether an enum in a message of that name has a number that the contract lacks.
pub(super) fn has_unknown_number(name: &str, message: &impl prost::Message) -> bool {
    reflect(name, message).is_ok_and(|message| holds_unknown_number(&message))
}

fn holds_unknown_number(message: &DynamicMessage) -> bool {
    let mut fields = message.fields();
    fields.any(|(field, value)| is_unknown_number(value, &field.kind()))
}

fn is_unknown_number(value: &Reflected, kind: &Kind) -> bool {
    match (value, kind) {
        (Reflected::EnumNumber(number), Kind::Enum(known)) => known.get_value(*number).is_none(),
        (Reflected::Message(inner), _) => holds_unknown_number(inner),
        (Reflected::List(items), _) => items.iter().any(|item| is_unknown_number(item, kind)),
        _ => false,
    }
}

/// Describes the first field in which two messages of that name differ.
pub(super) fn difference<M: prost::Message>(name: &str, found: &M, expected: &M) -> String {
    let options = SerializeOptions::new().skip_default_fields(false);
    let to_json = |message| {
        reflect(name, message)
            .ok()?
            .serialize_with_options(serde_json::value::Serializer, &options)
            .ok()
    };
    let both = to_json(found).zip(to_json(expected));
    both.and_then(|(found, expected)| first_difference("", &found, &expected))
        .unwrap_or("it is malformed".into())
}

fn first_difference(path: &str, found: &Value, expected: &Value) -> Option<String> {
    match (found, expected) {
        (Value::Object(fields), Value::Object(due)) => {
            fields.keys().chain(due.keys()).find_map(|key| {
                first_difference(
                    format!("{path}.{key}").trim_start_matches('.'),
                    &found[key],
                    &expected[key],
                )
            })
        }
        _ if found == expected => None,
        (Value::Null, _) => Some(format!("{path} is missing, and should be {expected}")),
        (_, Value::Null) => Some(format!("it should have no {path}")),
        _ => Some(format!("{path} is {found}, and should be {expected}")),
    }
}
