//! The runbooks of `docs/support.md` and `docs/maintenance.md`, with their commands as they are written.

use std::path::Path;
use std::process::{Command, Output};

use meydan::client::Client as Library;
use meydan::v1::*;

use crate::support::*;
use crate::tokens::{SECRET, file, path};

const SUPPORT: &str = include_str!("../../docs/support.md");
const MAINTENANCE: &str = include_str!("../../docs/maintenance.md");

/// The shell blocks of the section with that heading.
fn steps<const N: usize>(page: &'static str, heading: &str) -> [&'static str; N] {
    let (_, rest) = page.split_once(&format!("# {heading}\n")).unwrap();
    let section = rest.split("\n##").next().unwrap();
    let blocks = section.split("```sh\n").skip(1);
    let blocks = Vec::from_iter(blocks.map(|it| it.split("```").next().unwrap()));
    blocks.try_into().unwrap()
}

async fn run(step: &str, target: &Replica, variables: &[(&str, String)]) -> String {
    let output = paste(step, target, variables).await;
    assert!(output.status.success(), "{step}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// As in a terminal, a command that fails does not stop the next.
async fn paste(step: &str, target: &Replica, variables: &[(&str, String)]) -> Output {
    let folder = Path::new(env!("CARGO_BIN_EXE_meydan")).parent().unwrap();
    let mut shell = without_settings(Command::new("bash"));
    shell.args(["-uc", step]).envs(variables.iter().cloned());
    shell.env(
        "PATH",
        format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()),
    );
    shell.env("MEYDAN_TARGET", target.address());
    tokio::task::spawn_blocking(move || shell.finish())
        .await
        .unwrap()
}

#[tokio::test]
async fn a_dispute() {
    let [inspect, verify, annul] = steps(SUPPORT, "A dispute");
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let (a, b, desk) = (&meydan.a, &meydan.b, &meydan.replicas[1]);
    let game = timed(mangala("final"), chess_clock(600));
    a.create(game.with_presence(PresenceRules::default())).await;
    let stream = a.visit("final", "ayşe").await.unwrap();
    a.make_move(sow("final", "ayşe", 1).with_think_time(ms(0)))
        .await
        .unwrap();
    drop(stream);
    until("she has dropped", async || {
        b.trail("final").await.unwrap().len() == 2
    })
    .await;
    let take_all = Ruling::Adjust {
        seat: 1,
        millis: -700_000,
    };
    b.rule("final", take_all).await.unwrap();
    b.make_move(sow("final", "bora", 1)).await.unwrap();
    b.watch("final").await.rest().await;
    a.make_move(sow("final", "ayşe", 2)).await.unwrap_err();

    assert!(
        run(verify, desk, &[])
            .await
            .contains("events follow the rules.")
    );
    assert!(run(annul, desk, &[]).await.contains("Our proxy dropped"));
    let timeline = run(inspect, desk, &[]).await;
    let mut lines = timeline.lines().filter(|line| !line.ends_with("in UTC"));
    for parts in [
        &["1  Mangala: ayşe against bora"][..],
        &["ayşe connects"],
        &["2  ayşe sows pit 1", "[thought ", ", lag ", ", bank "],
        &["ayşe closes the connection"],
        &["3  The arbiter takes"],
        &["4  bora sows pit 1", "[thought ", ", bank 5"],
        &["5  bora won", "ayşe ran out of time"],
        &["ayşe plays too late, and is refused (GAME_OVER)"],
        &["annulled the result: Our proxy dropped your connection."],
    ] {
        let line = lines.next().unwrap();
        assert!(
            parts.iter().all(|part| line.contains(part)),
            "{parts:?}\n{timeline}"
        );
    }
}

#[tokio::test]
async fn the_examples_of_listing_and_of_maintenance() {
    let replica = Replica::start(&[]).await;
    replica.client().create(mangala("g")).await;
    let [listing] = steps(SUPPORT, "Running games");
    let line = "g  Mangala: ayşe against bora  ayşe to move, at version 1\n";
    assert_eq!(run(listing, &replica, &[]).await, line);
    let [switching] = steps(MAINTENANCE, "Maintenance");
    let said = run(switching, &replica, &[]).await;
    assert!(
        said.starts_with("Maintenance is on until 2") && said.ends_with("Maintenance is off.\n")
    );
}

/// Running games of each kind, an unacknowledged result, and a player whose phone stays on.
struct Studio {
    balancer: Proxy,
    session: meydan::client::GameSession,
    paused: GameState,
}

impl Studio {
    async fn open(old: &Deployment) -> Studio {
        let (client, balancer) = (&old.a, Proxy::to_replica(&old.replicas[0]).await);
        client.subscribe("s", 1000).await;
        client.create_ended(mangala("ended")).await;
        for number in 0..100 {
            client
                .create(timed(kos(&format!("g{number}"), 2), chess_clock(600)))
                .await;
        }
        client.create(mangala("paused")).await;
        let paused = client
            .rule("paused", Ruling::Pause { seconds: 3600 })
            .await
            .unwrap()
            .state;
        let live = timed(mangala("live"), sudden_death(30_000));
        client.create(live.with_presence(absence_limit(60))).await;
        let phone = Library::builder(&format!("http://{}", balancer.url)).build();
        let session = phone.unwrap().join("live", "ayşe").await.unwrap();
        Studio {
            balancer,
            session,
            paused,
        }
    }

    /// Her move is made during maintenance, and waits.
    async fn go_on(self, new: &Replica, last_step: &str) {
        self.balancer.redirect_to(new.address());
        let client = &new.client();
        assert_eq!(reason(client.resign("g0", "bora").await), "MAINTENANCE");
        let chosen = self.session.view().my_turn.unwrap().legal_moves.remove(0);
        let moving = self.session.make_move(chosen.r#move.unwrap(), None);
        let (moved, _) = tokio::join!(in_time(moving), run(last_step, new, &[]));
        moved.unwrap();

        assert_eq!(client.running_ids(Default::default()).await.len(), 102);
        assert_eq!(client.list_all("ayşe", 100).await.unwrap().len(), 103);
        assert_eq!(client.state("paused").await, self.paused);
        client.resign("g0", "bora").await.unwrap();
        client
            .consume("s", 0)
            .await
            .unwrap()
            .take_games(&["ended", "g0"])
            .await;
        client.play_out("live").await;
        verify("live", &new.address());
    }
}

#[tokio::test]
async fn moving_to_one_server() {
    let [copy, promote, lift] = steps(MAINTENANCE, "To one server");
    let (mut old, new) = (Deployment::on(Redis::primary(), &[]).await, Redis::start());
    let studio = Studio::open(&old).await;
    let hosts = [
        ("OLD", old.redis().port.address()),
        ("NEW", new.port.address()),
    ];
    run(copy, &old.replicas[0], &hosts).await;
    let astray = Replica::start(&["--jwt-secret-file", path(&file(SECRET))]).await;
    assert!(!paste(promote, &astray, &hosts).await.status.success());
    assert_eq!(new.info("role"), "slave");
    run(promote, &old.replicas[0], &hosts).await;
    let new = Deployment::on(new, &[]).await;
    // The other is forgotten.
    old.replicas[0].process.kill();
    studio.go_on(&new.replicas[0], lift).await;
    assert_eq!(reason(old.b.resign("g0", "ayşe").await), "MAINTENANCE");
}

#[tokio::test]
async fn moving_to_a_cluster_on_which_a_replica_has_been_tried() {
    let [stop, import, lift] = steps(MAINTENANCE, "To a Cluster");
    let (mut old, cluster) = (
        Deployment::start(Store::Redis, &[]).await,
        Cluster::without_replicas().await,
    );
    cluster
        .serve(&[])
        .await
        .client()
        .create(mangala("trial"))
        .await;
    let studio = Studio::open(&old).await;
    run(stop, &old.replicas[0], &[]).await;
    old.replicas
        .iter_mut()
        .for_each(|replica| replica.process.kill());
    let hosts = [
        ("OLD", old.redis().port.address()),
        ("NEW", cluster.nodes[0].port.address()),
    ];
    run(import, &old.replicas[0], &hosts).await;
    studio.go_on(&cluster.serve(&[]).await, lift).await;
}
