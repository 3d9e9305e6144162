//! A token taken apart. The library's own reader does not know the algorithm name `Ed25519`.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jsonwebtoken::Algorithm;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::issuer::Rejection;
use super::keys::{Key, algorithm_named};

/// Any other `typ` with the suffix `+jwt` marks a token for another purpose, such as a log-out.
const SIGN_IN_TYPES: [&str; 2] = ["at+jwt", "id_token+jwt"];
/// Older log-out tokens have no `typ`, and show only by this.
const LOG_OUT_EVENT: &str = "http://schemas.openid.net/event/backchannel-logout";

#[derive(serde::Deserialize)]
struct Header {
    alg: String,
    kid: Option<String>,
    typ: Option<String>,
    crit: Option<Value>,
}

/// Nothing in it can be trusted before [`Jwt::is_signed_by`].
pub(super) struct Jwt<'a> {
    pub algorithm: Algorithm,
    pub key_id: Option<String>,
    pub claims: Value,
    signed_part: &'a str,
    signature: &'a str,
}

impl Jwt<'_> {
    pub fn read(token: &str) -> Result<Jwt<'_>, Rejection> {
        let no_jwt = || {
            let detail = "it must be three parts in base64url, with a known alg";
            Rejection::new("the token is not a signed JWT", detail)
        };
        let (signed_part, signature) = token.rsplit_once('.').ok_or_else(no_jwt)?;
        let (header, claims) = signed_part.split_once('.').ok_or_else(no_jwt)?;
        let header: Header = decode(header).ok_or_else(no_jwt)?;
        let claims: Value = decode::<Map<_, _>>(claims).ok_or_else(no_jwt)?.into();
        check_purpose(&header, &claims)?;
        Ok(Jwt {
            algorithm: algorithm_named(&header.alg).ok_or_else(no_jwt)?,
            key_id: header.kid,
            claims,
            signed_part,
            signature,
        })
    }

    pub fn may_be_signed_by(&self, key: &Key) -> bool {
        key.algorithm == self.algorithm
            && (key.id.is_none() || self.key_id.is_none() || key.id == self.key_id)
    }

    pub fn is_signed_by(&self, key: &Key) -> bool {
        let message = self.signed_part.as_bytes();
        let verdict =
            jsonwebtoken::crypto::verify(self.signature, message, &key.material, key.algorithm);
        verdict.is_ok_and(|is_good| is_good)
    }
}

fn decode<T: DeserializeOwned>(part: &str) -> Option<T> {
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(part).ok()?).ok()
}

fn check_purpose(header: &Header, claims: &Value) -> Result<(), Rejection> {
    let kind = header
        .typ
        .as_deref()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let kind = kind.trim_start_matches("application/");
    let detail = if kind.ends_with("+jwt") && !SIGN_IN_TYPES.contains(&kind) {
        format!("its typ is {kind:?}")
    } else if claims["events"].get(LOG_OUT_EVENT).is_some() {
        "its events has a log-out".into()
    } else if let Some(extensions) = &header.crit {
        format!("its crit demands {extensions}")
    } else {
        return Ok(());
    };
    Err(Rejection::new("the token is not for signing in", detail))
}
