//! A part of a text is cut off, and no scrolling or tooltip gives it back.

use llm_schema::{Node, Role};

use super::{Observations, Transition, squeezed};

/// No word of any language is longer, so no app need make room for one.
const LONGEST_WORD: usize = 40;

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    let is_exempt = |node: &Node| {
        let mut words = step.typed.iter().flat_map(|typed| typed.split_whitespace());
        !node.tip.is_empty()
            || !node.shown().any(|text| text.contains(char::is_alphanumeric))
            || squeezed::is_too_narrow(node)
            || words.any(|word| {
                word.chars().count() > LONGEST_WORD && node.shown().any(|it| it.contains(word))
            })
    };

    // Less than half a character's size may be only the space around its shape.
    for (_, node, drawn) in step
        .drawn_texts()
        .filter(|(.., drawn)| drawn.lost_width.max(drawn.lost_height) > drawn.size / 2.0)
    {
        if !is_exempt(node) {
            let (lost, whole, side) = match drawn.lost_width > drawn.lost_height {
                true => (drawn.lost_width, drawn.bounds.width, "width"),
                false => (drawn.lost_height, drawn.bounds.height, "height"),
            };
            let what = if node.role == Role::Select { "shows an option that is" } else { "is" };
            let share = lost / whole * 100.0;
            found.report_node(node, format_args!("{what} cut off, by {share:.0}% of its {side}"));
        }
    }
}
