//! The messages and gRPC clients of the `meydan.v1` API, generated from `proto/`.
//!
//! The API grows by new fields and enum values. To keep compiling, end struct literals with
//! `..Default::default()` and give each `match` a wildcard arm.

#![allow(missing_docs, clippy::all, reason = "generated code")]

include!(concat!(env!("OUT_DIR"), "/meydan.v1.rs"));
