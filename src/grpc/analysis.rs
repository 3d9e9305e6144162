use std::time::Duration;

use futures_util::stream;
use tonic::{Request, Response, Status};

use super::auth::Right;
use super::generated::analysis_service_server::AnalysisService;
use super::limits::Purpose;
use super::service::{Messages, Reply, Service, parse_game_id};
use crate::codec::api::{self, Subject};
use crate::games::Board;
use crate::runtime::Failure;
use crate::v1::{AnalyzeRequest, AnalyzeResponse, ReviewGameRequest, ReviewGameResponse};
use crate::vocabulary::Refusal;

const TIME_LIMITS: std::ops::RangeInclusive<Duration> = Duration::ZERO..=Duration::from_secs(10);
const DEFAULT_TIME_LIMIT: Duration = Duration::from_millis(100);

#[tonic::async_trait]
impl AnalysisService for Service {
    type ReviewGameStream = Messages<ReviewGameResponse>;

    async fn analyze(&self, request: Request<AnalyzeRequest>) -> Reply<AnalyzeResponse> {
        let (_call, request) = self.admit(request, Right::Manage)?;
        let time_limit = request
            .time_limit
            .map(|limit| api::parse_duration("time_limit", limit, TIME_LIMITS))
            .transpose()?;
        let board = match api::parse_subject(request.subject, request.teams, request.at_version)? {
            Subject::Board(board) => board,
            Subject::Game { id, at_version } => self.board_of(&id, at_version).await?,
        };
        let ranking = self
            .runtime
            .analysis
            .rank(board, time_limit.unwrap_or(DEFAULT_TIME_LIMIT))
            .await?;
        Ok(Response::new(AnalyzeResponse {
            moves: ranking.moves.iter().map(api::scored_move).collect(),
            depth: ranking.depth,
        }))
    }

    async fn review_game(
        &self,
        request: Request<ReviewGameRequest>,
    ) -> Reply<Self::ReviewGameStream> {
        let (call, ReviewGameRequest { game_id }) = self.admit_bulk_read(request).await?;
        let id = parse_game_id(&game_id)?;
        let permit = self.open_stream(&call, Purpose::Reading)?;
        let review = self.runtime.reviews.open(&id, call.reader()).await?;
        let rest = stream::try_unfold(review, |mut review| async {
            Ok(review.next().await?.map(|message| (message, review)))
        });
        Ok(Response::new(call.stream(
            permit,
            ReviewGameResponse::default(),
            rest,
        )))
    }
}

impl Service {
    async fn board_of(&self, game_id: &str, at_version: Option<u32>) -> Result<Board, Status> {
        let id = parse_game_id(game_id)?;
        let state = match at_version {
            Some(version) => self.runtime.replays.state_at(&id, version).await?.into(),
            None => self.runtime.shared.reader.get(&id, None).await?.state,
        };
        if state.has_ended() {
            return Err(Failure::from(Refusal::GameOver).into());
        }
        Ok(state.board.clone())
    }
}
