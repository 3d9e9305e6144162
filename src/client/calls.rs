//! The service's calls, less the streams that never end.

use std::time::Duration;

use super::caller::Limits;
use super::stream::{Item, Resuming};
use super::{Client, Error};
use crate::v1::analysis_service_client::AnalysisServiceClient;
use crate::v1::arbiter_service_client::ArbiterServiceClient;
use crate::v1::game_service_client::GameServiceClient;
use crate::v1::notification_service_client::NotificationServiceClient;
use crate::v1::operator_service_client::OperatorServiceClient;
use crate::v1::result_service_client::ResultServiceClient;
use crate::v1::*;

/// The most that `AnalyzeRequest.time_limit` may be.
const LONGEST_ANALYSIS: Duration = Duration::from_secs(10);

/// A call whose repeats the service knows by an id names that field.
macro_rules! calls {
    ($($stub:ident { $($method:ident($request:ident $(, $id:ident)?) -> $response:ident;)* })*) => {
        impl Client {$($(
            #[doc = concat!("Sends a [`", stringify!($request), "`] until its outcome is known, or patience runs out.")]
            $(#[doc = concat!("An empty `", stringify!($id), "` is filled in.")])?
            pub async fn $method(&self, request: $request) -> Result<$response, Error> {
                $(let request = $request { $id: given_or_random(request.$id), ..request };)?
                self.call(request, self.limits(), |channel, request| async move {
                    $stub::new(channel).$method(request).await
                })
                .await
            }
        )*)*}
    };
}

calls! {
    GameServiceClient {
        create_game(CreateGameRequest, game_id) -> CreateGameResponse;
        throw_sticks(ThrowSticksRequest, request_id) -> ThrowSticksResponse;
        make_move(MakeMoveRequest, request_id) -> MakeMoveResponse;
        resign(ResignRequest, request_id) -> ResignResponse;
        offer_draw(OfferDrawRequest, request_id) -> OfferDrawResponse;
        answer_draw(AnswerDrawRequest, request_id) -> AnswerDrawResponse;
        abort_game(AbortGameRequest, request_id) -> AbortGameResponse;
        get_state(GetStateRequest) -> GetStateResponse;
        list_games(ListGamesRequest) -> ListGamesResponse;
        list_events(ListEventsRequest) -> ListEventsResponse;
        erase_player(ErasePlayerRequest) -> ErasePlayerResponse;
    }
    ArbiterServiceClient {
        pause_game(PauseGameRequest, request_id) -> PauseGameResponse;
        resume_game(ResumeGameRequest, request_id) -> ResumeGameResponse;
        adjust_clock(AdjustClockRequest, request_id) -> AdjustClockResponse;
        replace_seat(ReplaceSeatRequest, request_id) -> ReplaceSeatResponse;
        adjudicate(AdjudicateRequest, request_id) -> AdjudicateResponse;
        annul_game(AnnulGameRequest) -> AnnulGameResponse;
    }
    OperatorServiceClient {
        get_overview(GetOverviewRequest) -> GetOverviewResponse;
        list_running_games(ListRunningGamesRequest) -> ListRunningGamesResponse;
        get_trail(GetTrailRequest) -> GetTrailResponse;
        set_maintenance(SetMaintenanceRequest) -> SetMaintenanceResponse;
    }
    ResultServiceClient {
        create_subscription(CreateSubscriptionRequest) -> CreateSubscriptionResponse;
        list_subscriptions(ListSubscriptionsRequest) -> ListSubscriptionsResponse;
        delete_subscription(DeleteSubscriptionRequest) -> DeleteSubscriptionResponse;
        ack_results(AckResultsRequest) -> AckResultsResponse;
    }
    NotificationServiceClient {
        ack_notifications(AckNotificationsRequest) -> AckNotificationsResponse;
    }
}

impl Client {
    /// Ranks a position's moves.
    pub async fn analyze(&self, request: AnalyzeRequest) -> Result<AnalyzeResponse, Error> {
        let limits = Limits {
            each_try: self.limits().each_try + LONGEST_ANALYSIS,
            ..self.limits()
        };
        self.call(request, limits, |channel, request| async move {
            AnalysisServiceClient::new(channel).analyze(request).await
        })
        .await
    }

    /// Sends a [`SendSignalRequest`] once, since a signal that comes late is no use.
    pub async fn send_signal(
        &self,
        request: SendSignalRequest,
    ) -> Result<SendSignalResponse, Error> {
        let limits = Limits {
            patience: Duration::ZERO,
            ..self.limits()
        };
        self.call(request, limits, |channel, request| async move {
            GameServiceClient::new(channel).send_signal(request).await
        })
        .await
    }

    /// The whole review of an ended game.
    pub async fn review(&self, game_id: &str) -> Result<ReviewGameResponse, Error> {
        let request = ReviewGameRequest::default().with_game_id(game_id);
        let open = |channel, request| async move {
            AnalysisServiceClient::new(channel)
                .review_game(request)
                .await
        };
        let mut stream = Resuming::new(self, self.limits().patience);
        let mut review = ReviewGameResponse::default();
        while review.seats.is_empty() {
            if let Item::Message { message, is_first } = stream.next(&request, open).await? {
                if is_first {
                    review.moves.clear();
                }
                review.moves.extend(message.moves);
                review.seats = message.seats;
            }
        }
        Ok(review)
    }
}

pub(super) fn random_id() -> String {
    format!("{:032x}", rand::random::<u128>())
}

fn given_or_random(id: String) -> String {
    if id.is_empty() { random_id() } else { id }
}
