//! The rules and searches, which are private to the crate, built again under the same paths.

#![allow(dead_code, unused_imports, reason = "the service uses the rest")]
#![allow(
    clippy::wrong_self_convention,
    reason = "the rules are public in the crate"
)]

#[path = "../../src/vocabulary"]
pub mod vocabulary {
    mod budget;
    pub mod network;
    mod ranking;
    mod seed;
    mod side;

    pub(crate) use budget::{BotLevel, Budget, OutOfTime};
    pub(crate) use ranking::{Ranking, Scored};
    pub use seed::Seed;
    pub use side::{BySide, Side};
}

#[path = "../../src/games"]
pub mod games {
    pub mod kos {
        pub mod rules;

        pub mod bot {
            pub mod evaluation;
            mod odds;
            pub mod search;
            mod threats;
            pub mod valuation;
        }
    }

    pub mod mangala {
        pub mod engine;
        pub mod rules;

        pub mod bot {
            pub mod expert;
            pub mod search;
        }
    }
}
