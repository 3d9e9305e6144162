use super::rules::{self, Er, Hole, Position, Rights, Rules, Seats, Setup, Sticks, Throw};
use super::table::{Event, Move, Table};
use crate::games::traits::Served;
use crate::v1::{self, game_event, r#move};
use crate::vocabulary::api::{InvalidField, Parsed, Within, parse_number, parse_side, side};
use crate::vocabulary::{BySide, Choice, Entropy, Side};

const MOST_QUIET_TURNS: u16 = 2000;

impl Served for Table {
    type Setup = v1::KosSetup;
    type State = v1::KosState;
    type Position = v1::KosPosition;

    const MOVE_FIELDS: &[&str] = &["kos", "waive"];

    fn parse_setup(setup: v1::KosSetup, seat_count: u8) -> Parsed<Table> {
        let seats = if seat_count == 2 {
            Seats::Two
        } else {
            Seats::Four
        };
        let rules = parse_rules(setup.rules.unwrap_or_default()).within("rules")?;
        let position = match setup.start {
            None => Position::new(rules, seats),
            Some(start) => {
                Position::from_setup(&parse_start(start, seats).within("start")?, rules, seats)
                    .map_err(|problem| InvalidField::new("start", problem))?
            }
        };
        Ok(Table::new(position))
    }

    fn parse_position(setup: v1::KosSetup, seat_count: u8) -> Parsed<Table> {
        Table::parse_setup(setup, seat_count)
    }

    fn has_start(setup: &v1::KosSetup) -> bool {
        setup.start.is_some()
    }

    fn parse_move(kind: &r#move::Kind) -> Option<Parsed<Move>> {
        match kind {
            r#move::Kind::Kos(play) => {
                Some(parse_holes(play.from_hole, play.to_hole).within("kos"))
            }
            r#move::Kind::Waive(_) => Some(Ok(Move::Waive)),
            _ => None,
        }
    }

    fn choice_behind(kind: &game_event::Kind) -> Option<Choice<'_, Move>> {
        match kind {
            game_event::Kind::SticksThrown(thrown) => {
                let sticks = thrown.open.iter().take(4);
                let byte = sticks.rfold(0, |bits, &open| bits << 1 | u8::from(open));
                Some(Choice::Throw {
                    entropy: &thrown.entropy,
                    byte,
                })
            }
            game_event::Kind::ErMoved(moved) => parse_holes(moved.from_hole, moved.to_hole)
                .ok()
                .map(Choice::Move),
            game_event::Kind::RightsWaived(_) => Some(Choice::Move(Move::Waive)),
            _ => None,
        }
    }

    fn setup_message(&self) -> v1::KosSetup {
        let opening = &self.position;
        let is_standard = *opening == Position::new(opening.rules(), opening.seats());
        let start = (!is_standard).then(|| self.opening_message());
        v1::KosSetup {
            rules: Some(rules(opening.rules())),
            start,
        }
    }

    fn opening_message(&self) -> v1::KosPosition {
        position(&self.position, true)
    }

    fn state_message(&self, is_running: bool) -> v1::KosState {
        v1::KosState {
            rules: Some(rules(self.position.rules())),
            position: Some(position(&self.position, is_running)),
        }
    }

    fn move_message(play: Move) -> r#move::Kind {
        match play {
            Move::Er { from, to } => r#move::Kind::Kos(v1::KosMove {
                from_hole: from.number().into(),
                to_hole: to.number().into(),
            }),
            Move::Waive => r#move::Kind::Waive(v1::Waive {}),
        }
    }

    fn event_message(event: &Event) -> game_event::Kind {
        match event {
            Event::SticksThrown {
                sticks,
                index,
                entropy,
            } => game_event::Kind::SticksThrown(sticks_thrown(*sticks, *index, entropy)),
            Event::ErMoved(played) => game_event::Kind::ErMoved(er_moved(played)),
            Event::RightsWaived { rights, forced } => {
                game_event::Kind::RightsWaived(v1::RightsWaived {
                    rights: steps(*rights),
                    forced: *forced,
                })
            }
        }
    }
}

fn rules(
    Rules {
        must_move,
        must_raid,
        enemies_block,
        quiet_turn_limit,
        waive_limit,
    }: Rules,
) -> v1::KosRules {
    v1::KosRules {
        must_move,
        must_raid,
        enemies_block,
        quiet_turn_limit: quiet_turn_limit.into(),
        waive_limit: waive_limit.map(u32::from),
    }
}

fn position(position: &Position, is_running: bool) -> v1::KosPosition {
    let ers = position.ers().map(|er| v1::Er {
        hole: er.hole.number().into(),
        side: side(er.side),
        horned: er.horned,
        returned: er.returned,
    });
    v1::KosPosition {
        ers: ers.collect(),
        seat: position.seat().filter(|_| is_running).map_or(0, u32::from),
        rights: if is_running {
            steps(position.rights())
        } else {
            Vec::new()
        },
        qualified_seats: (1..=4)
            .filter(|&seat| position.is_qualified(seat))
            .map(u32::from)
            .collect(),
        opened_sides: Side::ALL
            .into_iter()
            .filter(|&each| position.has_opened(each))
            .map(side)
            .collect(),
        quiet_turns: position.quiet_turns().into(),
    }
}

fn steps(rights: Rights) -> Vec<u32> {
    rights.iter().map(|right| right.steps().into()).collect()
}

fn sticks_thrown(sticks: Sticks, index: u32, entropy: &Entropy) -> v1::SticksThrown {
    v1::SticksThrown {
        open: sticks.open().to_vec(),
        // The contract numbers each throw by its steps.
        result: sticks.throw().steps().into(),
        extra_throw: sticks.throw().earns_extra_throw(),
        index,
        entropy: entropy.to_vec(),
    }
}

fn er_moved(played: &rules::Move) -> v1::ErMoved {
    v1::ErMoved {
        from_hole: played.from.number().into(),
        to_hole: played.to.number().into(),
        path: played.path().map(|hole| hole.number().into()).collect(),
        captured: played.captures,
        jumped: played.jumps,
    }
}

fn parse_holes(from: u32, to: u32) -> Parsed<Move> {
    Ok(Move::Er {
        from: parse_hole("from_hole", from)?,
        to: parse_hole("to_hole", to)?,
    })
}

fn parse_rules(rules: v1::KosRules) -> Parsed<Rules> {
    let quiet_turn_limit = match rules.quiet_turn_limit {
        0 => Rules::default().quiet_turn_limit,
        limit => parse_number("quiet_turn_limit", limit, 1..=MOST_QUIET_TURNS)?,
    };
    let parse_waive_limit = |limit| parse_number("waive_limit", limit, 0..=MOST_QUIET_TURNS);
    Ok(Rules {
        must_move: rules.must_move,
        must_raid: rules.must_raid,
        enemies_block: rules.enemies_block,
        quiet_turn_limit,
        waive_limit: rules.waive_limit.map(parse_waive_limit).transpose()?,
    })
}

fn parse_start(start: v1::KosPosition, seats: Seats) -> Parsed<Setup> {
    let ers = start
        .ers
        .iter()
        .enumerate()
        .map(|(at, er)| parse_er(er).within(format_args!("ers[{at}]")));
    let rights = start.rights.iter().map(|&steps| {
        Throw::from_steps(steps)
            .ok_or_else(|| InvalidField::new("rights", "each must be 1, 2, 3, 4 or 6"))
    });
    let seat = |field, seat| parse_number(field, seat, 1..=seats.count());
    let qualified = start
        .qualified_seats
        .iter()
        .map(|&number| seat("qualified_seats", number));
    let mut opened = BySide::default();
    for &side in &start.opened_sides {
        opened[parse_side("opened_sides", side)?] = true;
    }
    Ok(Setup {
        ers: ers.collect::<Parsed<_>>()?,
        seat: seat("seat", start.seat)?,
        rights: rights.collect::<Parsed<_>>()?,
        qualified_seats: qualified.collect::<Parsed<_>>()?,
        opened,
        quiet_turns: parse_number("quiet_turns", start.quiet_turns, 0..=MOST_QUIET_TURNS - 1)?,
    })
}

fn parse_er(er: &v1::Er) -> Parsed<Er> {
    let (hole, side) = (parse_hole("hole", er.hole)?, parse_side("side", er.side)?);
    Ok(Er {
        hole,
        side,
        horned: er.horned,
        returned: er.returned,
    })
}

fn parse_hole(field: &str, number: u32) -> Parsed<Hole> {
    Hole::new(number)
        .ok_or_else(|| InvalidField::new(field, format_args!("must be 1 to 40, not {number}")))
}
