//! The ways in which PostgreSQL is set up and reached.

use futures_util::future::join_all;

use super::{SHORT_RETENTION, assert_archives};
use crate::start::refusal_of;
use crate::support::*;
use crate::tokens::{file, path};
use crate::transport::Pki;

pub async fn deploy(url: &str, flags: &[&str]) -> Deployment {
    let flags = [&["--archive-url", url], &SHORT_RETENTION[..], flags].concat();
    Deployment::start(Store::Redis, &flags).await
}

#[tokio::test]
async fn many_replicas_start_on_an_empty_database_at_once() {
    let config = "fsync = off\ndefault_transaction_isolation = 'repeatable read'";
    let postgres = Postgres::with(Home::new(), config);
    let url = postgres.url();
    let flags = ["--archive-url", &url, "--key-prefix", "Test:a-1"];
    let replicas = join_all((0..6).map(|_| Replica::start(&flags))).await;
    for replica in &replicas {
        assert_eq!(replica.client().list_all("ayşe", 1).await.unwrap(), [""; 0]);
    }
    assert_eq!(
        postgres
            .rows(r#"SELECT * FROM "Test:a-1".schema_version"#)
            .await,
        ["1", "2"]
    );
}

#[tokio::test]
async fn a_newer_schema_is_refused_at_start_up_and_not_written_to_by_a_running_replica() {
    let postgres = Postgres::start();
    let service = deploy(&postgres.url(), &[]).await;
    assert_archives(&service, "before").await;
    postgres
        .rows("INSERT INTO meydan.schema_version VALUES (999)")
        .await;

    let message = refusal_of(&["--archive-url", &postgres.url()], &[]);
    assert!(message.contains("version 999, which is newer"), "{message}");
    for replica in &service.replicas {
        replica.await_log("version 999, which is newer").await;
    }
    assert_eq!(reason(service.a.get("before").await), "ARCHIVE_UNAVAILABLE");
    service.a.create_ended(mangala("after")).await;
    until("it waits", async || {
        service.replicas[0].metric("meydan_archive_backlog").await == 1.0
    })
    .await;
    assert_eq!(postgres.archived().await, ["before"]);
}

#[tokio::test]
async fn everything_works_through_pgbouncer_in_transaction_mode() {
    let postgres = Postgres::start();
    let pooler = PgBouncer::before(&postgres);
    let url = postgres_url(&pooler.port.address());
    let service = deploy(&url, &["--archive-retention", "1d"]).await;
    assert_archives(&service, "g").await;
    for read in join_all((0..200).map(|n| service.either(n).get("g"))).await {
        read.unwrap();
    }
    assert!(
        meydan(&["export", "--archive-url", &url])
            .finish()
            .status
            .success()
    );
    assert_eq!(service.a.erase("ayşe").await.unwrap(), 1);
    assert_eq!(
        service.replicas[0].metric("meydan_archive_failures").await,
        0.0
    );
}

#[tokio::test]
async fn a_role_that_owns_only_its_schema_is_enough_and_anything_less_is_explained() {
    let postgres = Postgres::start();
    postgres
        .rows(
            "CREATE ROLE games LOGIN PASSWORD 'p@ss/word'; REVOKE ALL ON SCHEMA public FROM PUBLIC",
        )
        .await;
    postgres
        .rows("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
        .await;
    let url = |user: &str, database: &str| {
        format!("postgres://{user}@{}/{database}", postgres.port.address())
    };
    let long_prefix = "p".repeat(64);
    for (url, prefix, expected) in [
        (
            url("games:hunter2", "postgres"),
            "meydan",
            "password authentication failed",
        ),
        (url("games", "postgres"), "meydan", "password missing"),
        (url("postgres:hunter2", "none"), "meydan", "does not exist"),
        (url("postgres", "latin"), "meydan", "must be UTF8"),
        (
            url("games:p%40ss%2Fword", "postgres"),
            "meydan",
            "permission denied",
        ),
        (
            url("postgres", "postgres?sslmode=require"),
            "meydan",
            "does not support TLS",
        ),
        (url("postgres", "postgres"), &long_prefix, "at most 63"),
    ] {
        let message = refusal_of(&["--archive-url", &url, "--key-prefix", prefix], &[]);
        assert!(
            message.contains(expected) && !message.contains("hunter2"),
            "{message}"
        );
        assert_eq!(message.lines().count(), 1, "{message}");
    }

    postgres
        .rows("CREATE SCHEMA meydan AUTHORIZATION games")
        .await;
    let password = file("p@ss/word\r\n");
    let service = deploy(
        &url("games", "postgres"),
        &["--archive-password-file", path(&password)],
    )
    .await;
    assert_archives(&service, "g").await;
    assert_eq!(service.a.erase("ayşe").await.unwrap(), 1);
}

#[tokio::test]
async fn tls_checks_as_much_of_the_certificate_as_its_mode_says() {
    let (home, pki, stranger) = (Home::new(), Pki::new(), Pki::new());
    let certificate = home.write("cert.pem", std::fs::read(&pki.certificate).unwrap());
    let key = home.write("key.pem", std::fs::read(&pki.key).unwrap());
    let config = format!(
        "fsync = off\nssl = on\nssl_cert_file = '{}'\nssl_key_file = '{}'",
        certificate.display(),
        key.display()
    );
    let postgres = Postgres::with(home, &config);
    postgres
        .rows("CREATE ROLE games SUPERUSER LOGIN PASSWORD 'secret'")
        .await;
    let port = postgres.port.number;
    let url = |host: &str, query: &str| {
        format!("postgres://games:secret@{host}:{port}/postgres?hostaddr=127.0.0.1&{query}")
    };

    for (host, query, authority) in [
        ("127.0.0.1", "sslmode=require", None),
        ("127.0.0.1", "", Some(&stranger)),
        ("misnamed", "sslmode=verify-ca", Some(&stranger)),
        ("misnamed", "sslmode=verify-full", Some(&pki)),
    ] {
        let url = url(host, query);
        let mut flags = vec!["--archive-url", &url];
        flags.extend(
            authority
                .iter()
                .flat_map(|pki| ["--archive-ca", path(&pki.authority)]),
        );
        let message = refusal_of(&flags, &[]);
        assert!(message.contains("certificate"), "{query}: {message}");
    }
    let trusting = ["--archive-ca", path(&pki.authority)];
    for (id, url, flags) in [
        (
            "full",
            url("127.0.0.1", "sslmode=require&channel_binding=require"),
            &trusting[..],
        ),
        ("issuer", url("misnamed", "sslmode=verify-ca"), &trusting),
        ("unchecked", url("misnamed", ""), &[]),
    ] {
        let service = deploy(&url, flags).await;
        assert_archives(&service, id).await;
        let all_use_tls = "SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) \
                           WHERE application_name = 'meydan' AND ssl IS NOT NULL";
        assert_eq!(postgres.rows(all_use_tls).await, ["t"], "{id}");
    }
}

#[tokio::test]
async fn the_acl_in_the_docs_is_enough_to_archive_and_erase() {
    let page = include_str!("../../../docs/redis.md");
    let acl = page
        .lines()
        .find(|line| line.starts_with("user meydan "))
        .unwrap();
    let (redis, postgres) = (Redis::with(acl, &[]), Postgres::start());
    let redis_url = format!("redis://meydan:PASSWORD@{}", redis.port.address());
    let without = Replica::start(&["--redis-url", &redis_url]).await;
    without.client().create_ended(mangala("before")).await;
    until("it is retired", async || redis.is_expiring("before")).await;

    let with = Replica::start(&["--redis-url", &redis_url, "--archive-url", &postgres.url()]).await;
    with.client().create_ended(mangala("after")).await;
    until("both are archived", async || {
        with.metric("meydan_games_archived").await == 2.0
    })
    .await;
    assert_eq!(with.client().erase("ayşe").await.unwrap(), 2);
    assert_eq!(redis.run::<Vec<redis::Value>>("ACL LOG"), []);
}

#[tokio::test]
async fn games_are_archived_and_erased_on_a_cluster() {
    let (cluster, postgres) = (Cluster::start().await, Postgres::start());
    let (redis_url, archive_url) = (cluster.nodes[0].url(), postgres.url());
    let flags = [
        "--redis-cluster",
        "--redis-url",
        &redis_url,
        "--archive-url",
        &archive_url,
    ];
    let service = Deployment::pair(&flags).await;
    let ids: Vec<String> = (10..40).map(|number| number.to_string()).collect();
    service.a.create_all_ended(&ids).await;
    let archived = async || {
        postgres
            .try_rows("SELECT game_id FROM meydan.games ORDER BY 1")
            .await
    };
    until("all are archived", async || {
        archived().await.is_ok_and(|archived| archived == ids)
    })
    .await;
    assert_eq!(service.b.erase("ayşe").await.unwrap(), 30);
    assert_eq!(service.a.list_all("ayşe", 9).await.unwrap(), [""; 0]);
    assert_eq!(service.a.list_all("bora", 9).await.unwrap().len(), 30);
}

#[tokio::test]
async fn a_new_password_is_used_for_the_next_connection() {
    let (postgres, password) = (Postgres::start(), file("first"));
    postgres
        .rows("CREATE ROLE games SUPERUSER LOGIN PASSWORD 'first'")
        .await;
    let url = format!("postgres://games@{}/postgres", postgres.port.address());
    let service = deploy(&url, &["--archive-password-file", path(&password)]).await;
    assert_archives(&service, "before").await;

    postgres.rows("ALTER ROLE games PASSWORD 'second'").await;
    std::fs::write(&password, "second").unwrap();
    let cut =
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = 'games'";
    assert_ne!(postgres.rows(cut).await.len(), 0);
    assert_archives(&service, "after").await;
}
