use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use meydan::v1::OfferDrawRequest;

use crate::support::*;
use crate::tokens::file;

fn play(flags: &[&str], input: impl Into<Vec<u8>>) -> String {
    let keyboard = file(input.into());
    let mut game = meydan(&[&["play", "--bot-delay", "0s"], flags].concat());
    let output = game.stdin(keyboard.reopen().unwrap()).finish();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && !text.contains('\x1b'), "{text}");
    text
}

#[test]
fn a_game_against_a_bot_explains_wrong_entries_and_ends_with_who_won() {
    let wrong = [&b"x\n7\n\xff\n"[..], &[b'1'; 500], b"\n"].concat();
    let text = play(
        &["mangala", "--bot", "easy"],
        [wrong, b"1\r\n2\n3\n4\n5\n6\n".repeat(300)].concat(),
    );
    assert_eq!(text.matches("That is not a move").count(), 3);
    assert!(
        text.contains("No: the pit must be 1 to 6, not 7."),
        "{text}"
    );
    assert!(
        [" won", "Drawn"]
            .iter()
            .any(|verdict| text.lines().last().unwrap().contains(verdict)),
        "{text}"
    );
}

#[test]
fn two_people_share_a_keyboard() {
    let text = play(&["mangala", "--two-players"], "4\n4\n4\ndraw\n1\ndraw\n");
    assert!(
        text.contains("( 4) ( 4) ( 4) ( 1) ( 5) ( 5)        Player 1"),
        "{text}"
    );
    assert!(
        text.ends_with("Drawn (Player 1 0.5, Player 2 0.5): both sides agreed\n"),
        "{text}"
    );
    assert!(play(&["mangala", "--two-players"], "").ends_with("The game was left unfinished.\n"));
}

#[tokio::test]
async fn kos_is_played_by_hole_on_a_given_server() {
    let replica = Replica::start(&[]).await;
    // The sticks decide who moves first, so there is a wrong and a right opening for each side. A
    // bot could capture those ers before the player had thrown a Kös.
    let text = play(
        &["kos", "--two-players", "--target", &replica.address()],
        "9 10\n39 40\n10-11\n40-21\nresign\n",
    );
    for expected in [
        "with the seed hash ",
        "No: the horned er makes its side's first move.",
        " resigned",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    let openings = ["Player 1 moves 10 to 11", "Player 2 moves 40 to 21"];
    assert!(openings.iter().any(|line| text.contains(line)), "{text}");
}

#[tokio::test]
async fn watch_resumes_after_its_replica_restarts() {
    let mut service = Deployment::start(Store::Redis, &[]).await;
    let seats = seats(&["ayşe", "bo\u{202e}ra\u{302}"]);
    service.a.create(mangala("g").with_seats(seats)).await;
    let mut watch = meydan(&["watch", "g", "--target", &service.replicas[1].address()]);
    let mut watch = Process(
        watch
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let mut lines = watch.lines();
    assert_eq!(
        lines.next().unwrap(),
        "Mangala: ayşe against bo\\u{202e}ra\u{302}"
    );
    service.a.make_move(sow("g", "ayşe", 1)).await.unwrap();
    assert!(lines.any(|line| line == "ayşe sows pit 1"));

    service.replicas[1].process.kill();
    let version = service.a.play_out("g").await.version;
    service.replicas[1].restart().await;
    assert_eq!(
        lines.filter(|line| line.contains(" sows pit ")).count() as u32,
        version - 4
    );
    assert!(watch.exit_status().success());
}

#[tokio::test]
async fn watch_draws_the_board_only_when_it_has_changed() {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    client.create(mangala("g")).await;
    let mut watch = meydan(&["watch", "g", "--target", &replica.address()]);
    let mut watch = Process(watch.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = watch.lines();
    let mut boards_before = |text: &str| {
        let earlier = lines.by_ref().take_while(|line| !line.contains(text));
        earlier.filter(|line| line.contains('[')).count()
    };
    assert_eq!(boards_before("Mangala: "), 0);
    client.make_move(sow("g", "ayşe", 1)).await.unwrap();
    assert_eq!(boards_before("sows pit 1"), 1);
    let offer = OfferDrawRequest::default()
        .with_game_id("g")
        .with_player_id("bora");
    client.games().offer_draw(offer).await.unwrap();
    assert_eq!(boards_before("offers a draw"), 1);
    client.abort("g").await;
    assert_eq!(boards_before("cancelled"), 0);
    assert!(watch.exit_status().success());
}

fn start_watching(arguments: &[&str], replica: &Replica) -> Process {
    let mut watch = meydan(&[&["watch", "--target", &replica.address()], arguments].concat());
    Process(
        watch
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    )
}

#[tokio::test]
async fn a_live_list_has_a_line_for_each_change_even_one_from_while_it_was_cut_off() {
    for subject in [["--player", "bora"], ["--group", "round"]] {
        let mut service = Deployment::start(Store::Redis, &[]).await;
        service.a.create(mangala("g").with_group("round")).await;
        let mut watch = start_watching(&subject, &service.replicas[1]);
        let mut lines = watch.lines();
        let mut expect = |status| {
            assert_eq!(
                lines.next().unwrap(),
                format!("g  Mangala: ayşe against bora  {status}")
            )
        };
        expect("ayşe to move, at version 1");
        service.a.make_move(sow("g", "ayşe", 1)).await.unwrap();
        expect("bora to move, at version 2");
        service.replicas[1].process.kill();
        service.a.resign("g", "ayşe").await.unwrap();
        service.replicas[1].restart().await;
        expect("bora won (bora 1, ayşe 0): ayşe resigned");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn watch_says_who_comes_and_goes() {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    client
        .create(mangala("g").with_presence(absence_limit(3600)))
        .await;
    // No limit runs at an empty table.
    let _opponent = client.visit("g", "ayşe").await.unwrap();
    let mut watch = start_watching(&["g"], &replica);
    let mut lines = watch.lines();
    assert!(lines.any(|line| line.starts_with("bora is away, and has 3")));
    let visit = client.visit("g", "bora").await.unwrap();
    assert_eq!(lines.next().unwrap(), "bora is here");
    drop(visit);
    assert!(lines.next().unwrap().starts_with("bora is away"));
}

#[test]
fn a_command_says_why_a_peer_is_no_server() {
    let peer = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let target = peer.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut socket in peer.incoming().map(Result::unwrap) {
            // It answers as an HTTP/1 server would, once the call itself has come.
            let lines = BufReader::new(socket.try_clone().unwrap()).split(b'\n');
            let has_call = lines
                .map_while(Result::ok)
                .any(|line| line.ends_with(b"the-game"));
            if has_call {
                socket
                    .write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")
                    .unwrap();
                let _ = std::io::copy(&mut socket, &mut std::io::sink());
            }
        }
    });
    let complaint = meydan(&["verify", "the-game\n", "--target", &target])
        .finish()
        .stderr;
    let complaint = String::from_utf8(complaint).unwrap();
    assert!(complaint.contains("frame with invalid size"), "{complaint}");
}
