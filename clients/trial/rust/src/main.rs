mod backends1;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), meydan::client::Error> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [url, game_id, player_id, token] = &arguments[..] else {
        panic!("give a URL, a game, a player and a token");
    };
    backends1::play(url, game_id, player_id, token).await
}
