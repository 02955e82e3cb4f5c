//! A text can hardly be told from its background.

use super::{Observations, Transition};

/// WCAG asks for 4.5, and for 3 of large text. Many themes dim their secondary text below that on
/// purpose, so only what is far worse counts.
const LEAST_RATIO: f32 = 1.75;

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    // A disabled control is meant to be faint, and a transparent text to be unseen.
    for (_, node, drawn) in
        step.drawn_texts().filter(|(_, node, drawn)| !node.disabled && drawn.opacity > 0.05)
    {
        if let Some(ratio) = drawn.contrast.filter(|&ratio| ratio < LEAST_RATIO)
            && node.name.contains(char::is_alphanumeric)
            // A squeezed widget's text spills off its background, which is another rule's matter.
            && drawn.bounds.meet(node.bounds).area() >= 0.9 * drawn.bounds.area()
        {
            found.report_node(node, format_args!("has a contrast of only {ratio:.1} to 1"));
        }
    }
}
