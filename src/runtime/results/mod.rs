//! Results on their way from ended games to subscribers.
//!
//! All results go to one stream, and not one for each partition, because a read cannot span a
//! Cluster's slots. Results that come together share one append. Consumers never block in Redis:
//! pub/sub wakes them, and they look for overdue results on a timer.

mod outbox;
mod subscriptions;

pub(super) use outbox::Outbox;
pub(super) use subscriptions::Subscriptions;
