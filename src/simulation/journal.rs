//! Every fault and every operation of a store, for finding out why a seed fails.

use std::fmt::{Arguments, Debug};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::OnceLock;

use parking_lot::Mutex;
use tokio::time::Instant;

const LONGEST_VALUE: usize = 800;

static JOURNAL: OnceLock<(Instant, Mutex<BufWriter<File>>)> = OnceLock::new();

pub fn open(path: &Path) {
    let file = BufWriter::new(File::create(path).unwrap());
    JOURNAL.get_or_init(|| (Instant::now(), Mutex::new(file)));
}

pub fn write(line: Arguments) {
    if let Some((start, file)) = JOURNAL.get() {
        writeln!(file.lock(), "{:.3} {line}", start.elapsed().as_secs_f64()).unwrap();
    }
}

pub fn flush() {
    if let Some((_, file)) = JOURNAL.get() {
        file.lock().flush().unwrap();
    }
}

/// Without the bytes of records. It is empty if there is no journal.
pub fn brief(value: &impl Debug) -> String {
    let text = JOURNAL
        .get()
        .map(|_| format!("{value:?}"))
        .unwrap_or_default();
    let is_in_list_of_bytes = |letter: char| matches!(letter, '0'..='9' | ',' | ' ');
    let parts = text
        .split('[')
        .map(|part| part.trim_start_matches(is_in_list_of_bytes));
    let mut text = Vec::from_iter(parts).join("[");
    text.truncate(text.floor_char_boundary(LONGEST_VALUE));
    text
}
