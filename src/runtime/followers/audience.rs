//! A list's games as they now stand, and which of them each follower has yet to be sent. That is one bit
//! for each game, so a slow follower has no queue and skips states.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use slab::Slab;
use tokio::sync::Notify;
use uuid::Uuid;

use crate::codec::api::{EncodedGame, ListFrame};
use crate::room::{Room, Taken};
use crate::runtime::Failure;
use crate::runtime::error::MOST_FOLLOWED;
use crate::table::PlayerId;

const REPLICA_IS_FULL: Failure = Failure::TooMany("followed games on this replica");
const PLAYER_IS_FULL: Failure = Failure::TooMany("followed games for this player");
const TOO_FAR_BEHIND: Failure = Failure::TooMany("games that this stream has not read");

/// A player who follows a group.
pub(crate) struct ListReader {
    pub player: PlayerId,
    /// For the games of all the groups that they follow.
    pub room: Arc<Room>,
}

/// A game as it stands.
pub(super) struct Sighting {
    pub uid: Uuid,
    pub game: EncodedGame,
    /// `None` if any player may read it.
    pub open_to: Option<Arc<[PlayerId]>>,
    /// False once it has ended, or its player has been replaced.
    pub is_listed: bool,
}

/// What a follower is told without the audience's lock.
#[derive(Default)]
pub(super) struct Signals {
    pub wake: Notify,
    pub failure: OnceLock<Failure>,
}

pub(super) struct Audience {
    games: Games,
    /// By their numbers, which count from 1 in the order of joining. Boxed, since most lists have one.
    members: BTreeMap<u64, Box<Member>>,
    pub last_number: u64,
    /// Whether the index has been read.
    pub is_open: bool,
    /// How many more games are being loaded.
    loading: usize,
    room: Arc<Room>,
    taken: Taken,
}

#[derive(Default)]
struct Games {
    slots: Slab<Slot>,
    slot_of: HashMap<Uuid, usize>,
    /// The room that they take.
    weight: usize,
    listed_weight: usize,
}

struct Slot {
    latest: Sighting,
    /// A game that has left the list is kept until this many members have been sent that.
    unsent_to: usize,
}

struct Member {
    signals: Arc<Signals>,
    /// With the list's running games, in that player's room.
    reader: Option<(PlayerId, Taken)>,
    /// By slot.
    unsent: FixedBitSet,
    /// What must be sent before it is caught up. `None` until all of that has been found.
    owed: Option<FixedBitSet>,
    has_said_caught_up: bool,
    /// It goes round the slots, so that no game waits behind busier ones.
    next_slot: usize,
}

impl Audience {
    pub fn new(room: Arc<Room>) -> Audience {
        Audience {
            games: Games::default(),
            members: BTreeMap::new(),
            last_number: 0,
            is_open: false,
            loading: 0,
            taken: room.overfill(0),
            room,
        }
    }

    pub fn size(&self) -> usize {
        self.members.len()
    }

    pub fn join(&mut self, reader: Option<ListReader>) -> Result<(u64, Arc<Signals>), Failure> {
        let take_room = |ListReader { player, room }| match room
            .take(self.games.listed_weight + self.loading)
        {
            Some(taken) => Ok((player, taken)),
            None => Err(PLAYER_IS_FULL),
        };
        let mut member = Member {
            signals: Arc::default(),
            reader: reader.map(take_room).transpose()?,
            unsent: FixedBitSet::with_capacity(self.games.slots.capacity()),
            owed: None,
            has_said_caught_up: false,
            next_slot: 0,
        };
        for (index, slot) in &mut self.games.slots {
            if slot.latest.is_listed {
                member.mark(index, slot);
            }
        }
        let signals = member.signals.clone();
        self.last_number += 1;
        self.members.insert(self.last_number, member.into());
        Ok((self.last_number, signals))
    }

    pub fn leave(&mut self, number: u64) {
        if let Some(member) = self.members.remove(&number) {
            member
                .unsent
                .ones()
                .for_each(|index| self.games.note_sent(index));
        }
    }

    pub fn dismiss_all(&mut self, cause: &Failure) {
        self.dismiss(|_| Some(cause.clone()));
        self.games = Games::default();
        self.taken.resize(0);
    }

    fn dismiss(&mut self, mut cause_for: impl FnMut(&mut Member) -> Option<Failure>) {
        let mut dismissed = Vec::new();
        for (&number, member) in &mut self.members {
            if let Some(cause) = cause_for(member) {
                member.signals.failure.get_or_init(|| cause);
                member.signals.wake.notify_one();
                dismissed.push(number);
            }
        }
        dismissed.into_iter().for_each(|number| self.leave(number));
    }

    /// Takes room for the games that it has, and for that many which are being loaded.
    pub fn make_room(&mut self, loading: usize) -> Result<(), Failure> {
        self.loading = loading;
        let before = self.taken.count();
        if self.games.weight + loading == before {
            return Ok(());
        }
        let listed = self.games.listed_weight + loading;
        let has_grown = self.games.weight + loading > before;
        let fits = self.taken.resize(self.games.weight + loading);
        let is_short_of_room =
            !fits || self.room.is_crowded() || self.games.slots.len() > 2 * MOST_FOLLOWED;
        if has_grown && is_short_of_room {
            // Games that have left the list are kept only for those who have not read that.
            let most_unsent = listed.max(ListFrame::MOST_GAMES);
            self.dismiss(|member| {
                (member.unsent.count_ones(..) > most_unsent).then_some(TOO_FAR_BEHIND)
            });
            if !self.taken.resize(self.games.weight + loading) {
                return Err(REPLICA_IS_FULL);
            }
        }
        // Players' new lists are refused first, so that they cannot push out those that are open.
        let is_crowding = match self.is_open {
            true => has_grown && self.room.is_nearly_full(),
            false => self.room.is_crowded(),
        };
        self.dismiss(|member| {
            let (_, taken) = member.reader.as_mut()?;
            let fits = taken.resize(listed.max(member.unsent.count_ones(..)));
            is_crowding
                .then_some(REPLICA_IS_FULL)
                .or((!fits).then_some(PLAYER_IS_FULL))
        });
        Ok(())
    }

    pub fn open(&mut self) {
        self.is_open = true;
        self.members
            .values()
            .for_each(|member| member.signals.wake.notify_one());
    }

    /// For the members who joined after the one with that number.
    pub fn publish(&mut self, latest: Sighting, after_member: u64) {
        let index = self.games.put(latest);
        for (_, member) in self.members.range_mut(after_member + 1..) {
            member.mark(index, &mut self.games.slots[index]);
        }
        self.games.free_if_done(index);
    }

    /// Every game that was running when the members up to that one joined has been published.
    pub fn note_all_found(&mut self, last_member: u64) {
        let members = self.members.range_mut(..=last_member).rev();
        for (_, member) in members.take_while(|(_, member)| member.owed.is_none()) {
            member.owed = Some(member.unsent.clone());
            member.signals.wake.notify_one();
        }
    }

    /// How many games it has yet to be sent, if it has anything to say.
    pub fn unsent_for(&self, number: u64) -> Option<usize> {
        let member = self.members.get(&number)?;
        let unsent = member.unsent.count_ones(..);
        (unsent > 0 || member.is_caught_up() != member.has_said_caught_up).then_some(unsent)
    }

    /// The games of its next message, and whether it is then caught up.
    pub fn take_games(&mut self, number: u64) -> Option<(Vec<EncodedGame>, bool)> {
        let member = self.members.get_mut(&number)?;
        let games = ListFrame::fill(std::iter::from_fn(|| {
            let index = member.take_unsent()?;
            let game = self.games.slots[index].latest.game.clone();
            self.games.note_sent(index);
            Some(game)
        }));
        member.has_said_caught_up = member.is_caught_up();
        Some((games, member.has_said_caught_up))
    }
}

impl Sighting {
    /// A game with long labels takes the memory of several.
    fn weight(&self) -> usize {
        1 + self.game.game.len() / 2048
    }

    fn listed_weight(&self) -> usize {
        if self.is_listed { self.weight() } else { 0 }
    }
}

impl Games {
    fn put(&mut self, latest: Sighting) -> usize {
        self.weight += latest.weight();
        self.listed_weight += latest.listed_weight();
        if let Some(&index) = self.slot_of.get(&latest.uid) {
            let earlier = std::mem::replace(&mut self.slots[index].latest, latest);
            self.weight -= earlier.weight();
            self.listed_weight -= earlier.listed_weight();
            return index;
        }
        self.slot_of.insert(latest.uid, self.slots.vacant_key());
        let unsent_to = 0;
        self.slots.insert(Slot { latest, unsent_to })
    }

    fn note_sent(&mut self, index: usize) {
        self.slots[index].unsent_to -= 1;
        self.free_if_done(index);
    }

    fn free_if_done(&mut self, index: usize) {
        let Slot { latest, unsent_to } = &self.slots[index];
        if !latest.is_listed && *unsent_to == 0 {
            self.weight -= latest.weight();
            self.slot_of.remove(&latest.uid);
            self.slots.remove(index);
        }
    }
}

impl Member {
    /// Notes the game as unsent, if the member may read it.
    fn mark(&mut self, index: usize, slot: &mut Slot) {
        let is_hidden = match (&self.reader, &slot.latest.open_to) {
            (Some((reader, _)), Some(players)) => !players.contains(reader),
            _ => false,
        };
        if !is_hidden && !self.unsent.contains(index) {
            self.unsent.grow_and_insert(index);
            slot.unsent_to += 1;
            self.signals.wake.notify_one();
        }
    }

    fn take_unsent(&mut self) -> Option<usize> {
        let mut onward = self.next_slot..self.unsent.len();
        let further = onward.find(|&index| self.unsent.contains(index));
        let index = further.or_else(|| self.unsent.minimum())?;
        self.unsent.remove(index);
        if let Some(owed) = self.owed.as_mut().filter(|owed| owed.contains(index)) {
            owed.remove(index);
        }
        self.next_slot = index + 1;
        Some(index)
    }

    fn is_caught_up(&self) -> bool {
        self.has_said_caught_up || self.owed.as_ref().is_some_and(FixedBitSet::is_clear)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its state is its number, and it fills a message.
    fn publish(audience: &mut Audience, number: u16, is_listed: bool) {
        let game = EncodedGame {
            game: Default::default(),
            state: number.to_be_bytes().repeat(2048).into(),
        };
        let (uid, open_to) = (Uuid::from_u128(number.into()), None);
        audience.publish(
            Sighting {
                uid,
                game,
                open_to,
                is_listed,
            },
            0,
        );
        audience.make_room(0).unwrap();
    }

    #[test]
    fn a_slow_member_catches_up_though_the_games_that_it_was_sent_keep_changing() {
        let mut audience = Audience::new(Room::new(10));
        (0..3).for_each(|game| publish(&mut audience, game, true));
        let (member, _) = audience.join(None).unwrap();
        audience.note_all_found(member);
        let messages = [(); 4].map(|()| {
            let (games, is_caught_up) = audience.take_games(member).unwrap();
            publish(&mut audience, 0, true);
            (games[0].state[1], is_caught_up)
        });
        assert_eq!(messages, [(0, false), (1, false), (2, true), (0, true)]);
    }

    #[test]
    fn a_member_who_reads_nothing_costs_the_others_no_room() {
        let mut audience = Audience::new(Room::new(200));
        audience.open();
        let (_, stalled) = audience.join(None).unwrap();
        let (player, room) = (PlayerId::numbered(1), Room::new(2));
        let (reading, signals) = audience.join(Some(ListReader { player, room })).unwrap();
        for game in 0..300 {
            for is_listed in [true, false] {
                publish(&mut audience, game, is_listed);
                audience.take_games(reading).unwrap();
            }
        }
        assert_eq!(
            (stalled.failure.get(), signals.failure.get()),
            (Some(&TOO_FAR_BEHIND), None)
        );
    }

    #[test]
    fn games_that_are_still_being_loaded_count_against_one_who_joins() {
        let mut audience = Audience::new(Room::new(200));
        audience.make_room(3).unwrap();
        let (player, room) = (PlayerId::numbered(1), Room::new(2));
        assert_eq!(
            audience.join(Some(ListReader { player, room })).err(),
            Some(PLAYER_IS_FULL)
        );
    }

    #[test]
    fn endings_are_kept_for_a_member_who_reads_nothing_until_it_is_too_far_behind() {
        let room = Room::new(usize::MAX);
        let mut audience = Audience::new(room.clone());
        let [(_, stalled), (reading, signals)] = [(); 2].map(|()| audience.join(None).unwrap());
        for game in 0..=2 * MOST_FOLLOWED {
            assert_eq!((room.used(), stalled.failure.get()), (game, None));
            publish(&mut audience, game as u16, false);
            assert_eq!(audience.take_games(reading).unwrap().0.len(), 1);
        }
        audience.make_room(0).unwrap();
        assert_eq!(stalled.failure.get(), Some(&TOO_FAR_BEHIND));
        assert_eq!((room.used(), signals.failure.get()), (0, None));
    }
}
