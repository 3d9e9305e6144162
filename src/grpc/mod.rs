//! The gRPC services. Requests are parsed once into domain types, and errors become statuses in
//! one match.

mod analysis;
mod arbiter;
mod audit;
mod auth;
mod changes;
mod compression;
mod connect;
mod error;
mod games;
mod gate;
mod headers;
mod health;
mod limits;
mod methods;
mod notifications;
mod operator;
mod page_token;
mod peer;
mod play;
mod player_limits;
mod record;
mod results;
mod seats;
mod service;
mod trace;
mod unread_body;
mod watch;
mod web;
mod websocket;
mod wire;

#[allow(clippy::all, reason = "generated code")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/server/meydan.v1.rs"));
}

pub(crate) use auth::{Auth, Explanation, FlagSettings, Holder, Issuer, Role, read_issuers};
pub(crate) use gate::Gate;
pub(crate) use headers::MOST_HEADER_BYTES;
pub(crate) use health::READINESS;
pub(crate) use limits::Limits;
pub(crate) use peer::{Keepalive, Peer};
pub(crate) use web::parse_origin;
pub(crate) use websocket::{Upgrade, Upgraded};
