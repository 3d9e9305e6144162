//! What is particular to the embedded store's file. Its faults are among the tests of faults.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use futures_util::future::join_all;
use meydan::server::Server;
use meydan::v1::game_event::Kind;
use meydan::v1::*;
use rusqlite::{Connection, OpenFlags};

use crate::start::refusal_of;
use crate::support::*;

fn flag_for(file: &Path) -> String {
    format!("--data-file={}", file.display())
}

/// The file, and those that lie beside it.
fn files_of(file: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(file.parent().unwrap()).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn is_on_disk(file: &Path, text: &str) -> bool {
    let has_text = |file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(text);
    files_of(file).into_iter().any(has_text)
}

fn reader_of(file: &Path) -> Connection {
    Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap()
}

#[tokio::test]
async fn a_killed_server_comes_back_with_all_that_it_acknowledged() {
    let mut replica = Replica::start(&[]).await;
    let client = replica.client();
    client.subscribe("ratings", 1000).await;
    client.create_ended(mangala("ended")).await;
    client.consume("ratings", 0).await.unwrap().take(1).await;
    let by_post = mangala("post").with_notifications(without_delay());
    client.create(by_post).await;
    let first_move = sow("post", "ayşe", 1).with_request_id("first");
    let played = client.make_move(first_move.clone()).await.unwrap();
    let blitz = client
        .create(timed(mangala("blitz"), sudden_death(3000)))
        .await;

    replica.restart().await;
    let client = replica.client();
    let repeat = client.make_move(first_move).await.unwrap();
    assert!(repeat.replayed && repeat.events == played.events);
    assert_eq!(game_of(&client.next_result("ratings").await), "ended");
    let mut inbox = client.inbox(0).await.unwrap();
    let is_boras_turn =
        |it: &Notification| it.player_id == "bora" && it.reason() == NotificationReason::YourTurn;
    while !inbox.take(1).await.iter().any(is_boras_turn) {}

    let log = client.watch("blitz").await.rest().await;
    assert!(
        matches!(log[1].kind, Some(Kind::ClockRestarted(_))),
        "however short, it was an outage"
    );
    assert!(time(log[1].time) >= time(turn(&blitz).unwrap().deadline));
    assert_eq!(
        outcome(&client.state("blitz").await).unwrap().reason(),
        EndReason::Forfeited
    );
}

#[tokio::test]
async fn ended_games_stay_for_good_unless_a_retention_is_given() {
    let expiry_of = async |replica: &Replica| {
        replica.client().create_ended(mangala("g")).await;
        let reader = reader_of(&replica.data_file());
        let expiry = async || {
            reader
                .query_row("SELECT max(expiry) FROM games", [], |row| {
                    row.get::<_, Option<u64>>(0)
                })
                .unwrap()
        };
        std::time::UNIX_EPOCH
            + std::time::Duration::from_micros(eventually("it is retired", expiry).await)
    };
    let thousand_years = std::time::Duration::from_hours(1000 * 365 * 24);
    assert!(
        expiry_of(&Replica::start(&[]).await).await > std::time::SystemTime::now() + thousand_years
    );

    let brief = Replica::start(&["--retention", "1ms"]).await;
    brief.client().create_ended(mangala("g")).await;
    let reader = reader_of(&brief.data_file());
    for table in ["games", "events", "receipts", "jobs", "entries", "results"] {
        let is_empty = async || {
            !reader
                .prepare(&format!("SELECT 1 FROM {table}"))
                .unwrap()
                .exists([])
                .unwrap()
        };
        until(&format!("{table} is empty"), is_empty).await;
    }
    assert_eq!(brief.client().create(mangala("g")).await.version, 1);
}

#[tokio::test]
async fn an_erased_id_is_in_neither_the_file_nor_its_wal() {
    let replica = Replica::start(&[]).await;
    let (client, file) = (&replica.client(), &replica.data_file());
    client.subscribe("ratings", 1000).await;
    let players = &Vec::from_iter((0..20).map(|number| format!("oyuncu-{number}-ğ")));
    // So many that rows move between pages, which can leave copies.
    let play = async |round: usize, seat: usize| {
        let id = &format!("g{round}-{seat}");
        let pair = [&*players[seat], &players[(seat + 1 + round) % 20]];
        client
            .create(
                mangala(id)
                    .with_seats(seats(&pair))
                    .with_notifications(without_delay()),
            )
            .await;
        client.make_move(sow(id, pair[0], 1)).await.unwrap();
        let newcomer = Ruling::Replace {
            seat: 2,
            player: "yedek-ğ",
        };
        client.rule(id, newcomer).await.unwrap();
        client.resign(id, pair[0]).await.unwrap();
    };
    for round in 0..15 {
        join_all((0..20).map(|seat| play(round, seat))).await;
    }
    for player in players.iter().map(String::as_str).chain(["yedek-ğ"]) {
        assert!(is_on_disk(file, player));
        assert!(client.erase(player).await.unwrap() >= 30);
        assert!(!is_on_disk(file, player), "{player}");
    }
    let results = client
        .consume("ratings", 1000)
        .await
        .unwrap()
        .take(300)
        .await;
    assert!(
        results
            .iter()
            .all(|result| format!("{result:?}").matches("erased-").count() == 4)
    );
}

#[tokio::test]
async fn an_erasure_is_not_acknowledged_while_a_backup_keeps_the_id_in_the_wal() {
    let replica = Replica::start(&[]).await;
    let (client, file) = (replica.client(), &replica.data_file());
    client.create_ended(mangala("g")).await;
    let backup = reader_of(file);
    backup.execute_batch("BEGIN; SELECT * FROM games").unwrap();
    let refusal = client.erase("ayşe").await.unwrap_err();
    assert!(refusal.code() == tonic::Code::Unavailable && refusal.message().contains("backup"));
    drop(backup);
    client.erase("ayşe").await.unwrap();
    assert!(!is_on_disk(file, "ayşe"));
}

#[tokio::test]
async fn a_backup_of_a_file_in_use_plays_on_and_both_are_private() {
    let replica = Replica::start(&[]).await;
    let state = replica.client().create(kos("g", 2)).await;
    let folder = tempfile::tempdir().unwrap();
    let backup = folder.path().join("yedek çay.db");
    let reader = reader_of(&replica.data_file());
    reader.execute("VACUUM INTO ?", [backup.to_str()]).unwrap();
    fs::set_permissions(&backup, fs::Permissions::from_mode(0o644)).unwrap();

    let restored = Replica::start(&[&flag_for(&backup)]).await;
    for each in [&replica, &restored] {
        each.client().play("g", &state, 0).await.unwrap();
    }
    let files = [files_of(&replica.data_file()), files_of(&backup)].concat();
    assert_eq!(files.len(), 8);
    for file in files {
        assert_eq!(
            file.metadata().unwrap().permissions().mode() & 0o777,
            0o600,
            "{file:?}"
        );
    }
}

#[tokio::test]
async fn a_second_server_is_refused_under_any_name_for_the_file() {
    let first = Replica::start(&[]).await;
    let link = first.data_file().with_file_name("link");
    std::os::unix::fs::symlink(first.data_file(), &link).unwrap();
    for name in [first.data_file(), link] {
        assert!(refusal_of(&[&flag_for(&name)], &[]).contains("another server is using it"));
    }
    first.client().create(mangala("g")).await;
}

#[tokio::test]
async fn a_server_in_a_program_frees_its_file_when_it_stops() {
    let folder = tempfile::tempdir().unwrap();
    let flag = flag_for(&folder.path().join("games.db"));
    let start = || Server::start(["--listen=127.0.0.1:0", &flag]);
    let client_of = |server: &Server| Client::to(&server.address().to_string());

    let first = start().await.unwrap();
    client_of(&first).create(mangala("g")).await;
    assert!(
        start()
            .await
            .unwrap_err()
            .to_string()
            .contains("another server")
    );
    first.shutdown().await;
    drop(start().await.unwrap());
    assert_eq!(
        client_of(&start().await.unwrap()).state("g").await.version,
        1
    );
}

#[tokio::test]
async fn a_file_that_cannot_be_used_is_named_with_the_cause_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("notes"), "ayşe 3, bora 2\n").unwrap();
    let foreign = Connection::open(path("foreign")).unwrap();
    foreign
        .execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE games (id)")
        .unwrap();
    for name in ["newer", "cut"] {
        let flags = ["--listen=127.0.0.1:0", &flag_for(&path(name))];
        Server::start(flags).await.unwrap().shutdown().await;
    }
    Connection::open(path("newer"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    fs::write(path("cut"), &fs::read(path("cut")).unwrap()[..8192]).unwrap();

    for (name, cause) in [
        ("notes", "not a data file of Meydan's"),
        ("foreign", "not a data file of Meydan's"),
        ("newer", "a newer release has written it"),
        ("cut", "malformed"),
        ("missing/games.db", "No such file or directory"),
        (".", "it is not a file"),
    ] {
        let before = fs::read(path(name)).ok();
        let refusal = refusal_of(&[&flag_for(&path(name))], &[]);
        assert!(
            refusal.contains(name) && refusal.contains(cause),
            "{refusal}"
        );
        assert_eq!(fs::read(path(name)).ok(), before, "{name}");
    }
}
