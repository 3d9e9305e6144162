//! The final lead that a side can expect as its turn ends, in ers, learnt by self-play.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::threats::Threats;
use crate::games::kos::rules::{Er, Position, Seats};
use crate::vocabulary::network::{Network, VALUE_UNIT};
use crate::vocabulary::{BySide, Side};

pub(crate) const WIDTH: usize = 64;

// Each group of inputs begins where the one before it ends.
/// An er: whose it is, whether it has returned, and its hole.
const PLACES: u16 = 0;
/// An er that can be hit: whose it is, where it stands, and the chance.
const DANGERS: u16 = PLACES + 2 * 2 * 40;
const DANGER_GRADES: u16 = 16;
/// Both sides' counts of ers.
const COUNTS: u16 = DANGERS + 2 * 3 * DANGER_GRADES;
/// Whether each side's next seat has thrown a Kös.
const QUALIFIED: u16 = COUNTS + 10 * 10;
/// The table's options.
const OPTIONS: u16 = QUALIFIED + 4;
#[allow(dead_code, reason = "training reads it")]
pub(crate) const INPUTS: usize = OPTIONS as usize + 16;

/// It gives what is to be added to the present lead.
pub(crate) struct Evaluation(pub Network);

pub(crate) static LEARNT: LazyLock<Evaluation> =
    LazyLock::new(|| Evaluation(Network::from_bytes(include_bytes!("expert.network"), WIDTH)));

impl Evaluation {
    /// For the side of that seat, in a game that is still running.
    pub fn prospects(&self, position: &Position, seat: u8) -> f32 {
        self.0.value(&inputs(position, seat)) as f32 / VALUE_UNIT as f32
    }
}

pub(crate) fn inputs(position: &Position, seat: u8) -> ArrayVec<u16, 43> {
    let side = Side::of_seat(seat);
    let seat_after = |turns: u8| (seat + turns - 1) % position.seats().count() + 1;
    let threats = Threats::new(position);
    let (mut inputs, mut counts) = (ArrayVec::new(), BySide::new(0, 0));
    for er in position.ers() {
        counts[er.side] += 1;
        let is_enemy = u16::from(er.side != side);
        let along = place_on_route(er);
        inputs.push(PLACES + (2 * is_enemy + u16::from(er.returned)) * 40 + along);

        let danger = threats.chance_against(er, true);
        if danger > 0.0 {
            let stretch = [0, 1, 1, 2][usize::from(along / 10)];
            // Finer grades for the small chances, which are the usual ones.
            let grade = (danger.sqrt() * f32::from(DANGER_GRADES)) as u16;
            let group = DANGERS + (3 * is_enemy + stretch) * DANGER_GRADES;
            inputs.push(group + grade.min(DANGER_GRADES - 1));
        }
    }
    inputs.push(COUNTS + 10 * (counts[side] - 1) + counts[!side] - 1);
    inputs.push(QUALIFIED + bits([1, 2].map(|turns| position.is_qualified(seat_after(turns)))));
    let rules = position.rules();
    let has_teams = position.seats() == Seats::Four;
    inputs.push(
        OPTIONS
            + bits([
                rules.must_raid,
                rules.enemies_block,
                rules.must_move,
                has_teams,
            ]),
    );
    inputs
}

/// From 0 to 39, as if the er were the first side's.
fn place_on_route(er: Er) -> u16 {
    let place = u16::from(er.hole.number() - 1);
    match er.side {
        Side::First => place,
        Side::Second => (3 - place / 10) * 10 + place % 10,
    }
}

fn bits<const N: usize>(flags: [bool; N]) -> u16 {
    flags
        .into_iter()
        .fold(0, |bits, flag| 2 * bits + u16::from(flag))
}
