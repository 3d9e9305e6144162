//! `meydan review`, which shows where an ended game was won and lost.

mod chart;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::narrate;
use super::target::{Target, explain};
use crate::games;
use crate::v1::{
    Game, GameState, GetStateRequest, LegalMove, ReviewGameRequest, ReviewGameResponse,
    ReviewedMove, ScoredMove, SeatReview, Side,
};

/// A loss below this would be shown as 0.0.
const SMALLEST_LOSS: f64 = 0.05;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The id of a game that has ended
    #[arg(value_name = "GAME")]
    game_id: String,
    /// How many of the moves that lost most to show
    #[arg(long, value_name = "N", default_value_t = 5)]
    worst: usize,
    #[command(flatten)]
    target: Target,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let request = GetStateRequest::default().with_game_id(&arguments.game_id);
    let found = arguments.target.games().await?.get_state(request).await;
    let found = found.map_err(explain)?.into_inner();
    let (game, state) = found
        .game
        .zip(found.state)
        .context("the reply has no game")?;

    let style = ProgressStyle::with_template("{spinner} {pos} moves reviewed")?;
    let progress = ProgressBar::no_length().with_style(style);
    let review = fetch_review(&arguments, &progress).await;
    progress.finish_and_clear();
    let ReviewGameResponse { moves, seats, .. } = review?;

    let named = with_lasting_names(&game, &state);
    let parts = [
        narrate::standing(&game, &state),
        summary(&named, &seats),
        worst_moves(&named, &moves, arguments.worst),
        lead_chart(&named, &moves),
    ];
    let shown: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    writeln!(io::stdout(), "{}", shown.join("\n\n"))?;
    Ok(ExitCode::SUCCESS)
}

/// All of the stream's messages, as one.
async fn fetch_review(
    arguments: &Arguments,
    progress: &ProgressBar,
) -> anyhow::Result<ReviewGameResponse> {
    let request = ReviewGameRequest::default().with_game_id(&arguments.game_id);
    let opened = arguments
        .target
        .analysis()
        .await?
        .review_game(request)
        .await;
    let mut stream = opened.map_err(explain)?.into_inner();
    let mut review = ReviewGameResponse::default();
    while let Some(message) = stream.message().await.map_err(explain)? {
        progress.inc(message.moves.len() as u64);
        review.moves.extend(message.moves);
        review.seats.extend(message.seats);
    }
    ensure!(!review.seats.is_empty(), "the review was cut short");
    Ok(review)
}

/// A seat that changed hands goes by its number, so that nobody is blamed for another's move.
fn with_lasting_names(game: &Game, state: &GameState) -> Game {
    let mut named = narrate::as_seated(game, state);
    for (last, first) in named.seats.iter_mut().zip(&game.seats) {
        last.occupant
            .take_if(|occupant| Some(&*occupant) != first.occupant.as_ref());
    }
    named
}

fn summary(game: &Game, seats: &[SeatReview]) -> String {
    let line = |(seat, review): (u32, &SeatReview)| {
        let name = narrate::name(game, seat);
        let SeatReview {
            choices,
            best_choices,
            mean_loss,
            ..
        } = review;
        match choices {
            0 => format!("{name} made no choice."),
            _ => format!(
                "{name} found the best move {best_choices} of {choices} times, and lost {mean_loss:.2} a move."
            ),
        }
    };
    (1..).zip(seats).map(line).collect::<Vec<_>>().join("\n")
}

fn worst_moves(game: &Game, moves: &[ReviewedMove], count: usize) -> String {
    let loss = |reviewed: &ReviewedMove| score_of(&reviewed.best) - score_of(&reviewed.played);
    let mut worst: Vec<&ReviewedMove> = moves
        .iter()
        .filter(|&each| loss(each) >= SMALLEST_LOSS)
        .collect();
    worst.sort_by(|a, b| loss(b).total_cmp(&loss(a)));
    let line = |reviewed: &ReviewedMove| {
        let (name, version) = (narrate::name(game, reviewed.seat), reviewed.version);
        let [played, best] = [&reviewed.played, &reviewed.best].map(with_score);
        format!(
            "\n{:>6.1}  at version {version}, {name} played {played}; better was {best}",
            loss(reviewed)
        )
    };
    let lines: String = worst.into_iter().take(count).map(line).collect();
    if lines.is_empty() {
        return lines;
    }
    format!("The moves that lost most (~ marks an estimate):{lines}")
}

fn with_score(scored: &Option<ScoredMove>) -> String {
    let ScoredMove {
        r#move,
        score,
        exact,
        ..
    } = scored.clone().unwrap_or_default();
    let legal = LegalMove {
        r#move,
        ..Default::default()
    };
    let text = games::text::move_text(&legal).unwrap_or_default();
    if exact {
        format!("{text} ({score:+})")
    } else {
        format!("{text} (~{score:+.1})")
    }
}

fn score_of(scored: &Option<ScoredMove>) -> f64 {
    scored.as_ref().map_or(0.0, |scored| scored.score)
}

fn lead_chart(game: &Game, moves: &[ReviewedMove]) -> String {
    let first_sides_lead = |reviewed: &ReviewedMove| {
        let sign = if reviewed.seat % 2 == 1 { 1.0 } else { -1.0 };
        sign * score_of(&reviewed.played)
    };
    let leads: Vec<f64> = moves.iter().map(first_sides_lead).collect();
    if leads.is_empty() {
        return String::new();
    }
    let [first, second] = [Side::First, Side::Second].map(|side| narrate::side_name(game, side));
    format!(
        "The lead over the game, {first} above and {second} below:\n{}",
        chart::draw(&leads)
    )
}
