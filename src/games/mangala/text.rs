use super::Match;
use super::table::MOST_SETS;
use crate::games::traits::Narrated;
use crate::v1::{self, MangalaMove, MangalaState, Side, SowEffect, game_event, r#move};
use crate::vocabulary::api::parse_side;
use crate::vocabulary::text::{Canvas, NameOf, named_score};
use crate::vocabulary::{self, Score};

impl Narrated for Match {
    const TITLE: &str = "Mangala";
    const ALIASES: &[&str] = &[];
    const HELP: &str = "Type the number of a pit in the lower row, or draw, resign or quit.";
    const NUMBER_NOUN: &str = "the pit";

    /// The viewer's row is the lower one.
    fn draw(state: &MangalaState, canvas: &Canvas<'_>) -> Vec<String> {
        let position = state.position.clone().unwrap_or_default();
        let first = (Side::First, position.first.unwrap_or_default());
        let second = (Side::Second, position.second.unwrap_or_default());
        let ((own, own_row), (opposing, mut opposing_row)) = if canvas.viewer == Side::First {
            (first, second)
        } else {
            (second, first)
        };
        opposing_row.pits.reverse();

        let pits = |side, pits: &[u32]| {
            let cells: Vec<String> = pits.iter().map(|stones| format!("({stones:>2})")).collect();
            format!(
                "       {}        {}",
                canvas.paint(side, &cells.join(" ")),
                canvas.name(side)
            )
        };
        let store = |side, stones: u32| canvas.paint(side, &format!("[{stones:>2}]"));
        let mut lines = vec![
            canvas.faint("         6    5    4    3    2    1"),
            pits(opposing, &opposing_row.pits),
            format!(
                "  {}{:31}{}",
                store(opposing, opposing_row.store),
                "",
                store(own, own_row.store)
            ),
            pits(own, &own_row.pits),
            canvas.faint("         1    2    3    4    5    6"),
        ];
        lines.extend(standing(state, canvas));
        lines
    }

    fn setup_of_sets(sets: u32) -> Option<v1::MangalaSetup> {
        Some(v1::MangalaSetup {
            rules: Some(v1::MangalaRules {
                sets,
                ..Default::default()
            }),
            ..Default::default()
        })
    }

    fn turn_note(_: &MangalaState) -> Option<String> {
        None
    }

    fn move_text(legal: &v1::LegalMove) -> Option<String> {
        match legal.r#move.as_ref()?.kind.as_ref()? {
            r#move::Kind::Mangala(play) => Some(play.pit.to_string()),
            _ => None,
        }
    }

    fn parse_entry(line: &str) -> Option<r#move::Kind> {
        Some(r#move::Kind::Mangala(MangalaMove {
            pit: line.parse().ok()?,
        }))
    }

    fn narrate(kind: &game_event::Kind, who: &str, name_of: NameOf<'_>) -> Option<String> {
        match kind {
            game_event::Kind::PitSown(sown) => {
                let pit = sown.pit.as_ref().map_or(0, |pit| pit.number);
                let effect = match sown.effect() {
                    SowEffect::ExtraTurn => ", ending in the store".into(),
                    _ if sown.captured > 0 => format!(" and captures {} stones", sown.captured),
                    _ => String::new(),
                };
                Some(format!("{who} sows pit {pit}{effect}"))
            }
            game_event::Kind::SetEnded(set) if set.lost_on_time => {
                Some(format!("{who} loses the set on time"))
            }
            game_event::Kind::SetEnded(set) => {
                let mars = if set.mars { " in a mars" } else { "" };
                let stones = [set.first_stones, set.second_stones].map(f64::from);
                let score = named_score(name_of, stones, set.winner());
                Some(format!("The set ends{mars}: {score}"))
            }
            _ => None,
        }
    }

    fn throw_name(_: u8) -> Option<String> {
        None
    }
}

/// The set and the score, in a match of several sets.
fn standing(state: &MangalaState, canvas: &Canvas<'_>) -> Option<String> {
    let sets = state.rules.as_ref()?.sets as usize;
    if sets < 2 {
        return None;
    }
    let finished = state.finished_sets.iter().take(MOST_SETS.into());
    let score = finished.fold(Score::default(), |score, set| {
        score.with(parse_side("winner", set.winner).ok(), set.mars)
    });
    let points = vocabulary::Side::ALL.map(|side| f64::from(score.half_points[side]) / 2.0);
    let finished = state.finished_sets.len();
    let stage = match state.position.as_ref()?.to_move() {
        Side::Unspecified => format!("After {finished} of {sets} sets"),
        _ => format!("Set {} of {sets}", finished + 1),
    };
    let score = named_score(canvas.name_of, points, Side::First);
    Some(format!("{stage}: {score}"))
}
