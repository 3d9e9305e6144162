use meydan::v1::{CreateGameRequest, KosRules, KosSetup};

use crate::support::*;

fn with_rules(request: CreateGameRequest, rules: KosRules) -> CreateGameRequest {
    request.with_kos(KosSetup::default().with_rules(rules))
}

#[tokio::test]
async fn only_a_rated_game_gets_a_limit_that_nobody_asked_for() {
    let replica = Replica::start(&[]).await;
    let create = async |request| replica.client().games().create_game(request).await;
    let rules = KosRules::default;
    for (request, limit) in [
        (rated_kos("usual"), Some(50)),
        (
            with_rules(rated_kos("short"), rules().with_quiet_turn_limit(41_u32)),
            Some(5),
        ),
        (
            with_rules(rated_kos("never"), rules().with_waive_limit(0_u32)),
            Some(0),
        ),
        (rated_kos("friendly").with_rated(false), None),
    ] {
        let created = create(request.clone()).await.unwrap().into_inner();
        assert_eq!(waive_limit_of(&created.game.unwrap()), limit);
        assert!(create(request).await.unwrap().get_ref().replayed);
    }
    let with_limit = |limit: u32| with_rules(rated_kos("usual"), rules().with_waive_limit(limit));
    assert!(create(with_limit(50)).await.unwrap().get_ref().replayed);
    assert_eq!(reason(create(with_limit(0)).await), "GAME_EXISTS");
    assert_eq!(reason(create(with_limit(2001)).await), "INVALID_FIELD");
}

#[tokio::test]
async fn nobody_waives_their_way_to_a_draw_in_a_rated_game() {
    let service = Deployment::start(Store::Redis, &[]).await;
    service.a.create(rated_kos("g")).await;
    let state = service.b.waive_while_allowed("g").await;
    let waiver = meydan::v1::MakeMoveRequest::default()
        .with_game_id("g")
        .with_player_id(&turn(&state).unwrap().player_id)
        .with_move(meydan::v1::Move::default().with_waive(meydan::v1::Waive::default()));
    let (_, refused, metadata) = refusal(service.a.games().make_move(waiver).await);
    assert_eq!(
        (&*refused, &*metadata["rule"]),
        ("ILLEGAL_MOVE", "must_move")
    );
    service.a.play("g", &state, 0).await.unwrap();
    service.a.abort("g").await;
    verify("g", &service.replicas[0].address());
}
