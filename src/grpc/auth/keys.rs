//! Verification keys. Each has one algorithm, so a token cannot choose how it is checked.

use std::ops::RangeInclusive;

use anyhow::{Context, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jsonwebtoken::jwk::{AlgorithmParameters, EllipticCurve, Jwk, RSAKeyParameters};
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey};
use serde_json::Value;

use super::claims::strings;
use crate::files;

/// What aws-lc verifies with.
const MODULUS_BITS: RangeInclusive<usize> = 2048..=8192;

pub(super) struct Key {
    pub id: Option<String>,
    pub algorithm: Algorithm,
    pub material: DecodingKey,
}

impl Key {
    pub fn from_secret(secret: &[u8]) -> anyhow::Result<Key> {
        Ok(Key {
            id: None,
            algorithm: Algorithm::HS256,
            material: DecodingKey::from_secret(secret)?,
        })
    }

    /// Each key of the set, or why it cannot be used.
    pub fn from_jwks(json: &[u8]) -> anyhow::Result<Vec<anyhow::Result<Key>>> {
        #[derive(serde::Deserialize)]
        struct Set {
            keys: Vec<Value>,
        }
        // The parser's own message can quote the file, which by mistake may be a private key.
        let set: Set = serde_json::from_str(&files::decode_text(json)?)
            .ok()
            .context(r#"it is not JSON of the form {"keys": [...]}"#)?;
        let parse = |(number, json): (usize, &Value)| {
            Key::from_jwk(json)
                .with_context(|| format!("key {number}, with kid {}, is left out", json["kid"]))
        };
        Ok((1..).zip(&set.keys).map(parse).collect())
    }

    fn from_jwk(json: &Value) -> anyhow::Result<Key> {
        let (usage, named) = (&json["use"], &json["alg"]);
        ensure!(
            usage.is_null() || usage == "sig",
            "its use is {usage}, not signing"
        );
        let operations = &json["key_ops"];
        // A set that was made from private keys may still say `sign`.
        let is_signing = |name: &&str| matches!(*name, "verify" | "sign");
        ensure!(
            operations.is_null() || strings(operations).iter().any(is_signing),
            "its key_ops is {operations}, without verify"
        );
        let jwk: Jwk = serde_json::from_value(json.clone())
            .ok()
            .context("it is malformed")?;
        let fitting = algorithms_for(&jwk.algorithm)?;
        let algorithm = match named.as_str() {
            None => Some(fitting[0]),
            Some(name) => algorithm_named(name).filter(|named| fitting.contains(named)),
        };
        let algorithm =
            algorithm.with_context(|| format!("its alg is {named}, not one of {fitting:?}"))?;
        let material = match &jwk.algorithm {
            AlgorithmParameters::RSA(parameters) => rsa_key(parameters)?,
            _ => DecodingKey::from_jwk(&jwk)
                .ok()
                .context("its x or y is not base64url")?,
        };
        Ok(Key {
            id: jwk.common.key_id,
            algorithm,
            material,
        })
    }
}

/// RFC 9864 gave EdDSA on that curve a name of its own.
pub(super) fn algorithm_named(name: &str) -> Option<Algorithm> {
    match name {
        "Ed25519" => Some(Algorithm::EdDSA),
        _ => name.parse().ok(),
    }
}

/// The first is for a key that names none.
fn algorithms_for(parameters: &AlgorithmParameters) -> anyhow::Result<&'static [Algorithm]> {
    use AlgorithmParameters::{OctetKey, OctetKeyPair, RSA};
    Ok(match parameters {
        RSA(_) => AlgorithmFamily::Rsa.algorithms(),
        AlgorithmParameters::EllipticCurve(key) => match key.curve {
            EllipticCurve::P256 => &[Algorithm::ES256],
            EllipticCurve::P384 => &[Algorithm::ES384],
            _ => bail!("its curve is not P-256 or P-384"),
        },
        OctetKeyPair(key) if key.curve == EllipticCurve::Ed25519 => &[Algorithm::EdDSA],
        OctetKey(_) => bail!("it is a shared secret, which belongs in a file of its own"),
        _ => bail!("it is not a whole RSA, P-256, P-384 or Ed25519 key"),
    })
}

fn rsa_key(parameters: &RSAKeyParameters) -> anyhow::Result<DecodingKey> {
    let modulus = unsigned(&parameters.n).context("its n is not base64url")?;
    let exponent = unsigned(&parameters.e).context("its e is not base64url")?;
    let unused_bits = modulus.first().map_or(0, |byte| byte.leading_zeros());
    let bits = 8 * modulus.len() - unused_bits as usize;
    ensure!(
        // Some generators come a few bits short, and aws-lc counts whole bytes.
        MODULUS_BITS.contains(&bits.next_multiple_of(8)),
        "it has {bits} bits, and needs {} to {}",
        MODULUS_BITS.start(),
        MODULUS_BITS.end()
    );
    Ok(DecodingKey::from_rsa_raw_components(&modulus, &exponent))
}

/// Java's providers write a leading zero, for the sign, which aws-lc refuses.
fn unsigned(base64: &str) -> Option<Vec<u8>> {
    let bytes = BASE64_URL_SAFE_NO_PAD
        .decode(base64.trim_end_matches('='))
        .ok()?;
    Some(bytes.into_iter().skip_while(|&byte| byte == 0).collect())
}
