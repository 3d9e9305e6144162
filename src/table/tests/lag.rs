use super::*;

/// Gives the lag of a move that took one time and claims another.
fn play(table: &mut Sitting, taken: u64, thought: u64) -> Option<Duration> {
    table.wait(ms(taken));
    let action = match table.state.board.legal_moves().first() {
        Some(legal) => Action::Move(legal.play),
        None => Action::Throw(Default::default()),
    };
    let events = table.act_after_thinking(ms(thought), action).unwrap();
    assert!(events[1..].iter().all(|event| event.lag.is_none()));
    check(&table.record()).unwrap();
    events[0].lag
}

#[test]
fn a_bank_is_charged_for_the_thinking_and_never_for_more_than_the_move_took() {
    let table = &mut Sitting::new(mangala_match(1), Some(blitz()));
    assert_eq!(play(table, 1300, 1000), Some(ms(300)));
    assert_eq!(play(table, 1000, 9000), Some(ms(0)));
    assert_eq!(
        [1, 2].map(|seat| table.state.seat(seat).bank),
        [secs(59); 2]
    );
}

#[test]
fn the_quota_starts_at_three_allowances_gains_one_a_move_and_holds_seven() {
    let table = &mut Sitting::new(mangala_match(3), Some(blitz()));
    let mut first_seats_lags = |taken: &[u64]| {
        let lags = taken.iter().map(|&taken| {
            while table.turn().seat == 2 {
                play(table, 0, 0);
            }
            play(table, taken, 0).unwrap().as_millis()
        });
        Vec::from_iter(lags)
    };
    assert_eq!(
        first_seats_lags(&[5000, 5000, 100, 5000]),
        [1200, 400, 100, 700]
    );
    first_seats_lags(&[0; 9]);
    assert_eq!(first_seats_lags(&[5000, 5000]), [2800, 400]);
}

#[test]
fn each_action_of_a_turn_of_kos_counts_from_the_one_before_it_and_not_from_a_draw_offer() {
    let table = &mut Sitting::new(kos_board(Seats::Two), Some(blitz()));
    assert_eq!(play(table, 1300, 1000), Some(ms(300)));
    table.wait(secs(2));
    table.act(2, Action::OfferDraw).unwrap();
    assert_eq!(play(table, 250, 2000), Some(ms(250)));
    assert_eq!(
        (table.turn().seat, table.turn().due),
        (1, table.now + secs(57))
    );
}

#[test]
fn nothing_is_given_back_without_a_clock_or_an_allowance() {
    for control in [
        None,
        Some(TimeControl {
            lag_allowance: ms(0),
            ..blitz()
        }),
    ] {
        let table = &mut Sitting::new(mangala_match(1), control);
        assert_eq!(play(table, 1300, 1000), None);
        assert_eq!(table.state.seat(1).lag_quota, None);
    }
}

#[test]
fn a_timeout_waits_for_the_quota_of_a_seat_that_reports_its_thinking_and_no_opponent_can_hurry_it()
{
    let table = &mut Sitting::new(mangala_match(1), Some(blitz()));
    let wait = |table: &Sitting| match table.state.due(&table.game) {
        Due::Timeout(time) => time.since(table.turn().due),
        other => panic!("{other:?}"),
    };
    assert_eq!(wait(table), ms(0));
    play(table, 300, 0);
    assert_eq!(wait(table), ms(0));
    play(table, 0, 0);
    assert_eq!(wait(table), ms(1300));

    let (lineup, due) = (table.lineup(), table.turn().due);
    let is_late = |seat, thought: Option<u64>, past| {
        lineup.is_lost_on_time(lineup.time_of_call(seat, thought.map(ms), due + ms(past)))
    };
    assert!(!is_late(1, Some(59_999), 1299) && !is_late(2, None, 1299));
    assert!(is_late(1, Some(0), 1300) && is_late(2, None, 1300));
    assert!(is_late(1, Some(60_000), 300) && is_late(1, None, 0));

    let waits = [due.earlier_by(ms(1)), due, due + ms(1299), due + ms(1300)];
    assert_eq!(
        waits.map(|now| lineup.is_waiting_for_move(now)),
        [false, true, true, false]
    );

    table.state.seat_mut(1).lag_quota = Some(ms(2800));
    assert_eq!(wait(table), secs(2));
}

#[test]
fn moves_that_are_late_but_stand_gain_no_more_than_the_quota() {
    let control = TimeControl {
        lag_allowance: ms(400),
        ..clock(5)
    };
    let table = &mut Sitting::new(mangala_match(3), Some(control));
    let mut gains = Vec::new();
    while gains.len() < 20 {
        let Due::Timeout(timeout) = table.state.due(&table.game) else {
            unreachable!()
        };
        if table.turn().seat == 1 {
            gains.push(timeout.since(table.turn().due));
            table.now = timeout.earlier_by(ms(1));
        }
        // It claims no lag.
        play(table, 0, 9000);
    }
    assert!(
        gains.iter().sum::<Duration>() <= (3 + 20) * ms(400),
        "{gains:?}"
    );
}

#[test]
fn an_outage_within_the_timeouts_wait_restarts_the_turn_and_a_later_one_does_not() {
    for (past_deadline, is_restarted) in [(1000, true), (1400, false)] {
        let table = &mut Sitting::new(mangala_match(1), Some(blitz()));
        while table.state.seat(1).lag_quota.is_none() || table.turn().seat == 2 {
            play(table, 300, 0);
        }
        let start = table.turn().due + ms(past_deadline);
        let end = start + secs(60);
        let events = table.expire_at(end, &[Outage { start, end }]).unwrap();
        let last = &events.last().unwrap().kind;
        assert_eq!(*last == EventKind::ClockRestarted, is_restarted);
        check(&table.record()).unwrap();
    }
}
