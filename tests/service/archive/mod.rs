//! The archive, on a real PostgreSQL. Its outages are among the tests of faults.

mod attachment;
mod certificates;
mod data_file;
mod export;
mod format;
mod groups;
mod history;
mod hosting;
mod retention;
mod urls;
mod views;

use crate::support::*;

/// Games leave Redis as soon as they may.
const SHORT_RETENTION: [&str; 2] = ["--retention", "1ms"];

/// Ends a game, and reads it back once only the archive has it.
async fn assert_archives(service: &Deployment, id: &str) {
    service.a.create_ended(mangala(id)).await;
    service.until_no_game_is_in_redis().await;
    assert_eq!(service.b.log(id).await.len(), 2);
    assert!(
        service
            .b
            .list_all("bora", 1)
            .await
            .unwrap()
            .contains(&id.into())
    );
}
