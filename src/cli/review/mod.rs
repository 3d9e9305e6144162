//! `meydan review`, which shows where an ended game was won and lost.

mod chart;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use indicatif::ProgressBar;

use super::narrate;
use super::target::Target;
use crate::client::Client;
use crate::games;
use crate::v1::{
    Actor, Game, GameState, GetStateRequest, LegalMove, ListEventsRequest, ReviewGameResponse,
    ReviewedMove, ScoredMove, SeatReview, Side, seat,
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
    let client = arguments.target.client().await?;
    let found = client.get_state(request).await?;
    let (game, state) = found
        .game
        .zip(found.state)
        .context("the reply has no game")?;

    let progress = ProgressBar::new_spinner().with_message("reviewing");
    progress.enable_steady_tick(Duration::from_millis(200));
    let review = client.review(&arguments.game_id).await;
    progress.finish_and_clear();
    let ReviewGameResponse { moves, seats, .. } = review?;

    let named = with_lasting_names(&game, &state);
    let mut worst = Vec::new();
    for reviewed in worst_of(&moves).take(arguments.worst) {
        let actor = fetch_actor(&client, &game, reviewed.version).await?;
        worst.push(mistake(&named, reviewed, actor));
    }
    if !worst.is_empty() {
        worst.insert(0, "The moves that lost most (~ marks an estimate):".into());
    }
    let parts = [
        narrate::standing(&game, &state),
        summary(&named, &seats),
        worst.join("\n"),
        lead_chart(&named, &moves),
    ];
    let shown: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    writeln!(io::stdout(), "{}", shown.join("\n\n"))?;
    Ok(ExitCode::SUCCESS)
}

async fn fetch_actor(client: &Client, game: &Game, version: u32) -> anyhow::Result<Actor> {
    let request = ListEventsRequest::default()
        .with_game_id(&game.game_id)
        .with_after_version(version.saturating_sub(1))
        .with_page_size(1);
    let page = client.list_events(request).await?;
    Ok(page.events.first().context("the log lacks a move")?.actor())
}

/// A seat that ended in other hands than it began in goes by its number.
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
            hard_choices,
            best_hard_choices,
        } = review;
        let hard = match hard_choices {
            0 => String::new(),
            _ => format!(" Of the hard choices, that is {best_hard_choices} of {hard_choices}."),
        };
        match choices {
            0 => format!("{name} made no choice."),
            _ => format!(
                "{name} found the best move {best_choices} of {choices} times, and lost {mean_loss:.2} a move.{hard}"
            ),
        }
    };
    (1..).zip(seats).map(line).collect::<Vec<_>>().join("\n")
}

fn loss(reviewed: &ReviewedMove) -> f64 {
    score_of(&reviewed.best) - score_of(&reviewed.played)
}

/// The moves that lost anything, the worst first.
fn worst_of(moves: &[ReviewedMove]) -> impl Iterator<Item = &ReviewedMove> {
    let mut worst: Vec<&ReviewedMove> = moves.iter().collect();
    worst.retain(|reviewed| loss(reviewed) >= SMALLEST_LOSS);
    worst.sort_by(|a, b| loss(b).total_cmp(&loss(a)));
    worst.into_iter()
}

fn mistake(game: &Game, reviewed: &ReviewedMove, actor: Actor) -> String {
    let name = narrate::name(game, reviewed.seat);
    let maker = match (actor, narrate::occupant(game, reviewed.seat)) {
        (Actor::Clock, _) => format!("the clock, for {name},"),
        (Actor::Bot, Some(seat::Occupant::PlayerId(_))) => format!("a bot, for {name},"),
        _ => name,
    };
    let (loss, version) = (loss(reviewed), reviewed.version);
    let [played, best] = [&reviewed.played, &reviewed.best].map(with_score);
    format!("{loss:>6.1}  at version {version}, {maker} played {played}; better was {best}")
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
