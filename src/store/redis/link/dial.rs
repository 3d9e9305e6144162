//! Opens connections to Redis's nodes and Sentinels.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use futures_util::future::select_ok;
use parking_lot::Mutex;
use redis::aio::PubSub;
use redis::{
    AsyncConnectionConfig, ConnectionAddr, ConnectionInfo, IntoConnectionInfo, ProtocolVersion,
    PushInfo, RedisConnectionInfo, RedisResult, Value, from_redis_value_ref,
};
use tokio::time::timeout;

use super::Connection;
use super::password::{Login, Password};
use super::transport::Transport;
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
    transport: Transport,
    password: Option<Password>,
    sentinel: Mutex<Option<Connection>>,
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
            let settings = info.redis_settings().clone();
            let settings = settings
                .set_protocol(ProtocolVersion::RESP2)
                .set_skip_set_lib_name();
            anyhow::Ok(info.set_redis_settings(settings))
        };
        let seeds: Vec<ConnectionInfo> =
            options.urls.iter().map(parse).collect::<Result<_, _>>()?;
        let password = options.files.password.as_ref().map(Password::new);
        Ok(Dialer {
            topology: options.topology.clone(),
            transport: Transport::new(&seeds, &options.files)?,
            password: password.transpose()?,
            seeds,
            sentinel: Mutex::default(),
        })
    }

    pub(super) async fn keep_password_current(&self) {
        if let Some(password) = &self.password {
            password.keep_looking().await;
        }
    }

    pub fn describe(&self) -> String {
        let addresses = self.seeds.iter().map(|seed| seed.addr().to_string());
        Vec::from_iter(addresses).join(", ")
    }

    /// Checks that the node is of the kind that the flags say, so that a wrong flag fails clearly.
    pub async fn connect_primary(&self, node: &ConnectionInfo) -> anyhow::Result<Connection> {
        let expected_mode = match self.topology {
            Topology::Cluster => "cluster",
            Topology::Single | Topology::Sentinel { .. } => "standalone",
        };
        refuse_unnamed(node)?;
        let mut connection = self.connect_node(node).await?;
        check_server(&mut connection, expected_mode).await?;
        Ok(connection)
    }

    /// RESP2 allows no `AUTH` once it has subscribed, so it keeps its password until Redis closes it.
    pub async fn connect_pubsub(&self, node: &ConnectionInfo) -> RedisResult<PubSub> {
        let connect = |(settings, _): Login| {
            in_time(
                async move { PubSub::new(&settings, self.transport.open(node.addr()).await?).await },
            )
        };
        self.log_in(node.redis_settings().clone(), connect).await
    }

    /// A RESP3 connection. `on_push` runs in the task that reads it, so it must not block.
    pub async fn connect_pushing(
        &self,
        node: &ConnectionInfo,
        on_push: impl Fn(PushInfo) + Send + Sync + 'static,
    ) -> RedisResult<Connection> {
        let settings = node.redis_settings().clone();
        let settings = settings.set_protocol(ProtocolVersion::RESP3);
        let config = AsyncConnectionConfig::new().set_push_sender(move |push| {
            on_push(push);
            Ok::<(), Infallible>(())
        });
        self.log_in(settings, |login| self.connect(node, login, config.clone()))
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
                let questions = self.seeds.iter().map(|seed| Box::pin(ask(seed)));
                select_ok(questions).await?.0
            }
        };
        *self.sentinel.lock() = Some(sentinel);
        Ok(beside(&self.seeds[0], host, port))
    }

    /// The URL's credentials and database are the primary's. A Sentinel may share the former.
    async fn connect_sentinel(&self, seed: &ConnectionInfo) -> RedisResult<Connection> {
        let with = |login| self.connect(seed, login, AsyncConnectionConfig::new());
        let settings = seed.redis_settings().clone().set_db(0);
        match self.log_in(settings, with).await {
            Err(error) if !error.is_io_error() => {
                with((RedisConnectionInfo::default(), None)).await
            }
            connected => connected,
        }
    }

    pub async fn connect_node(&self, node: &ConnectionInfo) -> RedisResult<Connection> {
        let connect = |login| self.connect(node, login, AsyncConnectionConfig::new());
        self.log_in(node.redis_settings().clone(), connect).await
    }

    async fn connect(
        &self,
        node: &ConnectionInfo,
        (settings, renewal): Login,
        config: AsyncConnectionConfig,
    ) -> RedisResult<Connection> {
        in_time(async {
            let stream = self.transport.open(node.addr()).await?;
            Connection::over(stream, &settings, config, renewal).await
        })
        .await
    }

    async fn log_in<T, Attempt: Future<Output = RedisResult<T>>>(
        &self,
        settings: RedisConnectionInfo,
        connect: impl Fn(Login) -> Attempt,
    ) -> RedisResult<T> {
        match &self.password {
            Some(password) => password.log_in(settings, connect).await,
            None => connect((settings, None)).await,
        }
    }
}

async fn in_time<T>(connecting: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
    let connected = timeout(CONNECT_TIMEOUT, connecting).await;
    connected.map_err(io::Error::from)?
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

/// A Cluster gives `?` for a node that it should name by a host name, and has none for.
pub(super) fn refuse_unnamed(node: &ConnectionInfo) -> anyhow::Result<()> {
    if let ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } = node.addr()
    {
        ensure!(
            host != "?",
            "the Cluster gives \"?\" as the address of its node on port {port}, because \
             cluster-preferred-endpoint-type is hostname and that node has none. Set its \
             cluster-announce-hostname"
        );
    }
    Ok(())
}

async fn ask_sentinel(
    mut sentinel: Connection,
    name: &str,
) -> anyhow::Result<(Connection, (String, u16))> {
    let mut question = redis::cmd("SENTINEL");
    question.arg("GET-MASTER-ADDR-BY-NAME").arg(name);
    let answer = timeout(CONNECT_TIMEOUT / 2, question.query_async(&mut *sentinel));
    let answer: RedisResult<Option<_>> = answer.await.context("timed out")?;
    let address = answer.context("--redis-sentinel needs URLs that point at Sentinels")?;
    let address = address.with_context(|| format!("Sentinel knows no primary named {name:?}"))?;
    Ok((sentinel, address))
}

/// `HELLO` tells the version, mode and role, and no ACL can deny it.
async fn check_server(node: &mut Connection, expected_mode: &str) -> anyhow::Result<()> {
    let question = redis::cmd("HELLO").arg(2).take();
    let answer = timeout(CONNECT_TIMEOUT, question.query_async(&mut **node));
    let hello: HashMap<String, Value> = match answer.await.context("timed out")? {
        Err(error) if error.code() == Some("NOAUTH") => {
            bail!("it needs a password, and the URL has none")
        }
        answer => answer?,
    };
    let text_of = |name| from_redis_value_ref::<String>(hello.get(name)?).ok();
    let [version, mode, role] =
        ["version", "mode", "role"].map(|it| text_of(it).unwrap_or_default());
    let major: Option<u32> = version.split('.').next().and_then(|it| it.parse().ok());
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
