//! Builds the parts of a replica, and starts their background work.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::archive::{
    ArchiveSetup, Archiver, Attachment, BusyPartitions, Drain, History, keep_purging,
};
use super::erasure::Eraser;
use super::followers::Followers;
use super::game_pages::GamePages;
use super::games::{AfterWrite, Games, Timeouts, Writer};
use super::hub::Hub;
use super::indexing::{Indexer, Unlister};
use super::jobs::{JobContext, StuckWork, Sweep, SweepSchedule};
use super::notifications::Notifications;
use super::overload::Overload;
use super::presence::{Attendances, LapsedLeases, PresenceChecks, PresenceWriter};
use super::reader::Reader;
use super::readiness::Readiness;
use super::recent::Recent;
use super::replays::Replays;
use super::results::{Outbox, Subscriptions};
use super::search::{Analysis, Bots, MOST_BOT_TURNS, Reviews};
use super::streams::Streams;
use super::tasks::Tasks;
use crate::metrics::Metrics;
use crate::store::{JobKind, Store};
use crate::table::Pace;

/// New games that their followers are being told of.
const MOST_ANNOUNCEMENTS: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub pace: Pace,
    pub retention: Duration,
    /// How long after its end an archived game's id stays taken, if that is longer.
    pub id_retention: Option<Duration>,
    pub result_retention: Duration,
    pub heartbeat: Duration,
    pub bot_threads: usize,
    pub analysis_threads: usize,
    pub review_threads: usize,
    pub most_followed_games: usize,
}

/// The parts that calls reach. None of them holds a game's truth.
pub(crate) struct Runtime {
    pub games: Arc<Games>,
    pub reader: Reader,
    pub game_pages: GamePages,
    pub eraser: Eraser,
    pub streams: Arc<Streams>,
    pub followers: Arc<Followers>,
    pub attendances: Arc<Attendances>,
    pub presence_writer: Arc<PresenceWriter>,
    pub notifications: Notifications,
    pub subscriptions: Arc<Subscriptions>,
    pub analysis: Analysis,
    pub replays: Replays,
    pub reviews: Arc<Reviews>,
    pub readiness: Arc<Readiness>,
    pub overload: Arc<Overload>,
    pub metrics: Arc<Metrics>,
    pub tasks: Tasks,
}

impl Runtime {
    /// The background work runs until `stopping` is cancelled.
    pub async fn start(
        store: Arc<dyn Store>,
        archive: Option<ArchiveSetup>,
        settings: Settings,
        metrics: Arc<Metrics>,
        stopping: CancellationToken,
    ) -> anyhow::Result<Runtime> {
        let (tasks, heartbeat) = (Tasks::new(stopping.clone()), settings.heartbeat);
        let history = archive.as_ref().map(|it| History::new(it, store.clone()));
        let own_archive = archive.as_ref().map(|setup| setup.archive.clone());
        let attachment = Attachment::new(store.clone(), own_archive).await;
        let reader = Reader::new(store.clone(), history, attachment.clone());
        let readiness = Readiness::probe(store.clone(), metrics.clone()).await;
        let schedule = Arc::new(SweepSchedule::new(store.partitions()));
        let stuck_work = StuckWork::new(metrics.clone());
        let overload = Overload::start(&store, metrics.clone(), &tasks);
        let attendances = Arc::new(Attendances {
            store: store.clone(),
            schedule: schedule.clone(),
        });
        let presence_writer = PresenceWriter::start(store.clone(), &attendances, overload.clone());
        let streams = Arc::new(Streams {
            store: store.clone(),
            reader: reader.clone(),
            hub: Hub::new(store.clone()),
            recent: Arc::new(Recent::new()),
            attendances: attendances.clone(),
            presence_writer: presence_writer.clone(),
            metrics: metrics.clone(),
            heartbeat,
        });
        let subscriptions = Arc::new(Subscriptions {
            store: store.clone(),
            streams: streams.clone(),
        });

        let busy_partitions = Arc::new(BusyPartitions::new(store.partitions()));
        let outbox = Outbox {
            store: store.clone(),
            attendances: attendances.clone(),
            retention: settings.retention,
            attachment: attachment.clone(),
            busy_partitions: busy_partitions.clone(),
        };
        let context = Arc::new(JobContext {
            store: store.clone(),
            reader: reader.clone(),
            schedule,
            stuck_work: stuck_work.clone(),
            tasks: tasks.clone(),
            metrics: metrics.clone(),
        });
        let mut sweep = Sweep::new(context.clone(), readiness.clone());
        let games = wire_games_and_jobs(&mut sweep, &context, &streams, outbox, &settings)?;

        let archiver = archive.map(|setup| {
            let archiver = Arc::new(Archiver {
                store: store.clone(),
                archive: setup.archive.clone(),
                attachment: attachment.clone(),
                metrics: metrics.clone(),
                retention: settings.retention,
                id_retention: settings.id_retention,
            });
            let drain = Drain {
                archiver: archiver.clone(),
                busy_partitions,
                stuck_work: stuck_work.clone(),
                kept_for: setup.retention,
            };
            drain.start(&tasks);
            if let Some(kept_for) = setup.retention {
                let purging = keep_purging(setup.archive, kept_for, store.clone(), metrics.clone());
                tasks.spawn_until_stop(purging);
            }
            archiver
        });
        tasks.spawn_until_stop(stuck_work.keep_forgetting());
        tasks.spawn_until_stop(attachment.clone().keep_following(metrics.clone()));
        tasks.spawn_until_stop(streams.hub.clone().run(heartbeat));
        tasks.spawn_until_stop(readiness.clone().keep_probing());
        tasks.spawn_until_stop(
            subscriptions
                .clone()
                .keep_trimming(settings.result_retention),
        );
        sweep.start().await;

        Ok(Runtime {
            game_pages: GamePages {
                store: store.clone(),
                reader: reader.clone(),
                metrics: metrics.clone(),
            },
            eraser: Eraser::new(store, archiver, attachment),
            followers: Followers::new(streams.clone(), settings.most_followed_games),
            notifications: Notifications(streams.clone()),
            analysis: Analysis::new(settings.analysis_threads, stopping.clone())?,
            replays: Replays::new(reader.clone()),
            reviews: Reviews::new(settings.review_threads, heartbeat, stopping)?,
            games,
            reader,
            streams,
            attendances,
            presence_writer,
            subscriptions,
            readiness,
            overload,
            metrics,
            tasks,
        })
    }
}

/// Gives the sweep a handler for each kind of job. A write starts some kinds, and others write.
fn wire_games_and_jobs(
    sweep: &mut Sweep,
    context: &JobContext,
    streams: &Streams,
    outbox: Outbox,
    settings: &Settings,
) -> std::io::Result<Arc<Games>> {
    let (store, reader) = (|| context.store.clone(), || context.reader.clone());
    let (metrics, attendances) = (|| context.metrics.clone(), || streams.attendances.clone());
    let indexer = Arc::new(Indexer {
        store: store(),
        reader: reader(),
    });
    // A commit starts a bot's turn, and a bot's turn commits, so a channel lies between them.
    let (bot_turns, mut begun_turns) = mpsc::channel(MOST_BOT_TURNS);
    let after_write = AfterWrite {
        store: store(),
        schedule: context.schedule.clone(),
        recent: streams.recent.clone(),
        hub: streams.hub.clone(),
        results: sweep.add(JobKind::Result, Arc::new(outbox)),
        unlisting: sweep.add(JobKind::Unlisting, Arc::new(Unlister(store()))),
        indexer: indexer.clone(),
        bot_turns,
        announcements: context.tasks.bounded(MOST_ANNOUNCEMENTS),
        metrics: metrics(),
    };
    let games = Arc::new(Games {
        writer: Arc::new(Writer {
            store: store(),
            after_write,
            tasks: context.tasks.clone(),
            metrics: metrics(),
        }),
        store: store(),
        reader: reader(),
        recent: streams.recent.clone(),
        pace: settings.pace,
    });

    let timeouts = Timeouts {
        games: games.clone(),
        metrics: metrics(),
    };
    let checks = PresenceChecks {
        attendances: attendances(),
        games: games.clone(),
    };
    let lapsed_leases = LapsedLeases {
        store: store(),
        attendances: attendances(),
    };
    let bots = Bots::new(games.clone(), attendances(), settings.bot_threads)?;
    sweep.add(JobKind::Deadline, Arc::new(timeouts));
    sweep.add(JobKind::ArchivedUnlisting, Arc::new(Unlister(store())));
    sweep.add(JobKind::PresenceLease, Arc::new(lapsed_leases));
    sweep.add(JobKind::PresenceCheck, Arc::new(checks));
    sweep.add(JobKind::Indexing, indexer);
    let bots = sweep.add(JobKind::BotTurn, Arc::new(bots));
    context.tasks.spawn_until_stop(async move {
        while let Some((job, game)) = begun_turns.recv().await {
            bots.start_now(job, Some(game));
        }
    });
    Ok(games)
}
