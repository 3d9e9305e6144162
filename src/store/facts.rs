use async_trait::async_trait;

use super::StoreResult;

/// Something that all the replicas of a store must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    /// The identity of the archive that has this store's ended games.
    Archive,
    /// The key that seals page tokens.
    PageKey,
    /// Redis has had a replica, so lacking one is a fault and not a mistake in its setup.
    HadReplica,
}

impl Fact {
    /// As it is stored.
    pub(super) fn name(self) -> &'static str {
        match self {
            Fact::Archive => "archive",
            Fact::PageKey => "page_key",
            Fact::HadReplica => "had_replica",
        }
    }
}

/// All of it works on a full store.
#[async_trait]
pub(crate) trait Facts {
    async fn fact(&self, fact: Fact) -> StoreResult<Option<String>>;

    /// Gives the fact's value, which becomes `proposed` if there was none.
    async fn establish_fact(&self, fact: Fact, proposed: &str) -> StoreResult<String>;

    async fn replace_fact(&self, fact: Fact, value: Option<&str>) -> StoreResult<()>;
}
