use meydan::v1::game_event::Kind;
use meydan::v1::*;

use crate::support::*;

on_both_stores!(
    every_ending_reaches_watchers_before_their_stream_closes,
    a_match_is_played_set_by_set
);

async fn every_ending_reaches_watchers_before_their_stream_closes(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    for (seat_count, ending) in [2, 4]
        .into_iter()
        .flat_map(|seats| ["resign", "draw", "abort"].map(|e| (seats, e)))
    {
        let game_id = format!("{ending}{seat_count}");
        meydan.a.create(kos(&game_id, seat_count)).await;
        let mut watch = meydan.b.watch(&game_id).await;
        let (last, partner) = (PLAYERS[seat_count - 1], PLAYERS[seat_count - 2]);
        let offer = |player: &str| {
            OfferDrawRequest::default()
                .with_game_id(game_id.clone())
                .with_player_id(player)
        };
        let answer = |player: &str, accept| {
            AnswerDrawRequest::default()
                .with_game_id(game_id.clone())
                .with_player_id(player)
                .with_request_id("answer")
                .with_accept(accept)
        };
        let mut games = meydan.a.games();
        assert_eq!(
            reason(games.answer_draw(answer(last, true)).await),
            "DRAW_NOT_POSSIBLE"
        );
        assert_eq!(
            games
                .offer_draw(offer(partner))
                .await
                .unwrap()
                .into_inner()
                .state
                .unwrap()
                .draw_offer(),
            Side::First
        );
        games.answer_draw(answer(last, false)).await.unwrap();
        assert_eq!(
            reason(games.offer_draw(offer("ayşe")).await),
            "DRAW_NOT_POSSIBLE"
        );
        games.offer_draw(offer("bora")).await.unwrap();

        let mut end = async || match ending {
            "resign" => {
                let request = ResignRequest::default()
                    .with_game_id(game_id.clone())
                    .with_player_id(last)
                    .with_request_id("r");
                games
                    .resign(request)
                    .await
                    .map(|reply| reply.into_inner())
                    .map(|r| (r.events, r.replayed))
            }
            "draw" => games
                .answer_draw(answer(partner, true))
                .await
                .map(|r| r.into_inner())
                .map(|r| (r.events, r.replayed)),
            _ => {
                let request = AbortGameRequest::default()
                    .with_game_id(game_id.clone())
                    .with_request_id("r");
                games
                    .abort_game(request)
                    .await
                    .map(|reply| reply.into_inner())
                    .map(|r| (r.events, r.replayed))
            }
        };
        let (events, replayed) = end().await.unwrap();
        assert_eq!(
            (replayed, end().await.unwrap()),
            (false, (events.clone(), true))
        );
        assert_eq!(watch.rest().await[4..], events);

        let Some(Kind::GameEnded(outcome)) = &events[0].kind else {
            panic!("{events:?}")
        };
        let expected = match ending {
            "resign" => (
                Verdict::FirstWon,
                EndReason::Resigned,
                1.0,
                0.0,
                seat_count as u32,
            ),
            "draw" => (Verdict::Draw, EndReason::DrawAgreed, 0.5, 0.5, 0),
            _ => (Verdict::Void, EndReason::Cancelled, 0.0, 0.0, 0),
        };
        assert_eq!(
            (
                outcome.verdict(),
                outcome.reason(),
                outcome.first_points,
                outcome.second_points,
                outcome.seat
            ),
            expected
        );
        let state = meydan.b.state(&game_id).await;
        assert_eq!(state.draw_offer(), Side::Unspecified);
        assert!(
            matches!(state.board, Some(game_state::Board::Kos(KosState { position: Some(p), .. })) if p.seat == 0)
        );
    }
}

async fn a_match_is_played_set_by_set(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let setup = MangalaSetup::default().with_rules(MangalaRules::default().with_sets(3));
    meydan.a.create(mangala("g").with_mangala(setup)).await;
    let end = meydan.b.play_out("g").await;
    let Some(game_state::Board::Mangala(board)) = &end.board else {
        panic!()
    };
    let log = meydan.a.log("g").await;
    let set_ends: Vec<usize> = (0..log.len())
        .filter(|&at| matches!(log[at].kind, Some(Kind::SetEnded(_))))
        .collect();
    assert_eq!(
        (set_ends.len(), log[set_ends[0] + 1].seat),
        (board.finished_sets.len(), 2)
    );

    let points = |side| {
        let of_set = |set: &MangalaSet| match set.winner() {
            Side::Unspecified => 0.5,
            winner if winner == side => 1.0 + f64::from(set.mars),
            _ => 0.0,
        };
        board.finished_sets.iter().map(of_set).sum::<f64>()
    };
    let outcome = outcome(&end).unwrap();
    assert_eq!(
        (outcome.first_points, outcome.second_points),
        (points(Side::First), points(Side::Second))
    );
}
