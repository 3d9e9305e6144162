//! Who a stream shows as absent. That follows from the game's attendance, its state and the time.

use std::sync::Arc;

use crate::runtime::hub::HeardAttendance;
use crate::table::{Absence, Attendance, Game, State, Time};

pub(super) struct ShownPresence {
    attendance: Arc<Attendance>,
    pub state: Arc<State>,
    /// What was heard up to this serial has been taken into account.
    serial: u64,
    /// Only the store can tell which attendance is right.
    pub is_in_doubt: bool,
    shown: Option<Vec<Absence>>,
}

impl ShownPresence {
    /// `serial` is from before the attendance was read.
    pub fn new(attendance: Arc<Attendance>, serial: u64, state: Arc<State>) -> ShownPresence {
        ShownPresence {
            attendance,
            state,
            serial,
            is_in_doubt: false,
            shown: None,
        }
    }

    pub fn hear(&mut self, heard: &HeardAttendance) {
        let serial = std::mem::replace(&mut self.serial, heard.serial);
        if serial == heard.serial {
            return;
        }
        self.is_in_doubt |= heard.set_back > serial;
        match &heard.latest {
            Some(latest) if latest.revision > self.attendance.revision => {
                self.attendance = latest.clone();
            }
            Some(latest) => self.is_in_doubt |= latest.people != self.attendance.people,
            None => self.is_in_doubt |= self.attendance.revision > 0,
        }
    }

    pub fn read(&mut self, attendance: Attendance) {
        (self.attendance, self.is_in_doubt) = (attendance.into(), false);
    }

    /// The absences, if the stream has yet to show them as they are.
    pub fn change(&mut self, game: &Game, now: Time) -> Option<&[Absence]> {
        let absences = self.attendance.absences(self.state.lineup(game), now);
        if self.shown.as_ref() == Some(&absences) {
            return None;
        }
        Some(self.shown.insert(absences))
    }

    pub fn next_change(&self, game: &Game, now: Time) -> Option<Time> {
        self.attendance.next_absence(self.state.lineup(game), now)
    }
}
