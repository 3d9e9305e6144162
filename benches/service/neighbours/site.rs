//! The replica under test, and the games that the loads read.

use std::time::SystemTime;

use jsonwebtoken::{EncodingKey, Header};
use meydan::v1::CreateGameRequest;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::measure::*;
use crate::support::*;

const MANIFEST: &str = include_str!("../../../deploy/kubernetes/kustomization.yaml");
const SECRET: [u8; 32] = [7; 32];
/// The longest list that can be followed.
pub const ROUND: usize = 5000;

pub struct Site {
    pub rig: Rig,
    pub backend: Client,
    /// It makes the games, so that the replica under test starts with nothing in memory.
    pub organiser: Client,
    _postgres: Postgres,
    pub secret: NamedTempFile,
    _other: Replica,
}

/// The manifest's threads and limits, as flags.
fn manifest_flags() -> impl Iterator<Item = String> {
    let settings = MANIFEST
        .lines()
        .filter_map(|line| line.trim().strip_prefix("- MEYDAN_"));
    let sizes = settings.filter(|it| it.starts_with("MAX_") || it.contains("THREADS="));
    sizes.map(|setting| format!("--{}", setting.to_lowercase().replace('_', "-")))
}

pub fn manifest_limit(name: &str) -> usize {
    let prefix = format!("--max-{name}=");
    let limit = manifest_flags().find_map(|flag| flag.strip_prefix(&prefix)?.parse().ok());
    limit.unwrap()
}

pub fn secret_file() -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, SECRET).unwrap();
    file
}

fn token(mut claims: Value) -> String {
    claims["aud"] = "meydan".into();
    claims["exp"] = (SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 7200).into();
    jsonwebtoken::encode(
        &Header::default(),
        &claims,
        &EncodingKey::from_secret(&SECRET).unwrap(),
    )
    .unwrap()
}

pub fn player_token(name: &str) -> String {
    token(json!({ "sub": name }))
}

/// With two players of its own.
pub fn game_in(group: &str, number: usize) -> CreateGameRequest {
    let id = format!("{group}-{number}");
    let seats = seats(&[&format!("{id}-1"), &format!("{id}-2")]);
    mangala(&id).with_seats(seats).with_group(group)
}

impl Site {
    pub async fn start() -> Site {
        let (postgres, secret) = (Postgres::with(Home::new(), ""), secret_file());
        let archive = ["--archive-url", &postgres.url(), "--retention", "1s"];
        let key = ["--jwt-secret-file", secret.path().to_str().unwrap()];
        let sizes = Vec::from_iter(manifest_flags());
        let sizes = Vec::from_iter(sizes.iter().map(String::as_str));
        let rig = Rig::start(&[&archive[..], &key, &sizes].concat()).await;
        let other =
            Replica::start(&[&archive[..], &["--redis-url", &rig.redis.url()]].concat()).await;
        Site {
            backend: rig.client.with_token(&token(
                json!({ "sub": "backend", "scope": "meydan.backend" }),
            )),
            organiser: other.client(),
            _other: other,
            _postgres: postgres,
            secret,
            rig,
        }
    }

    /// On a connection of their own.
    pub fn player(&self, name: &str) -> Client {
        self.rig.replica.client().with_token(&player_token(name))
    }

    /// One who has used nothing of their limits.
    pub fn newcomer(&self) -> Client {
        self.player(&rand::random::<u64>().to_string())
    }

    pub async fn create_round(&self, group: &str, is_open: bool) {
        let game = |n| game_in(group, n).with_allow_spectators(is_open);
        many(ROUND, async |n| self.organiser.create(game(n)).await).await;
    }

    /// A running game, perhaps longer than this release would let it grow. Its later events are copies.
    pub async fn create_stretched(&self, id: &str, events: u32) {
        const STRETCH: &str = "
            local last, head = redis.call('LINDEX', KEYS[2], -1), redis.call('HGET', KEYS[1], 'head')
            for _ = redis.call('LLEN', KEYS[2]) + 1, ARGV[1] do redis.call('RPUSH', KEYS[2], last) end
            redis.call('HSET', KEYS[1], 'head', struct.pack('>I4', ARGV[1]) .. string.sub(head, 5))";
        self.organiser.create_long(id, 2).await;
        let redis = &self.rig.redis;
        let keys = ["game", "events"].map(|kind| redis.key_of(kind, id));
        redis
            .call::<()>(("EVAL", STRETCH, 2, &keys, events))
            .unwrap();
    }

    pub async fn archive(&self, id: &str) {
        let key = self.rig.redis.key_of("game", id);
        self.organiser.abort(id).await;
        let has_left = async || !self.rig.redis.run::<bool>(&format!("EXISTS {key}"));
        until("the game has left Redis", has_left).await;
    }

    /// Those inside scripts included.
    pub fn redis_commands(&self) -> f64 {
        self.rig
            .redis
            .info("total_commands_processed")
            .parse()
            .unwrap()
    }

    pub async fn until_no_stream_is_open(&self) {
        let are_gone = async || self.rig.replica.metric("meydan_open_streams").await == 0.0;
        until("the streams have gone", are_gone).await;
    }
}
