//! Opens a game's stream, for `WatchGame` and `PlayGame`.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use tonic::Status;

use super::auth::Right;
use super::limits::Purpose;
use super::service::{Admitted, Messages, Service, parse_game_id};
use crate::codec::api::{self, DAY, Frame};
use crate::runtime::{Failure, Resume, Viewer, WatchingPlayer};
use crate::table::{GameId, Tag};
use crate::v1::WatchGameRequest;
use crate::vocabulary::api::{InvalidField, Parsed};

const SHORTEST_HEARTBEAT: Duration = Duration::from_secs(1);

pub(super) struct Watch {
    pub game: GameId,
    pub frames: Messages<Frame>,
    /// As the client asked for it.
    pub heartbeat: Option<Duration>,
    /// If the stream names one, in a game that tracks presence.
    pub player: Option<Arc<WatchingPlayer>>,
}

impl Service {
    pub(super) async fn watch(
        &self,
        call: &Admitted,
        request: &WatchGameRequest,
    ) -> Result<Watch, Status> {
        let may_play = call.caller.check(Right::Play);
        // A stream that names a player counts as their presence.
        if !request.player_id.is_empty() {
            may_play.clone()?;
        }
        let (id, resume) = (parse_game_id(&request.game_id)?, parse_resume(request)?);
        let heartbeat = request.heartbeat.map(parse_heartbeat).transpose()?;
        let (reader, account) = call.reader();
        let names_player = reader.is_some() || !request.player_id.is_empty();
        let player = names_player.then(|| call.caller.player_meant_by(&request.player_id));
        let viewer = Viewer {
            reader,
            account,
            player: player.transpose()?,
            heartbeat,
            close_connection: &call.peer.closing,
        };
        let purpose = may_play.map_or(Purpose::Reading, |()| Purpose::Play);
        let permit = self.open_stream(call, purpose)?;
        let watching = self.runtime.streams.watch(&id, viewer, resume).await;
        if names_player && matches!(watching, Err(Failure::Unavailable { .. })) {
            call.peer.retire_unless_useful();
        }
        let (first, watcher) = watching?;
        if watcher.is_for_spectator() {
            self.limiter.admit_spectator(&call.peer)?;
        }
        let player = watcher.watching_player();
        let rest = stream::try_unfold(Box::new(watcher), |mut watcher| async {
            Ok(watcher.next().await?.map(|frame| (frame, watcher)))
        });
        let mut frames = call.stream(permit, first, rest);
        if let Some(player) = player.clone() {
            frames = frames.inspect_err(move |_| player.cut_short()).boxed();
        }
        Ok(Watch {
            game: id,
            frames,
            heartbeat,
            player,
        })
    }
}

fn parse_resume(request: &WatchGameRequest) -> Parsed<Option<Resume>> {
    let after_tag = Tag::new(request.after_tag);
    if request.after_version.is_none() && after_tag.is_some() {
        return Err(InvalidField::new("after_tag", "needs after_version"));
    }
    Ok(request.after_version.map(|after_version| Resume {
        after_version,
        after_tag,
    }))
}

fn parse_heartbeat(heartbeat: prost_types::Duration) -> Parsed<Duration> {
    api::parse_duration("heartbeat", heartbeat, SHORTEST_HEARTBEAT..=DAY)
}
