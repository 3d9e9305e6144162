//! Both builds share one archive.

use crate::Build;
use crate::support::*;

#[tokio::test]
async fn each_build_archives_what_the_other_held_and_reads_what_the_other_archived() {
    for build in Build::BOTH {
        let (redis, mut postgres) = (Redis::start(), Postgres::start());
        let flags = ["--archive-url", &postgres.url(), "--retention", "1ms"];
        postgres.kill();
        let holder = build.start(&redis, &flags).await;
        holder.client().create(rated_kos("g")).await;
        holder.client().abort("g").await;
        let game = holder.client().get("g").await.unwrap().game;
        until("it is held", async || {
            holder.metric("meydan_archive_backlog").await == 1.0
        })
        .await;
        drop(holder);

        postgres.restart();
        redis.run::<()>("CONFIG SET maxmemory 1");
        let _archiver = build.other().start(&redis, &flags).await;
        until("it is archived though Redis is full", async || {
            redis.keys("*:held:*").is_empty()
        })
        .await;
        redis.run::<()>("CONFIG SET maxmemory 0");
        until("nothing names the players", async || {
            redis.keys_holding("bora").is_empty()
        })
        .await;
        let reader = build.start(&redis, &flags).await;
        assert_eq!(reader.client().get("g").await.unwrap().game, game);
        verify("g", &reader.address());
    }
}
