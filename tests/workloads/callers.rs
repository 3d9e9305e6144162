//! How the workloads reach the replicas, and how fast they go.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{sleep, timeout};
use tonic::transport::Channel;
use tonic::{Code, Status};

use super::support::*;

const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Callers {
    /// One for each replica.
    pub clients: Vec<Client>,
    /// A new connection through a load balancer.
    pub dial: Arc<dyn Fn() -> Channel + Send + Sync>,
    /// It multiplies the workloads' pauses and clocks. Simulated time is free, and calls are not.
    pub slowness: u64,
    /// Some games use what the released build cannot serve.
    pub plays_blitz: bool,
}

impl Callers {
    pub fn at(addresses: impl IntoIterator<Item = String>) -> Callers {
        let addresses = Vec::from_iter(addresses);
        Callers {
            clients: addresses.iter().map(|it| Client::to(it)).collect(),
            dial: Arc::new(move || {
                Client::to(&addresses[rand::random_range(0..addresses.len())]).channel
            }),
            slowness: 1,
            plays_blitz: true,
        }
    }

    pub fn any_client(&self) -> Client {
        self.clients[rand::random_range(0..self.clients.len())].clone()
    }

    pub async fn pause(&self, millis: u64) {
        sleep(ms(millis * self.slowness)).await;
    }

    /// Repeats a call on one replica after another, until its outcome is known.
    pub async fn retry<T, F: Future<Output = Result<T, Status>>>(
        &self,
        call: impl Fn(Client) -> F,
    ) -> Result<T, Status> {
        self.retry_within(ATTEMPT_TIMEOUT, call).await
    }

    pub async fn retry_within<T, F: Future<Output = Result<T, Status>>>(
        &self,
        each_try: Duration,
        call: impl Fn(Client) -> F,
    ) -> Result<T, Status> {
        loop {
            match timeout(each_try, call(self.any_client())).await {
                Ok(answer) if !answer.as_ref().is_err_and(is_unknown) => return answer,
                _ => self.pause(20).await,
            }
        }
    }

    pub async fn create(&self, request: &meydan::v1::CreateGameRequest) {
        let create =
            |client: Client| async move { client.games().create_game(request.clone()).await };
        self.retry(create).await.unwrap();
    }

    pub async fn log(&self, id: &str) -> Result<Vec<meydan::v1::GameEvent>, Status> {
        self.retry(|client| async move { client.try_log(id).await })
            .await
    }

    /// The ids of all that player's games.
    pub async fn list_all(&self, player: &str) -> Vec<String> {
        let list = |client: Client| async move { client.list_all(player, 100).await };
        self.retry_within(LONGEST_WAIT, list).await.unwrap()
    }
}

/// Codes without the contract's details come from the connection, and settle nothing.
pub fn is_unknown(status: &Status) -> bool {
    status.code() == Code::Unavailable || status.details().is_empty()
}
