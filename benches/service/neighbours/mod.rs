//! What one caller, or a crowd of them, does to everyone else on a replica with the Kubernetes manifest's flags.

mod calls;
mod costs;
mod crowds;
mod full_replica;
mod one_token;
mod site;
mod trial;

pub use costs::{long_export, long_logs, shared_list};
pub use crowds::{archived_notifications, crowds};
pub use full_replica::full_replica;
pub use one_token::one_token;
pub use site::{player_token, secret_file};
