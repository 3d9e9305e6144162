use super::{game, state, timestamp};
use crate::table::{Game, Notification, Occupant, Reason, State};
use crate::v1::{self, NotificationReason};

pub(crate) fn notification(
    id: String,
    notification: &Notification,
    of: &Game,
    at: &State,
) -> v1::Notification {
    let reason = match notification.key.reason {
        Reason::Seated => NotificationReason::Seated,
        Reason::YourTurn => NotificationReason::YourTurn,
        Reason::TimeLow => NotificationReason::TimeLow,
        Reason::DrawOffered => NotificationReason::DrawOffered,
        Reason::GameEnded => NotificationReason::GameEnded,
    };
    let player_id = match at.lineup(of).occupant(notification.key.seat) {
        Occupant::Player(player) => player.as_str().into(),
        Occupant::Bot(_) => String::new(),
    };
    v1::Notification {
        id,
        player_id,
        reason: reason.into(),
        game: Some(game(of)),
        state: Some(state(of, at)),
        time: timestamp(notification.time),
    }
}
