//! Builds the parts of a replica, and starts their background work.

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::archive::{
    ArchiveSetup, Archiver, Attachment, BusyPartitions, Drain, History, keep_purging,
};
use super::erasure::Eraser;
use super::followers::Followers;
use super::game_pages::GamePages;
use super::games::{AfterWrite, Creator, Games, Writer};
use super::indexing::Indexer;
use super::jobs::Jobs;
use super::notifications::Notifications;
use super::overload::Overload;
use super::presence::{Attendances, Checks, PresenceWriter};
use super::reader::Reader;
use super::readiness::Readiness;
use super::recent::Recent;
use super::replays::Replays;
use super::results::{Outbox, Subscriptions};
use super::search::{Analysis, Bots, Reviews, bot_turn_channel};
use super::streams::{Hub, Streams};
use super::stuck_work::StuckWork;
use super::sweep::Sweep;
use super::sweep_schedule::SweepSchedule;
use super::tasks::Tasks;
use super::window::Window;
use crate::metrics::Metrics;
use crate::store::Store;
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
    pub creator: Creator,
    pub games: Arc<Games>,
    pub reader: Reader,
    pub game_pages: GamePages,
    pub eraser: Eraser,
    pub streams: Arc<Streams>,
    pub followers: Arc<Followers>,
    pub attendances: Arc<Attendances>,
    pub presence_writer: Arc<PresenceWriter>,
    pub notifications: Arc<Notifications>,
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
        let Settings {
            pace,
            retention,
            id_retention,
            result_retention,
            heartbeat,
            bot_threads,
            analysis_threads,
            review_threads,
            most_followed_games,
        } = settings;
        let tasks = Tasks::new(stopping.clone());
        let history = archive
            .as_ref()
            .map(|setup| History::new(setup, store.clone()));
        let own_archive = archive.as_ref().map(|setup| setup.archive.clone());
        let attachment = Attachment::new(store.clone(), own_archive).await;
        let reader = Reader::new(store.clone(), history, attachment.clone());
        let jobs = Jobs::new(store.clone(), metrics.clone());
        let hub = Arc::new(Hub::new(store.clone()));
        let stuck_work = StuckWork::new(metrics.clone());
        let partitions = store.partitions();
        let schedule = Arc::new(SweepSchedule::new(partitions));
        let busy_partitions = Arc::new(BusyPartitions::new(partitions));
        let attendances = Attendances::new(store.clone(), schedule.clone());
        let outbox = Arc::new(Outbox {
            store: store.clone(),
            reader: reader.clone(),
            attendances: attendances.clone(),
            jobs: jobs.clone(),
            stuck_work: stuck_work.clone(),
            windows: Window::for_each(partitions, &tasks),
            retention,
            attachment: attachment.clone(),
            busy_partitions: busy_partitions.clone(),
        });
        let indexer = Arc::new(Indexer {
            store: store.clone(),
            reader: reader.clone(),
            stuck_work: stuck_work.clone(),
            windows: Window::for_each(partitions, &tasks),
        });
        let game_pages = GamePages::new(store.clone(), reader.clone(), metrics.clone());

        // A commit starts a bot's turn, and a bot's turn commits, so a channel lies between them.
        let (bot_turns, begun_turns) = bot_turn_channel();
        let recent = Arc::new(Recent::new());
        let after_write = AfterWrite {
            store: store.clone(),
            schedule: schedule.clone(),
            recent: recent.clone(),
            hub: hub.clone(),
            outbox: outbox.clone(),
            indexer: indexer.clone(),
            bot_turns,
            announcements: tasks.bounded(MOST_ANNOUNCEMENTS),
            metrics: metrics.clone(),
        };
        let writer = Writer::new(store.clone(), after_write, tasks.clone(), metrics.clone());
        let creator = Creator::new(store.clone(), reader.clone(), writer.clone(), pace);
        let games = Games::new(store.clone(), reader.clone(), writer, recent.clone(), pace);
        let bots = Bots::new(
            games.clone(),
            attendances.clone(),
            jobs.clone(),
            tasks.clone(),
            bot_threads,
        )?;
        let analysis = Analysis::new(analysis_threads, stopping.clone())?;
        let reviews = Reviews::new(review_threads, heartbeat, stopping)?;
        let replays = Replays::new(reader.clone());
        let overload = Overload::start(&store, metrics.clone(), &tasks);
        let presence_writer = PresenceWriter::start(store.clone(), &attendances, overload.clone());
        let checks = Checks::new(store.clone(), attendances.clone(), games.clone(), &tasks);
        let streams = Arc::new(Streams {
            store: store.clone(),
            reader: reader.clone(),
            hub: hub.clone(),
            recent,
            attendances: attendances.clone(),
            presence_writer: presence_writer.clone(),
            heartbeat,
        });
        let followers = Followers::new(&streams, metrics.clone(), most_followed_games);
        let notifications = Notifications::new(&streams, metrics.clone());
        let subscriptions =
            Subscriptions::new(store.clone(), hub.clone(), metrics.clone(), heartbeat);
        let readiness = Readiness::probe(store.clone(), metrics.clone()).await;
        let archiver = archive.map(|setup| {
            let archiver = Arc::new(Archiver {
                store: store.clone(),
                archive: setup.archive.clone(),
                attachment: attachment.clone(),
                metrics: metrics.clone(),
                retention,
                id_retention,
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
        let eraser = Eraser::new(store.clone(), archiver, attachment.clone());
        let sweep = Sweep {
            store,
            jobs,
            bots: bots.clone(),
            outbox,
            games: games.clone(),
            schedule,
            indexer,
            checks,
            stuck_work: stuck_work.clone(),
            readiness: readiness.clone(),
            metrics: metrics.clone(),
        };

        tasks.spawn_until_stop(stuck_work.keep_forgetting());
        tasks.spawn_until_stop(attachment.keep_following(metrics.clone()));
        tasks.spawn_until_stop(hub.run(heartbeat));
        tasks.spawn_until_stop(bots.run(begun_turns));
        tasks.spawn_until_stop(readiness.clone().keep_probing());
        tasks.spawn_until_stop(subscriptions.clone().keep_trimming(result_retention));
        sweep.start(&tasks).await;
        Ok(Runtime {
            creator,
            games,
            reader,
            game_pages,
            eraser,
            streams,
            followers,
            attendances,
            presence_writer,
            notifications,
            subscriptions,
            analysis,
            replays,
            reviews,
            readiness,
            overload,
            metrics,
            tasks,
        })
    }
}
