//! Plays one game of each kind with the Rust client, and prints what a watcher receives.
//!
//! It starts a server of its own, unless given one: `cargo run --example quickstart -- 127.0.0.1:50051`.

use meydan::client::Client;
use meydan::server::Server;
use meydan::v1::game_event::Kind;
use meydan::v1::*;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[tokio::main]
async fn main() -> Result<()> {
    let (url, _server) = match std::env::args().nth(1) {
        Some(address) => (format!("http://{address}"), None),
        None => Server::in_memory()
            .await
            .map(|server| (server.url(), Some(server)))?,
    };
    let client = Client::builder(&url).build()?;

    // A whole game of Kös has over a thousand events, so this one starts from an endgame.
    let er = |hole, side| Er::default().with_hole(hole).with_side(side);
    let start = KosPosition::default()
        .with_ers([
            er(12, Side::First),
            er(15, Side::First),
            er(22, Side::Second),
            er(26, Side::Second),
        ])
        .with_seat(1)
        .with_qualified_seats([1, 2]);

    let seats = ["ayşe", "bora"].map(|id| Seat::default().with_player_id(id));
    let seated = CreateGameRequest::default().with_seats(seats);
    let mangala = seated.clone().with_mangala(MangalaSetup::default());
    let kos = seated.with_kos(KosSetup::default().with_start(start));

    for request in [mangala, kos] {
        let created = client.create_game(request).await?;
        let game_id = created.game.ok_or("the reply has no game")?.game_id;
        println!("\ngame {game_id}");
        tokio::try_join!(
            watch(&client, &game_id),
            play(&client, &game_id, "ayşe"),
            play(&client, &game_id, "bora"),
        )?;
    }
    Ok(())
}

/// A turn lists the legal moves, so a client needs no rules.
async fn play(client: &Client, game_id: &str, player_id: &str) -> Result<()> {
    let game = client.join(game_id, player_id).await?;
    let mut updates = game.updates();
    while let Some(update) = updates.next().await? {
        let Some(turn) = update.view.my_turn else {
            continue;
        };
        let state = Some(&update.view.state);
        if turn.must_throw {
            game.throw_sticks(state).await?;
        } else {
            let capture = turn.legal_moves.iter().find(|legal| legal.captures);
            let chosen = capture.or(turn.legal_moves.first());
            let chosen = chosen.and_then(|legal| legal.r#move.clone());
            game.make_move(chosen.ok_or("the turn has no move")?, state)
                .await?;
        }
    }
    Ok(())
}

async fn watch(client: &Client, game_id: &str) -> Result<()> {
    let game = client.join(game_id, "").await?;
    let mut updates = game.updates();
    while let Some(update) = updates.next().await? {
        for GameEvent {
            version,
            seat,
            kind,
            ..
        } in update.events
        {
            let text = match kind {
                Some(Kind::GameCreated(_)) => "created".into(),
                Some(Kind::PitSown(sown)) => {
                    format!(
                        "seat {seat} sows pit {}: {:?}",
                        sown.pit.as_ref().map_or(0, |pit| pit.number),
                        sown.effect()
                    )
                }
                Some(Kind::SetEnded(set)) => {
                    format!("the set ends {} to {}", set.first_stones, set.second_stones)
                }
                Some(Kind::SticksThrown(thrown)) => format!("seat {seat} throws {}", thrown.result),
                Some(Kind::ErMoved(moved)) => {
                    let capture = if moved.captured { " and captures" } else { "" };
                    format!(
                        "seat {seat} moves {} to {}{capture}",
                        moved.from_hole, moved.to_hole
                    )
                }
                Some(Kind::RightsWaived(waived)) => {
                    format!("seat {seat} leaves {:?} unused", waived.rights)
                }
                Some(Kind::GameEnded(outcome)) => format!("game over: {:?}", outcome.verdict()),
                // Later versions may add kinds.
                _ => continue,
            };
            println!("{version:>4}  {text}");
        }
    }
    Ok(())
}
