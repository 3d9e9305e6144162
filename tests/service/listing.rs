use meydan::v1::*;

use crate::refusals::field;
use crate::support::*;

on_both_stores!(
    pages_stay_stable_while_games_come_and_end,
    a_reused_id_shows_only_to_its_new_players
);

async fn page(
    client: &Client,
    player: &str,
    active_only: bool,
    page_size: u32,
    token: &str,
) -> (Vec<String>, String) {
    let request = ListGamesRequest::default()
        .with_player_id(player)
        .with_active_only(active_only)
        .with_page_size(page_size)
        .with_page_token(token);
    let page = client
        .games()
        .list_games(request)
        .await
        .unwrap()
        .into_inner();
    (
        page.games
            .into_iter()
            .map(|listed| listed.game.unwrap().game_id)
            .collect(),
        page.next_page_token,
    )
}

async fn pages_stay_stable_while_games_come_and_end(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    for n in 0..120 {
        meydan.either(n).create(mangala(&n.to_string())).await;
    }
    assert_eq!(page(&meydan.a, "bora", false, 0, "").await.0.len(), 20);
    assert_eq!(page(&meydan.a, "bora", false, 500, "").await.0.len(), 100);
    assert_eq!(
        page(&meydan.a, "can", false, 0, "").await,
        (vec![], String::new())
    );

    let (mut seen, mut token) = (Vec::new(), String::new());
    for n in 0..3 {
        let (ids, next) = page(meydan.either(n), "ayşe", false, 40, &token).await;
        meydan.a.create(mangala(&format!("newer{n}"))).await;
        meydan.a.abort(&ids[39]).await;
        let stolen = ListGamesRequest::default()
            .with_player_id("bora")
            .with_page_token(format!("{next}."));
        assert_eq!(
            field(meydan.a.games().list_games(stolen).await),
            "page_token"
        );
        seen.extend(ids);
        token = next;
    }
    assert_eq!(
        (seen, token),
        (
            (0..120).rev().map(|n| n.to_string()).collect(),
            String::new()
        )
    );
    let (running, _) = page(&meydan.b, "bora", true, 100, "").await;
    assert_eq!(
        (running.len(), &*running[0], &*running[42]),
        (100, "newer2", "79")
    );
}

async fn a_reused_id_shows_only_to_its_new_players(store: Store) {
    let meydan = Deployment::start(store, &["--retention", "100ms"]).await;
    meydan.a.create(mangala("g")).await;
    let others = mangala("g").with_seats(seats(&["can", "bora"]));
    assert_eq!(
        reason(meydan.a.games().create_game(others.clone()).await),
        "GAME_EXISTS"
    );
    assert_eq!(page(&meydan.a, "can", false, 0, "").await.0.len(), 0);
    meydan.a.abort("g").await;
    eventually("the id is free", async || {
        meydan.b.games().create_game(others.clone()).await.ok()
    })
    .await;
    for (player, games) in [("ayşe", 0), ("bora", 1), ("can", 1)] {
        assert_eq!(page(&meydan.a, player, false, 0, "").await.0.len(), games);
    }
}

#[tokio::test]
async fn the_entries_of_a_failed_create_never_show_and_go_by_themselves() {
    let redis = Redis::start();
    let meydan = Deployment::on(redis, &[]).await;
    meydan.redis().run::<()>("ACL SETUSER default -rpush");
    assert_eq!(
        reason(meydan.a.games().create_game(mangala("g")).await),
        "STORE_UNAVAILABLE"
    );
    meydan.redis().run::<()>("ACL SETUSER default +rpush");
    assert_eq!(meydan.redis().keys("*ayşe").len(), 2);
    meydan
        .a
        .create(mangala("g").with_seats(seats(&["can", "defne"])))
        .await;
    assert_eq!(page(&meydan.a, "ayşe", false, 0, "").await.0.len(), 0);

    // Brings the half minute's wait forward.
    let schedule = meydan.redis().keys("*:listings").remove(0);
    let orphan: Vec<String> = meydan.redis().run(&format!("ZRANGE {schedule} 0 -1"));
    meydan
        .redis()
        .call::<()>(("ZADD", &schedule, 0, &orphan[0]))
        .unwrap();
    until("the index is gone", async || {
        meydan.redis().keys("*ayşe").is_empty()
    })
    .await;
    assert_eq!(page(&meydan.a, "can", true, 0, "").await.0, ["g"]);
}

#[tokio::test]
async fn a_page_loads_one_game_more_than_it_shows() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    futures_util::future::join_all((0..300).map(|_| meydan.a.create(mangala("")))).await;
    page(&meydan.b, "ayşe", false, 10, "").await;
    assert_eq!(
        meydan.replicas[1]
            .metric(r#"meydan_redis_seconds_count{operation="load"}"#)
            .await,
        11.0
    );
}

#[tokio::test]
async fn a_groups_pages_and_tokens_tell_a_stranger_nothing_of_its_private_games() {
    use base64::Engine;

    use crate::tokens::{SECRET, backend_token, claims, file, path, sign};

    let secret = file(SECRET);
    let service = Deployment::start(Store::Redis, &["--jwt-secret-file", path(&secret)]).await;
    let backend = service.replicas[0].client().with_token(&backend_token());
    for number in 0..30 {
        let game = mangala(&format!("g{number}")).with_group("round");
        backend
            .create(game.with_allow_spectators(number % 10 == 5))
            .await;
    }
    let list = async |client: &Client, token: &str| {
        let request = meydan::v1::ListGamesRequest::default()
            .with_group("round")
            .with_page_size(1);
        client
            .games()
            .list_games(request.with_page_token(token))
            .await
    };
    let stranger = |turn: usize| {
        service.replicas[turn % 2]
            .client()
            .with_token(&sign(&claims("can", 600)))
    };

    let mut token = String::new();
    for (turn, expected) in ["g25", "g15", "g5"].into_iter().enumerate() {
        let page = list(&stranger(turn), &token).await.unwrap().into_inner();
        let game = page.games[0].game.as_ref().unwrap();
        assert_eq!(game.game_id, expected);
        token = page.next_page_token;
        let bytes = base64::prelude::BASE64_URL_SAFE_NO_PAD
            .decode(&token)
            .unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(&game.uid[..8]));
    }
    assert_eq!(token, "");
    let chosen_place = list(&backend, "")
        .await
        .unwrap()
        .into_inner()
        .next_page_token;
    assert_eq!(
        reason(list(&stranger(0), &chosen_place).await),
        "INVALID_FIELD"
    );
}
