//! The bench makes its calls bare, so that no retry hides a failure.

use anyhow::Context;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::{Request, Status};

use super::raw_connection::RawConnection;
use crate::client;
use crate::v1::game_service_client::GameServiceClient;

pub(super) type Games = GameServiceClient<InterceptedService<RawConnection, Bearer>>;

#[derive(Clone)]
pub(super) struct Bearer(pub Option<AsciiMetadataValue>);

impl Bearer {
    pub fn new(token: Option<&str>) -> anyhow::Result<Bearer> {
        let header = token.map(|token| {
            format!("Bearer {}", token.trim())
                .parse()
                .ok()
                .context("--token is no JWT")
        });
        Ok(Bearer(header.transpose()?))
    }
}

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request
                .metadata_mut()
                .insert("authorization", header.clone());
        }
        Ok(request)
    }
}

pub(super) fn explain(status: Status) -> anyhow::Error {
    client::Error::from(status).into()
}
