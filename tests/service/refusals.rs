use meydan::v1::*;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::support::*;

pub fn field<T: std::fmt::Debug>(result: Result<T, Status>) -> String {
    let status = result.unwrap_err();
    assert_eq!(refusal::<()>(Err(status.clone())).1, "INVALID_FIELD");
    assert_eq!(status.code(), Code::InvalidArgument);
    status
        .get_details_bad_request()
        .unwrap()
        .field_violations
        .remove(0)
        .field
}

fn mangala_with(change: impl FnOnce(&mut MangalaRules, &mut MangalaPosition)) -> CreateGameRequest {
    let mut setup = mangala_position([4, 4, 4, 4, 4, 4, 0], [4, 4, 4, 4, 4, 4, 0]);
    change(
        setup.rules.get_or_insert_default(),
        setup.start.as_mut().unwrap(),
    );
    mangala("g").with_mangala(setup)
}

fn kos_with(change: impl FnOnce(&mut KosRules, &mut KosPosition)) -> CreateGameRequest {
    let mut setup = kos_position(&[12], &[40], &[]);
    change(
        setup.rules.get_or_insert_default(),
        setup.start.as_mut().unwrap(),
    );
    kos("g", 2).with_kos(setup).with_seed(vec![])
}

#[tokio::test]
async fn a_bad_create_names_its_field_and_stores_nothing() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let seated = |players: &[&str]| mangala("g").with_seats(seats(players));
    let second = |occupant| {
        mangala("g").with_seats([
            seats(&["a"]).remove(0),
            edited(Seat::default(), |it| it.occupant = occupant),
        ])
    };
    let labelled = |labels: Vec<(String, String)>| mangala("g").with_labels(labels);
    let odd_time = |seconds, nanos| {
        edited(clock(0), |it| {
            it.turn_time = Some(prost_types::Duration { seconds, nanos })
        })
    };
    let table = [
        (
            "clock.lag_allowance",
            timed(mangala("g"), clock(1000).with_lag_allowance(ms(2001))),
        ),
        (
            "clock.first_move_limit",
            timed(mangala("g"), clock(1000).with_first_move_limit(ms(999))),
        ),
        (
            "mangala.balanced_openings",
            mangala("g")
                .with_mangala(mangala_position([1; 7], [1; 7]).with_balanced_openings(true)),
        ),
        ("game_id", mangala("a b")),
        ("game_id", mangala("{a}")),
        ("game_id", mangala(&"a".repeat(129))),
        ("setup", edited(mangala("g"), |it| it.setup = None)),
        ("seats", seated(&PLAYERS)),
        ("seats", kos("g", 3)),
        ("seats[1].player_id", seated(&["a", "a"])),
        ("seats[0].player_id", seated(&["", "a"])),
        ("seats[0].player_id", seated(&["a\u{9b}", "b"])),
        ("seats[1].player_id", seated(&["a", &"ş".repeat(65)])),
        ("seats[1]", second(None)),
        ("seats[1].bot", second(Some(seat::Occupant::Bot(0)))),
        (
            "clock.turn_time",
            timed(mangala("g"), TimeControl::default()),
        ),
        ("clock.turn_time", timed(mangala("g"), clock(99))),
        (
            "clock.turn_time",
            timed(mangala("g"), odd_time(14 * 86400, 1)),
        ),
        ("clock.turn_time", timed(mangala("g"), odd_time(5, -1))),
        (
            "clock.turn_time",
            timed(mangala("g"), odd_time(i64::MIN, i32::MAX)),
        ),
        (
            "clock.first_turn_grace",
            timed(
                mangala("g"),
                clock(100).with_first_turn_grace(ms(3_600_001)),
            ),
        ),
        (
            "labels",
            labelled((0..17).map(|n| (n.to_string(), String::new())).collect()),
        ),
        ("labels", labelled(vec![(String::new(), "v".into())])),
        ("labels", labelled(vec![("k".into(), "v".repeat(257))])),
        ("request", labelled(vec![("k".into(), "v".repeat(70_000))])),
        ("seed", kos("g", 2).with_seed(vec![0; 31])),
        ("seed", kos("g", 2).with_rated(true)),
        ("seed", mangala("g").with_seed(vec![0; 32])),
        (
            "mangala.rules.leftover",
            mangala_with(|rules, _| rules.leftover = 9),
        ),
        (
            "mangala.rules.mars_threshold",
            mangala_with(|rules, _| rules.mars_threshold = Some(49)),
        ),
        (
            "mangala.rules.sets",
            mangala_with(|rules, _| rules.sets = 257),
        ),
        ("mangala.start", mangala_with(|rules, _| rules.sets = 2)),
        ("mangala.start", mangala_with(|_, _| {}).with_rated(true)),
        (
            "mangala.start",
            mangala_with(|_, start| start.first.as_mut().unwrap().store = 1),
        ),
        (
            "mangala.start.first.pits",
            mangala_with(|_, start| start.first.as_mut().unwrap().pits[0] = 260),
        ),
        (
            "mangala.start.second.pits",
            mangala_with(|_, start| start.second = None),
        ),
        (
            "mangala.start.to_move",
            mangala_with(|_, start| start.to_move = 0),
        ),
        (
            "kos.rules.quiet_turn_limit",
            kos_with(|rules, _| rules.quiet_turn_limit = 2001),
        ),
        ("kos.start", kos_with(|_, _| {}).with_rated(true)),
        ("kos.start", kos_with(|_, start| start.ers[0].hole = 40)),
        (
            "kos.start.ers[1].hole",
            kos_with(|_, start| start.ers[1].hole = 268),
        ),
        (
            "kos.start.ers[0].side",
            kos_with(|_, start| start.ers[0].side = 0),
        ),
        ("kos.start.seat", kos_with(|_, start| start.seat = 257)),
        (
            "kos.start.rights",
            kos_with(|_, start| start.rights = vec![5]),
        ),
        (
            "kos.start.quiet_turns",
            kos_with(|_, start| start.quiet_turns = 65_536),
        ),
    ];
    for (expected, request) in table {
        assert_eq!(field(meydan.a.games().create_game(request).await), expected);
    }
    let keys = meydan.redis().keys("*");
    assert!(keys.iter().all(|key| key.ends_with(":sweep")), "{keys:?}");

    let largest = timed(
        mangala(&"a".repeat(128)),
        odd_time(14 * 86400, 0)
            .with_first_turn_grace(ms(3_600_000))
            .with_lag_allowance(ms(2000))
            .with_first_move_limit(ms(86_400_000)),
    )
    .with_labels((0..16).map(|n| (format!("{n:64}"), "v".repeat(256))))
    .with_seats(seats(&[&"ş".repeat(64), "{*} <b>"]));
    let game = meydan
        .a
        .games()
        .create_game(largest.clone())
        .await
        .unwrap()
        .into_inner()
        .game
        .unwrap();
    assert_eq!(
        (game.labels, game.seats, game.clock),
        (largest.labels, largest.seats, largest.clock)
    );
}

#[tokio::test]
async fn a_bad_move_is_judged_in_the_stated_order_and_changes_nothing() {
    let client = &Deployment::start(Store::Redis, &[]).await;
    let client = &client.a;
    client.create(one_move_mangala("m")).await;
    client.create(kos("k", 2)).await;
    client
        .create(kos_with(|_, start| start.rights = vec![2]).with_game_id("thrown"))
        .await;
    client.create(mangala("over")).await;
    client.abort("over").await;

    for (expected, request) in [
        ("game_id", sow("", "ayşe", 1)),
        ("player_id", sow("none", "", 1)),
        (
            "request_id",
            sow("none", "ayşe", 1).with_request_id("r".repeat(65)),
        ),
        ("move", edited(sow("m", "ayşe", 1), |it| it.r#move = None)),
        ("move.mangala.pit", sow("m", "ayşe", 257)),
        ("move.kos.to_hole", move_er("k", "ayşe", 10, 41)),
    ] {
        assert_eq!(field(client.make_move(request).await), expected);
    }
    let stale = |request: MakeMoveRequest| request.with_expected_version(9);
    for (code, expected, request) in [
        (Code::NotFound, "GAME_NOT_FOUND", sow("none", "stranger", 1)),
        (
            Code::PermissionDenied,
            "NOT_SEATED",
            stale(sow("over", "stranger", 1)),
        ),
        (
            Code::Aborted,
            "VERSION_MISMATCH",
            stale(sow("over", "bora", 1)),
        ),
        (
            Code::FailedPrecondition,
            "GAME_OVER",
            move_er("over", "bora", 1, 2),
        ),
        (
            Code::InvalidArgument,
            "WRONG_GAME_KIND",
            move_er("m", "bora", 1, 2),
        ),
        (
            Code::InvalidArgument,
            "WRONG_GAME_KIND",
            sow("k", "bora", 1),
        ),
        (
            Code::FailedPrecondition,
            "NOT_YOUR_TURN",
            move_er("k", "bora", 1, 2),
        ),
        (
            Code::FailedPrecondition,
            "MUST_THROW",
            move_er("k", "ayşe", 1, 2),
        ),
    ] {
        let (found, reason, _) = refusal(client.make_move(request).await);
        assert_eq!((found, &*reason), (code, expected));
    }
    for (rule, request) in [
        ("empty_pit", sow("m", "ayşe", 1)),
        ("no_such_right", move_er("thrown", "ayşe", 12, 15)),
    ] {
        let (_, reason, metadata) = refusal(client.make_move(request).await);
        assert_eq!((&*reason, &*metadata["rule"]), ("ILLEGAL_MOVE", rule));
    }
    let mut games = client.games();
    assert_eq!(
        reason(games.throw_sticks(throw("m", "bora")).await),
        "WRONG_GAME_KIND"
    );
    assert_eq!(
        reason(games.throw_sticks(throw("thrown", "ayşe")).await),
        "MUST_MOVE"
    );
    assert_eq!(
        field(
            games
                .throw_sticks(throw("k", "ayşe").with_entropy(vec![1; 33]))
                .await
        ),
        "entropy"
    );
    for id in ["m", "k", "thrown"] {
        assert_eq!(client.state(id).await.version, 1);
    }
}
