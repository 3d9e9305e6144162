//! Checks the names in a request's JSON. prost-reflect would keep the last of two values for one
//! field without a word, and would leave an unknown name out of the error's path.

use std::collections::HashSet;
use std::fmt;

use prost_reflect::{Kind, MessageDescriptor};
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// What is asked of one value.
#[derive(Clone)]
pub(super) enum NameCheck {
    /// It is such a message or a list of them, or else it is left for prost-reflect to refuse.
    Fields(MessageDescriptor),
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
        let (name, kind) = match field.or_else(|| message.get_field_by_name(&name)) {
            _ if message.is_map_entry() => (name, None),
            Some(field) => (field.name().to_owned(), Some(field.kind())),
            None => return NameCheck::Refused("there is no such field"),
        };
        match kind {
            _ if !seen.insert(name) => NameCheck::Refused("it is given twice"),
            Some(Kind::Message(inner)) => NameCheck::Fields(inner),
            _ => NameCheck::Nothing,
        }
    }
}

impl<'json> DeserializeSeed<'json> for NameCheck {
    type Value = ();

    fn deserialize<D: Deserializer<'json>>(self, json: D) -> Result<(), D::Error> {
        match self {
            NameCheck::Fields(_) => json.deserialize_any(self),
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
        while items.next_element_seed(self.clone())?.is_some() {}
        Ok(())
    }

    fn visit_str<E>(self, _duration: &str) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
