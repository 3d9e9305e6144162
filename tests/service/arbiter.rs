use std::time::Duration;

use meydan::v1::*;
use tonic_types::StatusExt;

use crate::support::*;

const PAUSE: Ruling = Ruling::Pause { seconds: 3600 };

#[tokio::test]
async fn each_ruling_is_streamed_and_a_repeat_of_it_changes_nothing() {
    for store in [Store::File, Store::Redis] {
        let service = Deployment::start(store, &[]).await;
        let (a, b) = (&service.a, &service.b);
        a.create(mangala("g").with_clock(chess_clock(600))).await;
        let mut visit = b.visit("g", "").await.unwrap();
        visit.next().await;
        let rulings = [
            PAUSE,
            Ruling::Adjust {
                seat: 2,
                millis: -1500,
            },
            Ruling::Replace {
                seat: 1,
                player: "can",
            },
            Ruling::Resume,
            Ruling::Adjudicate(Verdict::SecondWon),
        ];
        for (number, ruling) in rulings.into_iter().enumerate() {
            let request = number.to_string();
            let first = a.rule_once("g", &request, ruling).await.unwrap();
            assert_eq!(first.events[0].actor(), Actor::Arbiter);
            assert_eq!(visit.next().await.events, first.events);
            let again = b.rule_once("g", &request, ruling).await.unwrap();
            assert_eq!(
                (again.replayed, again.events, again.state),
                (true, first.events, first.state)
            );
        }
        assert_eq!(
            reason(a.rule_once("g", "0", Ruling::Resume).await),
            "REQUEST_ID_REUSED"
        );
        assert_eq!(reason(a.rule("g", PAUSE).await), "GAME_OVER");
        let state = b.state("g").await;
        assert_eq!(bank_of(&state, 2), Duration::from_millis(598_500));
        assert_eq!(outcome(&state).unwrap().reason(), EndReason::Adjudicated);
        assert!(verify("g", &service.replicas[0].address()).contains("seats can in place of ayşe"));
    }
}

#[tokio::test]
async fn a_resume_that_found_no_pause_does_not_end_a_later_one_when_it_is_repeated() {
    for store in [Store::File, Store::Redis] {
        let Deployment { a, b, .. } = &Deployment::start(store, &[]).await;
        a.create(mangala("g")).await;
        assert_eq!(
            a.rule_once("g", "r", Ruling::Resume).await.unwrap().events,
            []
        );
        a.rule("g", PAUSE).await.unwrap();
        let again = b.rule_once("g", "r", Ruling::Resume).await.unwrap();
        assert!(again.replayed && again.events.is_empty() && again.state.paused_until.is_some());
    }
}

#[tokio::test]
async fn a_pause_stops_players_and_bots_until_it_runs_out() {
    let Deployment { a, b, .. } = &Deployment::start(Store::Redis, &[]).await;
    a.create(mangala("g")).await;
    let paused = a.rule("g", PAUSE).await.unwrap().state;
    assert_eq!(turn(&paused).unwrap().legal_moves, []);
    assert_eq!(
        reason(b.make_move(sow("g", "ayşe", 1)).await),
        "GAME_PAUSED"
    );
    b.rule("g", Ruling::SeatBot { seat: 1 }).await.unwrap();
    let until = a
        .rule("g", Ruling::Pause { seconds: 1 })
        .await
        .unwrap()
        .state
        .paused_until;

    let mut visit = b.visit("g", "").await.unwrap();
    visit
        .state_where(|state| turn(state).unwrap().seat == 2)
        .await;
    let log = a.log("g").await;
    assert!(matches!(
        log[4].kind,
        Some(game_event::Kind::GameResumed(_))
    ));
    assert_eq!(
        [log[4].actor(), log[5].actor()],
        [Actor::Service, Actor::Bot]
    );
    assert!(time(log[4].time) >= time(until));
}

#[tokio::test(flavor = "multi_thread")]
async fn rulings_that_race_with_moves_timeouts_and_bots_leave_logs_that_verify() {
    let service = Deployment::start(Store::Redis, &["--bot-delay", "5ms"]).await;
    let (a, b) = (&service.a, &service.b);
    let clock = TimeControl::default().with_turn_time(Duration::from_millis(100));
    let rulings = [
        PAUSE,
        Ruling::SeatBot { seat: 2 },
        Ruling::Resume,
        Ruling::Adjust {
            seat: 1,
            millis: -100,
        },
        Ruling::Replace {
            seat: 2,
            player: "bora",
        },
    ];
    for id in ["one", "two", "three"] {
        a.create(kos(id, 2).with_clock(clock.clone())).await;
        let arbitrate = async {
            let mut acknowledged = Vec::new();
            for ruling in rulings.iter().cycle().take(40) {
                acknowledged.extend(
                    b.rule(id, *ruling)
                        .await
                        .into_iter()
                        .flat_map(|ruled| ruled.events),
                );
            }
            let _ = b.rule(id, Ruling::Adjudicate(Verdict::Draw)).await;
            acknowledged
        };
        let play = async {
            while let state = a.state(id).await
                && let Some(turn) = turn(&state)
            {
                if turn.must_throw || !turn.legal_moves.is_empty() {
                    let _ = a.play(id, &state, 0).await;
                }
            }
        };
        let (acknowledged, ()) = tokio::join!(arbitrate, play);
        let log = a.log(id).await;
        assert!(!acknowledged.is_empty() && acknowledged.iter().all(|event| log.contains(event)));
        verify(id, &service.replicas[0].address());
    }
}

#[tokio::test]
async fn a_ruling_that_makes_no_sense_names_its_field_and_changes_nothing() {
    let Deployment { a, .. } = &Deployment::start(Store::File, &[]).await;
    a.create(mangala("g")).await;
    for (ruling, field) in [
        (Ruling::Pause { seconds: 0 }, "limit"),
        (
            Ruling::Pause {
                seconds: 15 * 24 * 3600,
            },
            "limit",
        ),
        (Ruling::Adjust { seat: 1, millis: 0 }, "change"),
        (
            Ruling::Adjust {
                seat: 1,
                millis: i64::MIN,
            },
            "change",
        ),
        (
            Ruling::Adjust {
                seat: 1,
                millis: 1000,
            },
            "change",
        ),
        (
            Ruling::Adjust {
                seat: 0,
                millis: 1000,
            },
            "seat",
        ),
        (Ruling::SeatBot { seat: 3 }, "seat"),
        (
            Ruling::Replace {
                seat: 1,
                player: "",
            },
            "occupant.player_id",
        ),
        (
            Ruling::Replace {
                seat: 1,
                player: "bora",
            },
            "occupant.player_id",
        ),
        (Ruling::Adjudicate(Verdict::Unspecified), "verdict"),
    ] {
        let bad = a
            .rule("g", ruling)
            .await
            .unwrap_err()
            .get_details_bad_request();
        assert_eq!(bad.unwrap().field_violations[0].field, field, "{ruling:?}");
    }
    assert_eq!(a.state("g").await.version, 1);
}

#[tokio::test]
async fn the_arbiters_command_says_what_it_did() {
    let service = Deployment::start(Store::Redis, &[]).await;
    service
        .a
        .create(mangala("g").with_clock(chess_clock(600)))
        .await;
    for (words, said) in [
        ("resume g", "That changes nothing."),
        ("pause g --limit 5m", "pauses the game, for at most 5:00"),
        ("clock g 2 +2m --request-id r", "bora 12:00"),
        (
            "clock g 2 +2m --request-id r",
            "That had been done already.",
        ),
        ("clock g 2 -30s", "takes 0:30 from bora"),
        ("replace g 2 --player can", "seats can in place of bora"),
        ("replace g 1 --bot hard", "hard bot against can"),
        ("adjudicate g second", "can won"),
    ] {
        let mut command = meydan(&["arbiter"]);
        let output = command
            .args(words.split(' '))
            .env("MEYDAN_TARGET", service.replicas[1].address())
            .finish();
        assert!(
            String::from_utf8_lossy(&output.stdout).contains(said),
            "{words}: {output:?}"
        );
    }
}
