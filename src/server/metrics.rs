//! Serves `/metrics`.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http::{Request, Response, StatusCode, header};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::listener::accept;
use crate::runtime::Runtime;

const MOST_SCRAPES: usize = 32;
const SCRAPE_TIMEOUT: Duration = Duration::from_secs(5);
const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) async fn serve(listener: TcpListener, runtime: Arc<Runtime>) {
    let mut scrapes = JoinSet::new();
    loop {
        let tcp = accept(&listener).await;
        while scrapes.try_join_next().is_some() {}
        if scrapes.len() < MOST_SCRAPES {
            let runtime = runtime.clone();
            let service =
                hyper::service::service_fn(move |request| answer(runtime.clone(), request));
            let connection = http1::Builder::new()
                .keep_alive(false)
                .serve_connection(TokioIo::new(tcp), service);
            scrapes.spawn(timeout(SCRAPE_TIMEOUT, connection));
        }
    }
}

async fn answer(
    runtime: Arc<Runtime>,
    request: Request<Incoming>,
) -> Result<Response<String>, Infallible> {
    let mut response = Response::new("metrics are at /metrics\n".to_owned());
    if request.uri().path() == "/metrics" {
        // While the store is away, the other metrics matter all the more.
        let (shared, subscriptions) = (&runtime.shared, runtime.subscriptions.list());
        let (subscriptions, ()) = tokio::join!(subscriptions, shared.measure_backlogs());
        let (subscriptions, metrics) = (subscriptions.unwrap_or_default(), &shared.metrics);
        let backlogs = subscriptions
            .iter()
            .map(|each| (each.name.as_str().to_owned(), each.backlog));
        *response.body_mut() = metrics.render(backlogs);
        response.headers_mut().insert(
            header::CONTENT_TYPE,
            header::HeaderValue::from_static(OPENMETRICS),
        );
    } else {
        *response.status_mut() = StatusCode::NOT_FOUND;
    }
    Ok(response)
}
