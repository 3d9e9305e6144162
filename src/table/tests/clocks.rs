use super::*;

fn throw() -> Action {
    Action::Throw(Default::default())
}

#[test]
fn a_timeout_plays_one_mangala_move_and_never_early() {
    let mut table = Sitting::new(mangala_match(1), Some(clock(10)));
    let due = table.now + secs(10);
    assert_eq!(table.expire_at(Time(due.0 - 1), &[]), None);
    let events = table.expire_at(due, &[]).unwrap();
    assert_eq!(
        (events.len(), events[0].actor, events[0].seat),
        (1, Actor::Clock, Some(1))
    );
    assert_eq!(
        table.turn(),
        Turn {
            seat: 2,
            start: due,
            due: due + secs(10),
            withheld: None,
        }
    );
    assert_eq!(table.expire_at(due, &[]), None);
}

#[test]
fn an_extra_mangala_move_has_its_own_deadline() {
    let mut table = Sitting::new(mangala_match(1), Some(clock(10)));
    table.now = table.now + secs(4);
    table.act(1, sow(4)).unwrap();
    assert_eq!(
        (table.turn().seat, table.turn().due),
        (1, table.now + secs(10))
    );
}

#[test]
fn one_deadline_covers_a_whole_kos_turn_and_the_clock_finishes_it_without_waiving() {
    let mut table = Sitting::new(kos_board(Seats::Two), Some(clock(10)));
    let due = table.turn().due;
    table.now = table.now + secs(4);
    table.act(1, throw()).unwrap();
    table.act(2, Action::OfferDraw).unwrap();
    assert_eq!(table.turn().due, due);
    let events = table.time_out();
    assert_eq!(events.len(), 3);
    assert!(events.iter().all(|event| matches!(
        event.kind,
        EventKind::Board(BoardEvent::Kos(KosEvent::ErMoved(_)))
    )));
    assert_eq!((table.turn().seat, table.state.draw_offer), (2, None));
}

#[test]
fn grace_extends_only_the_first_deadline_of_each_seat() {
    let control = TimeControl {
        first_turn_grace: secs(60),
        ..clock(10)
    };
    let mut table = Sitting::new(kos_board(Seats::Four), Some(control));
    for (seat, allowed) in [(1, 70), (2, 70), (3, 70), (4, 70), (1, 10), (2, 10)] {
        assert_eq!(
            (table.turn().seat, table.turn().due),
            (seat, table.now + secs(allowed))
        );
        table.time_out();
    }
}

#[test]
fn timeouts_in_a_row_forfeit_and_a_finished_turn_starts_the_count_again() {
    let mut table = Sitting::new(
        mangala_match(1),
        Some(TimeControl {
            forfeit_after: 2,
            ..clock(10)
        }),
    );
    table.time_out();
    table.act(2, sow(1)).unwrap();
    table.act(1, sow(1)).unwrap();
    table.act(2, sow(1)).unwrap();
    table.time_out();
    assert_eq!(table.turn().seat, 1, "the clock's move earned another turn");
    assert_eq!(table.time_out().len(), 1, "the forfeit plays no move");
    assert_eq!(
        table.ending(),
        (
            Verdict::Won(Side::Second),
            EndReason::Forfeited,
            [0, 2],
            Some(1)
        )
    );
}

#[test]
fn throwing_without_finishing_the_turn_does_not_start_the_count_again() {
    let mut table = Sitting::new(
        kos_board(Seats::Two),
        Some(TimeControl {
            forfeit_after: 2,
            ..clock(10)
        }),
    );
    table.state.seats[0].timeouts_in_a_row = 1;
    table.act(1, throw()).unwrap();
    table.time_out();
    assert_eq!(table.outcome().reason, EndReason::Forfeited);
}

#[test]
fn a_no_show_voids_the_game_even_where_it_would_forfeit() {
    let control = TimeControl {
        abort_on_no_show: true,
        forfeit_after: 1,
        ..clock(10)
    };
    let mut table = Sitting::new(mangala_match(1), Some(control));
    table.act(1, sow(1)).unwrap();
    table.act(2, Action::OfferDraw).unwrap();
    table.time_out();
    assert_eq!(
        table.ending(),
        (Verdict::Void, EndReason::NoShow, [0, 0], Some(2))
    );
}

#[test]
fn a_late_move_stands_if_it_comes_first() {
    let mut table = Sitting::new(mangala_match(1), Some(clock(10)));
    table.now = table.now + secs(11);
    assert_eq!(table.act(1, sow(1)).unwrap()[0].actor, Actor::Player);
    assert_eq!(table.expire_at(table.now, &[]), None);
}

#[test]
fn only_a_timeout_that_loses_the_game_or_the_set_comes_before_a_late_move() {
    let control = |forfeit_after, timeout_loses_set, abort_on_no_show| TimeControl {
        forfeit_after,
        timeout_loses_set,
        abort_on_no_show,
        ..clock(10)
    };
    for (control, is_lost) in [
        (control(1, false, false), true),
        (control(0, true, false), true),
        (control(2, false, false), false),
        (control(1, false, true), false),
    ] {
        let table = Sitting::new(mangala_match(3), Some(control));
        let due = table.turn().due;
        let is_lost_at = |time| table.lineup().is_lost_on_time(time);
        assert_eq!([Time(due.0 - 1), due].map(is_lost_at), [false, is_lost]);
    }
}

#[test]
fn a_rated_game_is_won_by_a_forfeit_if_a_player_has_played_or_nobody_has() {
    for (forfeit_after, is_played) in [(1, false), (2, true)] {
        let control = TimeControl {
            forfeit_after,
            ..clock(10)
        };
        let table = Sitting::new(mangala_match(1), Some(control));
        let mut table = table.with_terms(|terms| terms.rated = true);
        if is_played {
            table.act(1, sow(1)).unwrap();
        }
        while !table.state.has_ended() {
            table.time_out();
        }
        assert_eq!(table.outcome().reason, EndReason::Forfeited);
    }
}

#[test]
fn a_rated_game_has_no_winner_if_the_clock_earns_another_turn_and_forfeits_that() {
    let control = TimeControl {
        forfeit_after: 2,
        ..clock(10)
    };
    let table = Sitting::new(mangala_match(1), Some(control));
    let mut table = table.with_terms(|terms| terms.rated = true);
    let Action::Move(into_store) = sow(4) else {
        unreachable!()
    };
    table.now = table.turn().due;
    let played = expire(&table.game, &table.state, &[], table.context(), |_| {
        Some(into_store)
    });
    table.state = played.unwrap().state;
    assert_eq!(table.turn().seat, 1);
    table.time_out();
    assert_eq!(table.outcome().verdict, Verdict::Void);
}

#[test]
fn an_idle_game_is_lost_by_a_player_who_came_and_void_otherwise() {
    let mut absent = Sitting::new(mangala_match(1), None);
    assert_eq!(absent.turn().due, absent.now + IDLE_LIMIT);
    absent.time_out();
    assert_eq!(
        absent.ending(),
        (Verdict::Void, EndReason::Abandoned, [0, 0], Some(1))
    );

    let mut left = Sitting::new(kos_board(Seats::Two), None);
    left.now = left.now + secs(5);
    left.act(1, throw()).unwrap();
    assert_eq!(left.turn().due, left.now + IDLE_LIMIT);
    left.time_out();
    assert_eq!(
        left.ending(),
        (
            Verdict::Won(Side::Second),
            EndReason::Abandoned,
            [0, 2],
            Some(1)
        )
    );
}

#[test]
fn a_turn_that_overlaps_an_outage_starts_again_once() {
    let mut table = Sitting::new(
        mangala_match(1),
        Some(TimeControl {
            forfeit_after: 1,
            ..clock(30)
        }),
    );
    let outages = [Outage {
        start: table.now + secs(2),
        end: table.now + secs(8),
    }];
    let events = table.expire_at(table.turn().due, &outages).unwrap();
    assert_eq!(
        (&events[0].kind, events[0].actor),
        (&EventKind::ClockRestarted, Actor::Service)
    );
    assert_eq!(
        (table.turn().due, table.state.last_action),
        (table.now + secs(30), 0)
    );
    table.expire_at(table.turn().due, &outages).unwrap();
    assert_eq!(table.outcome().reason, EndReason::Forfeited);
}

#[test]
fn a_long_turn_gets_back_only_the_time_lost() {
    let mut table = Sitting::new(mangala_match(1), Some(clock(7200)));
    let at = |seconds| table.now + secs(seconds);
    let outages = [
        Outage {
            start: at(10),
            end: at(70),
        },
        Outage {
            start: at(7190),
            end: at(9000),
        },
    ];
    table.expire_at(at(9000), &outages).unwrap();
    assert_eq!(table.turn().due, table.now + secs(70));
}

#[test]
fn an_outage_after_the_deadline_saves_nobody() {
    let mut table = Sitting::new(mangala_match(1), Some(clock(10)));
    let outage = Outage {
        start: table.now + secs(11),
        end: table.now + secs(30),
    };
    assert_eq!(
        table.expire_at(outage.end, &[outage]).unwrap()[0].actor,
        Actor::Clock
    );
}

#[test]
fn bots_have_no_clock() {
    let seats = vec![Occupant::Bot(BotLevel::Easy), Occupant::Bot(BotLevel::Hard)];
    let mut table = Sitting::seated(seats, mangala_match(1), Some(clock(10)));
    let at = table.now + Duration::from_millis(500);
    assert_eq!(
        table.state.due(&table.game),
        Due::BotTurn {
            seat: 1,
            level: BotLevel::Easy,
            at
        }
    );
    assert_eq!(table.expire_at(table.now + secs(99), &[]), None);
}
