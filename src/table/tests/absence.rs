use super::*;

/// Both have moved and are present, and it is seat 1's turn.
fn under_way() -> (Sitting, Attendance) {
    let mut table = limited(None);
    (1..=2).for_each(|seat| drop(table.act(seat, sow(1)).unwrap()));
    (table, present(&[1, 2]))
}

/// Each absent seat, and its deadline in seconds from the game's start.
fn absent(table: &Sitting, attendance: &Attendance, second: u64) -> Vec<(u8, u64)> {
    let start = table.game.create_time;
    let absences = attendance.absences(table.lineup(), start + secs(second));
    let describe = |away: Absence| (away.seat, away.deadline.unwrap().since(start).as_secs());
    absences.into_iter().map(describe).collect()
}

#[test]
fn a_player_is_absent_only_once_every_host_and_the_longest_grace_have_gone() {
    let (table, mut attendance) = (limited(None), present(&[1, 2]));
    let seat = attendance.of_mut(Person::who_began_in(2));
    seat.arrive(LeaseId(2), secs(0));
    seat.depart(LEASE_ID, table.now + secs(7), 0);
    assert_eq!(absent(&table, &attendance, 99), []);
    attendance.drop_lease(LeaseId(2), table.now, table.now + secs(3));
    assert_eq!(absent(&table, &attendance, 6), []);
    assert_eq!(absent(&table, &attendance, 7), [(2, 27)]);
    assert_eq!(
        attendance.next_check(table.lineup(), table.now),
        Some(table.now + secs(27))
    );
}

#[test]
fn a_silent_hosts_player_is_present_until_their_client_must_have_noticed() {
    for (time_to_notice, absent_from) in [(50, 50), (8, 10)] {
        let (table, mut attendance) = (limited(None), present(&[1]));
        let player = attendance.of_mut(Person::who_began_in(2));
        player.arrive(LeaseId(2), secs(time_to_notice));
        attendance.drop_lease(LeaseId(2), table.now, table.now + secs(10));
        let next = attendance.next_absence(table.lineup(), table.now);
        assert_eq!(next, Some(table.now + secs(absent_from)));
    }
}

#[test]
fn a_move_without_a_stream_starts_the_limit_again_and_an_offer_does_not() {
    let (mut table, opponent) = (limited(None), present(&[2]));
    table.wait(secs(5));
    table.act(1, Action::OfferDraw).unwrap();
    assert_eq!(absent(&table, &opponent, 5), [(1, 20)]);
    table.act(1, sow(1)).unwrap();
    assert_eq!(absent(&table, &opponent, 5), [(1, 25)]);
}

#[test]
fn a_leaver_loses_on_their_turn_and_never_early() {
    let (mut table, mut attendance) = under_way();
    go(&mut attendance, &table, 1);
    assert_eq!(table.leave(1), None);
    assert_eq!(
        wait_out(&mut table, &attendance),
        Some((Leaving::Loss(1), 20))
    );
    assert_eq!(
        table.ending(),
        (Verdict::Won(Side::Second), EndReason::Left, [0, 2], Some(1))
    );
}

#[test]
fn nobody_loses_while_the_opponent_thinks_or_in_the_first_ten_seconds_after() {
    let (mut table, mut attendance) = under_way();
    go(&mut attendance, &table, 2);
    assert_eq!(wait_out(&mut table, &attendance), None);
    table.wait(secs(100));
    table.act(1, sow(2)).unwrap();
    let soonest_check = table.lineup().soonest_check(table.now);
    assert_eq!(soonest_check, Some(table.now + secs(10)));
    assert_eq!(absent(&table, &attendance, 100), [(2, 110)]);
    assert_eq!(
        wait_out(&mut table, &attendance),
        Some((Leaving::Loss(2), 10))
    );
}

#[test]
fn one_who_never_played_voids_the_game_on_any_turn_and_at_an_empty_table() {
    for (stand_in, seats, no_show) in [
        (None, &[1][..], 2),
        (None, &[], 1),
        (Some(BotLevel::Easy), &[], 1),
    ] {
        let mut table = limited(stand_in);
        let leaving = wait_out(&mut table, &present(seats));
        assert_eq!(leaving, Some((Leaving::NoShow(no_show), 20)));
        assert_eq!(
            table.ending(),
            (Verdict::Void, EndReason::NoShow, [0, 0], Some(no_show))
        );
    }
}

#[test]
fn an_outage_is_given_back_and_leaves_time_to_return() {
    for ((start, end), now, deadline) in [
        ((5, 60), 60, 80),
        ((19, 60), 60, 80),
        ((17, 19), 20, 39),
        ((0, 0), 20, 20),
    ] {
        let (table, mut attendance) = under_way();
        let at = |second| table.now + secs(second);
        go(&mut attendance, &table, 1);
        let (start, end) = (at(start), at(end));
        attendance.excuse(table.lineup(), &[Outage { start, end }], at(now));
        assert_eq!(absent(&table, &attendance, now), [(1, deadline)]);
    }
}

#[test]
fn a_limit_stands_still_in_a_pause_and_a_newcomer_gets_a_whole_one() {
    let (mut table, opponent) = (limited(None), present(&[1]));
    table.wait(secs(5));
    table.rule(Ruling::Pause { limit: secs(100) }).unwrap();
    table.wait(secs(60));
    assert_eq!(opponent.overdue(table.lineup(), table.now), None);
    table.rule(Ruling::Resume).unwrap();
    assert_eq!(absent(&table, &opponent, 65), [(2, 80)]);
    table.wait(secs(5));
    table.rule(seat(2, "can")).unwrap();
    assert_eq!(absent(&table, &opponent, 70), [(2, 90)]);
}
