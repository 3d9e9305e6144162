//! Builds the parts of a replica, and starts their background work.

use std::sync::Arc;

use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::annulments::Annulments;
use super::archive::{ArchiveSetup, Attachment, History};
use super::erasure::Eraser;
use super::followers::Followers;
use super::game_pages::GamePages;
use super::games::{Games, Timeouts, Writer};
use super::hub::Hub;
use super::indexing::{Indexer, Unlister};
use super::jobs::{StuckWork, Sweep, SweepSchedule};
use super::log_pages::LogPages;
use super::maintenance::KnownMaintenance;
use super::notifications::Notifications;
use super::overload::Overload;
use super::presence::{Attendances, LapsedLeases, PresenceChecks, PresenceWriter};
use super::reader::Reader;
use super::recent::Recent;
use super::replays::Replays;
use super::results::{Outbox, Subscriptions};
use super::running_games::RunningGames;
use super::search::{Analysis, Bots, MOST_BOT_TURNS, Reviews};
use super::streams::Streams;
use super::tasks::Tasks;
use super::{Settings, Shared, readiness};
use crate::metrics::Metrics;
use crate::store::{JobKind, Store};

/// New games that their followers are being told of.
const MOST_ANNOUNCEMENTS: usize = 4096;

/// The parts that calls reach. None of them holds a game's truth.
pub(crate) struct Runtime {
    pub shared: Arc<Shared>,
    pub games: Arc<Games>,
    pub game_pages: GamePages,
    pub log_pages: LogPages,
    pub running_games: RunningGames,
    pub annulments: Arc<Annulments>,
    pub eraser: Eraser,
    pub streams: Streams,
    pub followers: Followers,
    pub notifications: Notifications,
    pub subscriptions: Subscriptions,
    pub analysis: Analysis,
    pub replays: Replays,
    pub reviews: Arc<Reviews>,
    pub overload: Arc<Overload>,
    _lane: AbortOnDropHandle<()>,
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
        let history = archive.as_ref().map(|it| History::new(it, store.clone()));
        let own_archive = archive.as_ref().map(|setup| setup.archive.clone());
        let attachment = Attachment::new(store.clone(), own_archive.clone()).await;
        let schedule = Arc::new(SweepSchedule::new(store.partitions()));
        let shared = Arc::new(Shared {
            reader: Reader::new(store.clone(), history, attachment.clone()),
            attendances: Attendances::new(store.clone(), schedule.clone()),
            tasks: Tasks::new(stopping.clone()),
            hub: Hub::new(store.clone()),
            maintenance: KnownMaintenance::new(store.partitions()),
            lane: Arc::default(),
            recent: Recent::new(),
            is_ready: watch::Sender::new(true),
            stuck_work: StuckWork::new(metrics.clone()),
            metrics,
            settings,
            store,
            attachment,
            schedule,
        });

        readiness::start_probing(shared.clone()).await;
        let mut sweep = Sweep::new(shared.clone());
        let overload = Overload::start(&shared);
        let games = wire_games_and_jobs(&shared, &overload, &mut sweep)?;
        let archiver = archive.map(|setup| setup.start(&shared, &mut sweep));
        let annulments = Arc::new(Annulments {
            shared: shared.clone(),
            archive: own_archive,
        });
        sweep.add(JobKind::Annulment, annulments.clone());
        sweep.start().await;

        let tasks = &shared.tasks;
        // Calls in flight need it while the replica stops.
        let lane = AbortOnDropHandle::new(tokio::spawn(shared.lane.clone().run()));
        tasks.spawn_until_stop(Attachment::keep_following(shared.clone()));
        tasks.spawn_until_stop(KnownMaintenance::keep_streams_told(shared.clone()));
        tasks.spawn_until_stop(shared.hub.clone().run(settings.heartbeat));
        tasks.spawn_until_stop(Subscriptions(shared.clone()).keep_trimming());
        let presence_writer = PresenceWriter::start(shared.clone(), overload.clone());
        Ok(Runtime {
            game_pages: GamePages(shared.clone()),
            log_pages: LogPages(shared.clone()),
            running_games: RunningGames(shared.clone()),
            annulments,
            eraser: Eraser::new(shared.clone(), archiver),
            streams: Streams {
                shared: shared.clone(),
                presence_writer,
            },
            followers: Followers::new(shared.clone()),
            notifications: Notifications(shared.clone()),
            subscriptions: Subscriptions(shared.clone()),
            analysis: Analysis::new(settings.analysis_threads, stopping.clone())?,
            replays: Replays::new(shared.clone()),
            reviews: Reviews::new(shared.clone(), stopping)?,
            shared,
            games,
            overload,
            _lane: lane,
        })
    }
}

/// Gives the sweep a handler for each kind of job. A write starts some kinds, and others write.
fn wire_games_and_jobs(
    shared: &Arc<Shared>,
    overload: &Arc<Overload>,
    sweep: &mut Sweep,
) -> std::io::Result<Arc<Games>> {
    // A commit starts a bot's turn, and a bot's turn commits, so a channel lies between them.
    let (bot_turns, mut begun_turns) = mpsc::channel(MOST_BOT_TURNS);
    let writer = Writer {
        shared: shared.clone(),
        results: sweep.add(JobKind::Result, Arc::new(Outbox)),
        unlisting: sweep.add(JobKind::Unlisting, Arc::new(Unlister)),
        bot_turns,
        announcements: shared.tasks.bounded(MOST_ANNOUNCEMENTS),
    };
    let games = Games::new(shared.clone(), writer, overload.clone());

    sweep.add(JobKind::Deadline, Arc::new(Timeouts(games.clone())));
    sweep.add(
        JobKind::PresenceCheck,
        Arc::new(PresenceChecks(games.clone())),
    );
    sweep.add(JobKind::PresenceLease, Arc::new(LapsedLeases));
    sweep.add(JobKind::Indexing, Arc::new(Indexer));
    sweep.add(JobKind::ArchivedUnlisting, Arc::new(Unlister));
    let bots = Bots::new(games.clone(), shared.settings.bot_threads)?;
    let bots = sweep.add(JobKind::BotTurn, Arc::new(bots));
    shared.tasks.spawn_until_stop(async move {
        while let Some((job, game)) = begun_turns.recv().await {
            bots.start_now(job, Some(game));
        }
    });
    Ok(games)
}
