use async_trait::async_trait;

use super::{RedisStore, scripts};
use crate::store::{Fact, Facts, StoreResult};

#[async_trait]
impl Facts for RedisStore {
    async fn fact(&self, fact: Fact) -> StoreResult<Option<String>> {
        let key = &self.keys.facts;
        let command = redis::cmd("HGET").arg((key, fact.name())).take();
        self.redis.query("fact", key, &command).await
    }

    async fn establish_fact(&self, fact: Fact, proposed: &str) -> StoreResult<String> {
        let script = scripts::SetFact {
            facts: &self.keys.facts,
            name: fact.name(),
            keeps_old: true,
            value: Some(proposed),
        };
        self.redis.run_replicated(script).await
    }

    async fn replace_fact(&self, fact: Fact, value: Option<&str>) -> StoreResult<()> {
        let script = scripts::SetFact {
            facts: &self.keys.facts,
            name: fact.name(),
            keeps_old: false,
            value,
        };
        self.redis.run_replicated(script).await
    }
}
