//! Connect's unary protocol: a plain POST of JSON or protobuf. It is translated to gRPC and back, so
//! that tonic serves every call.

mod body;
mod call;
mod envelope;
mod failure;

pub(super) use call::Call;
pub(super) use failure::{advise, respond_with};
