use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use humantime::format_duration;
use tonic::{Request, Response};

use super::audit::AuditLine;
use super::auth::Right;
use super::compression::compressed_if_large;
use super::games::listed_game;
use super::generated::operator_service_server::OperatorService;
use super::limits::Purpose;
use super::service::{Admitted, Origin, Reply, Service, parse_game_id, size_or};
use crate::codec::api::{self, DAY};
use crate::runtime::{Filters, PagePlace};
use crate::store::Place;
use crate::table::GameId;
use crate::v1::*;
use crate::vocabulary::api::{InvalidField, Parsed};

const LONGEST_IDLENESS: Duration = DAY.saturating_mul(36_500);

impl Service {
    fn admit_overseer<T>(&self, request: Request<T>) -> Result<(Admitted, T), tonic::Status> {
        let (origin, message) = Origin::of(request, Right::Oversee)?;
        Ok((self.start_call(origin, Purpose::Reading, None)?, message))
    }
}

#[tonic::async_trait]
impl OperatorService for Service {
    async fn get_overview(
        &self,
        request: Request<GetOverviewRequest>,
    ) -> Reply<GetOverviewResponse> {
        let _call = self.admit_overseer(request)?;
        let (running_games, maintenance) = self.runtime.running_games.count().await?;
        Ok(Response::new(GetOverviewResponse {
            running_games,
            maintenance: maintenance.map(api::maintenance),
        }))
    }

    async fn list_running_games(
        &self,
        request: Request<ListRunningGamesRequest>,
    ) -> Reply<ListRunningGamesResponse> {
        let (_call, request) = self.admit_overseer(request)?;
        let parse_idleness =
            |it| api::parse_duration("idle_for", it, Duration::ZERO..=LONGEST_IDLENESS);
        let filters = Filters {
            paused: request.paused,
            idle_for: request
                .idle_for
                .map_or(Ok(Duration::ZERO), parse_idleness)?,
            overdue: request.overdue,
        };
        let place = parse_page_token(&request.page_token)?;
        let size = size_or(request.page_size, 20, 100) as usize;
        let (games, next) = self
            .runtime
            .running_games
            .page(filters, place, size)
            .await?;
        Ok(compressed_if_large(ListRunningGamesResponse {
            games: games.iter().map(listed_game).collect(),
            next_page_token: next.map(page_token).unwrap_or_default(),
        }))
    }

    async fn get_trail(&self, request: Request<GetTrailRequest>) -> Reply<GetTrailResponse> {
        let (_call, request) = self.admit_overseer(request)?;
        let id = parse_game_id(&request.game_id)?;
        let trail = self.runtime.shared.reader.trail(&id).await?;
        Ok(Response::new(api::trail(trail)))
    }

    async fn set_maintenance(
        &self,
        request: Request<SetMaintenanceRequest>,
    ) -> Reply<SetMaintenanceResponse> {
        let (call, request) = self.admit(request, Right::Manage)?;
        let length = api::parse_maintenance(request)?;
        let mut audit = AuditLine::new(&call.caller, "SetMaintenance", None);
        match length {
            None => audit.detail("off"),
            Some(Duration::MAX) => audit.detail("on"),
            Some(limit) => audit.detail(format_args!("on for {}", format_duration(limit))),
        }
        let set = audit.conclude(self.runtime.shared.set_maintenance(length).await)?;
        Ok(Response::new(SetMaintenanceResponse {
            maintenance: set.map(api::maintenance),
        }))
    }
}

fn page_token(PagePlace { partition, after }: PagePlace) -> String {
    let after = after.map(|it| (it.is_unindexed, it.id.to_string()));
    BASE64_URL_SAFE_NO_PAD.encode(serde_json::json!([partition, after]).to_string())
}

fn parse_page_token(token: &str) -> Parsed<PagePlace> {
    let read = || {
        let json = BASE64_URL_SAFE_NO_PAD.decode(token).ok()?;
        let (partition, after): (_, Option<(bool, String)>) = serde_json::from_slice(&json).ok()?;
        let place =
            |(is_unindexed, id): (_, String)| GameId::new(&id).map(|id| Place { is_unindexed, id });
        let after = after.map(place).transpose().ok()?;
        Some(PagePlace { partition, after })
    };
    let place = if token.is_empty() {
        Some(PagePlace::default())
    } else {
        read()
    };
    place.ok_or_else(|| InvalidField::new("page_token", "must be a next_page_token of this call"))
}
