use prost::Message;
use sha2::{Digest, Sha256};

use super::seats::{micros, write_occupant};
use super::state::VERDICTS;
use crate::table::{Action, Command, PlayerId, RequestId, Ruling, Tag};
use crate::vocabulary::stored::{Read, decode, record};

/// What a request id was used for, and which events it led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Receipt {
    fingerprint: u64,
    expected_tag: Option<Tag>,
    pub after_version: u32,
    pub events: u32,
}

impl Receipt {
    pub fn new(command: &Command, after_version: u32, events: u32) -> Receipt {
        Receipt {
            fingerprint: fingerprint(command),
            expected_tag: expected_tag(command),
            after_version,
            events,
        }
    }

    pub fn is_for(&self, command: &Command) -> bool {
        self.expected_tag == expected_tag(command) && self.fingerprint == fingerprint(command)
    }

    pub fn write(self) -> Vec<u8> {
        let record = record::Receipt {
            fingerprint: self.fingerprint,
            expected_tag: self.expected_tag.map_or(0, Tag::get),
            after_version: self.after_version,
            events: self.events,
        };
        record.encode_to_vec()
    }

    pub fn read(bytes: &[u8]) -> Read<Receipt> {
        let record: record::Receipt = decode(bytes, "receipt")?;
        Ok(Receipt {
            fingerprint: record.fingerprint,
            expected_tag: Tag::new(record.expected_tag),
            after_version: record.after_version,
            events: record.events,
        })
    }
}

fn expected_tag(command: &Command) -> Option<Tag> {
    match command {
        Command::Seat { expected, .. } => expected.and_then(|expected| expected.tag),
        Command::Abort | Command::Rule(_) => None,
    }
}

/// Where a receipt is filed. A digest is short enough for Redis to pack the hash tightly.
pub(crate) fn request_key(player: Option<&PlayerId>, request: &RequestId) -> [u8; 16] {
    // No player id is empty or holds a NUL, so no two pairs run together.
    let caller = player.map_or("", PlayerId::as_str);
    prefix(
        Sha256::new()
            .chain_update(caller)
            .chain_update([0])
            .chain_update(request.as_str()),
    )
}

fn fingerprint(command: &Command) -> u64 {
    let mut digest = Sha256::new();
    if let Command::Seat {
        action, expected, ..
    } = command
    {
        let version = expected.map_or(u64::MAX, |expected| expected.version.into());
        digest.update(version.to_be_bytes());
        match action {
            Action::Throw(entropy) => digest = digest.chain_update([1]).chain_update(entropy),
            Action::Move(play) => digest.update(play.fingerprint()),
            Action::Resign => digest.update([5]),
            Action::OfferDraw => digest.update([6]),
            Action::AnswerDraw { accept } => digest.update([7, u8::from(*accept)]),
            Action::Abort => digest.update([8]),
        }
    }
    if let Command::Rule(ruling) = command {
        digest.update(ruling_bytes(ruling));
    }
    u64::from_be_bytes(prefix(digest))
}

/// A seat's call begins with a version, whose first byte is 0 or 255.
fn ruling_bytes(ruling: &Ruling) -> Vec<u8> {
    match ruling {
        Ruling::Pause { limit } => [&[8][..], &micros(*limit).to_be_bytes()].concat(),
        Ruling::Resume => vec![9],
        Ruling::AdjustClock { seat, change } => {
            [&[10, *seat][..], &change.micros().to_be_bytes()].concat()
        }
        Ruling::ReplaceSeat { seat, occupant } => {
            [vec![11, *seat], write_occupant(occupant).encode_to_vec()].concat()
        }
        Ruling::Adjudicate(verdict) => {
            [&[12][..], &VERDICTS.write(*verdict).to_be_bytes()].concat()
        }
    }
}

fn prefix<const N: usize>(digest: Sha256) -> [u8; N] {
    let bytes = digest.finalize();
    std::array::from_fn(|index| bytes[index])
}
