//! One replica at all of the manifest's limits at once, with the largest games that can be made.

use futures_util::future::join_all;
use meydan::v1::*;
use tonic::transport::Endpoint;

use super::calls::*;
use super::site::*;
use super::trial::Outcomes;
use crate::measure::*;
use crate::support::*;

/// Of the files that a process may open, those that are no client's connection.
const OTHER_FILES: usize = 200;
const STATES_REMEMBERED: usize = 50_000;
/// How many followed games one of the largest counts as.
const WEIGHT: usize = 3;
const CALLS_IN_FLIGHT: usize = 2048;

fn largest(group: &str, number: usize) -> CreateGameRequest {
    let label = |n| (format!("{n:064}"), "x".repeat(256));
    let game = game_in(group, number).with_allow_spectators(true);
    edited(timed(game, chess_clock(36_000)), |game| {
        game.labels = (0..16).map(label).collect()
    })
}

pub async fn full_replica() -> String {
    let site = &Site::start().await;
    let mut readings = Vec::new();
    let mut read = |what: &str| {
        readings.push(format!(
            "{:.0} MiB {what}",
            site.rig.resident_kib() / 1024.0
        ))
    };
    let files = rlimit::increase_nofile_limit(u64::MAX).unwrap() as usize;
    let connections = manifest_limit("connections").min(files - OTHER_FILES);
    let streams = manifest_limit("streams");
    let groups = Vec::from_iter(
        (0..manifest_limit("followed-games") / (WEIGHT * ROUND)).map(|n| format!("round{n}")),
    );

    for id in (0..12).map(|n| format!("long{n}")) {
        site.create_stretched(&id, 100_000).await;
        site.archive(&id).await;
        call(&site.backend, "GameService/ListEvents", events(&id, 0, 1))
            .await
            .unwrap();
    }
    many(STATES_REMEMBERED, async |n| {
        site.backend.create(largest("other", n)).await
    })
    .await;
    read("with logs and states kept");

    let mut lists = Vec::new();
    for group in &groups {
        many(ROUND, async |n| {
            site.organiser.create(largest(group, n)).await
        })
        .await;
        lists.push(tokio::spawn(read_all(
            follow(&site.backend, of_group(group)).await.unwrap(),
        )));
        // A replica keeps each game's last four commits.
        many(ROUND, async |n| {
            for _ in 0..4 {
                let change = Ruling::Adjust { seat: 2, millis: 1 };
                site.organiser
                    .rule(&format!("{group}-{n}"), change)
                    .await
                    .unwrap();
            }
        })
        .await;
    }
    read(&format!("with {} games followed", groups.len() * ROUND));

    // Spectators never read, so each holds all that a stream may. Players get the rest of the streams.
    let endpoint = Endpoint::from_shared(format!("http://{}", site.rig.replica.address())).unwrap();
    let endpoint = endpoint.initial_stream_window_size(1024);
    let phones = Vec::from_iter((1..connections).map(|_| Client::on(endpoint.clone())));
    let phone = |n: usize, name: &str| phones[n % phones.len()].with_token(&player_token(name));
    let spectators = streams * 3 / 4 - groups.len();
    let _spectators = many(spectators, async |n| {
        let (spectator, list) = (
            phone(n, &n.to_string()),
            of_group(&groups[n % groups.len()]),
        );
        let stream = match n % 2 {
            0 => {
                spectator
                    .call_without_reading::<()>("GameService/FollowGames", list)
                    .await
            }
            _ => {
                spectator
                    .call_without_reading("GameService/WatchGame", whole_log("long11"))
                    .await
            }
        };
        stream.unwrap()
    })
    .await;

    let _players = many(streams / 4, async |n| {
        let player = phone(spectators + n, &format!("other-{n}-1"));
        player.watch(&format!("other-{n}")).await
    })
    .await;
    read(&format!(
        "with {connections} connections and {streams} streams"
    ));

    let searches = join_all([0, 1].map(async |rule| search(site, rule + 1).await));
    let page = ListGamesRequest::default()
        .with_group("round0")
        .with_page_size(100_u32);
    let pages = join_all(
        (0..CALLS_IN_FLIGHT).map(|_| call(&site.backend, "GameService/ListGames", page.clone())),
    );
    let (_, pages) = tokio::join!(searches, pages);
    let outcomes = Outcomes::default();
    pages.iter().for_each(|page| _ = outcomes.note(page));
    read(&format!(
        "after searches and pages: {:?}",
        outcomes.0.take()
    ));
    assert!(lists.iter().all(|list| !list.is_finished()));
    format!(
        "{}; at most {:.0} MiB",
        readings.join(", "),
        site.rig.peak_kib() / 1024.0
    )
}

/// An expert's game and an analysis, under one of the two leftover rules.
async fn search(site: &Site, leftover_rule: i32) {
    let id = &format!("expert{leftover_rule}");
    let rules = edited(MangalaRules::default(), |rules| {
        rules.leftover = leftover_rule
    });
    let game = mangala(id).with_mangala(MangalaSetup::default().with_rules(rules));
    site.backend
        .create(game.with_seats([BotLevel::Expert; 2].map(bot)))
        .await;
    let _ = site.backend.analyze_at(id, 1).await;
    until("the game has ended", async || {
        outcome(&site.backend.state(id).await).is_some()
    })
    .await;
}
