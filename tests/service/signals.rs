use meydan::v1::play_game_request::Kind;
use meydan::v1::*;

use crate::play_streams::{Way, both_ways};
use crate::support::*;

on_both_stores!(a_signal_reaches_each_open_stream_and_its_limit_holds_across_replicas);
both_ways!(a_signal_on_a_stream_is_answered_without_a_version);

async fn take(watch: &mut Watch, count: usize) -> Vec<(u32, u32)> {
    let mut signals = Vec::new();
    while signals.len() < count {
        signals.extend(
            watch
                .next()
                .await
                .signals
                .iter()
                .map(|it| (it.seat, it.code)),
        );
    }
    signals
}

async fn a_signal_reaches_each_open_stream_and_its_limit_holds_across_replicas(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    meydan.a.create(mangala("g")).await;
    let mut watches = [meydan.a.watch("g").await, meydan.b.watch("g").await];
    // A signal may be lost until a replica has subscribed, and a stream that shows a move may only have read it.
    for (player, pit) in [("ayşe", 1), ("bora", 1)] {
        meydan.a.make_move(sow("g", player, pit)).await.unwrap();
        for watch in &mut watches {
            while watch.events().await.last().unwrap().seat == 0 {}
        }
    }

    for (client, code) in [(&meydan.a, 1), (&meydan.b, 2), (&meydan.a, 65535)] {
        client.signal("g", "ayşe", code).await.unwrap();
    }
    assert_eq!(
        reason(meydan.b.signal("g", "ayşe", 4).await),
        "LIMIT_REACHED"
    );
    meydan.b.signal("g", "bora", 5).await.unwrap();
    for watch in &mut watches {
        assert_eq!(take(watch, 4).await, [(1, 1), (1, 2), (1, 65535), (2, 5)]);
    }

    let mut latecomer = meydan.b.watch("g").await;
    meydan.a.signal("g", "bora", 6).await.unwrap();
    assert_eq!(take(&mut latecomer, 1).await, [(2, 6)]);
    assert_eq!(meydan.a.state("g").await.version, 3);

    for code in [0, 65536] {
        assert_eq!(
            reason(meydan.a.signal("g", "bora", code).await),
            "INVALID_FIELD"
        );
    }
    assert_eq!(reason(meydan.a.signal("g", "can", 1).await), "NOT_SEATED");
    meydan.a.abort("g").await;
    assert_eq!(reason(meydan.a.signal("g", "bora", 1).await), "GAME_OVER");
}

async fn a_signal_on_a_stream_is_answered_without_a_version(way: Way) {
    let replica = Replica::start(&[]).await;
    replica.client().create(mangala("g")).await;
    let mut watch = replica.client().watch("g").await;
    let mut play = way.join(&replica, "bora").await;
    let signal = |code: u32| Kind::SendSignal(SendSignalRequest::default().with_code(code));
    assert_eq!(play.ask(signal(7)).await, Answer::default());
    assert_eq!(take(&mut watch, 1).await, [(2, 7)]);
    assert_eq!(
        play.ask(signal(0)).await.failure.unwrap().metadata["field"],
        "code"
    );
}
