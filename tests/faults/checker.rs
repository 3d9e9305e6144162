//! The checker must find what is wrong.

use meydan::v1::game_event::Kind;
use meydan::v1::*;

use crate::support::*;
use crate::workloads::*;

#[tokio::test(flavor = "multi_thread")]
async fn the_checker_catches_a_redis_that_forgets() {
    let mut meydan = Deployment::start(Store::Redis, &[]).await;
    let workload = Tables::start(
        &Callers::at(meydan.replicas.iter().map(Replica::address)),
        1,
    )
    .await;
    workload.progress(50).await;
    meydan.redis.as_mut().unwrap().restart();
    workload.progress(10).await;
    let history = workload.finish().await;
    assert!(
        history
            .violations()
            .iter()
            .any(|(_, violation)| *violation == Violation::AcknowledgedEventLost)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_checker_catches_each_planted_fault() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let workload = Tables::start(
        &Callers::at(meydan.replicas.iter().map(Replica::address)),
        2,
    )
    .await;
    workload.progress(50).await;
    let history = workload.finish().await;
    assert_eq!(history.violations(), []);

    let sound = history
        .games
        .values()
        .find(|game| game.acknowledged.len() > 2)
        .unwrap();
    type Plant = fn(&mut GameHistory);
    let plants: [(Violation, Plant); 10] = [
        (Violation::WatcherMisled, |game| {
            game.revived.push(game.log[1].clone())
        }),
        (Violation::NotArchivedOnce, |game| {
            game.times_archived = Some(0)
        }),
        (Violation::NotArchivedOnce, |game| {
            game.times_archived = Some(2)
        }),
        (Violation::AcknowledgedEventLost, |game| {
            game.acknowledged[0].1[0].seat += 1
        }),
        (Violation::AppliedTwice, |game| {
            game.acknowledged[1].0 = game.acknowledged[0].0.clone()
        }),
        (Violation::AppliedTwice, |game| {
            _ = game.acknowledged.remove(1)
        }),
        (Violation::WatcherMisled, |game| {
            _ = game.watched[0].remove(1)
        }),
        (Violation::WatcherMisled, |game| game.watched[1].swap(1, 2)),
        (Violation::NeverEnded, |game| _ = game.log.pop()),
        (Violation::ResultMissing, |game| game.results.clear()),
    ];
    for (violation, plant) in plants {
        let mut game = sound.clone();
        plant(&mut game);
        assert!(game.violations().contains(&violation), "{violation:?}");
    }
    for listed in [vec![], vec!["g".to_owned(); 2]] {
        let listings = vec![Listing {
            due: ["g".into()].into(),
            listed,
        }];
        let history = History {
            listings,
            ..History::default()
        };
        assert_eq!(history.violations()[0], ("g", Violation::NotListedOnce));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_checker_catches_what_is_planted_among_the_other_workloads() {
    let replica = Replica::start(&[&Allowance::USUAL.heartbeat_flag()]).await;
    let conditions = Conditions {
        seed: 3,
        spared: replica.client(),
        is_listed_at_once: true,
        allowance: Allowance::USUAL,
    };
    let workloads = Workloads::start(&Callers::at([replica.address()]), conditions).await;
    workloads.tables.progress(200).await;
    let sound = workloads.finish().await;
    assert_eq!(sound.violations(), []);

    fn attended(history: &mut History) -> &mut AttendedGame {
        let mut games = history.attended.values_mut();
        games
            .find(|game| game.log.len() > game.arrival as usize && !game.shown.is_empty())
            .unwrap()
    }
    fn end_with(history: &mut History, kind: Kind) {
        attended(history).log.last_mut().unwrap().kind = Some(kind);
    }
    type Plant = fn(&mut History);
    let plants: [(Violation, Plant); 9] = [
        (Violation::RulingNotMadeOnce, |it| {
            it.ruled
                .values_mut()
                .for_each(|game| _ = game.acknowledged.pop())
        }),
        (Violation::UnearnedLoss, |it| {
            attended(it).log.last_mut().unwrap().actor = Actor::Clock.into()
        }),
        (Violation::UnearnedLoss, |it| {
            end_with(
                it,
                Kind::GameEnded(Outcome::default().with_reason(EndReason::Left)),
            )
        }),
        (Violation::UnearnedLoss, |it| {
            end_with(
                it,
                Kind::SeatChanged(SeatChanged::default().with_stand_in(BotLevel::Easy)),
            )
        }),
        (Violation::WatcherMisled, |it| {
            _ = attended(it).shown[1].pop()
        }),
        (Violation::FollowerMisled, |it| {
            _ = it.followed[0].shown.pop_first()
        }),
        (Violation::FollowerMisled, |it| {
            it.followed[1]
                .shown
                .values_mut()
                .for_each(|state| state.version -= 1)
        }),
        (Violation::NotErased, |it| {
            it.erasures[0].player = "erased-".into()
        }),
        (Violation::NotErased, |it| {
            it.erasures[0].listed.push("g".into())
        }),
    ];
    for (violation, plant) in plants {
        let mut history = sound.clone();
        plant(&mut history);
        assert!(
            history.violations().iter().any(|(_, it)| *it == violation),
            "{violation:?}"
        );
    }
}
