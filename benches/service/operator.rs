//! Whether an operator's calls cost the same however many games are running.

use std::time::Instant;

use meydan::v1::*;

use crate::measure::*;
use crate::support::*;

const ROUNDS: usize = 400;

pub async fn oversight() -> String {
    let on_redis = [Rig::start(&[]).await, Rig::start(&[]).await];
    let on_redis = compare(on_redis.each_ref().map(|rig| &rig.client)).await;
    let in_files = [Replica::start(&[]).await, Replica::start(&[]).await];
    let in_files = compare(in_files.each_ref().map(Replica::client).each_ref()).await;
    format!("among 10,000 and 100,000 running games\n  on Redis:{on_redis}\n  in a file:{in_files}")
}

async fn compare(clients: [&Client; 2]) -> String {
    for (client, games) in clients.iter().zip([10_000, 100_000]) {
        let create = |n| mangala("").with_seats(seats(&[&format!("a{n}"), &format!("b{n}")]));
        many(games, async |n| client.create(create(n)).await).await;
    }
    let mut tokens = [String::new(), String::new()];
    let mut page = async |which: usize, request: ListRunningGamesRequest| {
        let request = request.with_page_token(std::mem::take(&mut tokens[which]));
        let page = clients[which].operator().list_running_games(request).await;
        tokens[which] = page.unwrap().into_inner().next_page_token;
    };
    let all = ListRunningGamesRequest::default;
    let overview = async |which: usize| _ = clients[which].overview().await.unwrap();
    let switch = async |which: usize| clients[which].set_maintenance(true).await.unwrap();
    [
        times_of("a page of 20", async |which| page(which, all()).await).await,
        times_of("a page that no game fits", async |which| {
            page(which, all().with_overdue(true)).await
        })
        .await,
        times_of("the overview", overview).await,
        times_of("turning maintenance on", switch).await,
    ]
    .concat()
}

/// The two deployments take turns.
async fn times_of(what: &str, mut call: impl AsyncFnMut(usize)) -> String {
    let mut times = [Vec::new(), Vec::new()];
    for which in [0, 1].repeat(ROUNDS) {
        let start = Instant::now();
        call(which).await;
        times[which].push(start.elapsed().as_secs_f64() * 1000.0);
    }
    let longest = times[1].iter().copied().fold(0.0, f64::max);
    let [few, many] = times.map(median);
    format!(
        "\n    {what}: {few:.2} and {many:.2} ms ({:.2} times), at most {longest:.1} ms",
        many / few
    )
}
