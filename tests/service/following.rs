use futures_util::future::join_all;
use meydan::v1::{CreateGameRequest, FollowGamesRequest, ListGamesRequest};
use tonic::Code;
use tonic::transport::Endpoint;

use crate::support::*;
use crate::tokens::{SECRET, backend_token, claims, file, path, sign};

on_both_stores!(
    a_follower_gets_the_running_games_and_then_each_start_move_and_ending,
    a_game_that_is_created_as_a_stream_opens_is_not_missed,
    a_follower_that_stops_reading_skips_states_and_ends_with_the_last,
    a_player_lists_and_follows_only_the_groups_games_that_they_may_read,
);

/// With the heartbeat's check out of reach, only announcements and the opening find a game.
const NO_HEARTBEAT: [&str; 2] = ["--heartbeat", "1h"];

fn in_round(id: &str) -> CreateGameRequest {
    mangala(id).with_group("round")
}

async fn create_round(client: &Client, size: usize) -> Vec<String> {
    let ids: Vec<String> = (0..size).map(|n| format!("g{n:04}")).collect();
    for few in ids.chunks(50) {
        join_all(few.iter().map(|id| client.create(in_round(id)))).await;
    }
    ids
}

async fn a_follower_gets_the_running_games_and_then_each_start_move_and_ending(store: Store) {
    let meydan = Deployment::start(store, &NO_HEARTBEAT).await;
    for id in ["ended", "running"] {
        meydan.a.create(in_round(id)).await;
    }
    meydan.a.abort("ended").await;
    let mut lists = Vec::new();
    for request in [of_player("bora"), of_group("round")] {
        let mut list = meydan.b.follow(request).await.unwrap();
        assert_eq!(list.catch_up().await, ["running"]);
        lists.push(list);
    }
    let strangers = mangala("other").with_seats(seats(&["can", "defne"]));
    meydan.a.create(strangers).await;
    meydan.a.create(in_round("new")).await;
    for list in &mut lists {
        list.await_version("new", 1).await;
    }
    meydan.a.make_move(sow("running", "ayşe", 1)).await.unwrap();
    let version = meydan.a.play_out("new").await.version;
    for list in &mut lists {
        list.await_version("running", 2).await;
        list.await_version("new", version).await;
        assert_eq!(list.catch_up().await, ["new", "running"]);
        assert_eq!(
            Some(&list.games["new"]),
            meydan.a.get("new").await.unwrap().state.as_ref()
        );
    }
}

async fn a_game_that_is_created_as_a_stream_opens_is_not_missed(store: Store) {
    let meydan = Deployment::start(store, &NO_HEARTBEAT).await;
    for id in (0..200).map(|round| format!("g{round}")) {
        let create = meydan.a.create(in_round(&id).with_group(&id));
        let (_, list) = tokio::join!(create, meydan.b.follow(of_group(&id)));
        list.unwrap().await_version(&id, 1).await;
    }
}

async fn a_follower_that_stops_reading_skips_states_and_ends_with_the_last(store: Store) {
    let meydan = Deployment::start(store, &NO_HEARTBEAT).await;
    let address = meydan.replicas.last().unwrap().address();
    let endpoint = Endpoint::from_shared(format!("http://{address}")).unwrap();
    let slow = Client::on(endpoint.initial_stream_window_size(1024));
    let mut list = slow.follow(of_group("round")).await.unwrap();
    let ids = create_round(&meydan.a, 500).await;
    let play = async |id: &String| {
        for (player, pit) in [("ayşe", 1), ("bora", 1), ("ayşe", 2)] {
            meydan.a.make_move(sow(id, player, pit)).await.unwrap();
        }
        meydan.a.abort(id).await;
    };
    for few in ids.chunks(50) {
        join_all(few.iter().map(play)).await;
    }
    for id in &ids {
        list.await_version(id, 5).await;
    }
    assert!(
        list.states_received < 2 * ids.len(),
        "{} states were queued",
        list.states_received
    );
}

async fn a_player_lists_and_follows_only_the_groups_games_that_they_may_read(store: Store) {
    let secret = file(SECRET);
    let meydan = Deployment::start(store, &["--jwt-secret-file", path(&secret)]).await;
    let backend = meydan.a.with_token(&backend_token());
    backend
        .create(in_round("open").with_allow_spectators(true))
        .await;
    backend.create(in_round("private")).await;
    backend.create(mangala("ungrouped")).await;
    let player = |name| meydan.b.with_token(&sign(&claims(name, 600)));
    for (client, expected) in [
        (backend, &["open", "private"][..]),
        (player("ayşe"), &["open", "private"]),
        (player("can"), &["open"]),
    ] {
        assert_eq!(
            client
                .follow(of_group("round"))
                .await
                .unwrap()
                .catch_up()
                .await,
            expected
        );
        assert_eq!(list_group(&client, "round").await, expected);
    }
    let mut own = player("bora")
        .follow(FollowGamesRequest::default())
        .await
        .unwrap();
    assert_eq!(own.catch_up().await.len(), 3);
}

/// Oldest first, from pages of one.
pub async fn list_group(client: &Client, group: &str) -> Vec<String> {
    let mut request = ListGamesRequest::default()
        .with_group(group)
        .with_page_size(1);
    let mut ids = Vec::new();
    loop {
        let page = client
            .games()
            .list_games(request.clone())
            .await
            .unwrap()
            .into_inner();
        ids.splice(
            ..0,
            page.games
                .into_iter()
                .map(|listed| listed.game.unwrap().game_id),
        );
        if page.next_page_token.is_empty() {
            return ids;
        }
        request.page_token = page.next_page_token;
    }
}

#[tokio::test]
async fn a_new_game_is_found_though_its_announcement_is_lost() {
    let meydan = Deployment::start(Store::Redis, &["--heartbeat", "200ms"]).await;
    let mut list = meydan.b.follow(of_player("ayşe")).await.unwrap();
    meydan.redis().run::<()>("ACL SETUSER default -publish");
    meydan.a.create(mangala("g")).await;
    meydan.a.create_ended(mangala("brief")).await;
    list.await_version("g", 1).await;
    list.await_version("brief", 2).await;
}

#[tokio::test]
async fn a_follow_past_either_limit_is_refused() {
    let replica = Replica::start(&["--max-followed-games", "6000"]).await;
    let client = replica.client();
    create_round(&client, 5000).await;
    let mut list = client.follow(of_group("round")).await.unwrap();
    assert_eq!(list.catch_up().await.len(), 5000);
    let (code, cause, _) = refusal(client.follow(of_player("ayşe")).await);
    assert_eq!((code, &*cause), (Code::ResourceExhausted, "LIMIT_REACHED"));

    client.create(in_round("one-more")).await;
    let failure = eventually("the stream fails", async || {
        list.stream.message().await.err()
    })
    .await;
    assert_eq!(reason::<()>(Err(failure)), "LIMIT_REACHED");
    let watch = meydan(&["watch", "--group", "round", "--target", &replica.address()]).finish();
    assert!(String::from_utf8_lossy(&watch.stderr).contains("too many to follow (LIMIT_REACHED)"));
}

#[tokio::test]
async fn players_who_follow_groups_leave_room_for_other_followers() {
    let secret = file(SECRET);
    let replica = Replica::start(&[
        "--max-followed-games",
        "4",
        "--jwt-secret-file",
        path(&secret),
    ])
    .await;
    create_round(&replica.client().with_token(&backend_token()), 2).await;
    let player = replica.client().with_token(&sign(&claims("ayşe", 600)));
    let _first = player.follow(of_group("round")).await.unwrap();
    assert_eq!(
        reason(player.follow(of_group("round")).await),
        "LIMIT_REACHED"
    );
    assert_eq!(
        player
            .follow(of_player("ayşe"))
            .await
            .unwrap()
            .catch_up()
            .await
            .len(),
        2
    );
}

#[tokio::test]
async fn a_list_needs_one_well_spelled_owner() {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    create_round(&client, 2).await;
    let list = async |request| client.games().list_games(request).await;
    let round = ListGamesRequest::default()
        .with_group("round")
        .with_page_size(1);
    let token = list(round.clone())
        .await
        .unwrap()
        .into_inner()
        .next_page_token;
    let namesake = ListGamesRequest::default()
        .with_player_id("round")
        .with_page_token(token);
    for refused in [
        reason(
            client
                .games()
                .create_game(in_round("g").with_group("a b"))
                .await,
        ),
        reason(client.follow(of_group("")).await),
        reason(client.follow(FollowGamesRequest::default()).await),
        reason(list(round.with_player_id("ayşe")).await),
        reason(list(namesake).await),
    ] {
        assert_eq!(refused, "INVALID_FIELD");
    }
}
