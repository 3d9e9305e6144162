//! One commit, as `try` in `lua/commit.lua` takes it.

use redis::{Cmd, ToRedisArgs};

use super::amendments::trail_record;
use super::games::tagged;
use super::keys::{Key, Partition};
use super::oversight::index_edit;
use super::queues::{edit_records, name_of};
use super::record::{Input, head_bytes, record};
use crate::store::{Commit, JobKind, QueueEdit};
use crate::table::SHORTEST_OUTAGE;

pub(super) struct Arguments {
    pub keys: [Key; 5],
    pub values: Cmd,
    pub keys_of_extras: Vec<Key>,
}

impl Arguments {
    pub fn of(commit: &Commit, partition: &Partition) -> Arguments {
        let Commit {
            id, timing, after, ..
        } = commit;
        let (edit, other_edits) = commit.edits.split_first().expect("a game has a next job");
        let (request, receipt) = commit
            .receipt
            .as_ref()
            .map(|(key, it)| (&key[..], it))
            .unzip();
        let extras = extras(commit, other_edits, partition);

        let mut values = Cmd::with_capacity(20, 512);
        values.arg((&head_bytes(*after)[..], after.version, commit.old_format.0));
        values.arg((
            &head_bytes(commit.head())[..],
            &commit.state,
            &commit.notice,
        ));
        values.arg((&edit.item, name_of(edit.change)));
        add_or_empty(&mut values, edit.change.due().map(|due| due.millis()));
        add_or_empty(&mut values, timing.map(|it| it.time.millis()));
        add_or_empty(
            &mut values,
            timing.map(|it| it.tolerance.as_millis() as u64),
        );
        add_or_empty(&mut values, request);
        add_or_empty(&mut values, receipt);
        add_or_empty(&mut values, extras.as_ref().map(Input::bytes));
        for event in &commit.events {
            values.arg(tagged(commit.tag, event));
        }
        // A script that names a missing key is refused for as long as its slot is migrating.
        let requests = match request {
            Some(_) => partition.requests(id),
            None => partition.game(id),
        };
        Arguments {
            keys: [
                partition.game(id),
                partition.log(id),
                requests,
                partition.queue(edit.queue),
                partition.sweep(),
            ],
            values,
            keys_of_extras: extras.map(|it| it.keys).unwrap_or_default(),
        }
    }
}

/// What a plain move lacks.
fn extras(commit: &Commit, edits: &[QueueEdit], partition: &Partition) -> Option<Input> {
    let no_outage_since = commit.timing.and_then(|timing| timing.no_outage_since);
    let mut edits = edit_records(partition, edits);
    let is_ending = commit.edits[0].queue.kind == JobKind::Result;
    edits.extend(is_ending.then(|| index_edit(partition, &commit.id, false)));
    let extras = record! {
        edits: (!edits.is_empty()).then_some(edits),
        trail: trail_record(&commit.trail),
        raised_format: Some(commit.format).filter(|&format| format != commit.old_format),
        attendance: commit.attendance,
        outage_check: no_outage_since.map(|since| record! { since: since, shortest: SHORTEST_OUTAGE }),
    };
    (!extras.is_empty()).then_some(extras)
}

fn add_or_empty(values: &mut Cmd, value: Option<impl ToRedisArgs>) {
    match value {
        Some(value) => values.arg(value),
        None => values.arg(""),
    };
}
