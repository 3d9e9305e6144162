//! Streams of a player's or a group's games. A replica tracks each list once, however many follow it.
//!
//! ```text
//! finder ── entries ──▶ tracker ── each game as it stands ──▶ audience ──▶ follower, follower, …
//!                          ▲
//!                    followed games
//! ```
//!
//! A tracker hears of new games on the list's channel, and of changes on each game's own channel.
//! So a move is published once, however many lists have its game. An index is in order of creation,
//! so a game that joins a list later, by a replacement or a repair, is also noted among its late
//! entries.

mod audience;
mod finder;
mod followed;
mod follower;
mod list;
mod moment;
mod tracker;

use std::sync::Arc;

pub(crate) use self::audience::ListReader;
use self::follower::Follower;
use self::list::Lists;
use super::bulk::Account;
use super::{Failure, Shared, traced};
use crate::codec::api::ListFrame;
use crate::store::{Owner, Scope, Span};

/// Opens followers.
pub(crate) struct Followers(Arc<Lists>);

impl Followers {
    pub(super) fn new(shared: Arc<Shared>) -> Followers {
        Followers(Lists::new(shared))
    }

    /// The stream's first message, and the source of the rest. `reader` is given for a player who follows a group.
    pub async fn follow(
        &self,
        owner: Owner,
        reader: Option<ListReader>,
        account: &Account,
    ) -> Result<(ListFrame, Follower), Failure> {
        let Shared { store, tasks, .. } = &*self.0.shared;
        let (member, new_list) = self.0.join(&owner, reader)?;
        match new_list {
            Some(list) => tasks.spawn_until_stop(tracker::track(list, account.clone())),
            // A replica that is cut off must say so, and not answer from memory.
            None => {
                _ = traced(
                    "page",
                    store.entries(&owner, Scope::Running, Span::Before(None), 1),
                )
                .await?
            }
        }
        match Follower::open(member, account.clone()).await {
            // A failover has cost the list a game. This caller has been sent nothing, and has nothing to drop.
            Err(Failure::HistoryChanged) => Err(Failure::CONTENDED),
            opened => opened,
        }
    }
}
