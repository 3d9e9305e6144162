//! Whole games in which everything that can happen sometimes does.

use std::time::Duration;

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::{Sitting, clock, secs};
use crate::games::Board;
use crate::table::*;
use crate::vocabulary::{BotLevel, Side, Verdict};

const MOST_STEPS: usize = 100_000;

impl Sitting {
    /// `visit` sees every state.
    pub fn random(opening: Board, rng: &mut StdRng, mut visit: impl FnMut(&Sitting)) -> Sitting {
        let is_arbitrated = rng.random_bool(0.5);
        let control = random_clock(&opening, is_arbitrated, rng);
        let mut sitting = Sitting::new(opening, rng.random_bool(0.8).then_some(control));
        if rng.random_bool(0.1) {
            sitting = sitting.with_terms(|terms| terms.allow_abort = true);
        }
        if rng.random_bool(0.4) {
            sitting = sitting.with_terms(|terms| {
                terms.group = Group::new("round-1").ok();
                terms.presence = Some(PresenceRules {
                    absence_limit: Some(secs(5)),
                    stand_in: rng.random_bool(0.7).then_some(BotLevel::Easy),
                });
                terms.notifications = Some(NotificationRules {
                    delay: secs(2),
                    time_low: None,
                });
            });
        }
        visit(&sitting);
        for _ in 0..MOST_STEPS {
            if is_arbitrated && rng.random_bool(0.1) {
                sitting.wait(up_to(2000, rng));
                drop(sitting.rule(random_ruling(rng)));
            } else {
                sitting.take_random_step(rng);
            }
            visit(&sitting);
            if sitting.state.has_ended() {
                return sitting;
            }
        }
        panic!("the game does not end")
    }

    fn take_random_step(&mut self, rng: &mut StdRng) {
        let anyone = rng.random_range(1..=self.state.board.seat_count());
        let (chance, terms) = (rng.random_range(0..1000), &self.game.terms);
        let has_clock = terms.clock.is_some();
        let has_stand_ins = terms.presence.is_some_and(|rules| rules.stand_in.is_some());
        if chance < 20 {
            return drop(self.suffer_outage(up_to(30_000, rng)));
        }
        self.wait(up_to(if chance % 10 == 0 { 8000 } else { 500 }, rng));
        match chance {
            20 => drop(self.act_in_person(anyone, Action::Resign)),
            21 => drop(self.command(&Command::Abort)),
            22 => self.await_expiry(),
            23 | 24 => drop(self.leave(anyone)),
            25..40 => drop(self.act_in_person(anyone, Action::OfferDraw)),
            40..200 => {
                let accept = rng.random_bool(0.05);
                drop(self.act_in_person(anyone, Action::AnswerDraw { accept }));
            }
            200..260 if has_clock || self.state.pause.is_some() => self.await_expiry(),
            260..320 if has_stand_ins => drop(self.leave(anyone)),
            320..360 => drop(self.hand_back(anyone)),
            400..420 => drop(self.act_in_person(anyone, Action::Abort)),
            420..720 if self.lineup().bot_in(self.turn().seat).is_none() => {
                // Honest or not.
                let (think_time, action) = (up_to(400, rng), self.random_action(rng));
                self.wait(up_to(2000, rng) * rng.random_bool(0.3).into());
                drop(self.act_after_thinking(think_time, action));
            }
            360..400 => {
                let action = self.random_action(rng);
                drop(self.act_in_person(self.turn().seat, action));
            }
            _ => {
                let action = self.random_action(rng);
                let played = self.act(self.turn().seat, action);
                assert_eq!(played.is_ok(), self.state.pause.is_none());
            }
        }
    }

    fn await_expiry(&mut self) {
        if let Due::Timeout(due) = self.state.due(&self.game) {
            self.expire_at(due, &[]).unwrap();
        }
    }

    pub fn random_action(&self, rng: &mut StdRng) -> Action {
        if self.state.board.must_throw() {
            return Action::Throw((0..rng.random_range(0..3)).map(|_| rng.random()).collect());
        }
        Action::Move(self.state.board.legal_moves().choose(rng).unwrap().play)
    }
}

fn up_to(millis: u64, rng: &mut StdRng) -> Duration {
    Duration::from_micros(rng.random_range(1..millis * 1000))
}

fn random_clock(opening: &Board, has_banks: bool, rng: &mut StdRng) -> TimeControl {
    let plain = TimeControl {
        first_turn_grace: secs(5),
        forfeit_after: 3,
        lag_allowance: Duration::from_millis(*[0, 50, 400].choose(rng).unwrap()),
        first_move_limit: rng.random_bool(0.2).then(|| secs(rng.random_range(1..30))),
        ..clock(10)
    };
    if !has_banks || rng.random_bool(0.2) {
        return plain;
    }
    let has_sets = opening.clone().lose_set().is_some();
    let timeout_loses_set = has_sets && rng.random();
    let turn_time = Duration::from_millis(*[0, 200, 2000].choose(rng).unwrap());
    TimeControl {
        turn_time,
        bank: Some(secs(rng.random_range(1..60))),
        increment: Duration::from_millis(*[0, 300].choose(rng).unwrap()),
        forfeit_after: if turn_time.is_zero() && !timeout_loses_set {
            1
        } else {
            3
        },
        timeout_loses_set,
        ..plain
    }
}

/// Some are for seats that the game lacks.
fn random_ruling(rng: &mut StdRng) -> Ruling {
    let seat = rng.random_range(1..=4);
    match rng.random_range(0..100) {
        0 => {
            let verdicts = [
                Verdict::Won(Side::First),
                Verdict::Won(Side::Second),
                Verdict::Draw,
                Verdict::Void,
            ];
            Ruling::Adjudicate(*verdicts.choose(rng).unwrap())
        }
        1..15 => Ruling::Pause {
            limit: secs(1) + up_to(5000, rng),
        },
        15..45 => Ruling::Resume,
        45..60 => Ruling::AdjustClock {
            seat,
            change: Adjustment::More(up_to(9000, rng)),
        },
        60..75 => Ruling::AdjustClock {
            seat,
            change: Adjustment::Less(up_to(9000, rng)),
        },
        75..80 => Ruling::ReplaceSeat {
            seat,
            occupant: Occupant::Bot(BotLevel::Hard),
        },
        _ => {
            let player = PlayerId::new(&format!("p{}", rng.random_range(1..8))).unwrap();
            Ruling::ReplaceSeat {
                seat,
                occupant: Occupant::Player(player),
            }
        }
    }
}
