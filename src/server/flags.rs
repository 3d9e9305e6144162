//! The flags of `meydan serve`. Their doc comments are its help.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::ArchiveFlags;
use super::access::AccessFlags;
use super::store::{StoreFlags, WEEK};
use super::values::{parse_address, parse_duration, parse_pause};
use crate::grpc::Limits;
use crate::runtime::Settings;
use crate::table::Pace;

const RETENTION_WITH_ARCHIVE: Duration = Duration::from_secs(600);

#[derive(clap::Parser)]
#[command(name = "serve", no_binary_name = true, args_override_self = true)]
pub(crate) struct Flags {
    /// Where to serve gRPC, gRPC-Web, JSON and WebSockets
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:50051", value_parser = parse_address)]
    pub listen: SocketAddr,
    /// Where to serve Prometheus metrics, at /metrics
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    pub metrics_listen: Option<SocketAddr>,
    /// How long to keep serving after readiness turns off at shutdown, so that balancers notice
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = parse_pause)]
    pub drain_delay: Duration,
    /// The longest that stopping takes, the drain delay included
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_duration)]
    pub shutdown_timeout: Duration,
    /// The silence after which a client's connection is probed
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = parse_duration)]
    pub keepalive: Duration,
    /// The wait for an answer to that, after which the connection is closed
    #[arg(long, value_name = "DURATION", default_value = "20s", value_parser = parse_duration)]
    pub keepalive_timeout: Duration,
    /// About how long a client's connection lasts before it is asked to make another [default: for ever]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub max_connection_age: Option<Duration>,
    /// Keep games in this process, and lose them when it ends
    #[arg(long)]
    pub in_memory: bool,
    #[command(flatten)]
    pub store: StoreFlags,
    #[command(flatten, next_help_heading = "Archive")]
    pub archive: ArchiveFlags,
    /// How long the archive keeps a game after its end [default: for ever]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, help_heading = "Archive")]
    pub archive_retention: Option<Duration>,
    #[command(flatten, next_help_heading = "Games")]
    pub games: GameFlags,
    #[command(flatten, next_help_heading = "Access")]
    pub access: AccessFlags,
    #[command(flatten, next_help_heading = "Limits, for each replica")]
    pub limits: LimitFlags,
}

#[derive(clap::Args)]
pub(crate) struct GameFlags {
    /// The quiet after which a stream gets a heartbeat
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = parse_duration)]
    heartbeat: Duration,
    /// The pause before a bot acts, so that people can follow
    #[arg(long, value_name = "DURATION", default_value = "500ms", value_parser = parse_pause)]
    bot_delay: Duration,
    /// How long the store keeps an ended game [default: for good in a file, else 7d; 10m once it is archived]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    retention: Option<Duration>,
    /// How long acknowledged results are kept [default: --retention if that is given, else 7d]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    result_retention: Option<Duration>,
    /// How long a game without a clock may lie idle before it ends as abandoned
    #[arg(long, value_name = "DURATION", default_value = "30d", value_parser = parse_duration)]
    idle_limit: Duration,
    /// Threads on which bots think [default: half the cores]
    #[arg(long, value_name = "N", value_parser = count())]
    bot_threads: Option<usize>,
    /// Analyze calls at once, each on a thread [default: one for each core]
    #[arg(long, value_name = "N", value_parser = count())]
    analysis_threads: Option<usize>,
    /// Games being reviewed at once, each on a thread [default: half the cores]
    #[arg(long, value_name = "N", value_parser = count())]
    review_threads: Option<usize>,
}

#[derive(clap::Args)]
pub(crate) struct LimitFlags {
    /// The size of a request
    #[arg(long, value_name = "BYTES", default_value_t = 65_536, value_parser = count())]
    max_request_bytes: usize,
    /// Client connections
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = count())]
    pub max_connections: usize,
    /// Open streams in all
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = count())]
    max_streams: usize,
    /// Open streams on one connection
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = count())]
    max_streams_per_connection: usize,
    /// Open streams under one player's tokens
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = count())]
    max_streams_per_player: usize,
    /// Games that are being followed, counted once for each list that has them
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = count())]
    max_followed_games: usize,
    /// Calls a second under one player's tokens, and as much again for reading lists and logs, by what that costs
    #[arg(long, value_name = "N", default_value = "200")]
    max_calls_per_player: NonZeroU32,
    /// Calls being worked on
    #[arg(long, value_name = "N", default_value_t = 2048, value_parser = count())]
    max_calls_in_flight: usize,
    /// The time for a new connection's TLS and HTTP greetings
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_duration)]
    pub handshake_timeout: Duration,
}

impl Flags {
    /// `usual_for_store` is how long the store keeps an ended game if nothing says otherwise.
    pub fn settings(&self, usual_for_store: Duration) -> Settings {
        let games = &self.games;
        let usual_retention = match self.archive.archive_url {
            Some(_) => RETENTION_WITH_ARCHIVE,
            None => usual_for_store,
        };
        let pace = Pace {
            idle_limit: games.idle_limit,
            bot_delay: games.bot_delay,
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Settings {
            pace,
            retention: games.retention.unwrap_or(usual_retention),
            id_retention: games.retention.is_none().then_some(WEEK),
            result_retention: games.result_retention.or(games.retention).unwrap_or(WEEK),
            heartbeat: games.heartbeat,
            bot_threads: games.bot_threads.unwrap_or(cores.div_ceil(2)),
            analysis_threads: games.analysis_threads.unwrap_or(cores),
            review_threads: games.review_threads.unwrap_or(cores.div_ceil(2)),
            most_followed_games: self.limits.max_followed_games,
        }
    }
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        Limits {
            request_bytes: self.max_request_bytes,
            calls_in_flight: self.max_calls_in_flight,
            calls_per_player: self.max_calls_per_player,
            streams: self.max_streams,
            streams_per_connection: self.max_streams_per_connection,
            streams_per_player: self.max_streams_per_player,
            followed_games: self.max_followed_games,
        }
    }
}

fn count() -> RangedU64ValueParser<usize> {
    (1..=100_000_000).into()
}
