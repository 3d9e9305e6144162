use super::*;

/// With a limit of 20 seconds. Everyone has played a turn.
fn teams() -> Sitting {
    let rules = PresenceRules {
        absence_limit: Some(secs(20)),
        stand_in: Some(BotLevel::Easy),
    };
    let mut table =
        Sitting::new(kos_board(Seats::Four), None).with_terms(|terms| terms.presence = Some(rules));
    while !table.state.seats.iter().all(|seat| seat.has_acted) {
        play_turn(&mut table);
    }
    table
}

#[test]
fn a_stand_ins_turns_are_counted_apart_and_a_throw_takes_the_seat_back() {
    let mut table = teams();
    let (seat, own_turns) = (
        table.turn().seat,
        table.state.tallies.seats.map(|each| each.own_turns),
    );
    table.wait(secs(20));
    table.leave(seat).unwrap();
    (0..4).for_each(|_| play_turn(&mut table));
    let events = table
        .act_in_person(seat, Action::Throw(Default::default()))
        .unwrap();
    assert!(matches!(
        events[0].kind,
        EventKind::SeatChanged { stand_in: None, .. }
    ));
    let tally = table.state.tallies.of(seat);
    assert_eq!(
        (tally.stand_in_turns, tally.own_turns),
        (1, own_turns[usize::from(seat) - 1] + 1)
    );
}

#[test]
fn one_partner_resigns_only_for_themselves_and_the_second_for_both() {
    let mut table = teams();
    table.act_in_person(1, Action::Resign).unwrap();
    assert_eq!(table.lineup().stand_in_for(1), Some(BotLevel::Easy));
    assert_eq!(table.hand_back(1), None);
    assert_eq!(
        table.act_in_person(1, Action::Resign),
        Err(Refusal::NotSeated)
    );
    table.act_in_person(3, Action::Resign).unwrap();
    assert_eq!(
        table.ending(),
        (
            Verdict::Won(Side::Second),
            EndReason::Resigned,
            [0, 2],
            Some(3)
        )
    );
}

/// With turns of 30 seconds, of which seat 1 has spent 20 away.
fn taken_over(bank: Option<Duration>) -> Sitting {
    let control = TimeControl {
        bank,
        forfeit_after: 1,
        ..clock(30)
    };
    let mut table = limited(Some(BotLevel::Easy)).with_terms(|terms| terms.clock = Some(control));
    assert_eq!(
        wait_out(&mut table, &present(&[2])),
        Some((Leaving::StandIn(1), 20))
    );
    table
}

#[test]
fn a_turn_that_is_taken_back_has_the_time_that_was_left_in_it() {
    for (bank, left) in [(None, 10), (Some(secs(60)), 70)] {
        let mut table = taken_over(bank);
        table.wait(secs(100));
        table.hand_back(1).unwrap();
        assert_eq!(table.turn().due, table.now + secs(left));
    }
}

#[test]
fn a_turn_that_began_with_the_stand_in_is_whole() {
    let mut table = taken_over(None);
    (1..=2).for_each(|seat| drop(table.act(seat, sow(1)).unwrap()));
    table.hand_back(1).unwrap();
    assert_eq!(table.turn().due, table.now + secs(30));
}

#[test]
fn a_player_without_time_cannot_take_a_turn_back_by_moving() {
    let mut table = taken_over(Some(secs(60)));
    table.hand_back(1).unwrap();
    table.wait(secs(20));
    table.leave(1).unwrap();
    assert!(!table.lineup().keeps_spent_turn(1));
    let change = Adjustment::Less(secs(60));
    table.rule(Ruling::AdjustClock { seat: 1, change }).unwrap();
    assert!(table.lineup().keeps_spent_turn(1));
    table.hand_back(1).unwrap();
    assert!(table.lineup().is_lost_on_time(table.now));
}
