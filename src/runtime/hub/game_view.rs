//! The latest that a replica has heard of one game. It may be stale, and after a failover it may
//! hold commits that Redis has lost.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use crate::codec::api::Frame;
use crate::codec::stored::{Heard, Notice, Storage};
use crate::runtime::{Shared, Snapshot};
use crate::table::{Attendance, Change, Event, Game, Head, Outcome, Signal, State, Time};

/// A watcher that is further behind reads the log.
const UPDATES_KEPT: usize = 4;
/// A burst from each of four seats. A watcher that is further behind misses some.
const SIGNALS_KEPT: usize = 12;

#[derive(Default)]
pub(in crate::runtime) struct GameView {
    /// Counts what was heard, so that a watcher can tell what came after its last read of the log.
    serial: u64,
    /// `None` if the game is gone or unreadable.
    head: Option<Head>,
    /// Newest first, each with the serial that it came under.
    recent: VecDeque<(u64, Arc<Update>)>,
    /// A commit that this replica has sent, with its notice, which then need not be read.
    expected: Option<(Vec<u8>, Arc<Update>)>,
    pub attendance: HeardAttendance,
    pub signals: HeardSignals,
}

#[derive(Default)]
pub(in crate::runtime) struct HeardSignals {
    pub count: usize,
    /// Oldest first.
    latest: Vec<Signal>,
}

impl HeardSignals {
    fn hear(&mut self, signal: Signal) {
        self.count += 1;
        if self.latest.len() == SIGNALS_KEPT {
            self.latest.remove(0);
        }
        self.latest.push(signal);
    }

    /// Those that have come since it had that count.
    pub fn since(&self, count: usize) -> &[Signal] {
        &self.latest[self.latest.len().saturating_sub(self.count - count)..]
    }
}

/// The latest attendance that a replica has heard of. Like the rest of its view, it may be stale.
#[derive(Default)]
pub(in crate::runtime) struct HeardAttendance {
    pub serial: u64,
    /// `None` if the game has none yet.
    pub latest: Option<Arc<Attendance>>,
    /// The serial at which it last went backwards, by a late answer or by a failover.
    pub set_back: u64,
}

impl HeardAttendance {
    pub(super) fn hear(&mut self, attendance: Option<Arc<Attendance>>) {
        let revision = |of: &Option<Arc<Attendance>>| of.as_ref().map(|of| of.revision);
        self.serial += 1;
        if revision(&attendance) <= revision(&self.latest) && attendance != self.latest {
            self.set_back = self.serial;
        }
        self.latest = attendance;
    }
}

/// What a watcher should do next.
pub(in crate::runtime) enum Next<Commit = Arc<Update>> {
    Send(Commit),
    ReadLog,
    Wait,
}

impl GameView {
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// A commit is reported both by its own replica and by pub/sub. False for the second report.
    pub(super) fn add(&mut self, update: Arc<Update>) -> bool {
        let is_new = !self.recent.iter().any(|(_, it)| it.head == update.head);
        if is_new {
            self.set_head(Some(update.head));
            self.recent.truncate(UPDATES_KEPT - 1);
            self.recent.push_front((self.serial, update));
        }
        is_new
    }

    pub(super) fn expect(&mut self, notice: &[u8], update: Arc<Update>) {
        self.expected = Some((notice.into(), update));
    }

    /// `None` if the notice cannot be read. Otherwise, whether it was news.
    pub(super) fn hear(&mut self, notice: &[u8]) -> Option<bool> {
        if let Some((_, update)) = self.expected.take_if(|(expected, _)| expected == notice) {
            return Some(self.add(update));
        }
        Some(match Heard::read(notice).ok()? {
            Heard::Commit(notice) => self.add(Update::heard(notice).into()),
            Heard::Attendance(heard) => {
                self.attendance.hear(Some(heard.into()));
                true
            }
            Heard::Signal(signal) => {
                self.signals.hear(signal);
                true
            }
        })
    }

    pub(super) fn set_head(&mut self, head: Option<Head>) {
        self.serial += 1;
        self.head = head;
    }

    /// For a watcher that has sent the event `at`, and began its last read of the log at
    /// `read_serial`. A commit that was heard of before that read, and was not in it, has been lost.
    pub fn next(&self, at: Head, read_serial: u64) -> Next {
        let heard_since = self
            .recent
            .iter()
            .filter(|(serial, _)| *serial > read_serial);
        let mut heard_since = heard_since.map(|(_, update)| update);
        match heard_since.find(|update| update.after == at) {
            Some(update) if self.leads_to_head(update.head) => Next::Send(update.clone()),
            Some(_) => Next::ReadLog,
            None if self.serial == read_serial || self.head == Some(at) => Next::Wait,
            None => Next::ReadLog,
        }
    }

    /// Like [`GameView::next`], for a follower, who skips to the newest commit.
    pub fn newest(&self, at: Head, read_serial: u64) -> Next {
        let mut next = self.next(at, read_serial);
        while let Next::Send(update) = &next
            && let later @ Next::Send(_) = self.next(update.head, read_serial)
        {
            next = later;
        }
        next
    }

    /// Whether the recent commits form a line from there to the latest known head.
    fn leads_to_head(&self, from: Head) -> bool {
        let step_back = |head: &Head| {
            let commit = self.recent.iter().find(|(_, update)| update.head == *head);
            commit.map(|(_, update)| update.after)
        };
        std::iter::successors(self.head, step_back).any(|head| head == from)
    }
}

/// One commit.
pub(in crate::runtime) struct Update {
    after: Head,
    pub head: Head,
    /// `None` for a commit of this replica's, whose message is built at once.
    notice: Option<Notice>,
    message: OnceLock<Option<Message>>,
}

#[derive(Clone)]
pub(in crate::runtime) struct Message {
    pub frame: Frame,
    pub outcome: Option<Outcome>,
    /// Only if the game tracks presence, or has had a seat replaced.
    pub state: Option<Arc<State>>,
}

impl Update {
    fn heard(notice: Notice) -> Update {
        Update {
            after: notice.after,
            head: notice.head,
            notice: Some(notice),
            message: OnceLock::new(),
        }
    }

    pub fn committed(after: Head, committed: &Snapshot, events: &[Event]) -> Update {
        Update {
            after,
            head: committed.state.head,
            notice: None,
            message: message(committed, events, committed.now).into(),
        }
    }

    /// If it has been built.
    pub fn frame(&self) -> Option<&Frame> {
        Some(&self.message.get()?.as_ref()?.frame)
    }

    /// The first watcher to ask builds it, and remembers its state. `None` if it is unreadable, or too long
    /// for one frame.
    pub fn message(&self, game: &Arc<Game>, earlier: &Storage, shared: &Shared) -> Option<Message> {
        let build = || {
            let notice = self.notice.as_ref()?;
            let Change { state, events } = notice.change(game).ok()?;
            let storage = notice.storage(earlier, &state);
            let heard = Snapshot::new(game.clone(), state, storage, events.last()?.time);
            shared.recent.remember(&heard);
            message(&heard, &events, shared.store.now())
        };
        self.message.get_or_init(build).clone()
    }
}

fn message(
    Snapshot { game, state, .. }: &Snapshot,
    events: &[Event],
    now: Time,
) -> Option<Message> {
    let fits = events.len() <= Frame::MOST_EVENTS as usize;
    let is_state_needed = game.tracks_presence() || !state.replacements.is_empty();
    fits.then(|| Message {
        frame: Frame::new(state.lineup(game), false, events, now),
        outcome: state.outcome(),
        state: is_state_needed.then(|| state.clone()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Tag;

    /// The tens are the version, and the whole number is the tag.
    fn head(name: u32) -> Head {
        Head {
            version: name / 10,
            tag: Tag::new(name).unwrap(),
        }
    }

    fn hear(view: &mut GameView, after: u32, name: u32) {
        let (after, head) = (head(after), head(name));
        view.add(Arc::new(Update {
            after,
            head,
            notice: None,
            message: OnceLock::new(),
        }));
    }

    fn next(view: &GameView, at: u32, read_serial: u64) -> String {
        match view.next(head(at), read_serial) {
            Next::Send(update) => format!("send {}", update.head.tag),
            Next::ReadLog => "read".into(),
            Next::Wait => "wait".into(),
        }
    }

    #[test]
    fn commits_in_a_line_are_sent_one_by_one_and_a_gap_is_read() {
        let view = &mut GameView::default();
        hear(view, 20, 30);
        hear(view, 30, 40);
        let steps = [10, 20, 30, 40].map(|at| next(view, at, 0));
        assert_eq!(steps, ["read", "send 30", "send 40", "wait"]);
    }

    #[test]
    fn a_commit_that_a_later_read_did_not_find_is_never_sent() {
        let view = &mut GameView::default();
        hear(view, 10, 20);
        assert_eq!(next(view, 10, view.serial()), "wait");
    }

    #[test]
    fn a_commit_off_the_line_to_the_latest_head_is_not_sent_to_a_slow_watcher() {
        let view = &mut GameView::default();
        hear(view, 10, 20);
        view.set_head(Some(head(10)));
        assert_eq!(next(view, 10, 0), "read");
        hear(view, 21, 31);
        assert_eq!(next(view, 10, 0), "read");
        hear(view, 10, 22);
        assert_eq!(next(view, 10, 0), "send 22");
    }
}
