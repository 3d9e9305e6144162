use std::time::Duration;

use meydan::v1::analysis_service_client::AnalysisServiceClient;
use meydan::v1::analyze_request::Subject;
use meydan::v1::game_event::Kind;
use meydan::v1::*;
use tonic::Status;

use crate::refusals::field;
use crate::support::*;

on_both_stores!(
    bots_of_each_level_finish_both_games,
    a_bot_declines_a_draw_and_has_no_clock
);

async fn bots_of_each_level_finish_both_games(store: Store) {
    let meydan = Deployment::start(store, &["--bot-delay", "0s"]).await;
    let [easy, medium, hard] = [BotLevel::Easy, BotLevel::Medium, BotLevel::Hard].map(bot);
    meydan
        .a
        .create(mangala("m").with_seats([hard.clone(), easy.clone()]))
        .await;
    let seats = vec![medium, hard, seats(&["ayşe"]).remove(0), easy];
    meydan.a.create(short_kos("k", 4).with_seats(seats)).await;

    let mut watch = meydan.b.watch("k").await;
    while let Some(message) = watch.message().await.unwrap() {
        if let Some(state) = message
            .state
            .filter(|state| turn(state).is_some_and(|turn| turn.seat == 3))
        {
            meydan.a.play("k", &state, 0).await.unwrap();
        }
    }
    for event in &meydan.a.log("k").await[1..] {
        assert_eq!(
            event.actor(),
            if event.seat == 3 {
                Actor::Player
            } else {
                Actor::Bot
            }
        );
    }
    let Some(Kind::GameEnded(outcome)) = meydan.b.watch("m").await.rest().await.pop().unwrap().kind
    else {
        panic!()
    };
    assert_eq!(outcome.reason(), EndReason::PlayedOut);
    for id in ["m", "k"] {
        assert!(
            crate::support::meydan(&["verify", id, "--target", &meydan.replicas[0].address()])
                .finish()
                .status
                .success()
        );
    }
}

#[tokio::test]
async fn experts_play_a_proven_ending_to_its_score_and_finish_a_team_game() {
    let meydan = Deployment::start(Store::Redis, &["--bot-delay", "0s"]).await;
    let expert = meydan::v1::Seat::default().with_bot(meydan::v1::BotLevel::Expert);
    let ending = mangala_position([2, 0, 1, 0, 1, 1, 0], [0, 2, 0, 1, 0, 1, 0]);
    let proven = analyze(&meydan.a, Subject::Mangala(ending.clone()), 10_000).await;
    let request = mangala("m").with_mangala(ending);
    meydan
        .a
        .create(request.with_seats(vec![expert.clone(); 2]))
        .await;
    meydan
        .a
        .create(short_kos("k", 4).with_seats(vec![expert; 4]))
        .await;

    let log = meydan.b.watch("m").await.rest().await;
    let Some(Kind::SetEnded(set)) = &log[log.len() - 2].kind else {
        panic!("{log:?}")
    };
    let lead = f64::from(set.first_stones) - f64::from(set.second_stones);
    assert_eq!(lead, proven.unwrap().moves[0].score);
    meydan.b.watch("k").await.rest().await;
    verify("k", &meydan.replicas[1].address());
}

async fn a_bot_declines_a_draw_and_has_no_clock(store: Store) {
    let meydan = Deployment::start(store, &["--bot-delay", "600ms"]).await;
    let seats = vec![bot(BotLevel::Easy), seats(&["bora"]).remove(0)];
    let control = clock(100).with_forfeit_after(1);
    let state = meydan
        .a
        .create(timed(mangala("g").with_seats(seats), control))
        .await;
    assert_eq!(
        (
            turn(&state).unwrap().deadline,
            &*turn(&state).unwrap().player_id
        ),
        (None, "")
    );
    let offer = OfferDrawRequest::default()
        .with_game_id("g")
        .with_player_id("bora");
    let answered = meydan
        .b
        .games()
        .offer_draw(offer)
        .await
        .unwrap()
        .into_inner();
    assert_eq!(
        answered.events[1].kind,
        Some(Kind::DrawDeclined(DrawDeclined::default()))
    );

    let log = meydan.b.watch("g").await.rest().await;
    assert_eq!(log[3].actor(), Actor::Bot);
    assert!(time(log[3].time) >= time(log[0].time) + Duration::from_millis(600));
    assert!(
        matches!(&log.last().unwrap().kind, Some(Kind::GameEnded(outcome)) if outcome.seat == 2)
    );
}

#[tokio::test]
async fn a_bots_turn_survives_its_replica() {
    let redis = Redis::start();
    let mut doomed = Replica::start(&["--redis-url", &redis.url(), "--bot-delay", "1s"]).await;
    let survivor = Replica::start(&["--redis-url", &redis.url(), "--bot-delay", "0s"]).await;
    doomed
        .client()
        .create(mangala("g").with_seats(vec![bot(BotLevel::Medium); 2]))
        .await;
    doomed.process.kill();
    assert!(survivor.client().watch("g").await.rest().await.len() > 10);
}

/// Too large to prove, and no game reaches it.
fn out_of_book() -> Subject {
    Subject::Mangala(mangala_position(
        [3, 5, 3, 5, 3, 5, 0],
        [5, 3, 5, 3, 5, 3, 0],
    ))
}

async fn analyze(
    client: &Client,
    subject: Subject,
    millis: u64,
) -> Result<AnalyzeResponse, Status> {
    let request = AnalyzeRequest::default().with_time_limit(ms(millis));
    let request = edited(request, |it| it.subject = Some(subject));
    Ok(AnalysisServiceClient::new(client.service())
        .analyze(request)
        .await?
        .into_inner())
}

#[tokio::test]
async fn analysis_ranks_every_legal_move_and_is_exact_only_on_a_proof() {
    let replica = Replica::start(&[]).await;
    let client = &replica.client();
    let state = client.create(mangala("g")).await;
    let opening = analyze(client, Subject::GameId("g".into()), 0)
        .await
        .unwrap();
    assert!(opening.depth >= 1 && opening.moves.is_sorted_by(|a, b| a.score >= b.score));
    let legal = &turn(&state).unwrap().legal_moves;
    assert!(legal.iter().all(|legal| {
        opening
            .moves
            .iter()
            .any(|scored| scored.r#move == legal.r#move && scored.exact)
    }));
    let unknown = analyze(client, out_of_book(), 0).await.unwrap().moves;
    assert!(unknown.len() == 6 && unknown.iter().all(|scored| !scored.exact));

    // Pit 1 captures the whole opposing row. After pit 6, the same capture is still there.
    let endgame = mangala_position([1, 0, 0, 0, 0, 1, 20], [0, 0, 0, 0, 5, 0, 20]);
    let proven = analyze(client, Subject::Mangala(endgame), 10_000)
        .await
        .unwrap()
        .moves;
    assert_eq!(
        proven
            .iter()
            .map(|scored| (scored.score, scored.exact))
            .collect::<Vec<_>>(),
        [(7.0, true); 2]
    );

    let of_a_match = mangala_position([1, 0, 0, 0, 0, 1, 20], [0, 0, 0, 0, 5, 0, 20])
        .with_rules(MangalaRules::default().with_sets(3));
    let same = analyze(client, Subject::Mangala(of_a_match), 10_000).await;
    assert_eq!(same.unwrap().moves, proven);

    let kos = analyze(
        client,
        Subject::Kos(kos_position(&[12], &[15], &[1, 2])),
        10_000,
    )
    .await
    .unwrap()
    .moves;
    assert_eq!(
        kos.iter().map(|scored| scored.exact).collect::<Vec<_>>(),
        [true, true, false]
    );

    assert_eq!(
        reason(analyze(client, Subject::Kos(KosSetup::default()), 10).await),
        "MUST_THROW"
    );
    assert_eq!(
        field(analyze(client, Subject::GameId("g".into()), 10_001).await),
        "time_limit"
    );
    assert_eq!(
        field(analyze(client, Subject::Kos(kos_position(&[41], &[1], &[])), 10).await),
        "kos.start.ers[0].hole"
    );
    client.abort("g").await;
    assert_eq!(
        reason(analyze(client, Subject::GameId("g".into()), 10).await),
        "GAME_OVER"
    );
}

#[tokio::test]
async fn analysis_is_refused_without_room_and_does_not_hold_up_bots() {
    let replica = Replica::start(&["--analysis-threads", "1", "--bot-delay", "0s"]).await;
    let client = &replica.client();
    let opening = |millis| analyze(client, out_of_book(), millis);

    let (mut first, mut second) = (Box::pin(opening(10_000)), Box::pin(opening(10_000)));
    let refused = tokio::select! {
        answer = &mut first => answer,
        answer = &mut second => answer,
    };
    assert_eq!(reason(refused), "LIMIT_REACHED");
    client
        .create(one_move_mangala("g").with_seats(vec![bot(BotLevel::Easy); 2]))
        .await;
    client.watch("g").await.rest().await;

    drop((first, second));
    eventually("there is room", async || opening(1).await.ok()).await;
}
