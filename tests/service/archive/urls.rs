//! URLs as psql takes them.

use super::assert_archives;
use super::hosting::deploy;
use crate::start::refusal_of;
use crate::support::*;

#[tokio::test]
async fn the_port_may_be_a_parameter_and_a_unix_socket_needs_no_tls() {
    let home = Home::new();
    let folder = home
        .write("marker", "")
        .parent()
        .unwrap()
        .display()
        .to_string();
    let postgres = Postgres::with(
        home,
        &format!("fsync = off\nunix_socket_directories = '{folder}'"),
    );
    let port = postgres.port.number;
    for (id, url) in [
        (
            "port",
            format!("postgres://postgres@127.0.0.1/postgres?port={port}"),
        ),
        (
            "socket",
            format!("postgres:///postgres?host={folder}&port={port}&user=postgres&sslmode=require"),
        ),
    ] {
        assert_archives(&deploy(&url, &[]).await, id).await;
    }
}

#[tokio::test]
async fn hosts_that_hang_or_take_no_writes_are_passed_over() {
    let postgres = Postgres::start();
    let read_only = Postgres::with(Home::new(), "default_transaction_read_only = on");
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (silent, read_only) = (
        silent.local_addr().unwrap().to_string(),
        read_only.port.address(),
    );
    for (id, first, query) in [
        ("a", &silent, "connect_timeout=2"),
        (
            "b",
            &silent,
            "connect_timeout=600&target_session_attrs=primary",
        ),
        ("c", &read_only, "target_session_attrs=read-write"),
        ("d", &read_only, ""),
    ] {
        let hosts = format!("{first},{}", postgres.port.address());
        let service = deploy(&format!("{}?{query}", postgres_url(&hosts)), &[]).await;
        assert_archives(&service, id).await;
    }

    let url = format!("{}?target_session_attrs=standby", postgres.url());
    let log = Replica::start(&["--archive-url", &url]).await.log();
    assert!(
        log.contains("no host is what target_session_attrs"),
        "{log}"
    );
}

#[test]
fn a_mistake_is_refused_through_pgbouncer_too() {
    let postgres = Postgres::start();
    let pooler = PgBouncer::with(&postgres, "auth_type = scram-sha-256");
    for (credentials, database, cause) in [
        ("games:hunter2", "postgres", "authentication failed"),
        ("nobody:hunter2", "postgres", "authentication failed"),
        ("games:secret", "none", "no such database"),
    ] {
        let url = format!(
            "postgres://{credentials}@{}/{database}",
            pooler.port.address()
        );
        let message = refusal_of(&["--archive-url", &url], &[]);
        assert!(message.contains(cause), "{message}");
    }
}
