use std::fmt;

/// Why a game does not take a command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error(
        "the game is at version {version}, which is not the position that the call was meant for"
    )]
    VersionMismatch { version: u32 },
    #[error("the game has ended")]
    GameOver,
    #[error("that call or move belongs to the other game")]
    WrongGameKind,
    #[error("the game is paused")]
    GamePaused,
    #[error("the player holds no seat in this game")]
    NotSeated,
    /// A field that is well formed, but not for this game.
    #[error("{field}: {problem}")]
    Unfit {
        field: &'static str,
        problem: String,
    },
    #[error("it is the turn of seat {seat}")]
    NotYourTurn { seat: u8 },
    #[error("the sticks have not been thrown this turn")]
    MustThrow,
    #[error("the sticks have been thrown this turn")]
    MustMove,
    #[error("{explanation}")]
    IllegalMove {
        rule: &'static str,
        explanation: String,
    },
    #[error("the other side has no draw offer standing")]
    NoOffer,
    #[error("this side may offer a draw again only after it has thrown or moved")]
    AlreadyOffered,
    #[error("the game's log is too long for another draw offer")]
    NoRoomForOffer,
    #[error("only a player in a game with allow_abort, a backend or an arbiter may abort it")]
    AbortNotAllowed,
    #[error("play has begun, so the player may no longer abort the game")]
    TooLateToAbort,
}

impl Refusal {
    pub fn unfit(field: &'static str, problem: impl Into<String>) -> Refusal {
        Refusal::Unfit {
            field,
            problem: problem.into(),
        }
    }

    pub fn illegal(rule: &'static str, explanation: impl fmt::Display) -> Refusal {
        Refusal::IllegalMove {
            rule,
            explanation: explanation.to_string(),
        }
    }
}
