//! Reviews, which only the `v1` messages have.

use meydan::v1::analysis_service_client::AnalysisServiceClient;
use meydan::v1::*;
use tonic::{Status, Streaming};

use super::{Client, in_time};

impl Client {
    pub async fn start_review(&self, id: &str) -> Result<Streaming<ReviewGameResponse>, Status> {
        let request = ReviewGameRequest::default().with_game_id(id);
        let mut service = AnalysisServiceClient::new(self.service());
        Ok(service.review_game(request).await?.into_inner())
    }

    /// All of the stream's messages, as one.
    pub async fn review(&self, id: &str) -> Result<ReviewGameResponse, Status> {
        let mut stream = self.start_review(id).await?;
        let mut whole = ReviewGameResponse::default();
        while let Some(message) = in_time(stream.message()).await? {
            assert!(whole.seats.is_empty(), "the seats come last");
            whole.moves.extend(message.moves);
            whole.seats = message.seats;
        }
        Ok(whole)
    }

    pub async fn analyze_at(&self, id: &str, version: u32) -> Result<Vec<ScoredMove>, Status> {
        let request = AnalyzeRequest::default()
            .with_game_id(id)
            .with_at_version(version)
            .with_time_limit(std::time::Duration::from_secs(10));
        let mut service = AnalysisServiceClient::new(self.service());
        Ok(service.analyze(request).await?.into_inner().moves)
    }
}
