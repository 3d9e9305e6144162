//! The worst that one valid token can do with each call, with as many in flight as a player may have.

use futures_util::future::join_all;
use meydan::v1::*;
use tonic::Status;

use super::calls::*;
use super::site::*;
use super::trial::*;
use crate::measure::*;
use crate::support::*;

const IN_FLIGHT: usize = 128;
const STREAMS: usize = 100;

fn against_bot(player: &str, id: &str) -> CreateGameRequest {
    let seats = [Seat::default().with_player_id(player), bot(BotLevel::Easy)];
    mangala(id)
        .with_seats(seats)
        .with_presence(absence_limit(3600))
}

pub async fn one_token() -> String {
    let (site, outcomes) = (&Site::start().await, &Outcomes::default());
    site.create_round("round", true).await;
    site.create_round("private", false).await;
    site.organiser.create_long("long", 20_000).await;
    site.archive("long").await;
    // More than a replica keeps unpacked.
    for id in (0..20).map(|n| format!("longer{n}")) {
        site.create_stretched(&id, 100_000).await;
        site.archive(&id).await;
    }
    many(200, async |n| {
        let id = format!("played{n}");
        site.organiser
            .create(mangala(&id).with_allow_spectators(true))
            .await;
        site.organiser.play_out(&id).await
    })
    .await;

    let any = |name: &str, count: u32| format!("{name}{}", rand::random_range(0..count));
    let state = async |client: &Client| client.get("round-0").await.map(drop);
    let archived = async |client: &Client| client.get("long").await.map(drop);
    let unknown = async |client: &Client| client.resign(&any("none", 1 << 30), "").await.map(drop);
    let list = |group: &'static str| {
        let request = move || {
            ListGamesRequest::default()
                .with_group(group)
                .with_page_size(100_u32)
        };
        async move |client: &Client| gzipped(client).list_games(request()).await.map(drop)
    };
    let page = |with_states| {
        async move |client: &Client| {
            let request =
                events("long", rand::random_range(0..19_000), 1000).with_with_states(with_states);
            gzipped(client).list_events(request).await.map(drop)
        }
    };
    let cold = async move |client: &Client| {
        call(
            client,
            "GameService/ListEvents",
            events(&any("longer", 20), 0, 1),
        )
        .await
    };
    let watch = async move |client: &Client| {
        let request = whole_log(&any("longer", 20));
        client
            .call_without_reading::<()>("GameService/WatchGame", request)
            .await
            .map(drop)
    };
    let watch_all =
        async |client: &Client| call(client, "GameService/WatchGame", whole_log("long")).await;
    let follow_round = async |client: &Client| follow(client, of_group("round")).await.map(drop);
    let review = async move |client: &Client| client.review(&any("played", 200)).await.map(drop);
    let analyze = async |client: &Client| client.analyze_at("long", 19_999).await.map(drop);
    let create = async |client: &Client| client.games().create_game(mangala("")).await.map(drop);
    let erase = async move |client: &Client| client.erase(&any("nobody", 1 << 30)).await.map(drop);

    let loads = loads![
        "a player's GetState" => as_player(site, outcomes, state),
        "a player's GetState from the archive" => as_player(site, outcomes, archived),
        "a player's Resign of unknown games" => as_player(site, outcomes, unknown),
        "a player's moves and offers, on 100 streams" => play(site, outcomes),
        "a player's coming and going" => come_and_go(site, outcomes),
        "a player's ListGames" => as_player(site, outcomes, list("round")),
        "a player's ListGames of hidden games" => as_player(site, outcomes, list("private")),
        "a player's ListEvents" => as_player(site, outcomes, page(false)),
        "a player's ListEvents with states" => as_player(site, outcomes, page(true)),
        "a player's ListEvents of many long logs" => as_player(site, outcomes, cold),
        "a player's WatchGame of many long logs" => as_player(site, outcomes, watch),
        "a player's WatchGame of a whole log" => as_player(site, outcomes, watch_all),
        "a player's FollowGames" => as_player(site, outcomes, follow_round),
        "a player's ReviewGame" => as_player(site, outcomes, review),
        "a player who ignores refusals" => ignore_refusals(site, outcomes),
        "a backend's GetState" => as_backend(site, outcomes, state),
        "a backend's ListGames" => as_backend(site, outcomes, list("round")),
        "a backend's ListEvents" => as_backend(site, outcomes, page(false)),
        "a backend's ListEvents with states" => as_backend(site, outcomes, page(true)),
        "a backend's FollowGames" => as_backend(site, outcomes, follow_round),
        "a backend's Analyze" => as_backend(site, outcomes, analyze),
        "a backend's ErasePlayer" => as_backend(site, outcomes, erase),
        "a backend's CreateGame" => as_backend(site, outcomes, create),
    ];
    report(site, outcomes, loads).await
}

fn gzipped(
    client: &Client,
) -> game_service_client::GameServiceClient<
    tonic::service::interceptor::InterceptedService<tonic::transport::Channel, Client>,
> {
    client
        .games()
        .accept_compressed(tonic::codec::CompressionEncoding::Gzip)
}

async fn as_player(
    site: &Site,
    outcomes: &Outcomes,
    call: impl AsyncFn(&Client) -> Result<(), Status>,
) {
    let player = site.newcomer();
    outcomes
        .keep_calling(IN_FLIGHT, async |_| call(&player).await)
        .await;
}

async fn as_backend(
    site: &Site,
    outcomes: &Outcomes,
    call: impl AsyncFn(&Client) -> Result<(), Status>,
) {
    outcomes
        .keep_calling(IN_FLIGHT, async |_| call(&site.backend).await)
        .await;
}

async fn ignore_refusals(site: &Site, outcomes: &Outcomes) {
    let player = site.newcomer();
    let keep_calling = async |_| loop {
        outcomes.note(&player.get("round-0").await);
    };
    join_all((0..IN_FLIGHT).map(keep_calling)).await;
}

/// Two players waive turns and offer draws as fast as they may, and one has each stream on a connection of its own.
async fn play(site: &Site, outcomes: &Outcomes) {
    let id = &rand::random::<u64>().to_string();
    let names = [1, 2].map(|seat| format!("{id}-{seat}"));
    let setup = KosSetup::default().with_rules(KosRules::default().with_quiet_turn_limit(2000_u32));
    let game = kos(id, 2)
        .with_kos(setup)
        .with_seats(seats(&[&names[0], &names[1]]));
    let mut state = site.organiser.create(game).await;
    let watch = async |_| {
        call(
            &site.player(&names[0]),
            "GameService/WatchGame",
            whole_log(id),
        )
        .await
    };
    let players = names.each_ref().map(|name| site.player(name));
    let playing = async {
        while let Some(turn) = turn(&state) {
            let mover = &players[turn.seat as usize - 1];
            if turn.seat == 1 {
                let offer = OfferDrawRequest::default().with_game_id(id);
                outcomes.note(&mover.games().offer_draw(offer).await);
            }
            let played = mover
                .play(id, &state, turn.legal_moves.len().saturating_sub(1))
                .await;
            if let Some(wait) = outcomes.note(&played) {
                tokio::time::sleep(wait).await;
            }
            state = played.map_or(state, |played| played.state);
        }
    };
    tokio::join!(join_all((0..STREAMS).map(watch)), playing);
}

/// Each arrival and departure is a write.
async fn come_and_go(site: &Site, outcomes: &Outcomes) {
    let name = &rand::random::<u64>().to_string();
    many(STREAMS, async |n| {
        site.organiser
            .create(against_bot(name, &format!("{name}-{n}")))
            .await
    })
    .await;
    let player = site.player(name);
    outcomes
        .keep_calling(STREAMS, async |n| {
            player.visit(&format!("{name}-{n}"), name).await
        })
        .await;
}
