//! The recipes of `docs/identity.md`, with tokens in the shapes that their providers document.

use jsonwebtoken::Algorithm;
use serde_json::{Value, json};

use crate::issuers::AuthConfig;
use crate::minting::{explain, mint};
use crate::support::*;
use crate::tokens::{SECRET, Signer, claims, judge, sign, with};

/// The first TOML after that heading, with the signer's key in place of the provider's.
fn recipe(heading: &str, signer: &Signer) -> AuthConfig {
    let (_, section) = include_str!("../../docs/identity.md")
        .split_once(heading)
        .unwrap();
    let (_, block) = section.split_once("```toml\n").unwrap();
    let lines = block.lines().take_while(|&line| line != "```");
    let local = lines.map(|line| match line.starts_with("jwks = ") {
        true => "jwks = 'jwks'",
        false => line,
    });
    // Entra's keys name no algorithm.
    let key = with(json!(signer.jwk), "alg", Value::Null);
    AuthConfig::new(local.collect::<Vec<_>>().join("\n"))
        .beside("jwks", json!({"keys": [key]}).to_string())
        .beside("nakama-session-key", SECRET)
        .beside("jwt-secret", SECRET)
}

/// Each case is what its token has besides `common`, and the first line of `--explain`.
async fn assert_recipe<const N: usize>(provider: &str, common: Value, cases: [(Value, &str); N]) {
    let signer = Signer::new("key", Algorithm::RS256);
    let config = recipe(&format!("### {provider}\n"), &signer);
    let replica = Replica::start(&config.flag()).await;
    for (mut payload, expected) in cases {
        for (name, value) in common.as_object().unwrap() {
            payload
                .as_object_mut()
                .unwrap()
                .entry(name)
                .or_insert(value.clone());
        }
        payload["exp"] = claims("", 600)["exp"].take();
        let token = match provider {
            "Nakama" => sign(&payload),
            _ => signer.sign(&payload),
        };
        let explanation = explain(&config.flag(), &token);
        assert!(
            explanation.starts_with(expected),
            "{payload}\n{explanation}"
        );
        let answer = match expected {
            "roles feeds" => "FORBIDDEN",
            _ if expected.starts_with("refused") => "BAD_TOKEN",
            _ => "ok",
        };
        assert_eq!(judge(&replica, &token).await, answer, "{payload}");
    }
}

#[tokio::test]
async fn the_first_example_takes_a_player_and_mints_each_role() {
    let signer = Signer::new("key", Algorithm::RS256);
    let config = recipe("# Identity and roles", &signer);
    let replica = Replica::start(&config.flag()).await;
    let player = with(claims("ayşe", 600), "aud", "my-project");
    let player = with(player, "iss", "https://securetoken.google.com/my-project");
    assert_eq!(judge(&replica, &signer.sign(&player)).await, "ok");
    for role in ["backend", "arbiter", "read", "feeds"] {
        let token = mint(&config.flag(), &["--role", role]);
        let expected = format!("roles {role} subject {role} issuer studio");
        assert!(explain(&config.flag(), &token).starts_with(&expected));
    }
}

#[tokio::test]
async fn auth0() {
    let common = json!({
        "iss": "https://my-tenant.eu.auth0.com/",
        "aud": ["https://meydan.example", "https://my-tenant.eu.auth0.com/userinfo"],
        "sub": "google-oauth2|1034", "azp": "app", "scope": "openid profile", "permissions": [],
    });
    let machine = json!({
        "sub": "m2m@clients", "aud": "https://meydan.example", "gty": "client-credentials",
        "scope": "games:admin", "permissions": ["games:admin"],
    });
    assert_recipe(
        "Auth0",
        common,
        [
            (json!({}), "player google-oauth2|1034"),
            (
                json!({"scope": "openid games:admin meydan.backend"}),
                "player google-oauth2|1034",
            ),
            (json!({"permissions": ["games:read"]}), "roles read"),
            (machine, "roles backend subject m2m@clients"),
            (
                json!({"aud": "app"}),
                "refused the token is for another audience",
            ),
            (
                json!({"iss": "https://my-tenant.eu.auth0.com"}),
                "refused the token is from an unknown issuer",
            ),
        ],
    )
    .await;
}

#[tokio::test]
async fn cognito() {
    let common = json!({
        "iss": "https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_Example",
        "sub": "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee", "token_use": "access", "version": 2,
    });
    let user = |client| json!({"client_id": client, "scope": "aws.cognito.signin.user.admin", "username": "ayşe"});
    let machine = json!({"sub": "backends-client-id", "client_id": "backends-client-id", "scope": "other/read meydan/backend"});
    assert_recipe(
        "Cognito",
        common,
        [
            (user("players-client-id"), "player aaaaaaaa-"),
            (
                with(
                    user("players-client-id"),
                    "iss",
                    "https://issuer-cognito-idp.eu-west-1.amazonaws.com/eu-west-1_Example",
                ),
                "player aaaaaaaa-",
            ),
            (machine, "roles backend subject backends-client-id"),
            (
                user("another-app"),
                "refused the token is for another audience",
            ),
            (
                json!({"token_use": "id", "aud": "players-client-id"}),
                "refused the token is for another audience",
            ),
        ],
    )
    .await;
}

#[tokio::test]
async fn firebase() {
    let common = json!({
        "iss": "https://securetoken.google.com/my-project", "aud": "my-project",
        "sub": "W0bUyGBF", "user_id": "W0bUyGBF", "auth_time": 1_700_000_000,
        "firebase": {"identities": {}, "sign_in_provider": "anonymous"},
    });
    assert_recipe(
        "Firebase",
        common,
        [
            (json!({}), "player W0bUyGBF"),
            (
                json!({"meydan": ["arbiter"]}),
                "roles arbiter subject W0bUyGBF",
            ),
            (json!({"meydan": ["backend"]}), "player W0bUyGBF"),
            (
                json!({"aud": "their-project"}),
                "refused the token is for another audience",
            ),
        ],
    )
    .await;
}

#[tokio::test]
async fn entra() {
    let common = json!({
        "iss": "https://login.microsoftonline.com/my-tenant-id/v2.0", "aud": "my-api-client-id",
        "sub": "pairwise", "oid": "690222be", "tid": "my-tenant-id", "azp": "app", "ver": "2.0",
    });
    let groups = vec!["00000000-0000-0000-0000-000000000000"; 200];
    assert_recipe(
        "Entra",
        common,
        [
            (
                json!({"scp": "Games.Play Games.Admin", "groups": groups}),
                "player 690222be",
            ),
            (
                json!({"roles": ["Games.Admin"]}),
                "roles backend subject 690222be",
            ),
            (json!({"roles": ["Games.Feeds"]}), "roles feeds"),
            (
                json!({"iss": "https://sts.windows.net/my-tenant-id/"}),
                "refused the token is from an unknown issuer",
            ),
        ],
    )
    .await;
}

#[tokio::test]
async fn keycloak() {
    let common = json!({
        "iss": "https://id.example/realms/games", "aud": ["meydan", "account"], "typ": "Bearer",
        "azp": "matchmaker", "scope": "profile email meydan-backend",
        "realm_access": {"roles": ["offline_access", "default-roles-games"]},
        "resource_access": {"account": {"roles": ["manage-account"]}},
    });
    let holding = |role| json!({"realm_access": {"roles": ["offline_access", role]}});
    assert_recipe(
        "Keycloak",
        common,
        [
            (json!({"sub": "f:1"}), "player f:1"),
            (
                with(holding("meydan-arbiter"), "sub", "f:1"),
                "roles arbiter subject f:1",
            ),
            (
                holding("meydan-backend"),
                "roles backend subject matchmaker",
            ),
            (json!({}), "refused the token names no valid player"),
            (
                json!({"sub": "f:1", "aud": "account"}),
                "refused the token is for another audience",
            ),
        ],
    )
    .await;
}

#[tokio::test]
async fn nakama() {
    let common = json!({"tid": "0b1c", "uid": "3f2a", "usn": "ayşe", "iat": 1_700_000_000});
    assert_recipe(
        "Nakama",
        common,
        [
            (json!({}), "player 3f2a"),
            (json!({"vrs": {"scope": "meydan.backend"}}), "player 3f2a"),
            (
                json!({"iss": "nakama"}),
                "refused the token is from an unknown issuer",
            ),
        ],
    )
    .await;
}
