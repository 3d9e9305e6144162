use std::pin::Pin;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::timeout;
use tonic::Code;
use tonic::metadata::AsciiMetadataValue;

use super::{Error, ErrorKind};
use crate::v1::ErrorReason;

type Fetch = Pin<Box<dyn Future<Output = Result<String, String>> + Send>>;

pub(super) enum TokenSource {
    Fixed(String),
    Callback(Box<dyn Fn() -> Fetch + Send + Sync>),
}

/// Calls that need a token at the same time share one fetch.
pub(super) struct Tokens {
    source: TokenSource,
    /// As an `authorization` header.
    current: Mutex<Option<AsciiMetadataValue>>,
}

impl Tokens {
    pub fn new(source: TokenSource) -> Tokens {
        Tokens {
            source,
            current: Mutex::default(),
        }
    }

    pub fn can_renew(&self) -> bool {
        matches!(self.source, TokenSource::Callback(_))
    }

    pub async fn current(&self, limit: Duration) -> Result<AsciiMetadataValue, Error> {
        let held_or_fetched = async {
            let mut current = self.current.lock().await;
            match &*current {
                Some(header) => Ok(header.clone()),
                None => Ok(current.insert(self.fetch().await?).clone()),
            }
        };
        let in_time = timeout(limit, held_or_fetched).await;
        in_time.unwrap_or_else(|_| Err(no_token("it gave no answer in time")))
    }

    pub fn discard(&self, used: &AsciiMetadataValue) {
        // If it is locked, a new one is on its way, or the next refusal discards this one.
        if let Ok(mut current) = self.current.try_lock() {
            current.take_if(|current| current == used);
        }
    }

    async fn fetch(&self) -> Result<AsciiMetadataValue, Error> {
        let token = match &self.source {
            TokenSource::Fixed(token) => token.clone(),
            TokenSource::Callback(fetch) => fetch().await.map_err(|why| no_token(&why))?,
        };
        let header = format!("Bearer {}", token.trim()).parse();
        let mut header: AsciiMetadataValue = header.map_err(|_| {
            let kind = ErrorKind::Refused(ErrorReason::BadToken);
            Error::new(kind, Code::Unauthenticated, "the token is no JWT")
        })?;
        header.set_sensitive(true);
        Ok(header)
    }
}

fn no_token(why: &str) -> Error {
    let message = format!("the token callback failed: {why}");
    Error::new(ErrorKind::NoToken, Code::Unauthenticated, message)
}
