use futures_util::{StreamExt, TryStreamExt, stream};
use tonic::{Request, Response, Status};

use super::audit::AuditLine;
use super::auth::{Caller, Right};
use super::changes::{Intervention, changed};
use super::compression::compressed_if_large;
use super::error::Error;
use super::generated::game_service_server::GameService;
use super::limits::Purpose;
use super::page_token::PageTokens;
use super::service::{Messages, Reply, Service, field, parse_game_id, size_or};
use crate::codec::api::{self, Frame, ListFrame};
use crate::runtime::{Applied, Call, Failure, ListReader, Resume, Snapshot, Viewer, Who};
use crate::store::{Owner, Scope};
use crate::table::{Action, Expected, RequestId, Tag};
use crate::v1::*;
use crate::vocabulary::api::{InvalidField, Parsed};

/// The fields that every call for a seat has, and what it asks for.
struct SeatRequest {
    game_id: String,
    player_id: String,
    request_id: String,
    expected: Parsed<Option<Expected>>,
    action: Parsed<Action>,
}

impl SeatRequest {
    fn new(game_id: String, player_id: String, request_id: String, action: Action) -> SeatRequest {
        SeatRequest {
            game_id,
            player_id,
            request_id,
            expected: Ok(None),
            action: Ok(action),
        }
    }
}

impl Service {
    async fn act<T>(
        &self,
        request: Request<T>,
        parts: impl FnOnce(T) -> SeatRequest,
    ) -> Result<Applied, Status> {
        let (call, message) = self.admit(request, Right::Play)?;
        let SeatRequest {
            game_id,
            player_id,
            request_id,
            expected,
            action,
        } = parts(message);
        let id = parse_game_id(&game_id);
        let (player, id) = (call.caller.player_meant_by(&player_id)?, id?);
        let request = field("request_id", RequestId::optional(request_id))?;
        let seat_call = Call::Seat {
            who: Who::Player(player),
            action: action?,
            expected: expected?,
        };
        Ok(self.runtime.games.act(&id, seat_call, request).await?)
    }
}

fn parse_owner(caller: &Caller, player_id: &str, group: &str) -> Result<Owner, Error> {
    match (player_id, group) {
        (_, "") => Ok(Owner::Player(caller.player_meant_by(player_id)?)),
        ("", _) => Ok(Owner::Group(api::parse_group(group)?)),
        _ => Err(InvalidField::new("group", "cannot be given with player_id").into()),
    }
}

fn parse_expected(version: Option<u32>, tag: u32) -> Parsed<Option<Expected>> {
    let tag = Tag::new(tag);
    if version.is_none() && tag.is_some() {
        return Err(InvalidField::new("expected_tag", "needs expected_version"));
    }
    Ok(version.map(|version| Expected { version, tag }))
}

#[tonic::async_trait]
impl GameService for Service {
    type WatchGameStream = Messages<Frame>;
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

    async fn throw_sticks(
        &self,
        request: Request<ThrowSticksRequest>,
    ) -> Reply<ThrowSticksResponse> {
        let parts = |request: ThrowSticksRequest| SeatRequest {
            game_id: request.game_id,
            player_id: request.player_id,
            request_id: request.request_id,
            expected: parse_expected(request.expected_version, request.expected_tag),
            action: api::parse_entropy(&request.entropy).map(Action::Throw),
        };
        changed!(ThrowSticksResponse, self.act(request, parts).await?)
    }

    async fn make_move(&self, request: Request<MakeMoveRequest>) -> Reply<MakeMoveResponse> {
        let parts = |request: MakeMoveRequest| SeatRequest {
            game_id: request.game_id,
            player_id: request.player_id,
            request_id: request.request_id,
            expected: parse_expected(request.expected_version, request.expected_tag),
            action: api::parse_move(request.r#move).map(Action::Move),
        };
        changed!(MakeMoveResponse, self.act(request, parts).await?)
    }

    async fn resign(&self, request: Request<ResignRequest>) -> Reply<ResignResponse> {
        let parts =
            |ResignRequest {
                 game_id,
                 player_id,
                 request_id,
             }| { SeatRequest::new(game_id, player_id, request_id, Action::Resign) };
        changed!(ResignResponse, self.act(request, parts).await?)
    }

    async fn offer_draw(&self, request: Request<OfferDrawRequest>) -> Reply<OfferDrawResponse> {
        let parts =
            |OfferDrawRequest {
                 game_id,
                 player_id,
                 request_id,
             }| { SeatRequest::new(game_id, player_id, request_id, Action::OfferDraw) };
        changed!(OfferDrawResponse, self.act(request, parts).await?)
    }

    async fn answer_draw(&self, request: Request<AnswerDrawRequest>) -> Reply<AnswerDrawResponse> {
        let parts = |AnswerDrawRequest {
                         game_id,
                         player_id,
                         request_id,
                         accept,
                     }| {
            SeatRequest::new(
                game_id,
                player_id,
                request_id,
                Action::AnswerDraw { accept },
            )
        };
        changed!(AnswerDrawResponse, self.act(request, parts).await?)
    }

    async fn abort_game(&self, request: Request<AbortGameRequest>) -> Reply<AbortGameResponse> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let applied = self.intervene(
            &call,
            &request.game_id,
            request.request_id,
            Ok(Intervention::Abort),
        );
        changed!(AbortGameResponse, applied.await?)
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
        }))
    }

    async fn watch_game(&self, request: Request<WatchGameRequest>) -> Reply<Messages<Frame>> {
        let (
            call,
            WatchGameRequest {
                game_id,
                after_version,
                after_tag,
                player_id,
            },
        ) = self.admit(request, Right::Read)?;
        // A stream that names a player counts as their presence.
        if !player_id.is_empty() {
            call.caller.check(Right::Play)?;
        }
        let (id, after_tag) = (parse_game_id(&game_id)?, Tag::new(after_tag));
        if after_version.is_none() && after_tag.is_some() {
            return Err(InvalidField::new("after_tag", "needs after_version").into());
        }
        let resume = after_version.map(|after_version| Resume {
            after_version,
            after_tag,
        });
        let (reader, account) = call.reader();
        let names_player = reader.is_some() || !player_id.is_empty();
        let player = names_player.then(|| call.caller.player_meant_by(&player_id));
        let viewer = Viewer {
            reader,
            account,
            player: player.transpose()?,
            close_connection: &call.peer.closing,
        };
        let may_play = call.caller.check(Right::Play).is_ok();
        let permit = self.open_stream(
            &call,
            if may_play {
                Purpose::Play
            } else {
                Purpose::Reading
            },
        )?;
        let watching = self.runtime.streams.watch(&id, viewer, resume).await;
        if names_player && matches!(watching, Err(Failure::Unavailable { .. })) {
            call.peer.retire_unless_useful();
        }
        let (first, watcher) = watching?;
        if watcher.is_for_spectator() {
            self.limiter.admit_spectator(&call.peer)?;
        }
        let watching_player = watcher.watching_player();
        let rest = stream::try_unfold(watcher, |mut watcher| async {
            Ok(watcher.next().await?.map(|frame| (frame, watcher)))
        });
        let response = call.stream(permit, first, rest);
        Ok(match watching_player {
            Some(watching_player) => response.map(|all| {
                all.inspect_err(move |_| watching_player.cut_short())
                    .boxed()
            }),
            None => response,
        })
    }

    async fn follow_games(
        &self,
        request: Request<FollowGamesRequest>,
    ) -> Reply<Messages<ListFrame>> {
        use follow_games_request::Subject;
        let (call, FollowGamesRequest { subject }) = self.admit_bulk_read(request).await?;
        let owner = match subject.unwrap_or(Subject::PlayerId(String::new())) {
            Subject::PlayerId(player_id) => Owner::Player(call.caller.player_meant_by(&player_id)?),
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
        Ok(call.stream(permit, first, rest))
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
        let listed = |Snapshot { game, state, .. }: &Snapshot| ListedGame {
            game: Some(api::game(game)),
            state: Some(api::state(game, state)),
        };
        Ok(compressed_if_large(ListGamesResponse {
            games: games.iter().map(listed).collect(),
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
