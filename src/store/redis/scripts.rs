//! The inputs of the scripts in `lua/`, but for the commit's. Times and durations are milliseconds.

use super::script::scripts;

scripts! {
    Permissions = "permissions" {
        keys {
            /// Some hosts run no script that lacks a key, so a key stands for the channel to ask about.
            channel: &'a str,
        }
        args {}
        arg_list { commands: Vec<&'a str> }
    }

    Probe = "probe" {
        keys { sweep: &'a str }
        args {}
    }

    SetFact = "set_fact" {
        keys { facts: &'a str }
        args { name: &'a str, keeps_old: bool, value: Option<&'a str> }
    }

    Load = "load" {
        keys { game: &'a str, requests: Option<&'a str> }
        args { request: Option<&'a [u8]> }
    }

    FileReceipt = "file_receipt" {
        keys { game: &'a str, requests: &'a str }
        args { head: &'a [u8], request: &'a [u8], receipt: &'a [u8] }
    }

    ReadLog = "read_log" {
        keys { game: &'a str, log: &'a str }
        args { first_index: u64, last_index: u64 }
    }

    Create = "create" {
        keys {
            game: &'a str,
            log: &'a str,
            requests: &'a str,
            queue: &'a str,
            listings: &'a str,
            checks: &'a str,
            /// Only on a Cluster.
            unindexed: Option<&'a str>,
        }
        args {
            id: &'a str,
            format: u32,
            head: &'a [u8],
            record: &'a [u8],
            state: &'a [u8],
            event: &'a [u8],
            due: u64,
            listing: &'a str,
            /// After this time the create is refused.
            latest: u64,
            /// When the game's entries are looked for in the indexes.
            index_check: u64,
            /// When its attendance is first checked.
            check: Option<u64>,
        }
    }

    RestoreEntry = "restore_entry" {
        keys { index: &'a str }
        args { entry: &'a str, may_add: bool }
    }

    NoteLate = "note_late" after "clock" {
        keys { late: &'a str }
        args {
            entry: &'a str,
            lifetime: u64,
            /// In microseconds. A note from this time on stays as it is.
            unless_since: Option<u64>,
        }
    }

    Confirm = "confirm" {
        keys { log: &'a str }
        args { index: u32, tag: &'a [u8] }
    }

    IsRetired = "is_retired" {
        keys {
            game: &'a str,
            /// The queue that the game leaves last.
            last_queue: &'a str,
        }
        args { id: &'a str, head: &'a [u8] }
    }

    Claim = "claim" after "clock", "mirror", "outages" {
        keys {
            sweep: &'a str,
            listings: &'a str,
            archived_listings: &'a str,
            unindexed: &'a str,
            news: &'a str,
            hosts: &'a str,
            leases: &'a str,
        }
        key_list {
            /// Deadlines, bots' turns, results and checks, for each format from the first. Then each
            /// format's held games.
            queues_and_held: Vec<&'a str>
        }
        args {
            formats: usize,
            /// `first`, `turn` or `extra`.
            visit: &'a str,
            turn_length: u64,
            longest_wait: u64,
            lease: u64,
            deadline_lease: u64,
            mirror_delay: u64,
            host_lease: u64,
            shortest_outage: u64,
            outages_kept: usize,
            joinable_gap: u64,
            most_deadlines: usize,
            most_bot_turns: usize,
            most_results: usize,
            most_listings: usize,
        }
    }

    Postpone = "postpone" after "mirror" {
        keys { game: &'a str, queue: &'a str, mirror: Option<&'a str> }
        args { id: &'a str, due: u64, head: Option<&'a [u8]> }
    }

    ReportOutage = "report_outage" after "clock", "outages" {
        keys { sweep: &'a str }
        args { length: u64, outages_kept: usize, joinable_gap: u64 }
    }

    MoveToOutbox = "move_to_outbox" after "mirror" {
        keys { game: &'a str, old_queue: &'a str, outbox: &'a str, mirror: Option<&'a str> }
        args { id: &'a str, head: &'a [u8] }
    }

    Retire = "retire" after "expiry" {
        keys {
            game: &'a str,
            log: &'a str,
            requests: &'a str,
            listings: &'a str,
            archived_listings: &'a str,
            leaving: &'a str,
            held: &'a str,
            outbox: &'a str,
            /// The queue that the game leaves last.
            last_queue: &'a str,
        }
        args { id: &'a str, head: &'a [u8], listing: &'a str, expiry: u64, latest: u64 }
    }

    Hold = "hold" {
        keys { game: &'a str, held: &'a str, last_queue: &'a str }
        args { id: &'a str, head: &'a [u8], now: u64 }
    }

    ClaimHeld = "claim_held" after "clock" {
        keys { first_queue: &'a str }
        key_list {
            /// One for each later format.
            later_queues: &'a [String]
        }
        args { lease: u64, most: usize }
    }

    FindUnarchived = "find_unarchived" after "clock" {
        keys { listings: &'a str }
        key_list {
            /// The held games of each format from the first.
            queues: &'a [String]
        }
        args { most: usize, from_far_end: bool }
    }

    Rescue = "rescue" after "clock" {
        keys { game: &'a str, log: &'a str, requests: &'a str, listings: &'a str, held: &'a str }
        args {
            id: &'a str,
            listing: &'a [u8],
            /// That of `held`.
            format: u32,
        }
    }

    PostponeHeld = "postpone_held" {
        keys { held: &'a str }
        args { id: &'a str, due: u64 }
    }

    DropHeld = "drop_held" {
        keys { game: &'a str, held: &'a str }
        args {
            id: &'a str,
            /// Empty if there is no game.
            head: &'a [u8],
        }
    }

    Release = "release" after "expiry" {
        keys {
            game: &'a str,
            log: &'a str,
            requests: &'a str,
            listings: &'a str,
            archived_listings: &'a str,
            leaving: &'a str,
            held: &'a str,
            last_queue: &'a str,
            taken_ids: &'a str,
        }
        args {
            id: &'a str,
            head: &'a [u8],
            record: &'a [u8],
            listing: &'a str,
            expiry: u64,
            latest: u64,
            id_digest: &'a [u8],
            /// In seconds, which Redis packs into fewer bytes.
            taken_until: Option<u64>,
        }
    }

    Depart = "depart" after "clock" {
        keys {
            game: &'a str,
            log: &'a str,
            requests: &'a str,
            archived_listings: &'a str,
            leaving: &'a str,
            held: Option<&'a str>,
        }
        args { id: &'a str, entry: &'a str }
    }

    LoadAttended = "load_attended" {
        keys { game: &'a str }
        args {}
    }

    Attend = "attend" after "announce" {
        keys { game: &'a str, checks: &'a str, news: &'a str, leases: &'a str, guests: Option<&'a str> }
        args {
            pubsub: &'a str,
            id: &'a str,
            head: &'a [u8],
            old_record: &'a [u8],
            record: &'a [u8],
            notice: &'a [u8],
            /// Zero for none.
            next_check: u64,
            host: u64,
            /// `staying`, `leaving` or `released`, if `guests` is given.
            guest: &'a str,
            entry: &'a str,
            news_lifetime: u64,
        }
        arg_list {
            /// Pairs of when news is due and its id. Zero withdraws it.
            mail: Vec<(u64, String)>
        }
    }

    Lease = "lease" after "clock" {
        keys { hosts: &'a str, leases: &'a str }
        args { host: u64, length: u64, is_new: bool }
    }

    PeekNews = "news_peek" after "clock" {
        keys { news: &'a str }
        args {}
        arg_list { ids: Vec<String> }
    }

    ClaimNews = "news_claim" after "clock" {
        keys { news: &'a str }
        args { lease: u64, most: usize }
    }

    DropNews = "news_drop" after "announce" {
        keys { news: &'a str }
        args { pubsub: &'a str }
        arg_list { ids: Vec<String> }
    }

    Pseudonym = "pseudonym" {
        keys { erasure: &'a str }
        args { proposed: &'a str, expiry: u64 }
    }

    Rename = "rename" {
        keys {
            game: &'a str,
            listings: &'a str,
            archived_listings: &'a str,
            unindexed: &'a str,
            held: &'a str,
            last_queue: &'a str,
        }
        args {
            id: &'a str,
            head: &'a [u8],
            old_record: &'a [u8],
            record: &'a [u8],
            old_state: &'a [u8],
            state: &'a [u8],
            old_listing: &'a str,
            listing: &'a str,
            lease: u64,
        }
    }

    AppendResults = "results_append" after "results_prelude", "announce" {
        keys { stream: &'a str, timeouts: &'a str }
        args { pubsub: &'a str }
        arg_list { records: &'a [Vec<u8>] }
    }

    Subscribe = "results_subscribe" after "results_prelude" {
        keys { stream: &'a str, timeouts: &'a str }
        args { name: &'a str, timeout: u64, most_subscriptions: usize }
    }

    ListSubscriptions = "results_list" after "results_prelude" {
        keys { stream: &'a str, timeouts: &'a str }
        args {}
    }

    DeleteSubscription = "results_delete" after "results_prelude", "announce" {
        keys { stream: &'a str, timeouts: &'a str }
        args { pubsub: &'a str, name: &'a str }
    }

    FetchResults = "results_fetch" after "results_prelude" {
        keys { stream: &'a str, timeouts: &'a str }
        args {
            name: &'a str,
            consumer: &'a str,
            reclaim: bool,
            max_unacked: usize,
            limit: usize,
            own_delay: u64,
        }
    }

    AckResults = "results_ack" after "results_prelude", "announce" {
        keys { stream: &'a str, timeouts: &'a str }
        args { pubsub: &'a str, name: &'a str }
        arg_list { ids: Vec<String> }
    }

    NoteErasure = "results_erasure" after "clock" {
        keys { erasures: &'a str, erasure_times: &'a str }
        args { player_digest: &'a [u8], pseudonym: &'a str }
    }

    TrimResults = "results_trim" after "results_prelude", "clock" {
        keys { stream: &'a str, timeouts: &'a str, erasures: &'a str, erasure_times: &'a str }
        args {
            erasure_slack: u64,
            /// Results from before this time may go.
            before: u64,
        }
    }
}
