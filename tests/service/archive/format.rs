//! What a release archived must open in every later one. Never change a released fixture.

use serde_json::Value;

use super::export::export;
use super::{SHORT_RETENTION, assert_archives};
use crate::format::{as_the_first_release_wrote, assert_has_saved_trail, with_default_allowance};
use crate::support::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

fn records(json: &[u8]) -> Vec<Value> {
    let values = serde_json::Deserializer::from_slice(json).into_iter();
    values.map(Result::unwrap).collect()
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

#[tokio::test]
async fn an_archive_of_version_2_opens_whole_and_takes_more() {
    let (postgres, service) = open("archive-2").await;
    assert_is_whole_and_takes_more("archive-2", &postgres, &service).await;
    let seats = "SELECT concat_ws(' ', seat, player_id, was_replaced) FROM meydan.seats JOIN meydan.games USING (uid)
        WHERE \"group\" = 'kupa' AND seat = 2 ORDER BY 1";
    assert_eq!(postgres.rows(seats).await, ["2 bora t", "2 can f"]);
}

#[tokio::test]
async fn an_archive_with_trails_and_annulments_opens_whole_and_takes_more() {
    let folder = "archive-2-additions";
    let (postgres, service) = open(folder).await;
    assert_has_saved_trail(&service, folder, "mangala-annulled").await;
    let annulled = "SELECT game_id FROM meydan.games WHERE annulled";
    assert_eq!(postgres.rows(annulled).await, ["mangala-annulled"]);
    assert_is_whole_and_takes_more(folder, &postgres, &service).await;
}

async fn open(folder: &str) -> (Postgres, Deployment) {
    let postgres = Postgres::start();
    postgres
        .rows(str::from_utf8(&fixture(&format!("{folder}/dump.sql"))).unwrap())
        .await;
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    (postgres, service)
}

async fn assert_is_whole_and_takes_more(folder: &str, postgres: &Postgres, service: &Deployment) {
    let expected = records(&fixture(&format!("{folder}/games.jsonl")));
    let expected = Vec::from_iter(expected.into_iter().map(with_default_allowance));
    let exported = records(&export(postgres, &[]).stdout);
    assert_eq!(exported, expected);
    let file = format!("{FIXTURES}/{folder}/games.jsonl");
    assert!(
        meydan(&["verify", "--file", &file])
            .finish()
            .status
            .success()
    );
    assert_eq!(
        service.a.list_all("ayşe", 2).await.unwrap().len(),
        expected.len()
    );
    assert_archives(service, "new").await;
    assert_eq!(
        service.a.erase("ayşe").await.unwrap() as usize,
        expected.len() + 1
    );
}

#[tokio::test]
async fn games_that_the_first_release_ended_are_archived_as_it_exported_them() {
    let (postgres, dir) = (Postgres::start(), tempfile::tempdir().unwrap());
    std::fs::write(dir.path().join("dump.rdb"), fixture("format-1/dump.rdb")).unwrap();
    let _service = Deployment::on(
        Redis::in_dir(dir, "", &[]),
        &["--archive-url", &postgres.url()],
    )
    .await;
    for id in ["mangala-ended", "kos-ended", "unpublished"] {
        let expected = records(&fixture(&format!("format-1/{id}.json"))).remove(0);
        let expected = with_default_allowance(expected);
        until("it is archived", async || {
            let is_expected = |mut record: Value| {
                as_the_first_release_wrote(&mut record);
                record == expected
            };
            records(&export(&postgres, &[]).stdout)
                .into_iter()
                .any(is_expected)
        })
        .await;
    }
}
