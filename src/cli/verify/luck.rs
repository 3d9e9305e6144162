//! What a suspicious player asks: who could have known the throws, and how they fell for each seat.

use super::cause::{self, Thrown};
use crate::cli::narrate;
use crate::games::GameKind;
use crate::v1::game_event::Kind;
use crate::v1::{Game, GameEvent, GameRecord};

/// Empty for a game without throws.
pub(super) fn report(record: &GameRecord, game: &Game) -> Vec<String> {
    let Some(kind) = narrate::kind_of(game).filter(|kind| kind.needs_seed()) else {
        return Vec::new();
    };
    let mut lines = vec![origin_of_seed(record, game).into()];
    for seat in 1..=game.seats.len() as u32 {
        let own_events = record.events.iter().filter(|event| event.seat == seat);
        let throws: Vec<Thrown> = own_events.filter_map(cause::throw_behind).collect();
        let heading = format!("Seat {seat} ({})", holders(game, &record.events, seat));
        if throws.is_empty() {
            lines.push(format!("{heading} made no throw."));
            continue;
        }
        lines.push(format!("{heading} threw {}.", entropies(&throws)));
        lines.extend(against_odds(kind, &throws));
    }
    lines
}

/// Such as `bora, then can`.
fn holders(game: &Game, log: &[GameEvent], seat: u32) -> String {
    let mut seated = game.clone();
    let mut names = vec![narrate::name(&seated, seat)];
    for event in log.iter().filter(|event| event.seat == seat) {
        if let Some(Kind::SeatChanged(changed)) = &event.kind {
            seated.seats[seat as usize - 1] = changed.occupant.clone().unwrap_or_default();
            names.push(narrate::name(&seated, seat));
        }
    }
    names.dedup();
    names.join(", then ")
}

fn origin_of_seed(record: &GameRecord, game: &Game) -> &'static str {
    let is_of_first_release = record
        .state
        .as_ref()
        .is_none_or(|state| state.seats.is_empty());
    if game.seed_was_chosen {
        "The game's creator chose the seed, and so could foresee the throws."
    } else if is_of_first_release && !game.rated {
        "The record is too old to say whether the game's creator chose the seed."
    } else {
        "The record says that the service drew the seed."
    }
}

fn entropies(throws: &[Thrown]) -> String {
    let describe = |run: &[Thrown]| {
        let times = match run.len() {
            1 => "once".into(),
            count => format!("{count} times"),
        };
        match run[0].entropy {
            [] => format!("{times} with no entropy"),
            entropy => format!("{times} with the entropy {}", hex::encode(entropy)),
        }
    };
    let runs = throws.chunk_by(|one, next| one.entropy == next.entropy);
    runs.map(describe).collect::<Vec<_>>().join(", then ")
}

/// Every byte is as likely as any other, so counting them gives the odds.
fn against_odds(kind: GameKind, throws: &[Thrown]) -> Vec<String> {
    let name_of = |byte| kind.throw_name(byte).unwrap_or_default();
    let name_of_byte: Vec<String> = (0..=u8::MAX).map(name_of).collect();
    let mut names: Vec<&String> = Vec::new();
    for name in &name_of_byte {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let line = |name: &String| {
        let ways = name_of_byte.iter().filter(|other| *other == name).count();
        let expected = (throws.len() * ways) as f64 / name_of_byte.len() as f64;
        let is_it = |thrown: &&Thrown| name_of_byte[usize::from(thrown.byte)] == *name;
        let count = throws.iter().filter(is_it).count();
        format!("  {name:<10}{count:>5}, against {expected:.1} by the odds")
    };
    names.into_iter().map(line).collect()
}
