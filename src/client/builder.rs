use std::fmt::Display;
use std::time::Duration;

use tonic::Code;
use tonic::transport::{Channel, Endpoint};

use super::caller::{Dial, Settings};
use super::tokens::{TokenSource, Tokens};
use super::{Client, Error, ErrorKind};

/// A [`Client`]'s settings.
#[must_use]
pub struct Builder {
    dial: Result<Dial, Error>,
    settings: Settings,
}

impl Client {
    /// For `http://HOST:PORT`, or with the feature `tls` for `https://`, trusting the system's certificates.
    pub fn builder(url: &str) -> Builder {
        let dial = |endpoint: Endpoint| -> Dial { Box::new(move || endpoint.connect_lazy()) };
        Builder::new(endpoint_for(url).map(dial))
    }

    /// For channels of your own, as with a client certificate. Whenever one has failed, `dial` must
    /// make another, as `Endpoint::connect_lazy` does.
    pub fn builder_with_channels(dial: impl Fn() -> Channel + Send + Sync + 'static) -> Builder {
        Builder::new(Ok(Box::new(dial)))
    }
}

impl Builder {
    fn new(dial: Result<Dial, Error>) -> Builder {
        let settings = Settings {
            tokens: None,
            call_timeout: Duration::from_secs(10),
            patience: Duration::from_secs(60),
            silence: Duration::from_secs(45),
            on_retry: None,
        };
        Builder { dial, settings }
    }

    /// A token that is never renewed.
    pub fn token(mut self, token: impl Into<String>) -> Builder {
        self.settings.tokens = Some(Tokens::new(TokenSource::Fixed(token.into())));
        self
    }

    /// Gets a token at first, and again whenever the service refuses the last.
    pub fn token_callback<F, E>(mut self, fetch: impl Fn() -> F + Send + Sync + 'static) -> Builder
    where
        F: Future<Output = Result<String, E>> + Send + 'static,
        E: Display,
    {
        let source = TokenSource::Callback(Box::new(move || {
            let fetching = fetch();
            Box::pin(async move { fetching.await.map_err(|why| why.to_string()) })
        }));
        self.settings.tokens = Some(Tokens::new(source));
        self
    }

    /// For each try of a call, a stream's first message, and the token callback. 10 seconds by
    /// default, and at most a day.
    pub fn call_timeout(mut self, limit: Duration) -> Builder {
        self.settings.call_timeout = limit.min(Duration::from_hours(24));
        self
    }

    /// For how long a call, or joining a game, is tried again. A minute by default.
    pub fn patience(mut self, limit: Duration) -> Builder {
        self.settings.patience = limit;
        self
    }

    /// A stream that is quiet for this long is opened again. 45 seconds by default: three of the
    /// server's heartbeats.
    pub fn silence(mut self, limit: Duration) -> Builder {
        self.settings.silence = limit;
        self
    }

    /// Hears of each failure that will be tried again, for a log.
    pub fn on_retry(mut self, listener: impl Fn(&Error) + Send + Sync + 'static) -> Builder {
        self.settings.on_retry = Some(Box::new(listener));
        self
    }

    /// The client connects when it is first used.
    pub fn build(self) -> Result<Client, Error> {
        Ok(Client::new(self.dial?, self.settings))
    }
}

fn endpoint_for(url: &str) -> Result<Endpoint, Error> {
    let bad = |why: String| Error::new(ErrorKind::BadUrl, Code::InvalidArgument, why);
    match url.split_once("://") {
        // Without TLS, tonic would send the token in the clear.
        Some(("https", _)) if !cfg!(feature = "tls") => {
            Err(bad("https:// needs the crate's feature `tls`".into()))
        }
        Some(("http" | "https", _)) => Endpoint::new(url.to_owned())
            .map_err(|error| bad(format!("cannot use the server's URL: {error}"))),
        _ => Err(bad(
            "the server's URL must begin with https:// or http://".into()
        )),
    }
}
