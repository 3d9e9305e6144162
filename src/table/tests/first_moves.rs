//! The limit on a first move, and a player's abort.

use super::*;

fn with_limit() -> Sitting {
    let first_move_limit = Some(secs(20));
    Sitting::new(
        mangala_match(1),
        Some(TimeControl {
            first_move_limit,
            ..blitz()
        }),
    )
}

fn left(table: &Sitting) -> u64 {
    check(&table.record()).unwrap();
    table.turn().due.since(table.now).as_secs()
}

#[test]
fn a_player_who_never_moves_voids_the_game_and_one_who_has_gets_their_whole_clock() {
    let mut table = with_limit();
    table.wait(secs(5));
    table.act(1, sow(1)).unwrap();
    assert_eq!((left(&table), table.state.seat(1).bank), (20, secs(55)));

    let mut answered = table.clone();
    answered.act(2, sow(1)).unwrap();
    assert_eq!(left(&answered), 55);

    table.time_out();
    assert_eq!(
        table.ending(),
        (Verdict::Void, EndReason::NoShow, [0, 0], Some(2))
    );
    check(&table.record()).unwrap();
}

#[test]
fn a_first_throw_lifts_the_limit_for_the_rest_of_its_turn() {
    let control = with_limit().game.terms.clock;
    let mut table = Sitting::new(kos_board(Seats::Two), control);
    table.wait(secs(5));
    table.act(1, Action::Throw(Default::default())).unwrap();
    assert_eq!((table.turn().seat, left(&table)), (1, 55));
}

#[test]
fn a_clock_that_runs_out_sooner_has_its_own_consequence() {
    let mut table =
        with_limit().with_terms(|terms| terms.clock.as_mut().unwrap().bank = Some(secs(10)));
    table.time_out();
    assert_eq!(table.outcome().reason, EndReason::Forfeited);
}

#[test]
fn pauses_outages_and_the_arbiters_time_do_not_use_the_limit_up() {
    let mut table = with_limit();
    table.wait(secs(5));
    table.rule(Ruling::Pause { limit: secs(600) }).unwrap();
    table.wait(secs(100));
    table.rule(Ruling::Resume).unwrap();
    assert_eq!(left(&table), 15);
    for (change, expected) in [
        (Adjustment::Less(secs(10)), 15),
        (Adjustment::More(secs(3)), 18),
    ] {
        table.rule(Ruling::AdjustClock { seat: 1, change }).unwrap();
        assert_eq!(left(&table), expected);
    }
    table.suffer_outage(secs(100)).unwrap();
    assert_eq!((left(&table), table.state.seat(1).bank), (20, secs(48)));
    table.time_out();
    assert_eq!(table.outcome().reason, EndReason::NoShow);
}

#[test]
fn a_player_may_abort_until_their_side_has_moved_or_anyone_has_thrown() {
    let abort = |table: &Sitting, seat| table.clone().act(seat, Action::Abort).err();
    let allowing =
        |board| Sitting::new(board, Some(clock(10))).with_terms(|it| it.allow_abort = true);
    assert_eq!(abort(&with_limit(), 1), Some(Refusal::AbortNotAllowed));

    let mut table = allowing(mangala_match(1));
    table.expire_at(table.turn().due, &[]).unwrap();
    assert_eq!(abort(&table, 1), Some(Refusal::TooLateToAbort));
    table.act(2, Action::Abort).unwrap();
    assert_eq!(
        table.ending(),
        (Verdict::Void, EndReason::Cancelled, [0, 0], Some(2))
    );
    check(&table.record()).unwrap();

    let mut table = allowing(kos_board(Seats::Four));
    assert_eq!(abort(&table, 4), None);
    table.act(1, Action::Throw(Default::default())).unwrap();
    assert_eq!(abort(&table, 4), Some(Refusal::TooLateToAbort));
}
