use std::process::Stdio;

use meydan::v1::*;

use crate::support::*;

#[test]
fn the_quickstart_plays_one_game_of_each_kind() {
    let output = example("quickstart").finish();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{output:?}");
    assert!(
        text.contains("sows pit")
            && text.contains("throws")
            && text.matches("game over").count() == 2,
        "{text}"
    );
}

#[tokio::test]
async fn the_rating_worker_counts_each_game_once_though_it_is_killed_mid_stream() {
    let service = Deployment::start(Store::Redis, &[]).await;
    let folder = tempfile::tempdir().unwrap();
    let worker = |command: &str| {
        let mut worker = example("rating_worker");
        worker
            .arg(command)
            .arg("--database")
            .arg(folder.path().join("ratings.db"));
        worker
            .args([
                "--target",
                &service.replicas[1].address(),
                "--ack-timeout",
                "1s",
            ])
            .stdout(Stdio::piped());
        worker
    };
    let rated = |id: &str| mangala(id).with_rated(true);
    for id in (0..150).map(|n| format!("resigned{n}")) {
        service.a.create(rated(&id)).await;
        service.a.make_move(sow(&id, "ayşe", 1)).await.unwrap();
        let request = ResignRequest::default()
            .with_game_id(id)
            .with_player_id("bora");
        service.a.games().resign(request).await.unwrap();
    }
    let rules = MangalaRules::default().with_mars_threshold(0);
    let setup = MangalaSetup::default().with_rules(rules);
    service
        .a
        .create(
            rated("mars")
                .with_mangala(setup)
                .with_seats(seats(&["can", "defne"])),
        )
        .await;
    let mars = outcome(&service.a.play_out("mars").await).cloned().unwrap();
    assert!(mars.mars);
    let unattended = clock(100).with_forfeit_after(1);
    service
        .a
        .create(timed(rated("unattended"), unattended))
        .await;
    service.a.watch("unattended").await.rest().await;

    let teams = kos("teams", 4)
        .with_seats(seats(&["leaver", "rival", "partner", "other"]))
        .with_rated(true)
        .with_seed(Vec::new());
    let stand_in = meydan::v1::PresenceRules::default().with_stand_in(meydan::v1::BotLevel::Easy);
    service.a.create(teams.with_presence(stand_in)).await;
    service
        .a
        .games()
        .throw_sticks(throw("teams", "leaver"))
        .await
        .unwrap();
    for player in ["leaver", "partner"] {
        service.a.resign("teams", player).await.unwrap();
    }
    service.a.create(rated("void")).await;
    service.a.abort("void").await;
    service.a.create(one_move_mangala("unrated")).await;
    service.a.play_out("unrated").await;

    // Each line comes after a commit and before its acknowledgement.
    for lines in [5, 20] {
        let mut doomed = Process(worker("run").spawn().unwrap());
        let mut output = doomed.lines();
        assert_eq!(output.by_ref().take(lines).count(), lines);
        doomed.kill();
    }
    let mut last = Process(worker("run").stdout(Stdio::null()).spawn().unwrap());
    until("every result is handled", async || {
        service.a.backlog("ratings").await == 0
    })
    .await;
    last.kill();

    let board = String::from_utf8(worker("leaderboard").finish().stdout).unwrap();
    let rows: Vec<Vec<&str>> = board
        .lines()
        .skip(1)
        .map(|line| line.split_whitespace().collect())
        .collect();
    let games_points_mars =
        |player| rows.iter().find(|row| row[5] == player).unwrap()[2..5].join(" ");
    assert_eq!(
        (games_points_mars("ayşe"), games_points_mars("bora")),
        ("150 150 0".into(), "150 0 0".into())
    );
    assert_eq!(
        games_points_mars(if mars.verdict() == Verdict::FirstWon {
            "can"
        } else {
            "defne"
        }),
        "1 2 1"
    );
    assert_eq!(
        rows.iter().find(|row| row[0] == "mangala").unwrap()[5],
        "ayşe"
    );
    assert_eq!(
        ["leaver", "rival"].map(games_points_mars),
        ["1 0 0", "1 1 0"]
    );
    assert!(!board.contains("partner"), "{board}");
}
