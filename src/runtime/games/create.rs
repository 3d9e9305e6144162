//! New games.

use super::tolerance::Tolerance;
use super::writer::Attempt;
use super::{ATTEMPTS, Applied, Games};
use crate::runtime::snapshot::LogPage;
use crate::runtime::{Failure, traced};
use crate::store::Copies;
use crate::table::{self, Game, GameId, Head, Terms};
use crate::vocabulary::Seed;

impl Games {
    /// Without an id, the game's uid is its id.
    pub async fn create(&self, id: Option<GameId>, terms: Terms) -> Result<Applied, Failure> {
        let terms = terms.with_rated_defaults();
        let mut tolerance = Tolerance::FIRST_TRY;
        for _ in 0..ATTEMPTS {
            let uid = uuid::Builder::from_random_bytes(rand::random()).into_uuid();
            let is_chosen = id.is_some();
            let id = id.clone().unwrap_or_else(|| GameId::from_uid(uid));
            // Both reads can go at once, since an id is marked as taken minutes before its game leaves.
            let (log, is_taken) =
                tokio::try_join!(traced("read_log", self.store.read_log(&id, 1, 0)), async {
                    Ok(is_chosen && self.store.is_id_taken(&id).await?)
                },)?;
            let create_time = log.now;
            if log.records.is_some() {
                let page = LogPage::read(log, None, 1, 0)?;
                return self.replay_create(page, &terms).await;
            }
            if is_taken {
                return self.replay_archived(&id, &terms).await;
            }

            let needs_seed = terms.opening.kind().needs_seed();
            let random_seed = needs_seed.then(|| Seed::new(rand::random()));
            let seed = terms.chosen_seed.clone().or(random_seed);
            let game = Game {
                id,
                uid,
                create_time,
                terms: terms.clone(),
                seed,
            };
            let opening = table::open(&game, self.context(create_time));
            let timing = tolerance.if_clocked(&game, create_time);
            match self.writer.create(game, opening, timing).await? {
                Attempt::Applied(created) => return Ok(created),
                Attempt::Late => tolerance.widen(),
                Attempt::Conflict => {}
            }
        }
        Err(Failure::CONTENDED)
    }

    async fn replay_archived(&self, id: &GameId, terms: &Terms) -> Result<Applied, Failure> {
        let snapshot = match self.shared.reader.get_archived(id, None).await {
            Err(Failure::GameNotFound) => return Err(Failure::GameExists),
            found => found?,
        };
        check_same_terms(&snapshot.game, terms)?;
        Ok(Applied::replayed(snapshot, Vec::new()))
    }

    /// Answers a create whose id is taken, given the page after that game's first event.
    async fn replay_create(&self, page: LogPage, terms: &Terms) -> Result<Applied, Failure> {
        let snapshot = page.snapshot;
        check_same_terms(&snapshot.game, terms)?;
        let first = Head {
            version: 1,
            tag: page.tag_before.ok_or(Failure::CONTENDED)?,
        };
        self.store
            .confirm(&snapshot.game.id, first, Copies::Usual)
            .await?;
        self.shared.reader.clear_to_show(&snapshot).await?;
        Ok(Applied::replayed(snapshot, Vec::new()))
    }
}

fn check_same_terms(game: &Game, terms: &Terms) -> Result<(), Failure> {
    let is_same = game.terms.clone().with_rated_defaults() == *terms;
    is_same.then_some(()).ok_or(Failure::GameExists)
}
