//! One stream of one list.

use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout};

use super::list::Membership;
use crate::codec::api::{self, ListFrame};
use crate::runtime::bulk::{Account, Traffic, Work};
use crate::runtime::{Failure, Shared};

/// After a message, a stream gathers changes for this long for each follower of its list. So a popular list
/// makes fewer and fuller messages.
const GATHERING_A_FOLLOWER: Duration = Duration::from_micros(100);
/// About what fills a message.
const GAMES_A_MESSAGE: usize = 16;

pub(crate) struct Follower {
    member: Membership,
    account: Account,
    gathering_until: Option<Instant>,
}

impl Follower {
    /// It gives the first message once the list's index has been read.
    pub(super) async fn open(
        member: Membership,
        account: Account,
    ) -> Result<(ListFrame, Follower), Failure> {
        let mut follower = Follower {
            member,
            account,
            gathering_until: None,
        };
        while !follower.member.list.audience.lock().is_open {
            follower.await_wake().await?;
        }
        // A crowd may have waited for that.
        if follower.member.list.is_bulk(0) {
            follower
                .shared()
                .lane
                .enter(Traffic::Reads, Work::CALL)
                .await;
        }
        Ok((follower.take_message()?, follower))
    }

    pub async fn next(&mut self) -> Result<ListFrame, Failure> {
        let change = timeout(self.shared().settings.heartbeat, self.await_change()).await;
        let unsent = change.unwrap_or(Ok(0))?;
        if self.member.list.is_bulk(unsent) {
            let work = Work::MESSAGE + Work::events(unsent.min(GAMES_A_MESSAGE));
            self.account.charge(work);
            let lane = &self.shared().lane;
            lane.enter_as_stream(&self.account, work).await;
        }
        self.take_message()
    }

    fn shared(&self) -> &Shared {
        &self.member.list.lists.shared
    }

    async fn await_change(&self) -> Result<usize, Failure> {
        if let Some(end) = self.gathering_until {
            sleep_until(end).await;
        }
        let Membership { list, number, .. } = &self.member;
        loop {
            if let Some(unsent) = list.audience.lock().unsent_for(*number) {
                return Ok(unsent);
            }
            self.await_wake().await?;
        }
    }

    async fn await_wake(&self) -> Result<(), Failure> {
        let signals = &self.member.signals;
        if let Some(failure) = signals.failure.get() {
            return Err(failure.clone());
        }
        signals.wake.notified().await;
        Ok(())
    }

    fn take_message(&mut self) -> Result<ListFrame, Failure> {
        let Membership {
            list,
            number,
            signals,
        } = &self.member;
        let mut audience = list.audience.lock();
        let dismissal = || signals.failure.get().cloned().unwrap_or(Failure::Stopping);
        let (games, caught_up) = audience.take_games(*number).ok_or_else(dismissal)?;
        let gathering = GATHERING_A_FOLLOWER * audience.size() as u32;
        // A timer cannot wait for less.
        let is_worth_it =
            gathering >= Duration::from_millis(1) && audience.unsent_for(*number).is_none();
        self.gathering_until = is_worth_it.then(|| Instant::now() + gathering);
        Ok(ListFrame {
            games,
            caught_up,
            server_time: api::timestamp(self.shared().store.now()),
        })
    }
}
