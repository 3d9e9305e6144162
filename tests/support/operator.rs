//! `OperatorService`, and annulments.

use std::collections::BTreeMap;

use meydan::v1::arbiter_service_client::ArbiterServiceClient;
use meydan::v1::operator_service_client::OperatorServiceClient;
use meydan::v1::*;
use tonic::Status;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;

use super::Client;

impl Client {
    pub fn operator(&self) -> OperatorServiceClient<InterceptedService<Channel, Client>> {
        OperatorServiceClient::new(self.service())
    }

    pub async fn set_maintenance(&self, on: bool) -> Result<(), Status> {
        let request = SetMaintenanceRequest::default().with_on(on);
        self.operator().set_maintenance(request).await.map(drop)
    }

    pub async fn overview(&self) -> Result<GetOverviewResponse, Status> {
        let request = GetOverviewRequest::default();
        Ok(self.operator().get_overview(request).await?.into_inner())
    }

    /// Each game's version, by its id, from all pages. None may come twice.
    pub async fn running(
        &self,
        mut request: ListRunningGamesRequest,
    ) -> Result<BTreeMap<String, u32>, Status> {
        let mut versions = BTreeMap::new();
        loop {
            let page = self
                .operator()
                .list_running_games(request.clone())
                .await?
                .into_inner();
            for ListedGame { game, state, .. } in page.games {
                let (id, version) = (game.unwrap().game_id, state.unwrap().version);
                assert_eq!(
                    versions.insert(id.clone(), version),
                    None,
                    "{id} is listed twice"
                );
            }
            if page.next_page_token.is_empty() {
                return Ok(versions);
            }
            request.page_token = page.next_page_token;
        }
    }

    pub async fn running_ids(&self, request: ListRunningGamesRequest) -> Vec<String> {
        self.running(request).await.unwrap().into_keys().collect()
    }

    /// Each entry as its seat, its kind and any reason, such as `2 Refused GameOver`.
    pub async fn trail(&self, id: &str) -> Result<Vec<String>, Status> {
        let request = GetTrailRequest::default().with_game_id(id);
        let trail = self.operator().get_trail(request).await?.into_inner();
        let text = |it: &TrailEntry| {
            format!("{} {:?} {:?}", it.seat, it.kind(), it.reason()).replace(" Unspecified", "")
        };
        Ok(trail.entries.iter().map(text).collect())
    }

    pub async fn annul(&self, id: &str, note: &str) -> Result<Annulment, Status> {
        let request = AnnulGameRequest::default().with_game_id(id).with_note(note);
        let reply = ArbiterServiceClient::new(self.service())
            .annul_game(request)
            .await?;
        Ok(reply.into_inner().annulment.unwrap())
    }
}
