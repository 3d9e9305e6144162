use super::*;
use Reason::*;

/// With a delay of 2 seconds, turns of 60, and a warning at 10.
fn notifying() -> Sitting {
    let rules = NotificationRules {
        delay: secs(2),
        time_low: Some(secs(10)),
    };
    Sitting::new(mangala_match(1), Some(clock(60)))
        .with_terms(|terms| terms.notifications = Some(rules))
}

/// Each piece's seat and reason, and the seconds until it is due.
fn coming(table: &Sitting, attendance: &Attendance) -> Vec<(u8, Reason, u64)> {
    let describe = |notification: Notification| {
        (
            notification.key.seat,
            notification.key.reason,
            notification.due.since(table.now).as_secs(),
        )
    };
    let all = attendance.notifications(table.lineup()).into_iter();
    let is_coming = |notification: &Notification| {
        notification.due != Time::NEVER && !notification.has_expired(table.now)
    };
    all.filter(is_coming).map(describe).collect()
}

#[test]
fn absent_players_hear_what_is_true_and_not_their_own_doing() {
    let (mut table, nobody) = (notifying(), &Attendance::default());
    assert_eq!(
        coming(&table, nobody),
        [(1, YourTurn, 2), (1, TimeLow, 50), (2, Seated, 2)]
    );
    // This ends in the store, and so earns another turn.
    table.act(1, sow(4)).unwrap();
    assert_eq!(coming(&table, nobody), [(1, TimeLow, 50), (2, Seated, 2)]);
    table.act(1, Action::OfferDraw).unwrap();
    table.act(1, sow(1)).unwrap();
    assert_eq!(
        coming(&table, nobody),
        [(2, YourTurn, 2), (2, DrawOffered, 2), (2, TimeLow, 50)]
    );
    table.act(2, Action::Resign).unwrap();
    assert_eq!(coming(&table, nobody), [(1, GameEnded, 2)]);
    table.now = table.now + secs(3) + NOTIFICATION_LIFETIME;
    assert_eq!(coming(&table, nobody), []);
}

/// The reasons of what is posted now, and of what is withdrawn.
fn changes(table: &Sitting, attendance: &mut Attendance) -> [Vec<Reason>; 2] {
    let NotificationChanges { posted, withdrawn } =
        attendance.update_notifications(table.lineup(), table.now);
    let posted = posted.iter().map(|notification| notification.key.reason);
    [
        posted.collect(),
        withdrawn.iter().map(|key| key.reason).collect(),
    ]
}

#[test]
fn a_stream_spares_its_player_an_offer_that_it_surely_showed_but_never_their_turn() {
    let (mut table, mut attendance) = (notifying(), present(&[2]));
    table.act(1, Action::OfferDraw).unwrap();
    table.act(1, sow(1)).unwrap();
    assert_eq!(coming(&table, &attendance), []);
    let player = Person::who_began_in(2);
    attendance
        .of_mut(player)
        .depart(LEASE_ID, table.now + secs(5), 1);
    assert_eq!(
        coming(&table, &attendance),
        [(2, YourTurn, 5), (2, DrawOffered, 5), (2, TimeLow, 50)]
    );
    attendance.of_mut(player).depart(LEASE_ID, table.now, 3);
    assert_eq!(
        coming(&table, &attendance),
        [(2, YourTurn, 5), (2, TimeLow, 50)]
    );
}

#[test]
fn a_player_who_turns_absent_late_hears_of_their_turn_and_their_time_once() {
    let (mut table, attendance) = (notifying(), &mut present(&[1, 2]));
    table.wait(secs(55));
    assert_eq!(changes(&table, attendance), [[], []]);
    go(attendance, &table, 1);
    assert_eq!(
        changes(&table, attendance),
        [vec![YourTurn, TimeLow], vec![]]
    );
    for change in [come, go] {
        change(attendance, &table, 1);
        assert_eq!(changes(&table, attendance), [[], []]);
    }
}

#[test]
fn a_warning_follows_its_deadline() {
    let (mut table, attendance) = (notifying(), &mut present(&[2]));
    let adjust = |change| Ruling::AdjustClock { seat: 1, change };
    table.wait(secs(50));
    assert_eq!(
        changes(&table, attendance),
        [vec![YourTurn, TimeLow], vec![]]
    );
    table.rule(adjust(Adjustment::More(secs(30)))).unwrap();
    assert_eq!(changes(&table, attendance), [vec![], vec![TimeLow]]);
    let next_check = attendance.next_check(table.lineup(), table.now);
    assert_eq!(next_check, Some(table.now + secs(30)));
    table.rule(adjust(Adjustment::Less(secs(35)))).unwrap();
    assert_eq!(changes(&table, attendance), [vec![TimeLow], vec![]]);
    table.suffer_outage(secs(3)).unwrap();
    assert_eq!(changes(&table, attendance), [vec![], vec![TimeLow]]);
    assert_eq!(
        coming(&table, attendance),
        [(1, YourTurn, 2), (1, TimeLow, 50)]
    );
}

#[test]
fn a_notification_is_posted_once_when_it_is_due_and_withdrawn_when_it_is_no_longer_true() {
    let (mut table, mut attendance) = (notifying(), Attendance::default());
    let mut sort = |table: &Sitting| {
        let NotificationChanges { posted, withdrawn } =
            attendance.update_notifications(table.lineup(), table.now);
        let next_check = attendance.next_check(table.lineup(), table.now);
        (
            posted.len(),
            withdrawn.len(),
            next_check.map(|time| time.since(table.now).as_secs()),
        )
    };
    assert_eq!(sort(&table), (0, 0, Some(2)));
    table.now = table.now + secs(2);
    assert_eq!(sort(&table), (2, 0, Some(48)));
    assert_eq!(sort(&table), (0, 0, Some(48)));
    table.act(1, sow(1)).unwrap();
    assert_eq!(sort(&table), (0, 2, Some(2)));
    table.command(&Command::Abort).unwrap();
    assert_eq!(sort(&table), (2, 0, None));
}
