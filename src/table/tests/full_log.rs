use super::*;
use crate::table::step::FULL_LOG;
use crate::vocabulary::Edition;

const A_SECOND_MORE: Ruling = Ruling::AdjustClock {
    seat: 1,
    change: Adjustment::More(Duration::from_secs(1)),
};
const PAUSE: Ruling = Ruling::Pause {
    limit: Duration::from_secs(60),
};

fn with_events(count: u32, edition: Edition) -> Sitting {
    let mut table = Sitting::new(mangala_match(1), Some(clock(60)));
    table.edition = edition;
    while table.state.head.version < count {
        table.rule(A_SECOND_MORE).unwrap();
    }
    table
}

#[test]
fn a_full_log_takes_no_offer_pause_or_adjustment_and_play_goes_on() {
    let mut table = with_events(FULL_LOG - 1, Edition::Current);
    table.rule(PAUSE).unwrap();
    table.rule(Ruling::Resume).unwrap();
    let offered = table.act(1, Action::OfferDraw);
    assert_eq!(offered, Err(Refusal::NoRoomForOffer));
    for ruling in [PAUSE, A_SECOND_MORE] {
        let refusal = table.rule(ruling).unwrap_err().to_string();
        assert!(refusal.contains("after 20000 events"), "{refusal}");
    }
    table.time_out();
    while !table.state.has_ended() {
        play_turn(&mut table);
    }
    assert_eq!(table.outcome().reason, EndReason::PlayedOut);
}

#[test]
fn the_offer_that_fills_a_log_can_be_accepted() {
    let mut table = with_events(FULL_LOG - 1, Edition::Current);
    table.act(1, Action::OfferDraw).unwrap();
    table.act(2, Action::OfferDraw).unwrap();
    assert_eq!(table.outcome().reason, EndReason::DrawAgreed);
}

#[test]
fn a_longer_log_of_an_earlier_release_holds() {
    let mut table = with_events(FULL_LOG + 10, Edition::Earlier);
    table.act(1, Action::OfferDraw).unwrap();
    let warnings = check(&table.record()).unwrap().warnings;
    assert!(warnings.concat().contains("event 20001: it follows a rule"));
}
