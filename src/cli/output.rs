//! What the commands need to write to a terminal.

pub(super) fn no_color() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

/// Escapes whatever could move the cursor or reorder the line.
pub(super) fn printable(text: &str) -> String {
    // After a letter, a combining mark is left as it is.
    let is_plain = |c: char| format!("a{c}").escape_debug().count() == 2 || "\"'\\".contains(c);
    text.chars()
        .map(|c| {
            if is_plain(c) {
                c.to_string()
            } else {
                c.escape_debug().to_string()
            }
        })
        .collect()
}
