use super::rules::{Effect, Leftover, Pit, Place, Position, Row, Rules, STONES, Setup, Sowing};
use super::table::{Event, MOST_SETS, Match, Set};
use crate::games::traits::Served;
use crate::v1::{self, game_event, r#move};
use crate::vocabulary::api::{InvalidField, Parsed, Within, parse_number, parse_side, side};
use crate::vocabulary::{BySide, Choice, Side};

const STORE_NUMBER: u32 = 7;

impl Served for Match {
    type Setup = v1::MangalaSetup;
    type State = v1::MangalaState;
    type Position = v1::MangalaPosition;

    const MOVE_FIELDS: &[&str] = &["mangala"];

    fn parse_setup(setup: v1::MangalaSetup, seat_count: u8) -> Parsed<Match> {
        let has_start = setup.start.is_some();
        let parsed = Match::parse_position(setup, seat_count)?;
        if has_start && parsed.sets > 1 {
            return Err(InvalidField::new("start", "is only for a game of one set"));
        }
        if has_start && parsed.balanced_opening.is_some() {
            return Err(InvalidField::new(
                "balanced_openings",
                "cannot go with start",
            ));
        }
        Ok(parsed)
    }

    fn parse_position(setup: v1::MangalaSetup, _: u8) -> Parsed<Match> {
        let asked = setup.rules.unwrap_or_default();
        let plays_all_sets = asked.play_all_sets;
        let (rules, sets) = parse_rules(asked).within("rules")?;
        let position = match setup.start {
            None => Position::new(rules),
            Some(start) => Position::from_setup(&parse_start(start).within("start")?, rules)
                .map_err(|problem| InvalidField::new("start", problem))?,
        };
        Ok(Match {
            plays_all_sets,
            balanced_opening: setup.balanced_openings.then_some(0),
            ..Match::new(position, sets)
        })
    }

    fn has_start(setup: &v1::MangalaSetup) -> bool {
        setup.start.is_some()
    }

    fn parse_move(kind: &r#move::Kind) -> Option<Parsed<Pit>> {
        let r#move::Kind::Mangala(play) = kind else {
            return None;
        };
        let problem = || {
            InvalidField::new(
                "mangala.pit",
                format_args!("must be 1 to 6, not {}", play.pit),
            )
        };
        Some(Pit::new(play.pit).ok_or_else(problem))
    }

    fn choice_behind(kind: &game_event::Kind) -> Option<Choice<'_, Pit>> {
        let game_event::Kind::PitSown(sown) = kind else {
            return None;
        };
        Pit::new(sown.pit.as_ref()?.number).map(Choice::Move)
    }

    fn setup_message(&self) -> v1::MangalaSetup {
        let is_standard = self.position == Position::new(self.position.rules());
        let start = (!is_standard).then(|| self.opening_message());
        v1::MangalaSetup {
            rules: Some(rules(self)),
            start,
            balanced_openings: self.balanced_opening.is_some(),
        }
    }

    fn opening_message(&self) -> v1::MangalaPosition {
        position(&self.position, true)
    }

    fn state_message(&self, is_running: bool) -> v1::MangalaState {
        v1::MangalaState {
            rules: Some(rules(self)),
            position: Some(position(&self.position, is_running)),
            last_played: self.last_played.map(pit),
            last_emptied: self.last_emptied.map(pit),
            finished_sets: self.finished.iter().map(set).collect(),
        }
    }

    fn move_message(pit: Pit) -> r#move::Kind {
        r#move::Kind::Mangala(v1::MangalaMove {
            pit: pit.number().into(),
        })
    }

    fn event_message(event: &Event) -> game_event::Kind {
        match event {
            Event::PitSown(sowing) => game_event::Kind::PitSown(pit_sown(sowing)),
            Event::SetEnded(result) => game_event::Kind::SetEnded(set(result)),
        }
    }
}

fn rules(game: &Match) -> v1::MangalaRules {
    let Rules {
        leftover,
        mars_threshold,
    } = game.position.rules();
    let leftover = match leftover {
        Leftover::Owner => v1::Leftover::Owner,
        Leftover::EmptySide => v1::Leftover::EmptySide,
    };
    v1::MangalaRules {
        leftover: leftover.into(),
        mars_threshold: Some(mars_threshold.into()),
        sets: game.sets.into(),
        play_all_sets: game.plays_all_sets,
    }
}

fn position(position: &Position, is_running: bool) -> v1::MangalaPosition {
    let [first, second] = Side::ALL.map(|side| {
        let Row { pits, store } = position.row(side);
        Some(v1::MangalaRow {
            pits: pits.map(u32::from).to_vec(),
            store: store.into(),
        })
    });
    v1::MangalaPosition {
        first,
        second,
        to_move: side(position.to_move().filter(|_| is_running)),
    }
}

fn pit((owner, pit): (Side, Pit)) -> v1::Pit {
    v1::Pit {
        side: side(owner),
        number: pit.number().into(),
    }
}

fn set(set: &Set) -> v1::MangalaSet {
    v1::MangalaSet {
        first_stones: set.stones[Side::First].into(),
        second_stones: set.stones[Side::Second].into(),
        winner: side(set.winner),
        mars: set.mars,
        lost_on_time: set.lost_on_time,
    }
}

fn pit_sown(sowing: &Sowing) -> v1::PitSown {
    let effect = match sowing.effect {
        Effect::None => v1::SowEffect::None,
        Effect::ExtraTurn => v1::SowEffect::ExtraTurn,
        Effect::EvenCapture => v1::SowEffect::EvenCapture,
        Effect::OppositeCapture => v1::SowEffect::OppositeCapture,
    };
    let drops = sowing.drops().map(|place| match place {
        Place::Pit(owner, number) => pit((owner, number)),
        Place::Store(owner) => v1::Pit {
            side: side(owner),
            number: STORE_NUMBER,
        },
    });
    v1::PitSown {
        pit: Some(pit((sowing.side, sowing.pit))),
        drops: drops.collect(),
        effect: effect.into(),
        captured: sowing.captured.into(),
        captured_from: sowing.captured_from().map(pit).collect(),
    }
}

fn parse_rules(rules: v1::MangalaRules) -> Parsed<(Rules, u8)> {
    let leftover = match rules.leftover.try_into() {
        Ok(v1::Leftover::Unspecified | v1::Leftover::Owner) => Leftover::Owner,
        Ok(v1::Leftover::EmptySide) => Leftover::EmptySide,
        Err(_) => {
            return Err(InvalidField::new(
                "leftover",
                "must be LEFTOVER_OWNER or LEFTOVER_EMPTY_SIDE",
            ));
        }
    };
    if rules.play_all_sets && rules.sets <= 1 {
        return Err(InvalidField::new(
            "play_all_sets",
            "needs more than one set",
        ));
    }
    let mars_threshold = match rules.mars_threshold {
        Some(threshold) => parse_number("mars_threshold", threshold, 0..=STONES)?,
        None => Rules::default().mars_threshold,
    };
    Ok((
        Rules {
            leftover,
            mars_threshold,
        },
        parse_number("sets", rules.sets.max(1), 1..=MOST_SETS)?,
    ))
}

fn parse_start(start: v1::MangalaPosition) -> Parsed<Setup> {
    let first = parse_row(start.first.unwrap_or_default()).within("first")?;
    let second = parse_row(start.second.unwrap_or_default()).within("second")?;
    Ok(Setup {
        rows: BySide::new(first, second),
        to_move: parse_side("to_move", start.to_move)?,
    })
}

fn parse_row(row: v1::MangalaRow) -> Parsed<Row> {
    let pits = row
        .pits
        .iter()
        .map(|&stones| parse_number("pits", stones, 0..=STONES));
    let pits = pits.collect::<Parsed<Vec<u8>>>()?.try_into();
    Ok(Row {
        pits: pits.map_err(|_| InvalidField::new("pits", "must be six counts"))?,
        store: parse_number("store", row.store, 0..=STONES)?,
    })
}
