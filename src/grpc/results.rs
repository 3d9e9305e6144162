use std::time::Duration;

use futures_util::stream;
use tonic::{Request, Response};

use super::audit::AuditLine;
use super::auth::Right;
use super::compression::compressed_if_large;
use super::generated::result_service_server::ResultService;
use super::limits::Purpose;
use super::service::{Messages, Reply, Service, field, parse_acks, pull_size, size_or};
use crate::codec::{api, stored};
use crate::store::{self, ResultId, SubscriptionName};
use crate::v1::*;
use crate::vocabulary::api::Parsed;

const ACK_TIMEOUTS: std::ops::RangeInclusive<Duration> =
    Duration::from_secs(1)..=Duration::from_secs(600);
const DEFAULT_ACK_TIMEOUT: Duration = Duration::from_secs(30);

#[tonic::async_trait]
impl ResultService for Service {
    type StreamResultsStream = Messages<StreamResultsResponse>;

    async fn create_subscription(
        &self,
        request: Request<CreateSubscriptionRequest>,
    ) -> Reply<CreateSubscriptionResponse> {
        let (
            call,
            CreateSubscriptionRequest {
                subscription,
                ack_timeout,
            },
        ) = self.admit(request, Right::Consume)?;
        let name = parse_name(subscription)?;
        let timeout = ack_timeout
            .map(|given| api::parse_duration("ack_timeout", given, ACK_TIMEOUTS))
            .transpose()?;
        let timeout = timeout.unwrap_or(DEFAULT_ACK_TIMEOUT);
        let mut audit = AuditLine::new(&call.caller, "CreateSubscription", None);
        audit.detail(name.as_str());
        let created = audit.conclude(self.runtime.subscriptions.put(name, timeout).await)?;
        Ok(Response::new(CreateSubscriptionResponse {
            subscription: Some(describe(created)),
        }))
    }

    async fn list_subscriptions(
        &self,
        request: Request<ListSubscriptionsRequest>,
    ) -> Reply<ListSubscriptionsResponse> {
        let _call = self.admit(request, Right::Consume)?;
        let subscriptions = self
            .runtime
            .subscriptions
            .list()
            .await?
            .into_iter()
            .map(describe)
            .collect();
        Ok(Response::new(ListSubscriptionsResponse { subscriptions }))
    }

    async fn stream_results(
        &self,
        request: Request<StreamResultsRequest>,
    ) -> Reply<Self::StreamResultsStream> {
        let (
            call,
            StreamResultsRequest {
                subscription,
                max_unacked,
            },
        ) = self.admit(request, Right::Consume)?;
        let (name, max_unacked) = (parse_name(subscription)?, size_or(max_unacked, 100, 1000));
        let permit = self.open_stream(&call, Purpose::Play)?;
        let (first, consumer) = self
            .runtime
            .subscriptions
            .consume(name, max_unacked as usize)
            .await?;
        let rest = stream::try_unfold(consumer, |mut consumer| async {
            Ok(Some((message(consumer.next().await?), consumer)))
        });
        Ok(Response::new(call.stream(permit, message(first), rest)))
    }

    async fn pull_results(
        &self,
        request: Request<PullResultsRequest>,
    ) -> Reply<PullResultsResponse> {
        let (call, request) = self.admit(request, Right::Consume)?;
        let name = parse_name(request.subscription)?;
        let most = pull_size(request.max_results);
        let (_permit, wait) = self.start_pull(call, request.wait)?;
        let pulled = self.runtime.subscriptions.pull(name, most, wait).await?;
        let results = message(pulled).results;
        Ok(compressed_if_large(PullResultsResponse { results }))
    }

    async fn ack_results(&self, request: Request<AckResultsRequest>) -> Reply<AckResultsResponse> {
        let (
            _call,
            AckResultsRequest {
                subscription,
                ack_ids,
            },
        ) = self.admit(request, Right::Consume)?;
        self.runtime
            .subscriptions
            .ack(&parse_name(subscription)?, &parse_ack_ids(&ack_ids)?)
            .await?;
        Ok(Response::new(AckResultsResponse {}))
    }

    async fn delete_subscription(
        &self,
        request: Request<DeleteSubscriptionRequest>,
    ) -> Reply<DeleteSubscriptionResponse> {
        let (call, request) = self.admit(request, Right::Consume)?;
        let name = parse_name(request.subscription)?;
        let mut audit = AuditLine::new(&call.caller, "DeleteSubscription", None);
        audit.detail(name.as_str());
        audit.conclude(self.runtime.subscriptions.delete(&name).await)?;
        Ok(Response::new(DeleteSubscriptionResponse {}))
    }
}

fn parse_name(name: String) -> Parsed<SubscriptionName> {
    field("subscription", SubscriptionName::new(name))
}

fn parse_ack_ids(ids: &[String]) -> Parsed<Vec<ResultId>> {
    parse_acks(
        "ack_ids",
        ids,
        ResultId::parse,
        "must be the ack_id of a result",
    )
}

fn describe(
    store::Subscription {
        name,
        ack_timeout,
        backlog,
    }: store::Subscription,
) -> Subscription {
    Subscription {
        name: name.as_str().into(),
        ack_timeout: api::duration(ack_timeout),
        backlog,
    }
}

fn message(results: Vec<(ResultId, stored::GameResult)>) -> StreamResultsResponse {
    let results = results.iter().map(|(id, result)| GameResult {
        ack_id: id.to_string(),
        game: Some(api::game(&result.game)),
        outcome: Some(api::outcome(&result.game, &result.outcome)),
        seats: result.seats.iter().map(api::seat_state).collect(),
        annulment: result.annulment.as_ref().map(api::annulment),
    });
    StreamResultsResponse {
        results: results.collect(),
    }
}
