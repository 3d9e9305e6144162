use meydan::v1::*;

use super::SHORT_RETENTION;
use crate::support::*;

#[tokio::test]
async fn the_views_and_the_queries_in_the_docs_describe_the_games() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    let labels = [("a\0", "çay\0")];
    service
        .a
        .create(one_move_mangala("won").with_labels(labels))
        .await;
    let end_time = time(outcome(&service.a.play_out("won").await).unwrap().end_time);
    service.a.create(kos("lost", 4)).await;
    service.a.resign("lost", "can").await.unwrap();
    let mut against_bot = mangala("void");
    against_bot.seats[1] = bot(BotLevel::Hard);
    against_bot.rated = true;
    service.a.create_ended(against_bot).await;
    service.until_no_game_is_in_redis().await;

    let columns = "SELECT string_agg(column_name || ' ' || data_type, ', ' ORDER BY ordinal_position) \
                   FROM information_schema.columns WHERE table_schema = 'meydan' \
                   AND table_name IN ('games', 'seats') GROUP BY table_name ORDER BY table_name";
    assert_eq!(
        postgres.rows(columns).await,
        [
            "uid uuid, game_id text, kind text, group text, rated boolean, labels jsonb, \
             create_time timestamp with time zone, end_time timestamp with time zone, verdict text, \
             reason text, events integer, annulled boolean",
            "uid uuid, seat smallint, player_id text, bot text, won boolean, was_replaced boolean"
        ]
    );
    let games = r#"SELECT game_id, kind, "group", rated, labels, verdict, reason, events
                   FROM meydan.games ORDER BY create_time"#;
    assert_eq!(
        postgres.rows(games).await,
        [
            "won|mangala|NULL|f|{\"a\u{fffd}\": \"çay\u{fffd}\"}|first_won|played_out|4",
            "lost|kos|NULL|f|{}|second_won|resigned|2",
            "void|mangala|NULL|t|{}|void|cancelled|2"
        ]
    );
    let seats = "SELECT game_id, seat, player_id, bot, won FROM meydan.seats JOIN meydan.games USING (uid) \
                 WHERE game_id <> 'won' ORDER BY 1, 2";
    assert_eq!(
        postgres.rows(seats).await,
        [
            "lost|1|ayşe|NULL|f",
            "lost|2|bora|NULL|t",
            "lost|3|can|NULL|f",
            "lost|4|defne|NULL|t",
            "void|1|ayşe|NULL|f",
            "void|2|NULL|hard|f"
        ]
    );
    let ending = humantime::format_rfc3339_micros(end_time);
    let ended_then = format!("SELECT game_id FROM meydan.games WHERE end_time = '{ending}'");
    assert_eq!(postgres.rows(&ended_then).await, ["won"]);

    let page = include_str!("../../../docs/archive.md");
    let query = |title: &str| {
        let from_title = &page[page.find(title).unwrap()..];
        from_title.split_inclusive(';').next().unwrap()
    };
    assert_eq!(
        postgres.rows(query("-- A player's record")).await,
        ["kos|0|0|1", "mangala|1|0|0"]
    );
    let count = |row: &String| row.rsplit('|').next().unwrap().parse::<u32>().unwrap();
    assert_eq!(
        postgres
            .rows(query("-- Games by day"))
            .await
            .iter()
            .map(count)
            .sum::<u32>(),
        3
    );
}
