//! Places in a list of games, as callers hold them.

use aws_lc_rs::aead::{AES_256_GCM_SIV, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use crate::store::{Entry, Item, Owner, Scope};
use crate::vocabulary::api::{InvalidField, Parsed};

const CHECK_BYTES: usize = 4;

pub(super) struct PageTokens<'a> {
    pub owner: &'a Owner,
    pub scope: Scope,
    /// For a caller who may not read the whole list, and so may neither read a place nor choose one.
    pub secret: Option<String>,
}

impl PageTokens<'_> {
    pub fn write(&self, entry: &Entry) -> String {
        let mut bytes = self.with_check(entry);
        if let Some(key) = self.key() {
            let nonce: [u8; NONCE_LEN] = rand::random();
            key.seal_in_place_append_tag(
                Nonce::assume_unique_for_key(nonce),
                Aad::empty(),
                &mut bytes,
            )
            .expect("a place is short");
            bytes.extend(nonce);
        }
        BASE64_URL_SAFE_NO_PAD.encode(bytes)
    }

    pub fn parse(&self, token: &str) -> Parsed<Option<Entry>> {
        if token.is_empty() {
            return Ok(None);
        }
        let problem = "must be a next_page_token from a call with the same player_id or group, and active_only";
        let entry = self.read(token).map(Some);
        entry.ok_or_else(|| InvalidField::new("page_token", problem))
    }

    fn read(&self, token: &str) -> Option<Entry> {
        let mut bytes = BASE64_URL_SAFE_NO_PAD.decode(token).ok()?;
        if let Some(key) = self.key() {
            let (sealed, nonce) = bytes.split_last_chunk_mut()?;
            let nonce = Nonce::assume_unique_for_key(*nonce);
            bytes = key
                .open_in_place(nonce, Aad::empty(), sealed)
                .ok()?
                .to_vec();
        }
        let entry = Entry::parse(str::from_utf8(bytes.get(CHECK_BYTES..)?).ok()?)?;
        (self.with_check(&entry) == bytes).then_some(entry)
    }

    /// The check only catches mistakes.
    fn with_check(&self, entry: &Entry) -> Vec<u8> {
        let (kind, place) = match self.owner {
            Owner::Player(_) => (0, entry.clone()),
            // Without the id, every place has the same length.
            Owner::Group(_) => (2, Entry::just_before(entry.create_time, entry.uid)),
        };
        let text = place.to_string();
        let check = Sha256::new()
            .chain_update([kind + self.scope as u8])
            .chain_update(self.owner.name())
            .chain_update(&text);
        [&check.finalize()[..CHECK_BYTES], text.as_bytes()].concat()
    }

    fn key(&self) -> Option<LessSafeKey> {
        let key = UnboundKey::new(&AES_256_GCM_SIV, &Sha256::digest(self.secret.as_ref()?));
        Some(LessSafeKey::new(key.expect("a digest has a key's length")))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::store::ResultId;
    use crate::table::{GameId, Group, PlayerId, Time};

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn a_page_token_holds_only_unchanged_and_for_its_own_list(
            (time, uid, id) in (any::<u64>(), any::<u128>(), "[a-z:._-]{1,128}"),
            (at, junk) in (0..60usize, "\\PC{1,3}"),
        ) {
            let entry = Entry { create_time: Time(time), uid: uuid::Uuid::from_u128(uid), id: GameId::new(&id)? };
            let (player, other) = (Owner::Player(PlayerId::new("a")?), Owner::Player(PlayerId::new("b")?));
            let group = Owner::Group(Group::new("a")?);
            let place = Entry::just_before(entry.create_time, entry.uid);
            let of = |owner, scope, secret: Option<&str>| PageTokens { owner, scope, secret: secret.map(Into::into) };
            let (open, sealed) = (of(&group, Scope::All, None), of(&group, Scope::All, Some("a")));
            for tokens in [&open, &sealed] {
                prop_assert_eq!(tokens.parse(&tokens.write(&entry)), Ok(Some(place.clone())));
            }
            prop_assert!(sealed.parse(&open.write(&entry)).is_err());
            prop_assert!(of(&group, Scope::All, Some("b")).parse(&sealed.write(&entry)).is_err());

            let own = of(&player, Scope::All, None);
            let mut token = own.write(&entry);
            prop_assert_eq!(own.parse(&token), Ok(Some(entry)));
            for wrong in [of(&other, Scope::All, None), of(&player, Scope::Running, None), open] {
                prop_assert!(wrong.parse(&token).is_err());
            }
            token.insert_str(at, &junk);
            prop_assert!(own.parse(&token).is_err());
            prop_assert!(own.parse(&junk).is_err() && sealed.parse(&junk).is_err());
        }

        #[test]
        fn an_ack_id_parses_only_in_the_form_that_is_given_out(text in "[0-9+]{0,22}-?[0-9]{0,22}|\\PC*") {
            let is_number = |part: &str| part.parse::<u64>().is_ok_and(|number| number.to_string() == part);
            let is_id = text.split_once('-').is_some_and(|(a, b)| is_number(a) && is_number(b));
            prop_assert_eq!(ResultId::parse(&text).is_some(), is_id);
        }
    }
}
