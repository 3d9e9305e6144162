use futures_util::stream;
use tonic::{Request, Response, Streaming};

use super::audit::AuditLine;
use super::auth::{Caller, Right};
use super::changes::{Intervention, reply};
use super::compression::compressed_if_large;
use super::error::Error;
use super::generated::game_service_server::GameService;
use super::limits::Purpose;
use super::page_token::PageTokens;
use super::play;
use super::seats::is_players_abort;
use super::service::{Messages, Origin, Reply, Service, parse_game_id, size_or};
use crate::codec::api::{self, ChangeReply, Frame, ListFrame, PlayFrame};
use crate::runtime::{Applied, ListReader, Snapshot};
use crate::store::{Owner, Scope};
use crate::v1::*;
use crate::vocabulary::api::InvalidField;

fn parse_owner(caller: &Caller, player_id: &str, group: &str) -> Result<Owner, Error> {
    match (player_id, group) {
        ("", "") if caller.player().is_none() => {
            Err(InvalidField::new("player_id", "give either this or group").into())
        }
        (_, "") => Ok(Owner::Player(caller.player_meant_by(player_id)?)),
        ("", _) => Ok(Owner::Group(api::parse_group(group)?)),
        _ => Err(InvalidField::new("group", "cannot be given with player_id").into()),
    }
}

pub(super) fn listed_game(found: &Snapshot) -> ListedGame {
    ListedGame {
        game: Some(api::game(&found.game)),
        state: Some(api::state(&found.game, &found.state)),
        annulment: found.annulment.as_deref().map(api::annulment),
    }
}

#[tonic::async_trait]
impl GameService for Service {
    type WatchGameStream = Messages<Frame>;
    type PlayGameStream = Messages<PlayFrame>;
    type FollowGamesStream = Messages<ListFrame>;

    async fn create_game(&self, request: Request<CreateGameRequest>) -> Reply<CreateGameResponse> {
        let (_call, request) = self.admit(request, Right::Manage)?;
        let id = Some(request.game_id.as_str())
            .filter(|id| !id.is_empty())
            .map(parse_game_id)
            .transpose()?;
        let terms = api::parse_terms(request)?;
        let Applied {
            snapshot: Snapshot { game, state, .. },
            replayed,
            ..
        } = self.runtime.games.create(id, terms).await?;
        let (game, state) = (Some(api::game(&game)), Some(api::state(&game, &state)));
        Ok(Response::new(CreateGameResponse {
            game,
            state,
            replayed,
        }))
    }

    async fn throw_sticks(&self, request: Request<ThrowSticksRequest>) -> Reply<ChangeReply> {
        self.act_by_call(request).await
    }

    async fn make_move(&self, request: Request<MakeMoveRequest>) -> Reply<ChangeReply> {
        self.act_by_call(request).await
    }

    async fn resign(&self, request: Request<ResignRequest>) -> Reply<ChangeReply> {
        self.act_by_call(request).await
    }

    async fn offer_draw(&self, request: Request<OfferDrawRequest>) -> Reply<ChangeReply> {
        self.act_by_call(request).await
    }

    async fn answer_draw(&self, request: Request<AnswerDrawRequest>) -> Reply<ChangeReply> {
        self.act_by_call(request).await
    }

    async fn abort_game(&self, request: Request<AbortGameRequest>) -> Reply<ChangeReply> {
        let caller = request.extensions().get::<Origin>().map(|it| &it.caller);
        if caller.is_some_and(|caller| is_players_abort(caller, request.get_ref())) {
            return self.act_by_call(request).await;
        }
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let (id, abort) = (parse_game_id(&request.game_id)?, Ok(Intervention::Abort));
        let applied = self.intervene(&call.caller, &id, request.request_id, abort);
        applied.await.map(reply)
    }

    async fn send_signal(&self, request: Request<SendSignalRequest>) -> Reply<SendSignalResponse> {
        let (call, request) = self.admit(request, Right::Play)?;
        let player = call.caller.player_meant_by(&request.player_id)?;
        let id = parse_game_id(&request.game_id)?;
        let code = api::parse_signal_code(request.code)?;
        self.runtime.streams.send_signal(&id, &player, code).await?;
        Ok(Response::new(SendSignalResponse {}))
    }

    async fn get_state(&self, request: Request<GetStateRequest>) -> Reply<GetStateResponse> {
        let (call, GetStateRequest { game_id }) = self.admit(request, Right::Read)?;
        let (id, reader) = (parse_game_id(&game_id)?, call.caller.player());
        let found = self.runtime.shared.reader.get(&id, reader).await?;
        let absences = self.runtime.shared.attendances.absences(&found).await?;
        Ok(Response::new(GetStateResponse {
            game: Some(api::game(&found.game)),
            state: Some(api::state(&found.game, &found.state)),
            server_time: api::timestamp(found.now),
            presence: absences.as_deref().map(api::presence),
            annulment: found.annulment.as_deref().map(api::annulment),
        }))
    }

    async fn watch_game(&self, request: Request<WatchGameRequest>) -> Reply<Messages<Frame>> {
        let (call, request) = self.admit(request, Right::Read)?;
        Ok(Response::new(self.watch(&call, &request).await?.frames))
    }

    async fn play_game(
        &self,
        request: Request<Streaming<PlayGameRequest>>,
    ) -> Reply<Messages<PlayFrame>> {
        let (origin, requests) = Origin::of(request, Right::Read)?;
        Ok(Response::new(
            play::over_grpc(self, origin, requests).await?,
        ))
    }

    async fn follow_games(
        &self,
        request: Request<FollowGamesRequest>,
    ) -> Reply<Messages<ListFrame>> {
        use follow_games_request::Subject;
        let (call, FollowGamesRequest { subject }) = self.admit_bulk_read(request).await?;
        let owner = match subject.unwrap_or(Subject::PlayerId(String::new())) {
            Subject::PlayerId(player_id) => parse_owner(&call.caller, &player_id, "")?,
            Subject::Group(group) => Owner::Group(api::parse_group(&group)?),
        };
        let (player, account) = call.reader();
        let (purpose, reader) = match owner {
            // That is how players learn of their games.
            Owner::Player(_) => (Purpose::Play, None),
            Owner::Group(_) => (Purpose::Reading, player.zip(call.player.as_ref())),
        };
        let reader = reader.map(|(player, limits)| ListReader {
            player: player.clone(),
            room: limits.followed_games.clone(),
        });
        let permit = self.open_stream(&call, purpose)?;
        let (first, follower) = self
            .runtime
            .followers
            .follow(owner, reader, account)
            .await?;
        let rest = stream::try_unfold(follower, |mut follower| async {
            Ok(Some((follower.next().await?, follower)))
        });
        Ok(Response::new(call.stream(permit, first, rest)))
    }

    async fn list_games(&self, request: Request<ListGamesRequest>) -> Reply<ListGamesResponse> {
        let (
            call,
            ListGamesRequest {
                player_id,
                active_only,
                page_size,
                page_token,
                group,
            },
        ) = self.admit_bulk_read(request).await?;
        let owner = parse_owner(&call.caller, &player_id, &group)?;
        let scope = if active_only {
            Scope::Running
        } else {
            Scope::All
        };
        let (game_pages, reader) = (&self.runtime.game_pages, call.caller.player());
        let tokens = PageTokens {
            owner: &owner,
            scope,
            secret: game_pages.secret_for_places(&owner, reader).await?,
        };
        let before = tokens.parse(&page_token)?;
        let page_size = size_or(page_size, 20, 100) as usize;
        let (games, next) = game_pages
            .page(&owner, call.reader(), scope, before, page_size)
            .await?;
        Ok(compressed_if_large(ListGamesResponse {
            games: games.iter().map(listed_game).collect(),
            next_page_token: next.map(|entry| tokens.write(&entry)).unwrap_or_default(),
        }))
    }

    async fn list_events(&self, request: Request<ListEventsRequest>) -> Reply<ListEventsResponse> {
        let (
            call,
            ListEventsRequest {
                game_id,
                after_version,
                page_size,
                with_states,
            },
        ) = self.admit_bulk_read(request).await?;
        let (id, limit) = (parse_game_id(&game_id)?, size_or(page_size, 1000, 1000));
        let (runtime, reader) = (&self.runtime, call.reader());
        let (page, states) = if with_states {
            runtime
                .replays
                .page(&id, reader, after_version, limit)
                .await?
        } else {
            let page = runtime.log_pages.page(&id, reader, after_version, limit);
            (page.await?, Vec::new())
        };
        let shown = |state| api::past_state(&page.snapshot.game, state);
        Ok(compressed_if_large(ListEventsResponse {
            events: api::events(page.snapshot.lineup(), &page.events),
            version: page.snapshot.state.head.version,
            states: states.iter().map(shown).collect(),
        }))
    }

    async fn erase_player(
        &self,
        request: Request<ErasePlayerRequest>,
    ) -> Reply<ErasePlayerResponse> {
        let (call, ErasePlayerRequest { player_id }) = self.admit(request, Right::Manage)?;
        let player = call.caller.player_meant_by(&player_id)?;
        let mut audit = AuditLine::new(&call.caller, "ErasePlayer", None);
        let erased = self.runtime.eraser.erase(&player).await;
        if let Ok(games) = erased {
            audit.detail(format_args!("{games} games"));
        }
        let games = audit.conclude(erased)?;
        Ok(Response::new(ErasePlayerResponse { games }))
    }
}
