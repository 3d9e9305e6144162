//! A notification as an FCM message.
//!
//! FCM lets a device have a burst of 20 collapsible messages, and then one in three minutes, which would
//! hold back a player's turns. So these have no collapse key, and since a notification message is always
//! collapsible, Android gets data that the app shows.
//! <https://firebase.google.com/docs/cloud-messaging/throttling-and-quotas>
//! <https://firebase.google.com/docs/cloud-messaging/customize-messages/collapsible-message-types>

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use meydan::v1::game_state::Status;
use meydan::v1::{GameState, Notification, NotificationReason};
use serde_json::{Value, json};

use crate::devices::Device;
use crate::wording;

/// How long FCM keeps a message for a device that is off, unless the turn ends sooner.
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);

pub fn for_device(notification: &Notification, device: &Device) -> Result<Value> {
    let parts = notification.game.as_ref().zip(notification.state.as_ref());
    let (game, state) = parts.context("a notification is incomplete")?;
    let (title, body) = wording::of(notification, game, state, device.language);
    let lifetime = lifetime(notification.reason(), state).as_secs();
    let expiry = UNIX_EPOCH.elapsed()?.as_secs() + lifetime;
    Ok(json!({"message": {
        device.target_field(): device.token,
        "data": {
            "game_id": game.game_id,
            "reason": notification.reason().as_str_name(),
            "title": title,
            "body": body,
            "tag": game.uid,
        },
        "android": {"priority": "HIGH", "ttl": format!("{lifetime}s")},
        "apns": {
            "headers": {"apns-expiration": expiry.to_string()},
            "payload": {"aps": {
                "alert": {"title": title, "body": body},
                "sound": "default",
                "thread-id": game.uid,
            }},
        },
        "webpush": {
            "headers": {"TTL": lifetime.to_string()},
            // It replaces the game's last notification, which without `renotify` is silent.
            "notification": {"title": title, "body": body, "tag": game.uid, "renotify": true},
        },
    }}))
}

fn lifetime(reason: NotificationReason, state: &GameState) -> Duration {
    use NotificationReason::{TimeLow, YourTurn};
    let deadline = match (reason, &state.status) {
        (YourTurn | TimeLow, Some(Status::Turn(turn))) => turn.deadline,
        _ => None,
    };
    let deadline = deadline.and_then(|deadline| SystemTime::try_from(deadline).ok());
    let time_left = deadline.map(|deadline| {
        deadline
            .duration_since(SystemTime::now())
            .unwrap_or_default()
    });
    time_left.unwrap_or(LIFETIME).min(LIFETIME)
}
