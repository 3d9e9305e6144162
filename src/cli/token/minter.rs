use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use jsonwebtoken::{EncodingKey, Header};
use serde_json::Value;

use crate::grpc::{FlagSettings, Issuer, Role};
use crate::table::{PlayerId, Time};

pub(in crate::cli) struct Minter {
    issuer: Issuer,
    key: EncodingKey,
}

impl Minter {
    /// For a server with only `--jwt-secret-file`.
    pub fn with_secret(path: PathBuf) -> anyhow::Result<Minter> {
        Minter::among(Issuer::from_flags(FlagSettings {
            secret_file: Some(path),
            jwks: None,
            audience: "meydan".into(),
            issuer: None,
        }))
    }

    /// For the one issuer that has a secret.
    pub(super) fn among(issuers: Vec<Issuer>) -> anyhow::Result<Minter> {
        let with_secret = |issuer: Issuer| Some((issuer.secret()?, issuer));
        let mut able = issuers.into_iter().filter_map(with_secret);
        let (secret, issuer) = able
            .next()
            .context("minting needs --jwt-secret-file, or an issuer with a secret_file")?;
        ensure!(
            able.next().is_none(),
            "several issuers have a secret, so give --signer"
        );
        let key = EncodingKey::from_secret(&secret?)?;
        Ok(Minter { issuer, key })
    }

    pub fn for_player(&self, player: &PlayerId, ttl: Duration) -> anyhow::Result<String> {
        let expires = Time::of_this_machine() + ttl;
        self.sign(&self.issuer.claims_of_player(player, expires)?)
    }

    pub fn for_agent(
        &self,
        subject: &str,
        roles: &[Role],
        ttl: Duration,
    ) -> anyhow::Result<String> {
        let expires = Time::of_this_machine() + ttl;
        self.sign(&self.issuer.claims_of_agent(subject, roles, expires)?)
    }

    fn sign(&self, claims: &Value) -> anyhow::Result<String> {
        Ok(jsonwebtoken::encode(&Header::default(), claims, &self.key)?)
    }
}
