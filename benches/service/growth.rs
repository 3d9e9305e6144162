//! Whether costs follow the work in hand, and not what has piled up.

use std::time::Instant;

use meydan::v1::*;

use crate::measure::*;
use crate::support::*;

pub async fn listing() -> String {
    let rig = Rig::start(&[]).await;
    for (player, games) in [("few", 100), ("many", 10_000)] {
        many(games, async |_| {
            rig.client
                .create(mangala("").with_seats(seats(&[player, "x"])))
                .await
        })
        .await;
    }
    let mut times = [Vec::new(), Vec::new()];
    let mut tokens = [String::new(), String::new()];
    for round in 0..1000 {
        let (which, start) = (round % 2, Instant::now());
        let page_token = std::mem::take(&mut tokens[which]);
        let request = ListGamesRequest::default()
            .with_player_id(["few", "many"][which])
            .with_page_token(page_token);
        tokens[which] = rig
            .client
            .games()
            .list_games(request)
            .await
            .unwrap()
            .into_inner()
            .next_page_token;
        times[which].push(start.elapsed().as_secs_f64() * 1000.0);
    }
    let [few, many] = times.map(median);
    format!(
        "a page of 20 takes {few:.2} ms among 100 games and {many:.2} ms among 10,000 ({:.2} times)",
        many / few
    )
}

pub async fn stored_games() -> String {
    let rigs = [Rig::start(&[]).await, Rig::start(&[]).await];
    for (rig, games) in rigs.iter().zip([10_000, 100_000]) {
        let create = |n| mangala("").with_seats(seats(&[&format!("a{n}"), &format!("b{n}")]));
        many(games, async |n| rig.client.create(create(n)).await).await;
    }
    let mut costs = [Vec::new(), Vec::new()];
    for which in [0, 1].repeat(3) {
        let before = rigs[which].cpu();
        let moves = rigs[which].bench("--duration 2s").await["moves"]
            .as_f64()
            .unwrap();
        costs[which].push(
            rigs[which]
                .cpu_since(before)
                .iter()
                .map(|used| used.as_micros() as f64 / moves)
                .sum(),
        );
    }
    let [few, many] = costs.map(median);
    format!(
        "a move takes {few:.0} µs of CPU among 10,000 games and {many:.0} µs among 100,000 ({:.2} times)",
        many / few
    )
}

/// Both sides always waive, so that the board stays the same while the log grows.
pub async fn long_game() -> String {
    let rig = Rig::start(&[]).await;
    let rules = KosRules::default().with_quiet_turn_limit(2000);
    let setup = KosSetup::default().with_rules(rules);
    let create = async |id: &str| rig.client.create(kos(id, 2).with_kos(setup.clone())).await;
    let cost_of = async |group: &str, moves: usize| {
        let before = rig.cpu();
        many(48, async |n| {
            let id = format!("{group}-{n}");
            let mut state = create(&id).await;
            for _ in 0..moves {
                let last = turn(&state).unwrap().legal_moves.len().max(1) - 1;
                state = rig.client.play(&id, &state, last).await.unwrap().state;
            }
        })
        .await;
        rig.cpu_since(before)
            .iter()
            .map(|used| used.as_micros() as f64 / (48 * moves) as f64)
            .sum::<f64>()
    };
    cost_of("old", 1700).await;
    let mut ratios = Vec::new();
    for round in 0..5 {
        ratios.push(cost_of("old", 150).await / cost_of(&format!("new{round}"), 150).await);
    }
    let events = rig.client.state("old-0").await.version;
    format!(
        "towards event {events}, a move takes {:.2} times the CPU that it takes at the start",
        median(ratios)
    )
}
