use meydan::v1::*;
use tonic::Status;

use crate::refusals::field;
use crate::reviews::short_mangala;
use crate::support::*;

on_both_stores!(pages_of_any_size_give_each_state_once_as_the_players_saw_it);

async fn page(client: &Client, after: u32, size: u32) -> Result<ListEventsResponse, Status> {
    let request = ListEventsRequest::default()
        .with_game_id("g")
        .with_after_version(after)
        .with_page_size(size)
        .with_with_states(true);
    Ok(client.games().list_events(request).await?.into_inner())
}

fn without_clocks_or_moves(mut state: GameState) -> GameState {
    if let Some(game_state::Status::Turn(turn)) = &mut state.status {
        (turn.deadline, turn.legal_moves) = (None, Vec::new());
    }
    state.seats.iter_mut().for_each(|seat| seat.bank = None);
    state
}

async fn pages_of_any_size_give_each_state_once_as_the_players_saw_it(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let client = &meydan.a;
    client
        .create(kos("g", 2).with_clock(chess_clock(600)))
        .await;
    let mut seen = vec![client.state("g").await];
    for _ in 0..40 {
        client.play("g", &client.state("g").await, 0).await.unwrap();
        seen.push(client.state("g").await);
    }
    let seen: Vec<GameState> = seen.into_iter().map(without_clocks_or_moves).collect();
    let log = client.log("g").await;
    assert!(log.len() > seen.len(), "some call has several events");

    for size in [1, 2, 7, 1000] {
        let (mut events, mut states) = (Vec::new(), Vec::new());
        while events.len() < log.len() {
            let page = page(&meydan.b, events.len() as u32, size).await.unwrap();
            let is_on_page = |state: &GameState| {
                page.events
                    .iter()
                    .any(|event| event.version == state.version)
            };
            assert!(page.states.iter().all(is_on_page));
            events.extend(page.events);
            states.extend(page.states);
        }
        assert_eq!((&events, &states), (&log, &seen));
    }
    let latest = log.len() as u32;
    assert_eq!(page(client, latest, 0).await.unwrap().states, []);
    for beyond in [latest + 1, u32::MAX] {
        assert_eq!(reason(page(client, beyond, 0).await), "HISTORY_CHANGED");
    }
}

#[tokio::test]
async fn a_log_of_several_reads_is_retraced_whole() {
    let replica = Replica::start(&[]).await;
    let client = &replica.client();
    client.create(short_mangala("g")).await;
    let at_start = client.analyze_at("g", 1).await.unwrap();
    for _ in 0..550 {
        client
            .rule("g", Ruling::Pause { seconds: 600 })
            .await
            .unwrap();
        client.rule("g", Ruling::Resume).await.unwrap();
    }
    client.play_out("g").await;

    let last = page(client, 1098, 0).await.unwrap();
    assert!(last.states[1].paused_until.is_some() && last.states[2].paused_until.is_none());
    assert_eq!(last.states.last(), Some(&client.state("g").await));
    assert_eq!(client.analyze_at("g", 1101).await.unwrap(), at_start);
    assert_eq!(client.review("g").await.unwrap().moves[0].version, 1102);
}

#[tokio::test]
async fn a_version_without_a_choice_is_refused_with_the_cause() {
    let replica = Replica::start(&[]).await;
    let client = &replica.client();
    client.create(one_move_mangala("g")).await;
    let latest = client.play_out("g").await.version;
    assert!(!client.analyze_at("g", 1).await.unwrap().is_empty());
    for of_last_call in 2..=latest {
        assert_eq!(
            reason(client.analyze_at("g", of_last_call).await),
            "GAME_OVER"
        );
    }
    for unknown in [0, latest + 1, 20_001, u32::MAX] {
        assert_eq!(field(client.analyze_at("g", unknown).await), "at_version");
    }
    client.create(kos("k", 2)).await;
    assert_eq!(reason(client.analyze_at("k", 1).await), "MUST_THROW");

    let of_a_position = AnalyzeRequest::default().with_mangala(Default::default());
    let mut service = analysis_service_client::AnalysisServiceClient::new(client.service());
    assert_eq!(
        field(service.analyze(of_a_position.with_at_version(1)).await),
        "at_version"
    );
}
