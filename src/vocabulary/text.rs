//! What a game needs to show itself in a terminal.

use crate::v1::Side;

/// Gives a side's name, fit to print.
pub(crate) type NameOf<'a> = &'a dyn Fn(Side) -> String;

/// Such as `bora 28, ayşe 20`: each side's name and number, with `leading` first.
pub(crate) fn named_score(name_of: NameOf<'_>, [first, second]: [f64; 2], leading: Side) -> String {
    let mut parts = [(Side::First, first), (Side::Second, second)];
    if leading == Side::Second {
        parts.reverse();
    }
    let parts = parts.map(|(side, number)| format!("{} {number}", name_of(side)));
    parts.join(", ")
}

/// Who a board is drawn for, and how.
pub(crate) struct Canvas<'a> {
    pub viewer: Side,
    pub name_of: NameOf<'a>,
    pub has_color: bool,
}

impl Canvas<'_> {
    pub fn name(&self, side: Side) -> String {
        (self.name_of)(side)
    }

    /// In that side's colour.
    pub fn paint(&self, side: Side, text: &str) -> String {
        self.styled(if side == Side::First { "1;33" } else { "1;36" }, text)
    }

    pub fn faint(&self, text: &str) -> String {
        self.styled("2", text)
    }

    fn styled(&self, style: &str, text: &str) -> String {
        if self.has_color {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text.into()
        }
    }
}

/// Such as `a, b and c`.
pub(crate) fn in_words<'a>(items: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    let items: Vec<&str> = items.into_iter().collect();
    match items.as_slice() {
        [earlier @ .., last] if !earlier.is_empty() => {
            format!("{} {conjunction} {last}", earlier.join(", "))
        }
        _ => items.concat(),
    }
}
