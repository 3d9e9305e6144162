//! The example gateway, against a stand-in for FCM and for Google's token service.

use std::convert::Infallible;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use http::{Request, Response};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use crate::notifications::notifying;
use crate::support::*;
use crate::tokens::{file, path};

/// Every message that has been posted, accepted or not.
type Posts = Arc<Mutex<Vec<Value>>>;

/// An installation ID, as long as a real one.
const TABLET: &str = "tablet-with-a-real-fid";

/// A device's token chooses the answer.
async fn answer(request: Request<Incoming>, posts: Posts) -> Result<Response<String>, Infallible> {
    let (head, body) = request.into_parts();
    let body = body.collect().await.unwrap().to_bytes();
    if head.uri.path() == "/token" {
        assert!(body.starts_with(
            b"grant_type=urn%3Aietf%3Aparams%3Aoauth%3Agrant-type%3Ajwt-bearer&assertion="
        ));
        return Ok(Response::new(
            json!({"access_token": "granted", "expires_in": 3600}).to_string(),
        ));
    }
    assert_eq!(head.uri.path(), "/v1/projects/studio/messages:send");
    assert_eq!(head.headers["authorization"], "Bearer granted");
    let message = serde_json::from_slice::<Value>(&body).unwrap()["message"].take();
    let posts = &mut *posts.lock().unwrap();
    let is_first = posts
        .iter()
        .all(|earlier| earlier["token"] != message["token"]);
    let (status, code) = match message["token"].as_str().unwrap_or_default() {
        "uninstalled" => (404, Some("UNREGISTERED")),
        "malformed" => (400, Some("INVALID_ARGUMENT")),
        "over-quota" if is_first => (429, Some("QUOTA_EXCEEDED")),
        "unlucky" if is_first => (503, Some("UNAVAILABLE")),
        "of-a-closed-project" => (403, None),
        _ => (200, None),
    };
    posts.push(message);
    let details = json!([{"@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", "errorCode": code}]);
    let reply = Response::builder().status(status);
    let reply = if status == 503 {
        reply.header("retry-after", "600")
    } else {
        reply
    };
    Ok(reply
        .body(json!({"error": {"code": status, "message": "no", "details": details}}).to_string())
        .unwrap())
}

struct Rig {
    meydan: Deployment,
    posts: Posts,
    database: rusqlite::Connection,
    gateway: Process,
    _files: (tempfile::TempDir, tempfile::NamedTempFile),
    _stand_in: AbortOnDropHandle<()>,
}

impl Rig {
    /// Each device is a player, a token and a language.
    async fn start(devices: &[[&str; 3]]) -> Rig {
        let meydan = Deployment::start(Store::Redis, &[]).await;
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, posts) = (
            format!("http://{}", listener.local_addr().unwrap()),
            Posts::default(),
        );
        let shared = posts.clone();
        let stand_in = tokio::spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                let posts = shared.clone();
                let service =
                    hyper::service::service_fn(move |request| answer(request, posts.clone()));
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(socket), service));
            }
        });
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_RSA_SHA256).unwrap();
        let credentials = file(
            json!({
                "project_id": "studio", "private_key": key.serialize_pem(),
                "client_email": "gateway@studio.example", "token_uri": format!("{url}/token"),
            })
            .to_string(),
        );
        let folder = tempfile::tempdir().unwrap();
        let gateway = |arguments: &[&str]| {
            let mut command = without_settings(example("push-gateway"));
            command
                .current_dir(&folder)
                .args(arguments)
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            command
        };
        for [player, token, language] in devices {
            assert!(
                gateway(&["register", player, token, "--language", language])
                    .finish()
                    .status
                    .success()
            );
        }
        let target = meydan.replicas[1].address();
        let mut run = gateway(&[
            "run",
            "--credentials",
            path(&credentials),
            "--fcm-url",
            &url,
            "--target",
            &target,
        ]);
        Rig {
            gateway: Process(run.spawn().unwrap()),
            database: rusqlite::Connection::open(folder.path().join("devices.db")).unwrap(),
            _files: (folder, credentials),
            _stand_in: AbortOnDropHandle::new(stand_in),
            meydan,
            posts,
        }
    }

    /// Waits until FCM has had that many posts and nothing is left unacknowledged.
    async fn settle(&self, count: usize) -> Vec<Value> {
        let has_all = || self.posts.lock().unwrap().len() >= count;
        until("all is sent", async || {
            has_all() && self.meydan.redis().keys("*:news").is_empty()
        })
        .await;
        self.posts.lock().unwrap().clone()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_device_hears_in_its_language_with_a_sound_and_unthrottled() {
    let mut rig = Rig::start(&[
        ["ayşe", "phone", "tr"],
        ["ayşe", TABLET, "en"],
        ["bora", "browser", "tr"],
    ])
    .await;
    let request = timed(mangala("g"), clock(3_600_000)).with_notifications(without_delay());
    rig.meydan.a.create(request).await;
    rig.settle(3).await;
    rig.meydan.replicas[1].restart().await;
    rig.meydan.a.resign("g", "bora").await.unwrap();
    let posts = rig.settle(5).await;

    let mut heard: Vec<String> = posts
        .iter()
        .map(|post| format!("{} {} {}", post["token"], post["fid"], post["data"]["body"]))
        .collect();
    heard.sort();
    assert_eq!(
        heard,
        [
            r#""browser" null "Yeni bir oyunun başladı.""#,
            r#""phone" null "Kazandın!""#,
            r#""phone" null "Sıra sende.""#,
            r#"null "tablet-with-a-real-fid" "It's your turn.""#,
            r#"null "tablet-with-a-real-fid" "You won!""#,
        ]
    );
    let uid = rig.meydan.a.get("g").await.unwrap().game.unwrap().uid;
    for post in posts {
        for collapsible in [
            "/notification",
            "/android/notification",
            "/android/collapse_key",
            "/apns/headers/apns-collapse-id",
            "/webpush/headers/Topic",
        ] {
            assert_eq!(post.pointer(collapsible), None);
        }
        let (apple, web) = (
            &post["apns"]["payload"]["aps"],
            &post["webpush"]["notification"],
        );
        assert_eq!(
            [&apple["alert"]["body"], &web["body"]],
            [&post["data"]["body"]; 2]
        );
        assert_eq!(
            [&apple["thread-id"], &web["tag"], &post["data"]["tag"]],
            [&uid; 3]
        );
        assert!(apple["sound"] == "default" && web["renotify"] == true);
        let ttl: u32 = post["android"]["ttl"]
            .as_str()
            .unwrap()
            .strip_suffix('s')
            .unwrap()
            .parse()
            .unwrap();
        assert_eq!(
            ttl <= 3600,
            post["data"]["reason"] == "NOTIFICATION_REASON_YOUR_TURN"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_replacement_hears_the_result_of_the_side_that_they_joined() {
    let rig = Rig::start(&[["can", "phone", "en"]]).await;
    let client = &rig.meydan.a;
    client.create(notifying("g")).await;
    client
        .rule(
            "g",
            Ruling::Replace {
                seat: 1,
                player: "can",
            },
        )
        .await
        .unwrap();
    rig.settle(2).await;
    client.resign("g", "bora").await.unwrap();
    assert_eq!(rig.settle(3).await[2]["data"]["body"], "You won!");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_error_gets_what_fcm_asks_for_and_no_device_hears_twice() {
    let tokens = [
        "healthy",
        "malformed",
        "over-quota",
        "uninstalled",
        "unlucky",
    ];
    let rig = Rig::start(&tokens.map(|token| ["ayşe", token, "tr"])).await;
    let start = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
    rig.meydan.a.create(notifying("g")).await;
    let rest_of = |token| {
        let query = "SELECT rests_until FROM devices WHERE token = ?";
        rig.database
            .query_row(query, [token], |row| row.get(0))
            .map(|until: f64| until - start)
    };
    let are_resting =
        async || rest_of("over-quota").unwrap() >= 60.0 && rest_of("unlucky").unwrap() >= 600.0;
    until("two devices rest for as long as FCM asks", are_resting).await;
    until("the uninstalled app is forgotten", async || {
        rest_of("uninstalled").is_err()
    })
    .await;

    rig.database
        .execute("UPDATE devices SET rests_until = 0", [])
        .unwrap();
    rig.meydan.redis().hasten_redelivery();
    let posts = rig.settle(7).await;
    let tries = tokens.map(|token| posts.iter().filter(|post| post["token"] == token).count());
    assert_eq!(tries, [1, 1, 2, 1, 2]);
}

#[tokio::test(flavor = "multi_thread")]
async fn credentials_that_fcm_refuses_stop_the_gateway_and_lose_no_news() {
    let mut rig = Rig::start(&[["ayşe", "of-a-closed-project", "tr"]]).await;
    rig.meydan.a.create(notifying("g")).await;
    assert!(!rig.gateway.exit_status().success());
    rig.meydan.redis().hasten_redelivery();
    let mut inbox = rig.meydan.a.inbox(0).await.unwrap();
    while inbox
        .take(1)
        .await
        .iter()
        .all(|news| news.player_id != "ayşe")
    {}
}
