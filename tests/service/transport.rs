use base64::Engine;
use meydan::v1::*;
use prost::Message;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::NamedTempFile;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity};

use crate::support::*;
use crate::tokens::{file, path};

/// An authority's certificate, and a certificate and key that it issued for this machine.
pub struct Pki {
    pub authority: NamedTempFile,
    pub certificate: NamedTempFile,
    pub key: NamedTempFile,
}

impl Pki {
    pub fn new() -> Pki {
        Pki::naming("127.0.0.1")
    }

    pub fn naming(host: &str) -> Pki {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params
            .distinguished_name
            .push(DnType::CommonName, "test authority");
        let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new([host.into()])
            .unwrap()
            .signed_by(&key, &authority)
            .unwrap();
        Pki {
            authority: file(authority.pem()),
            certificate: file(certificate.pem()),
            key: file(key.serialize_pem()),
        }
    }

    /// Puts the other's contents in these files.
    pub fn renew_from(&self, other: &Pki) {
        std::fs::copy(&other.authority, &self.authority).unwrap();
        std::fs::copy(&other.certificate, &self.certificate).unwrap();
        std::fs::copy(&other.key, &self.key).unwrap();
    }

    pub fn client(&self, replica: &Replica, identity: Option<&Pki>) -> Client {
        let read = |file| std::fs::read(file).unwrap();
        let mut tls =
            ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read(&self.authority)));
        if let Some(pki) = identity {
            tls = tls.identity(Identity::from_pem(read(&pki.certificate), read(&pki.key)));
        }
        Client::on(
            Endpoint::from_shared(format!("https://{}", replica.address()))
                .unwrap()
                .tls_config(tls)
                .unwrap(),
        )
    }
}

#[tokio::test]
async fn tls_serves_only_tls_and_can_require_a_client_certificate() {
    let (server, clients) = (Pki::new(), Pki::new());
    let flags = [
        "--tls-cert",
        path(&server.certificate),
        "--tls-key",
        path(&server.key),
    ];
    let open = Replica::start(&flags).await;
    server.client(&open, None).create(mangala("g")).await;
    assert!(open.client().get("g").await.is_err());
    let health = [
        "health",
        "--target",
        &open.address(),
        "--tls-ca",
        path(&server.authority),
    ];
    assert!(meydan(&health).finish().status.success());

    let strict =
        Replica::start(&[&flags[..], &["--tls-client-ca", path(&clients.authority)]].concat())
            .await;
    server
        .client(&strict, Some(&clients))
        .create(mangala("g"))
        .await;
    assert!(server.client(&strict, None).get("g").await.is_err());
    assert!(
        server
            .client(&strict, Some(&server))
            .get("g")
            .await
            .is_err()
    );
}

#[tokio::test]
async fn sharded_pubsub_works_over_rediss_with_the_acl_in_the_docs() {
    everything_works_over_rediss("sharded", "").await;
}

#[tokio::test]
async fn broadcast_pubsub_needs_no_more_than_the_first_releases_acl() {
    let added_since = "-spublish -ssubscribe -sunsubscribe -pexpiretime -persist -zcard";
    everything_works_over_rediss("broadcast", added_since).await;
}

async fn everything_works_over_rediss(pubsub: &str, denied: &str) {
    let (pki, port) = (Pki::new(), Port::reserve());
    let acl = include_str!("../../docs/redis.md")
        .lines()
        .find(|line| line.starts_with("user meydan "))
        .unwrap();
    let config = format!(
        "tls-port {}\ntls-cert-file {}\ntls-key-file {}\ntls-auth-clients no\n{} {denied}",
        port.number,
        path(&pki.certificate),
        path(&pki.key),
        acl.replace("PASSWORD", "p@ss/word")
    );
    let (redis, password) = (Redis::with(&config, &[]), file("p@ss/word\n"));
    let url = format!("rediss://meydan@{}", port.address());
    let flags = [
        "--redis-url",
        &url,
        "--redis-password-file",
        path(&password),
        "--retention",
        "500ms",
        "--redis-pubsub",
        pubsub,
    ];
    let untrusting = meydan(&[&["serve", "--listen", "127.0.0.1:0"], &flags[..]].concat()).finish();
    assert!(
        String::from_utf8_lossy(&untrusting.stderr).contains("certificate"),
        "{untrusting:?}"
    );

    let service =
        Deployment::pair(&[&flags[..], &["--redis-ca", path(&pki.authority)]].concat()).await;
    service.a.subscribe("s", 1000).await;
    let mut results = service.b.consume("s", 0).await.unwrap();
    let state = service.a.create(mangala("g")).await;
    let mut watch = service.b.watch("g").await;
    service.a.play("g", &state, 0).await.unwrap();
    let request = ListGamesRequest::default().with_player_id("bora");
    service.a.games().list_games(request).await.unwrap();
    service.a.resign("g", "bora").await.unwrap();
    assert_eq!(watch.rest().await.len(), 3);
    service
        .a
        .create(timed(mangala("late"), clock(100).with_forfeit_after(1)))
        .await;
    let mut delivered = results.take_games(&["g", "late"]).await;
    // Unacknowledged results come again, by other commands.
    delivered.extend(results.take_games(&["g"]).await);
    service.a.ack("s", &delivered).await.unwrap();
    assert_eq!(service.a.backlog("s").await, 0);
    let consumers = || {
        redis
            .run::<Vec<redis::Value>>("XINFO CONSUMERS meydan:{results}:stream s")
            .len()
    };
    drop(results);
    until("upkeep has run", async || {
        redis.keys("*bora").is_empty() && consumers() == 0
    })
    .await;
    service
        .a
        .results()
        .delete_subscription(DeleteSubscriptionRequest::default().with_subscription("s"))
        .await
        .unwrap();
    assert_eq!(redis.run::<Vec<redis::Value>>("ACL LOG"), []);
}

pub fn browser() -> reqwest::Client {
    reqwest::Client::builder()
        .timeout(LONGEST_WAIT)
        .build()
        .unwrap()
}

pub fn web_call(replica: &Replica, method: &str, body: &[u8]) -> reqwest::RequestBuilder {
    browser()
        .post(format!(
            "http://{}/meydan.v1.GameService/{method}",
            replica.address()
        ))
        .header("origin", "https://play.example")
        .header("content-type", "application/grpc-web+proto")
        .body([&[0][..], &(body.len() as u32).to_be_bytes(), body].concat())
}

#[tokio::test]
async fn grpc_web_streams_on_the_same_port_and_shows_error_details_to_allowed_origins() {
    let replica = Replica::start(&["--cors-origin", "https://Play.example:443/"]).await;
    let watch = WatchGameRequest::default()
        .with_game_id("g")
        .encode_to_vec();
    let refused = web_call(&replica, "WatchGame", &watch)
        .send()
        .await
        .unwrap();
    let header = |name: &str| refused.headers()[name].to_str().unwrap();
    assert_eq!(
        (header("grpc-status"), header("access-control-allow-origin")),
        ("5", "https://play.example")
    );
    assert!(header("access-control-expose-headers").contains("grpc-status-details-bin"));
    let details = base64::prelude::BASE64_STANDARD_NO_PAD
        .decode(header("grpc-status-details-bin"))
        .unwrap();
    assert!(String::from_utf8_lossy(&details).contains("GAME_NOT_FOUND"));

    replica.client().create(mangala("g")).await;
    let mut stream = web_call(&replica, "WatchGame", &watch)
        .send()
        .await
        .unwrap();
    let first = WatchGameResponse::decode(&stream.chunk().await.unwrap().unwrap()[5..]).unwrap();
    assert_eq!(first.state.unwrap().version, 1);
    replica.client().abort("g").await;
    assert!(String::from_utf8_lossy(&stream.bytes().await.unwrap()).contains("grpc-status:0"));

    for garbage in [
        web_call(&replica, "GetState", &[0xff; 9]),
        web_call(&replica, "GetState", &[]).body(vec![0, 0]),
    ] {
        assert_eq!(garbage.send().await.unwrap().headers()["grpc-status"], "3");
    }
}

#[tokio::test]
async fn a_method_that_the_contract_lacks_gets_the_code_that_grpc_prescribes() {
    let replica = Replica::start(&[]).await;
    let answer = web_call(&replica, "NoSuchMethod", &[])
        .send()
        .await
        .unwrap();
    let code = tonic::Code::from_bytes(answer.headers()["grpc-status"].as_bytes());
    assert_eq!(code, tonic::Code::Unimplemented);
}

#[tokio::test]
async fn no_origin_is_allowed_by_default() {
    let preflight = async |replica: &Replica, origin| {
        let url = format!(
            "http://{}/meydan.v1.GameService/GetState",
            replica.address()
        );
        let request = browser()
            .request(reqwest::Method::OPTIONS, url)
            .header("origin", origin);
        let response = request
            .header("access-control-request-method", "POST")
            .send()
            .await
            .unwrap();
        response
            .headers()
            .contains_key("access-control-allow-origin")
    };
    let (closed, open) = tokio::join!(
        Replica::start(&[]),
        Replica::start(&["--cors-origin", "https://play.example"])
    );
    assert!(preflight(&open, "https://play.example").await);
    assert!(!preflight(&open, "https://other.example").await);
    assert!(!preflight(&closed, "https://play.example").await);
}

#[tokio::test]
async fn both_versions_of_reflection_describe_the_service() {
    let replica = Replica::start(&[]).await;
    macro_rules! lists_the_service {
        ($version:ident) => {{
            use tonic_reflection::pb::$version::*;
            let questions = [
                server_reflection_request::MessageRequest::ListServices(String::new()),
                server_reflection_request::MessageRequest::FileContainingSymbol(
                    "meydan.v1.GameService".into(),
                ),
                server_reflection_request::MessageRequest::FileContainingSymbol(
                    "google.rpc.ErrorInfo".into(),
                ),
            ];
            let requests = questions.map(|q| ServerReflectionRequest {
                host: String::new(),
                message_request: Some(q),
            });
            let mut client =
                server_reflection_client::ServerReflectionClient::new(replica.client().channel);
            let mut answers = client
                .server_reflection_info(futures_util::stream::iter(requests))
                .await
                .unwrap()
                .into_inner();
            for expected in ["grpc.health.v1.Health", "MakeMoveRequest", "RetryInfo"] {
                let answer = in_time(answers.message())
                    .await
                    .unwrap()
                    .unwrap()
                    .encode_to_vec();
                assert!(String::from_utf8_lossy(&answer).contains(expected));
            }
        }};
    }
    lists_the_service!(v1);
    lists_the_service!(v1alpha);
}

/// The path of one of the certificates or keys that OpenSSL has made.
pub fn fixture(name: &str) -> String {
    format!(
        "{}/tests/fixtures/certificates/{name}",
        env!("CARGO_MANIFEST_DIR")
    )
}
