//! Calls whose answers are read and hardly decoded, so that the load leaves the cores to the replica.

use meydan::v1::*;
use tonic::{Status, Streaming};

use crate::support::*;

#[derive(prost::Message)]
pub struct ListProgress {
    #[prost(bool, tag = "2")]
    caught_up: bool,
}

/// Until the answer or the stream ends.
pub async fn call(
    client: &Client,
    method: &str,
    request: impl prost::Message + 'static,
) -> Result<(), Status> {
    read_all::<()>(client.call_without_reading(method, request).await?).await
}

pub async fn read_all<M>(mut stream: Streaming<M>) -> Result<(), Status> {
    while stream.message().await?.is_some() {}
    Ok(())
}

/// It gives the stream once that is caught up.
pub async fn follow(
    client: &Client,
    request: FollowGamesRequest,
) -> Result<Streaming<ListProgress>, Status> {
    let mut stream: Streaming<ListProgress> = client
        .call_without_reading("GameService/FollowGames", request)
        .await?;
    while !stream.message().await?.unwrap().caught_up {}
    Ok(stream)
}

pub fn whole_log(id: &str) -> WatchGameRequest {
    WatchGameRequest::default()
        .with_game_id(id)
        .with_after_version(0_u32)
}

pub fn events(id: &str, after_version: u32, page_size: u32) -> ListEventsRequest {
    let request = ListEventsRequest::default().with_game_id(id);
    request
        .with_after_version(after_version)
        .with_page_size(page_size)
}
