//! Streams whose items come again until they are acknowledged.

use std::convert::Infallible;
use std::time::Duration;

use super::stream::{Item, Resuming};
use super::{Client, Error};
use crate::v1::notification_service_client::NotificationServiceClient;
use crate::v1::result_service_client::ResultServiceClient;
use crate::v1::{
    AckNotificationsRequest, AckResultsRequest, CreateSubscriptionRequest, GameResult,
    Notification, StreamNotificationsRequest, StreamResultsRequest,
};

/// The handler must get through this many before the first of them comes again.
const MAX_UNACKED: u32 = 10;

impl Client {
    /// Creates the subscription or sets its `ack_timeout`, and hands each result to `handle` at least once,
    /// acknowledging it afterwards. If `handle` fails, so does this, and that result comes again.
    pub async fn consume_results<E: From<Error>>(
        &self,
        subscription: CreateSubscriptionRequest,
        mut handle: impl AsyncFnMut(GameResult) -> Result<(), E>,
    ) -> Result<Infallible, E> {
        let name = subscription.subscription.clone();
        // Only once, so that a subscription which is deleted stays so.
        while !is_done(self.create_subscription(subscription.clone()).await)? {
            tokio::time::sleep(self.limits().each_try).await;
        }
        let request = StreamResultsRequest::default()
            .with_subscription(&name)
            .with_max_unacked(MAX_UNACKED);
        let open = |channel, request| async move {
            ResultServiceClient::new(channel)
                .stream_results(request)
                .await
        };
        let mut stream = Resuming::new(self, Duration::MAX);
        loop {
            let Item::Message { message, .. } = stream.next(&request, open).await? else {
                continue;
            };
            for result in message.results {
                let ack = AckResultsRequest::default()
                    .with_subscription(&name)
                    .with_ack_ids([&result.ack_id]);
                handle(result).await?;
                is_done(self.ack_results(ack).await)?;
            }
        }
    }

    /// The same, for a push gateway.
    pub async fn consume_notifications<E: From<Error>>(
        &self,
        mut handle: impl AsyncFnMut(Notification) -> Result<(), E>,
    ) -> Result<Infallible, E> {
        let request = StreamNotificationsRequest::default().with_max_unacked(MAX_UNACKED);
        let open = |channel, request| async move {
            NotificationServiceClient::new(channel)
                .stream_notifications(request)
                .await
        };
        let mut stream = Resuming::new(self, Duration::MAX);
        loop {
            let Item::Message { message, .. } = stream.next(&request, open).await? else {
                continue;
            };
            for notification in message.notifications {
                let ack = AckNotificationsRequest::default().with_ids([&notification.id]);
                handle(notification).await?;
                is_done(self.ack_notifications(ack).await)?;
            }
        }
    }
}

/// A consumer outlasts an outage of any length, so only a refusal is an error.
fn is_done<T>(reply: Result<T, Error>) -> Result<bool, Error> {
    match reply {
        Ok(_) => Ok(true),
        Err(error) if error.may_pass() => Ok(false),
        Err(error) => Err(error),
    }
}
