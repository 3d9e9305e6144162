//! The store's clock is set back.

use super::*;

const HOUR: Duration = Duration::from_secs(3600);

#[test]
fn a_turn_that_began_in_the_future_begins_now_and_its_log_holds() {
    let control = TimeControl {
        bank: Some(secs(60)),
        ..clock(10)
    };
    let mut table = Sitting::new(mangala_match(1), Some(control));
    table.wait(secs(15));
    table.act(1, sow(1)).unwrap();
    let events = table.set_clock_back(HOUR).unwrap();
    assert_eq!(events[0].kind, EventKind::ClockRestarted);
    assert_eq!(table.turn().due, table.now + secs(70));
    table.wait(secs(30));
    table.act(2, sow(1)).unwrap();
    assert_eq!(
        [1, 2].map(|seat| table.state.seat(seat).bank),
        [secs(55), secs(40)]
    );
    assert!(check(&table.record()).unwrap().warnings[0].contains("1h before"));
}

#[test]
fn only_a_game_with_an_event_in_the_future_is_set_back() {
    let mut table = Sitting::new(mangala_match(1), Some(clock(100)));
    let due = table.turn().due;
    table.wait(secs(60));
    assert_eq!(table.set_clock_back(secs(20)), None);
    table.act(2, Action::OfferDraw).unwrap();
    assert_eq!(table.set_clock_back(secs(1)), None);
    table.set_clock_back(secs(19)).unwrap();
    assert_eq!(table.turn().due, due);
    table.act(1, sow(1)).unwrap();
    check(&table.record()).unwrap();
}

#[test]
fn a_pause_keeps_its_length_and_the_time_that_was_left() {
    let mut table = Sitting::new(mangala_match(1), Some(clock(100)));
    table.wait(secs(30));
    table.rule(Ruling::Pause { limit: secs(50) }).unwrap();
    table.set_clock_back(HOUR).unwrap();
    let until = table.now + secs(50);
    assert_eq!(table.state.due(&table.game), Due::Timeout(until));
    table.expire_at(until, &[]).unwrap();
    assert_eq!(table.turn().due, until + secs(70));
    check(&table.record()).unwrap();
}

#[test]
fn absence_counts_from_the_step_back() {
    let (mut table, mut attendance) = (limited(None), present(&[1, 2]));
    table.act(1, sow(1)).unwrap();
    go(&mut attendance, &table, 2);
    attendance.time = table.now;
    let earlier = table.now.earlier_by(HOUR);
    assert_eq!(
        attendance.next_check(table.lineup(), earlier),
        Some(earlier)
    );
    table.set_clock_back(HOUR).unwrap();
    attendance.set_clock_back(table.now);
    assert_eq!(
        wait_out(&mut table, &attendance),
        Some((Leaving::NoShow(2), 20))
    );
}
