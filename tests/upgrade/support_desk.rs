//! What is new for a support desk also holds for the released build's games.

use meydan::v1::ListRunningGamesRequest;
use sha2::{Digest, Sha256};

use crate::Build;
use crate::support::*;

/// In each partition the released build ends about as many indexed games as it creates without an entry.
#[tokio::test]
async fn the_list_and_the_count_cover_games_that_the_released_build_created_or_ended() {
    let redis = Redis::start();
    let (old, new) = (
        Build::Released.start(&redis, &[]).await,
        Build::Current.start(&redis, &[]).await,
    );
    let (old, new, mut running) = (&old.client(), &new.client(), Vec::new());
    for number in 0..200 {
        for (name, creator, ender) in [
            ("a", old, None),
            ("b", new, None),
            ("c", new, Some(old)),
            ("d", old, Some(new)),
        ] {
            let id = format!("{number}{name}");
            creator.create(mangala(&id)).await;
            match ender {
                Some(ender) => ender.abort(&id).await,
                None => running.push(id),
            }
        }
    }
    running.sort();
    assert_eq!(new.overview().await.unwrap().running_games, 400);
    for page_size in [100_u32, 1] {
        let request = ListRunningGamesRequest::default().with_page_size(page_size);
        assert_eq!(new.running_ids(request).await, running);
    }
}

#[tokio::test]
async fn the_released_build_reads_and_writes_an_archive_with_annulments_and_delivers_none_as_a_result()
 {
    let (redis, postgres) = (Redis::start(), Postgres::start());
    let flags = ["--archive-url", &postgres.url(), "--retention", "1ms"];
    let old = Build::Released.start(&redis, &flags).await;
    old.client().subscribe("s", 1000).await;
    old.client().create_ended(mangala("before")).await;
    until("it has left Redis", async || {
        redis.keys("*}:game:*").is_empty()
    })
    .await;

    let new = Build::Current.start(&redis, &flags).await;
    let annulment = new.client().annul("before", "why").await.unwrap();
    assert_eq!(new.client().trail("before").await.unwrap(), [""; 0]);
    drop((old, new));

    let old = Build::Released.start(&redis, &flags).await;
    old.client().create_ended(mangala("after")).await;
    verify("before", &old.address());
    let results = old
        .client()
        .consume("s", 0)
        .await
        .unwrap()
        .take_games(&["after"])
        .await;
    assert_eq!(
        Vec::from_iter(results.iter().map(game_of)),
        ["before", "after"]
    );
    old.client().ack("s", &results).await.unwrap();
    until("both are archived", async || {
        postgres.archived().await.len() == 2
    })
    .await;
    let annulled = postgres.rows("SELECT game_id FROM meydan.games WHERE annulled");
    assert_eq!(annulled.await, ["before"]);

    let new = Build::Current.start(&redis, &flags).await;
    assert_eq!(
        new.client().next_result("s").await.annulment,
        Some(annulment)
    );
}

#[tokio::test]
async fn a_game_that_the_released_build_ends_behind_the_page_hides_none_that_it_created() {
    let redis = Redis::start();
    let old = Build::Released.start(&redis, &[]).await;
    let new = Build::Current.start(&redis, &[]).await;
    let is_in_first_partition = |id: &String| Sha256::digest(id)[0].is_multiple_of(64);
    let mut ids = (1000..)
        .map(|it| it.to_string())
        .filter(is_in_first_partition);
    let [ended, indexed, unindexed] = [(); 3].map(|()| ids.next().unwrap());
    for (id, creator) in [(&ended, &new), (&indexed, &new), (&unindexed, &old)] {
        creator.client().create(mangala(id)).await;
    }
    let request = ListRunningGamesRequest::default().with_page_size(1_u32);
    let first = new
        .client()
        .operator()
        .list_running_games(request.clone())
        .await;
    old.client().abort(&ended).await;
    let rest = request.with_page_token(first.unwrap().into_inner().next_page_token);
    assert_eq!(new.client().running_ids(rest).await, [indexed, unindexed]);
}
