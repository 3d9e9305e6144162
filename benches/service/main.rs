//! Measures the service with real processes: `cargo bench --bench service [-- NAME...]`.
//! Needs Linux, Redis and PostgreSQL. Every load is bounded and stays on loopback.

#[path = "../../tests/support/mod.rs"]
mod support;

mod archive;
mod data_file;
mod envoy;
mod fleet;
mod growth;
mod json;
mod measure;
mod memory;
mod neighbours;
mod operator;
mod players;
mod search;
mod timing;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let chosen: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    macro_rules! run {
        ($($module:ident::$name:ident),*) => {$(
            if chosen.is_empty() || chosen.iter().any(|name| name == stringify!($name)) {
                println!("{}: {}", stringify!($name), $module::$name().await);
            }
        )*};
    }
    run!(
        timing::idle,
        timing::deadlines,
        timing::stuck_results,
        timing::results,
        timing::spectators,
        search::bots,
        search::experts,
        search::reviews,
        fleet::idle_fleet,
        fleet::replica_death,
        fleet::sick_shard,
        fleet::burst_of_results,
        fleet::results_ceiling,
        growth::listing,
        growth::stored_games,
        growth::long_game,
        operator::oversight,
        json::json_calls,
        data_file::file_growth,
        memory::idle_streams,
        memory::idle_players,
        memory::ended_games,
        memory::taken_ids,
        memory::stream_churn,
        memory::overload,
        players::idle_presence,
        players::idle_followers,
        players::follower_latency,
        players::stalled_follower,
        players::waiting_news,
        players::mass_return,
        neighbours::crowds,
        neighbours::archived_notifications,
        neighbours::one_token,
        neighbours::shared_list,
        neighbours::long_logs,
        neighbours::long_export,
        neighbours::full_replica,
        archive::archived_games,
        archive::archive_cost,
        archive::archive_backlog,
        archive::archive_memory,
        archive::archive_growth
    );
    // Only when it is named, since few machines have Envoy.
    if !chosen.is_empty() {
        run!(envoy::envoy_streams);
    }
}
