//! A part of a text is cut off, and no scrolling or tooltip gives it back.

use llm_schema::Node;

use super::{Remarks, Step, squeezed};

/// No word of any language is longer, so no app need make room for one.
const LONGEST_WORD: usize = 40;

pub(super) fn watch(step: &Step<'_>, remarks: &mut Remarks) {
    let is_exempt = |node: &Node| {
        let mut words = step.typed.iter().flat_map(|typed| typed.split_whitespace());
        !node.tip.is_empty()
            || !node.name.contains(char::is_alphanumeric)
            || squeezed::is_too_narrow(node)
            || words.any(|word| word.chars().count() > LONGEST_WORD && node.name.contains(word))
    };

    // Less than half a character's size may be only the space around its shape.
    for (_, node, ink) in
        step.inks().filter(|(.., ink)| ink.lost_width.max(ink.lost_height) > ink.size / 2.0)
    {
        if !is_exempt(node) {
            let (lost, whole, side) = match ink.lost_width > ink.lost_height {
                true => (ink.lost_width, ink.bounds.width, "width"),
                false => (ink.lost_height, ink.bounds.height, "height"),
            };
            remarks.blame(
                node,
                format_args!("is cut off, by {:.0}% of its {side}", lost / whole * 100.0),
            );
        }
    }
}
