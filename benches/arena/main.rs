//! The bots' strength: `cargo bench --bench arena [-- PART...]`. The parts are `endings`, `recheck`,
//! `accuracy`, `theory`, `expert`, `mangala` and `kos`.

mod contest;
#[path = "../engines/mod.rs"]
mod engines;
mod proofs;

use contest::Player::{Bot, Capturing, Deviating, Random};
use contest::{Game, contest};
use engines::{games, vocabulary};
use games::kos::rules::Seats;
use games::mangala::rules::Leftover;
use vocabulary::{BotLevel, Side};

const RULES: [Leftover; 2] = [Leftover::Owner, Leftover::EmptySide];

/// With its 95% Wilson interval.
fn share(count: usize, total: usize) -> String {
    let (hits, tries, z) = (count as f64, total as f64, 1.96);
    let centre = hits + z * z / 2.0;
    let margin = z * (hits * (tries - hits) / tries + z * z / 4.0).sqrt();
    let [low, high] = [centre - margin, centre + margin].map(|end| 100.0 * end / (tries + z * z));
    format!(
        "{count} of {total}, {:.1}% ({low:.1} to {high:.1})",
        100.0 * hits / tries
    )
}

fn main() {
    let chosen: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let runs = |part: &str| chosen.is_empty() || chosen.iter().any(|name| name == part);
    let [easy, medium, hard, expert] = [
        BotLevel::Easy,
        BotLevel::Medium,
        BotLevel::Hard,
        BotLevel::Expert,
    ]
    .map(Bot);
    let mangala = |leftover, random_moves| Game::Mangala {
        leftover,
        random_moves,
    };

    if runs("endings") {
        RULES.into_iter().for_each(proofs::endings);
    }
    if runs("recheck") {
        RULES.into_iter().for_each(proofs::recheck);
    }
    if runs("accuracy") {
        RULES.into_iter().for_each(proofs::accuracy);
    }
    if runs("theory") {
        // The first side wins under the one rule, and under the other neither need lose.
        contest(
            mangala(Leftover::Owner, 0),
            expert,
            Deviating,
            &[Side::First],
            200,
        );
        contest(
            mangala(Leftover::EmptySide, 0),
            expert,
            Deviating,
            &Side::ALL,
            25,
        );
    }
    if runs("expert") {
        contest(mangala(Leftover::Owner, 2), expert, hard, &Side::ALL, 100);
        contest(
            mangala(Leftover::EmptySide, 2),
            expert,
            hard,
            &Side::ALL,
            50,
        );
    }
    if runs("kos") {
        for (ours, theirs) in [
            (easy, Random),
            (easy, Capturing),
            (medium, Capturing),
            (hard, Random),
            (hard, Capturing),
            (hard, medium),
            (expert, hard),
        ] {
            contest(Game::Kos(Seats::Two), ours, theirs, &Side::ALL, 500);
        }
        contest(Game::Kos(Seats::Four), expert, hard, &Side::ALL, 500);
    }
    if runs("mangala") {
        for (ours, theirs, seeds) in [
            (easy, Random, 500),
            (easy, Capturing, 500),
            (medium, Capturing, 500),
            (hard, Random, 100),
            (hard, medium, 100),
        ] {
            contest(mangala(Leftover::Owner, 2), ours, theirs, &Side::ALL, seeds);
        }
    }
}
