//! Requests that read like the games they make.

use std::time::Duration;

use meydan::proto::create_game_request::Setup;
use meydan::proto::*;

pub const PLAYERS: [&str; 4] = ["ayşe", "bora", "can", "defne"];

pub fn seats(players: &[&str]) -> Vec<Seat> {
    players
        .iter()
        .map(|&id| Seat {
            occupant: Some(seat::Occupant::PlayerId(id.into())),
        })
        .collect()
}

pub fn bot(level: BotLevel) -> Seat {
    Seat {
        occupant: Some(seat::Occupant::Bot(level.into())),
    }
}

pub fn mangala(id: &str) -> CreateGameRequest {
    let setup = Some(Setup::Mangala(MangalaSetup::default()));
    CreateGameRequest {
        game_id: id.into(),
        seats: seats(&PLAYERS[..2]),
        setup,
        ..Default::default()
    }
}

/// Each row is six pits and the store.
pub fn mangala_position(first: [u32; 7], second: [u32; 7]) -> MangalaSetup {
    let [first, second] = [first, second].map(|row| {
        Some(MangalaRow {
            pits: row[..6].into(),
            store: row[6],
        })
    });
    MangalaSetup {
        rules: None,
        start: Some(MangalaPosition {
            first,
            second,
            to_move: Side::First.into(),
        }),
    }
}

/// Pit 6 wins it for the first side, by mars.
pub fn one_move_mangala(id: &str) -> CreateGameRequest {
    let setup = mangala_position([0, 0, 0, 0, 0, 1, 40], [1, 0, 0, 0, 0, 0, 6]);
    CreateGameRequest {
        setup: Some(Setup::Mangala(setup)),
        ..mangala(id)
    }
}

/// Its first chain is Ak Dört, Kös, İkilinç.
pub fn kos(id: &str, seat_count: usize) -> CreateGameRequest {
    let setup = Some(Setup::Kos(KosSetup::default()));
    CreateGameRequest {
        seats: seats(&PLAYERS[..seat_count]),
        setup,
        seed: (0..32).collect(),
        ..mangala(id)
    }
}

/// Both sides' holes, and the first seat's rights.
pub fn kos_position(first: &[u32], second: &[u32], rights: &[u32]) -> KosSetup {
    let ers = [(Side::First, first), (Side::Second, second)]
        .into_iter()
        .flat_map(|(side, holes)| {
            holes.iter().map(move |&hole| Er {
                hole,
                side: side.into(),
                ..Default::default()
            })
        });
    let (ers, rights) = (ers.collect(), rights.into());
    let start = KosPosition {
        ers,
        rights,
        seat: 1,
        qualified_seats: vec![1, 2],
        ..Default::default()
    };
    KosSetup {
        rules: None,
        start: Some(start),
    }
}

pub fn short_kos(id: &str, seat_count: usize) -> CreateGameRequest {
    let rules = Some(KosRules {
        quiet_turn_limit: 20,
        ..Default::default()
    });
    let setup = KosSetup {
        rules,
        ..kos_position(&[9, 12, 28], &[15, 22, 39], &[])
    };
    CreateGameRequest {
        setup: Some(Setup::Kos(setup)),
        seed: vec![],
        ..kos(id, seat_count)
    }
}

pub fn span(millis: u64) -> Option<prost_types::Duration> {
    Duration::from_millis(millis).try_into().ok()
}

pub fn clock(millis: u64) -> TimeControl {
    TimeControl {
        turn_time: span(millis),
        ..Default::default()
    }
}

/// The first timeout loses.
pub fn sudden_death(millis: u64) -> TimeControl {
    TimeControl {
        forfeit_after: 1,
        ..clock(millis)
    }
}

pub fn timed(request: CreateGameRequest, clock: TimeControl) -> CreateGameRequest {
    CreateGameRequest {
        clock: Some(clock),
        ..request
    }
}

pub fn sow(id: &str, player: &str, pit: u32) -> MakeMoveRequest {
    let play = Move {
        kind: Some(r#move::Kind::Mangala(MangalaMove { pit })),
    };
    MakeMoveRequest {
        game_id: id.into(),
        player_id: player.into(),
        r#move: Some(play),
        ..Default::default()
    }
}

pub fn move_er(id: &str, player: &str, from_hole: u32, to_hole: u32) -> MakeMoveRequest {
    let play = Move {
        kind: Some(r#move::Kind::Kos(KosMove { from_hole, to_hole })),
    };
    MakeMoveRequest {
        r#move: Some(play),
        ..sow(id, player, 1)
    }
}

pub fn throw(id: &str, player: &str) -> ThrowSticksRequest {
    ThrowSticksRequest {
        game_id: id.into(),
        player_id: player.into(),
        ..Default::default()
    }
}

pub fn turn(state: &GameState) -> Option<&Turn> {
    match &state.status {
        Some(game_state::Status::Turn(turn)) => Some(turn),
        _ => None,
    }
}

pub fn outcome(state: &GameState) -> Option<&Outcome> {
    match &state.status {
        Some(game_state::Status::Outcome(outcome)) => Some(outcome),
        _ => None,
    }
}

pub fn time(stamp: Option<prost_types::Timestamp>) -> std::time::SystemTime {
    stamp.unwrap().try_into().unwrap()
}
