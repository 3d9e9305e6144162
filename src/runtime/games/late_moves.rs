//! Notes in a game's trail that a throw or move came too late.

use super::Games;
use crate::codec::stored;
use crate::table::{GameId, PlayerId, TooLate, TrailEntry, TrailKind};
use crate::vocabulary::Refusal;

impl Games {
    /// The player's answer is the same whether or not this succeeds.
    pub(super) async fn note_if_too_late(
        &self,
        id: &GameId,
        player: &PlayerId,
        refusal: &Refusal,
    ) -> Option<()> {
        let kind = TrailKind::Refused(TooLate::of(refusal)?);
        let game = self.shared.reader.load(id).await.ok()?;
        let (seat, time) = (game.lineup().seat_of(player)?, game.now);
        let latest = game.lineup().notes_refusals_until(seat)?;
        let entry = stored::write_trail(&[TrailEntry { time, seat, kind }]);
        self.store.add_to_trail(id, &entry, latest).await.ok()
    }
}
