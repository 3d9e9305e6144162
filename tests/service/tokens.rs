use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::*;

pub const SECRET: &str = "0123456789abcdef0123456789abcdef";

pub fn file(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}

pub fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

pub fn claims(sub: &str, seconds_left: i64) -> Value {
    let exp = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64 + seconds_left;
    json!({"sub": sub, "aud": "meydan", "exp": exp})
}

pub fn with(mut claims: Value, name: &str, value: impl Into<Value>) -> Value {
    match value.into() {
        Value::Null => _ = claims.as_object_mut().unwrap().remove(name),
        value => claims[name] = value,
    }
    claims
}

pub fn sign_with_secret(secret: &[u8], claims: &Value) -> String {
    jsonwebtoken::encode(
        &Header::default(),
        claims,
        &EncodingKey::from_secret(secret).unwrap(),
    )
    .unwrap()
}

pub fn sign(claims: &Value) -> String {
    sign_with_secret(SECRET.as_bytes(), claims)
}

pub fn backend_token() -> String {
    sign(&with(
        claims("matchmaker", 600),
        "scope",
        "openid meydan.backend",
    ))
}

/// The reason for which a token is refused, or `ok`.
pub async fn judge(replica: &Replica, token: &str) -> String {
    match &*reason(replica.client().with_token(token).get("none").await) {
        "GAME_NOT_FOUND" => "ok".into(),
        refused => refused.into(),
    }
}

pub struct Signer {
    header: Header,
    key: EncodingKey,
    pub jwk: Jwk,
}

impl Signer {
    pub fn new(id: &str, algorithm: Algorithm) -> Signer {
        let generate = |kind| rcgen::KeyPair::generate_for(kind).unwrap();
        let derived = |key: EncodingKey| (Jwk::from_encoding_key(&key, algorithm).unwrap(), key);
        let (mut jwk, key) = match algorithm {
            Algorithm::RS256 | Algorithm::PS256 => derived(
                EncodingKey::from_rsa_pem(
                    generate(&rcgen::PKCS_RSA_SHA256).serialize_pem().as_bytes(),
                )
                .unwrap(),
            ),
            Algorithm::ES256 => derived(EncodingKey::from_ec_der(
                generate(&rcgen::PKCS_ECDSA_P256_SHA256).serialized_der(),
            )),
            _ => {
                let pair = generate(&rcgen::PKCS_ED25519);
                let x = BASE64_URL_SAFE_NO_PAD.encode(pair.public_key_raw());
                let jwk = serde_json::from_value(json!({"kty": "OKP", "crv": "Ed25519", "x": x}))
                    .unwrap();
                (jwk, EncodingKey::from_ed_der(pair.serialized_der()))
            }
        };
        jwk.common.key_id = Some(id.into());
        Signer {
            header: Header {
                kid: Some(id.into()),
                ..Header::new(algorithm)
            },
            key,
            jwk,
        }
    }

    pub fn sign(&self, claims: &Value) -> String {
        jsonwebtoken::encode(&self.header, claims, &self.key).unwrap()
    }

    fn token(&self) -> String {
        self.sign(&claims("ayşe", 600))
    }
}

#[tokio::test]
async fn a_token_needs_the_right_key_audience_issuer_and_time() {
    let secret = file(format!("{SECRET}\r\n"));
    let replica = Replica::start(&[
        "--jwt-secret-file",
        path(&secret),
        "--jwt-issuer",
        "id",
        "--log-level",
        "debug",
    ])
    .await;
    let good = || with(claims("ayşe", 600), "iss", "id");
    let body = sign(&good()).split('.').nth(1).unwrap().to_owned();
    let minted = meydan(&[
        "token",
        "--jwt-secret-file",
        path(&secret),
        "--player",
        "ayşe",
        "--jwt-issuer",
        "id",
    ])
    .finish();
    let table = [
        (
            "ok",
            String::from_utf8(minted.stdout).unwrap().trim().to_owned(),
        ),
        ("ok", sign(&with(good(), "aud", json!(["other", "meydan"])))),
        ("ok", sign(&with(good(), "exp", 1e300))),
        ("TOKEN_EXPIRED", sign(&with(claims("ayşe", 0), "iss", "id"))),
        (
            "BAD_TOKEN",
            sign_with_secret(b"another secret, of the same length", &good()),
        ),
        ("BAD_TOKEN", format!("eyJhbGciOiJub25lIn0.{body}.")),
        ("BAD_TOKEN", "junk".into()),
        ("BAD_TOKEN", sign(&with(good(), "aud", "other"))),
        ("BAD_TOKEN", sign(&with(good(), "iss", "other"))),
        ("BAD_TOKEN", sign(&with(good(), "nbf", u32::MAX))),
        ("BAD_TOKEN", sign(&with(good(), "sub", "a\nb"))),
    ];
    let lacking = ["sub", "exp", "aud", "iss"]
        .map(|claim| ("BAD_TOKEN", sign(&with(good(), claim, Value::Null))));
    for (expected, token) in table.into_iter().chain(lacking) {
        assert_eq!(judge(&replica, &token).await, expected, "{token}");
    }
    assert!(!replica.log().contains(&body) && !replica.log().contains(SECRET));
}

#[tokio::test]
async fn the_key_decides_the_algorithm() {
    let signers = [
        ("r", Algorithm::RS256),
        ("e", Algorithm::ES256),
        ("d", Algorithm::EdDSA),
    ]
    .map(|(id, a)| Signer::new(id, a));
    let symmetric = json!({"kty": "oct", "k": "c2VjcmV0"});
    let jwks = file(
        json!({"keys": [symmetric, {"kty": 5}, signers[0].jwk, signers[1].jwk, signers[2].jwk]})
            .to_string(),
    );
    let replica = Replica::start(&["--jwks", path(&jwks)]).await;
    for signer in &signers {
        assert_eq!(judge(&replica, &signer.token()).await, "ok");
    }
    let [mut rsa, ..] = signers;
    rsa.header.alg = Algorithm::PS256;
    for token in [
        rsa.token(),
        sign_with_secret(b"secret", &claims("ayşe", 600)),
        Signer::new("e", Algorithm::ES256).token(),
    ] {
        assert_eq!(judge(&replica, &token).await, "BAD_TOKEN");
    }
}

#[tokio::test]
async fn odd_keys_work_and_each_unusable_one_is_logged_with_its_cause() {
    let pss = Signer::new("pss", Algorithm::PS256);
    let signed = Signer::new("signed", Algorithm::RS256);
    let rsa = with(json!(signed.jwk), "alg", Value::Null);
    let modulus = BASE64_URL_SAFE_NO_PAD
        .decode(rsa["n"].as_str().unwrap())
        .unwrap();
    let with_modulus = |bytes: &[u8]| with(rsa.clone(), "n", BASE64_URL_SAFE_NO_PAD.encode(bytes));
    let unusable = [
        (with(rsa.clone(), "use", "enc"), "not signing"),
        (
            with(rsa.clone(), "key_ops", json!(["encrypt"])),
            "without verify",
        ),
        (with(rsa.clone(), "alg", "ES256"), "its alg is \"ES256\""),
        (with_modulus(&modulus[..128]), "it has 1024 bits"),
        (json!({"kty": "oct", "k": "c2VjcmV0"}), "shared secret"),
    ];
    let mut keys: Vec<&Value> = unusable.iter().map(|(key, _)| key).collect();
    let usable = [
        with(json!(pss.jwk), "key_ops", json!(["verify"])),
        with_modulus(&[&[0], &modulus[..]].concat()),
    ];
    keys.extend(&usable);
    let jwks = file(json!({"keys": keys}).to_string());

    let replica = Replica::start(&["--jwks", path(&jwks)]).await;
    assert_eq!(judge(&replica, &pss.token()).await, "ok");
    assert_eq!(judge(&replica, &signed.token()).await, "ok");
    let log = replica.log();
    let left_out: Vec<&str> = log
        .lines()
        .filter(|line| line.contains("is left out"))
        .collect();
    assert_eq!(left_out.len(), unusable.len(), "{log}");
    for (line, (_, cause)) in left_out.iter().zip(&unusable) {
        assert!(line.contains(cause), "{line}");
    }
    assert!(!log.contains("c2VjcmV0"));
}

#[tokio::test]
async fn the_flags_grant_no_role_but_backend() {
    let secret = file(SECRET);
    let replica = Replica::start(&["--jwt-secret-file", path(&secret)]).await;
    replica
        .client()
        .with_token(&backend_token())
        .create(mangala("g"))
        .await;
    let scope = "meydan.read meydan.arbiter meydan.feeds read arbiter feeds backend";
    let token = sign(&with(
        with(claims("can", 600), "scope", scope),
        "roles",
        json!(["backend"]),
    ));
    assert_eq!(
        reason(replica.client().with_token(&token).get("g").await),
        "NOT_SEATED"
    );
    let listed = with(claims("can", 600), "scope", json!(["meydan.backend"]));
    assert_eq!(judge(&replica, &sign(&listed)).await, "BAD_TOKEN");
}

#[tokio::test]
async fn keys_at_a_url_rotate_without_a_restart() {
    let (old, new) = (
        Signer::new("old", Algorithm::ES256),
        Signer::new("new", Algorithm::EdDSA),
    );
    let published = Arc::new(Mutex::new(json!({"keys": [old.jwk]}).to_string()));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (url, served) = (
        format!("http://{}/jwks", listener.local_addr().unwrap()),
        published.clone(),
    );
    tokio::spawn(async move {
        while let Ok((mut socket, _)) = listener.accept().await {
            let _ = socket.read(&mut [0; 4096]).await;
            let response = format!(
                "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{}",
                served.lock().unwrap()
            );
            let _ = socket.write_all(response.as_bytes()).await;
        }
    });
    let on_demand = Replica::start(&["--jwks", &url, "--key-refresh", "1h"]).await;
    let regular = Replica::start(&["--jwks", &url, "--key-refresh", "100ms"]).await;
    let old_token = old.token();
    assert_eq!(judge(&regular, &old_token).await, "ok");

    *published.lock().unwrap() = "not json".into();
    regular.await_log("keeping the old token keys").await;
    assert_eq!(judge(&regular, &old.token()).await, "ok");

    *published.lock().unwrap() = json!({"keys": [new.jwk]}).to_string();
    assert_eq!(judge(&on_demand, &new.token()).await, "ok");
    until("the withdrawn key's token is refused", async || {
        judge(&regular, &old_token).await == "BAD_TOKEN"
    })
    .await;
}

#[tokio::test]
async fn keys_from_the_jwks_flag_grant_no_role_and_a_secret_beside_them_does() {
    let provider = Signer::new("key", Algorithm::ES256);
    let (jwks, secret) = (
        file(json!({"keys": [provider.jwk]}).to_string()),
        file(SECRET),
    );
    let replica =
        Replica::start(&["--jwks", path(&jwks), "--jwt-secret-file", path(&secret)]).await;
    let backend = replica.client().with_token(&backend_token());
    backend.create(mangala("g")).await;

    let token = provider.sign(&with(claims("ayşe", 600), "scope", "meydan.backend"));
    let player = replica.client().with_token(&token);
    assert_eq!(reason(player.resign("g", "bora").await), "FORBIDDEN");
    player.resign("g", "ayşe").await.unwrap();
}

#[tokio::test]
async fn the_header_may_say_ed25519_and_may_not_name_another_purpose() {
    let signer = Signer::new("key", Algorithm::EdDSA);
    let jwks = file(json!({"keys": [with(json!(signer.jwk), "alg", "Ed25519")]}).to_string());
    let replica = Replica::start(&["--jwks", path(&jwks)]).await;
    let good = claims("ayşe", 600);
    let log_out = json!({"http://schemas.openid.net/event/backchannel-logout": {}});
    for (header, claims, expected) in [
        (json!({"alg": "Ed25519"}), &good, "ok"),
        (
            json!({"alg": "EdDSA", "typ": "application/AT+JWT"}),
            &good,
            "ok",
        ),
        (
            json!({"alg": "EdDSA", "typ": "logout+jwt"}),
            &good,
            "BAD_TOKEN",
        ),
        (
            json!({"alg": "EdDSA", "typ": "application/secevent+JWT"}),
            &good,
            "BAD_TOKEN",
        ),
        (
            json!({"alg": "EdDSA", "crit": ["new"], "new": 1}),
            &good,
            "BAD_TOKEN",
        ),
        (
            json!({"alg": "EdDSA"}),
            &with(good.clone(), "events", log_out),
            "BAD_TOKEN",
        ),
        (
            json!({"alg": "EdDSA"}),
            &with(good.clone(), "nbf", "soon"),
            "BAD_TOKEN",
        ),
    ] {
        let message = [&header, claims]
            .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()))
            .join(".");
        let signature =
            jsonwebtoken::crypto::sign(message.as_bytes(), &signer.key, Algorithm::EdDSA).unwrap();
        assert_eq!(
            judge(&replica, &format!("{message}.{signature}")).await,
            expected,
            "{header} {claims}"
        );
    }
}
