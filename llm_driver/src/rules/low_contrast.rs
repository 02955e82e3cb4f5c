//! A text can hardly be told from its background.

use super::{Remarks, Step};

/// WCAG asks for 4.5, and for 3 of large text. Many themes dim their secondary text below that on
/// purpose, so only what is far worse counts.
const LEAST_RATIO: f32 = 1.75;

pub(super) fn watch(step: &Step<'_>, remarks: &mut Remarks) {
    // A disabled control is meant to be faint, and a transparent text to be unseen.
    for (_, node, ink) in step.inks().filter(|(_, node, ink)| !node.disabled && ink.opacity > 0.05)
    {
        if let Some(ratio) = ink.contrast.filter(|&ratio| ratio < LEAST_RATIO)
            && node.name.contains(char::is_alphanumeric)
            // A squeezed widget's text spills off its background, which is another rule's matter.
            && ink.bounds.meet(node.bounds).area() >= 0.9 * ink.bounds.area()
        {
            remarks.blame(node, format_args!("has a contrast of only {ratio:.1} to 1"));
        }
    }
}
