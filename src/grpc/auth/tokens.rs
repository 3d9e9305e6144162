//! Takes a token to its issuer, and remembers the answer.

use std::sync::Arc;

use futures_util::future::{join_all, try_join_all};
use http::{HeaderMap, header};
use jsonwebtoken::Algorithm;
use quick_cache::sync::Cache;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::issuer::Rejection;
use super::jwt::Jwt;
use super::keyring::{Edition, Keyring};
use super::{Caller, Holder, Issuer};
use crate::grpc::error::Error;

const TOKENS_CACHED: usize = 100_000;

pub(crate) struct Auth {
    keyrings: Vec<Arc<Keyring>>,
    /// By the digests of their tokens.
    verified: Cache<[u8; 32], Verified>,
}

#[derive(Clone)]
pub(in crate::grpc) struct Verified {
    pub caller: Caller,
    keyring: usize,
    /// So that a withdrawn key takes its tokens with it.
    edition: Edition,
}

/// A token that is kept, to be checked again for each request on its stream.
#[derive(Clone)]
pub(in crate::grpc) struct Proof {
    token: Box<str>,
    verified: Verified,
}

impl Proof {
    pub fn new(token: &str, verified: &Verified) -> Box<Proof> {
        let (token, verified) = (token.into(), verified.clone());
        Box::new(Proof { token, verified })
    }
}

pub(in crate::grpc) fn bearer_token(headers: &HeaderMap) -> Result<&str, Error> {
    let authorization = headers.get(header::AUTHORIZATION);
    let parts = authorization.and_then(|value| value.to_str().ok()?.split_once(' '));
    let bearer = parts.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let (_, token) = bearer.ok_or(Error::BadToken(
        "the call needs the header `authorization: Bearer TOKEN`",
    ))?;
    Ok(token.trim())
}

/// What the server would make of a token.
pub(crate) struct Explanation {
    pub caller: Caller,
    pub issuer: Option<String>,
    /// For a player's.
    pub why_no_role: Option<String>,
}

impl Auth {
    pub async fn new(issuers: Vec<Issuer>) -> anyhow::Result<Auth> {
        for Issuer { keys, .. } in &issuers {
            if keys.is_unprotected() {
                tracing::warn!(
                    "{} is fetched without TLS, so whoever can alter that traffic can mint tokens",
                    keys.setting
                );
            }
        }
        Ok(Auth {
            keyrings: try_join_all(issuers.into_iter().map(Keyring::load)).await?,
            verified: Cache::new(TOKENS_CACHED),
        })
    }

    pub async fn reload(&self) {
        join_all(self.keyrings.iter().map(Keyring::reload)).await;
    }

    pub(in crate::grpc) async fn identify(&self, token: &str) -> Result<Verified, Error> {
        let digest: [u8; 32] = Sha256::digest(token).into();
        let known = self.verified.get(&digest);
        let verified = match known.filter(|known| self.is_current(known)) {
            Some(known) => known,
            None => {
                let verified = Box::pin(self.verify(token)).await;
                let (verified, _) = verified.map_err(|refused| Error::BadToken(refused.summary))?;
                self.verified.insert(digest, verified.clone());
                verified
            }
        };
        if verified.caller.has_expired() {
            return Err(Error::TokenExpired);
        }
        Ok(verified)
    }

    /// Fails if a new call with that token would.
    pub(in crate::grpc) async fn check_again(&self, proof: &mut Proof) -> Result<(), Error> {
        if !self.is_current(&proof.verified) || proof.verified.caller.has_expired() {
            proof.verified = Box::pin(self.identify(&proof.token)).await?;
        }
        Ok(())
    }

    fn is_current(&self, verified: &Verified) -> bool {
        self.keyrings[verified.keyring].edition() == verified.edition
    }

    /// Unlike a caller's error, this one quotes the token's claims and the server's settings.
    pub async fn explain(&self, token: &str) -> anyhow::Result<Explanation> {
        let (
            Verified {
                caller, keyring, ..
            },
            claims,
        ) = self.verify(token).await?;
        anyhow::ensure!(
            !caller.has_expired(),
            "the token has expired: its exp is {}",
            claims["exp"]
        );
        let issuer = &self.keyrings[keyring].issuer;
        let is_players = matches!(caller.holder, Holder::Player(_));
        Ok(Explanation {
            caller,
            issuer: issuer.name.clone(),
            why_no_role: is_players.then(|| issuer.describe_roles_in(&claims)),
        })
    }

    async fn verify(&self, token: &str) -> Result<(Verified, Value), Rejection> {
        let token = Jwt::read(token)?;
        let index = self.keyring_for(&token)?;
        let keyring = &self.keyrings[index];
        let edition = keyring.check_signature(&token).await?;
        let verified = Verified {
            caller: keyring.issuer.judge(&token.claims)?,
            keyring: index,
            edition,
        };
        Ok((verified, token.claims))
    }

    fn keyring_for(&self, token: &Jwt<'_>) -> Result<usize, Rejection> {
        let iss = &token.claims["iss"];
        let issuers = || self.keyrings.iter().map(|keyring| &keyring.issuer);
        let answering = issuers()
            .enumerate()
            .filter(|(_, issuer)| issuer.answers_for(iss));
        // The flags' secret and their public keys answer for the same names.
        let has_public_key = token.algorithm != Algorithm::HS256;
        let chosen = answering.max_by_key(|(_, issuer)| issuer.keys.is_jwks() == has_public_key);
        chosen.map(|(index, _)| index).ok_or_else(|| {
            let names: Vec<&str> = issuers().filter_map(Issuer::name).collect();
            let detail = format!("its iss is {iss}, and the known names are {names:?}");
            Rejection::new("the token is from an unknown issuer", detail)
        })
    }
}
