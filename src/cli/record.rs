//! Reads a whole game from a server.

use anyhow::ensure;

use crate::client::Client;
use crate::v1::{GameRecord, GetStateRequest, ListEventsRequest};

pub(super) async fn fetch(client: &Client, game_id: String) -> anyhow::Result<GameRecord> {
    let request = GetStateRequest::default().with_game_id(&game_id);
    let current = client.get_state(request).await?;
    let version = current.state.as_ref().map_or(0, |state| state.version);
    let mut events = Vec::new();
    while let after_version = events.len() as u32
        && after_version < version
    {
        let request = ListEventsRequest {
            game_id: game_id.clone(),
            after_version,
            page_size: version - after_version,
            with_states: false,
        };
        let page = client.list_events(request).await?.events;
        ensure!(
            !page.is_empty(),
            "the server has no event {}, though its game is at {version}",
            after_version + 1
        );
        events.extend(page);
    }
    Ok(GameRecord {
        game: current.game,
        state: current.state,
        events,
        annulment: current.annulment,
    })
}
