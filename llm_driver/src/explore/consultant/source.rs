//! The parts of the app's source that a model is shown.

use std::fs;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use crate::agent::frontier::Excerpt;
use crate::coverage::{LineTable, Map};
use crate::git;
use crate::text::clip;

const LONGEST_LINE: usize = 140;

/// A long run of letters and digits in a string, as a key or a token has.
static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[A-Za-z0-9_+=-]{20,}").expect("the pattern is valid"));

/// These `lines` of one of the `map`'s files, each marked if `table` says that it has not run. A
/// file that git ignores may be private, and gives none.
pub(super) fn excerpt(
    map: &Map,
    table: &LineTable,
    file: &str,
    lines: RangeInclusive<u32>,
) -> Option<Excerpt> {
    let is_ignored = || git::run(&map.root, &["check-ignore", "--quiet", file]).is_ok();
    if !map.files.iter().any(|own| own == file) || is_ignored() {
        return None;
    }
    let text = fs::read_to_string(map.root.join(file)).ok()?;
    let shown = (1..)
        .zip(text.lines())
        .filter(|(number, line)| lines.contains(number) && !line.trim().is_empty());
    let shown = shown.map(|(number, line)| {
        let mark = if table.has_run(file, number) == Some(false) { '!' } else { ' ' };
        format!("{mark} {}", clip(&without_keys(line.trim()), LONGEST_LINE))
    });
    Some(Excerpt {
        place: format!("{file}:{}", lines.start()),
        text: Vec::from_iter(shown).join("\n"),
    })
}

/// `line` without what looks like a key. Nobody declares as a secret what stands in their source.
pub(super) fn without_keys(line: &str) -> String {
    let hide = |found: &regex::Captures<'_>| {
        let digits = found[0].chars().filter(char::is_ascii_digit).count();
        if digits >= 3 { "[key]".to_owned() } else { found[0].to_owned() }
    };
    KEY.replace_all(line, hide).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_hidden_and_a_long_name_is_not() {
        let line = r#"load_the_saved_settings_v2("sk-live-4eC39HqLyjWDarjtT1zdp7dc")"#;
        assert_eq!(without_keys(line), r#"load_the_saved_settings_v2("[key]")"#);
    }
}
