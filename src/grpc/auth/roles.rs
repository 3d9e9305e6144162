//! What each role may do.

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    /// May do everything
    Backend,
    /// May read, rule on, abort and annul any game
    Arbiter,
    /// May read, list and follow any game
    Read,
    /// May consume results and notifications
    Feeds,
}

/// What a call asks of its caller.
#[derive(Clone, Copy)]
pub(in crate::grpc) enum Right {
    /// To act for a seat.
    Play,
    Read,
    /// To see what no player may: all games at once, and trails.
    Oversee,
    Arbitrate,
    Consume,
    Manage,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Backend => "backend",
            Role::Arbiter => "arbiter",
            Role::Read => "read",
            Role::Feeds => "feeds",
        }
    }

    pub(super) fn has(self, right: Right) -> bool {
        match self {
            Role::Backend => true,
            Role::Arbiter => matches!(right, Right::Read | Right::Oversee | Right::Arbitrate),
            Role::Read => matches!(right, Right::Read | Right::Oversee),
            Role::Feeds => matches!(right, Right::Consume),
        }
    }
}

impl Right {
    /// The runtime then keeps them to their own games.
    pub(super) fn is_for_players(self) -> bool {
        matches!(self, Right::Play | Right::Read)
    }

    pub(super) fn refusal(self) -> &'static str {
        match self {
            Right::Play => "only a player or a backend may act for a seat",
            Right::Read => "this call is for players, backends, arbiters and readers",
            Right::Oversee => "this call is for backends, arbiters and readers",
            Right::Arbitrate => "this call is for backends and arbiters",
            Right::Consume => "this call is for backends and feed readers",
            Right::Manage => "this call is for backends",
        }
    }
}
