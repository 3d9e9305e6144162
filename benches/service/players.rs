//! What following, presence and notifications cost.

use std::cell::Cell;
use std::time::{Duration, Instant};

use futures_util::stream::{FuturesUnordered, StreamExt};
use meydan::v1::PresenceRules;
use tokio::time::sleep;
use tonic::transport::Endpoint;

use crate::measure::*;
use crate::support::*;

const HEARTBEAT: Duration = Duration::from_secs(15);

/// With two players of its own.
fn game(number: usize) -> meydan::v1::CreateGameRequest {
    let seats = seats(&[&player(2 * number), &player(2 * number + 1)]);
    mangala(&number.to_string()).with_seats(seats)
}

fn player(number: usize) -> String {
    format!("p{number}")
}

/// Another replica makes the games, or the streams would reuse the memory that took.
async fn rig_with(
    games: usize,
    request: impl Fn(usize) -> meydan::v1::CreateGameRequest,
) -> (Rig, Replica) {
    let rig = Rig::start(&[]).await;
    let creator = Replica::start(&["--redis-url", &rig.redis.url()]).await;
    let client = creator.client();
    many(games, async |n| client.create(request(n)).await).await;
    (rig, creator)
}

/// Those inside scripts included.
async fn commands_a_second(rig: &Rig) -> f64 {
    let total = || {
        rig.redis
            .info("total_commands_processed")
            .parse::<f64>()
            .unwrap()
    };
    sleep(HEARTBEAT / 3).await;
    let before = total();
    sleep(2 * HEARTBEAT).await;
    (total() - before) / (2 * HEARTBEAT).as_secs_f64()
}

/// Any watched game is checked once a heartbeat, so the load from presence is the difference.
pub async fn idle_presence() -> String {
    let mut lines = Vec::new();
    for streams in [1000, 10_000] {
        let mut rates = Vec::new();
        for presence in [None, Some(absence_limit(3600))] {
            let request = |n| match presence.clone() {
                Some(rules) => game(n)
                    .with_presence(rules)
                    .with_notifications(Default::default()),
                None => game(n),
            };
            let (rig, _) = rig_with(streams / 2, request).await;
            let clients = [rig.replica.client(), rig.replica.client()];
            let visit = async |n: usize| {
                clients[n % 2]
                    .visit(&(n / 2).to_string(), &player(n))
                    .await
                    .unwrap()
            };
            let _visits = many(streams, visit).await;
            rates.push(commands_a_second(&rig).await);
        }
        lines.push(format!(
            "{streams} streams: {:.0} commands a second, and {:.0} more with presence",
            rates[0],
            rates[1] - rates[0]
        ));
    }
    lines.join("; ")
}

/// Both players of each game follow it, on a shared connection.
pub async fn idle_followers() -> String {
    let (rig, _) = rig_with(2500, |n| game(n).with_presence(PresenceRules::default())).await;
    let (before, quiet) = (rig.resident_kib(), commands_a_second(&rig).await);
    let lists = many(5000, async |n| {
        let mut list = rig.client.follow(of_player(&player(n))).await.unwrap();
        assert_eq!(list.catch_up().await.len(), 1);
        list
    });
    let count = lists.await;
    let commands = (commands_a_second(&rig).await - quiet) / count.len() as f64;
    let size = (rig.resident_kib() - before) / count.len() as f64;
    format!("each takes {size:.1} KiB, and {commands:.2} commands a second")
}

pub async fn follower_latency() -> String {
    let rig = Rig::start(&[]).await;
    let other = Replica::start(&["--redis-url", &rig.redis.url()]).await;
    let flags = format!("--target {} --presence --follow", other.address());
    let full = rig.bench(&format!("{flags} --duration 5s")).await["moves_per_second"]
        .as_u64()
        .unwrap();
    let half = rig
        .bench(&format!("{flags} --duration 20s --rate {}", full / 2))
        .await;
    format!(
        "at half of {full} moves a second, p99 is {} ms for a move and {} ms for a new game",
        half["followed_move_p99_ms"], half["followed_game_p99_ms"]
    )
}

/// A round of 2,000 boards is played on another replica.
pub async fn stalled_follower() -> String {
    let (rig, other) = rig_with(2000, |n| game(n).with_group("round")).await;
    let endpoint = Endpoint::from_shared(format!("http://{}", rig.replica.address())).unwrap();
    let before = rig.resident_kib();
    let follower = Client::on(endpoint.initial_stream_window_size(1024));
    let mut list = follower.follow(of_group("round")).await.unwrap();
    list.catch_up().await;
    let (client, mut readings) = (other.client(), Vec::new());
    for _ in 0..4 {
        many(2000, async |n| {
            let (id, mut state) = (&n.to_string(), client.state(&n.to_string()).await);
            for choice in 0..5 {
                state = client.play(id, &state, choice).await.unwrap().state;
            }
        })
        .await;
        readings.push((rig.resident_kib() - before) / 1024.0);
    }
    let start = Instant::now();
    list.read_until(|list| list.games.values().all(|state| state.version == 21))
        .await;
    format!(
        "MiB after each 10,000 moves: {readings:.1?}; it then catches up in {:.0?}",
        start.elapsed()
    )
}

/// Nobody is present, and no gateway reads.
pub async fn waiting_news() -> String {
    const GAMES: usize = 5000;
    let (rig, _) = rig_with(GAMES, |n| game(n).with_notifications(without_delay())).await;
    let mut readings = Vec::new();
    for _ in 0..3 {
        many(GAMES, async |n| {
            let (id, mut state) = (&n.to_string(), rig.client.state(&n.to_string()).await);
            for choice in 0..3 {
                state = rig.client.play(id, &state, choice).await.unwrap().state;
            }
        })
        .await;
        sleep(Duration::from_secs(3)).await;
        let size = |key: &String| {
            rig.redis
                .run::<f64>(&format!("MEMORY USAGE {key} SAMPLES 0"))
        };
        readings.push(rig.redis.keys("*:news").iter().map(size).sum::<f64>() / GAMES as f64);
    }
    let (mut left, start) = (
        rig.replica.metric("meydan_notification_backlog").await as usize,
        Instant::now(),
    );
    let (backlog, mut inbox) = (left, rig.client.inbox(1000).await.unwrap());
    while left > 0 {
        let news = inbox.take(1).await;
        rig.client.ack_notifications(&news).await.unwrap();
        left -= news.len();
    }
    let rate = backlog as f64 / start.elapsed().as_secs_f64();
    format!(
        "bytes a game after each three moves: {readings:.0?}; {backlog} then drain at {rate:.0} a second"
    )
}

/// A replica with 20,000 players stops, and all of them resume on one other.
pub async fn mass_return() -> String {
    const GAMES: usize = 10_000;
    let rig = Rig::start(&[]).await;
    let stopping = Replica::start(&["--redis-url", &rig.redis.url()]).await;
    let connect = |replica: &Replica| -> Vec<Client> { (0..8).map(|_| replica.client()).collect() };
    let (old, new) = (connect(&stopping), connect(&rig.replica));
    let games = many(GAMES, async |n| {
        let request = game(n).with_presence(absence_limit(2));
        let (id, visits) = seat_both(&old[n % 8], &old[n % 8], request).await;
        let players = [player(2 * n), player(2 * n + 1)];
        for player in &players {
            rig.client.make_move(sow(&id, player, 1)).await.unwrap();
        }
        (id, players.into_iter().zip(visits))
    })
    .await;

    stopping.process.signal("TERM");
    let refusals = Cell::new(0);
    let resume = async |client: &Client, id: String, (player, mut visit): (String, Watch)| {
        while let Ok(Some(_)) = visit.message().await {}
        let cut_off = Instant::now();
        loop {
            match client.visit(&id, &player).await {
                Ok(visit) => return (visit, cut_off.elapsed()),
                Err(_) => refusals.update(|count| count + 1),
            }
            assert!(cut_off.elapsed() < LONGEST_WAIT);
            sleep(Duration::from_millis(rand::random_range(500..1500))).await;
        }
    };
    let (mut ids, returns) = (Vec::new(), FuturesUnordered::new());
    for ((id, seated), client) in games.into_iter().zip(new.iter().cycle()) {
        seated.for_each(|each| returns.push(resume(client, id.clone(), each)));
        ids.push(id);
    }
    let (_visits, times_away): (Vec<_>, Vec<_>) = returns.unzip().await;

    sleep(HEARTBEAT).await;
    let has_ended = async |n: usize| outcome(&rig.client.state(&ids[n]).await).is_some();
    let ended = many(GAMES, has_ended).await.into_iter().filter(|&it| it);
    format!(
        "{} games ended, after {} refusals; players were away for {}",
        ended.count(),
        refusals.get(),
        spread(times_away)
    )
}
