use meydan::v1::*;

use crate::support::*;

on_both_stores!(
    the_first_annulment_stands_and_reaches_every_reader,
    a_game_that_only_the_archive_has_can_be_annulled,
);

impl Client {
    async fn next_annulment(&self, subscription: &str) -> GameResult {
        let mut feed = self.consume(subscription, 0).await.unwrap();
        loop {
            let results = feed.take(1).await;
            self.ack(subscription, &results).await.unwrap();
            if let Some(annulled) = results.into_iter().find(|it| it.annulment.is_some()) {
                return annulled;
            }
        }
    }
}

async fn annulled_in(postgres: &Postgres) -> Vec<String> {
    let rows = postgres.try_rows("SELECT game_id FROM meydan.games WHERE annulled");
    rows.await.unwrap_or_default()
}

async fn assert_all_show(client: &Client, annulment: &Annulment) {
    let (got, expected) = (client.get("g").await.unwrap(), Some(annulment));
    assert_eq!(got.annulment.as_ref(), expected);
    let request = ListGamesRequest::default().with_player_id("ayşe");
    let listed = client
        .games()
        .list_games(request)
        .await
        .unwrap()
        .into_inner();
    assert_eq!(listed.games[0].annulment.as_ref(), expected);
    let result = client.next_annulment("s").await;
    assert_eq!(result.annulment.as_ref(), expected);
    assert_eq!(result.outcome.as_ref(), outcome(&got.state.unwrap()));
}

async fn the_first_annulment_stands_and_reaches_every_reader(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let (a, b) = (&meydan.a, &meydan.b);
    a.subscribe("s", 1000).await;
    a.create(mangala("g")).await;
    assert_eq!(reason(a.annul("g", "").await), "GAME_RUNNING");
    assert_eq!(reason(a.annul("h", "").await), "GAME_NOT_FOUND");
    let ended = a.resign("g", "bora").await.unwrap().state.unwrap();
    assert_eq!(
        reason(a.annul("g", &"ş".repeat(129)).await),
        "INVALID_FIELD"
    );

    let (one, other) =
        tokio::try_join!(a.annul("g", "one\n\x1b[2J"), b.annul("g", "one\n\0")).unwrap();
    assert_eq!([&other, &a.annul("g", "later").await.unwrap()], [&one; 2]);
    assert_all_show(b, &one).await;
    assert_eq!(b.state("g").await, ended);
    let verified = verify("g", &meydan.replicas[0].address());
    assert!(
        verified.contains("has annulled the result: one\\n"),
        "{verified}"
    );
}

async fn a_game_that_only_the_archive_has_can_be_annulled(store: Store) {
    let postgres = Postgres::start();
    let service = Deployment::archiving(store, &postgres, &["--retention", "1ms"]).await;
    let (a, b) = (&service.a, &service.b);
    a.subscribe("s", 1000).await;
    a.create_ended(mangala("g")).await;
    a.create_ended(mangala("kept").with_seats(seats(&["can", "defne"])))
        .await;
    // A repeat has its receipt for as long as the store has the game.
    a.create(mangala("probe").with_seats(seats(&["can", "defne"])))
        .await;
    let draw = async || {
        a.rule_once("probe", "r", Ruling::Adjudicate(Verdict::Draw))
            .await
    };
    until("all have left the store", async || draw().await.is_err()).await;

    let annulment = a.annul("g", "bizim kesintimiz").await.unwrap();
    assert_eq!(b.annul("g", "").await.unwrap(), annulment);
    assert_all_show(b, &annulment).await;
    assert_eq!(annulled_in(&postgres).await, ["g"]);

    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| meydan(arguments).current_dir(&folder).finish();
    run(&[
        "export",
        "--archive-url",
        &postgres.url(),
        "--output",
        "all.jsonl",
    ]);
    let verified = String::from_utf8(run(&["verify", "--file", "all.jsonl"]).stdout).unwrap();
    assert!(
        verified.contains("g: all 2 events hold, but the result is annulled"),
        "{verified}"
    );
    assert_eq!(verified.matches("annulled").count(), 1);
}

#[tokio::test]
async fn another_replica_finishes_an_annulment_whose_own_has_died() {
    let postgres = Postgres::start();
    let mut meydan = Deployment::archiving(Store::Redis, &postgres, &[]).await;
    meydan.a.subscribe("s", 1000).await;
    meydan.a.create_ended(mangala("g")).await;
    meydan.a.next_result("s").await;
    meydan.redis().run::<()>("ACL SETUSER default -xadd");
    assert_eq!(
        reason(meydan.a.annul("g", "first").await),
        "STORE_UNAVAILABLE"
    );
    assert_eq!(
        reason(meydan.b.annul("g", "repeat").await),
        "STORE_UNAVAILABLE"
    );
    meydan.replicas[0].process.kill();
    meydan.redis().run::<()>("ACL SETUSER default +xadd");

    let annulment = meydan.b.next_annulment("s").await.annulment.unwrap();
    assert_eq!(annulment.note, "first");
    until("the view has it", async || {
        annulled_in(&postgres).await == ["g"]
    })
    .await;
    until("its job is gone", async || {
        meydan.redis().keys("*:annulments").is_empty()
    })
    .await;
}

#[tokio::test]
async fn a_game_that_was_annulled_before_there_was_an_archive_is_archived_so() {
    let (redis, postgres) = (Redis::start(), Postgres::start());
    let before = Replica::start(&["--redis-url", &redis.url(), "--retention", "40s"]).await;
    before.client().create_ended(mangala("g")).await;
    before.client().annul("g", "").await.unwrap();
    drop(before);
    let meydan = Deployment::on(redis, &["--archive-url", &postgres.url()]).await;
    until("the view has it", async || {
        annulled_in(&postgres).await == ["g"]
    })
    .await;

    postgres
        .rows("UPDATE meydan.game_rows SET annulment = NULL")
        .await;
    meydan
        .a
        .annul("g", "a repeat mends a restore")
        .await
        .unwrap();
    assert_eq!(annulled_in(&postgres).await, ["g"]);
}

#[tokio::test]
async fn the_rating_worker_takes_a_game_back_whichever_result_comes_first() {
    let service = Deployment::start(Store::Redis, &[]).await;
    let (client, folder) = (&service.a, tempfile::tempdir().unwrap());
    let worker = |command: &str| {
        let mut worker = example("rating_worker");
        worker.args([command, "--target", &service.replicas[1].address()]);
        worker.current_dir(&folder);
        worker
    };
    let _running = Process(worker("run").spawn().unwrap());
    let win = async |client: &Client, id: &str, loser: &str| {
        let request = mangala(id).with_seats(seats(&["ayşe", loser]));
        client.create(request.with_rated(true)).await;
        client.make_move(sow(id, "ayşe", 1)).await.unwrap();
        client.resign(id, loser).await.unwrap();
    };
    let board = || String::from_utf8(worker("leaderboard").finish().stdout).unwrap();
    win(client, "kept", "bora").await;
    until("it is rated", async || board().contains("bora")).await;
    let before = board();
    win(client, "struck", "can").await;
    until("it is rated", async || board().contains("can")).await;
    client.annul("struck", "").await.unwrap();
    until("it is taken back", async || board() == before).await;

    // The two results of another game, in the other order.
    let other = Deployment::start(Store::Redis, &[]).await;
    other.a.subscribe("s", 1000).await;
    win(&other.a, "overtaken", "defne").await;
    other.a.next_result("s").await;
    other.a.annul("overtaken", "").await.unwrap();
    let entries: Vec<(String, (String, Vec<u8>))> =
        other.redis().run(&format!("XREVRANGE {RESULTS_KEY} + -"));
    assert_eq!(entries.len(), 2);
    for (serial, (_, result)) in (4..).zip(entries) {
        let id = format!("9000000000000-{serial}");
        service
            .redis()
            .call::<()>(("XADD", RESULTS_KEY, id, result))
            .unwrap();
    }
    until("both have been handled", async || {
        client.backlog("ratings").await == 0
    })
    .await;
    assert_eq!(board(), before);
}
