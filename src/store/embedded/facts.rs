use async_trait::async_trait;

use super::EmbeddedStore;
use crate::store::{Fact, Facts, StoreResult};

#[async_trait]
impl Facts for EmbeddedStore {
    async fn fact(&self, fact: Fact) -> StoreResult<Option<String>> {
        let sql = "SELECT value FROM facts WHERE name = ?";
        self.database
            .read(move |db| db.value(sql, [fact.name()]))
            .await
    }

    async fn establish_fact(&self, fact: Fact, proposed: &str) -> StoreResult<String> {
        let sql = "INSERT INTO facts VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value RETURNING value";
        let values = (fact.name(), proposed.to_owned());
        let (value,) = self.database.write(|db| db.row(sql, values)).await?;
        Ok(value)
    }

    async fn replace_fact(&self, fact: Fact, value: Option<&str>) -> StoreResult<()> {
        let (name, value) = (fact.name(), value.map(str::to_owned));
        let written = self.database.write(move |db| match value {
            Some(value) => db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value)),
            None => db.execute("DELETE FROM facts WHERE name = ?", [name]),
        });
        written.await.map(drop)
    }
}
