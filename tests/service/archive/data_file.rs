//! The archive behind a data file, and as the way from that to Redis.

use std::path::Path;

use crate::support::*;

async fn serve(file: &Path, flags: &[&str]) -> Replica {
    Replica::start(&[&["--data-file", file.to_str().unwrap()], flags].concat()).await
}

async fn until_archived(postgres: &Postgres, ids: &[&str]) {
    until("they are archived", async || {
        postgres.archived().await == ids
    })
    .await;
}

#[tokio::test]
async fn an_archive_takes_a_files_old_games_and_brings_them_to_redis() {
    let (folder, postgres) = (tempfile::tempdir().unwrap(), Postgres::start());
    let file = &folder.path().join("meydan.db");
    let alone = serve(file, &[]).await;
    alone.client().create_ended(mangala("old")).await;
    alone.client().create(mangala("running")).await;
    alone.client().subscribe("ratings", 1000).await;
    alone.client().next_result("ratings").await;
    drop(alone);

    let archiving = serve(file, &["--archive-url", &postgres.url()]).await;
    archiving.client().play_out("running").await;
    until_archived(&postgres, &["old", "running"]).await;
    assert_eq!(archiving.metric("meydan_archive_backlog").await, 0.0);
    drop(archiving);

    let moved = Deployment::archiving(Store::Redis, &postgres, &[]).await;
    assert_eq!(
        moved.b.list_all("ayşe", 9).await.unwrap(),
        ["running", "old"]
    );
    verify("running", &moved.replicas[0].address());
}

#[tokio::test]
async fn games_that_waited_for_a_detached_archive_stay_and_go_to_the_next() {
    let (folder, first, next) = (
        tempfile::tempdir().unwrap(),
        Postgres::start(),
        Postgres::start(),
    );
    let file = &folder.path().join("meydan.db");
    let archiving = serve(file, &["--archive-url", &first.url()]).await;
    archiving.client().create_ended(mangala("first")).await;
    until_archived(&first, &["first"]).await;
    drop(archiving);

    let lacking = serve(file, &[]).await;
    lacking.client().create_ended(mangala("waited")).await;
    until("it is held", async || {
        lacking.metric("meydan_archive_backlog").await > 0.0
    })
    .await;
    let detach = || meydan(&["archive", "detach", "--data-file", file.to_str().unwrap()]).finish();
    assert!(String::from_utf8_lossy(&detach().stderr).contains("another server"));
    drop(lacking);
    assert!(detach().status.success());

    let _archiving = serve(file, &["--archive-url", &next.url()]).await;
    until("it is archived", async || {
        next.archived().await.contains(&"waited".into())
    })
    .await;
}
