//! Opens connections to Redis's nodes and Sentinels.

use std::collections::HashMap;
use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use futures_util::future::select_ok;
use parking_lot::Mutex;
use redis::aio::{MultiplexedConnection, PubSub};
use redis::io::tcp::TcpSettings;
use redis::{
    AsyncConnectionConfig, Client, ConnectionAddr, ConnectionInfo, IntoConnectionInfo,
    ProtocolVersion, PushInfo, RedisConnectionInfo, RedisResult, TlsCertificates, Value,
    from_redis_value_ref,
};
use tokio::time::timeout;

use crate::store::RedisOptions;

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);

/// What the URLs point at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    Single,
    Sentinel { primary_name: String },
    Cluster,
}

pub(in crate::store::redis) struct Dialer {
    pub(super) topology: Topology,
    pub(super) seeds: Vec<ConnectionInfo>,
    certificates: Option<TlsCertificates>,
    sentinel: Mutex<Option<MultiplexedConnection>>,
}

impl Dialer {
    pub fn new(options: &RedisOptions) -> anyhow::Result<Dialer> {
        ensure!(
            options.urls.len() == 1 || options.topology != Topology::Single,
            "--redis-url is repeated only with --redis-cluster or --redis-sentinel"
        );
        let parse = |url: &String| {
            let info = url.as_str().into_connection_info().map_err(|_| {
                anyhow!(
                    "--redis-url must read like redis[s]://[user:password@]host[:port][/database]"
                )
            })?;
            let mut settings = info
                .redis_settings()
                .clone()
                .set_protocol(ProtocolVersion::RESP2)
                .set_skip_set_lib_name();
            if let Some(password) = &options.password {
                settings = settings.set_password(password);
            }
            Ok(info
                .set_redis_settings(settings)
                .set_tcp_settings(TcpSettings::default().set_nodelay(true)))
        };
        Ok(Dialer {
            topology: options.topology.clone(),
            seeds: options
                .urls
                .iter()
                .map(parse)
                .collect::<anyhow::Result<_>>()?,
            certificates: options.ca.clone().map(|ca| TlsCertificates {
                client_tls: None,
                root_cert: Some(ca),
            }),
            sentinel: Mutex::default(),
        })
    }

    pub fn describe(&self) -> String {
        self.seeds
            .iter()
            .map(|seed| seed.addr().to_string())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Checks that the node is of the kind that the flags say, so that a wrong flag fails clearly.
    pub async fn connect_primary(
        &self,
        node: &ConnectionInfo,
    ) -> anyhow::Result<MultiplexedConnection> {
        let expected_mode = match self.topology {
            Topology::Cluster => "cluster",
            Topology::Single | Topology::Sentinel { .. } => "standalone",
        };
        let mut connection = self.connect_node(node.clone()).await?;
        check_server(&mut connection, expected_mode).await?;
        Ok(connection)
    }

    pub async fn connect_pubsub(&self, node: &ConnectionInfo) -> anyhow::Result<PubSub> {
        let client = self.client(node.clone())?;
        let connected = timeout(CONNECT_TIMEOUT, client.get_async_pubsub()).await;
        Ok(connected.context("timed out")??)
    }

    /// A RESP3 connection. `on_push` runs in the task that reads it, so it must not block.
    pub async fn connect_pushing(
        &self,
        node: &ConnectionInfo,
        on_push: impl Fn(PushInfo) + Send + Sync + 'static,
    ) -> RedisResult<MultiplexedConnection> {
        let settings = node.redis_settings().clone();
        let settings = settings.set_protocol(ProtocolVersion::RESP3);
        let config = connection_config().set_push_sender(move |push| {
            on_push(push);
            Ok::<(), Infallible>(())
        });
        self.client(node.clone().set_redis_settings(settings))?
            .get_multiplexed_async_connection_with_config(&config)
            .await
    }

    pub async fn ask_sentinels(&self, name: &str) -> anyhow::Result<ConnectionInfo> {
        let known = self.sentinel.lock().take();
        let answer = match known {
            Some(sentinel) => ask_sentinel(sentinel, name).await.ok(),
            None => None,
        };
        let (sentinel, (host, port)) = match answer {
            Some(answer) => answer,
            None => {
                let ask = async |seed| ask_sentinel(self.connect_sentinel(seed).await?, name).await;
                select_ok(self.seeds.iter().map(|seed| Box::pin(ask(seed))))
                    .await?
                    .0
            }
        };
        *self.sentinel.lock() = Some(sentinel);
        Ok(beside(&self.seeds[0], host, port))
    }

    /// The URL's credentials and database are the primary's. A Sentinel may share the former.
    async fn connect_sentinel(&self, seed: &ConnectionInfo) -> RedisResult<MultiplexedConnection> {
        let with = |settings| self.connect_node(seed.clone().set_redis_settings(settings));
        match with(seed.redis_settings().clone().set_db(0)).await {
            Err(error) if !error.is_io_error() => with(RedisConnectionInfo::default()).await,
            connected => connected,
        }
    }

    pub async fn connect_node(&self, node: ConnectionInfo) -> RedisResult<MultiplexedConnection> {
        self.client(node)?
            .get_multiplexed_async_connection_with_config(&connection_config())
            .await
    }

    fn client(&self, node: ConnectionInfo) -> RedisResult<Client> {
        match &self.certificates {
            Some(certificates) => Client::build_with_tls(node, certificates.clone()),
            None => Client::open(node),
        }
    }
}

fn connection_config() -> AsyncConnectionConfig {
    AsyncConnectionConfig::new()
        .set_connection_timeout(Some(CONNECT_TIMEOUT))
        .set_response_timeout(None)
        .set_pipeline_buffer_size(1024)
}

/// The settings of `known`, at an address that it has named. An empty host means its own.
pub(super) fn beside(known: &ConnectionInfo, new_host: String, new_port: u16) -> ConnectionInfo {
    let mut address = known.addr().clone();
    match &mut address {
        ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } => {
            if !new_host.is_empty() {
                *host = new_host;
            }
            *port = new_port;
        }
        _ => address = ConnectionAddr::Tcp(new_host, new_port),
    }
    known.clone().set_addr(address)
}

async fn ask_sentinel(
    mut sentinel: MultiplexedConnection,
    name: &str,
) -> anyhow::Result<(MultiplexedConnection, (String, u16))> {
    let mut question = redis::cmd("SENTINEL");
    question.arg("GET-MASTER-ADDR-BY-NAME").arg(name);
    let answer = timeout(CONNECT_TIMEOUT / 2, question.query_async(&mut sentinel))
        .await
        .context("timed out")?;
    let address: Option<_> =
        answer.context("--redis-sentinel needs URLs that point at Sentinels")?;
    Ok((
        sentinel,
        address.with_context(|| format!("Sentinel knows no primary named {name:?}"))?,
    ))
}

/// `HELLO` tells the version, mode and role, and no ACL can deny it.
async fn check_server(node: &mut MultiplexedConnection, expected_mode: &str) -> anyhow::Result<()> {
    let mut hello = redis::cmd("HELLO");
    let hello: HashMap<String, Value> = timeout(CONNECT_TIMEOUT, hello.arg(2).query_async(node))
        .await
        .context("timed out")?
        .map_err(|error| match error.code() {
            Some("NOAUTH") => anyhow!("it needs a password, and the URL has none"),
            _ => error.into(),
        })?;
    let [version, mode, role] = ["version", "mode", "role"].map(|name| {
        hello
            .get(name)
            .and_then(|value| from_redis_value_ref::<String>(value).ok())
            .unwrap_or_default()
    });
    let major = version
        .split('.')
        .next()
        .and_then(|major| major.parse::<u32>().ok());
    ensure!(
        major >= Some(7),
        "it is version {version}, and Meydan needs 7 or later"
    );
    match (mode.as_str(), expected_mode) {
        ("cluster", "standalone") => bail!("it is part of a Cluster, so add --redis-cluster"),
        ("sentinel", _) => bail!("it is a Sentinel, so use --redis-sentinel NAME"),
        ("standalone", "cluster") => bail!("it is not a Cluster, so leave out --redis-cluster"),
        ("standalone", _) if role != "master" => bail!("it is a read-only replica"),
        _ => Ok(()),
    }
}
