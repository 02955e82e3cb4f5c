//! The parts of the app's source that a model is shown.

use std::fs;
use std::ops::RangeInclusive;

use crate::agent::frontier::Excerpt;
use crate::coverage::{LineTable, Map};
use crate::text::clip;
use crate::{git, secrets};

const LONGEST_LINE: usize = 140;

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
        format!("{mark} {}", clip(&secrets::mask_keys(line.trim()), LONGEST_LINE))
    });
    Some(Excerpt {
        place: format!("{file}:{}", lines.start()),
        text: Vec::from_iter(shown).join("\n"),
    })
}
