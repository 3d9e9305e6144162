//! Calls as a plain POST. `clients/conformance/connect.test.js` has the clients that others wrote.

use std::io::Read;

use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder, ZlibEncoder};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;
use crate::tokens::{SECRET, backend_token, claims, file, path, sign};
use crate::transport::{Pki, browser};

const CREATE: &str = "GameService/CreateGame";
const GET: &str = "GameService/GetState";
const GAME: &str = r#"{"gameId": "g", "seats": [{"playerId": "ayşe"}, {"bot": "BOT_LEVEL_EASY"}],
    "mangala": {"rules": {"sets": 3}}, "clock": {"turnTime": "600s"}, "labels": {"a_b": "1", "aB": "2"}}"#;

fn all_of(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn gzip(text: &str) -> Vec<u8> {
    all_of(GzEncoder::new(text.as_bytes(), Compression::best()))
}

fn violation(error: &Value) -> (&str, &str) {
    let violation = &detail(error, "BadRequest")["fieldViolations"][0];
    let text = |name| violation[name].as_str().unwrap();
    (text("field"), text("description"))
}

#[tokio::test]
async fn the_readmes_game_is_played_with_curl() {
    let replica = Replica::start(&[]).await;
    let mut blocks = include_str!("../../README.md").split("```");
    let block = blocks.find(|block| block.contains("CreateGame")).unwrap();
    let script = block.trim_start_matches("sh");
    let script = script.replace("127.0.0.1:50051", &replica.address());
    let mut bash = std::process::Command::new("bash");
    let output = String::from_utf8(bash.args(["-ec", &script]).finish().stdout).unwrap();
    let replies = output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap());
    let replies: Vec<Value> = replies.collect();
    let versions = Vec::from_iter(replies.iter().map(|reply| &reply["state"]["version"]));
    assert_eq!(versions, [1, 2, 3, 4]);
    assert_eq!(
        replies[3]["state"]["outcome"]["verdict"],
        "VERDICT_FIRST_WON"
    );
}

#[tokio::test]
async fn a_request_as_people_send_it_is_the_same_request() {
    let replica = Replica::start(&[]).await;
    let (_, created) = answer(replica.post_json(CREATE, GAME)).await;
    assert_eq!(created["game"]["seats"][0]["playerId"], "ayşe");
    let changed = |from, to| GAME.replace(from, to).into_bytes();
    let utf16 = format!("\u{feff}{GAME}");
    let utf16 = Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes));
    let turkish = encoding_rs::WINDOWS_1254.encode(GAME).0.to_vec();
    let deflated = all_of(ZlibEncoder::new(GAME.as_bytes(), Compression::best()));
    for (content_type, content_encoding, body) in [
        ("application/json", "", changed("Id\"", "_id\"")),
        ("application/json", "", changed(": 3", ": \"3\"")),
        ("application/json", "", changed(": 3", ": 3.0")),
        ("application/json", "", changed("\"BOT_LEVEL_EASY\"", "1")),
        ("application/json", "", changed("ş", "\\u015f")),
        ("application/json", "", changed("\n", "\"kos\": null,\r\n")),
        ("application/json", "", format!("\u{feff}{GAME}\n").into()),
        ("application/json", "", utf16),
        ("Application/JSON;charset=\"UTF-8\"", "", GAME.into()),
        ("application/json ;\tcharset=utf-8", "identity", GAME.into()),
        ("application/json; charset=ISO-8859-9", "", turkish),
        ("application/json", "gzip", gzip(GAME)),
        ("application/json", "deflate", deflated),
    ] {
        let shown = String::from_utf8_lossy(&body).into_owned();
        let request = replica.post(CREATE).header("content-type", content_type);
        let request = request.header("content-encoding", content_encoding);
        let (_, reply) = answer(request.body(body)).await;
        assert_eq!(reply["replayed"], true, "{content_type} {shown}: {reply}");
    }
}

#[tokio::test]
async fn any_other_request_is_refused_with_its_fields_path_and_changes_nothing() {
    let replica = Replica::start(&["--max-request-bytes", "4096"]).await;
    let changed = |from, to: &str| GAME.replace(from, to).into_bytes();
    let nested = format!("{}{}", "[".repeat(1000), "]".repeat(1000));
    let large = format!("{GAME}{}", " ".repeat(4096));
    let turkish = encoding_rs::WINDOWS_1254.encode(GAME).0.to_vec();
    for (body, field, problem) in [
        (changed("clock", "clok"), "clok", "no such field"),
        (
            changed("sets", "Sets"),
            "mangala.rules.Sets",
            "no such field",
        ),
        (changed("\n", "\"game_id\": \"h\","), "game_id", "twice"),
        (changed("\n", "\"clock\": null,"), "clock", "twice"),
        (
            changed("\"aB\": \"2\"", "\"a?\": 2"),
            "labels.a?",
            "a string",
        ),
        (changed("aB", "a_b"), "labels.a_b", "twice"),
        (changed("\n", "\"kos\": {},"), "request", "oneof 'setup'"),
        (
            changed("\"600s\"", "600"),
            "clock.turnTime",
            "such as \"30s\"",
        ),
        (changed("600s", "10m"), "clock.turnTime", "duration"),
        (changed(": 3", ": 2.5"), "mangala.rules.sets", "integer"),
        (changed("\"ayşe\"", "17"), "seats[0].playerId", "a string"),
        (changed("BOT_LEVEL_", ""), "seats[1].bot", "enum value"),
        (changed("{\"sets\": 3}", "[]"), "mangala.rules", "an object"),
        (changed("3}", "3,}"), "mangala.rules", "trailing comma"),
        (
            changed("{\"sets\": 3}", &nested),
            "mangala.rules",
            "an object",
        ),
        (changed("\"g\"", &nested), "gameId", "a string"),
        (format!("{GAME}{GAME}").into(), "request", "trailing"),
        (turkish, "request", "not valid UTF-8"),
        (Vec::new(), "request", "empty"),
        (large.clone().into(), "request", "at most 4096 bytes"),
    ] {
        let (status, error) = answer(replica.post_json(CREATE, "").body(body)).await;
        assert_eq!(
            (status.as_u16(), &error["code"]),
            (400, &json!("invalid_argument"))
        );
        let found = violation(&error);
        assert!(
            found.0 == field && found.1.contains(problem),
            "{field}: {found:?}"
        );
    }
    for (encoding, body, problem) in [
        ("gzip", gzip(&large), "at most 4096 bytes"),
        ("gzip", GAME.into(), "gzip"),
        ("br", GAME.into(), "must be gzip, deflate or identity"),
    ] {
        let request = replica.post_json(CREATE, "").body(body);
        let (_, error) = answer(request.header("content-encoding", encoding)).await;
        assert!(
            error["message"].as_str().unwrap().contains(problem),
            "{error}"
        );
    }
    assert_eq!(reason(replica.client().get("g").await), "GAME_NOT_FOUND");
}

#[tokio::test]
async fn a_foreign_page_cannot_make_a_call_without_asking_first() {
    let replica = Replica::start(&["--cors-origin", "https://play.example"]).await;
    for form in [
        "text/plain",
        "text/plain; application/json",
        "application/x-www-form-urlencoded",
        "multipart/form-data; boundary=application/json",
    ] {
        let request = replica.post(CREATE).header("content-type", form);
        let (status, advice) = answer(request.body(GAME)).await;
        assert_eq!(status, 415);
        assert!(
            advice
                .to_string()
                .contains("content-type: application/json")
        );
    }
    assert_eq!(answer(replica.post(CREATE).body(GAME)).await.0, 415);
    let url = format!("http://{}/meydan.v1.{CREATE}", replica.address());
    let get = browser()
        .get(url)
        .header("content-type", "application/json");
    assert_eq!(answer(get.body(GAME)).await.0, 405);
    assert_eq!(reason(replica.client().get("g").await), "GAME_NOT_FOUND");

    for (origin, is_allowed) in [
        ("https://play.example", true),
        ("https://other.example", false),
    ] {
        let request = replica.post_json(GET, "{}").header("origin", origin);
        let response = request.send().await.unwrap();
        assert_eq!(
            response
                .headers()
                .contains_key("access-control-allow-origin"),
            is_allowed
        );
    }
}

#[tokio::test]
async fn a_players_calls_are_limited_and_counted_as_over_grpc() {
    let secret = file(SECRET);
    let flags = [
        "--jwt-secret-file",
        path(&secret),
        "--max-calls-per-player",
        "1",
    ];
    let replica = Replica::start(&flags).await;
    let backend = replica.client().with_token(&backend_token());
    backend.create(mangala("g")).await;
    let get = || replica.post_json(GET, json!({"gameId": "g"}));
    let without_token = get().send().await.unwrap();
    assert_eq!(without_token.status(), 401);
    assert_eq!(without_token.headers()["www-authenticate"], "Bearer");

    let (token, mut served) = (sign(&claims("ayşe", 600)), 0.0);
    let refused = eventually("the player is refused", async || {
        let response = get().bearer_auth(&token).send().await.unwrap();
        served += f64::from(response.status() == 200);
        (response.status() == 429).then_some(response)
    })
    .await;
    assert_eq!(refused.headers()["retry-after"], "1");
    let error = serde_json::from_slice(&refused.bytes().await.unwrap()).unwrap();
    assert!(detail(&error, "RetryInfo")["retryDelay"].is_string());
    for (code, count) in [
        ("OK", served),
        ("RESOURCE_EXHAUSTED", 1.0),
        ("UNAUTHENTICATED", 1.0),
    ] {
        let series = format!("meydan_calls_total{{method=\"GetState\",code=\"{code}\"}}");
        assert_eq!(replica.metric(&series).await, count, "{code}");
    }
}

#[tokio::test]
async fn a_body_that_never_comes_meets_the_callers_deadline() {
    let replica = Replica::start(&[]).await;
    let mut tcp = TcpStream::connect(replica.address()).await.unwrap();
    let head = format!(
        "POST /meydan.v1.{GET} HTTP/1.1\r\nhost: meydan\r\ncontent-type: application/json\r\n\
         connect-timeout-ms: 50\r\ncontent-length: 9\r\n\r\n"
    );
    tcp.write_all(head.as_bytes()).await.unwrap();
    let mut response = String::new();
    in_time(tcp.read_to_string(&mut response)).await.unwrap();
    assert!(response.starts_with("HTTP/1.1 504"), "{response}");
    assert!(response.contains("the call's deadline has passed"));
}

#[tokio::test]
async fn only_a_large_page_is_compressed_and_only_on_request() {
    let replica = Replica::start(&[]).await;
    replica.client().create(mangala("g")).await;
    replica.client().play_out("g").await;
    let (list, whole) = (
        "GameService/ListEvents",
        json!({"gameId": "g", "withStates": true}),
    );
    let small = json!({"gameId": "g", "pageSize": 1});
    for (method, body, offer, is_compressed) in [
        (list, &whole, "br, GZIP;q=0.5", true),
        (list, &whole, "gzip; q=0, br", false),
        (list, &small, "gzip", false),
    ] {
        let request = replica
            .post_json(method, body)
            .header("accept-encoding", offer);
        let response = request.send().await.unwrap();
        assert_eq!(
            response.headers().contains_key("content-encoding"),
            is_compressed
        );
        let mut bytes = response.bytes().await.unwrap().to_vec();
        if is_compressed {
            bytes = all_of(GzDecoder::new(&bytes[..]));
        }
        let page: Value = serde_json::from_slice(&bytes).unwrap();
        assert_eq!(page, replica.json(method, body.clone()).await);
    }
}

#[tokio::test]
async fn the_probes_need_no_token_work_with_tls_and_follow_the_store() {
    let (pki, secret, mut redis) = (Pki::new(), file(SECRET), Redis::start());
    let url = redis.url();
    let tls = [
        "--tls-cert",
        path(&pki.certificate),
        "--tls-key",
        path(&pki.key),
    ];
    let others = ["--jwt-secret-file", path(&secret), "--redis-url", &url];
    let replica = Replica::start(&[tls, others].concat()).await;
    let authority = reqwest::Certificate::from_pem(&std::fs::read(&pki.authority).unwrap());
    let client = reqwest::Client::builder().tls_certs_only([authority.unwrap()]);
    let client = client.build().unwrap();
    let probe = async |name| {
        let response = client.get(format!("https://{}/{name}", replica.address()));
        response.send().await.unwrap().status()
    };
    until("it is ready", async || probe("readyz").await == 200).await;
    redis.process.kill();
    until("it is not ready", async || probe("readyz").await == 503).await;
    assert_eq!(probe("healthz").await, 200);
    redis.restart();
    until("it is ready again", async || probe("readyz").await == 200).await;
}
