//! Lag, a first move's limit, a player's abort and balanced openings.

use std::collections::HashSet;
use std::time::{Duration, SystemTime};

use meydan::v1::play_game_request::Kind;
use meydan::v1::*;

use crate::play_streams::{Way, both_ways};
use crate::support::*;
use crate::tokens::{SECRET, backend_token, claims, file, path, sign};

on_both_stores!(
    a_move_past_the_deadline_stands_only_if_its_lag_covers_that,
    a_player_who_never_moves_voids_the_game,
    the_service_plays_a_drawn_opening_that_no_review_counts,
);
both_ways!(a_player_aborts_only_as_the_game_allows);

/// Ayşe has sent a think time, and has just been given the turn with two seconds of waiting to her name.
async fn with_no_time_left(client: &Client, game: CreateGameRequest) -> GameState {
    let id = &game.game_id.clone();
    let clock = chess_clock(600).with_lag_allowance(ms(2000));
    client.create(game.with_clock(clock)).await;
    client
        .make_move(sow(id, "ayşe", 1).with_think_time(ms(0)))
        .await
        .unwrap();
    let millis = -600_000;
    client
        .rule(id, Ruling::Adjust { seat: 1, millis })
        .await
        .unwrap();
    client
        .rule(
            id,
            Ruling::Adjust {
                seat: 1,
                millis: 50,
            },
        )
        .await
        .unwrap();
    let state = client.make_move(sow(id, "bora", 1)).await.unwrap().state;
    let deadline = time(turn(&state).unwrap().deadline);
    until("the deadline has passed", async || {
        SystemTime::now() > deadline
    })
    .await;
    state
}

async fn a_move_past_the_deadline_stands_only_if_its_lag_covers_that(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    with_no_time_left(&meydan.a, mangala("slow")).await;
    let offer = OfferDrawRequest::default()
        .with_game_id("slow")
        .with_player_id("bora");
    meydan.a.games().offer_draw(offer).await.unwrap();
    let request = sow("slow", "ayşe", 2).with_request_id("r");
    let played = meydan
        .b
        .make_move(request.clone().with_think_time(ms(20)))
        .await
        .unwrap();
    assert!(Duration::try_from(played.events[0].lag.unwrap()).unwrap() >= ms(30));
    assert_eq!(played.state.seats[0].bank, span(30));
    let repeat = meydan
        .a
        .make_move(request.with_think_time(ms(900)))
        .await
        .unwrap();
    assert_eq!((repeat.replayed, repeat.events), (true, played.events));
    meydan.a.abort("slow").await;

    with_no_time_left(&meydan.a, mangala("late")).await;
    let late = sow("late", "ayşe", 2).with_think_time(ms(50));
    assert_eq!(reason(meydan.b.make_move(late).await), "GAME_OVER");

    let state = with_no_time_left(&meydan.a, mangala("silent")).await;
    let ending = meydan.b.watch("silent").await.rest().await.pop().unwrap();
    assert!(time(ending.time) >= time(turn(&state).unwrap().deadline) + ms(2000));
    for id in ["slow", "late", "silent"] {
        verify(id, &meydan.replicas[0].address());
    }
}

#[tokio::test]
async fn a_negative_think_time_is_refused() {
    let replica = Replica::start(&[]).await;
    replica.client().create(mangala("g")).await;
    let negative = prost_types::Duration {
        seconds: -1,
        nanos: 0,
    };
    let request = edited(sow("g", "ayşe", 1), |it| it.think_time = Some(negative));
    let refusal = replica.client().make_move(request).await.unwrap_err();
    assert_eq!(refusal.message(), "think_time: must be from 0s to 10years");
}

#[tokio::test]
async fn an_absence_does_not_cut_the_wait_for_a_move_short() {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    let rules = absence_limit(1).with_stand_in(BotLevel::Easy);
    let game = mangala("g").with_presence(rules);
    // Bora never comes, so his limit runs out a second after his move, while her timeout waits.
    let visit = async {
        eventually("she has come", async || {
            client.visit("g", "ayşe").await.ok()
        })
        .await
    };
    let (state, mut watch) = tokio::join!(with_no_time_left(&client, game), visit);
    let ending = watch.rest().await.pop().unwrap();
    assert!(time(ending.time) >= time(turn(&state).unwrap().deadline) + ms(2000));
}

async fn a_player_who_never_moves_voids_the_game(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let clock = chess_clock(180).with_first_move_limit(ms(1000));
    meydan
        .a
        .create(mangala("g").with_rated(true).with_clock(clock))
        .await;
    meydan.b.watch("g").await.rest().await;
    let state = meydan.b.state("g").await;
    let outcome = outcome(&state).unwrap();
    assert_eq!(
        (outcome.verdict(), outcome.reason(), outcome.seat),
        (Verdict::Void, EndReason::NoShow, 1)
    );
    verify("g", &meydan.replicas[0].address());
}

async fn the_service_plays_a_drawn_opening_that_no_review_counts(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let setup = MangalaSetup::default().with_balanced_openings(true);
    let request = |id: &str| mangala(id).with_rated(true).with_mangala(setup.clone());
    let mut boards = HashSet::new();
    for id in ["a", "b", "c", "d", "g"] {
        boards.insert(format!("{:?}", meydan.a.create(request(id)).await.board));
    }
    assert!(boards.len() > 1);

    let (state, log) = (meydan.b.state("g").await, meydan.b.log("g").await);
    assert_eq!(meydan.b.create(request("g")).await, state);
    assert!(log.len() > 6 && log.iter().all(|event| event.actor() == Actor::Service));
    meydan.b.play("g", &state, 0).await.unwrap();
    meydan.b.resign("g", "bora").await.unwrap();
    let review = meydan.a.review("g").await.unwrap();
    assert_eq!(
        Vec::from_iter(review.moves.iter().map(|it| it.version)),
        [state.version + 1]
    );
    let shown = crate::support::meydan(&["verify", "g", "--target", &meydan.replicas[0].address()])
        .finish();
    let shown = String::from_utf8(shown.stdout).unwrap();
    assert_eq!(
        shown.matches("The opening, for ").count(),
        log.len() - 1,
        "{shown}"
    );
    assert!(shown.contains("follow the rules."), "{shown}");
}

async fn a_player_aborts_only_as_the_game_allows(way: Way) {
    let secret = file(SECRET);
    let replica = Replica::start(&["--jwt-secret-file", path(&secret)]).await;
    let backend = replica.client().with_token(&backend_token());
    let [ayse, bora, can] = ["ayşe", "bora", "can"].map(|name| sign(&claims(name, 600)));
    let abort = async |token: &str, id: &str, player: &str| {
        let request = AbortGameRequest::default()
            .with_game_id(id)
            .with_player_id(player);
        replica
            .client()
            .with_token(token)
            .games()
            .abort_game(request)
            .await
    };
    backend.create(mangala("plain")).await;
    for id in ["g", "h"] {
        backend.create(mangala(id).with_allow_abort(true)).await;
    }
    backend.make_move(sow("g", "ayşe", 1)).await.unwrap();
    for (token, id, player) in [
        (&ayse, "plain", ""),
        (&ayse, "g", ""),
        (&ayse, "g", "bora"),
        (&can, "g", ""),
        (&backend_token(), "g", "ayşe"),
    ] {
        assert_eq!(reason(abort(token, id, player).await), "FORBIDDEN");
    }

    let mut play = way.join_with(&replica, &bora).await.unwrap();
    assert_eq!(
        play.ask(Kind::AbortGame(Default::default())).await.version,
        3
    );
    abort(&backend_token(), "h", "bora").await.unwrap();
    for id in ["g", "h"] {
        let state = backend.state(id).await;
        let outcome = outcome(&state).unwrap();
        assert_eq!(
            (outcome.verdict(), outcome.reason(), outcome.seat),
            (Verdict::Void, EndReason::Cancelled, 2)
        );
    }
}
