//! The one path by which a game's attendance changes: load it, edit it, and write unless it or the
//! game has changed meanwhile. The game's news and its next check follow in the same write.

use std::sync::Arc;

use crate::codec::stored::{self, Heard};
use crate::runtime::sweep_schedule::SweepSchedule;
use crate::runtime::{Failure, Snapshot, traced};
use crate::store::{Entry, Guest, Noted, Rewrite, Store};
use crate::table::{Absence, Attendance, GameId, LeaseId};

/// Lost races before an edit gives up.
pub(super) const ATTEMPTS: usize = 16;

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
    pub(in crate::runtime) fn new(
        store: Arc<dyn Store>,
        schedule: Arc<SweepSchedule>,
    ) -> Arc<Attendances> {
        Arc::new(Attendances { store, schedule })
    }

    /// `None` unless the game is running and tracks presence.
    pub async fn absences(&self, of: &Snapshot) -> Result<Option<Vec<Absence>>, Failure> {
        if !of.game.tracks_presence() || of.state.has_ended() {
            return Ok(None);
        }
        let attended = Box::pin(self.load_entry(&Entry::of(&of.game))).await?;
        Ok(attended.map(|attended| {
            attended
                .attendance
                .absences(of.lineup(), attended.snapshot.now)
        }))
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
        let AttendedGame {
            snapshot,
            attendance,
            ..
        } = self.load(&of.game.id).await?;
        Ok(attendance.is_table_empty(snapshot.lineup(), snapshot.now))
    }

    pub(super) async fn load(&self, id: &GameId) -> Result<AttendedGame, Failure> {
        let loaded = traced("load_attended", self.store.load_attended(id)).await?;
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
        self.save(&attended, &mut attendance, None).await.map(drop)
    }

    /// Changes what the game's attendance says of one host.
    pub(super) async fn edit(
        &self,
        entry: &Entry,
        (lease, guest): (LeaseId, Guest),
        edit: impl Fn(&mut Attendance, &Snapshot),
    ) -> Result<Edited, Failure> {
        for _ in 0..ATTEMPTS {
            let attended = match self.load_entry(entry).await {
                Ok(Some(attended)) => attended,
                Ok(None) | Err(Failure::Unreadable(_)) => {
                    self.store.forget_guest(lease, entry).await?;
                    return Ok(Edited::Gone);
                }
                Err(failure) => return Err(failure),
            };
            let (mut attendance, game) = (attended.attendance_to_edit(), &attended.snapshot);
            attendance.note_streams(game.lineup(), game.now, |attendance| edit(attendance, game));
            self.confirm_other_leases(&attended, &mut attendance)
                .await?;
            match self
                .save(&attended, &mut attendance, Some((lease, guest)))
                .await?
            {
                Noted::Done => return Ok(Edited::Done(attendance.into())),
                Noted::Lapsed => return Ok(Edited::Lapsed),
                Noted::Conflict => {}
            }
        }
        Err(Failure::CONTENDED)
    }

    /// For a player who has left one host and seems to have another. A replica that cannot read a game,
    /// as when it is too new, drops it and cannot note that its players have gone.
    async fn confirm_other_leases(
        &self,
        attended: &AttendedGame,
        attendance: &mut Attendance,
    ) -> Result<(), Failure> {
        let entry = Entry::of(&attended.snapshot.game);
        for (before, player) in attended
            .attendance
            .people
            .iter()
            .zip(&mut attendance.people)
        {
            if player.leases.len() >= before.leases.len() {
                continue;
            }
            for lease in player.leases.clone() {
                if !self.store.is_guest(lease, &entry).await? {
                    player.depart(lease, attended.snapshot.now, 0);
                }
            }
        }
        Ok(())
    }

    /// Writes `attendance` in place of the attended's, once it has brought its news up to date.
    pub(super) async fn save(
        &self,
        attended: &AttendedGame,
        attendance: &mut Attendance,
        guest: Option<(LeaseId, Guest)>,
    ) -> Result<Noted, Failure> {
        let Snapshot {
            game, state, now, ..
        } = &attended.snapshot;
        let mail = attendance.update_notifications(state.lineup(game), *now);
        // A host's write always counts, so that an earlier one that was given up on cannot land after it.
        let is_rewritten = guest.is_some() || *attendance != attended.attendance;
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
        let rewrite = Rewrite {
            entry: &Entry::of(game),
            format: attended.snapshot.storage.format(),
            head: state.head,
            old: &attended.record,
            new: &record,
            notice: &notice.unwrap_or_default(),
            next_check,
            guest,
            mail: &mail,
        };
        let noted = traced("attend", self.store.rewrite_attendance(rewrite)).await?;
        if let (Noted::Done, Some(check)) = (noted, next_check) {
            let partition = || self.store.partition_of(&game.id);
            self.schedule.expect_deadline(partition, check.since(*now));
        }
        Ok(noted)
    }
}
