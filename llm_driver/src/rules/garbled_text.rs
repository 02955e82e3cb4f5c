//! A text shows what no user was meant to read, and the tester did not type it.
//!
//! Of missing glyphs only icons count. Whether a script can be drawn depends on the fonts of the
//! machine, but an icon's font must come with the app.

use llm_schema::quote;

use super::{Observations, Transition};

/// What leaks from arithmetic, `Debug`, a template that was not filled, or a failed decoding.
const LEAKS: [&str; 9] = ["NaN", "$inf", "inf%", "Some(", "Ok(", "Err(", "{}", "{:?}", "\u{fffd}"];

/// Longer text is prose, which may well be about code.
const LONGEST_LABEL: usize = 160;

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    let was_typed = |leak: &str| {
        let leak = leak.trim_matches(['$', '%']).to_lowercase();
        step.typed.iter().any(|typed| typed.to_lowercase().contains(&leak))
    };

    for (_, node) in step.nodes().filter(|(_, node)| node.is_reachable() && !node.multiline) {
        if node.drawn_text.iter().any(|drawn| drawn.lacks_icon) && !node.role.takes_text() {
            found.report_node(node, "shows an icon that no loaded font has");
        } else if !node
            .drawn_text
            .iter()
            .any(|drawn| drawn.is_code && drawn.bounds.height > 2.0 * drawn.size)
            && let Some(leak) =
                node.shown().filter(|text| text.len() <= LONGEST_LABEL).find_map(leak)
            && !was_typed(leak)
        {
            found.report_node(node, format_args!("shows {}", quote(leak)));
        }
    }
}

fn leak(text: &str) -> Option<&str> {
    // Nearly all text has none of what each leak has.
    if !text.contains(['N', '$', '%', '(', '{', '\u{fffd}']) {
        return None;
    }
    let is_word = |c: char| c.is_alphabetic() || c == '_';
    let stands_alone = |leak: &&str| {
        text.match_indices(leak).any(|(start, _)| {
            let joins_before = leak.starts_with(is_word) && text[..start].ends_with(is_word);
            let joins_after =
                leak.ends_with(is_word) && text[start + leak.len()..].starts_with(is_word);
            !joins_before && !joins_after
        })
    };
    // A named hole of a template, such as `{count}`.
    let hole = || {
        let hole = &text[text.find('{')?..];
        let hole = &hole[..=hole.find('}')?];
        Some(hole).filter(|hole| {
            hole[1..hole.len() - 1].chars().all(|c| c.is_ascii_lowercase() || c == '_')
        })
    };
    // Code has semicolons, arrows or paths around what would be a leak in a label.
    let is_code = [";", "=>", "::", " = "].iter().any(|sign| text.contains(sign));

    LEAKS.into_iter().find(stands_alone).or_else(hole).filter(|_| !is_code)
}
