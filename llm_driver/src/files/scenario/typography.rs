//! Undoes what a word processor does to a text.

/// `text` on one line, with straight quotes.
pub(super) fn plain(text: &str) -> String {
    straight(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn straight(text: &str) -> String {
    text.replace(['“', '”'], "\"").replace(['‘', '’'], "'")
}
