//! `--auth-config`.

use jsonwebtoken::Algorithm;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::start::refusal_of;
use crate::support::*;
use crate::tokens::{SECRET, Signer, claims, judge, sign, sign_with_secret, with};

/// The file, in a folder with [`SECRET`] as `secret`.
pub struct AuthConfig {
    folder: TempDir,
    path: String,
}

impl AuthConfig {
    pub fn new(text: impl AsRef<[u8]>) -> AuthConfig {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("auth.toml").to_str().unwrap().into();
        AuthConfig { folder, path }
            .beside("auth.toml", text)
            .beside("secret", SECRET)
    }

    /// It takes the tokens that the flags take, and those of [`role_token`].
    pub fn with_every_role() -> AuthConfig {
        AuthConfig::new(
            r#"[[issuer]]
            secret_file = "secret"
            audience = "meydan"
            roles_claim = "scope"
            roles = { backend = ["meydan.backend"], arbiter = ["arbiter"], read = ["read"], feeds = ["feeds"] }"#,
        )
    }

    pub fn beside(self, name: &str, contents: impl AsRef<[u8]>) -> AuthConfig {
        std::fs::write(self.folder.path().join(name), contents).unwrap();
        self
    }

    pub fn flag(&self) -> [&str; 2] {
        ["--auth-config", &self.path]
    }
}

pub fn role_token(roles: &str) -> String {
    sign(&with(claims("desk", 600), "scope", roles))
}

#[tokio::test]
async fn one_issuers_key_never_vouches_for_anothers_token() {
    const OTHER_SECRET: &str = "another secret, of the same length";
    let provider = Signer::new("key", Algorithm::ES256);
    let config = AuthConfig::new(
        r#"issuer = [
            { name = "provider", jwks = "jwks", audience = "meydan", player_prefix = "p:" },
            { name = "studio", secret_file = "secret", audience = "meydan", player_prefix = "s:" },
            { secret_file = "other", audience = "meydan" },
        ]"#,
    )
    .beside("jwks", json!({"keys": [provider.jwk]}).to_string())
    .beside("other", OTHER_SECRET);
    let replica = Replica::start(&config.flag()).await;
    for (owner, iss) in [
        json!("provider"),
        json!("studio"),
        Value::Null,
        json!("stranger"),
        json!(["studio"]),
    ]
    .into_iter()
    .enumerate()
    {
        let claims = with(claims("ayşe", 600), "iss", iss);
        let tokens = [
            provider.sign(&claims),
            sign(&claims),
            sign_with_secret(OTHER_SECRET.as_bytes(), &claims),
        ];
        for (signer, token) in tokens.iter().enumerate() {
            let expected = if signer == owner { "ok" } else { "BAD_TOKEN" };
            assert_eq!(
                judge(&replica, token).await,
                expected,
                "key {signer}: {claims}"
            );
        }
    }
}

#[tokio::test]
async fn prefixes_keep_issuers_players_apart_and_a_role_holds_only_for_its_issuer() {
    let config = AuthConfig::new(
        r#"[[issuer]]
        name = "plain"
        secret_file = "secret"
        audience = "meydan"
        roles_claim = "roles"
        [[issuer]]
        name = "prefixed"
        secret_file = "secret"
        audience = "meydan"
        player_prefix = "p:"
        [[issuer]]
        name = "staff"
        secret_file = "secret"
        audience = "meydan"
        players = false
        roles_claim = "roles"
        roles.backend = ["admin"]"#,
    );
    let replica = Replica::start(&config.flag()).await;
    let from = |iss, sub| with(claims(sub, 600), "iss", iss);
    let admin = |iss| with(from(iss, "desk"), "roles", json!(["admin"]));
    let client = |claims: Value| replica.client().with_token(&sign(&claims));
    let mut game = mangala("g");
    game.seats[0].occupant = Some(meydan::v1::seat::Occupant::PlayerId("p:7".into()));
    client(with(admin("staff"), "sub", Value::Null))
        .create(game)
        .await;

    client(from("prefixed", "7")).get("g").await.unwrap();
    client(with(from("prefixed", ""), "sub", 7))
        .get("g")
        .await
        .unwrap();
    for (claims, expected) in [
        (from("plain", "7"), "NOT_SEATED"),
        (from("plain", "p:7"), "BAD_TOKEN"),
        (from("prefixed", "bora"), "NOT_SEATED"),
        (from("staff", "bora"), "BAD_TOKEN"),
        (admin("plain"), "NOT_SEATED"),
    ] {
        assert_eq!(
            reason(client(claims.clone()).get("g").await),
            expected,
            "{claims}"
        );
    }
}

#[tokio::test]
async fn issuers_share_their_players_only_if_both_say_so() {
    let config = |first, second| {
        let issuer = |name, line| {
            format!(
                "[[issuer]]\nname = '{name}'\nsecret_file = 'secret'\nany_audience = true\n{line}\n"
            )
        };
        AuthConfig::new(issuer("a", first) + &issuer("b", second))
    };
    const WRITTEN: &str = "player_prefix = ''";
    for (first, second) in [("", ""), (WRITTEN, ""), ("", WRITTEN)] {
        let message = refusal_of(&config(first, second).flag(), &[]);
        assert!(
            message.contains("line 7, name: this issuer could speak for"),
            "{message}"
        );
    }
    Replica::start(&config(WRITTEN, WRITTEN).flag()).await;
}

#[test]
fn a_mistake_in_the_file_stops_start_up_with_its_key_and_line() {
    let good = "[[issuer]]\nsecret_file = 'secret'\naudience = 'meydan'\n";
    let then = |lines: &str| format!("{good}{lines}");
    for (text, expected) in [
        (then("audiance = 'x'"), "line 4, audiance: unknown field"),
        (then("Audience = 'x'"), "line 4, Audience: unknown field"),
        (then("oauth2 = true"), "line 4: unknown field `oauth2`"),
        (then("players = 'no'"), "line 4, players: invalid type"),
        (then("name = 'id '"), "line 4, name: must not be empty, or"),
        (then("audience = 'x'"), "line 4, audience: duplicate key"),
        (
            then("jwks = 'keys'"),
            "line 2, secret_file: cannot be given with jwks",
        ),
        (
            then("any_audience = true"),
            "line 3, audience: cannot be given with any_audience",
        ),
        (
            then("players = false"),
            "line 4, players: an issuer without players needs",
        ),
        (
            then("player_claim = '/a//b'"),
            "line 4, player_claim: must be a claim's name",
        ),
        (
            then("player_prefix = \"\\n\""),
            "line 4, player_prefix: with it",
        ),
        (
            then("[issuer.roles]\nread = ['r']"),
            "line 1, [[issuer]]: needs roles_claim",
        ),
        (
            then("roles_claim = 'r'\n[issuer.roles]\nadmin = ['a']"),
            "line 6, admin: unknown variant",
        ),
        (
            then(good),
            "line 4, [[issuer]]: only one issuer may leave out name",
        ),
        (
            then("name = 'a'\n").repeat(2),
            "line 8, name: an earlier issuer has this name",
        ),
        (then(&format!("secret = {SECRET}")), "line 4, secret: "),
        (then(SECRET), "line 4"),
        (good.replace("'secret'", "'none'"), "line 2, secret_file: "),
        (good.replace("secret_file", "jwks"), "line 2, jwks: "),
        (good.replace("[[issuer]]", "[issuer]"), "line 1, [issuer]: "),
        (
            "[[issuer]]\naudience = 'a'".into(),
            "line 1, [[issuer]]: needs jwks or secret_file",
        ),
        (
            "[[issuer]]\njwks = 'a'".into(),
            "line 1, [[issuer]]: needs audience",
        ),
        (String::new(), "it needs 1 to 64 of [[issuer]]"),
    ] {
        let message = refusal_of(&AuthConfig::new(&text).flag(), &[]);
        assert!(message.contains(expected), "{text}\n{message}");
        assert!(
            !message.contains(SECRET) && message.lines().count() == 1,
            "{message}"
        );
    }
    let config = AuthConfig::new(good);
    for flag in [
        "--jwt-secret-file",
        "--jwks",
        "--jwt-audience",
        "--jwt-issuer",
    ] {
        let message = refusal_of(&[config.flag(), [flag, "x"]].concat(), &[]);
        assert!(
            message.contains(flag) && message.contains("--auth-config"),
            "{message}"
        );
    }
}

#[tokio::test]
async fn a_file_saved_on_windows_reads_the_same() {
    let text = "\u{feff}[[issuer]]\r\nsecret_file = 'secret'\r\naudience = 'meydan'\r\n";
    let replica = Replica::start(&AuthConfig::new(text).flag()).await;
    assert_eq!(judge(&replica, &sign(&claims("ayşe", 600))).await, "ok");
}
