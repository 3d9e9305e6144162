//! Bots beside people, and reviews.

use std::time::{Duration, Instant};

use meydan::v1;

use crate::measure::*;
use crate::support::*;
use crate::timing::lateness;

pub async fn bots() -> String {
    beside_bots(v1::BotLevel::Hard).await
}

pub async fn experts() -> String {
    beside_bots(v1::BotLevel::Expert).await
}

async fn beside_bots(level: v1::BotLevel) -> String {
    let rig = Rig::start(&[]).await;
    let people = async || {
        rig.bench("--games 64 --rate 1000 --duration 3s").await["p99_ms"]
            .as_f64()
            .unwrap()
    };
    let bot = v1::Seat::default().with_bot(level);
    let (mut alone, mut beside, mut late, mut bot_moves) =
        (Vec::new(), Vec::new(), String::new(), 0.0);
    for round in 0..3 {
        alone.push(people().await);
        let (id, start) = (|n| format!("bots{round}-{n}"), Instant::now());
        let create = async |n| {
            let game = if n % 4 == 0 {
                kos(&id(n), 2).with_seed(vec![])
            } else {
                mangala(&id(n))
            };
            rig.client
                .create(game.with_seats(vec![bot.clone(); 2]))
                .await
        };
        paced(200, Duration::from_micros(2500), create).await;
        beside.push(people().await);
        if round == 2 {
            late = lateness(&rig.client, 300, Duration::from_millis(10)).await;
        }
        let events: u32 = many(200, async |n| rig.client.state(&id(n)).await.version - 1)
            .await
            .iter()
            .sum();
        bot_moves = f64::from(events) / start.elapsed().as_secs_f64();
        many(200, async |n| rig.client.abort(&id(n)).await).await;
    }
    let (alone, beside) = (median(alone), median(beside));
    format!(
        "people's p99 is {alone:.1} ms alone and {beside:.1} ms beside 200 games of bots ({:.2} times), which make \
         {bot_moves:.0} events a second; lateness {late}",
        beside / alone
    )
}

/// The replica's CPU for reviews of games between a medium and an easy bot.
pub async fn reviews() -> String {
    let rig = Rig::start(&["--bot-delay", "0s"]).await;
    let mut report = Vec::new();
    for (name, game) in [("Mangala", mangala("")), ("Kös", kos("", 2))] {
        let mut times = Vec::new();
        for round in 0..21 {
            let id = format!("review{}-{round}", report.len());
            let seats = [v1::BotLevel::Medium, v1::BotLevel::Easy]
                .map(|level| v1::Seat::default().with_bot(level));
            let request = game.clone().with_game_id(&id).with_seed([]);
            rig.client.create(request.with_seats(seats)).await;
            rig.client.watch(&id).await.rest().await;
            let before = rig.cpu();
            rig.client.review(&id).await.unwrap();
            times.push(rig.cpu_since(before)[0]);
        }
        let first = times.remove(0);
        let [median, most] = [50, 100].map(|percent| percentile(&mut times, percent));
        report.push(format!(
            "{name}: the first {first:.2?}, then {median:.2?} at the median and {most:.2?} at most"
        ));
    }
    format!(
        "{}; {:.0} MiB resident",
        report.join("; "),
        rig.resident_kib() / 1024.0
    )
}
