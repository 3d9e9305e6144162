use super::*;

#[test]
fn either_partner_may_resign_out_of_turn() {
    let mut table = Sitting::new(kos_board(Seats::Four), None);
    table.act(4, Action::Resign).unwrap();
    assert_eq!(
        table.ending(),
        (
            Verdict::Won(Side::First),
            EndReason::Resigned,
            [2, 0],
            Some(4)
        )
    );
    assert_eq!(table.act(1, Action::Resign), Err(Refusal::GameOver));
    assert_eq!(table.command(&Command::Abort), Err(Refusal::GameOver));
}

#[test]
fn an_offer_stands_until_the_other_side_moves() {
    let mut table = Sitting::new(mangala_match(1), None);
    table.act(1, Action::OfferDraw).unwrap();
    assert_eq!(
        table.act(1, Action::AnswerDraw { accept: true }),
        Err(Refusal::NoOffer)
    );
    table.act(1, sow(1)).unwrap();
    assert_eq!(table.state.draw_offer, Some(Side::First));
    table.act(2, sow(1)).unwrap();
    assert_eq!(
        table.act(2, Action::AnswerDraw { accept: true }),
        Err(Refusal::NoOffer)
    );
}

#[test]
fn a_side_offers_again_only_after_it_has_thrown_or_moved() {
    let mut table = Sitting::new(kos_board(Seats::Four), None);
    table.act(3, Action::OfferDraw).unwrap();
    assert_eq!(
        table.act(4, Action::AnswerDraw { accept: false }).unwrap()[0].kind,
        EventKind::DrawDeclined
    );
    assert_eq!(
        table.act(1, Action::OfferDraw),
        Err(Refusal::AlreadyOffered)
    );
    table.act(1, Action::Throw(Default::default())).unwrap();
    table.act(3, Action::OfferDraw).unwrap();
    table.act(2, Action::OfferDraw).unwrap();
    assert_eq!(
        table.ending(),
        (Verdict::Draw, EndReason::DrawAgreed, [1, 1], None)
    );
}

#[test]
fn only_a_side_of_bots_alone_declines_at_once() {
    let (person, bot) = (
        |id| Occupant::Player(PlayerId::new(id).unwrap()),
        Occupant::Bot(BotLevel::Easy),
    );
    let seats = vec![person("a"), bot.clone(), bot.clone(), bot.clone()];
    let mut table = Sitting::seated(seats, kos_board(Seats::Four), None);
    let events = table.act(1, Action::OfferDraw).unwrap();
    assert_eq!(
        (&events[1].kind, events[1].actor),
        (&EventKind::DrawDeclined, Actor::Bot)
    );
    assert_eq!(table.state.draw_offer, None);

    let seats = vec![person("a"), bot.clone(), bot, person("b")];
    let mut table = Sitting::seated(seats, kos_board(Seats::Four), None);
    table.act(1, Action::OfferDraw).unwrap();
    assert_eq!(table.state.draw_offer, Some(Side::First));
}

#[test]
fn offers_do_not_count_against_an_expected_version() {
    let mut table = Sitting::new(mangala_match(1), None);
    let at = |version| Command::Seat {
        seat: 1,
        is_bots: false,
        think_time: None,
        action: sow(4),
        expected: Some(Expected { version, tag: None }),
    };
    table.act(2, Action::OfferDraw).unwrap();
    assert_eq!(
        table.command(&at(3)),
        Err(Refusal::VersionMismatch { version: 2 })
    );
    table.command(&at(1)).unwrap();
    assert_eq!(
        table.command(&at(2)),
        Err(Refusal::VersionMismatch { version: 3 })
    );
}

#[test]
fn only_the_first_entropy_of_a_seat_counts() {
    let mut table = Sitting::new(kos_board(Seats::Two), Some(clock(10)));
    table
        .act(1, Action::Throw(b"abc".iter().copied().collect()))
        .unwrap();
    table.time_out();
    table.time_out();
    table
        .act(1, Action::Throw(b"xyz".iter().copied().collect()))
        .unwrap();
    for event in &table.log {
        if let EventKind::Board(BoardEvent::Kos(KosEvent::SticksThrown { entropy, .. })) =
            &event.kind
        {
            assert_eq!(
                entropy.as_slice(),
                if event.seat == Some(1) {
                    &b"abc"[..]
                } else {
                    b""
                }
            );
        }
    }
}
