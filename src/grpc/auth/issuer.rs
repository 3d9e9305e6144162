//! What one issuer's tokens mean, once their signature is known to be good.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::caller::Agent;
use super::claims::{Claim, identifier, strings, words};
use super::source::{KeySource, Location};
use super::{Caller, Holder, Role};
use crate::table::{PlayerId, Time};

const BACKEND_SCOPE: &str = "meydan.backend";
/// For `nbf` only, which issuers often set to their own now.
const CLOCK_SKEW: Duration = Duration::from_secs(5);
/// Where providers name a service whose token has no `sub`.
const SERVICE_CLAIMS: [&str; 4] = ["client_id", "azp", "appid", "cid"];

pub(crate) struct Issuer {
    pub(super) name: Option<String>,
    /// It reads any `iss` unless it has a name, and its claims have fixed types.
    pub(super) is_from_flags: bool,
    pub(super) keys: KeySource,
    /// Empty for any.
    pub(super) audiences: Vec<String>,
    pub(super) audience_claim: Claim,
    pub(super) has_players: bool,
    pub(super) player_claim: Claim,
    pub(super) player_prefix: String,
    /// The prefixes of other issuers that begin with this one's.
    pub(super) foreign_prefixes: Vec<String>,
    pub(super) grants: Option<Grants>,
}

pub(super) struct Grants {
    pub claim: Claim,
    pub values: BTreeMap<Role, Vec<String>>,
}

/// The flags that stand for an issuer with a secret, one with public keys, or both.
pub(crate) struct FlagSettings {
    pub secret_file: Option<PathBuf>,
    pub jwks: Option<String>,
    pub audience: String,
    pub issuer: Option<String>,
}

/// Why a token is refused.
#[derive(Debug, thiserror::Error)]
#[error("{summary}: {detail}")]
pub(crate) struct Rejection {
    /// All that the caller is told.
    pub(super) summary: &'static str,
    detail: String,
}

impl Rejection {
    pub(super) fn new(summary: &'static str, detail: impl ToString) -> Rejection {
        let detail = detail.to_string();
        Rejection { summary, detail }
    }
}

impl Issuer {
    pub fn from_flags(flags: FlagSettings) -> Vec<Issuer> {
        let secret = flags.secret_file.map(|path| KeySource {
            setting: "--jwt-secret-file".into(),
            location: Location::SecretFile(path),
        });
        let jwks = flags.jwks.map(|location| KeySource {
            setting: "--jwks".into(),
            location: Location::of_jwks(&location, "".as_ref()),
        });
        let issuer = |keys: KeySource| Issuer {
            name: flags.issuer.clone(),
            is_from_flags: true,
            audiences: vec![flags.audience.clone()],
            audience_claim: Claim::named("aud"),
            has_players: true,
            player_claim: Claim::named("sub"),
            player_prefix: String::new(),
            foreign_prefixes: Vec::new(),
            // Many providers give a player any scope that the app asks for.
            grants: (!keys.is_jwks()).then(|| Grants {
                claim: Claim::named("scope"),
                values: [(Role::Backend, vec![BACKEND_SCOPE.into()])].into(),
            }),
            keys,
        };
        secret.into_iter().chain(jwks).map(issuer).collect()
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// `None` if it has only public keys.
    pub fn secret(&self) -> Option<anyhow::Result<Vec<u8>>> {
        self.keys.secret()
    }

    /// Whether a token with that `iss` is this issuer's to judge.
    pub(super) fn answers_for(&self, iss: &Value) -> bool {
        self.is_from_flags || *iss == json!(self.name)
    }

    pub(super) fn judge(&self, claims: &Value) -> Result<Caller, Rejection> {
        if self.is_from_flags {
            self.check_fixed_claims(claims)?;
        }
        let Some(exp) = claims["exp"].as_f64() else {
            let detail = format!("its exp is {}", claims["exp"]);
            return Err(Rejection::new("the token has no time of expiry", detail));
        };
        check_start(&claims["nbf"])?;
        self.check_audience(claims)?;
        let roles = self.roles_in(claims);
        let holder = if roles.is_empty() {
            Holder::Player(self.player_in(claims)?)
        } else {
            Holder::Agent(Arc::new(Agent {
                roles,
                subject: self.subject_in(claims),
                issuer: claims["iss"].as_str().map(Into::into),
            }))
        };
        let expires = Some(time_of(exp));
        Ok(Caller { holder, expires })
    }

    fn check_fixed_claims(&self, claims: &Value) -> Result<(), Rejection> {
        let (sub, scope, iss) = (&claims["sub"], &claims["scope"], &claims["iss"]);
        if !sub.is_string() || !(scope.is_string() || scope.is_null()) {
            let summary = "the token needs a sub, and any scope, as strings";
            let detail = format!("they are {sub} and {scope}; --auth-config takes other forms");
            return Err(Rejection::new(summary, detail));
        }
        match &self.name {
            Some(name) if !strings(iss).contains(&name.as_str()) => {
                let detail = format!("its iss is {iss}, and must be {name:?}");
                Err(Rejection::new("the token is from another issuer", detail))
            }
            _ => Ok(()),
        }
    }

    fn check_audience(&self, claims: &Value) -> Result<(), Rejection> {
        let (claim, wanted) = (&self.audience_claim, &self.audiences);
        let found = claim.of(claims);
        let is_named = |audience: &String| strings(found).contains(&audience.as_str());
        if wanted.is_empty() || wanted.iter().any(is_named) {
            return Ok(());
        }
        let detail = format!("its {claim} is {found}, and must be one of {wanted:?}");
        Err(Rejection::new("the token is for another audience", detail))
    }

    fn roles_in(&self, claims: &Value) -> Vec<Role> {
        let Some(Grants { claim, values }) = &self.grants else {
            return Vec::new();
        };
        let held = words(claim.of(claims));
        let is_held = |value: &String| held.contains(&value.as_str());
        let granted = values
            .iter()
            .filter(|(_, values)| values.iter().any(is_held));
        granted.map(|(&role, _)| role).collect()
    }

    fn subject_in(&self, claims: &Value) -> Option<String> {
        let named = [self.player_claim.of(claims), &claims["sub"]];
        let services = SERVICE_CLAIMS.map(|name| &claims[name]);
        named.into_iter().chain(services).find_map(identifier)
    }

    fn player_in(&self, claims: &Value) -> Result<PlayerId, Rejection> {
        if !self.has_players {
            let summary = "the token has no role, and its issuer has no players";
            return Err(Rejection::new(summary, self.describe_roles_in(claims)));
        }
        let (claim, found) = (&self.player_claim, self.player_claim.of(claims));
        let invalid = |problem: &dyn std::fmt::Display| {
            let detail = format!("its {claim} is {found}, which {problem}");
            Rejection::new("the token names no valid player", detail)
        };
        let id = identifier(found).ok_or_else(|| invalid(&"is no text or whole number"))?;
        let id = format!("{}{id}", self.player_prefix);
        let is_foreign = |prefix: &&String| id.starts_with(*prefix);
        if let Some(prefix) = self.foreign_prefixes.iter().find(is_foreign) {
            let detail = format!("{id:?} begins with that issuer's prefix {prefix:?}");
            return Err(Rejection::new(
                "the token names another issuer's player",
                detail,
            ));
        }
        PlayerId::new(&id).map_err(|problem| invalid(&problem))
    }

    /// Why the claims grant no role.
    pub(super) fn describe_roles_in(&self, claims: &Value) -> String {
        let Some(Grants { claim, values }) = &self.grants else {
            return match self.is_from_flags {
                true => {
                    "keys from --jwks grant no role. Add --jwt-secret-file, or use --auth-config"
                }
                false => "its issuer grants no roles",
            }
            .into();
        };
        let granting: Vec<&String> = values.values().flatten().collect();
        let found = claim.of(claims);
        format!("its {claim} is {found}, and a role needs one of {granting:?}")
    }
}

fn check_start(nbf: &Value) -> Result<(), Rejection> {
    let has_come = |seconds| time_of(seconds) <= Time::of_this_machine() + CLOCK_SKEW;
    match nbf.is_null() || nbf.as_f64().is_some_and(has_come) {
        true => Ok(()),
        false => Err(Rejection::new(
            "the token is not valid yet",
            format!("its nbf is {nbf}"),
        )),
    }
}

fn time_of(seconds: f64) -> Time {
    Time((seconds * 1e6) as u64)
}
