//! A damaged record is refused, or else all that the service does with it works.

use std::collections::BTreeMap;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{kinds, random_games};
use crate::codec::api;
use crate::codec::stored::*;
use crate::table::{self, Action, Command, Context, Game, Head, State, Tag, Time};
use crate::testing::Sitting;
use crate::vocabulary::Edition;
use crate::vocabulary::stored::Read;

struct Vandal {
    rng: StdRng,
    /// For each kind of record, how many damaged ones were refused, and how many were read.
    tally: BTreeMap<&'static str, [usize; 2]>,
}

impl Vandal {
    fn read<T>(
        &mut self,
        what: &'static str,
        whole: Vec<u8>,
        read: impl Fn(&[u8]) -> Read<T>,
    ) -> Option<T> {
        assert!(read(&whole).is_ok(), "a whole {what} is readable");
        let bytes = self.damage(whole.clone());
        let found = read(&bytes).ok();
        if bytes != whole {
            self.tally.entry(what).or_default()[usize::from(found.is_some())] += 1;
        }
        found
    }

    fn damage(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        let rng = &mut self.rng;
        for _ in 0..rng.random_range(1..3) {
            let at = rng.random_range(0..bytes.len());
            match rng.random_range(0..5) {
                0 => bytes.truncate(at + 1),
                1 => bytes.insert(at, rng.random()),
                2 => bytes[at] = rng.random_range(0..8),
                3 => bytes = (0..=at).map(|_| rng.random()).collect(),
                _ => bytes[at] = rng.random(),
            }
        }
        bytes
    }

    fn try_every_record(
        &mut self,
        Sitting {
            game, state, log, ..
        }: &Sitting,
    ) {
        let (storage, head, last) = (
            Storage::new(game),
            state.head,
            write_event(log.last().unwrap()),
        );
        if let Some(event) = self.read("event", last.clone(), |bytes| {
            read_event(bytes, game.kind(), head)
        }) {
            api::event(state.lineup(game), &event);
        }
        let before = Head {
            version: head.version - 1,
            ..head
        };
        let notice = Notice::write(
            storage.format(),
            before,
            head.tag,
            &write_state(state),
            &[last],
        );
        let read_notice = |bytes: &[u8]| match Heard::read(bytes)? {
            Heard::Commit(notice) => notice.change(game).map(Some),
            Heard::Attendance(_) | Heard::Signal(_) => Ok(None),
        };
        if let Some(Some(change)) = self.read("notice", notice, read_notice) {
            api::Frame::new(change.state.lineup(game), false, &change.events, Time(0));
        }
        self.read(
            "receipt",
            Receipt::new(&Command::Abort, 1, 1).write(),
            Receipt::read,
        );

        if let Some(game) = self.read("game", write_game(game), read_game) {
            api::game(&game);
            if let Ok(state) = read_state(&write_state(state), &game, head) {
                show_and_play_on(&game, &state);
            }
        }
        if let Some(state) = self.read("state", write_state(state), |bytes| {
            read_state(bytes, game, head)
        }) {
            show_and_play_on(game, &state);
        }
    }
}

fn show_and_play_on(game: &Game, state: &State) {
    api::state(game, state);
    let context = Context {
        now: Time(u64::MAX),
        tag: Tag::MAX,
        pace: Default::default(),
        edition: Edition::Current,
        shown_throws: &[],
    };
    let resign = Command::Seat {
        seat: 1,
        is_bots: false,
        think_time: None,
        action: Action::Resign,
        expected: None,
    };
    let resigned = table::apply(game, state, &resign, context);
    let lineup = state.lineup(game);
    let is_seated = lineup.players_seats().any(|seat| seat == 1);
    assert_eq!(resigned.is_ok(), is_seated && !state.has_ended());
    let timed_out = table::expire(game, state, &[], context, |moves| moves.first().copied());
    assert_eq!(
        timed_out.is_some(),
        lineup.players_turn().is_some() || state.pause.is_some()
    );
}

#[test]
fn a_damaged_record_is_refused_or_can_be_shown_and_played_on() {
    for kind in kinds() {
        let mut vandal = Vandal {
            rng: StdRng::seed_from_u64(4),
            tally: BTreeMap::new(),
        };
        for ended in random_games(kind, 100, |table| vandal.try_every_record(table)) {
            let result =
                Storage::new(&ended.game).write_result(ended.lineup(), &ended.outcome(), None);
            for _ in 0..20 {
                if let Some(GameResult { game, outcome, .. }) =
                    vandal.read("result", result.clone(), read_result)
                {
                    api::game(&game);
                    api::outcome(&game, &outcome);
                }
            }
        }
        let has_gone_both_ways = |counts: &[usize; 2]| counts.iter().all(|&count| count >= 20);
        assert_eq!(vandal.tally.len(), 6);
        assert!(
            vandal.tally.values().all(has_gone_both_ways),
            "{:?}",
            vandal.tally
        );
    }
}
