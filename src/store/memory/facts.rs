use async_trait::async_trait;

use super::MemoryStore;
use crate::store::{Fact, Facts, StoreResult};

#[async_trait]
impl Facts for MemoryStore {
    async fn fact(&self, fact: Fact) -> StoreResult<Option<String>> {
        Ok(self.data.lock().facts.get(&fact).cloned())
    }

    async fn establish_fact(&self, fact: Fact, proposed: &str) -> StoreResult<String> {
        let facts = &mut self.data.lock().facts;
        Ok(facts.entry(fact).or_insert(proposed.into()).clone())
    }

    async fn replace_fact(&self, fact: Fact, value: Option<&str>) -> StoreResult<()> {
        let facts = &mut self.data.lock().facts;
        match value {
            Some(value) => facts.insert(fact, value.into()),
            None => facts.remove(&fact),
        };
        Ok(())
    }
}
