use std::time::{Duration, Instant};

use futures_util::future::join_all;
use meydan::v1::PresenceRules;
use meydan::v1::play_game_request::Kind;
use tokio::time::sleep;
use tonic::Code;

use crate::measure::*;
use crate::neighbours::{player_token, secret_file};
use crate::support::*;

/// Two streams a game, as with two players.
pub async fn idle_streams() -> String {
    let mut sizes = Vec::new();
    for has_own_connection in [false, true] {
        let rig = Rig::start(&[]).await;
        // Another replica makes the games, or the streams would reuse the memory that took.
        let creator = Replica::start(&["--redis-url", &rig.redis.url()]).await;
        let creating = creator.client();
        many(2500, async |n| {
            creating.create(mangala(&n.to_string())).await
        })
        .await;
        let before = rig.resident_kib();
        let streams = many(5000, async |n| {
            let client = if has_own_connection {
                rig.replica.client()
            } else {
                rig.client.clone()
            };
            let mut watch = client.watch(&(n / 2).to_string()).await;
            watch.next().await;
            (client, watch)
        });
        let streams = streams.await;
        sizes.push((rig.resident_kib() - before) / streams.len() as f64);
    }
    format!(
        "{:.1} KiB each on a shared connection, and {:.1} KiB on its own",
        sizes[0], sizes[1]
    )
}

pub async fn idle_players() -> String {
    let (websocket, grpc) = (idle_player_kib(true).await, idle_player_kib(false).await);
    format!("{websocket:.1} KiB each on a WebSocket, and {grpc:.1} KiB over gRPC")
}

/// Each has a token and a connection of their own, and has made a move in a game with a clock and presence.
async fn idle_player_kib(is_on_websocket: bool) -> f64 {
    let secret = secret_file();
    let rig = Rig::start(&["--jwt-secret-file", secret.path().to_str().unwrap()]).await;
    let creator = Replica::start(&["--redis-url", &rig.redis.url()]).await;
    let (creating, address) = (creator.client(), rig.replica.address());
    let game = |n: usize| {
        let players = [2 * n, 2 * n + 1].map(|player| format!("p{player}"));
        timed(mangala(&n.to_string()), clock(600_000))
            .with_seats(seats(&[&players[0], &players[1]]))
            .with_presence(PresenceRules::default())
    };
    many(2500, async |n| creating.create(game(n)).await).await;
    let before = rig.resident_kib();
    let tables = many(2500, async |n| {
        let mut streams = Vec::new();
        for player in [2 * n, 2 * n + 1] {
            let token = player_token(&format!("p{player}"));
            let watch = Kind::Watch(watch_as(&n.to_string(), "").with_heartbeat(ms(600_000)));
            let play = match is_on_websocket {
                true => Play::over_websocket(&address, Some(&token), watch).await,
                false => Play::over_grpc(&rig.replica.client().with_token(&token), watch).await,
            };
            let mut play = play.unwrap();
            assert_eq!(play.ask(sowing(1, "")).await.failure, None);
            streams.push(play);
        }
        streams
    });
    let players = 2 * tables.await.len();
    (rig.resident_kib() - before) / players as f64
}

pub async fn ended_games() -> String {
    let rig = Rig::start(&[]).await;
    let used = || rig.redis.info("used_memory").parse::<f64>().unwrap();
    let mut sizes = Vec::new();
    for flags in [
        "--duration 4s --fresh-connections",
        "--duration 4s --kind kos --games 8",
    ] {
        let before = used();
        let report = rig.bench(flags).await;
        let ended = report["games_ended"].as_f64().unwrap();
        sizes.push((
            (used() - before) / ended / 1024.0,
            report["moves"].as_f64().unwrap() / ended,
        ));
    }
    let [(mangala, sowings), (kos, moves)] = sizes[..] else {
        unreachable!()
    };
    format!(
        "with indexes, request ids and result, Mangala takes {mangala:.1} KiB ({sowings:.0} moves) and Kös \
         {kos:.0} KiB ({moves:.0} throws and moves)"
    )
}

/// It fills a sample of the sets with made-up members, of the shape that `docs/storage.md` gives.
pub async fn taken_ids() -> String {
    const SETS: u64 = 64 * 65_536;
    const SAMPLE: u64 = 1024;
    const FILL: &str = "
        for bucket = 1, ARGV[1] do
          local key = string.format('meydan:{703}:taken:%04x', bucket)
          for n = 1, ARGV[2] do redis.call('ZADD', key, 1800000000 + n, string.sub(redis.sha1hex(key .. n), 1, 7) .. 'x') end
          redis.call('EXPIRE', key, 600)
        end";
    let mut sizes = Vec::new();
    for (members, most_packed) in [(1, 128), (7, 128), (65, 128), (650, 128), (650, 1024)] {
        let redis = Redis::with(&format!("zset-max-listpack-entries {most_packed}"), &[]);
        let used = || redis.info("used_memory").parse::<f64>().unwrap();
        // Redis allocates its statistics for a command at the first call.
        redis.call::<()>(("EVAL", FILL, 0, 1, 1)).unwrap();
        used();
        let before = used();
        redis
            .call::<()>(("EVAL", FILL, 0, SAMPLE, members))
            .unwrap();
        let bytes = (used() - before) / (SAMPLE * members) as f64;
        let ids = SETS * members;
        sizes.push(format!(
            "{bytes:.0} bytes each among {ids}, packed up to {most_packed}"
        ));
    }
    sizes.join("; ")
}

pub async fn stream_churn() -> String {
    let rig = Rig::start(&[]).await;
    many(1000, async |n| {
        rig.client.create(mangala(&n.to_string())).await
    })
    .await;
    let mut readings = Vec::new();
    for count in [0, 10_000, 90_000] {
        many(count, async |n| {
            _ = rig.client.watch(&(n % 1000).to_string()).await.next().await
        })
        .await;
        until("the streams have gone", async || {
            rig.replica.metric("meydan_open_streams").await == 0.0
        })
        .await;
        until("the channels have gone", async || {
            rig.redis.run::<Vec<String>>("PUBSUB CHANNELS").is_empty()
        })
        .await;
        readings.push(format!(
            "{} tasks and {:.1} MiB",
            rig.replica.metric("meydan_tasks").await,
            rig.resident_kib() / 1024.0
        ));
    }
    format!(
        "at the start {}, after 10,000 {}, after 100,000 {}; no subscription is left",
        readings[0], readings[1], readings[2]
    )
}

/// A small machine cannot offer ten times what it can serve, so capacity is lowered instead: Redis is
/// held still most of the time, and ten times `--max-calls-in-flight` callers keep calling.
pub async fn overload() -> String {
    let rig = Rig::start(&["--max-calls-in-flight", "200"]).await;
    rig.client.create(mangala("g")).await;
    let (clients, end) = (
        (0..20).map(|_| rig.replica.client()).collect::<Vec<_>>(),
        Instant::now() + Duration::from_secs(10),
    );
    let callers = join_all((0..2000).map(async |n| {
        let (mut served, mut refusals) = (0, Vec::new());
        while let start = Instant::now()
            && start < end
        {
            match clients[n % 20].get("g").await {
                Ok(_) => served += 1,
                Err(status) if status.code() == Code::ResourceExhausted => {
                    refusals.push(start.elapsed())
                }
                Err(status) => panic!("{status}"),
            }
            sleep(Duration::from_millis(100)).await;
        }
        (served, refusals)
    }));
    let readings = async {
        let mut readings = Vec::new();
        for step in 1..=50 {
            rig.redis.process.signal("STOP");
            sleep(Duration::from_millis(195)).await;
            rig.redis.process.signal("CONT");
            sleep(Duration::from_millis(3)).await;
            readings.extend((step % 10 == 0).then(|| rig.resident_kib() / 1024.0));
        }
        readings
    };
    let (calls, readings) = tokio::join!(callers, readings);
    let served: usize = calls.iter().map(|(served, _)| served).sum();
    let refusals = spread(
        calls
            .into_iter()
            .flat_map(|(_, refusals)| refusals)
            .collect(),
    );
    format!(
        "{served} calls served; refusals take {refusals}; MiB every two seconds: {readings:.1?}"
    )
}
