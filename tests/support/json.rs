use reqwest::{RequestBuilder, StatusCode};
use serde_json::Value;

use super::{LONGEST_WAIT, Replica};

impl Replica {
    /// `method` is like `GameService/GetState`.
    pub fn post(&self, method: &str) -> RequestBuilder {
        let client = reqwest::Client::builder().timeout(LONGEST_WAIT).build();
        let url = format!("http://{}/meydan.v1.{method}", self.address());
        client.unwrap().post(url)
    }

    pub fn post_json(&self, method: &str, body: impl ToString) -> RequestBuilder {
        let request = self.post(method).header("content-type", "application/json");
        request.body(body.to_string())
    }

    /// The reply of a call that must succeed.
    pub async fn json(&self, method: &str, body: Value) -> Value {
        let (status, reply) = answer(self.post_json(method, body)).await;
        assert_eq!(status, 200, "{reply}");
        reply
    }
}

pub async fn answer(request: RequestBuilder) -> (StatusCode, Value) {
    let response = request.send().await.unwrap();
    assert_eq!(response.headers()["content-type"], "application/json");
    let status = response.status();
    let body = response.bytes().await.unwrap();
    (status, serde_json::from_slice(&body).unwrap())
}

/// `name` is like `ErrorInfo`.
pub fn detail<'a>(error: &'a Value, name: &str) -> &'a Value {
    let mut details = error["details"].as_array().into_iter().flatten();
    let found = details.find(|it| it["type"] == format!("google.rpc.{name}"));
    &found.unwrap_or_else(|| panic!("no {name} in {error}"))["debug"]
}
