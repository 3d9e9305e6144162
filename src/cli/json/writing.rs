use std::io::{self, Write};

use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};

use super::reflection::reflect;
use crate::v1::GameRecord;

pub(in crate::cli) fn write(record: &GameRecord, mut out: impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut out, &Record(record))?;
    out.write_all(b"\n")
}

pub(in crate::cli) fn write_line(record: &GameRecord, mut out: impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut out, &Record(record))?;
    out.write_all(b"\n")
}

struct Record<'a>(&'a GameRecord);

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let GameRecord {
            game,
            state,
            events,
            annulment,
        } = self.0;
        let events = Vec::from_iter(events.iter().map(|event| Part("GameEvent", event)));
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("game", &game.as_ref().map(|game| Part("Game", game)))?;
        fields.serialize_entry(
            "state",
            &state.as_ref().map(|state| Part("GameState", state)),
        )?;
        if let Some(annulment) = annulment {
            fields.serialize_entry("annulment", &Part("Annulment", annulment))?;
        }
        fields.serialize_entry("events", &events)?;
        fields.end()
    }
}

/// A message, with the name of its type.
struct Part<'a, M>(&'static str, &'a M);

impl<M: prost::Message> Serialize for Part<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let reflected = reflect(self.0, self.1).map_err(S::Error::custom)?;
        reflected.serialize(serializer)
    }
}
