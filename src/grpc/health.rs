//! Health checks. tonic's own service is not used, because its streams cannot be ended and would
//! hold up every shutdown.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use http::{Method, StatusCode};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tonic::body::Body;
use tonic::{Request, Response, Status};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse, health_server};

use super::error::Error;
use super::peer::Peer;
use super::service::{Messages, Reply};

pub(crate) const READINESS: &str = "meydan.v1.GameService";
const ALSO_READINESS: [&str; 5] = [
    "meydan.v1.ResultService",
    "meydan.v1.ArbiterService",
    "meydan.v1.OperatorService",
    "meydan.v1.NotificationService",
    "meydan.v1.AnalysisService",
];

#[derive(Clone)]
pub(super) struct Health {
    pub store_is_ready: watch::Receiver<bool>,
    pub draining: CancellationToken,
}

impl Health {
    /// The same answers over plain HTTP. `None` for any other request.
    pub fn answer_probe(&self, request: &http::Request<Body>) -> Option<http::Response<Body>> {
        let service = match (request.method(), request.uri().path()) {
            (&Method::GET | &Method::HEAD, "/healthz") => "",
            (&Method::GET | &Method::HEAD, "/readyz") => READINESS,
            _ => return None,
        };
        let status = self.status(service);
        let mut response = http::Response::new(Body::new(format!("{}\n", status.as_str_name())));
        if status != ServingStatus::Serving {
            *response.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
        }
        Some(response)
    }

    fn status(&self, service: &str) -> ServingStatus {
        match service {
            "" => ServingStatus::Serving,
            _ if service != READINESS && !ALSO_READINESS.contains(&service) => {
                ServingStatus::ServiceUnknown
            }
            _ if *self.store_is_ready.borrow() && !self.draining.is_cancelled() => {
                ServingStatus::Serving
            }
            _ => ServingStatus::NotServing,
        }
    }

    async fn next_status(
        &mut self,
        service: &str,
        last: Option<ServingStatus>,
        ending: &CancellationToken,
    ) -> Result<ServingStatus, Error> {
        loop {
            let (was_draining, status) = (self.draining.is_cancelled(), self.status(service));
            if last != Some(status) {
                return Ok(status);
            }
            tokio::select! {
                biased;
                () = self.draining.cancelled(), if !was_draining => {}
                () = ending.cancelled() => return Err(Error::SHUTTING_DOWN),
                Ok(()) = self.store_is_ready.changed() => {}
            }
        }
    }
}

#[tonic::async_trait]
impl health_server::Health for Health {
    type WatchStream = Messages<HealthCheckResponse>;

    async fn check(&self, request: Request<HealthCheckRequest>) -> Reply<HealthCheckResponse> {
        match self.status(&request.get_ref().service) {
            ServingStatus::ServiceUnknown => Err(Status::not_found("there is no such service")),
            status => Ok(Response::new(HealthCheckResponse {
                status: status.into(),
            })),
        }
    }

    async fn watch(&self, request: Request<HealthCheckRequest>) -> Reply<Self::WatchStream> {
        let peer: &Arc<Peer> = request.extensions().get().expect("the gate puts it there");
        let ending = peer.ending.child_token();
        let start = (self.clone(), request.into_inner().service, None, ending);
        let statuses =
            stream::try_unfold(start, |(mut health, service, last, ending)| async move {
                let status = health.next_status(&service, last, &ending).await?;
                let response = HealthCheckResponse {
                    status: status.into(),
                };
                Ok(Some((response, (health, service, Some(status), ending))))
            });
        Ok(Response::new(statuses.boxed()))
    }
}
