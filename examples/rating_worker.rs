//! Keeps Glicko-2 ratings in SQLite from Meydan's results.
//!
//!     cargo run --example rating_worker -- run
//!     cargo run --example rating_worker -- leaderboard
//!
//! Results arrive at least once. Each game counts exactly once because its uid is stored in the
//! same transaction as its ratings, and is acknowledged only after that has committed.
//! Each game's changes are kept too, so that an annulment can take them back.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use meydan::client::Client;
use meydan::v1::*;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS handled (uid TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS ratings (
        kind TEXT, player TEXT, rating REAL, deviation REAL, volatility REAL,
        games INTEGER, points REAL, mars INTEGER, PRIMARY KEY (kind, player)
    );
    CREATE TABLE IF NOT EXISTS changes (
        uid TEXT, kind TEXT, player TEXT, rating REAL, deviation REAL, volatility REAL,
        points REAL, mars INTEGER, PRIMARY KEY (uid, player)
    );";

#[derive(Parser)]
struct Arguments {
    #[arg(value_parser = ["run", "leaderboard"])]
    command: String,
    #[arg(long, default_value = "ratings.db")]
    database: PathBuf,
    #[arg(long, default_value = "127.0.0.1:50051")]
    target: String,
    /// A backend's token
    #[arg(long, env = "MEYDAN_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[arg(long, default_value = "30s", value_parser = humantime::parse_duration)]
    ack_timeout: Duration,
}

#[tokio::main]
async fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut database = Connection::open(&arguments.database)?;
    database.execute_batch(SCHEMA)?;
    if arguments.command == "leaderboard" {
        return print_leaderboard(&database);
    }
    let mut builder = Client::builder(&format!("http://{}", arguments.target))
        .on_retry(|error| eprintln!("reconnecting: {error}"));
    if let Some(token) = arguments.token {
        builder = builder.token(token);
    }
    let subscription = CreateSubscriptionRequest::default()
        .with_subscription("ratings")
        .with_ack_timeout(arguments.ack_timeout);
    let rate = async |result: GameResult| {
        let (game, outcome) = result
            .game
            .zip(result.outcome)
            .context("a result is incomplete")?;
        if result.annulment.is_some() {
            annul(&mut database, &game.uid)?;
            println!("annulled {}", game.game_id);
        } else if rate_once(&mut database, &game, &outcome, &result.seats)? {
            println!("rated {}", game.game_id);
        }
        anyhow::Ok(())
    };
    let Err(error) = builder.build()?.consume_results(subscription, rate).await;
    Err(error)
}

/// Whether someone else, or the clock, played most of the seat's turns, or its player left for good.
fn has_left(seat: &SeatState) -> bool {
    seat.stand_in() != BotLevel::Unspecified || seat.timeouts + seat.stand_in_turns > seat.own_turns
}

/// For a result of an older release, `seats` is empty, and none of these rules applies.
fn is_worth_rating(game: &Game, seats: &[SeatState]) -> bool {
    let began_there = |(now, began): (&SeatState, &Seat)| now.occupant.as_ref() == Some(began);
    let is_unattended = !seats.is_empty() && seats.iter().all(|seat| seat.own_turns == 0);
    game.rated && !is_unattended && seats.iter().zip(&game.seats).all(began_there)
}

/// A leaver gains nothing from a bot's play, and a partner who stayed loses nothing by it.
fn result_for(
    index: usize,
    of_side: Outcomes,
    outcome: &Outcome,
    seats: &[SeatState],
) -> Option<Outcomes> {
    let is_leaver = |index: usize| {
        let lost_by_absence = outcome.seat as usize == index + 1
            && matches!(
                outcome.reason(),
                EndReason::Left | EndReason::Forfeited | EndReason::Abandoned
            );
        lost_by_absence || seats.get(index).is_some_and(has_left)
    };
    let was_left = seats.len() == 4 && is_leaver((index + 2) % 4);
    match (is_leaver(index), was_left, of_side) {
        (true, _, Outcomes::WIN | Outcomes::DRAW) | (false, true, Outcomes::LOSS) => None,
        _ => Some(of_side),
    }
}

/// False for a game that is not worth rating, void, against a bot or counted already.
fn rate_once(
    database: &mut Connection,
    game: &Game,
    outcome: &Outcome,
    seats: &[SeatState],
) -> Result<bool> {
    let players = game.seats.iter().map(|seat| match &seat.occupant {
        Some(seat::Occupant::PlayerId(id)) => Some(id.as_str()),
        _ => None,
    });
    let by_side = match outcome.verdict() {
        Verdict::FirstWon => Some([Outcomes::WIN, Outcomes::LOSS]),
        Verdict::SecondWon => Some([Outcomes::LOSS, Outcomes::WIN]),
        Verdict::Draw => Some([Outcomes::DRAW; 2]),
        _ => None,
    };
    let (true, Some(players), Some(by_side)) = (
        is_worth_rating(game, seats),
        players.collect::<Option<Vec<_>>>(),
        by_side,
    ) else {
        return Ok(false);
    };
    let kind = if matches!(game.setup, Some(game::Setup::Kos(_))) {
        "kos"
    } else {
        "mangala"
    };

    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if transaction.execute("INSERT OR IGNORE INTO handled VALUES (?)", [&game.uid])? == 0 {
        return Ok(false);
    }
    let before = players
        .iter()
        .map(|player| rating_of(&transaction, kind, player))
        .collect::<Result<Vec<_>>>()?;
    for (index, player) in players.iter().enumerate() {
        // In team Kös a player is rated against each of the two opponents.
        let side = index % 2;
        let Some(result) = result_for(index, by_side[side], outcome, seats) else {
            continue;
        };
        let opponents = before
            .iter()
            .skip(1 - side)
            .step_by(2)
            .map(|opponent| (*opponent, result));
        let after = glicko2_rating_period(
            &before[index],
            &opponents.collect::<Vec<_>>(),
            &Glicko2Config::new(),
        );
        let points = [outcome.first_points, outcome.second_points][side];
        let mars = outcome.mars && result == Outcomes::WIN;
        transaction.execute(
            "INSERT INTO ratings VALUES (?1, ?2, ?3, ?4, ?5, 1, ?6, ?7) ON CONFLICT DO UPDATE SET rating = ?3,
             deviation = ?4, volatility = ?5, games = games + 1, points = points + ?6, mars = mars + ?7",
            params![kind, player, after.rating, after.deviation, after.volatility, points, mars],
        )?;
        let Glicko2Rating {
            rating,
            deviation,
            volatility,
        } = before[index];
        transaction.execute(
            "INSERT INTO changes VALUES (?, ?, ?, ? - ?, ? - ?, ? - ?, ?, ?)",
            params![
                game.uid,
                kind,
                player,
                after.rating,
                rating,
                after.deviation,
                deviation,
                after.volatility,
                volatility,
                points,
                mars
            ],
        )?;
    }
    transaction.commit()?;
    Ok(true)
}

/// Takes the game's changes back, and leaves those of later games as they were. If this has overtaken
/// the game's first result, that will find the game handled.
fn annul(database: &mut Connection, uid: &str) -> Result<()> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    transaction.execute("INSERT OR IGNORE INTO handled VALUES (?)", [uid])?;
    transaction.execute(
        "UPDATE ratings SET rating = ratings.rating - it.rating, deviation = ratings.deviation - it.deviation,
            volatility = ratings.volatility - it.volatility, games = games - 1,
            points = ratings.points - it.points, mars = ratings.mars - it.mars
         FROM changes AS it WHERE it.uid = ? AND (it.kind, it.player) = (ratings.kind, ratings.player)",
        [uid],
    )?;
    transaction.execute("DELETE FROM ratings WHERE games = 0 AND player IN (SELECT player FROM changes WHERE uid = ?)", [uid])?;
    transaction.execute("DELETE FROM changes WHERE uid = ?", [uid])?;
    Ok(transaction.commit()?)
}

fn rating_of(transaction: &Transaction, kind: &str, player: &str) -> Result<Glicko2Rating> {
    let query = "SELECT rating, deviation, volatility FROM ratings WHERE kind = ? AND player = ?";
    let found = transaction.query_row(query, [kind, player], |row| {
        Ok(Glicko2Rating {
            rating: row.get(0)?,
            deviation: row.get(1)?,
            volatility: row.get(2)?,
        })
    });
    Ok(found.optional()?.unwrap_or_default())
}

fn print_leaderboard(database: &Connection) -> Result<()> {
    println!("game     rating  games  points  mars  player");
    let mut query = database.prepare(
        "SELECT kind, rating, games, points, mars, player FROM ratings ORDER BY 1, 2 DESC",
    )?;
    for row in query.query_map([], |row| row.try_into())? {
        let (kind, rating, games, points, mars, player): (String, f64, u32, f64, u32, String) =
            row?;
        println!(
            "{kind:<8} {rating:>6.0} {games:>6} {points:>7} {mars:>5}  {}",
            player.escape_debug()
        );
    }
    Ok(())
}
