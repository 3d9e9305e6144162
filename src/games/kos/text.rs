use super::{Table, rules};
use crate::games::traits::Narrated;
use crate::v1::{self, Er, KosMove, KosState, Side, Waive, game_event, r#move};
use crate::vocabulary::text::{Canvas, NameOf};

/// From the top, each row's lowest hole and whether ers travel leftwards along it.
const ROWS: [(u32, bool); 4] = [(31, true), (21, false), (11, true), (1, false)];

impl Narrated for Table {
    const TITLE: &str = "Kös";
    const ALIASES: &[&str] = &["kös"];
    const HELP: &str = "Type two holes, such as 10 11, or pass, draw, resign or quit. The sticks are thrown for you.";
    const NUMBER_NOUN: &str = "a hole";

    fn draw(state: &KosState, canvas: &Canvas<'_>) -> Vec<String> {
        let ers = state
            .position
            .as_ref()
            .map_or(&[][..], |position| &position.ers);
        let cell = |hole: u32| {
            let er = ers.iter().find(|er| er.hole == hole);
            let mark = er.map_or("·".into(), |er| canvas.paint(er.side(), mark(er)));
            format!("{} {mark}", canvas.faint(&format!("{hole:>3}")))
        };
        let row = |(first, runs_left): (u32, bool)| {
            let mut cells: Vec<String> = (first..first + 10).map(cell).collect();
            if runs_left {
                cells.reverse();
            }
            format!("{}  {}", cells.join(" "), if runs_left { '←' } else { '→' })
        };
        let [first, second] = [Side::First, Side::Second].map(|side| {
            format!(
                "{} {}",
                canvas.paint(side, &marks(side).join(" ")),
                canvas.name(side)
            )
        });
        let legend = format!("  {first}   {second}   (plain, horned, returned)");
        ROWS.map(row).into_iter().chain([legend]).collect()
    }

    fn setup_of_sets(_: u32) -> Option<v1::KosSetup> {
        None
    }

    fn turn_note(state: &KosState) -> Option<String> {
        Some(format!(
            "holding {}",
            numbers(&state.position.as_ref()?.rights)
        ))
    }

    fn move_text(legal: &v1::LegalMove) -> Option<String> {
        let capture = if legal.captures { "!" } else { "" };
        match legal.r#move.as_ref()?.kind.as_ref()? {
            r#move::Kind::Kos(play) => {
                Some(format!("{} {}{capture}", play.from_hole, play.to_hole))
            }
            r#move::Kind::Waive(_) => Some("pass".into()),
            _ => None,
        }
    }

    fn parse_entry(line: &str) -> Option<r#move::Kind> {
        if matches!(line, "pass" | "waive") {
            return Some(r#move::Kind::Waive(Waive {}));
        }
        let words = line.split([' ', '\t', ',', '-', '>', '!']);
        let words: Vec<&str> = words.filter(|word| !matches!(*word, "" | "to")).collect();
        let [from, to] = words.as_slice() else {
            return None;
        };
        Some(r#move::Kind::Kos(KosMove {
            from_hole: from.parse().ok()?,
            to_hole: to.parse().ok()?,
        }))
    }

    fn narrate(kind: &game_event::Kind, who: &str, _: NameOf<'_>) -> Option<String> {
        match kind {
            game_event::Kind::SticksThrown(thrown) => {
                let sticks: String = thrown
                    .open
                    .iter()
                    .map(|&open| if open { '▯' } else { '▮' })
                    .collect();
                // The contract numbers each throw by its steps.
                let throw = rules::Throw::from_steps(thrown.result.cast_unsigned());
                let name = throw.map_or("an unknown throw".into(), |throw| throw.to_string());
                Some(format!("{who} throws {sticks} {name} ({})", thrown.result))
            }
            game_event::Kind::ErMoved(moved) => {
                let verb = if moved.jumped { "jumps" } else { "moves" };
                let capture = if moved.captured { " and captures" } else { "" };
                Some(format!(
                    "{who} {verb} {} to {}{capture}",
                    moved.from_hole, moved.to_hole
                ))
            }
            game_event::Kind::RightsWaived(lost) => {
                let verb = if lost.forced { "cannot use" } else { "waives" };
                Some(format!("{who} {verb} {}", numbers(&lost.rights)))
            }
            _ => None,
        }
    }

    fn throw_name(byte: u8) -> Option<String> {
        Some(rules::Sticks::from_bits(byte).throw().to_string())
    }
}

/// For a plain, a horned and a returned er.
fn marks(side: Side) -> [&'static str; 3] {
    if side == Side::First {
        ["●", "▲", "■"]
    } else {
        ["○", "△", "□"]
    }
}

fn mark(er: &Er) -> &'static str {
    let [plain, horned, returned] = marks(er.side());
    match (er.returned, er.horned) {
        (true, _) => returned,
        (false, true) => horned,
        (false, false) => plain,
    }
}

fn numbers(numbers: &[u32]) -> String {
    numbers
        .iter()
        .map(u32::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}
