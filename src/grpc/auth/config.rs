//! Reads the file that `--auth-config` names.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, anyhow};
use serde::Deserialize;
use toml::Spanned;

use super::claims::Claim;
use super::issuer::Grants;
use super::source::{KeySource, Location};
use super::{Issuer, Role};
use crate::files;
use crate::table::PlayerId;

const MOST_BYTES: usize = 1 << 20;
const MOST_ISSUERS: usize = 64;
const SHARED_PLAYERS: &str = "this issuer could speak for an earlier one's players. Give it a \
    player_prefix of its own, or players = false. If they are the same people, write \
    player_prefix = \"\" in both";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    issuer: Vec<Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: Option<Spanned<Text>>,
    jwks: Option<Spanned<Text>>,
    secret_file: Option<Spanned<Text>>,
    audience: Option<Spanned<Texts>>,
    #[serde(default)]
    any_audience: bool,
    audience_claim: Option<Spanned<Claim>>,
    player_claim: Option<Claim>,
    player_prefix: Option<Spanned<String>>,
    players: Option<Spanned<bool>>,
    roles_claim: Option<Claim>,
    #[serde(default)]
    roles: BTreeMap<Role, Texts>,
}

/// A stray space would make it match nothing, without a word.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Text(String);

impl TryFrom<String> for Text {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Text, Self::Error> {
        if text.is_empty() || text.trim() != text {
            return Err("must not be empty, or begin or end with a space");
        }
        Ok(Text(text))
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
#[serde(expecting = "must be text or a list of it, not empty and with no space at either end")]
enum Texts {
    One(Text),
    List(Vec<Text>),
}

impl Texts {
    fn into_strings(self) -> Vec<String> {
        match self {
            Texts::One(text) => vec![text.0],
            Texts::List(list) => list.into_iter().map(|text| text.0).collect(),
        }
    }
}

struct Mistake {
    span: Range<usize>,
    problem: String,
}

fn mistake<T>(span: Range<usize>, problem: impl Into<String>) -> Result<T, Mistake> {
    let problem = problem.into();
    Err(Mistake { span, problem })
}

struct Document<'a> {
    path: &'a Path,
    text: &'a str,
}

pub(crate) fn read_issuers(path: &Path) -> anyhow::Result<Vec<Issuer>> {
    let bytes = files::read(path, MOST_BYTES).context("--auth-config")?;
    let text = &files::decode_text(&bytes).with_context(|| format!("--auth-config {path:?}"))?;
    let document = Document { path, text };
    let explain = |Mistake { span, problem }| anyhow!("{}: {problem}", document.place_of(&span));
    document.issuers().map_err(explain)
}

impl Document<'_> {
    fn issuers(&self) -> Result<Vec<Issuer>, Mistake> {
        // The parser's full message quotes the line, which by mistake may hold a secret.
        let file: File = toml::from_str(self.text)
            .or_else(|error| mistake(error.span().unwrap_or_default(), error.message()))?;
        if !(1..=MOST_ISSUERS).contains(&file.issuer.len()) {
            return mistake(0..0, format!("it needs 1 to {MOST_ISSUERS} of [[issuer]]"));
        }
        let mut issuers: Vec<Issuer> = Vec::new();
        let mut is_prefix_written = Vec::new();
        for entry in file.issuer {
            let has_prefix = entry.get_ref().player_prefix.is_some();
            let name = entry.get_ref().name.as_ref();
            let name_span = name.map_or(entry.span(), Spanned::span);
            let issuer = self.issuer(entry)?;
            if issuers.iter().any(|earlier| earlier.name == issuer.name) {
                return match issuer.name {
                    Some(_) => mistake(name_span, "an earlier issuer has this name"),
                    None => mistake(name_span, "only one issuer may leave out name"),
                };
            }
            let shares_players_unasked = |(earlier, &is_written): (&Issuer, &bool)| {
                let have_players = earlier.has_players && issuer.has_players;
                have_players
                    && earlier.player_prefix == issuer.player_prefix
                    && !(is_written && has_prefix)
            };
            if issuers
                .iter()
                .zip(&is_prefix_written)
                .any(shares_players_unasked)
            {
                return mistake(name_span, SHARED_PLAYERS);
            }
            is_prefix_written.push(has_prefix);
            issuers.push(issuer);
        }
        keep_players_apart(&mut issuers);
        Ok(issuers)
    }

    fn issuer(&self, entry: Spanned<Entry>) -> Result<Issuer, Mistake> {
        let (header, entry) = (entry.span(), entry.into_inner());
        let keys = self.keys(&header, entry.jwks, entry.secret_file)?;
        let audiences = audiences(&header, entry.audience, entry.any_audience)?;
        if let Some(claim) = entry.audience_claim.as_ref().filter(|_| entry.any_audience) {
            return mistake(claim.span(), "has no use with any_audience");
        }
        let grants = grants(&header, entry.roles_claim, entry.roles)?;
        let without_players = entry.players.filter(|players| !players.get_ref());
        if let Some(players) = without_players.as_ref().filter(|_| grants.is_none()) {
            let problem = "an issuer without players needs [issuer.roles], or it admits nobody";
            return mistake(players.span(), problem);
        }
        let audience_claim = entry.audience_claim.map(Spanned::into_inner);
        Ok(Issuer {
            name: entry.name.map(|name| name.into_inner().0),
            is_from_flags: false,
            keys,
            audiences,
            audience_claim: audience_claim.unwrap_or(Claim::named("aud")),
            has_players: without_players.is_none(),
            player_claim: entry.player_claim.unwrap_or(Claim::named("sub")),
            player_prefix: player_prefix(entry.player_prefix)?,
            foreign_prefixes: Vec::new(),
            grants,
        })
    }

    fn keys(
        &self,
        header: &Range<usize>,
        jwks: Option<Spanned<Text>>,
        secret_file: Option<Spanned<Text>>,
    ) -> Result<KeySource, Mistake> {
        let folder = self.path.parent().unwrap_or("".as_ref());
        let (span, location) = match (jwks, secret_file) {
            (Some(jwks), None) => (jwks.span(), Location::of_jwks(&jwks.get_ref().0, folder)),
            (None, Some(file)) => (
                file.span(),
                Location::SecretFile(folder.join(&file.get_ref().0)),
            ),
            (Some(_), Some(file)) => return mistake(file.span(), "cannot be given with jwks"),
            (None, None) => return mistake(header.clone(), "needs jwks or secret_file"),
        };
        let setting = self.place_of(&span);
        Ok(KeySource { setting, location })
    }

    /// The file, the line, and the key whose value has reached that line.
    fn place_of(&self, span: &Range<usize>) -> String {
        let before = &self.text.as_bytes()[..span.start.min(self.text.len())];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        let lines = self.text.lines().take(line).map(str::trim);
        let goes_on_a_list =
            |line: &&str| line.is_empty() || line.starts_with(['"', '\'', ']', '#']);
        let key = lines
            .filter(|line| !goes_on_a_list(line))
            .last()
            .and_then(key_of);
        let key = key.map(|key| format!(", {key}")).unwrap_or_default();
        format!("--auth-config {:?}, line {line}{key}", self.path)
    }
}

/// The key or table that a line begins with, unless it may be part of a secret.
fn key_of(line: &str) -> Option<&str> {
    const LONGEST: usize = 24;
    let key = line.split(['=', ':', '#']).next()?.trim();
    let is_plain = |letter: char| letter.is_ascii_alphabetic() || "_-.[]".contains(letter);
    let is_key = (2..=LONGEST).contains(&key.len()) && key.chars().all(is_plain);
    is_key.then_some(key)
}

fn audiences(
    header: &Range<usize>,
    audience: Option<Spanned<Texts>>,
    any_audience: bool,
) -> Result<Vec<String>, Mistake> {
    match (audience, any_audience) {
        (None, true) => Ok(Vec::new()),
        (None, false) => mistake(header.clone(), "needs audience, or any_audience = true"),
        (Some(audience), true) => mistake(audience.span(), "cannot be given with any_audience"),
        (Some(audience), false) => match (audience.span(), audience.into_inner().into_strings()) {
            (span, none) if none.is_empty() => mistake(span, "must not be empty"),
            (_, audiences) => Ok(audiences),
        },
    }
}

fn grants(
    header: &Range<usize>,
    claim: Option<Claim>,
    roles: BTreeMap<Role, Texts>,
) -> Result<Option<Grants>, Mistake> {
    let listed = roles.into_iter();
    let mut values: BTreeMap<Role, Vec<String>> = listed
        .map(|(role, texts)| (role, texts.into_strings()))
        .collect();
    values.retain(|_, values| !values.is_empty());
    match claim {
        _ if values.is_empty() => Ok(None),
        Some(claim) => Ok(Some(Grants { claim, values })),
        None => mistake(
            header.clone(),
            "needs roles_claim, since it has [issuer.roles]",
        ),
    }
}

fn player_prefix(prefix: Option<Spanned<String>>) -> Result<String, Mistake> {
    let Some(prefix) = prefix else {
        return Ok(String::new());
    };
    match PlayerId::new(&format!("{}x", prefix.get_ref())) {
        Ok(_) => Ok(prefix.into_inner()),
        Err(problem) => mistake(prefix.span(), format!("with it, a player's id {problem}")),
    }
}

/// Without this, an issuer with no prefix could spell any other's players.
fn keep_players_apart(issuers: &mut [Issuer]) {
    let prefixes: Vec<String> = issuers
        .iter()
        .map(|each| each.player_prefix.clone())
        .collect();
    for issuer in issuers {
        let own = &issuer.player_prefix;
        let is_longer = |prefix: &&String| prefix.len() > own.len() && prefix.starts_with(own);
        issuer.foreign_prefixes = prefixes.iter().filter(is_longer).cloned().collect();
    }
}
