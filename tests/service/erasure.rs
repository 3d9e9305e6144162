use meydan::v1::*;

use crate::refusals::field;
use crate::support::*;

const RESULTS: [&str; 1] = ["meydan:{results}:stream"];

on_both_stores!(
    opponents_keep_the_games_under_one_pseudonym,
    no_result_that_is_delivered_after_an_erasure_has_the_id,
    a_running_game_refuses_an_erasure_and_nothing_changes
);

async fn player_in(client: &Client, id: &str, seat: usize) -> String {
    match client
        .get(id)
        .await
        .unwrap()
        .game
        .unwrap()
        .seats
        .remove(seat - 1)
        .occupant
    {
        Some(seat::Occupant::PlayerId(player)) => player,
        other => panic!("{other:?}"),
    }
}

async fn opponents_keep_the_games_under_one_pseudonym(store: Store) {
    let service = Deployment::start(store, &[]).await;
    service.a.create(short_kos("played", 4)).await;
    service.a.play_out("played").await;
    // More than are erased at once.
    for number in 0..40 {
        let seats = seats(&["bora", "ayşe"]);
        service
            .a
            .create_ended(mangala(&number.to_string()).with_seats(seats))
            .await;
    }
    let (log, listed) = (
        service.a.log("played").await,
        service.a.list_all("bora", 100).await.unwrap(),
    );

    assert_eq!(service.b.erase("ayşe").await.unwrap(), 41);
    let pseudonym = player_in(&service.a, "played", 1).await;
    assert!(pseudonym.starts_with("erased-"));
    assert_eq!(player_in(&service.a, "0", 2).await, pseudonym);
    assert_eq!(service.a.list_all("ayşe", 100).await.unwrap(), [""; 0]);
    for player in ["bora", &pseudonym] {
        assert_eq!(service.a.list_all(player, 100).await.unwrap(), listed);
    }
    assert_eq!(service.a.log("played").await, log);
    let verified = meydan(&[
        "verify",
        "played",
        "--target",
        &service.replicas[0].address(),
    ])
    .finish();
    assert!(verified.status.success(), "{verified:?}");
    if let Some(redis) = &service.redis {
        assert_eq!(redis.keys_holding("ayşe"), RESULTS);
    }
    assert!(
        service
            .replicas
            .iter()
            .all(|replica| !replica.log().contains("ayşe"))
    );

    assert_eq!(service.a.erase("ayşe").await.unwrap(), 0);
    assert_eq!(service.a.erase("bora").await.unwrap(), 41);
    assert_eq!(player_in(&service.a, "played", 1).await, pseudonym);
    assert_ne!(player_in(&service.a, "played", 2).await, pseudonym);
    assert_eq!(field(service.a.erase("").await), "player_id");
}

async fn a_running_game_refuses_an_erasure_and_nothing_changes(store: Store) {
    let service = Deployment::start(store, &[]).await;
    service.a.create(mangala("running")).await;
    service.a.create_ended(mangala("ended")).await;
    let (code, reason, metadata) = refusal(service.b.erase("ayşe").await);
    assert_eq!(
        (code, &*reason, &*metadata["game_id"]),
        (tonic::Code::FailedPrecondition, "GAME_RUNNING", "running")
    );
    assert_eq!(player_in(&service.a, "ended", 1).await, "ayşe");
    assert!(
        service
            .redis
            .iter()
            .all(|redis| redis.keys("*:erasure:*").is_empty())
    );
}

#[tokio::test]
async fn an_erased_game_still_expires_with_all_of_its_entries() {
    let service = Deployment::start(Store::Redis, &[]).await;
    service.a.create_ended(mangala("g")).await;
    assert_eq!(service.b.erase("ayşe").await.unwrap(), 1);
    let redis = service.redis();
    assert!(redis.is_expiring("g"));
    let listings = redis.partition_key("listings", "g");
    redis.run::<()>(&format!("ZUNIONSTORE {listings} 1 {listings} WEIGHTS 0"));
    until("its entries have gone", async || {
        redis.keys("meydan:games:*").is_empty()
    })
    .await;
}

#[tokio::test]
async fn the_id_leaves_redis_and_the_archive_wherever_each_game_is() {
    let postgres = Postgres::start();
    let hasty = Deployment::archiving(Store::Redis, &postgres, &["--retention", "1ms"]).await;
    // More than one batch.
    let gone: Vec<String> = (0..520).map(|number| format!("gone{number}")).collect();
    hasty.a.create_all_ended(&gone).await;
    hasty.until_no_game_is_in_redis().await;
    drop(hasty.replicas);

    let service = Deployment::on(hasty.redis.unwrap(), &["--archive-url", &postgres.url()]).await;
    let redis = service.redis();
    service.a.create_ended(mangala("both")).await;
    until("it is archived", async || redis.is_expiring("both")).await;
    service.a.create_ended(mangala("just-ended")).await;

    assert_eq!(service.b.erase("ayşe").await.unwrap(), 522);
    assert_eq!(redis.keys_holding("ayşe"), RESULTS);
    let dump = postgres.run_client("pg_dump", &["--data-only"]);
    assert!(
        dump.contains("bora") && !dump.contains("ayşe") && !dump.contains(&hex::encode("ayşe"))
    );
    let pseudonym = player_in(&service.a, "just-ended", 1).await;
    let in_seat_1 = "SELECT player_id, count(*) FROM meydan.seats WHERE seat = 1 GROUP BY 1";
    assert_eq!(postgres.rows(in_seat_1).await, [format!("{pseudonym}|522")]);
    assert_eq!(player_in(&service.a, "gone0", 1).await, pseudonym);
    assert_eq!(service.b.erase("ayşe").await.unwrap(), 0);
}

#[tokio::test]
async fn the_id_leaves_with_a_late_entry_whose_game_has_gone() {
    let service = Deployment::start(Store::Redis, &[]).await;
    service.redis().run::<()>("ZADD meydan:late:ayşe 1 gone");
    service.a.erase("ayşe").await.unwrap();
    assert_eq!(service.redis().keys("*ayşe*"), [""; 0]);
}

async fn no_result_that_is_delivered_after_an_erasure_has_the_id(store: Store) {
    let service = Deployment::start(store, &[]).await;
    service.a.subscribe("early", 60_000).await;
    service.a.create_ended(mangala("before")).await;
    for _ in 0..2 {
        service.b.erase("ayşe").await.unwrap();
    }
    let pseudonym = player_in(&service.a, "before", 1).await;
    service.a.create(mangala("after")).await;
    service.a.outlast(std::time::SystemTime::now()).await;
    service.a.abort("after").await;
    service.a.subscribe("late", 60_000).await;

    for name in ["early", "late"] {
        let request = meydan::v1::StreamResultsRequest::default().with_subscription(name);
        let mut feed = service
            .a
            .results()
            .stream_results(request)
            .await
            .unwrap()
            .into_inner();
        let mut results = Vec::new();
        while !results
            .iter()
            .any(|result: &String| result.contains("\"after\""))
        {
            let message = in_time(feed.message()).await.unwrap().unwrap();
            results.extend(message.results.iter().map(|result| format!("{result:?}")));
        }
        // Without the game that only told the time.
        results.retain(|result| !result.contains("\"kum\""));
        assert_eq!(results.len(), 2, "{results:?}");
        for result in results {
            let is_erased = result.contains("\"before\"");
            assert_eq!(
                (result.contains(&pseudonym), !result.contains("ayşe")),
                (is_erased, is_erased),
                "{result}"
            );
        }
    }
}
