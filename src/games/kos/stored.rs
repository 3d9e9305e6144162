use super::rules::{self, Er, Hole, Position, Rights, Rules, Seats, Setup, Sticks, Throw};
use super::table::{Event, Move, Table};
use crate::games::traits::Storable;
use crate::vocabulary::stored::record::{self, kos_event::Kind};
use crate::vocabulary::stored::{
    Read, ensure, flag, narrow, need, read_side_flags, write_flags, write_side_flags,
};
use crate::vocabulary::{BySide, Entropy, Format, Side};

/// A game is raised this many turns before its waive limit, since a replica that knows no such limit
/// may serve some of them.
const TURNS_OF_NOTICE: u16 = 4;

impl Storable for Table {
    type BoardRecord = record::KosBoard;
    type EventRecord = record::KosEvent;

    const FORMAT: Format = Format::LOWEST;

    fn format(&self) -> Format {
        let position = &self.position;
        // Nobody asked for the default, so it must not keep older replicas from a game before it matters.
        let matters_soon = |turns| turns <= TURNS_OF_NOTICE && !position.rules().must_move;
        let is_needed = |turns| matters_soon(turns) || !position.has_default_waive_limit();
        match position.turns_until_waive_limit().is_some_and(is_needed) {
            true => Format::THIRD,
            false => Self::FORMAT,
        }
    }

    fn write_board(&self) -> record::KosBoard {
        record::KosBoard {
            kos: Some(write_table(self)),
        }
    }

    fn read_board(record: record::KosBoard) -> Option<Read<Table>> {
        record.kos.map(read_table)
    }

    fn write_event(event: &Event) -> record::KosEvent {
        let kind = match event {
            Event::SticksThrown {
                sticks,
                index,
                entropy,
            } => Kind::SticksThrown(record::Throw {
                sticks: sticks.bits().into(),
                index: *index,
                entropy: entropy.to_vec(),
            }),
            Event::ErMoved(played) => Kind::ErMoved(write_move(played)),
            Event::RightsWaived { rights, forced } => Kind::RightsWaived(record::Waiver {
                rights: write_rights(*rights),
                forced: *forced,
            }),
        };
        record::KosEvent { kind: Some(kind) }
    }

    fn read_event(record: record::KosEvent) -> Read<Event> {
        Ok(match need(record.kind, "event kind")? {
            Kind::SticksThrown(thrown) => Event::SticksThrown {
                sticks: Sticks::from_bits(narrow(thrown.sticks, "sticks")?),
                index: thrown.index,
                entropy: read_entropy(&thrown.entropy)?,
            },
            Kind::ErMoved(played) => Event::ErMoved(read_move(played)?),
            Kind::RightsWaived(waiver) => Event::RightsWaived {
                rights: read_rights(&waiver.rights)?,
                forced: waiver.forced,
            },
        })
    }

    fn fingerprint(play: Move) -> Vec<u8> {
        match play {
            Move::Er { from, to } => vec![3, from.number(), to.number()],
            Move::Waive => vec![4],
        }
    }
}

fn write_table(table: &Table) -> record::Kos {
    let (position, rules) = (&table.position, table.position.rules());
    let ers = position.ers().flat_map(|er| {
        [
            er.hole.number(),
            write_flags([er.side == Side::Second, er.horned, er.returned]) as u8,
        ]
    });
    record::Kos {
        ers: ers.collect(),
        seat: position.last_seat().into(),
        teams: position.seats() == Seats::Four,
        rights: write_rights(position.rights()),
        qualified_seats: (1..=4)
            .filter(|&seat| position.is_qualified(seat))
            .collect(),
        opened: write_side_flags(BySide::from_fn(|side| position.has_opened(side))),
        quiet_turns: position.quiet_turns().into(),
        must_move: rules.must_move,
        must_raid: rules.must_raid,
        enemies_block: rules.enemies_block,
        quiet_turn_limit: rules.quiet_turn_limit.into(),
        waive_limit: rules.waive_limit.map(u32::from),
        throws_made: table.throws_made,
        entropy: table
            .entropy
            .iter()
            .map(|entropy| entropy.to_vec())
            .collect(),
    }
}

fn read_table(table: record::Kos) -> Read<Table> {
    let (ers, odd_byte) = table.ers.as_chunks();
    ensure(odd_byte.is_empty(), "ers")?;
    let ers = ers.iter().map(|&[hole, marks]| {
        let [second, horned, returned] = [0, 1, 2].map(|bit| flag(marks.into(), bit));
        Ok(Er {
            hole: read_hole(hole.into())?,
            side: Side::ALL[usize::from(second)],
            horned,
            returned,
        })
    });
    let setup = Setup {
        ers: ers.collect::<Read<_>>()?,
        seat: narrow(table.seat, "seat")?,
        rights: read_throws(&table.rights)?,
        qualified_seats: table.qualified_seats,
        opened: read_side_flags(table.opened),
        quiet_turns: narrow(table.quiet_turns, "quiet turns")?,
    };
    let waive_limit = table.waive_limit.map(|limit| narrow(limit, "waive limit"));
    let rules = Rules {
        must_move: table.must_move,
        must_raid: table.must_raid,
        enemies_block: table.enemies_block,
        quiet_turn_limit: narrow(table.quiet_turn_limit, "quiet turn limit")?,
        waive_limit: waive_limit.transpose()?,
    };
    let seats = if table.teams { Seats::Four } else { Seats::Two };
    let entropy = table
        .entropy
        .iter()
        .map(|bytes| read_entropy(bytes))
        .collect::<Read<Vec<_>>>()?;
    Ok(Table {
        position: need(Position::place(&setup, rules, seats).ok(), "position")?,
        throws_made: table.throws_made,
        entropy: need(entropy.try_into().ok(), "entropy")?,
    })
}

fn write_move(played: &rules::Move) -> record::ErMove {
    record::ErMove {
        from: played.from.number().into(),
        to: played.to.number().into(),
        steps: played.right.steps().into(),
        captures: played.captures,
        jumps: played.jumps,
    }
}

fn read_move(played: record::ErMove) -> Read<rules::Move> {
    Ok(rules::Move {
        from: read_hole(played.from)?,
        to: read_hole(played.to)?,
        right: need(Throw::from_steps(played.steps), "right")?,
        captures: played.captures,
        jumps: played.jumps,
    })
}

fn write_rights(rights: Rights) -> Vec<u8> {
    rights.iter().map(Throw::steps).collect()
}

fn read_rights(steps: &[u8]) -> Read<Rights> {
    need(Rights::new(&read_throws(steps)?), "rights")
}

fn read_entropy(bytes: &[u8]) -> Read<Entropy> {
    need(bytes.try_into().ok(), "entropy")
}

fn read_throws(steps: &[u8]) -> Read<Vec<Throw>> {
    steps
        .iter()
        .map(|&steps| need(Throw::from_steps(steps.into()), "right"))
        .collect()
}

fn read_hole(number: u32) -> Read<Hole> {
    need(Hole::new(number), "hole")
}
