//! One replica's Prometheus metrics. No label holds a game or player id.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

type Labels<const N: usize> = [(&'static str, &'static str); N];
type Histograms<const N: usize> = Family<Labels<N>, Histogram, fn() -> Histogram>;

pub(crate) struct Metrics {
    registry: Registry,
    /// Without a reader, the counting that every call would pay for is skipped.
    is_read: bool,
    calls: Family<Labels<2>, Counter>,
    call_seconds: Histograms<2>,
    redis_seconds: Histograms<1>,
    lateness_seconds: Histogram,
    games_started: Family<Labels<1>, Counter>,
    games_ended: Family<Labels<2>, Counter>,
    backlogs: Family<[(&'static str, String); 1], Gauge>,
    stuck_seconds: Family<Labels<1>, Gauge>,
    redis_risks: Family<Labels<1>, Gauge>,
    notifications_sent: Family<Labels<1>, Counter>,
    pub notifications_outdated: Counter,
    pub notification_backlog: Gauge,
    pub notification_wait_seconds: Gauge,
    pub lost_races: Counter,
    pub clock_restarts: Counter,
    pub turned_away: Counter,
    pub unreadable_games: Counter,
    pub games_archived: Counter,
    pub archive_failures: Counter,
    pub archive_backlog: Gauge,
    pub archive_misconfigured: Gauge,
    pub open_streams: Gauge,
    pub open_connections: Gauge,
    pub running_games: Gauge,
    pub maintenance: Gauge,
    pub ready: Gauge,
    tasks: Gauge,
}

fn seconds_histogram() -> Histogram {
    Histogram::new([
        0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0,
    ])
}

fn add<M: prometheus_client::registry::Metric + Clone>(
    to: &mut Registry,
    name: &str,
    help: &str,
    metric: M,
) -> M {
    to.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub fn new(is_read: bool) -> Metrics {
        let mut registry = Registry::with_prefix("meydan");
        let r = &mut registry;
        Metrics {
            calls: add(
                r,
                "calls",
                "Calls answered, a stream counting when it opens",
                Family::default(),
            ),
            call_seconds: add(
                r,
                "call_seconds",
                "Time to answer",
                Family::new_with_constructor(seconds_histogram),
            ),
            redis_seconds: add(
                r,
                "redis_seconds",
                "Redis round trips",
                Family::new_with_constructor(seconds_histogram),
            ),
            lateness_seconds: add(
                r,
                "deadline_lateness_seconds",
                "From deadline to timeout",
                seconds_histogram(),
            ),
            games_started: add(r, "games_started", "Games created", Family::default()),
            games_ended: add(r, "games_ended", "Games ended", Family::default()),
            backlogs: add(
                r,
                "subscription_backlog",
                "Results not yet acknowledged",
                Family::default(),
            ),
            stuck_seconds: add(
                r,
                "stuck_seconds",
                "Age of the oldest background work that keeps failing",
                Family::default(),
            ),
            redis_risks: add(
                r,
                "redis_at_risk",
                "1 while Redis could lose acknowledged moves",
                Family::default(),
            ),
            notifications_sent: add(
                r,
                "notifications_sent",
                "Deliveries to push gateways",
                Family::default(),
            ),
            notifications_outdated: add(
                r,
                "notifications_outdated",
                "Notifications that were no longer true at delivery",
                Counter::default(),
            ),
            notification_backlog: add(
                r,
                "notification_backlog",
                "Notifications not yet acknowledged",
                Gauge::default(),
            ),
            notification_wait_seconds: add(
                r,
                "notification_wait_seconds",
                "How long the oldest due notification has waited for a gateway",
                Gauge::default(),
            ),
            lost_races: add(
                r,
                "lost_races",
                "Commits that another commit came before",
                Counter::default(),
            ),
            clock_restarts: add(
                r,
                "clock_restarts",
                "Turns restarted after an outage",
                Counter::default(),
            ),
            turned_away: add(
                r,
                "turned_away",
                "Times that a full replica refused a caller, or kept a player waiting",
                Counter::default(),
            ),
            unreadable_games: add(
                r,
                "unreadable_games",
                "Reads of a corrupt record",
                Counter::default(),
            ),
            games_archived: add(
                r,
                "games_archived",
                "Games written to the archive",
                Counter::default(),
            ),
            archive_failures: add(
                r,
                "archive_failures",
                "Failed tries at archiving or deleting games",
                Counter::default(),
            ),
            archive_misconfigured: add(
                r,
                "archive_misconfigured",
                "1 while this replica lacks the store's archive, or may not use it",
                Gauge::default(),
            ),
            archive_backlog: add(
                r,
                "archive_backlog",
                "Ended games that wait for the archive",
                Gauge::default(),
            ),
            open_streams: add(
                r,
                "open_streams",
                "Streams of games, lists, results and notifications",
                Gauge::default(),
            ),
            open_connections: add(
                r,
                "open_connections",
                "Client connections",
                Gauge::default(),
            ),
            running_games: add(
                r,
                "running_games",
                "Games that have not ended",
                Gauge::default(),
            ),
            maintenance: add(r, "maintenance", "1 during maintenance", Gauge::default()),
            ready: add(
                r,
                "ready",
                "1 while the store takes writes",
                Gauge::default(),
            ),
            tasks: add(r, "tasks", "Live async tasks", Gauge::default()),
            registry,
            is_read,
        }
    }

    pub fn call(&self, method: &'static str, code: &'static str, took: Duration) {
        if !self.is_read {
            return;
        }
        let labels = [("method", method), ("code", code)];
        self.calls.get_or_create(&labels).inc();
        self.call_seconds
            .get_or_create(&labels)
            .observe(took.as_secs_f64());
    }

    pub fn redis_operation(&self, operation: &'static str, took: Duration) {
        if self.is_read {
            self.redis_seconds
                .get_or_create(&[("operation", operation)])
                .observe(took.as_secs_f64());
        }
    }

    pub fn timeout(&self, lateness: Duration) {
        self.lateness_seconds.observe(lateness.as_secs_f64());
    }

    pub fn stuck(&self, work: &'static str, age: Duration) {
        let gauge = self.stuck_seconds.get_or_create(&[("work", work)]);
        gauge.set(age.as_secs().cast_signed());
    }

    pub fn redis_at_risk(&self, cause: &'static str, is_at_risk: bool) {
        let gauge = self.redis_risks.get_or_create(&[("cause", cause)]);
        gauge.set(is_at_risk.into());
    }

    pub fn game_started(&self, kind: &'static str) {
        self.games_started.get_or_create(&[("kind", kind)]).inc();
    }

    pub fn game_ended(&self, kind: &'static str, reason: &'static str) {
        self.games_ended
            .get_or_create(&[("kind", kind), ("reason", reason)])
            .inc();
    }

    pub fn notification_sent(&self, reason: &'static str) {
        self.notifications_sent
            .get_or_create(&[("reason", reason)])
            .inc();
    }

    /// The OpenMetrics text, given each subscription's backlog.
    pub fn render(&self, backlogs: impl IntoIterator<Item = (String, u64)>) -> String {
        self.backlogs.clear();
        for (name, backlog) in backlogs {
            self.backlogs
                .get_or_create(&[("subscription", name)])
                .set(backlog as i64);
        }
        self.tasks.set(
            tokio::runtime::Handle::current()
                .metrics()
                .num_alive_tasks() as i64,
        );
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}
