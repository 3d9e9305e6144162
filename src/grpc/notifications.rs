use futures_util::stream;
use tonic::{Request, Response};

use super::auth::Right;
use super::compression::compressed_if_large;
use super::generated::notification_service_server::NotificationService;
use super::limits::Purpose;
use super::service::{Messages, Reply, Service, parse_acks, pull_size, size_or};
use crate::codec::api;
use crate::runtime;
use crate::store::{Item, NotificationId};
use crate::v1::*;

#[tonic::async_trait]
impl NotificationService for Service {
    type StreamNotificationsStream = Messages<StreamNotificationsResponse>;

    async fn stream_notifications(
        &self,
        request: Request<StreamNotificationsRequest>,
    ) -> Reply<Self::StreamNotificationsStream> {
        let (call, StreamNotificationsRequest { max_unacked }) =
            self.admit(request, Right::Consume)?;
        let permit = self.open_stream(&call, Purpose::Play)?;
        let max_unacked = size_or(max_unacked, 100, 1000) as usize;
        let inbox = self.runtime.notifications.open(max_unacked);
        let rest = stream::unfold(inbox, |mut inbox| async {
            Some((Ok(message(&inbox.next().await)), inbox))
        });
        Ok(Response::new(call.stream(permit, message(&[]), rest)))
    }

    async fn pull_notifications(
        &self,
        request: Request<PullNotificationsRequest>,
    ) -> Reply<PullNotificationsResponse> {
        let (call, request) = self.admit(request, Right::Consume)?;
        let most = pull_size(request.max_notifications);
        let (_permit, wait) = self.start_pull(call, request.wait)?;
        let pulled = self.runtime.notifications.pull(most, wait).await?;
        let notifications = message(&pulled).notifications;
        Ok(compressed_if_large(PullNotificationsResponse {
            notifications,
        }))
    }

    async fn ack_notifications(
        &self,
        request: Request<AckNotificationsRequest>,
    ) -> Reply<AckNotificationsResponse> {
        let (_call, AckNotificationsRequest { ids }) = self.admit(request, Right::Consume)?;
        let ids = parse_acks(
            "ids",
            &ids,
            NotificationId::parse,
            "must be the id of a notification",
        )?;
        self.runtime.notifications.ack(ids).await?;
        Ok(Response::new(AckNotificationsResponse {}))
    }
}

fn message(notifications: &[runtime::DueNotification]) -> StreamNotificationsResponse {
    let notification = |runtime::DueNotification {
                            id,
                            notification,
                            game,
                            ..
                        }: &runtime::DueNotification| {
        api::notification(id.to_string(), notification, &game.game, &game.state)
    };
    StreamNotificationsResponse {
        notifications: notifications.iter().map(notification).collect(),
    }
}
