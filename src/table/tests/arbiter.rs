use super::*;

/// A minute each, and two seconds a move.
fn chess_clock() -> TimeControl {
    TimeControl {
        bank: Some(secs(60)),
        increment: secs(2),
        forfeit_after: 1,
        ..clock(0)
    }
}

fn banks(table: &Sitting) -> [u64; 2] {
    [1, 2].map(|seat| table.state.seat(seat).bank.as_secs())
}

fn adjust(seat: u8, seconds: i64) -> Ruling {
    let change = Adjustment::from_micros(seconds * 1_000_000);
    Ruling::AdjustClock { seat, change }
}

#[test]
fn only_a_turn_finished_in_time_earns_the_increment() {
    let mut table = Sitting::new(mangala_match(1), Some(chess_clock()));
    table.wait(secs(10));
    table.act(1, sow(1)).unwrap();
    table.wait(secs(60));
    table.act(2, sow(1)).unwrap();
    assert_eq!(banks(&table), [52, 0]);
}

#[test]
fn a_timeout_can_lose_only_the_set_and_the_next_has_full_banks() {
    let control = TimeControl {
        forfeit_after: 0,
        timeout_loses_set: true,
        ..chess_clock()
    };
    let mut table = Sitting::new(mangala_match(3), Some(control));
    table.time_out();
    assert_eq!((banks(&table), table.turn().seat), ([60, 60], 2));
    table.act(2, sow(1)).unwrap();
    table.time_out();
    table.time_out();
    assert_eq!(
        table.ending(),
        (
            Verdict::Won(Side::Second),
            EndReason::PlayedOut,
            [0, 6],
            None
        )
    );
    assert_eq!(table.state.tallies.of(1).timeouts, 3);
}

#[test]
fn a_pause_takes_no_move_and_ends_by_itself_with_the_time_that_was_left() {
    let mut table = Sitting::new(mangala_match(1), Some(chess_clock()));
    table.wait(secs(10));
    table.rule(Ruling::Pause { limit: secs(500) }).unwrap();
    assert_eq!(table.act(1, sow(1)), Err(Refusal::GamePaused));
    let until = table.now + secs(500);
    assert_eq!(table.expire_at(Time(until.0 - 1), &[]), None);
    assert_eq!(
        table.expire_at(until, &[]).unwrap()[0].kind,
        EventKind::Resumed
    );
    assert_eq!(table.turn().due, until + secs(50));
    assert_eq!(table.rule(Ruling::Resume), Ok(vec![]));
}

#[test]
fn an_adjustment_stops_at_zero_and_without_banks_is_only_for_the_mover() {
    let mut table = Sitting::new(mangala_match(1), Some(chess_clock()));
    table.rule(adjust(1, 30)).unwrap();
    table.rule(adjust(2, -90)).unwrap();
    assert_eq!(
        (banks(&table), table.turn().due),
        ([90, 0], table.now + secs(90))
    );

    let mut table = Sitting::new(mangala_match(1), Some(clock(10)));
    table.rule(adjust(1, 30)).unwrap();
    assert_eq!(table.turn().due, table.now + secs(40));
    assert_eq!(
        table.rule(adjust(2, 30)),
        Err(Refusal::NotYourTurn { seat: 1 })
    );
}

#[test]
fn a_player_may_come_back_to_their_own_seat_only_and_replacements_run_out() {
    let mut table = Sitting::new(mangala_match(1), None);
    table.rule(seat(1, "can")).unwrap();
    assert!(table.rule(seat(2, "p1")).is_err());
    assert_eq!(table.rule(seat(1, "can")), Ok(vec![]));
    for name in ["p1", "can"].iter().cycle().take(MOST_REPLACEMENTS - 1) {
        table.rule(seat(1, name)).unwrap();
    }
    assert!(table.rule(seat(1, "defne")).is_err());
    let players: Vec<&str> = table.lineup().players().map(PlayerId::as_str).collect();
    assert_eq!(players, ["p1", "p2", "can"]);
}

#[test]
fn a_newcomer_is_not_held_to_a_draw_that_another_offered() {
    let mut table = Sitting::new(mangala_match(1), None);
    table.act(1, Action::OfferDraw).unwrap();
    table.rule(seat(1, "can")).unwrap();
    assert_eq!(
        table.act(2, Action::AnswerDraw { accept: true }),
        Err(Refusal::NoOffer)
    );
}

#[test]
fn an_outage_gives_a_long_turn_with_a_bank_an_hour_and_not_another_day() {
    let control = TimeControl {
        turn_time: secs(24 * 3600),
        ..chess_clock()
    };
    let mut table = Sitting::new(mangala_match(1), Some(control));
    table.wait(control.turn_time + secs(10));
    table.suffer_outage(secs(5)).unwrap();
    assert_eq!(
        (banks(&table), table.turn().due),
        ([50, 60], table.now + secs(3650))
    );
}
