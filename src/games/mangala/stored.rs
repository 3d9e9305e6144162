use super::rules::{Effect, Leftover, Pit, Position, Row, Rules, STONES, SetResult, Sowing};
use super::table::{Event, MOST_SETS, Match, Set};
use crate::games::traits::Storable;
use crate::vocabulary::stored::record::{self, mangala_event::Kind};
use crate::vocabulary::stored::{Codes, Read, SIDES, ensure, narrow, need};
use crate::vocabulary::{BySide, Format, Side};

const EFFECTS: Codes<Effect> = Codes {
    first: 0,
    values: &[
        Effect::None,
        Effect::ExtraTurn,
        Effect::EvenCapture,
        Effect::OppositeCapture,
    ],
    what: "effect",
};

impl Storable for Match {
    type BoardRecord = record::MangalaBoard;
    type EventRecord = record::MangalaEvent;

    const FORMAT: Format = Format::LOWEST;

    fn format(&self) -> Format {
        match self.balanced_opening {
            Some(_) => Format::THIRD,
            None => Self::FORMAT,
        }
    }

    fn write_board(&self) -> record::MangalaBoard {
        record::MangalaBoard {
            mangala: Some(write_match(self)),
        }
    }

    fn read_board(record: record::MangalaBoard) -> Option<Read<Match>> {
        record.mangala.map(read_match)
    }

    fn write_event(event: &Event) -> record::MangalaEvent {
        let kind = match event {
            Event::PitSown(sowing) => Kind::PitSown(write_sowing(sowing)),
            Event::SetEnded(set) => Kind::SetEnded(write_set(set)),
        };
        record::MangalaEvent { kind: Some(kind) }
    }

    fn read_event(record: record::MangalaEvent) -> Read<Event> {
        match need(record.kind, "event kind")? {
            Kind::PitSown(sowing) => read_sowing(sowing).map(Event::PitSown),
            Kind::SetEnded(set) => read_set(set).map(Event::SetEnded),
        }
    }

    fn fingerprint(pit: Pit) -> Vec<u8> {
        vec![2, pit.number()]
    }
}

fn write_match(game: &Match) -> record::Mangala {
    let rules = game.position.rules();
    let mut places = Vec::with_capacity(14);
    for row in Side::ALL.map(|side| game.position.row(side)) {
        places.extend(row.pits);
        places.push(row.store);
    }
    record::Mangala {
        places,
        to_move: SIDES.write(game.position.to_move()),
        leftover_to_empty_side: rules.leftover == Leftover::EmptySide,
        mars_threshold: rules.mars_threshold.into(),
        sets: game.sets.into(),
        last_played: write_pit(game.last_played),
        last_emptied: write_pit(game.last_emptied),
        finished: game.finished.iter().map(write_set).collect(),
        play_all_sets: game.plays_all_sets,
        balanced_opening: game.balanced_opening.map(u32::from),
    }
}

fn read_match(game: record::Mangala) -> Read<Match> {
    let sets = narrow(game.sets, "sets")?;
    ensure(
        (1..=MOST_SETS).contains(&sets) && game.finished.len() <= sets.into(),
        "sets",
    )?;
    ensure(game.places.len() == 14, "places")?;
    let rows = BySide::from_fn(|side| {
        let places = &game.places[7 * side as usize..];
        Row {
            pits: std::array::from_fn(|pit| places[pit]),
            store: places[6],
        }
    });
    let rules = Rules {
        leftover: if game.leftover_to_empty_side {
            Leftover::EmptySide
        } else {
            Leftover::Owner
        },
        mars_threshold: narrow(game.mars_threshold, "mars threshold")?,
    };
    Ok(Match {
        sets,
        plays_all_sets: game.play_all_sets,
        balanced_opening: game
            .balanced_opening
            .map(|it| narrow(it, "opening"))
            .transpose()?,
        position: need(
            Position::restore(rows, SIDES.read(game.to_move)?, rules).ok(),
            "position",
        )?,
        last_played: read_pit(game.last_played)?,
        last_emptied: read_pit(game.last_emptied)?,
        finished: game
            .finished
            .into_iter()
            .map(read_set)
            .collect::<Read<_>>()?,
    })
}

fn write_set(set: &Set) -> record::Set {
    record::Set {
        first_stones: set.stones[Side::First].into(),
        second_stones: set.stones[Side::Second].into(),
        mars: set.mars,
        won_on_time_by: SIDES.write(set.winner.filter(|_| set.lost_on_time)),
    }
}

fn read_set(set: record::Set) -> Read<Set> {
    let stones = BySide::new(
        narrow(set.first_stones, "stones")?,
        narrow(set.second_stones, "stones")?,
    );
    Ok(match SIDES.read(set.won_on_time_by)? {
        Some(winner) => Set::lost_on_time(stones, !winner),
        None => SetResult::new(stones, set.mars).into(),
    })
}

fn write_sowing(sowing: &Sowing) -> record::Sowing {
    record::Sowing {
        pit: write_pit(Some((sowing.side, sowing.pit))),
        stones: sowing.stones.into(),
        effect: EFFECTS.write(sowing.effect),
        captured: sowing.captured.into(),
    }
}

fn read_sowing(sowing: record::Sowing) -> Read<Sowing> {
    let (side, pit) = need(read_pit(sowing.pit)?, "pit")?;
    let stones = narrow(sowing.stones, "stones")?;
    ensure((1..=STONES).contains(&stones), "stones")?;
    let (effect, captured) = (
        EFFECTS.read(sowing.effect)?,
        narrow(sowing.captured, "stones")?,
    );
    Ok(Sowing {
        side,
        pit,
        stones,
        effect,
        captured,
    })
}

fn write_pit(pit: Option<(Side, Pit)>) -> u32 {
    pit.map_or(0, |(side, pit)| 6 * side as u32 + u32::from(pit.number()))
}

fn read_pit(code: u32) -> Read<Option<(Side, Pit)>> {
    let (side, number) = match code {
        0 => return Ok(None),
        1..=6 => (Side::First, code),
        _ => (Side::Second, code - 6),
    };
    Ok(Some((side, need(Pit::new(number), "pit")?)))
}
