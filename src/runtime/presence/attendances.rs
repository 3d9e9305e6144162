//! The one path by which a game's attendance changes: load it, edit it, and write unless it or the
//! game has changed meanwhile. The game's notifications and its next check follow in the same write.

use std::sync::Arc;

use super::open_streams::PendingWrite;
use super::trail::comings_and_goings;
use crate::codec::stored::{self, Heard};
use crate::runtime::jobs::SweepSchedule;
use crate::runtime::{ATTEMPTS, Failure, Snapshot, traced};
use crate::store::{
    AttendanceWrite, AttendanceWritten, Entry, JobKind, LeaseUse, NotificationId, QueueChange,
    QueueEdit, Store,
};
use crate::table::{Absence, Attendance, GameId, LeaseId, NotificationChanges, Time, TrailEntry};

/// A game and its attendance, as one read found them.
pub(in crate::runtime) struct AttendedGame {
    pub snapshot: Snapshot,
    pub attendance: Attendance,
    /// The attendance as it is stored.
    pub record: Vec<u8>,
}

impl AttendedGame {
    pub(super) fn attendance_to_edit(&self) -> Attendance {
        let mut attendance = self.attendance.clone();
        attendance.set_clock_back(self.snapshot.now);
        attendance
    }
}

pub(super) enum Edited {
    Done(Arc<Attendance>),
    /// The game has gone, or cannot be read.
    Gone,
    Lapsed,
}

pub(crate) struct Attendances {
    store: Arc<dyn Store>,
    schedule: Arc<SweepSchedule>,
}

impl Attendances {
    pub(in crate::runtime) fn new(store: Arc<dyn Store>, schedule: Arc<SweepSchedule>) -> Self {
        Attendances { store, schedule }
    }

    /// `None` unless the game is running and tracks presence.
    pub async fn absences(&self, of: &Snapshot) -> Result<Option<Vec<Absence>>, Failure> {
        if !of.game.tracks_presence() || of.state.has_ended() {
            return Ok(None);
        }
        let attended = Box::pin(self.load_entry(&Entry::of(&of.game))).await?;
        Ok(attended.map(|it| it.attendance.absences(of.lineup(), it.snapshot.now)))
    }

    /// Whether it is the turn of a stand-in, who waits because nobody is at the table.
    pub(in crate::runtime) async fn holds_stand_in(
        &self,
        of: &Snapshot,
        seat: u8,
    ) -> Result<bool, Failure> {
        if of.lineup().stand_in_for(seat).is_none() {
            return Ok(false);
        }
        let attended = self.load(&of.game.id).await?;
        let game = &attended.snapshot;
        Ok(attended.attendance.is_table_empty(game.lineup(), game.now))
    }

    pub(super) async fn load(&self, id: &GameId) -> Result<AttendedGame, Failure> {
        let loaded = traced("load", self.store.load(id, None)).await?;
        Ok(AttendedGame {
            snapshot: Snapshot::read(loaded.records, loaded.now)?,
            attendance: stored::read_attendance(&loaded.attendance)?,
            record: loaded.attendance,
        })
    }

    /// `None` if the game has gone, even if another has its id.
    pub(in crate::runtime) async fn load_entry(
        &self,
        entry: &Entry,
    ) -> Result<Option<AttendedGame>, Failure> {
        self.load_by_uid(&entry.id, entry.uid).await
    }

    pub(in crate::runtime) async fn load_by_uid(
        &self,
        id: &GameId,
        uid: uuid::Uuid,
    ) -> Result<Option<AttendedGame>, Failure> {
        match self.load(id).await {
            Err(Failure::GameNotFound) => Ok(None),
            found => Ok(Some(found?).filter(|attended| attended.snapshot.game.uid == uid)),
        }
    }

    /// A write that comes between does the same, so one try is enough.
    pub(in crate::runtime) async fn post_notifications(&self, id: &GameId) -> Result<(), Failure> {
        let attended = self.load(id).await?;
        let mut attendance = attended.attendance_to_edit();
        self.save(&attended, &mut attendance, None, &[])
            .await
            .map(drop)
    }

    /// Changes what the game's attendance says of one lease. `own` is given if the lease is this replica's.
    pub(super) async fn edit(
        &self,
        entry: &Entry,
        (lease, lease_use): (LeaseId, LeaseUse),
        own: Option<&PendingWrite>,
        edit: impl Fn(&mut Attendance, &Snapshot),
    ) -> Result<Edited, Failure> {
        for _ in 0..ATTEMPTS {
            let attended = match self.load_entry(entry).await {
                Ok(Some(attended)) => attended,
                Ok(None) | Err(Failure::Unreadable(_)) => {
                    self.store.forget_game_under(lease, entry).await?;
                    return Ok(Edited::Gone);
                }
                Err(failure) => return Err(failure),
            };
            let (mut attendance, game) = (attended.attendance_to_edit(), &attended.snapshot);
            attendance.note_streams(game.lineup(), game.now, |attendance| edit(attendance, game));
            self.confirm_other_leases(&attended, &mut attendance)
                .await?;
            let trail = comings_and_goings(game, [&attended.attendance, &attendance], own);
            let saved = self.save(&attended, &mut attendance, Some((lease, lease_use)), &trail);
            match saved.await? {
                AttendanceWritten::Done => return Ok(Edited::Done(attendance.into())),
                AttendanceWritten::Lapsed => return Ok(Edited::Lapsed),
                AttendanceWritten::Conflict => {}
            }
        }
        Err(Failure::CONTENDED)
    }

    /// For a player who has left one replica and seems to be on another. A replica that cannot read a game,
    /// as when it is too new, drops it and cannot note that its players have gone.
    async fn confirm_other_leases(
        &self,
        attended: &AttendedGame,
        attendance: &mut Attendance,
    ) -> Result<(), Failure> {
        let entry = Entry::of(&attended.snapshot.game);
        let partition = self.store.partition_of(&entry.id);
        let people_before = &attended.attendance.people;
        for (before, player) in people_before.iter().zip(&mut attendance.people) {
            if player.leases.len() >= before.leases.len() {
                continue;
            }
            for lease in player.leases.clone() {
                let games = self.store.games_under(partition, lease, Some(&entry), 1);
                if games.await?.first() != Some(&entry) {
                    player.depart(lease, attended.snapshot.now, 0);
                }
            }
        }
        Ok(())
    }

    /// Writes `attendance` in place of the one that was read, once it has brought its notifications up to date.
    pub(super) async fn save(
        &self,
        attended: &AttendedGame,
        attendance: &mut Attendance,
        lease: Option<(LeaseId, LeaseUse)>,
        trail: &[TrailEntry],
    ) -> Result<AttendanceWritten, Failure> {
        let Snapshot {
            game, state, now, ..
        } = &attended.snapshot;
        let notifications = attendance.update_notifications(state.lineup(game), *now);
        // A write under a lease always counts, so that an earlier one that was given up on cannot land after it.
        let is_rewritten = lease.is_some() || *attendance != attended.attendance;
        let record = if is_rewritten {
            attendance.revision += 1;
            attendance.time = *now;
            stored::write_attendance(attendance)
        } else {
            attended.record.clone()
        };
        let is_shown = attendance.people != attended.attendance.people && !state.has_ended();
        let notice = is_shown.then(|| Heard::write_attendance(&record));
        let next_check = attendance.next_check(state.lineup(game), *now);
        let edits = queue_edits(&attended.snapshot, next_check, &notifications);
        let write = AttendanceWrite {
            entry: &Entry::of(game),
            head: state.head,
            old: &attended.record,
            new: &record,
            notice: notice.as_deref(),
            edits: &edits,
            lease,
            trail: &stored::write_trail(trail),
        };
        let written = traced("attend", self.store.write_attendance(write)).await?;
        if written == AttendanceWritten::Done {
            let partition = || self.store.partition_of(&game.id);
            self.schedule.expect(partition, &edits, *now);
        }
        Ok(written)
    }
}

fn queue_edits(
    of: &Snapshot,
    next_check: Option<Time>,
    NotificationChanges { posted, withdrawn }: &NotificationChanges,
) -> Vec<QueueEdit> {
    let check = next_check.map_or(QueueChange::Remove, QueueChange::Add);
    let (entry, queue) = (Entry::of(&of.game), JobKind::Notification.queue());
    let edit = |key, change| queue.edit(&NotificationId::new(&entry, key), change);
    let mut edits = vec![of.checks_queue().edit(&of.game.id, check)];
    edits.extend(
        posted
            .iter()
            .map(|it| edit(it.key, QueueChange::Add(it.due))),
    );
    edits.extend(withdrawn.iter().map(|&key| edit(key, QueueChange::Remove)));
    edits
}
