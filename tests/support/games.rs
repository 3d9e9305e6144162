//! Requests that read like the games they make.

use std::time::Duration;

use meydan::v1::*;

pub const PLAYERS: [&str; 4] = ["ayşe", "bora", "can", "defne"];

pub fn seats(players: &[&str]) -> Vec<Seat> {
    players
        .iter()
        .map(|&id| Seat::default().with_player_id(id))
        .collect()
}

pub fn bot(level: BotLevel) -> Seat {
    Seat::default().with_bot(level)
}

pub fn mangala(id: &str) -> CreateGameRequest {
    CreateGameRequest::default()
        .with_game_id(id)
        .with_seats(seats(&PLAYERS[..2]))
        .with_mangala(MangalaSetup::default())
}

/// Each row is six pits and the store.
pub fn mangala_position(first: [u32; 7], second: [u32; 7]) -> MangalaSetup {
    let [first, second] = [first, second].map(|row| {
        MangalaRow::default()
            .with_pits(row[..6].to_vec())
            .with_store(row[6])
    });
    MangalaSetup::default().with_start(
        MangalaPosition::default()
            .with_first(first)
            .with_second(second)
            .with_to_move(Side::First),
    )
}

/// Pit 6 wins it for the first side, by mars.
pub fn one_move_mangala(id: &str) -> CreateGameRequest {
    let setup = mangala_position([0, 0, 0, 0, 0, 1, 40], [1, 0, 0, 0, 0, 0, 6]);
    mangala(id).with_mangala(setup)
}

/// Its first chain is Ak Dört, Kös, İkilinç.
pub fn kos(id: &str, seat_count: usize) -> CreateGameRequest {
    mangala(id)
        .with_seats(seats(&PLAYERS[..seat_count]))
        .with_kos(KosSetup::default())
        .with_seed(Vec::from_iter(0..32))
}

/// Both sides' holes, and the first seat's rights.
pub fn kos_position(first: &[u32], second: &[u32], rights: &[u32]) -> KosSetup {
    let ers = [(Side::First, first), (Side::Second, second)]
        .into_iter()
        .flat_map(|(side, holes)| {
            holes
                .iter()
                .map(move |&hole| Er::default().with_hole(hole).with_side(side))
        });
    let start = KosPosition::default()
        .with_ers(ers)
        .with_rights(rights.to_vec())
        .with_seat(1)
        .with_qualified_seats([1, 2]);
    KosSetup::default().with_start(start)
}

pub fn short_kos(id: &str, seat_count: usize) -> CreateGameRequest {
    let rules = KosRules::default().with_quiet_turn_limit(20);
    let setup = kos_position(&[9, 12, 28], &[15, 22, 39], &[]).with_rules(rules);
    kos(id, seat_count).with_kos(setup).with_seed(vec![])
}

/// For what no setter can say, such as that a field is unset.
pub fn edited<Message>(mut message: Message, edit: impl FnOnce(&mut Message)) -> Message {
    edit(&mut message);
    message
}

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn span(millis: u64) -> Option<prost_types::Duration> {
    ms(millis).try_into().ok()
}

pub fn clock(millis: u64) -> TimeControl {
    TimeControl::default().with_turn_time(ms(millis))
}

/// The first timeout loses.
pub fn sudden_death(millis: u64) -> TimeControl {
    clock(millis).with_forfeit_after(1)
}

pub fn timed(request: CreateGameRequest, clock: TimeControl) -> CreateGameRequest {
    request.with_clock(clock)
}

pub fn sow(id: &str, player: &str, pit: u32) -> MakeMoveRequest {
    let play = Move::default().with_mangala(MangalaMove::default().with_pit(pit));
    MakeMoveRequest::default()
        .with_game_id(id)
        .with_player_id(player)
        .with_move(play)
}

pub fn move_er(id: &str, player: &str, from_hole: u32, to_hole: u32) -> MakeMoveRequest {
    let play = Move::default().with_kos(
        KosMove::default()
            .with_from_hole(from_hole)
            .with_to_hole(to_hole),
    );
    sow(id, player, 1).with_move(play)
}

pub fn throw(id: &str, player: &str) -> ThrowSticksRequest {
    ThrowSticksRequest::default()
        .with_game_id(id)
        .with_player_id(player)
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
