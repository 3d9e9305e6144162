//! What happens to connections over time.

use meydan::v1::PresenceRules;

use crate::support::*;
use crate::tokens::path;
use crate::transport::Pki;

#[tokio::test]
async fn a_renewed_certificate_is_served_without_a_restart_and_half_of_one_is_not() {
    let (served, old, new) = (Pki::new(), Pki::new(), Pki::new());
    served.renew_from(&old);
    let replica = Replica::start(&[
        "--tls-cert",
        path(&served.certificate),
        "--tls-key",
        path(&served.key),
        "--key-refresh",
        "100ms",
    ])
    .await;
    let connected = old.client(&replica, None);
    connected.create(mangala("g")).await;

    std::fs::copy(&new.certificate, &served.certificate).unwrap();
    replica.await_log("keeping the old TLS certificates").await;
    old.client(&replica, None).get("g").await.unwrap();

    served.renew_from(&new);
    replica
        .await_log("now using the new TLS certificates")
        .await;
    until("it is served", async || {
        new.client(&replica, None).get("g").await.is_ok()
    })
    .await;
    assert!(old.client(&replica, None).get("g").await.is_err());
    connected.get("g").await.unwrap();
}

#[tokio::test]
async fn an_old_connection_ends_its_streams_and_costs_no_player_their_presence() {
    let redis = Redis::start();
    let url = redis.url();
    let ageing = Replica::start(&["--redis-url", &url, "--max-connection-age", "1s"]).await;
    let steady = Replica::start(&["--redis-url", &url]).await;
    let (phone, opponent) = (ageing.client(), steady.client());
    opponent
        .create(mangala("g").with_presence(PresenceRules::default()))
        .await;
    let come = async || {
        eventually("ayşe has a stream", async || {
            phone.visit("g", "ayşe").await.ok()
        })
        .await
    };
    let mut visit = come().await;
    let mut seen = opponent.visit("g", "bora").await.unwrap();
    assert_eq!(absent_seats(&seen.presence().await), [0; 0]);

    for _ in 0..2 {
        let ending = loop {
            match visit.message().await {
                Ok(Some(_)) => {}
                ending => break ending,
            }
        };
        assert_eq!(reason(ending), "SHUTTING_DOWN");
        assert_eq!(opponent.absent("g").await, [0; 0]);
        visit = come().await;
    }
    opponent.abort("g").await;
    while let Some(message) = seen.message().await.unwrap() {
        assert_eq!(absent_seats(&message.presence.unwrap_or_default()), [0; 0]);
    }
}

#[tokio::test]
async fn no_call_in_flight_is_cut_for_its_connections_age() {
    let redis = Redis::start();
    let link = Proxy::to(&redis).await;
    let replica =
        Replica::start(&["--redis-url", &link.url, "--max-connection-age", "100ms"]).await;
    let tunnel = Proxy::to_replica(&replica).await;
    let client = Client::to(&tunnel.url);
    link.slow_down(std::time::Duration::from_millis(150));
    let (mut answered, mut unsent) = (0, 0);
    until("calls have outlived three connections", async || {
        let id = format!("g{}-{answered}", tunnel.connections_made());
        match client.games().create_game(mangala(&id)).await {
            Ok(_) => answered += 1,
            // No server can prevent this: tonic's client fails the first call that meets a GOAWAY, without
            // sending it. The counts below show that these are the only failures.
            Err(status) => {
                assert_eq!(status.code(), tonic::Code::Cancelled);
                unsent += 1;
            }
        }
        tunnel.connections_made() > 3 && answered > 3
    })
    .await;
    assert_eq!(redis.keys("*}:game:*").len(), answered);
    assert!(unsent <= tunnel.connections_made(), "{unsent}");
}
