use std::collections::BTreeSet;

use meydan::v1::analysis_service_client::AnalysisServiceClient;
use meydan::v1::notification_service_client::NotificationServiceClient;
use meydan::v1::play_game_request::Kind;
use meydan::v1::*;
use serde_json::json;

use crate::issuers::{AuthConfig, role_token};
use crate::support::*;
use crate::tokens::{SECRET, backend_token, claims, file, path, sign, with};

/// Every RPC, and its answer to: no token, an expired one, a stranger, a stranger where spectators
/// are allowed, a player who names the other player, the player, a reader, an arbiter, a feed reader
/// and a backend. `-` means that the call gets past the checks of access.
const TABLE: [(&str, [&str; 10]); 36] = {
    const NO: &str = "FORBIDDEN";
    const fn row(
        [stranger, spectator, poser, player]: [&'static str; 4],
        [reader, arbiter, feeds]: [&'static str; 3],
    ) -> [&'static str; 10] {
        [
            "BAD_TOKEN",
            "TOKEN_EXPIRED",
            stranger,
            spectator,
            poser,
            player,
            reader,
            arbiter,
            feeds,
            "-",
        ]
    }
    let for_backends = row([NO; 4], [NO; 3]);
    let for_arbiters = row([NO; 4], [NO, "-", NO]);
    let for_staff = row([NO; 4], ["-", "-", NO]);
    let for_feeds = row([NO; 4], [NO, NO, "-"]);
    let for_seats = row(["NOT_SEATED", "NOT_SEATED", NO, "-"], [NO; 3]);
    let for_readers = row(["NOT_SEATED", "-", "-", "-"], ["-", "-", NO]);
    let for_lists = row(["-", "-", NO, "-"], ["-", "-", NO]);
    // Each role's call names a player, and would so make them present.
    let for_visits = row(["NOT_SEATED", "-", NO, "-"], [NO; 3]);
    [
        ("CreateGame", for_backends),
        ("ThrowSticks", for_seats),
        ("MakeMove", for_seats),
        ("GetState", for_readers),
        ("WatchGame", for_visits),
        ("PlayGame", for_visits),
        ("Resign", for_seats),
        ("OfferDraw", for_seats),
        ("AnswerDraw", for_seats),
        ("AbortGame", for_arbiters),
        ("SendSignal", for_seats),
        ("ListGames", for_lists),
        ("FollowGames", for_lists),
        ("StreamNotifications", for_feeds),
        ("PullNotifications", for_feeds),
        ("AckNotifications", for_feeds),
        ("ListEvents", for_readers),
        ("ErasePlayer", for_backends),
        ("CreateSubscription", for_feeds),
        ("ListSubscriptions", for_feeds),
        ("StreamResults", for_feeds),
        ("PullResults", for_feeds),
        ("AckResults", for_feeds),
        ("DeleteSubscription", for_feeds),
        ("Analyze", for_backends),
        ("ReviewGame", for_readers),
        ("PauseGame", for_arbiters),
        ("ResumeGame", for_arbiters),
        ("AdjustClock", for_arbiters),
        ("ReplaceSeat", for_arbiters),
        ("Adjudicate", for_arbiters),
        ("AnnulGame", for_arbiters),
        ("GetOverview", for_staff),
        ("ListRunningGames", for_staff),
        ("GetTrail", for_staff),
        ("SetMaintenance", for_backends),
    ]
};

/// Refusals that show a call to have got past the checks of access.
const LATER_CHECKS: [&str; 5] = [
    "WRONG_GAME_KIND",
    "DRAW_NOT_POSSIBLE",
    "GAME_RUNNING",
    "SUBSCRIPTION_NOT_FOUND",
    "INVALID_FIELD",
];

async fn call(client: &Client, rpc: &str, id: &str, player: &str) -> Result<(), tonic::Status> {
    let (mut games, mut results) = (client.games(), client.results());
    let (game_id, player_id, request_id, subscription) = (
        id.to_owned(),
        player.to_owned(),
        String::new(),
        "s".to_owned(),
    );
    match rpc {
        "CreateGame" => games.create_game(mangala("")).await.map(drop),
        "ThrowSticks" => games.throw_sticks(throw(id, player)).await.map(drop),
        "MakeMove" => games.make_move(sow(id, player, 1)).await.map(drop),
        "GetState" => client.get(id).await.map(drop),
        "WatchGame" => client.visit(id, player).await.map(drop),
        "PlayGame" => Play::over_grpc(client, Kind::Watch(watch_as(id, player)))
            .await
            .map(drop),
        "FollowGames" => client.follow(of_player(player)).await.map(drop),
        "StreamNotifications" => client.inbox(0).await.map(drop),
        "PullNotifications" => NotificationServiceClient::new(client.service())
            .pull_notifications(PullNotificationsRequest::default())
            .await
            .map(drop),
        "AckNotifications" => client.ack_notifications(&[]).await,
        "Resign" => games
            .resign(
                ResignRequest::default()
                    .with_game_id(game_id)
                    .with_player_id(player_id)
                    .with_request_id(request_id),
            )
            .await
            .map(drop),
        "OfferDraw" => games
            .offer_draw(
                OfferDrawRequest::default()
                    .with_game_id(game_id)
                    .with_player_id(player_id)
                    .with_request_id(request_id),
            )
            .await
            .map(drop),
        "AnswerDraw" => games
            .answer_draw(
                AnswerDrawRequest::default()
                    .with_game_id(game_id)
                    .with_player_id(player_id)
                    .with_request_id(request_id)
                    .with_accept(true),
            )
            .await
            .map(drop),
        "AbortGame" => games
            .abort_game(
                AbortGameRequest::default()
                    .with_game_id(game_id)
                    .with_request_id(request_id),
            )
            .await
            .map(drop),
        "SendSignal" => client.signal(id, player, 1).await,
        "ListGames" => games
            .list_games(ListGamesRequest::default().with_player_id(player_id))
            .await
            .map(drop),
        "ListEvents" => games
            .list_events(ListEventsRequest::default().with_game_id(game_id))
            .await
            .map(drop),
        "ErasePlayer" => client.erase(player).await.map(drop),
        "CreateSubscription" => results
            .create_subscription(
                CreateSubscriptionRequest::default().with_subscription(subscription),
            )
            .await
            .map(drop),
        "ListSubscriptions" => results
            .list_subscriptions(ListSubscriptionsRequest::default())
            .await
            .map(drop),
        "StreamResults" => client.consume("s", 0).await.map(drop),
        "PullResults" => results
            .pull_results(PullResultsRequest::default().with_subscription(subscription))
            .await
            .map(drop),
        "AckResults" => client.ack("s", &[]).await,
        "DeleteSubscription" => results
            .delete_subscription(
                DeleteSubscriptionRequest::default().with_subscription(subscription),
            )
            .await
            .map(drop),
        "PauseGame" => client
            .rule(id, Ruling::Pause { seconds: 1 })
            .await
            .map(drop),
        "ResumeGame" => client.rule(id, Ruling::Resume).await.map(drop),
        "AdjustClock" => client
            .rule(id, Ruling::Adjust { seat: 1, millis: 1 })
            .await
            .map(drop),
        "ReplaceSeat" => client.rule(id, Ruling::SeatBot { seat: 2 }).await.map(drop),
        "Adjudicate" => client
            .rule(id, Ruling::Adjudicate(meydan::v1::Verdict::Draw))
            .await
            .map(drop),
        "Analyze" => {
            let request = AnalyzeRequest::default().with_game_id(game_id);
            AnalysisServiceClient::new(client.service())
                .analyze(request)
                .await
                .map(drop)
        }
        "AnnulGame" => client.annul(id, "").await.map(drop),
        "GetOverview" => client.overview().await.map(drop),
        "ListRunningGames" => client.running(Default::default()).await.map(drop),
        "GetTrail" => client.trail(id).await.map(drop),
        "SetMaintenance" => client.set_maintenance(false).await,
        "ReviewGame" => client.start_review(id).await.map(drop),
        _ => panic!("no request is known for {rpc}"),
    }
}

/// The reason of its failure. `None` for a stream.
async fn call_in_json(
    replica: &Replica,
    client: &Client,
    rpc: &str,
    id: &str,
    player: &str,
) -> Option<Result<(), String>> {
    let body = match rpc {
        "CreateGame" => {
            json!({"seats": [{"playerId": "ayşe"}, {"playerId": "bora"}], "mangala": {}})
        }
        "MakeMove" => json!({"gameId": id, "playerId": player, "move": {"mangala": {"pit": 1}}}),
        "SendSignal" => json!({"gameId": id, "playerId": player, "code": 1}),
        "ThrowSticks" | "Resign" | "OfferDraw" | "AnswerDraw" => {
            json!({"gameId": id, "playerId": player})
        }
        "ListGames" | "ErasePlayer" => json!({"playerId": player}),
        "CreateSubscription" | "PullResults" | "AckResults" | "DeleteSubscription" => {
            json!({"subscription": "s"})
        }
        "PullNotifications" | "AckNotifications" | "ListSubscriptions" | "GetOverview"
        | "ListRunningGames" | "SetMaintenance" => json!({}),
        _ => json!({"gameId": id}),
    };
    let contract = contract();
    let (before, after) = contract.split_once(&format!("rpc {rpc}(")).unwrap();
    if after.lines().next().unwrap().contains("(stream ") {
        return None;
    }
    let service = before.rsplit("\nservice ").next().unwrap();
    let service = service.split(' ').next().unwrap();
    let mut request = replica.post_json(&format!("{service}/{rpc}"), body);
    if let Some(token) = &client.token {
        request = request.bearer_auth(token);
    }
    let (status, reply) = answer(request).await;
    if status == 200 {
        return Some(Ok(()));
    }
    // That would be a slip of this test's, and would come before the checks of access.
    assert!(!reply.to_string().contains("no such field"), "{reply}");
    let reason = detail(&reply, "ErrorInfo")["reason"].as_str().unwrap();
    Some(Err(reason.into()))
}

fn contract() -> String {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/proto/meydan/v1")).unwrap();
    files
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap())
        .collect()
}

#[test]
fn the_table_has_every_rpc_of_the_contract() {
    let text = contract();
    let rpcs = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix("rpc ")?.split('(').next());
    assert_eq!(
        rpcs.collect::<BTreeSet<_>>(),
        TABLE.iter().map(|(rpc, _)| *rpc).collect()
    );
}

#[tokio::test]
async fn each_kind_of_caller_may_do_only_what_the_table_says() {
    let config = AuthConfig::with_every_role();
    let meydan = Deployment::start(Store::Redis, &config.flag()).await;
    let roles = ["read", "arbiter", "feeds"].map(|role| meydan.b.with_token(&role_token(role)));
    assert_table_holds(&meydan, roles.map(Some)).await;
}

#[tokio::test]
async fn the_table_holds_with_the_flags_which_know_only_players_and_backends() {
    let secret = file(SECRET);
    let meydan = Deployment::start(Store::Redis, &["--jwt-secret-file", path(&secret)]).await;
    assert_table_holds(&meydan, [None, None, None]).await;
}

#[tokio::test]
async fn a_reader_watches_and_follows_others_games_and_two_roles_add_up() {
    let config = AuthConfig::with_every_role();
    let replica = Replica::start(&config.flag()).await;
    let as_role = |role| replica.client().with_token(&role_token(role));
    let game = mangala("g").with_group("round");
    as_role("meydan.backend").create(game).await;
    let both = as_role("read feeds");
    assert!(
        both.visit("g", "")
            .await
            .unwrap()
            .next()
            .await
            .state
            .is_some()
    );
    assert_eq!(
        both.follow(of_group("round"))
            .await
            .unwrap()
            .catch_up()
            .await,
        ["g"]
    );
    both.subscribe("s", 1000).await;
    assert_eq!(reason(both.rule("g", Ruling::Resume).await), "FORBIDDEN");
}

async fn assert_table_holds(meydan: &Deployment, [reader, arbiter, feeds]: [Option<Client>; 3]) {
    let backend = meydan.a.with_token(&backend_token());
    let player = |name, seconds| {
        meydan.b.with_token(&sign(&with(
            claims(name, seconds),
            "scope",
            "meydan.backends",
        )))
    };
    let callers = [
        (Some(meydan.b.clone()), "ayşe", false),
        (Some(player("ayşe", -1)), "", false),
        (Some(player("can", 600)), "", false),
        (Some(player("can", 600)), "can", true),
        (Some(player("bora", 600)), "ayşe", false),
        (Some(player("ayşe", 600)), "", false),
        (reader, "ayşe", false),
        (arbiter, "ayşe", false),
        (feeds, "ayşe", false),
        (Some(backend.clone()), "ayşe", false),
    ];
    for (rpc, answers) in TABLE {
        for (column, ((client, named, allow_spectators), expected)) in
            callers.iter().zip(answers).enumerate()
        {
            let Some(client) = client else { continue };
            for protocol in ["grpc", "json"] {
                let id = format!("{rpc}{column}{protocol}");
                backend
                    .create(mangala(&id).with_allow_spectators(*allow_spectators))
                    .await;
                let outcome = match protocol {
                    "grpc" => {
                        let outcome = call(client, rpc, &id, named).await;
                        Some(outcome.map_err(|status| reason::<()>(Err(status))))
                    }
                    _ => call_in_json(&meydan.replicas[1], client, rpc, &id, named).await,
                };
                let found = match &outcome {
                    None => continue,
                    Some(Err(reason)) if !LATER_CHECKS.contains(&&**reason) => {
                        assert_eq!(backend.state(&id).await.version, 1);
                        reason
                    }
                    Some(_) => "-",
                };
                assert_eq!(found, expected, "{rpc} in {protocol} for caller {column}");
            }
        }
    }
    assert!(
        meydan.replicas[0].is_serving("").await,
        "health needs no token"
    );
}

#[tokio::test]
async fn a_stream_ends_when_its_token_expires() {
    let secret = file(SECRET);
    let replica = Replica::start(&["--jwt-secret-file", path(&secret)]).await;
    let backend = replica.client().with_token(&backend_token());
    backend.create(mangala("g")).await;
    backend.subscribe("s", 1000).await;
    // On a busy machine the token can expire before both streams are open.
    let (brief, mut watch, mut results) = eventually("both streams are open", async || {
        let token = sign(&with(claims("ayşe", 3), "scope", "meydan.backend"));
        let brief = replica.client().with_token(&token);
        let watch = brief.resume("g", Some(0), 0).await.ok()?;
        let results = brief.consume("s", 0).await.ok()?;
        Some((brief, watch, results))
    })
    .await;
    results.message().await.unwrap();
    let (events, ending) = watch.finish().await;
    assert_eq!((events.len(), &*reason(ending)), (1, "TOKEN_EXPIRED"));
    assert_eq!(reason(results.message().await), "TOKEN_EXPIRED");
    assert_eq!(reason(brief.get("g").await), "TOKEN_EXPIRED");
}
