//! The one path by which a game's attendance changes: load it, edit it, and write unless it or the
//! game has changed meanwhile. The game's news and its next check follow in the same write.

use std::sync::Arc;

use crate::codec::stored::{self, Heard};
use crate::runtime::rota::Rota;
use crate::runtime::{Failure, Snapshot, traced};
use crate::store::{Entry, Guest, Noted, Rewrite, Store};
use crate::table::{Absence, Attendance, GameId, HostId};

/// Lost races before an edit gives up.
pub(super) const ATTEMPTS: usize = 16;

/// A game and its attendance, as one read found them.
pub(in crate::runtime) struct Roll {
    pub snapshot: Snapshot,
    pub attendance: Attendance,
    /// The attendance as it is stored.
    pub record: Vec<u8>,
}

impl Roll {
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

pub(crate) struct Register {
    store: Arc<dyn Store>,
    rota: Arc<Rota>,
}

impl Register {
    pub(in crate::runtime) fn new(store: Arc<dyn Store>, rota: Arc<Rota>) -> Arc<Register> {
        Arc::new(Register { store, rota })
    }

    /// `None` unless the game is running and tracks presence.
    pub async fn absences(&self, of: &Snapshot) -> Result<Option<Vec<Absence>>, Failure> {
        if !of.game.tracks_presence() || of.state.has_ended() {
            return Ok(None);
        }
        let roll = Box::pin(self.load_entry(&Entry::of(&of.game))).await?;
        Ok(roll.map(|roll| roll.attendance.absences(of.lineup(), roll.snapshot.now)))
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
        let Roll {
            snapshot,
            attendance,
            ..
        } = self.load(&of.game.id).await?;
        Ok(attendance.is_table_empty(snapshot.lineup(), snapshot.now))
    }

    pub(super) async fn load(&self, id: &GameId) -> Result<Roll, Failure> {
        let loaded = traced("load_attended", self.store.load_attended(id)).await?;
        Ok(Roll {
            snapshot: Snapshot::read(loaded.records, loaded.now)?,
            attendance: stored::read_attendance(&loaded.attendance)?,
            record: loaded.attendance,
        })
    }

    /// `None` if the game has gone, even if another has its id.
    pub(in crate::runtime) async fn load_entry(
        &self,
        entry: &Entry,
    ) -> Result<Option<Roll>, Failure> {
        self.load_by_uid(&entry.id, entry.uid).await
    }

    pub(in crate::runtime) async fn load_by_uid(
        &self,
        id: &GameId,
        uid: uuid::Uuid,
    ) -> Result<Option<Roll>, Failure> {
        match self.load(id).await {
            Err(Failure::GameNotFound) => Ok(None),
            found => Ok(Some(found?).filter(|roll| roll.snapshot.game.uid == uid)),
        }
    }

    /// A write that comes between does the same, so one try is enough.
    pub(in crate::runtime) async fn post_news(&self, id: &GameId) -> Result<(), Failure> {
        let roll = self.load(id).await?;
        let mut attendance = roll.attendance_to_edit();
        self.save(&roll, &mut attendance, None).await.map(drop)
    }

    /// Changes what the game's attendance says of one host.
    pub(super) async fn edit(
        &self,
        entry: &Entry,
        (host, guest): (HostId, Guest),
        edit: impl Fn(&mut Attendance, &Snapshot),
    ) -> Result<Edited, Failure> {
        for _ in 0..ATTEMPTS {
            let roll = match self.load_entry(entry).await {
                Ok(Some(roll)) => roll,
                Ok(None) | Err(Failure::Unreadable(_)) => {
                    self.store.forget_guest(host, entry).await?;
                    return Ok(Edited::Gone);
                }
                Err(failure) => return Err(failure),
            };
            let (mut attendance, game) = (roll.attendance_to_edit(), &roll.snapshot);
            attendance.note_streams(game.lineup(), game.now, |attendance| edit(attendance, game));
            self.confirm_other_hosts(&roll, &mut attendance).await?;
            match self
                .save(&roll, &mut attendance, Some((host, guest)))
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
    async fn confirm_other_hosts(
        &self,
        roll: &Roll,
        attendance: &mut Attendance,
    ) -> Result<(), Failure> {
        let entry = Entry::of(&roll.snapshot.game);
        for (before, player) in roll.attendance.people.iter().zip(&mut attendance.people) {
            if player.hosts.len() >= before.hosts.len() {
                continue;
            }
            for host in player.hosts.clone() {
                if !self.store.is_guest(host, &entry).await? {
                    player.depart(host, roll.snapshot.now, 0);
                }
            }
        }
        Ok(())
    }

    /// Writes `attendance` in place of the roll's, once it has brought its news up to date.
    pub(super) async fn save(
        &self,
        roll: &Roll,
        attendance: &mut Attendance,
        guest: Option<(HostId, Guest)>,
    ) -> Result<Noted, Failure> {
        let Snapshot {
            game, state, now, ..
        } = &roll.snapshot;
        let mail = attendance.sort_mail(state.lineup(game), *now);
        // A host's write always counts, so that an earlier one that was given up on cannot land after it.
        let is_rewritten = guest.is_some() || *attendance != roll.attendance;
        let record = if is_rewritten {
            attendance.revision += 1;
            attendance.time = *now;
            stored::write_attendance(attendance)
        } else {
            roll.record.clone()
        };
        let is_shown = attendance.people != roll.attendance.people && !state.has_ended();
        let notice = is_shown.then(|| Heard::write_attendance(&record));
        let next_check = attendance.next_check(state.lineup(game), *now);
        let rewrite = Rewrite {
            entry: &Entry::of(game),
            format: roll.snapshot.storage.format(),
            head: state.head,
            old: &roll.record,
            new: &record,
            notice: &notice.unwrap_or_default(),
            next_check,
            guest,
            mail: &mail,
        };
        let noted = traced("attend", self.store.rewrite_attendance(rewrite)).await?;
        if let (Noted::Done, Some(check)) = (noted, next_check) {
            let partition = || self.store.partition_of(&game.id);
            self.rota.expect_deadline(partition, check.since(*now));
        }
        Ok(noted)
    }
}
