//! Passes a player's signal to the game's streams, by pub/sub alone.

use std::num::NonZeroU16;

use super::Streams;
use crate::codec::stored::Heard;
use crate::runtime::Failure;
use crate::table::{GameId, PlayerId, Signal};
use crate::vocabulary::Refusal;

impl Streams {
    pub async fn send_signal(
        &self,
        id: &GameId,
        player: &PlayerId,
        code: NonZeroU16,
    ) -> Result<(), Failure> {
        let game = self.shared.reader.get(id, Some(player)).await?;
        let seat = game.lineup().seat_of(player).ok_or(Failure::NotSeated)?;
        if game.state.has_ended() {
            return Err(Refusal::GameOver.into());
        }
        let notice = Heard::write_signal(Signal { seat, code });
        match self.shared.store.send_signal(id, seat, &notice).await? {
            true => Ok(()),
            false => Err(Failure::TooManySignals),
        }
    }
}
