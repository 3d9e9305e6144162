use std::time::Duration;

use meydan::v1::*;
use tonic_types::StatusExt;

use crate::support::*;

fn sets(count: u32) -> MangalaRules {
    MangalaRules::default().with_sets(count)
}

fn mangala_with(id: &str, rules: MangalaRules) -> CreateGameRequest {
    mangala(id).with_mangala(MangalaSetup::default().with_rules(rules))
}

#[tokio::test]
async fn a_bank_loses_exactly_the_time_between_two_events() {
    let service = Deployment::start(Store::Redis, &[]).await;
    let (full, increment) = (Duration::from_secs(600), Duration::from_secs(3));
    let clock = chess_clock(600).with_increment(increment);
    service.a.create(mangala("g").with_clock(clock)).await;
    service.b.make_move(sow("g", "ayşe", 1)).await.unwrap();
    let (state, log) = (service.a.state("g").await, service.a.log("g").await);
    let thought = time(log[1].time).duration_since(time(log[0].time)).unwrap();
    assert_eq!(
        [1, 2].map(|seat| bank_of(&state, seat)),
        [full - thought + increment, full]
    );
    assert_eq!(
        time(turn(&state).unwrap().deadline),
        time(log[1].time) + full
    );
}

#[tokio::test]
async fn every_set_of_a_decided_match_is_played_and_each_can_be_lost_on_time() {
    let service = Deployment::start(Store::Redis, &[]).await;
    let clock = chess_clock(1)
        .with_forfeit_after(0_u32)
        .with_timeout_loses_set(true);
    let rules = sets(3).with_mars_threshold(48_u32);
    for (id, plays_all, points) in [("short", false, 2.0), ("whole", true, 3.0)] {
        let mut request =
            mangala_with(id, rules.clone().with_play_all_sets(plays_all)).with_clock(clock.clone());
        request.seats[1] = Seat::default().with_bot(BotLevel::Easy);
        service.a.create(request).await;
        let outcome = service.b.visit(id, "").await.unwrap().outcome().await;
        assert_eq!(
            (outcome.reason(), outcome.second_points),
            (EndReason::PlayedOut, points)
        );
        let seats = service.a.state(id).await.seats;
        assert_eq!(
            (
                f64::from(seats[0].timeouts),
                seats[0].own_turns,
                seats[1].bank
            ),
            (points, 0, None)
        );
        verify(id, &service.replicas[0].address());
    }
    let watched = meydan(&["watch", "whole", "--target", &service.replicas[0].address()]).finish();
    let text = String::from_utf8(watched.stdout).unwrap();
    for shown in [
        "loses the set on time",
        "After 3 of 3 sets: ayşe 0, easy bot 3",
        "Banks: ayşe 0:00",
    ] {
        assert!(text.contains(shown), "{text}");
    }
}

#[test]
fn a_player_who_types_nothing_sees_the_clock_run_out() {
    let mut game = meydan(&[
        "play",
        "mangala",
        "--two-players",
        "--bank",
        "1s",
        "--sets",
        "2",
    ]);
    let stdio = std::process::Stdio::piped;
    let mut game = Process(game.stdin(stdio()).stdout(stdio()).spawn().unwrap());
    let text = game.lines().collect::<Vec<_>>().join("\n");
    for shown in [
        "left for Player 1",
        "Set 2 of 2: Player 1 0, Player 2 1",
        "Drawn (Player 1 1, Player 2 1)",
    ] {
        assert!(text.contains(shown), "{text}");
    }
}

#[tokio::test]
async fn options_that_contradict_each_other_are_refused_by_name() {
    let Deployment { a, .. } = &Deployment::start(Store::File, &[]).await;
    let second = Duration::from_secs(1);
    let per_turn = TimeControl::default().with_turn_time(second);
    let timed = |clock: TimeControl| mangala("g").with_clock(clock);
    let stand_in = PresenceRules::default().with_stand_in(BotLevel::Easy);
    let mut unknown_bot = absence_limit(5);
    unknown_bot.stand_in = 99;
    for (request, field) in [
        (
            timed(per_turn.clone().with_increment(second)),
            "clock.increment",
        ),
        (
            timed(chess_clock(60).with_increment(second * 3601)),
            "clock.increment",
        ),
        (timed(chess_clock(0)), "clock.bank"),
        (
            timed(chess_clock(60).with_forfeit_after(2_u32)),
            "clock.turn_time",
        ),
        (
            timed(chess_clock(60).with_timeout_loses_set(true)),
            "clock.timeout_loses_set",
        ),
        (
            kos("g", 2).with_clock(per_turn.with_timeout_loses_set(true)),
            "clock.timeout_loses_set",
        ),
        (kos("g", 2).with_presence(stand_in), "presence.stand_in"),
        (kos("g", 2).with_presence(unknown_bot), "presence.stand_in"),
    ] {
        let bad = a
            .games()
            .create_game(request)
            .await
            .unwrap_err()
            .get_details_bad_request();
        assert_eq!(bad.unwrap().field_violations[0].field, field);
    }
}
