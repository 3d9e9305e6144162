//! Redis's clock jumps, and the replicas' do not. Each jump is far longer than any test waits.

use std::time::{Duration, SystemTime};

use meydan::v1::game_event::Kind;
use meydan::v1::{BotLevel, EndReason, GameEvent, Seat};

use crate::support::*;

const HOUR: i64 = 3600;

/// Waits until every partition's heartbeat is by the clock as it is now.
async fn shift_clock(redis: &Redis, seconds: i64) {
    redis.shift_clock(seconds);
    let is_recent = |sweep: &String| {
        let beat = Duration::from_millis(redis.run(&format!("HGET {sweep} beat")));
        let now = redis.time().duration_since(SystemTime::UNIX_EPOCH).unwrap();
        now.abs_diff(beat) < LONGEST_WAIT
    };
    until("the sweep has noticed", async || {
        redis.keys("*:sweep").iter().all(is_recent)
    })
    .await;
}

fn restarts(log: &[GameEvent]) -> usize {
    let is_restart = |event: &&GameEvent| matches!(event.kind, Some(Kind::ClockRestarted(_)));
    log.iter().filter(is_restart).count()
}

async fn end_reason(service: &Deployment, id: &str) -> EndReason {
    let outcome = service.b.visit(id, "").await.unwrap().outcome().await;
    verify(id, &service.replicas[0].address());
    outcome.reason()
}

#[tokio::test]
async fn after_a_spike_turns_run_out_and_bots_play_as_before() {
    let service = Deployment::on(Redis::with_own_clock(), &["--bot-delay", "4s"]).await;
    let (client, redis) = (&service.a, service.redis());
    let blitz = |id| timed(mangala(id), sudden_death(5000));
    client.create(blitz("before")).await;

    shift_clock(redis, HOUR).await;
    client.create(blitz("during")).await;
    client
        .create(mangala("unattended").with_presence(absence_limit(5)))
        .await;
    let mut against_bot = one_move_mangala("bot");
    against_bot.seats[0] = Seat::default().with_bot(BotLevel::Easy);
    client.create(against_bot).await;
    shift_clock(redis, 0).await;
    client.create(blitz("after")).await;

    for id in ["before", "during", "after"] {
        assert_eq!(end_reason(&service, id).await, EndReason::Forfeited);
        // One for each jump, and one more if the machine stalls.
        assert!(restarts(&client.log(id).await) <= 3);
    }
    assert_eq!(end_reason(&service, "unattended").await, EndReason::NoShow);
    assert_eq!(end_reason(&service, "bot").await, EndReason::PlayedOut);
}

#[tokio::test]
async fn after_a_step_back_honest_games_verify_and_banks_run() {
    let service = Deployment::on(Redis::with_own_clock(), &[]).await;
    let (client, redis) = (&service.a, service.redis());
    let banked = mangala("banked").with_clock(chess_clock(600));
    for request in [mangala("plain"), banked] {
        let id = request.game_id.clone();
        client.create(request).await;
        client.make_move(sow(&id, "ayşe", 1)).await.unwrap();
    }
    let request = mangala("attended").with_presence(absence_limit(2));
    let (attended, [leaver, _stayer]) = open_play(client, &service.b, request).await;

    shift_clock(redis, -HOUR).await;
    drop(leaver);
    for id in ["plain", "banked"] {
        service.b.play_out(id).await;
        assert_eq!(end_reason(&service, id).await, EndReason::PlayedOut);
    }
    assert!(bank_of(&client.state("banked").await, 2) < Duration::from_secs(600));
    assert_eq!(end_reason(&service, &attended).await, EndReason::Left);
}
