//! Bearer tokens, and who they say is calling.

mod caller;
mod claims;
mod config;
mod issuer;
mod jwt;
mod keyring;
mod keys;
mod minting;
mod roles;
mod source;
mod tokens;

pub(crate) use caller::{Caller, Holder};
pub(crate) use config::read_issuers;
pub(crate) use issuer::{FlagSettings, Issuer};
pub(super) use roles::Right;
pub(crate) use roles::Role;
pub(crate) use tokens::{Auth, Explanation};
pub(super) use tokens::{Proof, bearer_token};
