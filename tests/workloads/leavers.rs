//! Players who play a little and are then erased.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use meydan::v1::*;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::Callers;
use super::checker::Erasure;
use super::support::*;

/// Nobody of the other workloads.
const OPPONENT: &str = "lale";
const SUBSCRIPTION: &str = "after-erasures";
/// An erasure may wait for a game's result or its listing.
const ERASURE_TIMEOUT: Duration = Duration::from_secs(15);

pub struct Leavers {
    callers: Callers,
    is_closing: Arc<AtomicBool>,
    erased: JoinHandle<usize>,
}

fn leaver(number: usize) -> String {
    format!("gezgin-{number}-ş")
}

/// The leaver starts in the first, and is seated in the second later.
fn games_of(number: usize) -> [String; 2] {
    ["own", "joined"].map(|kind| format!("leaver{number}-{kind}"))
}

impl Leavers {
    pub fn start(callers: &Callers) -> Leavers {
        let is_closing = Arc::<AtomicBool>::default();
        let (own_callers, closing) = (callers.clone(), is_closing.clone());
        let erased = tokio::spawn(async move {
            let mut count = 0;
            while !closing.load(SeqCst) {
                play_and_erase(&own_callers, count).await;
                own_callers.pause(100).await;
                count += 1;
            }
            count
        });
        Leavers {
            callers: callers.clone(),
            is_closing,
            erased,
        }
    }

    pub async fn finish(self) -> Vec<Erasure> {
        self.is_closing.store(true, SeqCst);
        let count = timeout(2 * LONGEST_WAIT, self.erased).await;
        let (callers, count) = (&self.callers, count.expect("each erasure ends").unwrap());
        let ids = Vec::from_iter((0..count).flat_map(games_of));
        let results = all_results(callers, &ids).await;
        let mut erasures = Vec::new();
        for number in 0..count {
            let (player, mut shown) = (leaver(number), Vec::new());
            for id in &games_of(number) {
                let got = callers.retry(|client| async move { client.get(id).await });
                shown.push(format!("{:?}", got.await.unwrap()));
                shown.push(format!("{:?}", callers.log(id).await.unwrap()));
                let own = results.iter().filter(|result| game_of(result) == id);
                shown.extend(own.map(|result| format!("{result:?}")));
            }
            let listed = callers.list_all(&player).await;
            erasures.push(Erasure {
                player,
                shown,
                listed,
            });
        }
        erasures
    }
}

async fn play_and_erase(callers: &Callers, number: usize) {
    let (player, [own, joined]) = (&leaver(number), &games_of(number));
    callers
        .create(&mangala(own).with_seats(seats(&[player, OPPONENT])))
        .await;
    callers
        .create(&mangala(joined).with_seats(seats(&["mert", OPPONENT])))
        .await;
    let seating = &ReplaceSeatRequest::default()
        .with_game_id(joined)
        .with_request_id("seat")
        .with_seat(1_u32)
        .with_occupant(Seat::default().with_player_id(player));
    let seat = |client: Client| async move {
        let mut arbiter = arbiter_service_client::ArbiterServiceClient::new(client.service());
        arbiter.replace_seat(seating.clone()).await
    };
    callers.retry(seat).await.unwrap();
    for id in [own, joined] {
        callers
            .retry(|client| async move { client.resign(id, player).await })
            .await
            .unwrap();
    }
    let erase = |client: Client| async move { client.erase(player).await };
    callers.retry_within(ERASURE_TIMEOUT, erase).await.unwrap();
}

/// From a new subscription, until each of those games has had one.
async fn all_results(callers: &Callers, ids: &[String]) -> Vec<GameResult> {
    let request = &CreateSubscriptionRequest::default().with_subscription(SUBSCRIPTION);
    let subscribe =
        |client: Client| async move { client.results().create_subscription(request.clone()).await };
    callers.retry(subscribe).await.unwrap();
    let feed = callers.retry(|client| async move { client.consume(SUBSCRIPTION, 1000).await });
    let (mut feed, mut results) = (feed.await.unwrap(), Vec::new());
    while !ids
        .iter()
        .all(|id| results.iter().any(|result| game_of(result) == id))
    {
        let taken = &feed.take(1).await;
        callers
            .retry(|client| async move { client.ack(SUBSCRIPTION, taken).await })
            .await
            .unwrap();
        results.extend_from_slice(taken);
    }
    results
}
