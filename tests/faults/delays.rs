//! Commits and replies that are held up between a replica and Redis.

use std::pin::pin;
use std::time::{Duration, SystemTime};

use meydan::v1::*;

use crate::support::*;

const TURN: Duration = Duration::from_secs(600);

struct Rig {
    redis: Redis,
    proxy: Proxy,
    replica: Replica,
    client: Client,
}

impl Rig {
    async fn start() -> Rig {
        let redis = Redis::start();
        let proxy = Proxy::to(&redis).await;
        let replica = Replica::start(&["--redis-url", &proxy.url, "--bot-delay", "0s"]).await;
        let client = replica.client();
        // Redis then has the scripts, so that each is sent only once.
        client.create(mangala("first")).await;
        client.make_move(sow("first", "ayşe", 1)).await.unwrap();
        Rig {
            redis,
            proxy,
            replica,
            client,
        }
    }

    /// Holds the call's request back for half a second, and gives the time at which it went on.
    async fn delay<T>(&self, hold: Hold, call: impl Future<Output = T>) -> SystemTime {
        let mut call = pin!(call);
        self.proxy.stall_at(hold, &mut call).await;
        let long_enough = self.redis.time() + Duration::from_millis(500);
        until("the delay is over", async || {
            self.redis.time() > long_enough
        })
        .await;
        self.proxy.stall(false);
        call.await;
        long_enough
    }

    /// Gives the call up once Redis has applied it, before the replica has heard so.
    async fn cancel<T>(&self, hold: Hold, call: impl Future<Output = T>, version: u32) {
        let mut call = Box::pin(call);
        self.proxy.stall_at(hold, &mut call).await;
        let has_landed =
            || !self.redis.keys("*:game:g").is_empty() && self.redis.version_of("g") == version;
        until("Redis has applied it", async || has_landed()).await;
        // Only the replica that committed can now do what is due.
        for queue in ["due:2", "bots:2", "outbox:2"] {
            self.redis
                .run::<()>(&format!("ZREM {} g", self.redis.partition_key(queue, "g")));
        }
        drop(call);
        // Later calls on the same connection show that the cancellation has arrived.
        for _ in 0..3 {
            assert_eq!(reason(self.client.get("").await), "INVALID_FIELD");
        }
        self.proxy.stall(false);
    }

    async fn deadline(&self) -> SystemTime {
        let read = eventually("the game is read", async || self.client.get("g").await.ok());
        time(turn(&read.await.state.unwrap()).unwrap().deadline)
    }
}

fn with_clock() -> CreateGameRequest {
    timed(mangala("g"), clock(TURN.as_millis() as u64))
}

fn against_a_bot() -> CreateGameRequest {
    let mut request = mangala("g");
    request.seats[1] = bot(BotLevel::Easy);
    request
}

#[tokio::test]
async fn a_delayed_move_takes_no_time_from_the_opponent() {
    let rig = Rig::start().await;
    rig.client.create(with_clock()).await;
    let request = sow("g", "ayşe", 1).with_request_id("r");
    let call = eventually("the move stands", async || {
        rig.client.make_move(request.clone()).await.ok()
    });
    let released = rig.delay(Hold::Commit, call).await;
    assert!(rig.deadline().await >= released + TURN);
}

#[tokio::test]
async fn a_delayed_create_takes_no_time_from_the_first_player() {
    let rig = Rig::start().await;
    let create = async || rig.client.games().create_game(with_clock()).await.ok();
    let released = rig
        .delay(Hold::Create, eventually("the game exists", create))
        .await;
    assert!(rig.deadline().await >= released + TURN);
}

#[tokio::test]
async fn a_delayed_timeout_takes_no_time_from_the_opponent() {
    let rig = Rig::start().await;
    let released = rig.delay(Hold::Commit, async {
        rig.client.create(timed(mangala("g"), clock(100))).await;
        until("the clock has moved", async || {
            rig.redis.version_of("g") > 1
        })
        .await;
    });
    let released = released.await;
    assert!(time(rig.client.log("g").await[1].time) >= released);
}

#[tokio::test]
async fn games_go_on_over_a_link_that_is_always_slow() {
    let rig = Rig::start().await;
    rig.proxy.slow_down(Duration::from_millis(150));
    let control = clock(100).with_first_turn_grace(ms(600_000));
    let state = rig.client.create(timed(mangala("g"), control)).await;
    let state = rig.client.play("g", &state, 0).await.unwrap().state;
    rig.client.make_move(sow("g", "bora", 1)).await.unwrap();
    let mut watch = rig
        .client
        .resume("g", Some(state.version + 1), 0)
        .await
        .unwrap();
    assert_eq!(watch.events().await[0].actor(), Actor::Clock);
}

#[tokio::test]
async fn a_bot_answers_a_move_whose_caller_has_gone() {
    let rig = Rig::start().await;
    rig.client.create(against_a_bot()).await;
    rig.cancel(
        Hold::CommitReply,
        rig.client.make_move(sow("g", "ayşe", 1)),
        2,
    )
    .await;
    until("the bot has moved", async || rig.redis.version_of("g") > 2).await;
}

#[tokio::test]
async fn an_ending_whose_caller_has_gone_is_counted_and_published() {
    let rig = Rig::start().await;
    rig.client.subscribe("s", 1000).await;
    rig.client.create(mangala("g")).await;
    rig.cancel(Hold::CommitReply, rig.client.resign("g", "bora"), 2)
        .await;
    until("the result is out", async || {
        rig.client.backlog("s").await == 1
    })
    .await;
    assert_eq!(rig.replica.metric("meydan_games_ended_total").await, 1.0);
}

#[tokio::test]
async fn a_create_whose_caller_has_gone_is_counted_and_its_bot_starts() {
    let rig = Rig::start().await;
    let mut request = against_a_bot();
    request.seats.reverse();
    rig.cancel(Hold::CreateReply, rig.client.create(request), 1)
        .await;
    until("the bot has moved", async || rig.redis.version_of("g") > 1).await;
    assert_eq!(rig.replica.metric("meydan_games_started_total").await, 2.0);
}
