use std::sync::Arc;

use async_trait::async_trait;

use super::Owner;
use crate::table::GameId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    /// Each commit's notice, each change of attendance, and each signal.
    Game(GameId),
    /// An empty notice whenever a result stream may have something to do.
    Results,
    /// The entry of each new game.
    List(Owner),
    /// An empty notice whenever that partition's queue of notifications changes.
    Notifications(usize),
}

pub(crate) trait NoticeSink: Send + Sync {
    fn heard(&self, topic: &Topic, notice: &[u8]);

    /// Notices on these topics flow from now on. Earlier ones may have been missed.
    fn subscribed(&self, topics: Vec<Topic>);

    /// Notices on these topics are not flowing. Called about once a second until they are.
    fn interrupted(&self, topics: Vec<Topic>);
}

/// The fast path to watchers. It may lose notices, so the log stays the truth.
#[async_trait]
pub(crate) trait Notices {
    fn subscribe(&self, topic: Topic);

    fn unsubscribe(&self, topic: Topic);

    /// Passes notices to the sink until dropped. Run one for each store.
    async fn relay(&self, sink: Arc<dyn NoticeSink>);
}
