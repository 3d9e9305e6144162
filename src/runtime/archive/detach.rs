//! Ends a store's tie to its archive.

use std::time::Duration;

use anyhow::ensure;
use tokio::time::sleep;

use super::attachment::ATTACHMENT_INTERVAL;
use crate::runtime::Snapshot;
use crate::store::{Fact, Held, Release, Store};

const GAMES_A_READ: usize = 256;

/// Games that waited for the archive then player_stream for `retention`. It gives their number.
pub(crate) async fn detach_archive(store: &dyn Store, retention: Duration) -> anyhow::Result<u64> {
    store.replace_fact(Fact::Archive, None).await?;
    // By then every replica has stopped holding games, or else has attached its archive again.
    sleep(3 * ATTACHMENT_INTERVAL).await;
    ensure!(
        store.fact(Fact::Archive).await?.is_none(),
        "a replica has attached its archive again. First take --archive-url from every replica"
    );
    let mut released = 0;
    for partition in 0..store.partitions() {
        while let games = store.held(partition, GAMES_A_READ).await?
            && !games.is_empty()
        {
            for held in &games {
                release(store, held, retention).await?;
                released += 1;
            }
        }
    }
    Ok(released)
}

async fn release(store: &dyn Store, held: &Held, retention: Duration) -> anyhow::Result<()> {
    let loaded = store.load(&held.id, None).await?;
    let found = loaded.records.as_ref().map(|records| records.head);
    let Some(records) = loaded
        .records
        .filter(|records| records.format == held.format)
    else {
        return Ok(store.drop_held(held, found).await?);
    };
    let game = Snapshot::read(Some(records.clone()), loaded.now).map_err(|failure| {
        anyhow::anyhow!(
            "game {}: {failure}. Repair or delete it, and try again",
            held.id
        )
    })?;
    if !game.state.has_ended() {
        return Ok(store.drop_held(held, found).await?);
    }
    let release = Release {
        listing: &game.listing(),
        records: &records,
        expiry: loaded.now + retention,
        id_taken_until: None,
    };
    Ok(store.release(release).await?)
}
