//! What a Kös position is worth to the side whose turn is ending, in ers.

use super::evaluation::Evaluation;
use super::threats::Threats;
use crate::games::kos::rules::{Ending, Position};
use crate::vocabulary::Side;

/// A threat is worth less than a risk, because the enemy moves first.
const THREAT: f32 = 0.35;
/// Risk counts for half after this many quiet turns, so that two careful sides still meet.
const HALF_CAUTION_TURNS: f32 = 60.0;
/// An er that has been through the enemy home can never raid it again.
const RETURNED: f32 = -0.03;
const IN_MIDDLE: f32 = 0.02;

#[derive(Clone, Copy)]
pub(crate) enum Valuation<'a> {
    /// The ers that each side has.
    Material,
    /// Those, and the odds of each capture by the next chain of throws.
    Odds,
    Learnt(&'a Evaluation),
}

impl Valuation<'_> {
    /// For the side of that seat.
    pub fn value(self, position: &Position, seat: u8) -> f32 {
        let side = Side::of_seat(seat);
        let (own, enemies) = (ers_of(position, side), ers_of(position, !side));
        let material = own - enemies;
        let prospects = match (position.ending(), self) {
            (Some(Ending::Won(_)), _) | (None, Valuation::Material) => return material,
            (Some(_), _) => return 0.0,
            (None, Valuation::Odds) => prospects_by_odds(position, seat),
            (None, Valuation::Learnt(evaluation)) => evaluation.prospects(position, seat),
        };
        // Nothing short of a win may rank with one.
        (material + prospects).min(own - 0.01)
    }
}

fn ers_of(position: &Position, side: Side) -> f32 {
    position.ers().filter(|er| er.side == side).count() as f32
}

fn prospects_by_odds(position: &Position, seat: u8) -> f32 {
    let caution = HALF_CAUTION_TURNS / (HALF_CAUTION_TURNS + f32::from(position.quiet_turns()));
    let is_enemy_qualified = position.is_qualified(seat % position.seats().count() + 1);
    let threats = Threats::new(position);
    let prospects = position.ers().map(|er| {
        if er.side != Side::of_seat(seat) {
            return THREAT * threats.chance_against(er, true);
        }
        let standing =
            IN_MIDDLE * f32::from(er.hole.home().is_none()) + RETURNED * f32::from(er.returned);
        standing - caution * threats.chance_against(er, is_enemy_qualified)
    });
    prospects.sum()
}
