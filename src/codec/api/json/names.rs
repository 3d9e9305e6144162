//! Checks the names in a request's JSON. prost-reflect would keep the last of two values for one
//! field without a word, and would leave an unknown name out of the error's path.

use std::collections::HashSet;
use std::fmt;

use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};
use serde::de::{
    DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};

/// What is asked of one value.
#[derive(Clone)]
pub(super) enum NameCheck {
    /// It is such a message.
    Fields(MessageDescriptor),
    /// It is a list of such messages.
    Items(MessageDescriptor),
    Nothing,
    /// Its name is at fault.
    Refused(&'static str),
}

impl NameCheck {
    /// `seen` has the names that its message has had so far.
    fn of_field(&self, name: String, seen: &mut HashSet<String>) -> NameCheck {
        let NameCheck::Fields(message) = self else {
            return NameCheck::Nothing;
        };
        let field = message.get_field_by_json_name(&name);
        let (name, check) = match field.or_else(|| message.get_field_by_name(&name)) {
            _ if message.is_map_entry() => (name, NameCheck::Nothing),
            Some(field) => (field.name().to_owned(), NameCheck::of_value(&field)),
            None => return NameCheck::Refused("there is no such field"),
        };
        match seen.insert(name) {
            true => check,
            false => NameCheck::Refused("it is given twice"),
        }
    }

    fn of_value(field: &FieldDescriptor) -> NameCheck {
        match field.kind() {
            Kind::Message(inner) if field.is_list() => NameCheck::Items(inner),
            Kind::Message(inner) => NameCheck::Fields(inner),
            _ => NameCheck::Nothing,
        }
    }
}

impl<'json> DeserializeSeed<'json> for NameCheck {
    type Value = ();

    fn deserialize<D: Deserializer<'json>>(self, json: D) -> Result<(), D::Error> {
        match self {
            NameCheck::Fields(_) | NameCheck::Items(_) => json.deserialize_any(self),
            NameCheck::Nothing => json.deserialize_ignored_any(IgnoredAny).map(drop),
            NameCheck::Refused(why) => Err(Error::custom(why)),
        }
    }
}

impl<'json> Visitor<'json> for NameCheck {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            NameCheck::Fields(message) if message.name() == "Duration" => {
                formatter.write_str("a duration such as \"30s\"")
            }
            NameCheck::Items(_) => formatter.write_str("a list"),
            _ => formatter.write_str("an object"),
        }
    }

    fn visit_map<A: MapAccess<'json>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut seen = HashSet::new();
        while let Some(name) = fields.next_key()? {
            fields.next_value_seed(self.of_field(name, &mut seen))?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'json>>(self, mut items: A) -> Result<(), A::Error> {
        let NameCheck::Items(message) = &self else {
            return Err(Error::invalid_type(Unexpected::Other("a list"), &self));
        };
        let check = NameCheck::Fields(message.clone());
        while items.next_element_seed(check.clone())?.is_some() {}
        Ok(())
    }

    /// A duration is written so. prost-reflect refuses any other.
    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
