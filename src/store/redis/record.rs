//! What a script takes and gives: records with named fields. One goes in as MessagePack, which Redis's
//! Lua reads with `cmsgpack`.

use std::time::Duration;

use redis::{FromRedisValue, ParsingError, Value};
use rmp::encode::{self, ByteBuf};

use super::keys::Key;
use crate::store::{StoreError, StoreResult};
use crate::table::{GameId, Head, Time};
use crate::vocabulary::Format;

/// Builds an [`Input`] with these fields. One whose value is `None` is left out, and so is `nil` in Lua.
macro_rules! record {
    ($($name:ident: $value:expr),* $(,)?) => {{
        use $crate::store::redis::record::{Field, Input};
        let mut record = Input::record();
        $(Field::add_to(&$value, stringify!($name), &mut record);)*
        record
    }};
}
pub(super) use record;

pub(super) struct Input {
    /// A map, whose size is kept up to date in its second and third bytes.
    bytes: ByteBuf,
    /// Every key that it names, which a call must declare.
    pub keys: Vec<Key>,
}

impl Input {
    pub fn record() -> Input {
        let mut bytes = Vec::with_capacity(256);
        bytes.extend([rmp::Marker::Map16.to_u8(), 0, 0]);
        let (bytes, keys) = (bytes.into(), Vec::new());
        Input { bytes, keys }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes()[2] == 0
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_slice()
    }
}

pub(super) trait Field {
    fn write(&self, to: &mut Input);

    fn add_to(&self, name: &str, record: &mut Input) {
        record.bytes.as_mut_vec()[2] += 1;
        name.write(record);
        self.write(record);
    }
}

/// Declares how each of these types is written: as the value beside it.
macro_rules! written_as {
    ($($type:ty: |$it:ident| $value:expr;)*) => {$(
        impl Field for $type {
            fn write(&self, to: &mut Input) {
                let $it = self;
                $value.write(to);
            }
        }
    )*};
}

written_as! {
    str: |text| text.as_bytes();
    String: |text| text.as_str();
    GameId: |id| id.as_str();
    Vec<u8>: |bytes| bytes.as_slice();
    Head: |head| head_bytes(*head)[..];
    u32: |number| u64::from(*number);
    usize: |number| *number as u64;
    Format: |format| format.0;
    Time: |time| time.millis();
    Duration: |length| length.as_micros().div_ceil(1000) as u64;
}

impl Field for [u8] {
    /// As a string, since `cmsgpack` lacks the binary type and does not mind what a string holds.
    fn write(&self, to: &mut Input) {
        let _ = encode::write_str_len(&mut to.bytes, self.len() as u32);
        to.bytes.as_mut_vec().extend_from_slice(self);
    }
}

impl Field for u64 {
    /// Lua keeps a number exactly up to 2^53.
    fn write(&self, to: &mut Input) {
        let _ = encode::write_uint(&mut to.bytes, *self);
    }
}

impl Field for bool {
    fn write(&self, to: &mut Input) {
        let _ = encode::write_bool(&mut to.bytes, *self);
    }
}

impl Field for Key {
    fn write(&self, to: &mut Input) {
        self.as_bytes().write(to);
        to.keys.push(self.clone());
    }
}

impl Field for Input {
    fn write(&self, to: &mut Input) {
        to.bytes.as_mut_vec().extend_from_slice(self.bytes());
        to.keys.extend_from_slice(&self.keys);
    }
}

impl<T: Field> Field for Vec<T> {
    fn write(&self, to: &mut Input) {
        let _ = encode::write_array_len(&mut to.bytes, self.len() as u32);
        self.iter().for_each(|each| each.write(to));
    }
}

impl<T: Field + ?Sized> Field for &T {
    fn write(&self, to: &mut Input) {
        T::write(self, to);
    }
}

impl<T: Field> Field for Option<T> {
    fn write(&self, to: &mut Input) {
        self.iter().for_each(|value| value.write(to));
    }

    fn add_to(&self, name: &str, record: &mut Input) {
        if let Some(value) = self {
            value.add_to(name, record);
        }
    }
}

/// The version and the tag, as a game's `head` is stored.
pub(super) fn head_bytes(head: Head) -> [u8; 8] {
    (u64::from(head.version) << 32 | u64::from(head.tag.get())).to_be_bytes()
}

/// What a script returns as `record{…}`.
pub(super) struct Output(Vec<(Vec<u8>, Value)>);

impl Output {
    /// A field that is missing reads as nil.
    pub fn take<T: FromRedisValue>(&mut self, name: &str) -> StoreResult<T> {
        let field = self.0.iter_mut().find(|(each, _)| each == name.as_bytes());
        let value = field.map(|(_, value)| std::mem::take(value));
        redis::from_redis_value(value.unwrap_or_default()).map_err(|_| StoreError::Corrupt("reply"))
    }
}

impl FromRedisValue for Output {
    fn from_redis_value(value: Value) -> Result<Output, ParsingError> {
        redis::from_redis_value(value).map(Output)
    }
}
