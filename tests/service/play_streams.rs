//! `PlayGame`, which must be the same over gRPC and a WebSocket.

use std::time::Instant;

use meydan::v1::play_game_request::Kind;
use meydan::v1::*;
use tonic::{Code, Status};

use crate::support::*;
use crate::tokens::{SECRET, backend_token, claims, file, path, sign};

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Grpc,
    WebSocket,
}

impl Way {
    pub async fn open(
        self,
        replica: &Replica,
        token: Option<&str>,
        first: Kind,
    ) -> Result<Play, Status> {
        match (self, token) {
            (Way::WebSocket, _) => Play::over_websocket(&replica.address(), token, first).await,
            (Way::Grpc, None) => Play::over_grpc(&replica.client(), first).await,
            (Way::Grpc, Some(token)) => {
                Play::over_grpc(&replica.client().with_token(token), first).await
            }
        }
    }

    pub async fn join(self, replica: &Replica, player: &str) -> Play {
        let watch = Kind::Watch(watch_as("g", player));
        self.open(replica, None, watch).await.unwrap()
    }

    pub async fn join_with(self, replica: &Replica, token: &str) -> Result<Play, Status> {
        self.open(replica, Some(token), Kind::Watch(watch_as("g", "")))
            .await
    }
}

/// Makes two tests of each function that takes a [`Way`].
macro_rules! both_ways {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[tokio::test]
            async fn over_grpc() {
                super::$name(crate::play_streams::Way::Grpc).await;
            }

            #[tokio::test]
            async fn over_a_websocket() {
                super::$name(crate::play_streams::Way::WebSocket).await;
            }
        }
    )*};
}
pub(crate) use both_ways;

both_ways!(
    a_mover_gets_their_events_and_their_answer_in_one_message,
    a_request_whose_answer_was_lost_is_replayed_on_another_stream_and_as_a_call,
    a_failure_says_what_a_call_would_and_leaves_the_stream_open,
    requests_are_taken_in_order_and_counted_as_their_own_rpcs,
    each_request_needs_the_rights_of_its_own_rpc,
    a_withdrawn_key_makes_no_more_moves,
    a_client_that_falls_silent_turns_absent_and_one_that_sends_heartbeats_stays,
);

fn reason_of(answer: Answer) -> ErrorReason {
    assert_eq!(answer.version, 0);
    answer.failure.unwrap().reason()
}

fn field_of(answer: Answer) -> String {
    answer.failure.unwrap().metadata.remove("field").unwrap()
}

async fn a_mover_gets_their_events_and_their_answer_in_one_message(way: Way) {
    // With a Redis replica, the notice comes before the commit's answer, and an ending is read from the log.
    let primary = Redis::start();
    let _standby = primary.add_replica().await;
    let meydan = Deployment::on(primary, &["--wait-replicas", "1"]).await;
    let mut state = meydan.a.create(mangala("g")).await;
    let mut plays = [
        way.join(&meydan.replicas[0], "ayşe").await,
        way.join(&meydan.replicas[1], "bora").await,
    ];
    while let Some(turn) = turn(&state) {
        let play = &mut plays[turn.seat as usize - 1];
        while play.state.version < state.version {
            play.message().await.unwrap();
        }
        let request = MakeMoveRequest::default()
            .with_move(turn.legal_moves[0].r#move.clone().unwrap())
            .with_expected_version(state.version);
        play.send(Some(Kind::MakeMove(request))).await;
        let message = play.answered().await.unwrap().unwrap();
        let update = message.update.unwrap();
        assert_eq!(update.events[0].version, state.version + 1);
        state = update.state.unwrap();
        assert_eq!(
            message.answers,
            [Answer::default().with_version(state.version)]
        );
    }
    for play in &mut plays {
        play.finish().await.1.unwrap();
        assert_eq!(play.events, meydan.a.log("g").await);
    }
}

async fn a_request_whose_answer_was_lost_is_replayed_on_another_stream_and_as_a_call(way: Way) {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.create(mangala("g")).await;
    // That pit earns another turn, so only the request id keeps it from being sown twice.
    let mut lost = way.join(&meydan.replicas[0], "ayşe").await;
    lost.send(Some(sowing(4, "once"))).await;
    until("the move lands", async || {
        meydan.b.state("g").await.version == 2
    })
    .await;
    drop(lost);
    meydan.a.make_move(sow("g", "ayşe", 1)).await.unwrap();

    let mut play = way.join(&meydan.replicas[1], "ayşe").await;
    let replayed = Answer::default()
        .with_request_id("once")
        .with_version(2)
        .with_replayed(true);
    assert_eq!(play.ask(sowing(4, "once")).await, replayed);
    assert_eq!(
        reason_of(play.ask(sowing(5, "once")).await),
        ErrorReason::RequestIdReused
    );
    let call = meydan
        .a
        .make_move(sow("g", "ayşe", 4).with_request_id("once"));
    assert!(call.await.unwrap().replayed);
    assert_eq!(meydan.a.state("g").await.version, 3);
}

async fn a_failure_says_what_a_call_would_and_leaves_the_stream_open(way: Way) {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    let start = mangala_position([0, 4, 4, 4, 4, 4, 4], [4, 4, 4, 4, 4, 4, 0]);
    client.create(mangala("g").with_mangala(start)).await;
    client.create(mangala("other")).await;
    let play = &mut way.join(&replica, "ayşe").await;

    let status = client.make_move(sow("g", "ayşe", 1)).await.unwrap_err();
    let expected = Failure::default()
        .with_code(Code::FailedPrecondition as u32)
        .with_reason(ErrorReason::IllegalMove)
        .with_message(status.message())
        .with_metadata([("rule", "empty_pit")]);
    assert_eq!(play.ask(sowing(1, "")).await.failure, Some(expected));
    for (request, field) in [
        (sowing(7, ""), "move.mangala.pit"),
        (Kind::MakeMove(sow("other", "", 2)), "game_id"),
        (Kind::MakeMove(sow("", "bora", 2)), "player_id"),
        (Kind::Watch(watch_as("g", "ayşe")), "watch"),
    ] {
        assert_eq!(field_of(play.ask(request).await), field);
    }
    assert_eq!(
        play.ask(Kind::MakeMove(sow("g", "ayşe", 2))).await.version,
        2
    );

    let nameless = way.join(&replica, "").await.ask(sowing(2, "")).await;
    assert_eq!(field_of(nameless), "player_id");
    let too_quick = watch_as("g", "").with_heartbeat(ms(999));
    for (first, expected) in [
        (sowing(2, ""), "INVALID_FIELD"),
        (Kind::Watch(too_quick), "INVALID_FIELD"),
        (Kind::Watch(watch_as("none", "")), "GAME_NOT_FOUND"),
    ] {
        assert_eq!(reason(way.open(&replica, None, first).await), expected);
    }
}

async fn requests_are_taken_in_order_and_counted_as_their_own_rpcs(way: Way) {
    let replica = Replica::start(&[]).await;
    replica.client().create(mangala("g")).await;
    let mut play = way.join(&replica, "ayşe").await;
    let requests = [
        Some(sowing(4, "")),
        None,
        Some(sowing(1, "")),
        Some(sowing(2, "")),
        Some(Kind::OfferDraw(Default::default())),
        Some(Kind::Resign(Default::default())),
    ];
    for request in requests {
        play.send(request).await;
    }
    let mut versions = Vec::new();
    while let Some(message) = play.answered().await.unwrap() {
        versions.extend(message.answers.iter().map(|answer| answer.version));
    }
    assert_eq!(versions, [2, 3, 0, 4, 5]);
    for (labels, count) in [
        (r#"PlayGame",code="OK"#, 1.0),
        (r#"MakeMove",code="OK"#, 2.0),
        (r#"MakeMove",code="FAILED_PRECONDITION"#, 1.0),
        (r#"Resign",code="OK"#, 1.0),
    ] {
        let series = format!("meydan_calls_total{{method=\"{labels}");
        assert_eq!(replica.metric(&series).await, count, "{series}");
    }
}

async fn each_request_needs_the_rights_of_its_own_rpc(way: Way) {
    let config = crate::issuers::AuthConfig::with_every_role();
    let replica = Replica::start(&[&config.flag()[..], &["--log-level", "debug"]].concat()).await;
    let backend = replica.client().with_token(&backend_token());
    backend
        .create(mangala("g").with_allow_spectators(true))
        .await;
    let [ayse, can] = ["ayşe", "can"].map(|name| sign(&claims(name, 600)));
    let [reader, arbiter, feeds] = ["read", "arbiter", "feeds"].map(crate::issuers::role_token);
    let abort = || Kind::AbortGame(Default::default());
    for (token, request, expected) in [
        (
            &ayse,
            Kind::MakeMove(sow("", "bora", 1)),
            ErrorReason::Forbidden,
        ),
        (&ayse, abort(), ErrorReason::Forbidden),
        (&can, sowing(1, ""), ErrorReason::NotSeated),
        (&reader, sowing(1, ""), ErrorReason::Forbidden),
        (&reader, abort(), ErrorReason::Forbidden),
        (&arbiter, sowing(1, ""), ErrorReason::Forbidden),
    ] {
        let mut play = way.join_with(&replica, token).await.unwrap();
        assert_eq!(reason_of(play.ask(request).await), expected);
    }
    let (expired, forged) = (sign(&claims("ayşe", -1)), format!("{ayse}x"));
    for (token, expected) in [
        (&feeds, "FORBIDDEN"),
        (&expired, "TOKEN_EXPIRED"),
        (&forged, "BAD_TOKEN"),
    ] {
        assert_eq!(reason(way.join_with(&replica, token).await), expected);
    }
    let tokenless = way.open(&replica, None, Kind::Watch(watch_as("g", "")));
    assert_eq!(reason(tokenless.await), "BAD_TOKEN");

    for (token, request, version) in [(&ayse, sowing(1, ""), 2), (&arbiter, abort(), 3)] {
        let mut play = way.join_with(&replica, token).await.unwrap();
        assert_eq!(play.ask(request).await.version, version);
    }
    replica.await_log("action=\"AbortGame\"").await;
    let (log, signature) = (replica.log(), ayse.rsplit('.').next().unwrap());
    assert!(log.contains("UNAUTHENTICATED"));
    assert!(!log.contains(signature), "{log}");
}

async fn a_withdrawn_key_makes_no_more_moves(way: Way) {
    let secret = file(SECRET);
    let replica =
        Replica::start(&["--jwt-secret-file", path(&secret), "--key-refresh", "100ms"]).await;
    let backend = replica.client().with_token(&backend_token());
    backend.create(mangala("g")).await;
    let mut play = way
        .join_with(&replica, &sign(&claims("ayşe", 600)))
        .await
        .unwrap();
    assert_eq!(play.ask(sowing(4, "")).await.version, 2);
    std::fs::write(&secret, SECRET.to_uppercase()).unwrap();
    replica.await_log("the token keys have changed").await;
    play.send(Some(sowing(1, ""))).await;
    let (answers, ending) = play.finish().await;
    assert_eq!((answers, reason(ending)), (0, "BAD_TOKEN".into()));
}

async fn a_client_that_falls_silent_turns_absent_and_one_that_sends_heartbeats_stays(way: Way) {
    let meydan = Deployment::start(Store::Redis, &["--heartbeat", "1h"]).await;
    meydan
        .a
        .create(mangala("g").with_presence(PresenceRules::default()))
        .await;
    let start = Instant::now();
    let join = async |player| {
        let watch = Kind::Watch(watch_as("g", player).with_heartbeat(ms(1000)));
        way.open(&meydan.replicas[0], None, watch).await.unwrap()
    };
    // Bora comes first, so his stream would end first if his heartbeats counted for nothing.
    let (mut bora, mut ayse) = (join("bora").await, join("ayşe").await);
    let shows_her_absent = async {
        loop {
            let update = bora.message().await.unwrap().unwrap().update.unwrap();
            bora.send(None).await;
            if let Some(presence) = update.presence.filter(|_| start.elapsed() >= ms(3000)) {
                return presence;
            }
        }
    };
    let (presence, (_, ending)) = tokio::join!(shows_her_absent, ayse.finish());
    assert_eq!(ending.unwrap_err().code(), Code::Unavailable);
    assert_eq!(absent_seats(&presence), [1]);
    assert_eq!(meydan.b.absent("g").await, [1]);
    assert_eq!(
        bora.ask(Kind::Resign(Default::default())).await.failure,
        None
    );
}

#[tokio::test]
async fn a_client_that_has_sent_its_last_request_is_still_answered_and_goes_on_watching() {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    client.create(mangala("g")).await;
    let watch = PlayGameRequest::default().with_watch(watch_as("g", "ayşe"));
    let requests = [
        watch,
        PlayGameRequest::default().with_make_move(sow("", "", 1)),
    ];
    let opened = client
        .games()
        .play_game(futures_util::stream::iter(requests))
        .await;
    let mut responses = opened.unwrap().into_inner();
    let mut next = async || in_time(responses.message()).await.unwrap();
    next().await.unwrap();
    assert_eq!(next().await.unwrap().answers[0].version, 2);
    client.abort("g").await;
    assert_eq!(next().await.unwrap().update.unwrap().events[0].version, 3);
    assert_eq!(next().await, None);

    let nothing = client
        .games()
        .play_game(futures_util::stream::empty())
        .await;
    assert_eq!(reason(nothing), "INVALID_FIELD");
}

#[tokio::test]
async fn a_player_whose_stream_the_service_ends_has_time_to_come_back() {
    let secret = file(SECRET);
    let limit = ["--max-calls-per-player", "1"];
    let replica =
        Replica::start(&[&["--jwt-secret-file", path(&secret)][..], &limit].concat()).await;
    let backend = replica.client().with_token(&backend_token());
    backend
        .create(mangala("g").with_presence(PresenceRules::default()))
        .await;
    let mut play = Way::Grpc
        .join_with(&replica, &sign(&claims("ayşe", 600)))
        .await
        .unwrap();
    let start = Instant::now();
    for _ in 0..1000 {
        play.send(None).await;
    }
    let mut watch = backend.visit("g", "").await.unwrap();
    watch.until_absent(&[1, 2]).await;
    assert!(start.elapsed() >= ms(5000));
}
