use futures_util::future::join_all;
use hmac::{Hmac, KeyInit, Mac};
use meydan::v1::game_event::Kind;
use meydan::v1::*;
use sha2::{Digest, Sha256};
use tonic::Code;

use crate::support::*;

on_both_stores!(
    whole_games_change_replica_on_every_call,
    of_six_callers_racing_for_one_version_one_wins,
    one_request_sent_six_times_at_once_is_applied_once,
    a_retry_after_the_end_returns_its_events_again,
    a_request_id_is_one_players_own_and_fits_one_request,
    a_create_repeats_only_with_the_same_contents,
    throws_follow_from_the_seed_that_only_the_end_reveals,
    the_log_is_read_in_pages,
);

async fn whole_games_change_replica_on_every_call(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    for request in [mangala("m"), kos("k", 2), short_kos("team", 4)] {
        let id = request.game_id.clone();
        let mut state = meydan.a.create(request).await;
        let watchers = [meydan.a.watch(&id).await, meydan.b.watch(&id).await];
        let watchers = watchers.map(|mut watch| tokio::spawn(async move { watch.rest().await }));
        let mut acknowledged = meydan.b.log(&id).await;
        for call in 0.. {
            let Some(turn) = turn(&state) else { break };
            let choice = turn
                .legal_moves
                .iter()
                .position(|legal| legal.captures)
                .unwrap_or(0);
            let played = meydan.either(call).play(&id, &state, choice).await.unwrap();
            acknowledged.extend(played.events);
            state = played.state;
        }
        assert!(
            acknowledged
                .iter()
                .map(|event| event.version)
                .eq(1..=state.version)
        );
        assert_eq!(
            acknowledged.last().unwrap().kind,
            outcome(&state).cloned().map(Kind::GameEnded)
        );
        assert_eq!(meydan.b.state(&id).await, state);
        assert_eq!(meydan.a.log(&id).await, acknowledged);
        for watcher in watchers {
            assert_eq!(watcher.await.unwrap(), acknowledged);
        }
    }
}

async fn of_six_callers_racing_for_one_version_one_wins(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    for id in (0..20).map(|round| format!("race{round}")) {
        let state = meydan.a.create(mangala(&id)).await;
        let calls = join_all((0..6).map(|pit| meydan.either(pit).play(&id, &state, pit))).await;
        let (won, lost): (Vec<_>, Vec<_>) = calls.into_iter().partition(Result::is_ok);
        assert_eq!(won.len(), 1);
        assert_eq!(
            meydan.b.log(&id).await[1..],
            won[0].as_ref().unwrap().events
        );
        for (code, reason, metadata) in lost.into_iter().map(refusal) {
            assert_eq!(
                (code, &*reason, &*metadata["version"]),
                (Code::Aborted, "VERSION_MISMATCH", "2")
            );
        }
    }
}

async fn one_request_sent_six_times_at_once_is_applied_once(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    for id in (0..20).map(|round| format!("twice{round}")) {
        let request = if id.ends_with(['0', '2', '4']) {
            kos(&id, 2)
        } else {
            mangala(&id)
        };
        let creates = join_all(
            (0..6).map(async |n| meydan.either(n).games().create_game(request.clone()).await),
        );
        let creates: Vec<_> = creates
            .await
            .into_iter()
            .map(|created| created.unwrap().into_inner())
            .collect();
        assert_eq!(
            creates.iter().filter(|created| !created.replayed).count(),
            1
        );
        assert!(
            creates
                .iter()
                .all(|created| created.game == creates[0].game)
        );

        let state = creates[0].state.as_ref().unwrap();
        let calls =
            join_all((0..6).map(async |n| meydan.either(n).play(&id, state, 3).await.unwrap()))
                .await;
        let log = meydan.a.log(&id).await;
        assert_eq!(calls.iter().filter(|played| !played.replayed).count(), 1);
        assert!(calls.iter().all(|played| played.events == log[1..]));
    }
}

async fn a_retry_after_the_end_returns_its_events_again(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let start = meydan.a.create(mangala("g")).await;
    let first = meydan.a.play("g", &start, 0).await.unwrap();
    let end = meydan.a.play_out("g").await;
    let retried = meydan.b.play("g", &start, 0).await.unwrap();
    assert_eq!(
        (retried.replayed, retried.events, retried.state),
        (true, first.events, end)
    );
}

async fn a_request_id_is_one_players_own_and_fits_one_request(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    meydan.a.create(mangala("g")).await;
    let named = |player, pit| sow("g", player, pit).with_request_id("r");
    assert_eq!(
        reason(meydan.a.make_move(named("bora", 1)).await),
        "NOT_YOUR_TURN"
    );
    meydan.a.make_move(named("ayşe", 1)).await.unwrap();
    assert!(!meydan.b.make_move(named("bora", 1)).await.unwrap().replayed);
    for other in [named("ayşe", 2), named("ayşe", 1).with_expected_version(1)] {
        let (code, reason, _) = refusal(meydan.b.make_move(other).await);
        assert_eq!(
            (code, &*reason),
            (Code::InvalidArgument, "REQUEST_ID_REUSED")
        );
    }
}

async fn a_create_repeats_only_with_the_same_contents(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let create = async |request| {
        meydan
            .b
            .games()
            .create_game(request)
            .await
            .map(tonic::Response::into_inner)
    };
    meydan.a.create(mangala("g")).await;
    meydan.a.make_move(sow("g", "ayşe", 1)).await.unwrap();

    let rules = MangalaRules::default()
        .with_leftover(Leftover::Owner)
        .with_mars_threshold(20)
        .with_sets(1);
    let setup = MangalaSetup::default().with_rules(rules);
    let spelt_out = create(mangala("g").with_mangala(setup)).await.unwrap();
    assert_eq!(
        (spelt_out.replayed, spelt_out.state.unwrap().version),
        (true, 2)
    );
    assert_eq!(
        refusal(create(mangala("g").with_rated(true)).await).0,
        Code::AlreadyExists
    );

    meydan.a.create(kos("k", 2)).await;
    assert_eq!(
        reason(create(kos("k", 2).with_seed(vec![])).await),
        "GAME_EXISTS"
    );
    let unnamed = [
        create(mangala("")).await.unwrap(),
        create(mangala("")).await.unwrap(),
    ];
    let [first, second] = unnamed.map(|created| created.game.unwrap().game_id);
    assert_ne!(first, second);
    assert_eq!(meydan.a.state(&first).await.version, 1);
}

async fn throws_follow_from_the_seed_that_only_the_end_reveals(store: Store) {
    let meydan = Deployment::start(store, &["--log-level", "debug"]).await;
    meydan.a.create(short_kos("g", 2)).await;
    let request = throw("g", "ayşe").with_entropy(b"mine");
    meydan.a.games().throw_sticks(request).await.unwrap();
    let running = meydan.b.get("g").await.unwrap();
    let seed = outcome(&meydan.b.play_out("g").await).unwrap().seed.clone();
    assert_eq!(
        Sha256::digest(&seed).to_vec(),
        running.game.as_ref().unwrap().seed_hash
    );
    assert!(
        !prost::Message::encode_to_vec(&running)
            .windows(32)
            .any(|bytes| bytes == seed)
    );

    let mut throws = 0u64;
    for event in meydan.a.log("g").await {
        let Some(Kind::SticksThrown(thrown)) = event.kind else {
            continue;
        };
        assert_eq!(
            thrown.entropy,
            if event.seat == 1 { &b"mine"[..] } else { b"" }
        );
        let mac = Hmac::<Sha256>::new_from_slice(&seed)
            .unwrap()
            .chain_update(throws.to_be_bytes());
        let bits = mac.chain_update(&thrown.entropy).finalize().into_bytes()[0];
        assert_eq!(thrown.open, [1, 2, 4, 8].map(|bit| bits & bit != 0));
        throws += 1;
    }
    assert!(throws > 2);
    let log = meydan.replicas[0].log();
    assert!(
        log.contains(r#"call{method="ThrowSticks" game_id="g"}"#),
        "{log}"
    );
    assert!(!log.contains(&hex::encode(&seed)) && !log.contains(&format!("{seed:?}")));
}

async fn the_log_is_read_in_pages(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    meydan.a.create(mangala("g")).await;
    let version = meydan.a.play_out("g").await.version;
    let log = meydan.a.log("g").await;
    let page = async |after_version, page_size| {
        let request = ListEventsRequest::default()
            .with_game_id("g")
            .with_after_version(after_version)
            .with_page_size(page_size);
        meydan
            .b
            .games()
            .list_events(request)
            .await
            .map(tonic::Response::into_inner)
    };
    assert_eq!(
        page(3, 5).await.unwrap(),
        ListEventsResponse::default()
            .with_events(log[3..8].to_vec())
            .with_version(version)
    );
    assert_eq!(page(0, u32::MAX).await.unwrap().events, log);
    assert_eq!(page(version, 1).await.unwrap().events, []);
    assert_eq!(reason(page(u32::MAX, 1).await), "HISTORY_CHANGED");
}

#[tokio::test]
async fn a_move_that_loses_a_race_is_not_replayed_onto_the_new_position() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    // Pit 4 earns another turn and keeps a stone, so the same move is legal again after it.
    let mut lost_races = 0;
    for round in 0..300 {
        let id = format!("g{round}");
        meydan.a.create(mangala(&id)).await;
        let calls = join_all((0..6).map(|n| meydan.either(n).make_move(sow(&id, "ayşe", 4)))).await;
        let applied = calls.iter().filter(|call| call.is_ok()).count();
        assert_eq!(meydan.a.state(&id).await.version as usize, 1 + applied);
        lost_races += calls
            .into_iter()
            .filter(|call| call.as_ref().is_err_and(|s| s.code() == Code::Aborted))
            .count();
        if lost_races > 20 {
            return;
        }
    }
    panic!("no move without an expected version was refused for losing a race");
}
