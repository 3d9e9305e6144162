//! The server's protobuf codec. Unlike tonic's, it keeps small buffers, since every idle stream
//! holds one, and it answers bad bytes with the contract's error.

use std::marker::PhantomData;

use bytes::{BufMut, Bytes};
use tonic::codec::{BufferSettings, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::{Code, Status};

use crate::codec::api::Frame;
use crate::vocabulary::api::InvalidField;

const BUFFER_BYTES: usize = 512;
const YIELD_AFTER_BYTES: usize = 32 * 1024;

pub(super) struct Codec<Out, In>(PhantomData<fn(Out) -> In>);

impl<Out, In> Default for Codec<Out, In> {
    fn default() -> Self {
        Codec(PhantomData)
    }
}

pub(super) trait Outgoing: Send + 'static {
    fn encoded(self) -> Bytes;
}

impl<M: prost::Message + Send + 'static> Outgoing for M {
    fn encoded(self) -> Bytes {
        self.encode_to_vec().into()
    }
}

impl Outgoing for Frame {
    fn encoded(self) -> Bytes {
        self.bytes
    }
}

pub(super) fn too_large(most_bytes: usize) -> InvalidField {
    InvalidField::new(
        "request",
        format_args!("must be at most {most_bytes} bytes"),
    )
}

/// tonic refuses an oversized or badly framed message itself, without the contract's details.
pub(super) fn explain_refusal(status: Status, most_bytes: usize) -> Status {
    match status.code() {
        _ if !status.details().is_empty() => status,
        Code::OutOfRange | Code::ResourceExhausted => too_large(most_bytes).into(),
        Code::Internal => InvalidField::new("request", "must be one whole gRPC message").into(),
        _ => status,
    }
}

impl<Out: Outgoing, In: prost::Message + Default + Send + 'static> tonic::codec::Codec
    for Codec<Out, In>
{
    type Encode = Out;
    type Decode = In;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self::default()
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<Out: Outgoing, In> Encoder for Codec<Out, In> {
    type Item = Out;
    type Error = Status;

    fn encode(&mut self, item: Out, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        // Encoding apart is quicker than through the buffer's checked, bytewise writes.
        buffer.put_slice(&item.encoded());
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(BUFFER_BYTES, YIELD_AFTER_BYTES)
    }
}

impl<Out, In: prost::Message + Default> Decoder for Codec<Out, In> {
    type Item = In;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<In>, Status> {
        Ok(Some(
            In::decode(buffer).map_err(|error| InvalidField::new("request", error))?,
        ))
    }

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(BUFFER_BYTES, YIELD_AFTER_BYTES)
    }
}
