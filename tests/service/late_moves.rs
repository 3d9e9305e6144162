//! A move that races a timeout which would lose. With no time left, each of these would beat the sweep.

use meydan::v1::{Actor, EndReason, TimeControl, Verdict};

use crate::support::*;

on_both_stores!(
    with_no_time_left_no_move_stands_and_no_draw_is_agreed,
    a_late_move_is_not_played_in_the_set_after_the_one_that_it_lost,
);

/// Leaves bora without time, and gives him the turn.
async fn flag_bora(client: &Client, id: &str) -> meydan::v1::GameState {
    let take_all = Ruling::Adjust {
        seat: 2,
        millis: -600_000,
    };
    client.rule(id, take_all).await.unwrap();
    client.make_move(sow(id, "ayşe", 1)).await.unwrap().state
}

async fn with_no_time_left_no_move_stands_and_no_draw_is_agreed(store: Store) {
    let service = Deployment::start(store, &[]).await;
    for round in 0..9 {
        let (id, client) = (&format!("g{round}"), &service.a);
        client
            .create(mangala(id).with_clock(chess_clock(600)))
            .await;
        let offer = meydan::v1::OfferDrawRequest::default().with_game_id(id);
        client
            .games()
            .offer_draw(offer.clone().with_player_id("ayşe"))
            .await
            .unwrap();
        let state = flag_bora(client, id).await;
        let (refused, reasons) = match round % 3 {
            0 => (
                reason(client.play(id, &state, 0).await),
                &["VERSION_MISMATCH"][..],
            ),
            // It loses a race if the sweep comes between its read and its commit.
            1 => (
                reason(client.make_move(sow(id, "bora", 1)).await),
                &["GAME_OVER", "VERSION_MISMATCH"][..],
            ),
            _ => (
                reason(
                    client
                        .games()
                        .offer_draw(offer.with_player_id("bora"))
                        .await,
                ),
                &["GAME_OVER"][..],
            ),
        };
        assert!(reasons.contains(&&*refused), "{refused}");
        let state = service.b.state(id).await;
        let outcome = outcome(&state).unwrap();
        assert_eq!(
            (outcome.verdict(), outcome.reason()),
            (Verdict::FirstWon, EndReason::Forfeited)
        );
        verify(id, &service.replicas[0].address());
    }
}

async fn a_late_move_is_not_played_in_the_set_after_the_one_that_it_lost(store: Store) {
    let service = Deployment::start(store, &[]).await;
    let clock: TimeControl = chess_clock(600)
        .with_forfeit_after(0_u32)
        .with_timeout_loses_set(true);
    let rules = meydan::v1::MangalaRules::default().with_sets(3_u32);
    let setup = meydan::v1::MangalaSetup::default().with_rules(rules);
    service
        .a
        .create(mangala("g").with_mangala(setup).with_clock(clock))
        .await;
    let state = flag_bora(&service.a, "g").await;
    assert_eq!(
        reason(service.a.play("g", &state, 0).await),
        "VERSION_MISMATCH"
    );
    let state = service.b.state("g").await;
    assert_eq!(
        (turn(&state).unwrap().seat, state.seats[1].timeouts),
        (2, 1)
    );
    let log = service.b.log("g").await;
    assert_eq!(log.last().unwrap().actor(), Actor::Clock);
}
