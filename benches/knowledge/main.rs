//! Makes what the expert knows and the balanced openings, and writes them into the source tree:
//! `cargo bench --bench knowledge -- PART`. `docs/bots.md` lists the parts.

mod book;
#[path = "../engines/mod.rs"]
mod engines;
mod fit;
mod kos;
mod mangala;
mod openings;

use engines::{games, vocabulary};
use games::mangala::rules::Leftover;

const RULES: [(&str, Leftover); 2] = [
    ("owner", Leftover::Owner),
    ("empty-side", Leftover::EmptySide),
];

fn main() {
    // With no part named, as in a plain `cargo bench`, nothing is overwritten.
    for part in std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
    {
        let (path, bytes) = make(&part).unwrap_or_else(|| panic!("there is no part called {part}"));
        std::fs::write(format!("src/games/{path}"), &bytes).unwrap();
        println!("wrote {} bytes to src/games/{path}", bytes.len());
    }
}

/// A part has the name of its file.
fn make(part: &str) -> Option<(String, Vec<u8>)> {
    if part == "expert.network" {
        return Some((format!("kos/bot/{part}"), kos::learn()));
    }
    let (rule, kind) = part.split_once('.')?;
    let (name, leftover) = RULES.into_iter().find(|(name, _)| *name == rule)?;
    let bytes = match kind {
        "network" => mangala::learn(name, leftover),
        "book" => book::make(leftover),
        "openings" => openings::make(leftover),
        _ => return None,
    };
    Some((format!("mangala/engine/data/{part}"), bytes))
}
