//! Players' and groups' lists of games, from the store and the archive.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::join_all;

use super::bulk::{Account, Traffic, Work};
use super::{Failure, Shared, Snapshot, report_unreadable, traced};
use crate::store::{Entry, Fact, Owner, Scope, Span};
use crate::table::PlayerId;
use crate::vocabulary::stored::{Read, Unreadable};

/// Reads of the index for one page. If stale entries use them up, the page comes back short.
const MOST_READS: usize = 8;
const SPARE_ENTRIES: usize = 4;
/// For a page that hidden games have left short.
const FURTHER_SEARCHES: usize = 3;
const GAMES_A_FURTHER_SEARCH: usize = 100;

/// Games, newest first, and the entry that the next page starts after if there may be one.
type GamesPage = (Vec<Snapshot>, Option<Entry>);

pub(crate) struct GamePages(pub(super) Arc<Shared>);

impl GamePages {
    /// What must hide the places in a list from a reader who may not read all of it.
    pub async fn secret_for_places(
        &self,
        owner: &Owner,
        reader: Option<&PlayerId>,
    ) -> Result<Option<String>, Failure> {
        if !may_hide_games(owner, reader) {
            return Ok(None);
        }
        let store = &self.0.store;
        if let Some(secret) = store.fact(Fact::PageKey).await? {
            return Ok(Some(secret));
        }
        let proposed = hex::encode(rand::random::<[u8; 32]>());
        Ok(Some(store.establish_fact(Fact::PageKey, &proposed).await?))
    }

    /// The games from before that entry that `reader` may read.
    pub async fn page(
        &self,
        owner: &Owner,
        (reader, account): (Option<&PlayerId>, &Account),
        scope: Scope,
        mut before: Option<Entry>,
        page_size: usize,
    ) -> Result<GamesPage, Failure> {
        let shared = &*self.0;
        let list = List {
            shared,
            account,
            owner,
            scope,
        };
        let is_readable = |game: &Snapshot| game.check_reader(reader).is_ok();
        if !may_hide_games(owner, reader) {
            let (games, next) = Box::pin(list.whole_page(before, page_size)).await?;
            return Ok((games.into_iter().filter(is_readable).collect(), next));
        }
        // It reads on past hidden games, since short pages would count them.
        let mut games = Vec::new();
        let further_sizes = [GAMES_A_FURTHER_SEARCH; FURTHER_SEARCHES];
        for size in [page_size + 1].into_iter().chain(further_sizes) {
            let (found, next) = Box::pin(list.whole_page(before, size)).await?;
            games.extend(found.into_iter().filter(is_readable));
            if games.len() > page_size {
                games.truncate(page_size);
                let last = games.last().map(|last| Entry::of(&last.game));
                return Ok((games, last));
            }
            before = next;
            if before.is_none() {
                break;
            }
        }
        Ok((games, before))
    }
}

/// One list, with the games that a reader may not read too.
struct List<'a> {
    shared: &'a Shared,
    account: &'a Account,
    owner: &'a Owner,
    scope: Scope,
}

impl List<'_> {
    async fn whole_page(&self, before: Option<Entry>, size: usize) -> Result<GamesPage, Failure> {
        // The store comes first: a game that it no longer has is in the archive by then.
        let stored = self.stored_page(before.clone(), size).await?;
        if self.scope == Scope::All
            && let Some(history) = self.shared.reader.history_if_any()?
        {
            self.shared
                .lane
                .enter(Traffic::ReadsUnderWay, Work::CALL + Work::states(size))
                .await;
            let found = history
                .games_of(self.owner, before.as_ref(), size + 1)
                .await?;
            self.account.charge(Work::CALL + Work::states(found.len()));
            return Ok(merge(stored, self.archived_page(found, size)?, size));
        }
        Ok(stored)
    }

    fn archived_page(
        &self,
        mut found: Vec<(Entry, Read<Snapshot>)>,
        size: usize,
    ) -> Read<GamesPage> {
        let next = found.get(size).map(|_| found[size - 1].0.clone());
        found.truncate(size);
        let mut games = Vec::new();
        for (entry, game) in found {
            match game {
                Ok(game) => games.push(game),
                Err(error @ Unreadable::Corrupt(_)) => {
                    report_unreadable(&self.shared.metrics, &entry.id, error)
                }
                Err(error) => return Err(error),
            }
        }
        Ok((games, next))
    }

    async fn stored_page(
        &self,
        mut before: Option<Entry>,
        size: usize,
    ) -> Result<GamesPage, Failure> {
        let (store, owner, scope) = (&self.shared.store, self.owner, self.scope);
        let mut games = Vec::new();
        for read in 0..MOST_READS {
            // One game past the page shows that there is another page.
            let limit = size - games.len() + 1 + (SPARE_ENTRIES << read) - SPARE_ENTRIES;
            let span = Span::Before(before.as_ref());
            let pass = self
                .shared
                .lane
                .enter(Traffic::Reads, Work::states(limit))
                .await;
            let entries = traced("page", store.entries(owner, scope, span, limit)).await?;
            drop(pass);
            let is_last_read = entries.len() < limit;
            let found = join_all(entries.iter().map(|entry| self.listed(entry))).await;
            for (entry, game) in entries.into_iter().zip(found) {
                match game? {
                    Some(_) if games.len() == size => return Ok((games, before)),
                    game => games.extend(game),
                }
                before = Some(entry);
            }
            if is_last_read {
                return Ok((games, None));
            }
        }
        Ok((games, before))
    }

    async fn listed(&self, entry: &Entry) -> Result<Option<Snapshot>, Failure> {
        self.account.charge(Work::states(1));
        let _pass = self
            .shared
            .lane
            .enter(Traffic::ReadsUnderWay, Work::MESSAGE)
            .await;
        let found = match self.shared.reader.load_entry(entry).await {
            Ok(Some(found)) => found,
            Ok(None) => return Ok(None),
            Err(Failure::Unreadable(error @ Unreadable::Corrupt(_))) => {
                report_unreadable(&self.shared.metrics, &entry.id, error);
                return Ok(None);
            }
            Err(failure) => return Err(failure),
        };
        let is_theirs = self.owner.has(found.lineup(), self.scope);
        let is_in_scope = self.scope == Scope::All || !found.state.has_ended();
        if !(is_theirs && is_in_scope) {
            return Ok(None);
        }
        self.shared.reader.clear_to_show(&found).await?;
        Ok(Some(found))
    }
}

fn may_hide_games(owner: &Owner, reader: Option<&PlayerId>) -> bool {
    matches!(owner, Owner::Group(_)) && reader.is_some()
}

/// A game in both comes from the store. Each page is complete only down to its own next entry, so
/// the merged one ends at the newer of the two.
fn merge(stored: GamesPage, archived: GamesPage, page_size: usize) -> GamesPage {
    let complete_to = stored.1.max(archived.1);
    let mut games: BTreeMap<Entry, Snapshot> = [archived.0, stored.0]
        .into_iter()
        .flatten()
        .map(|found| (Entry::of(&found.game), found))
        .collect();
    games.retain(|entry, _| Some(entry) >= complete_to.as_ref());
    let next = if games.len() > page_size {
        games.keys().nth_back(page_size - 1).cloned()
    } else {
        complete_to
    };
    (games.into_values().rev().take(page_size).collect(), next)
}
