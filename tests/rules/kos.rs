use meydan::rules::kos::{
    Ending, Er, Hole, IllegalMove, InvalidSetup, Position, Rules, Seats, Seed, Setup, Sticks, Throw,
};
use meydan::rules::{BySide, Side};
use serde_json::Value;

fn cases() -> Value {
    serde_json::from_str(include_str!("../cases/kos.json")).unwrap()
}

pub fn hole(number: u32) -> Hole {
    Hole::new(number).unwrap()
}

/// The same hole, with the board turned round for the second side.
fn seen_by(side: Side, number: u32) -> Hole {
    hole(match (side, number) {
        (Side::First, _) => number,
        (_, 1..=10) => number + 30,
        (_, 11..=20) => number + 10,
        (_, 21..=30) => number - 10,
        _ => number - 30,
    })
}

fn board_for(side: Side, own: &str, enemy: &str, rights: &[u32]) -> Setup {
    let ers = [(side, own), (!side, enemy)]
        .into_iter()
        .flat_map(|(owner, ers)| {
            ers.split_whitespace().map(move |er| Er {
                hole: seen_by(side, er.trim_end_matches(['h', 'r']).parse().unwrap()),
                side: owner,
                horned: er.contains('h'),
                returned: er.contains('r'),
            })
        });
    Setup {
        ers: ers.collect(),
        seat: side as u8 + 1,
        rights: rights
            .iter()
            .map(|&steps| Throw::from_steps(steps).unwrap())
            .collect(),
        qualified_seats: vec![1, 2],
        opened: BySide::new(true, true),
        quiet_turns: 0,
    }
}

fn board(own: &str, enemy: &str, rights: &[u32]) -> Setup {
    board_for(Side::First, own, enemy, rights)
}

fn rules(option: &str) -> Rules {
    let mut rules = Rules::default();
    rules.must_move = option.contains("must_move");
    rules.must_raid = option.contains("must_raid");
    rules.enemies_block = option.contains("enemies_block");
    rules
}

fn position(setup: Setup) -> Position {
    Position::from_setup(&setup, Rules::default(), Seats::Two).unwrap()
}

fn unhex(text: &Value) -> Vec<u8> {
    let text = text.as_str().unwrap();
    (0..text.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap())
        .collect()
}

#[test]
fn every_case_holds_for_either_side() {
    for case in cases()["cases"].as_array().unwrap() {
        for side in Side::ALL {
            let rights: Vec<u32> = serde_json::from_value(case["rights"].clone()).unwrap();
            let (own, enemy) = (
                case["first"].as_str().unwrap(),
                case["second"].as_str().unwrap(),
            );
            let mut setup = board_for(side, own, enemy, &rights);
            setup.opened[side] = case["opened"] == true;
            let mut found =
                match Position::from_setup(&setup, rules(&case["rules"].to_string()), Seats::Two) {
                    Err(InvalidSetup::NoLegalMove) => vec![],
                    position => position
                        .unwrap()
                        .legal_moves()
                        .iter()
                        .map(|m| (m.from, m.to))
                        .collect(),
                };
            let moves: Vec<(u32, u32)> = serde_json::from_value(case["moves"].clone()).unwrap();
            let mut expected: Vec<_> = moves
                .iter()
                .map(|&(a, b)| (seen_by(side, a), seen_by(side, b)))
                .collect();
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{} for the {side} side", case["name"]);
        }
    }
}

#[test]
fn throws_follow_the_published_vectors() {
    let cases = cases();
    let seed = Seed::new(unhex(&cases["seed"][0]["seed"]).try_into().unwrap());
    assert_eq!(seed.hash().to_vec(), unhex(&cases["seed"][0]["seed_hash"]));
    assert_eq!(format!("{seed:?}"), "Seed(..)");
    for case in cases["throws"].as_array().unwrap() {
        let sticks = seed.sticks(
            case["index"].as_u64().unwrap() as u32,
            &unhex(&case["entropy"]),
        );
        assert_eq!(serde_json::json!(sticks.open()), case["open"]);
        assert_eq!(sticks.throw().steps(), case["steps"]);
    }
}

#[test]
fn each_throw_has_its_stated_chance() {
    for throw in Throw::ALL {
        let ways = (0..16)
            .filter(|&bits| Sticks::from_bits(bits).throw() == throw)
            .count();
        assert_eq!(ways, usize::from(throw.sixteenths()));
    }
}

#[test]
fn each_illegal_move_names_its_rule() {
    let table = [
        ("", "12", &[2][..], 13, 15, "no_own_er"),
        ("", "12", &[2], 40, 21, "no_own_er"),
        ("unopened", "3 10h", &[1], 3, 4, "horned_er_first"),
        ("", "12", &[2], 12, 15, "no_such_right"),
        ("", "12", &[2], 12, 12, "off_route"),
        ("", "5", &[2], 5, 3, "off_route"),
        ("", "20", &[1], 20, 1, "off_route"),
        ("", "9 12", &[2], 9, 11, "border_needs_kos"),
        ("", "30", &[2], 30, 32, "border_needs_kos"),
        ("", "30r", &[1], 30, 31, "already_returned"),
        ("must_raid", "12 29", &[2], 29, 11, "must_raid"),
        ("", "12 14", &[2], 12, 14, "own_er_in_hole"),
        ("", "12 13", &[2], 12, 14, "blocked"),
        ("enemies_block", "12 24", &[2], 24, 26, "blocked"),
    ];
    for (option, own, rights, from, to, rule) in table {
        for side in Side::ALL {
            let mut setup = board_for(side, own, "25 40", rights);
            setup.opened[side] = option != "unopened";
            let position = Position::from_setup(&setup, rules(option), Seats::Two).unwrap();
            let refusal = position
                .check(seen_by(side, from), seen_by(side, to))
                .unwrap_err();
            assert_eq!(refusal.rule(), rule, "{own}: {from} to {to}");
        }
    }
    let mut bound =
        Position::from_setup(&board("12", "40", &[2]), rules("must_move"), Seats::Two).unwrap();
    assert_eq!(bound.waive().unwrap_err().rule(), "must_move");
}

#[test]
fn from_the_waive_limit_a_right_must_be_used_until_the_next_capture() {
    let at = |quiet_turns, waive_limit| {
        let setup = Setup {
            quiet_turns,
            ..board("12", "14 40", &[2, 3])
        };
        let mut rules = Rules::default();
        rules.waive_limit = waive_limit;
        Position::from_setup(&setup, rules, Seats::Two).unwrap()
    };
    assert!(
        [at(49, Some(50)), at(400, Some(0)), at(400, None)]
            .iter()
            .all(Position::may_waive)
    );
    let mut bound = at(50, Some(50));
    assert!(!bound.may_waive());
    assert_eq!(bound.waive().unwrap_err().rule(), "must_move");
    bound.play(hole(12), hole(14)).unwrap();
    bound.waive().unwrap();
}

#[test]
fn each_seat_of_a_team_needs_its_own_kos() {
    let mut position = Position::new(Rules::default(), Seats::Four);
    assert!(
        position
            .throw(&[Throw::Alti, Throw::Kos, Throw::Ikilinc])
            .unwrap()
            .is_empty()
    );
    position.play(hole(10), hole(11)).unwrap();
    position.play(hole(11), hole(17)).unwrap();
    assert_eq!(
        position.waive().unwrap().iter().collect::<Vec<_>>(),
        [Throw::Ikilinc]
    );
    for seat in [2, 3, 4] {
        assert_eq!(position.seat(), Some(seat));
        assert!(
            position
                .throw(&[Throw::Uculunc])
                .unwrap()
                .contains(Throw::Uculunc)
        );
    }
    assert!(position.throw(&[Throw::Uculunc]).unwrap().is_empty());
    assert_eq!((position.seat(), position.quiet_turns()), (Some(1), 4));
}

#[test]
fn a_chain_ends_with_its_first_plain_throw() {
    let mut position = Position::new(Rules::default(), Seats::Two);
    for chain in [&[][..], &[Throw::Kos], &[Throw::Ikilinc, Throw::Uculunc]] {
        assert_eq!(position.throw(chain), Err(IllegalMove::NotAChain));
    }
    assert_eq!(position.waive(), Err(IllegalMove::NotThrown));
    position.throw(&[Throw::Kos, Throw::Ikilinc]).unwrap();
    assert_eq!(
        position.throw(&[Throw::Ikilinc]),
        Err(IllegalMove::AlreadyThrown)
    );
}

#[test]
fn only_leaving_the_enemy_home_makes_an_er_returned() {
    let mut position = position(board("10 40h", "35", &[1, 1, 2]));
    position.play(hole(10), hole(11)).unwrap();
    position.play(hole(40), hole(21)).unwrap();
    position.play(hole(21), hole(23)).unwrap();
    assert_eq!(
        position.ers().collect::<Vec<_>>(),
        board("11 23hr", "35", &[]).ers
    );
}

#[test]
fn the_last_capture_wins_and_clears_the_rights() {
    let mut position = position(board("37 38 39", "40", &[3, 1]));
    let (played, lost) = position.play(hole(37), hole(40)).unwrap();
    assert!(played.captures && played.jumps && lost.is_empty() && position.rights().is_empty());
    assert_eq!(
        played.path().map(Hole::number).collect::<Vec<_>>(),
        [38, 39, 40]
    );
    assert_eq!(
        (position.ending(), position.seat()),
        (Some(Ending::Won(Side::First)), None)
    );
}

#[test]
fn the_quiet_turn_limit_draws_unless_a_capture_resets_it() {
    let start = position(Setup {
        quiet_turns: 499,
        ..board("12", "14 40", &[2])
    });
    let (mut waived, mut captured) = (start, start);
    waived.waive().unwrap();
    captured.play(hole(12), hole(14)).unwrap();
    assert_eq!(waived.ending(), Some(Ending::QuietTurnLimit));
    assert_eq!((captured.ending(), captured.quiet_turns()), (None, 1));
}

#[test]
fn each_flaw_of_a_start_position_is_named() {
    let plain = || board("12", "40", &[]);
    let table = [
        (board("", "40", &[]), InvalidSetup::ErCount(Side::First)),
        (
            board("1 2 3 4 5 6 7 8 9 10 11", "40", &[]),
            InvalidSetup::ErCount(Side::First),
        ),
        (board("12", "12", &[]), InvalidSetup::SharedHole(hole(12))),
        (
            board("1", "12h 13h", &[]),
            InvalidSetup::TwoHornedErs(Side::Second),
        ),
        (
            board("33r", "40", &[]),
            InvalidSetup::ReturnedErInHome(hole(33)),
        ),
        (Setup { seat: 3, ..plain() }, InvalidSetup::NoSuchSeat(3)),
        (
            Setup {
                qualified_seats: vec![200],
                ..plain()
            },
            InvalidSetup::NoSuchSeat(200),
        ),
        (board("12", "40", &[1; 33]), InvalidSetup::TooManyRights),
        (
            Setup {
                quiet_turns: 500,
                ..plain()
            },
            InvalidSetup::QuietTurns,
        ),
        (
            Setup {
                qualified_seats: vec![],
                ..board("12", "40", &[2])
            },
            InvalidSetup::NoLegalMove,
        ),
    ];
    for (setup, flaw) in table {
        assert_eq!(
            Position::from_setup(&setup, Rules::default(), Seats::Two),
            Err(flaw)
        );
    }
}
