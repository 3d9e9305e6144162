use std::fmt;

use uuid::Uuid;

use super::{Entry, Item};
use crate::table::{GameId, NotificationKey, Reason};

/// All that is queued of one notification. The rest comes from its game at delivery.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NotificationId {
    pub uid: Uuid,
    pub key: NotificationKey,
    pub game: GameId,
}

impl NotificationId {
    pub fn new(entry: &Entry, key: NotificationKey) -> NotificationId {
        NotificationId {
            uid: entry.uid,
            key,
            game: entry.id.clone(),
        }
    }
}

impl Item for NotificationId {
    fn parse(text: &str) -> Option<NotificationId> {
        let mut parts = text.splitn(5, '.');
        let (uid, seat) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        let name = parts.next()?;
        let key = NotificationKey {
            seat,
            reason: Reason::ALL.into_iter().find(|each| each.name() == name)?,
            version: parts.next()?.parse().ok()?,
        };
        let game = GameId::new(parts.next()?).ok()?;
        let id = NotificationId { uid, key, game };
        (id.to_string() == text).then_some(id)
    }

    fn game_id(&self) -> Option<&GameId> {
        Some(&self.game)
    }
}

impl fmt::Display for NotificationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let NotificationKey {
            seat,
            reason,
            version,
        } = self.key;
        let (uid, reason) = (self.uid.simple(), reason.name());
        write!(f, "{uid}.{seat}.{reason}.{version}.{}", self.game)
    }
}
