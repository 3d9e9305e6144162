use meydan::v1::*;

use crate::support::*;

const SEAT_CAN: Ruling = Ruling::Replace {
    seat: 1,
    player: "can",
};

fn occupant(state: &GameState) -> Seat {
    state.seats[0].occupant.clone().unwrap()
}

fn player(id: &str) -> Seat {
    Seat::default().with_player_id(id)
}

#[tokio::test]
async fn the_former_player_can_read_and_repeat_but_not_act() {
    for store in [Store::File, Store::Redis] {
        let Deployment { a, b, .. } = &Deployment::start(store, &[]).await;
        let opening = a.create(mangala("g")).await;
        // This ends in the store, so it is still seat 1's turn.
        let played = a.play("g", &opening, 3).await.unwrap();
        b.rule("g", SEAT_CAN).await.unwrap();

        assert_eq!(reason(a.play("g", &played.state, 0).await), "NOT_SEATED");
        assert_eq!(reason(a.resign("g", "ayşe").await), "NOT_SEATED");
        let again = a.play("g", &opening, 3).await.unwrap();
        assert_eq!((again.replayed, again.state.version), (true, 3));
        a.make_move(sow("g", "can", 1)).await.unwrap();
        for (name, running) in [("ayşe", 0), ("can", 1)] {
            assert_eq!(a.list_all(name, 10).await.unwrap(), ["g"]);
            assert_eq!(a.count_running(name).await, running);
        }
    }
}

#[tokio::test]
async fn the_game_passes_between_the_players_followers_and_back() {
    let Deployment { a, b, .. } = &Deployment::start(Store::Redis, &[]).await;
    a.create(mangala("g")).await;
    let mut former = b.follow(of_player("ayşe")).await.unwrap();
    let mut newcomer = b.follow(of_player("can")).await.unwrap();
    assert_eq!(former.catch_up().await, ["g"]);
    a.rule("g", SEAT_CAN).await.unwrap();
    for list in [&mut former, &mut newcomer] {
        list.await_version("g", 2).await;
        assert_eq!(occupant(&list.games["g"]), player("can"));
    }
    a.make_move(sow("g", "can", 1)).await.unwrap();
    newcomer.await_version("g", 3).await;
    a.rule(
        "g",
        Ruling::Replace {
            seat: 1,
            player: "ayşe",
        },
    )
    .await
    .unwrap();
    former.await_version("g", 4).await;
    assert_eq!(former.states_received, 3);
}

#[tokio::test]
async fn presence_and_news_go_with_the_seat() {
    let Deployment { a, b, .. } = &Deployment::start(Store::Redis, &[]).await;
    a.create(
        mangala("g")
            .with_presence(absence_limit(3600))
            .with_notifications(without_delay()),
    )
    .await;
    let _stays = (
        a.visit("g", "ayşe").await.unwrap(),
        b.visit("g", "bora").await.unwrap(),
    );
    let mut spectator = b.visit("g", "defne").await.unwrap();
    let mut inbox = a.inbox(0).await.unwrap();

    a.rule("g", SEAT_CAN).await.unwrap();
    assert_eq!(b.absent("g").await, [1]);
    let mut news: Vec<_> = inbox
        .take(2)
        .await
        .into_iter()
        .map(|each| (each.reason(), each.player_id))
        .collect();
    news.sort();
    let reasons = [NotificationReason::Seated, NotificationReason::YourTurn];
    assert_eq!(news, reasons.map(|reason| (reason, "can".to_owned())));

    a.rule(
        "g",
        Ruling::Replace {
            seat: 1,
            player: "defne",
        },
    )
    .await
    .unwrap();
    spectator
        .state_where(|state| occupant(state) == player("defne"))
        .await;
    until("the stream that was open counts", async || {
        b.absent("g").await == NOBODY
    })
    .await;
}

#[tokio::test]
async fn the_result_the_archive_and_erasure_know_both_players() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &[]).await;
    let (a, redis) = (&service.a, service.redis());
    a.subscribe("s", 1000).await;
    a.create(mangala("g")).await;
    for ruling in [
        SEAT_CAN,
        Ruling::Replace {
            seat: 1,
            player: "ayşe",
        },
        SEAT_CAN,
    ] {
        a.rule("g", ruling).await.unwrap();
    }
    assert_eq!(reason(a.erase("can").await), "GAME_RUNNING");
    a.resign("g", "bora").await.unwrap();
    let result = a.next_result("s").await;
    assert_eq!(result.game.unwrap().seats[0], player("ayşe"));
    assert_eq!(result.seats, a.state("g").await.seats);

    until("it is archived", async || {
        !postgres.archived().await.is_empty()
    })
    .await;
    let query =
        "SELECT concat_ws(' ', seat, player_id, won, was_replaced) FROM meydan.seats ORDER BY 1";
    assert_eq!(
        postgres.rows(query).await,
        ["1 ayşe t t", "1 can t f", "2 bora f f"]
    );
    let records = "SELECT encode(game || state, 'escape') FROM meydan.game_rows";
    assert!(!postgres.rows(records).await[0].contains("can"));

    assert_eq!(a.erase("can").await.unwrap(), 1);
    let log = a.log("g").await;
    assert!(!format!("{log:?}").contains("\"can\""));
    assert_eq!(
        redis
            .keys_holding("can")
            .iter()
            .find(|key| !key.contains("results")),
        None
    );
    let state = a.state("g").await;
    until("it has left Redis", async || {
        redis.hasten_expiry(&["g".into()]);
        redis.keys("*}:game:*").is_empty()
    })
    .await;
    assert_eq!((a.state("g").await, a.log("g").await), (state, log));
    assert_eq!(a.list_all("ayşe", 10).await.unwrap(), ["g"]);
    assert_eq!(a.erase("ayşe").await.unwrap(), 1);
    assert!(!verify("g", &service.replicas[0].address()).contains("ayşe"));
}
