use super::*;

/// The limit, and ten more minutes.
const WHOLE_WAIT: u64 = 620;

/// Both have moved, and it is seat 1's turn. Seat 2 leaves, and that many seconds later seat 1 does.
fn emptied(seconds_apart: u64) -> (Sitting, Attendance) {
    let (mut table, mut attendance) = (limited(None), present(&[1, 2]));
    (1..=2).for_each(|seat| drop(table.act(seat, sow(1)).unwrap()));
    go(&mut attendance, &table, 2);
    table.wait(secs(seconds_apart));
    go(&mut attendance, &table, 1);
    (table, attendance)
}

#[test]
fn the_game_is_void_if_both_left_together_and_otherwise_the_side_to_move_loses() {
    for (seconds_apart, leaving, ending) in [
        (
            10,
            Leaving::Together,
            (Verdict::Void, EndReason::Left, [0, 0], None),
        ),
        (
            11,
            Leaving::Loss(1),
            (Verdict::Won(Side::Second), EndReason::Left, [0, 2], Some(1)),
        ),
    ] {
        let (mut table, attendance) = emptied(seconds_apart);
        let absences = attendance.absences(table.lineup(), table.now);
        assert!(absences.iter().map(|away| away.deadline).eq([None; 2]));
        assert_eq!(table.carry_out(Leaving::Together), None);
        assert_eq!(
            wait_out(&mut table, &attendance),
            Some((leaving, WHOLE_WAIT))
        );
        assert_eq!(table.ending(), ending);
    }
}

#[test]
fn the_first_to_return_starts_the_others_limit_again() {
    let (mut table, mut attendance) = emptied(0);
    table.wait(secs(300));
    come(&mut attendance, &table, 2);
    assert_eq!(
        wait_out(&mut table, &attendance),
        Some((Leaving::Loss(1), 20))
    );
}

#[test]
fn a_move_starts_the_wait_again() {
    let (mut table, attendance) = emptied(0);
    table.wait(secs(300));
    table.act(1, sow(2)).unwrap();
    assert_eq!(
        wait_out(&mut table, &attendance),
        Some((Leaving::Loss(2), WHOLE_WAIT))
    );
}

#[test]
fn an_outage_does_not_count_toward_the_wait() {
    let (mut table, mut attendance) = emptied(0);
    let start = table.now + secs(600);
    table.wait(secs(700));
    let end = table.now;
    attendance.excuse(table.lineup(), &[Outage { start, end }], end);
    assert_eq!(
        wait_out(&mut table, &attendance),
        Some((Leaving::Together, 20))
    );
}

#[test]
fn a_seats_own_bot_is_always_at_the_table() {
    let bot = Occupant::Bot(BotLevel::Easy);
    let mut table = limited(None).with_terms(|terms| terms.seats[1] = bot);
    (1..=2).for_each(|seat| drop(table.act(seat, sow(1)).unwrap()));
    assert_eq!(
        wait_out(&mut table, &present(&[])),
        Some((Leaving::Loss(1), 20))
    );
}

#[test]
fn no_stand_in_comes_and_a_side_that_has_only_those_loses_on_any_turn() {
    for (has_played, leaving) in [(true, Leaving::Loss(2)), (false, Leaving::NoShow(2))] {
        let (mut table, mut attendance) = (limited(Some(BotLevel::Easy)), present(&[1]));
        table.act(1, sow(1)).unwrap();
        if has_played {
            table.act(2, sow(1)).unwrap();
        }
        assert_eq!(
            wait_out(&mut table, &attendance),
            Some((Leaving::StandIn(2), 20))
        );
        go(&mut attendance, &table, 1);
        assert!(attendance.is_table_empty(table.lineup(), table.now));
        assert_eq!(
            wait_out(&mut table, &attendance),
            Some((leaving, WHOLE_WAIT))
        );
    }
}

#[test]
fn a_bot_that_is_seated_there_starts_the_others_limit_again() {
    let (mut table, attendance) = emptied(0);
    table.wait(secs(300));
    let occupant = Occupant::Bot(BotLevel::Easy);
    table
        .rule(Ruling::ReplaceSeat { seat: 2, occupant })
        .unwrap();
    assert_eq!(
        wait_out(&mut table, &attendance),
        Some((Leaving::Loss(1), 20))
    );
}
