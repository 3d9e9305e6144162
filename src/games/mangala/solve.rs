//! `meydan solve`, which proves the score of every move of a position.

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::time::{Duration, Instant};

use anyhow::Context;
use bytesize::ByteSize;
use clap::ValueEnum;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::engine::bounds::BoundsTable;
use super::engine::evaluation::Evaluation;
use super::engine::layout::{Layout, Step};
use super::engine::solver::{Plan, Solver};
use super::rules::{InvalidSetup, Leftover, Pit, Position, Row, Rules, STONES, Setup};
use crate::vocabulary::{BySide, Side};

/// What the program needs beside its tables.
const OVERHEAD: ByteSize = ByteSize::mib(48);
const LEAST_MEMORY: ByteSize = ByteSize::mb(60);

/// Prove the score of every move of a Mangala position
///
/// A score is the mover's final lead over the stones still in play, if both sides play their best.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The mover's row, then the opponent's, each from its own pit 1
    #[arg(long, value_name = "ROW/ROW", default_value = "4,4,4,4,4,4/4,4,4,4,4,4", value_parser = parse_position)]
    position: Layout,
    /// Who takes the stones that are left when a row is empty
    #[arg(long, value_name = "RULE", default_value = "owner")]
    leftover: Taker,
    /// The most memory to use
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = parse_memory)]
    memory: ByteSize,
    /// Threads to search on [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

#[derive(ValueEnum, Clone, Copy)]
enum Taker {
    /// The side in whose pits they lie
    Owner,
    /// The side whose row is empty
    EmptySide,
}

struct Answer {
    /// In the order of the pits.
    scores: Vec<(Pit, i32)>,
    best_line: Vec<Step>,
}

pub(crate) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let threads = arguments.threads.map_or(0, |threads| threads.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.context("cannot start that many --threads")?;

    let style = ProgressStyle::with_template(
        "{spinner} {elapsed_precise} {msg}, {human_pos} positions searched",
    )?;
    let progress = ProgressBar::no_length().with_style(style);
    progress.enable_steady_tick(Duration::from_millis(200));
    let start = Instant::now();
    let answer = pool.install(|| solve(arguments, &progress));
    progress.finish_and_clear();

    let (positions, seconds) = (progress.position(), start.elapsed().as_secs_f64());
    let report = if arguments.json {
        as_json(&answer?, positions, seconds)
    } else {
        as_text(&answer?, positions, seconds)
    };
    Ok(writeln!(io::stdout(), "{report}")?)
}

fn solve(arguments: &Arguments, progress: &ProgressBar) -> anyhow::Result<Answer> {
    let layout = arguments.position;
    let leftover = match arguments.leftover {
        Taker::Owner => Leftover::Owner,
        Taker::EmptySide => Leftover::EmptySide,
    };
    // A log gets a line for each stage, in place of the spinner.
    let announce = |stage: String| {
        if progress.is_hidden() {
            let _ = writeln!(io::stderr(), "{stage}");
        }
        progress.set_message(stage);
    };

    let plan = Plan::within(arguments.memory.as_u64() - OVERHEAD.as_u64(), layout);
    let table = BoundsTable::of_bytes(plan.table_bytes);
    let table = table.context("this machine lacks the memory: give a smaller --memory")?;
    announce(format!(
        "Working out every ending of up to {} stones",
        plan.ending_stones
    ));
    let endings = plan.build_endings(leftover);
    let count_work = |positions| progress.inc(positions);
    let solver = Solver::new(&endings, Evaluation::learnt(leftover), table, &count_work);

    let mut scores = Vec::new();
    for (index, (step, guess)) in solver.guesses(layout).into_iter().enumerate() {
        announce(format!(
            "Proving pit {} ({} of {})",
            step.pit,
            index + 1,
            layout.pits().len()
        ));
        scores.push((step.pit, solver.lead_by(&step, guess)));
    }
    scores.sort();
    announce("Finding a best line".into());
    let lead = scores
        .iter()
        .fold(i32::MIN, |lead, &(_, score)| lead.max(score));
    Ok(Answer {
        scores,
        best_line: solver.best_line(layout, lead),
    })
}

fn as_json(answer: &Answer, positions: u64, seconds: f64) -> String {
    let score =
        |(pit, score): &(Pit, i32)| serde_json::json!({"pit": pit.number(), "score": score});
    let report = serde_json::json!({
        "moves": answer.scores.iter().map(score).collect::<Vec<_>>(),
        "best_line": answer.best_line.iter().map(|step| step.pit.number()).collect::<Vec<_>>(),
        "positions": positions,
        "seconds": seconds,
    });
    report.to_string()
}

fn as_text(answer: &Answer, positions: u64, seconds: f64) -> String {
    let mut lines = vec!["Pit  Score".to_owned()];
    lines.extend(
        answer
            .scores
            .iter()
            .map(|(pit, score)| format!("{:>3}  {score:>+5}", pit.number())),
    );
    let turns = answer.best_line.split_inclusive(|step| !step.plays_again);
    let pits_of = |turn: &[Step]| {
        turn.iter()
            .map(|step| step.pit.to_string())
            .collect::<Vec<_>>()
            .join("-")
    };
    lines.push(format!(
        "\nA best line, turn by turn: {}",
        turns.map(pits_of).collect::<Vec<_>>().join(" ")
    ));
    lines.push(format!(
        "Searched {} positions in {seconds:.1} s.",
        HumanCount(positions)
    ));
    lines.join("\n")
}

fn parse_position(text: &str) -> Result<Layout, String> {
    let [own, opposing] = text.split('/').collect::<Vec<_>>()[..] else {
        return Err("must be two rows with a / between them, like 3,3,3,3,3,3/3,3,3,3,3,3".into());
    };
    let setup = Setup {
        rows: BySide::new(parse_row(own)?, parse_row(opposing)?),
        to_move: Side::First,
    };
    match Position::from_setup(&setup, Rules::default()) {
        Ok(position) => Ok(Layout::of(&position)),
        Err(InvalidSetup::EmptyRow(_)) => {
            Err("each row needs a stone, or the set has ended".into())
        }
        Err(problem) => Err(problem.to_string()),
    }
}

fn parse_row(text: &str) -> Result<Row, String> {
    let parse_count = |count: &str| {
        let problem = |_| format!("a pit holds 0 to {STONES} stones, not {count:?}");
        count.trim().parse().map_err(problem)
    };
    let counts = text
        .split(',')
        .map(parse_count)
        .collect::<Result<Vec<u8>, _>>()?;
    let problem = |counts: Vec<u8>| format!("a row has six pits, not {}", counts.len());
    Ok(Row {
        pits: counts.try_into().map_err(problem)?,
        store: 0,
    })
}

fn parse_memory(text: &str) -> Result<ByteSize, String> {
    let size: ByteSize = text
        .trim()
        .parse()
        .map_err(|_| "must read like 512MiB or 4GB")?;
    if size < LEAST_MEMORY {
        return Err(format!("must be at least {}", LEAST_MEMORY.display().si()));
    }
    Ok(size)
}
