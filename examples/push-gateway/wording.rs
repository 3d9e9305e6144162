//! What a player reads. It names nobody, since a player's id is no display name.

use meydan::v1::game_state::Status;
use meydan::v1::{Game, GameState, Notification, NotificationReason, Seat, Verdict, game};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    #[value(name = "tr")]
    Turkish,
    #[value(name = "en")]
    English,
}

impl Language {
    pub fn code(self) -> &'static str {
        self.choose(["tr", "en"])
    }

    fn choose(self, [turkish, english]: [&'static str; 2]) -> &'static str {
        match self {
            Language::Turkish => turkish,
            Language::English => english,
        }
    }
}

/// The title and the body.
pub fn of(
    notification: &Notification,
    game: &Game,
    state: &GameState,
    language: Language,
) -> (&'static str, &'static str) {
    let title = match game.setup {
        Some(game::Setup::Kos(_)) => "Kös",
        Some(game::Setup::Mangala(_)) => "Mangala",
        _ => "Meydan",
    };
    let body = match notification.reason() {
        NotificationReason::Seated => ["Yeni bir oyunun başladı.", "You have a new game."],
        NotificationReason::YourTurn => ["Sıra sende.", "It's your turn."],
        NotificationReason::TimeLow => ["Süren azalıyor.", "Your time is running out."],
        NotificationReason::DrawOffered => [
            "Rakibin beraberlik teklif etti.",
            "Your opponent offers a draw.",
        ],
        NotificationReason::GameEnded => ending(&notification.player_id, state),
        _ => ["Oyununda bir gelişme var.", "There is news of your game."],
    };
    (title, language.choose(body))
}

fn ending(player: &str, state: &GameState) -> [&'static str; 2] {
    let player = Seat::default().with_player_id(player);
    // The first side has seats 1 and 3. `game.seats` has only those who began, and no replacement.
    let mut first_side = state.seats.iter().step_by(2);
    let is_first = first_side.any(|seat| seat.occupant.as_ref() == Some(&player));
    let verdict = match &state.status {
        Some(Status::Outcome(outcome)) => outcome.verdict(),
        _ => Verdict::Unspecified,
    };
    match (verdict, is_first) {
        (Verdict::FirstWon, true) | (Verdict::SecondWon, false) => ["Kazandın!", "You won!"],
        (Verdict::FirstWon | Verdict::SecondWon, _) => ["Oyunu kaybettin.", "You lost the game."],
        (Verdict::Draw, _) => ["Oyun berabere bitti.", "The game is drawn."],
        _ => ["Oyun sonuçsuz bitti.", "The game ended without a result."],
    }
}
