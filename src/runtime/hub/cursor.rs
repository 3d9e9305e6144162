//! One stream's place in one game.

use std::sync::Arc;

use super::game_view::{GameView, Message, Next};
use super::topics::Listening;
use crate::codec::stored::Storage;
use crate::runtime::{Shared, Snapshot};
use crate::table::{Game, Head};

pub(in crate::runtime) struct Cursor {
    pub listening: Listening<GameView>,
    pub game: Arc<Game>,
    /// Of the last event sent.
    pub at: Head,
    /// As the first read found it.
    storage: Storage,
    /// What the hub heard up to this serial is no newer than the last read.
    read_serial: u64,
}

impl Cursor {
    /// `read_serial` is the view's from before the game was read.
    pub fn new(listening: Listening<GameView>, read_serial: u64, found: &Snapshot) -> Cursor {
        Cursor {
            listening,
            game: found.game.clone(),
            at: found.state.head,
            storage: found.storage.clone(),
            read_serial,
        }
    }

    /// Comes before a read of the store, so that a notice from during the read wakes the stream again.
    pub fn begin_read(&mut self) {
        self.read_serial = self.listening.view.borrow_and_update().serial();
    }

    /// `choose` is [`GameView::next`] or [`GameView::newest`].
    pub fn next(
        &mut self,
        shared: &Shared,
        choose: fn(&GameView, Head, u64) -> Next,
    ) -> Next<(Head, Message)> {
        let view = &mut self.listening.view;
        let next = choose(&view.borrow_and_update(), self.at, self.read_serial);
        // A notice goes out before its commit is replicated, so an ending comes from the reader.
        let awaits_replicas =
            |ending: &Option<_>| ending.is_some() && shared.store.waits_for_replicas();
        match next {
            Next::Wait => Next::Wait,
            Next::Send(update)
                if let Some(message) = update.message(&self.game, &self.storage, shared)
                    && !awaits_replicas(&message.outcome) =>
            {
                Next::Send((update.head, message))
            }
            Next::Send(_) | Next::ReadLog => Next::ReadLog,
        }
    }
}
