//! A text can hardly be told from its background.

use llm_schema::Node;

use super::{Observations, Transition};

/// WCAG asks for 4.5, and for 3 of large text. Many themes dim their secondary text below that on
/// purpose, so only what is far worse counts.
pub(super) const LEAST_RATIO: f32 = 1.75;

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    for (node, _, ratio) in ratios(step).filter(|(.., ratio)| *ratio < LEAST_RATIO) {
        found.report_node(node, format_args!("has a contrast of only {ratio:.1} to 1"));
    }
}

/// Each text that is meant to be read, with the size of its font and its contrast ratio.
pub(super) fn ratios<'a>(step: &Transition<'a>) -> impl Iterator<Item = (&'a Node, f32, f32)> {
    step.drawn_texts().filter_map(|(_, node, drawn)| {
        // A disabled control is meant to be faint, and a transparent text to be unseen.
        let is_meant =
            !node.disabled && drawn.opacity > 0.05 && node.name.contains(char::is_alphanumeric);
        // A squeezed widget's text spills off its background, which is another rule's matter.
        let is_inside = drawn.bounds.meet(node.bounds).area() >= 0.9 * drawn.bounds.area();
        Some((node, drawn.size, drawn.contrast.filter(|_| is_meant && is_inside)?))
    })
}
