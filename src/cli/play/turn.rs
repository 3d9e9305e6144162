//! One turn of a person at the keyboard.

use futures_util::future::OptionFuture;
use tokio::time::sleep_until;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use super::keyboard::{Entry, Keyboard};
use crate::cli::clocks::Deadline;
use crate::cli::follow::FollowedGame;
use crate::cli::output::printable;
use crate::cli::screen::Screen;
use crate::client::{Error, ErrorKind};
use crate::games::GameKind;
use crate::v1::{ErrorReason, GameState, Move, Side, Turn};

/// Asks until the server takes an entry, or time is up. False if the player leaves.
pub(super) async fn take(
    FollowedGame { game, session, .. }: &FollowedGame,
    screen: &mut Screen,
    keyboard: &mut Keyboard,
    state: &GameState,
    turn: &Turn,
) -> anyhow::Result<bool> {
    let kind = keyboard.kind;
    let deadline = Deadline::of(game, state, session);
    if !turn.must_throw {
        screen.board(game, state, turn.side())?;
        match state.draw_offer() {
            Side::Unspecified => {}
            side if side == turn.side() => {
                screen.say("Make your move. The other side can accept the draw on its turn.")?;
            }
            _ => screen.say("The other side offers a draw. Type draw to accept it.")?,
        }
    }
    loop {
        let entry = if turn.must_throw {
            Some(Entry::Throw)
        } else {
            let _countdown = deadline.as_ref().map(Deadline::show).transpose()?;
            let time_up = OptionFuture::from(deadline.as_ref().map(|due| sleep_until(due.time)));
            tokio::select! {
                entry = keyboard.ask(state, turn) => entry?,
                Some(()) = time_up => {
                    screen.say("")?;
                    return Ok(true);
                }
            }
        };
        let sent = match entry {
            Some(Entry::Throw) => session.throw_sticks(Some(state)).await,
            Some(Entry::Move(kind)) => {
                session
                    .make_move(Move { kind: Some(kind) }, Some(state))
                    .await
            }
            Some(Entry::Draw) => session.offer_draw().await,
            Some(Entry::Resign) => session.resign().await,
            Some(Entry::Quit) => return Ok(false),
            None => {
                screen.say(&format!("That is not a move. {}", kind.help()))?;
                continue;
            }
        };
        let Err(error) = sent else {
            return Ok(true);
        };
        match error.status().code() {
            _ if was_overtaken(&error) => return Ok(true),
            Code::InvalidArgument | Code::FailedPrecondition if !turn.must_throw => {
                screen.say(&format!(
                    "No: {}.",
                    printable(&why_refused(error.status(), kind))
                ))?;
            }
            _ => return Err(error.into()),
        }
    }
}

/// The clock, another device or an arbiter came first, and the stream will tell.
fn was_overtaken(error: &Error) -> bool {
    use ErrorReason::{GameOver, GamePaused, NotSeated, VersionMismatch};
    matches!(
        error.kind(),
        ErrorKind::Refused(VersionMismatch | GameOver | GamePaused | NotSeated)
    )
}

fn why_refused(status: &Status, kind: GameKind) -> String {
    let bad_field = status
        .get_details_bad_request()
        .and_then(|mut bad| bad.field_violations.pop());
    match bad_field {
        Some(violation) => format!("{} {}", kind.number_noun(), violation.description),
        None => status.message().into(),
    }
}
