//! Popular games, long logs and backlogs.

use std::time::{Duration, Instant};

use futures_util::future::join_all;

use super::calls::*;
use super::site::*;
use super::trial::*;
use crate::measure::*;
use crate::support::*;

pub async fn crowds() -> String {
    let (site, outcomes) = (&Site::start().await, &Outcomes::default());
    site.create_round("round", true).await;
    site.create_round("private", false).await;
    for (id, events) in [("35000", 35_000), ("100000", 100_000)] {
        site.create_stretched(id, events).await;
        site.archive(id).await;
    }
    site.organiser.create_long("final", 1).await;

    let stay = async |spectator: Client| {
        let stream = follow(&spectator, of_group("round")).await;
        outcomes.note(&stream);
        read_all(stream?).await
    };
    let spectators = &async |count| _ = join_all((0..count).map(|_| stay(site.newcomer()))).await;
    let one_player = &async || {
        let player = site.newcomer();
        join_all((0..100).map(|_| stay(player.clone()))).await
    };
    let (every, all) = (
        |rate: u32| Duration::from_secs(1) / rate,
        |rate: usize| 6 * rate,
    );
    let private = &async || {
        let player = site.newcomer();
        let open = async |_| outcomes.note(&follow(&player, of_group("private")).await);
        paced(all(10), every(10), open).await
    };
    let one_event = &async || {
        let player = site.newcomer();
        let ask = async |n| {
            call(
                &player,
                "GameService/ListEvents",
                events("35000", 29 * n as u32, 1),
            )
            .await
        };
        paced(all(200), every(200), async |n| outcomes.note(&ask(n).await)).await
    };
    let from_zero =
        &async |_| call(&site.backend, "GameService/WatchGame", whole_log("100000")).await;
    let busy_round = &async |gap| {
        let play = async |_| {
            let id = format!("round-{}", rand::random_range(0..ROUND));
            let state = site.organiser.state(&id).await;
            site.organiser.play(&id, &state, 0).await.unwrap();
        };
        tokio::join!(
            paced(1000, gap, async |_| stay(site.newcomer()).await),
            paced(all(500), every(500), play)
        )
    };
    let busy_game = &async || {
        let watch = async |n| {
            // They come over two seconds.
            tokio::time::sleep(every(2500) * n).await;
            let (spectator, request) = (site.newcomer(), whole_log("final"));
            let stream = spectator
                .call_without_reading("GameService/WatchGame", request)
                .await;
            outcomes.note(&stream);
            read_all::<()>(stream?).await
        };
        let change = async |_| {
            site.organiser
                .rule("final", Ruling::Adjust { seat: 2, millis: 1 })
                .await
        };
        tokio::join!(
            join_all((0..5000).map(watch)),
            paced(all(1), every(1), change)
        )
    };
    let loads = loads![
        "100 spectators of a round" => spectators(100),
        "200 spectators of a round" => spectators(200),
        "one player's 100 streams of a round" => one_player(),
        "ten streams a second of a private round" => private(),
        "one event of 35,000 in the archive, 200 times a second" => one_event(),
        "60 watchers of 100,000 in the archive" => outcomes.keep_calling(60, from_zero),
        "1,000 spectators of a round with 500 moves a second, who come within a second" => busy_round(every(1000)),
        "1,000 such who connect at one instant" => busy_round(Duration::ZERO),
        "5,000 spectators of one game" => busy_game(),
    ];
    let loads = report(site, outcomes, loads).await;
    let peak = site.rig.peak_kib() / 1024.0;
    format!("{loads}\n  at most {peak:.0} MiB")
}

/// Each round drains 10,000.
pub async fn archived_notifications() -> String {
    const COUNT: usize = 10_000;
    let (site, outcomes) = (&Site::start().await, &Outcomes::default());
    let game = |n| game_in("ended", n).with_notifications(without_delay());
    many(2 * COUNT, async |n| {
        site.organiser.create_ended(game(n)).await
    })
    .await;
    until("all have left Redis", async || {
        site.rig.redis.keys("*}:game:*").is_empty()
    })
    .await;
    let times = &std::cell::RefCell::new(Vec::new());
    let drain = &async || {
        let (start, mut inbox) = (Instant::now(), site.backend.inbox(1000).await.unwrap());
        let mut count = 0;
        while count < COUNT {
            let news = inbox.take(1).await;
            outcomes.note(&site.backend.ack_notifications(&news).await);
            count += news.len();
        }
        times.borrow_mut().push(start.elapsed());
    };
    let text = report(
        site,
        outcomes,
        loads!["10,000 notifications of archived games" => drain()],
    )
    .await;
    format!("{text}; they drain in {:.1?}", times.borrow())
}
