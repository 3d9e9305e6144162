//! Each game over gRPC, on two replicas and a real Redis.

use super::openings;
use crate::cli::verify::replay::check;
use crate::server::Server;
use crate::testing::servers::{Redis, in_time};
use crate::v1::create_game_request::Setup;
use crate::v1::game_service_client::GameServiceClient;
use crate::v1::*;

#[tokio::test]
async fn a_person_plays_bots_to_the_end_and_the_stream_verifies() {
    let redis = Redis::start();
    let flags = [
        "--listen",
        "127.0.0.1:0",
        "--redis-url",
        &redis.url(),
        "--allow-volatile-redis",
        "--bot-delay",
        "0s",
    ];
    let replicas = [
        Server::start(flags).await.unwrap(),
        Server::start(flags).await.unwrap(),
    ];
    let mut playing = GameServiceClient::connect(replicas[0].url()).await.unwrap();
    let mut watching = GameServiceClient::connect(replicas[1].url()).await.unwrap();

    for opening in openings() {
        let mut seats = vec![Seat::default().with_bot(BotLevel::Easy); opening.seat_count().into()];
        seats[0] = Seat::default().with_player_id("ayşe");
        let setup = Some(Setup::from_game(opening.setup_message()));
        let request = CreateGameRequest {
            seats,
            setup,
            ..Default::default()
        };
        let game = playing
            .create_game(request)
            .await
            .unwrap()
            .into_inner()
            .game;
        let id = &game.as_ref().unwrap().game_id.clone();

        let request = WatchGameRequest::default()
            .with_game_id(id)
            .with_after_version(0);
        let mut stream = watching.watch_game(request).await.unwrap().into_inner();
        let mut record = GameRecord {
            game,
            ..Default::default()
        };
        let whole_game = async {
            while let Some(message) = stream.message().await.unwrap() {
                record.events.extend(message.events);
                let Some(state) = message.state else { continue };
                if let Some(game_state::Status::Turn(turn)) = &state.status
                    && turn.seat == 1
                {
                    take_turn(&mut playing, id, turn).await;
                }
                record.state = Some(state);
            }
        };
        in_time(whole_game).await;
        assert!(check(&record).unwrap().has_ended);
    }
}

async fn take_turn(
    games: &mut GameServiceClient<tonic::transport::Channel>,
    id: &str,
    turn: &Turn,
) {
    match turn.legal_moves.first() {
        None => {
            let request = ThrowSticksRequest::default()
                .with_game_id(id)
                .with_player_id("ayşe");
            games.throw_sticks(request).await.unwrap();
        }
        Some(legal) => {
            let request = MakeMoveRequest::default()
                .with_game_id(id)
                .with_player_id("ayşe");
            games
                .make_move(request.with_move(legal.r#move.clone().unwrap()))
                .await
                .unwrap();
        }
    }
}
