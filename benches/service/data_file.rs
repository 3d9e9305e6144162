//! The embedded store, on the disk that has the temporary folder.

use std::time::Instant;

use meydan::v1::*;
use rusqlite::Connection;

use crate::measure::*;
use crate::support::*;

/// A player in 2,000 of the games, which lie all over the file.
const REGULAR: &str = "regular";
const STAGES: usize = 10;

/// Plays one whole game, and adds copies of it. Each has its own id, and two of 10,000 players.
async fn filled(games: usize) -> Replica {
    let mut replica = Replica::start(&[]).await;
    replica.client().create(mangala("original")).await;
    replica.client().play_out("original").await;
    for stage in 0..STAGES {
        let client = replica.client();
        let own = |n| mangala(&format!("{stage}-{n}")).with_seats(seats(&[REGULAR, "x"]));
        many(200, async |n| client.create_ended(own(n)).await).await;
        replica.process.kill();
        let copying =
            include_str!("copy_games.sql").replace("{games}", &(games / STAGES).to_string());
        Connection::open(replica.data_file())
            .unwrap()
            .execute_batch(&copying)
            .unwrap();
        replica.restart().await;
    }
    replica
}

pub async fn file_growth() -> String {
    let replicas = [filled(100_000).await, filled(1_000_000).await];
    let bytes = replicas[1].data_file().metadata().unwrap().len();
    let events = replicas[1].client().state("original").await.version;

    let (mut pages, mut tokens) = ([Vec::new(), Vec::new()], [String::new(), String::new()]);
    let clients = replicas.each_ref().map(Replica::client);
    for which in [0, 1].repeat(500) {
        let request = ListGamesRequest::default()
            .with_player_id(REGULAR)
            .with_page_token(&tokens[which]);
        let start = Instant::now();
        let page = clients[which].games().list_games(request).await.unwrap();
        pages[which].push(start.elapsed().as_secs_f64() * 1000.0);
        tokens[which] = page.into_inner().next_page_token;
    }
    let mut moves = [Vec::new(), Vec::new()];
    for which in [0, 1, 1, 0].repeat(4) {
        let report = bench(&replicas[which], "--duration 2s").await;
        moves[which].push(report["p50_ms"].as_f64().unwrap());
    }
    let compare = |times: [Vec<f64>; 2]| {
        let [few, many] = times.map(median);
        format!("{many:.2} ms ({:.2} times)", many / few)
    };
    format!(
        "among a million games, against 100,000, a move takes {} and a page {}; a game of {events} events takes {} bytes",
        compare(moves),
        compare(pages),
        bytes / 1_000_000
    )
}
