use crate::support::*;
use crate::tokens::{file, path};

/// What `meydan serve` prints when it refuses to start.
pub fn refusal_of(flags: &[&str], variables: &[(&str, &str)]) -> String {
    let mut serve = meydan(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat());
    let output = serve.envs(variables.iter().copied()).finish();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_redis_that_cannot_be_used_gives_one_line_without_the_password() {
    let (unused, locked, plain) = (
        Port::reserve(),
        Redis::with("requirepass right", &[]),
        Redis::start(),
    );
    let url = |port: &Port| format!("redis://:hunter2@{}", port.address());
    for (flags, expected) in [
        (vec![&*url(&unused)], "Connection refused"),
        (vec![&url(&unused), "--redis-cluster"], "Connection refused"),
        (
            vec![&url(&unused), "--redis-sentinel", "games"],
            "Connection refused",
        ),
        (vec![&url(&locked.port)], "invalid username-password"),
        (vec![&locked.url()], "needs a password"),
        (
            vec!["redis://:hunter2@host:port"],
            "--redis-url must read like",
        ),
        (vec![&plain.url(), "--redis-cluster"], "it is not a Cluster"),
        (
            vec![&plain.url(), "--redis-sentinel", "games"],
            "point at Sentinels",
        ),
    ] {
        let message = refusal_of(&[&["--redis-url"], &flags[..]].concat(), &[]);
        assert!(
            message.contains(expected) && !message.contains("hunter2"),
            "{message}"
        );
        assert_eq!(message.lines().count(), 1, "{message}");
    }
}

#[test]
fn a_bad_flag_or_variable_names_itself() {
    let (short, taken) = (
        file("too short\n"),
        std::net::TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let taken = taken.local_addr().unwrap().to_string();
    for flags in [
        ["--heartbeat", "15"],
        ["--retention", "0s"],
        ["--max-connections", "0"],
        ["--key-prefix", "{a}"],
        ["--cors-origin", "https://a.example/path"],
        ["--jwt-secret-file", path(&short)],
        ["--jwks", path(&short)],
        ["--jwt-issuer", "id"],
        ["--wait-replicas", "1"],
        ["--archive-url", "mysql://host/games"],
        ["--archive-url", "postgres:///games"],
        ["--wait-replicas", "some"],
        [
            "--archive-url",
            "postgres://127.0.0.1:1/games?sslmode=verify-ca",
        ],
        ["--archive-url", "postgres://127.0.0.1:1/games?colour=red"],
        ["--archive-password-file", path(&short)],
        ["--archive-ca", path(&short)],
        ["--archive-retention", "1d"],
        ["--drain-delay", "1m"],
        ["--listen", &taken],
    ] {
        assert!(refusal_of(&flags, &[]).contains(flags[0]), "{flags:?}");
    }
    for variable in [
        ("MEYDAN_HEARTBEAT", "soon"),
        ("MEYDAN_REDIS_CLUSTER", "perhaps"),
        ("MEYDAN_LOG_FORMAT", "xml"),
    ] {
        assert!(
            refusal_of(&[], &[variable]).contains(variable.0),
            "{variable:?}"
        );
    }
    assert!(
        refusal_of(&["--listen", "0.0.0.0:0", "--in-memory"], &[]).contains("--insecure-no-auth")
    );
}

#[tokio::test]
async fn a_misspelt_variable_is_named_and_never_gives_a_public_replica_a_store_of_its_own() {
    let misspelt = [("MEYDAN_REDIS_URI", "redis://127.0.0.1:1")];
    let refusal = refusal_of(&["--listen", "0.0.0.0:0", "--insecure-no-auth"], &misspelt);
    for expected in ["MEYDAN_REDIS_URI", "Give --redis-url, --data-file"] {
        assert!(refusal.contains(expected), "{refusal}");
    }
    let (redis, file) = ("--redis-url=redis://127.0.0.1:1", "--data-file=games.db");
    for two in [[redis, file], [redis, "--in-memory"], [file, "--in-memory"]] {
        let refusal = refusal_of(&two, &[]);
        assert!(refusal.contains("--redis-url or --data-file"), "{refusal}");
    }

    let replica = Replica::start(&["--in-memory"]).await;
    replica.client().create(mangala("g")).await;
    assert!(replica.log().contains("games are kept in memory") && !replica.data_file().exists());
}

#[tokio::test]
async fn key_prefixes_keep_deployments_apart() {
    let service = Deployment::start(Store::Redis, &["--key-prefix", "test:a"]).await;
    let other = Replica::start(&["--redis-url", &service.redis().url(), "--key-prefix", "b"]).await;
    service.a.create(mangala("g")).await;
    assert_eq!(reason(other.client().get("g").await), "GAME_NOT_FOUND");
    assert!(
        service
            .redis()
            .keys("*")
            .iter()
            .all(|key| key.starts_with("test:a:") || key.starts_with("b:"))
    );
}
