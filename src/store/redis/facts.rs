use async_trait::async_trait;

use super::RedisStore;
use super::keys::Keys;
use super::script::{Script, script};
use crate::store::{Fact, Facts, StoreResult};

pub(super) fn set_fact(keys: &Keys, fact: Fact, value: Option<&str>, keeps_old: bool) -> Script {
    let facts = keys.beside_results("facts");
    script!("set_fact" { facts: facts, name: fact.name(), value: value, keeps_old: keeps_old })
}

#[async_trait]
impl Facts for RedisStore {
    async fn fact(&self, fact: Fact) -> StoreResult<Option<String>> {
        let key = self.keys.beside_results("facts");
        self.redis.query("fact", "HGET", &key, fact.name()).await
    }

    async fn establish_fact(&self, fact: Fact, proposed: &str) -> StoreResult<String> {
        let script = set_fact(&self.keys, fact, Some(proposed), true);
        self.redis.run_replicated(script).await
    }

    async fn replace_fact(&self, fact: Fact, value: Option<&str>) -> StoreResult<()> {
        let script = set_fact(&self.keys, fact, value, false);
        self.redis.run_replicated(script).await
    }
}
