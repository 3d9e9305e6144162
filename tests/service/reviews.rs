use meydan::v1::CreateGameRequest;
use meydan::v1::{self, SeatReview};

use crate::support::*;
use crate::tokens::{SECRET, backend_token, claims, file, path, sign};

on_both_stores!(a_review_judges_each_choice_as_analysis_does_and_alike_on_every_replica);

/// Nine stones, so that every score is soon proven.
pub fn short_mangala(id: &str) -> CreateGameRequest {
    let start = mangala_position([2, 0, 1, 0, 1, 1, 3], [0, 2, 0, 1, 0, 1, 1]);
    mangala(id).with_mangala(start)
}

async fn a_review_judges_each_choice_as_analysis_does_and_alike_on_every_replica(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    for game in [short_mangala("g"), short_kos("k", 4)] {
        let (id, seat_count) = (game.game_id.clone(), game.seats.len());
        meydan.a.create(game).await;
        let (_, reason, metadata) = refusal(meydan.b.review(&id).await);
        assert_eq!((&*reason, &metadata["game_id"]), ("GAME_RUNNING", &id));
        meydan.a.play_out(&id).await;

        let review = meydan.a.review(&id).await.unwrap();
        assert_eq!(review, meydan.b.review(&id).await.unwrap());
        assert!(review.moves.is_sorted_by(|a, b| a.version < b.version));
        let mut seats = vec![SeatReview::default(); seat_count];
        for reviewed in &review.moves {
            let ranked = meydan
                .b
                .analyze_at(&id, reviewed.version - 1)
                .await
                .unwrap();
            let (played, best) = (
                reviewed.played.as_ref().unwrap(),
                reviewed.best.as_ref().unwrap(),
            );
            assert!(ranked.len() > 1 && ranked.contains(played) && ranked.contains(best));
            assert_eq!(best.score, ranked[0].score);
            let seat = &mut seats[reviewed.seat as usize - 1];
            seat.choices += 1;
            seat.best_choices += u32::from(played == best);
            seat.hard_choices += u32::from(reviewed.hard);
            seat.best_hard_choices += u32::from(reviewed.hard && played == best);
            seat.mean_loss += best.score - played.score;
        }
        seats
            .iter_mut()
            .for_each(|seat| seat.mean_loss /= f64::from(seat.choices.max(1)));
        assert_eq!(review.seats, seats);
        assert!(seats.iter().any(|seat| seat.best_choices < seat.choices));
    }
    assert_eq!(reason(meydan.a.review("none").await), "GAME_NOT_FOUND");
}

#[tokio::test]
async fn a_choice_is_hard_if_what_looks_best_is_not_and_its_think_time_leaves_out_the_lag() {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    // Two moves ahead, pit 3 is level and pit 4 is two stones down. In the end it is the other way round.
    let start = mangala_position([0, 0, 1, 1, 0, 0, 0], [1, 0, 1, 0, 0, 0, 0]);
    for (id, pit, best_ones) in [("greedy", 3, 0), ("deep", 4, 1)] {
        let clock = chess_clock(600).with_lag_allowance(ms(2000));
        client
            .create(mangala(id).with_mangala(start.clone()).with_clock(clock))
            .await;
        let think_time = std::time::Duration::from_micros(7);
        client
            .make_move(sow(id, "ayşe", pit).with_think_time(think_time))
            .await
            .unwrap();
        client.abort(id).await;
        let review = client.review(id).await.unwrap();
        assert_eq!(
            (review.moves[0].hard, review.moves[0].think_time),
            (true, think_time.try_into().ok())
        );
        assert_eq!(
            (
                review.seats[0].hard_choices,
                review.seats[0].best_hard_choices
            ),
            (1, best_ones)
        );
    }
    let shown = meydan(&["review", "greedy", "--target", &replica.address()]).finish();
    assert!(
        String::from_utf8(shown.stdout)
            .unwrap()
            .contains("Of the hard choices, that is 0 of 1.")
    );
}

#[tokio::test]
async fn the_clocks_moves_are_judged_and_held_against_nobody() {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    let control = clock(100).with_forfeit_after(0);
    client.create(timed(short_mangala("g"), control)).await;
    client.watch("g").await.rest().await;
    let review = client.review("g").await.unwrap();
    assert!(!review.moves.is_empty());
    assert_eq!(review.seats, vec![SeatReview::default(); 2]);

    let shown = meydan(&["review", "g", "--target", &replica.address()]).finish();
    let shown = String::from_utf8(shown.stdout).unwrap();
    let has_mistake = review.moves.iter().any(|each| each.played != each.best);
    assert_eq!(shown.contains("the clock, for "), has_mistake, "{shown}");
    assert!(shown.contains("ayşe made no choice.") && !shown.contains("ayşe played"));
}

#[tokio::test]
async fn an_archived_game_is_reviewed_and_replayed_as_it_was_in_redis() {
    let (postgres, plain) = (Postgres::start(), Replica::start(&[]).await);
    let archiving = Deployment::archiving(Store::Redis, &postgres, &["--retention", "1ms"]).await;
    for client in [&plain.client(), &archiving.a] {
        client.create(short_mangala("g")).await;
        client.play_out("g").await;
    }
    archiving.until_no_game_is_in_redis().await;
    let (expected, found) = (&plain.client(), &archiving.b);
    // The two games were played at different speeds.
    let verdicts = async |client: &Client| {
        let mut review = client.review("g").await.unwrap();
        review
            .moves
            .iter_mut()
            .for_each(|it| _ = it.think_time.take().unwrap());
        review
    };
    assert_eq!(verdicts(found).await, verdicts(expected).await);
    assert_eq!(
        found.analyze_at("g", 2).await.unwrap(),
        expected.analyze_at("g", 2).await.unwrap()
    );
}

#[tokio::test]
async fn one_player_cannot_fill_the_queue_and_a_review_that_is_dropped_gives_up_its_place() {
    let secret = file(SECRET);
    let flags = [
        "--jwt-secret-file",
        path(&secret),
        "--review-threads",
        "1",
        "--heartbeat",
        "50ms",
    ];
    let replica = Replica::start(&flags).await;
    let backend = replica.client().with_token(&backend_token());
    let [ayse, bora] =
        ["ayşe", "bora"].map(|name| replica.client().with_token(&sign(&claims(name, 600))));
    let sets = v1::MangalaRules::default()
        .with_sets(7)
        .with_play_all_sets(true);
    let long_match = v1::MangalaSetup::default().with_rules(sets);
    let ids: Vec<String> = (0..17).map(|n| n.to_string()).collect();
    let play = async |id: &String| {
        backend
            .create(mangala(id).with_mangala(long_match.clone()))
            .await;
        backend.play_out(id).await;
    };
    futures_util::future::join_all(ids.iter().map(play)).await;

    let _running = ayse.start_review("0").await.unwrap();
    let mut waiting = ayse.start_review("1").await.unwrap();
    assert_eq!(reason(ayse.start_review("2").await), "LIMIT_REACHED");
    let mut others = vec![bora.start_review("2").await.unwrap()];
    for id in &ids[3..16] {
        others.push(backend.start_review(id).await.unwrap());
    }
    assert_eq!(reason(bora.start_review("16").await), "LIMIT_REACHED");
    // A review that is under way needs no other place.
    others.push(ayse.start_review("2").await.unwrap());

    for _ in 0..3 {
        let heartbeat = in_time(others[13].message()).await;
        assert_eq!(heartbeat.unwrap(), Some(Default::default()));
    }
    assert!(waiting.message().await.unwrap().is_some());
    drop(others);
    eventually("there is room", async || bora.start_review("16").await.ok()).await;
}

#[tokio::test]
async fn a_review_is_worked_out_once_for_those_who_ask_together_and_later() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.create(short_mangala("g")).await;
    meydan.a.play_out("g").await;
    let reads_before = meydan.redis().calls_of("lrange");
    let together = futures_util::future::join_all((0..40).map(|_| meydan.a.review("g"))).await;
    let later = meydan.a.review("g").await.unwrap();
    assert_eq!(meydan.redis().calls_of("lrange"), reads_before + 1);
    assert!(!later.moves.is_empty() && together.into_iter().all(|it| it.unwrap() == later));
}

#[tokio::test]
async fn the_command_shows_the_worst_moves_the_better_ones_and_the_lead() {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    let run = || {
        meydan(&[
            "review",
            "g",
            "--worst",
            "1",
            "--target",
            &replica.address(),
        ])
        .finish()
    };
    client.create(short_mangala("g")).await;
    let refused = String::from_utf8(run().stderr).unwrap();
    assert_eq!(refused, "error: the game is still running (GAME_RUNNING)\n");

    client.play_out("g").await;
    let shown = String::from_utf8(run().stdout).unwrap();
    let expected = "\
ayşe found the best move 5 of 6 times, and lost 1.00 a move.
bora found the best move 2 of 4 times, and lost 1.50 a move.

The moves that lost most (~ marks an estimate):
   6.0  at version 4, ayşe played 3 (+3); better was 1 (+9)

The lead over the game, ayşe above and bora below:
  +9 │ █
";
    assert!(shown.contains(expected), "{shown}");
}
