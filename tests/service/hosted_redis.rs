//! Redis as the clouds run it: passwords that change, certificates, and commands that are denied.

use std::process::Command;

use crate::start::refusal_of;
use crate::support::*;
use crate::tokens::{file, path};
use crate::transport::Pki;

async fn assert_plays_and_streams(service: &Deployment, id: &str) {
    let create = async || service.a.games().create_game(mangala(id)).await.ok();
    eventually("a game is created", create).await;
    let open = async || service.b.resume(id, Some(1), 0).await.ok();
    let mut watch = eventually("its stream opens", open).await;
    service.a.make_move(sow(id, "ayşe", 1)).await.unwrap();
    assert_eq!(watch.events().await[0].version, 2);
}

fn tls_config(pki: &Pki, port: &Port) -> String {
    format!(
        "tls-port {}\ntls-cert-file {}\ntls-key-file {}\n",
        port.number,
        path(&pki.certificate),
        path(&pki.key)
    )
}

#[tokio::test]
async fn a_new_password_reaches_open_connections_and_new_ones() {
    for pubsub in ["broadcast", "sharded"] {
        let redis = Redis::with("user meydan on >first ~* &* +@all", &[]);
        let (url, password) = (
            format!("redis://meydan@{}", redis.port.address()),
            file("first\n"),
        );
        let service = Deployment::pair(&[
            "--redis-url",
            &url,
            "--redis-password-file",
            path(&password),
            "--redis-pubsub",
            pubsub,
            "--heartbeat",
            "1h",
        ])
        .await;
        assert_plays_and_streams(&service, "before").await;

        std::fs::write(&password, "second\n").unwrap();
        for replica in &service.replicas {
            replica
                .await_log("Redis refuses the new password in --redis-password-file")
                .await;
        }
        redis.run::<()>("CLIENT KILL USER meydan");
        assert_plays_and_streams(&service, "between").await;

        redis.run::<()>("ACL SETUSER meydan <first >second");
        let successes = || {
            let stats = redis.info("cmdstat_auth");
            let count = |name| -> u64 {
                stats
                    .split(',')
                    .find_map(|pair| pair.strip_prefix(name))
                    .unwrap()
                    .parse()
                    .unwrap()
            };
            count("calls=") - count("failed_calls=")
        };
        let before = successes();
        until("open connections authenticate again", async || {
            successes() >= before + 2
        })
        .await;

        redis.run::<()>("CLIENT KILL USER meydan");
        assert_plays_and_streams(&service, "after").await;
        for replica in &service.replicas {
            assert!(!replica.log().contains("second\"") && !replica.log().contains("=second"));
        }
    }
}

#[tokio::test]
async fn a_password_that_was_withdrawn_is_named_as_the_cause() {
    let redis = Redis::with("user meydan on >first ~* &* +@all", &[]);
    let (url, password) = (
        format!("redis://meydan@{}", redis.port.address()),
        file("first"),
    );
    let replica = Replica::start(&[
        "--redis-url",
        &url,
        "--redis-password-file",
        path(&password),
    ])
    .await;
    redis.run::<()>("ACL SETUSER meydan <first >second");
    redis.run::<()>("CLIENT KILL USER meydan");
    replica.await_log("invalid username-password").await;
    std::fs::write(&password, "second").unwrap();
    replica.await_readiness(true).await;
    replica.client().create(mangala("g")).await;
}

#[tokio::test]
async fn a_password_that_only_a_new_subscription_finds_wrong_is_warned_of() {
    let redis = Redis::with("user meydan on >first ~* &* +@all", &[]);
    let replica = Replica::start(&[
        "--redis-url",
        &format!("redis://meydan:first@{}", redis.port.address()),
    ])
    .await;
    replica.client().create(mangala("g")).await;
    let _watch = replica.client().watch("g").await;
    redis.run::<()>("ACL SETUSER meydan <first >second");
    until("it has a subscription to lose", async || {
        redis.run::<u32>("CLIENT KILL TYPE pubsub") > 0
    })
    .await;
    replica
        .await_log("Redis refuses the password for pub/sub")
        .await;
}

#[tokio::test]
async fn a_password_and_a_key_may_come_from_pipes() {
    let (redis, pki) = (Redis::with("requirepass secret", &[]), Pki::new());
    let mut shell = without_settings(Command::new("bash"));
    let script = r#"exec "$0" "$@" --redis-password-file <(echo secret) --tls-key <(cat "$KEY")"#;
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_meydan")])
        .env("KEY", path(&pki.key));
    let flags = [
        "--redis-url",
        &redis.url(),
        "--tls-cert",
        path(&pki.certificate),
        "--key-refresh",
        "10ms",
    ];
    let replica = Replica::of(shell, &flags).await;
    pki.client(&replica, None).create(mangala("g")).await;
    assert!(!replica.log().contains("keeping the old"));
}

#[tokio::test]
async fn redis_may_require_a_client_certificate() {
    let (server, client, port) = (Pki::new(), Pki::new(), Port::reserve());
    let config = format!(
        "{}tls-ca-cert-file {}",
        tls_config(&server, &port),
        path(&client.authority)
    );
    let _redis = Redis::with(&config, &[]);
    let url = format!("rediss://{}", port.address());
    let flags = [
        "--redis-url",
        &url,
        "--redis-ca",
        path(&server.authority),
        "--heartbeat",
        "1h",
    ];
    let message = refusal_of(&flags, &[]);
    assert!(message.to_lowercase().contains("certificate"), "{message}");

    let mismatched = [
        "--redis-cert",
        path(&client.certificate),
        "--redis-key",
        path(&server.key),
    ];
    let message = refusal_of(&[&flags[..], &mismatched].concat(), &[]);
    assert!(message.contains("--redis-key"), "{message}");

    let identity = [
        "--redis-cert",
        path(&client.certificate),
        "--redis-key",
        path(&client.key),
    ];
    let service = Deployment::pair(&[&flags[..], &identity].concat()).await;
    assert_plays_and_streams(&service, "g").await;
}

#[tokio::test]
async fn a_tls_cluster_may_advertise_addresses_that_its_certificate_does_not_name() {
    let (pki, cluster) = (Pki::naming("localhost"), Cluster::without_replicas().await);
    let ports: Vec<Port> = cluster.nodes.iter().map(|_| Port::reserve()).collect();
    for (node, port) in cluster.nodes.iter().zip(&ports) {
        let settings = tls_config(&pki, port).replace('\n', " ");
        node.run::<()>(&format!("CONFIG SET {settings}tls-auth-clients no"));
        // The nodes go on talking to each other without TLS.
        node.run::<()>(&format!("CONFIG SET cluster-announce-port {}", port.number));
    }
    let knows_all = |node: &Redis| {
        let known: String = node.run("CLUSTER NODES");
        ports
            .iter()
            .all(|port| known.contains(&format!(":{}@", port.number)))
    };
    until("the new ports are known", async || {
        cluster.nodes.iter().all(knows_all)
    })
    .await;

    let url = |host| format!("rediss://{host}:{}", ports[0].number);
    let (named, unnamed) = (url("localhost"), url("127.0.0.1"));
    let flags = |url| {
        [
            "--redis-url",
            url,
            "--redis-cluster",
            "--redis-ca",
            path(&pki.authority),
            "--redis-pubsub",
            "sharded",
            "--heartbeat",
            "1h",
        ]
    };
    let message = refusal_of(&flags(&unnamed), &[]);
    assert!(message.contains("certificate"), "{message}");
    let service = Deployment::pair(&flags(&named)).await;
    for node in 0..3 {
        let id = Cluster::game_ids_for(node, "g").next().unwrap();
        assert_plays_and_streams(&service, &id).await;
    }
}

#[test]
fn a_redis_whose_scripts_may_not_read_the_time_is_refused_at_start_up() {
    let redis = Redis::with("user meydan on >secret ~* &* +@all -time", &[]);
    let url = format!("redis://meydan:secret@{}", redis.port.address());
    let message = refusal_of(&["--redis-url", &url], &[]);
    assert!(
        message.contains("does not let scripts call TIME"),
        "{message}"
    );
}

#[tokio::test]
async fn replicas_stand_in_for_an_aof() {
    let primary = Redis::primary();
    let _standby = primary.add_replica().await;
    let replica = Replica::start(&["--redis-url", &primary.url(), "--wait-replicas", "1"]).await;
    assert!(!replica.log().contains("no AOF"));
}

#[tokio::test]
async fn a_cluster_that_does_not_tell_its_addresses_is_explained() {
    let cluster = Cluster::without_replicas().await;
    for node in &cluster.nodes {
        node.run::<()>("CONFIG SET cluster-preferred-endpoint-type hostname");
    }
    let flags = ["--redis-cluster", "--redis-url", &cluster.nodes[0].url()];
    let message = refusal_of(&flags, &[]);
    assert!(message.contains("cluster-announce-hostname"), "{message}");
}

#[tokio::test]
async fn redis_may_be_self_signed_and_take_a_client_certificate_of_version_1() {
    let [own, own_key, root, client, client_key] =
        ["self.crt", "self.key", "root.crt", "v1.crt", "v1.key"].map(crate::transport::fixture);
    let port = Port::reserve();
    let config = format!(
        "tls-port {}\ntls-cert-file {own}\ntls-key-file {own_key}\ntls-ca-cert-file {root}",
        port.number
    );
    let _redis = Redis::with(&config, &[]);
    let url = format!("rediss://localhost:{}", port.number);
    let flags = [
        "--redis-url",
        &url,
        "--redis-ca",
        &own,
        "--redis-cert",
        &client,
        "--redis-key",
        &client_key,
    ];
    assert_plays_and_streams(&Deployment::pair(&flags).await, "g").await;
}
