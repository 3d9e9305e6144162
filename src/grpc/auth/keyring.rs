//! One issuer's current keys.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::RwLock;
use sha2::{Digest, Sha256};

use super::Issuer;
use super::issuer::Rejection;
use super::jwt::Jwt;
use super::keys::Key;

/// The least time between reloads that unknown keys cause.
const RELOAD_SPACING: Duration = Duration::from_secs(1);

/// It changes whenever the keys do.
pub(super) type Edition = [u8; 32];

pub(super) struct Keyring {
    pub issuer: Issuer,
    current: RwLock<Arc<Keys>>,
    last_reload: Arc<tokio::sync::Mutex<Option<Instant>>>,
}

#[derive(Default)]
struct Keys {
    edition: Edition,
    keys: Vec<Key>,
}

impl Keyring {
    pub async fn load(issuer: Issuer) -> anyhow::Result<Arc<Keyring>> {
        let keyring = Keyring {
            issuer,
            current: RwLock::default(),
            last_reload: Arc::default(),
        };
        keyring.read_keys().await?;
        Ok(Arc::new(keyring))
    }

    pub fn edition(&self) -> Edition {
        self.current.read().edition
    }

    /// True if they have changed.
    async fn read_keys(&self) -> anyhow::Result<bool> {
        let material = self.issuer.keys.read().await?;
        let edition: Edition = Sha256::digest(&material).into();
        if edition == self.edition() {
            return Ok(false);
        }
        let keys = self.issuer.keys.parse(&material)?;
        *self.current.write() = Arc::new(Keys { edition, keys });
        Ok(true)
    }

    /// Reads the keys again, unless that has just been done. If it fails, the old keys stay.
    pub async fn reload(self: &Arc<Self>) {
        let mut last_reload = self.last_reload.clone().lock_owned().await;
        if last_reload.is_some_and(|last| last.elapsed() < RELOAD_SPACING) {
            return;
        }
        // A task of its own, so that a caller who gives up can neither undo it nor repeat it.
        let keyring = self.clone();
        let reloading = tokio::spawn(async move {
            let issuer = keyring.issuer.name();
            match keyring.read_keys().await {
                Ok(false) => {}
                Ok(true) => tracing::info!(issuer, "the token keys have changed"),
                Err(error) => tracing::warn!("keeping the old token keys: {error:#}"),
            }
            *last_reload = Some(Instant::now());
        });
        let _ = reloading.await;
    }

    /// Gives the edition of the keys, if one of them has signed the token.
    pub async fn check_signature(self: &Arc<Self>, token: &Jwt<'_>) -> Result<Edition, Rejection> {
        let fits = |key: &&Key| token.may_be_signed_by(key);
        let is_known = self.current.read().keys.iter().any(|key| fits(&key));
        if !is_known && self.issuer.keys.is_jwks() {
            self.reload().await;
        }
        let current = self.current.read().clone();
        let mut detail = "no key has its";
        for key in current.keys.iter().filter(fits) {
            if token.is_signed_by(key) {
                return Ok(current.edition);
            }
            detail = "its signature is wrong for the key with its";
        }
        let kid = token.key_id.as_ref().map(|kid| format!(" and kid {kid:?}"));
        let detail = format!(
            "{detail} alg {:?}{}",
            token.algorithm,
            kid.unwrap_or_default()
        );
        Err(Rejection::new(
            "the token is not signed by a key of its issuer's",
            detail,
        ))
    }
}
