use std::cell::RefCell;
use std::collections::BTreeMap;

use meydan::v1::*;

use super::SHORT_RETENTION;
use crate::support::*;
use crate::tokens::{SECRET, backend_token, claims, file, path, sign};

/// All that one caller can read of a game, less the server's time.
async fn answers(client: &Client, id: &str, last: &GameEvent) -> Vec<String> {
    fn shown<T: std::fmt::Debug>(answer: Result<T, tonic::Status>) -> String {
        match answer {
            Ok(found) => format!("{found:?}"),
            refused => reason(refused),
        }
    }
    let mut answers = vec![shown(client.get(id).await.map(|got| (got.game, got.state)))];
    for (after_version, page_size) in [(0, 0), (1, 2), (last.version, 5), (last.version + 1, 0)] {
        let request = ListEventsRequest::default()
            .with_game_id(id)
            .with_after_version(after_version)
            .with_page_size(page_size);
        answers.push(shown(
            client
                .games()
                .list_events(request)
                .await
                .map(|page| page.into_inner()),
        ));
    }
    let end = Some(last.version);
    for (version, tag) in [(None, 0), (Some(0), 0), (end, last.tag), (end, !last.tag)] {
        let messages = async {
            let (mut watch, mut messages) = (client.resume(id, version, tag).await?, Vec::new());
            while let Some(message) = watch.message().await? {
                messages.push((message.game, message.events, message.state));
            }
            Ok(messages)
        };
        answers.push(shown(messages.await));
    }
    let request = ListGamesRequest::default()
        .with_player_id("ayşe")
        .with_page_size(2);
    answers.push(shown(
        client
            .games()
            .list_games(request)
            .await
            .map(|page| page.into_inner()),
    ));
    answers
}

#[tokio::test]
async fn every_read_answers_the_same_after_a_game_has_left_redis_and_to_the_same_callers() {
    let (postgres, secret) = (Postgres::start(), file(SECRET));
    let flags = ["--jwt-secret-file", path(&secret), "--bot-delay", "0s"];
    let service = Deployment::archiving(Store::Redis, &postgres, &flags).await;
    let backend = service.a.with_token(&backend_token());
    let odd_text = [
        ("nul\0", "a\0b"),
        ("'); DROP TABLE x; --", "\\u0000 \"{}\" 🎲\n"),
    ];
    let labels = odd_text;
    let seats = seats(&["ayşe", "{\"NULL\",'\\ $1 🎲"]);
    backend
        .create(
            mangala("private")
                .with_labels(labels)
                .with_seats(seats)
                .with_rated(true),
        )
        .await;
    backend
        .create(kos("open", 4).with_allow_spectators(true))
        .await;
    let mut against_bot = mangala("bot");
    against_bot.seats[1] = bot(BotLevel::Easy);
    backend.create_ended(against_bot).await;
    backend.play_out("private").await;
    let version = backend.play_out("open").await.version;
    assert!(version > 256, "it takes several messages");

    let ids = ["private", "open", "bot"].map(String::from);
    let tokens = [
        backend_token(),
        sign(&claims("ayşe", 600)),
        sign(&claims("stranger", 600)),
    ];
    let read_all = async || {
        let mut read = BTreeMap::new();
        for id in &ids {
            let last = backend.log(id).await.pop().unwrap();
            for (caller, token) in tokens.iter().enumerate() {
                read.insert(
                    (id, caller),
                    answers(&service.b.with_token(token), id, &last).await,
                );
            }
            let target = service.replicas[1].address();
            let verified =
                meydan(&["verify", id, "--target", &target, "--token", &tokens[1]]).finish();
            assert!(verified.status.success(), "{verified:?}");
            read.insert((id, tokens.len()), vec![format!("{verified:?}")]);
        }
        read
    };
    let before = read_all().await;
    assert_eq!(before[&(&ids[0], 2)][0], "NOT_SEATED");

    until("every game has left Redis", async || {
        service.redis().hasten_expiry(&ids);
        service.redis().keys("*}:game:*").is_empty()
    })
    .await;
    assert_eq!(read_all().await, before);
}

#[tokio::test]
async fn an_id_names_its_newest_game_and_a_uid_an_older_one() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    let uid = async || service.b.get("g").await.unwrap().game.unwrap().uid;
    service.a.create(kos("g", 2)).await;
    let (old_uid, version) = (uid().await, service.a.play_out("g").await.version);
    service.until_no_game_is_in_redis().await;

    assert_eq!(reason(service.b.resign("g", "bora").await), "GAME_OVER");
    assert_eq!(reason(service.b.resign("g", "can").await), "NOT_SEATED");
    assert_eq!(
        reason(service.b.resign("none", "can").await),
        "GAME_NOT_FOUND"
    );
    assert_eq!(reason(service.b.get("none").await), "GAME_NOT_FOUND");

    service.a.create(mangala("g")).await;
    let new_uid = uid().await;
    assert_ne!(new_uid, old_uid);
    assert!(
        version > 256,
        "the stream must not go on with the newer game"
    );
    let watched = service.b.watch(&old_uid).await.rest().await;
    assert_eq!(watched.len() as u32, version);
    assert_eq!(service.b.log(&old_uid).await, watched);

    service.a.abort("g").await;
    service.until_no_game_is_in_redis().await;
    assert_eq!(uid().await, new_uid);
    assert_eq!(service.b.list_all("ayşe", 1).await.unwrap(), ["g", "g"]);
}

on_both_stores!(no_listing_misses_or_repeats_a_game_while_games_move_across);

async fn no_listing_misses_or_repeats_a_game_while_games_move_across(store: Store) {
    const GAMES: usize = 120;
    let postgres = Postgres::start();
    let service = Deployment::archiving(store, &postgres, &["--retention", "300ms"]).await;
    let created = RefCell::new(Vec::new());
    let creating = async {
        for number in 0..GAMES {
            let id = number.to_string();
            service.a.create(mangala(&id)).await;
            // Running games lie among the archived ones.
            if number % 7 != 3 {
                service.a.resign(&id, "bora").await.unwrap();
            }
            created.borrow_mut().insert(0, id);
        }
    };
    let mut page_sizes = [3, 100, 17].into_iter().cycle();
    let listing = until("the last game has left the store", async || {
        let known = created.borrow().clone();
        let listed = service
            .b
            .list_all("bora", page_sizes.next().unwrap())
            .await
            .unwrap();
        let expected: Vec<String> = (0..listed.len()).rev().map(|n| n.to_string()).collect();
        assert!(listed == expected && listed.ends_with(&known), "{listed:?}");
        // A repeat is recognised only while the store has the game.
        known.len() == GAMES && service.a.resign(&known[0], "bora").await.is_err()
    });
    tokio::join!(creating, listing);
}
