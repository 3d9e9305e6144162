use prost::Message;

use crate::table::{Annulment, Time};
use crate::vocabulary::stored::{Read, decode, record};

pub(crate) fn write_annulment(annulment: &Annulment) -> Vec<u8> {
    record::Annulment::from(annulment).encode_to_vec()
}

/// No bytes stand for none.
pub(crate) fn read_annulment(bytes: &[u8]) -> Read<Option<Annulment>> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let record: record::Annulment = decode(bytes, "annulment record")?;
    Ok(Some(record.into()))
}

impl From<&Annulment> for record::Annulment {
    fn from(Annulment { time, note }: &Annulment) -> record::Annulment {
        let (time, note) = (time.0, note.clone());
        record::Annulment { time, note }
    }
}

impl From<record::Annulment> for Annulment {
    fn from(record::Annulment { time, note }: record::Annulment) -> Annulment {
        let time = Time(time);
        Annulment { time, note }
    }
}
