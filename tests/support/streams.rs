//! Streams whose every wait has an end. A heartbeat does not put that end off.

use meydan::v1::*;
use tokio::time::{Instant, timeout_at};
use tonic::{Status, Streaming};

use super::{LONGEST_WAIT, in_time};

pub type Watch = Stream<WatchGameResponse>;
pub type Feed = Stream<StreamResultsResponse>;

pub trait Message {
    fn is_heartbeat(&self) -> bool;
}

impl Message for WatchGameResponse {
    fn is_heartbeat(&self) -> bool {
        self.events.is_empty() && self.state.is_none() && self.presence.is_none()
    }
}

impl Message for StreamResultsResponse {
    fn is_heartbeat(&self) -> bool {
        self.results.is_empty()
    }
}

#[derive(Debug)]
pub struct Stream<M> {
    messages: Streaming<M>,
    waiting_since: Option<Instant>,
}

impl<M: Message> Stream<M> {
    pub fn new(messages: Streaming<M>) -> Self {
        Stream {
            messages,
            waiting_since: None,
        }
    }

    /// For a reader that is bounded some other way.
    pub fn unbounded(self) -> Streaming<M> {
        self.messages
    }

    pub async fn message(&mut self) -> Result<Option<M>, Status> {
        let deadline = *self.waiting_since.get_or_insert_with(Instant::now) + LONGEST_WAIT;
        let message = timeout_at(deadline, self.messages.message())
            .await
            .expect("a message in time")?;
        if message
            .as_ref()
            .is_some_and(|message| !message.is_heartbeat())
        {
            self.waiting_since = None;
        }
        Ok(message)
    }

    pub async fn next(&mut self) -> M {
        self.message().await.unwrap().expect("an open stream")
    }
}

impl Watch {
    /// The events of the next message that has any.
    pub async fn events(&mut self) -> Vec<GameEvent> {
        loop {
            let events = self.next().await.events;
            if !events.is_empty() {
                return events;
            }
        }
    }

    /// The events still to come, and how the stream ends.
    pub async fn finish(&mut self) -> (Vec<GameEvent>, Result<(), Status>) {
        let mut events = Vec::new();
        let ending = async {
            while let Some(message) = self.message().await? {
                events.extend(message.events);
            }
            Ok(())
        };
        let ending = tokio::time::timeout(2 * LONGEST_WAIT, ending).await;
        (events, ending.expect("the stream ends in time"))
    }

    pub async fn rest(&mut self) -> Vec<GameEvent> {
        let (events, ending) = self.finish().await;
        ending.unwrap();
        events
    }
}

impl Feed {
    /// At least that many results.
    pub async fn take(&mut self, count: usize) -> Vec<GameResult> {
        let mut results = Vec::new();
        while results.len() < count {
            results.extend(self.next().await.results);
        }
        results
    }

    /// Reads until each of those games has had a result, and gives all that came.
    pub async fn take_games(&mut self, ids: &[&str]) -> Vec<GameResult> {
        let mut results = Vec::new();
        in_time(async {
            while !ids
                .iter()
                .all(|id| results.iter().any(|result| game_of(result) == *id))
            {
                results.extend(self.next().await.results);
            }
        })
        .await;
        results
    }
}

pub fn game_of(result: &GameResult) -> &str {
    &result.game.as_ref().unwrap().game_id
}
