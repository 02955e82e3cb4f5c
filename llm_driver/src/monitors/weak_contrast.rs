//! A text has less contrast than WCAG 2.2 asks for at level AA.

use super::low_contrast::{LEAST_RATIO, ratios};
use crate::error::Result;
use crate::monitor::{
    About, Judgement, Kin, Monitor, Recurrence, Sighting, Sightings, Transition, layout,
};

/// The least size of large text, in pixels, which may have less contrast.
const LARGE_TEXT: f32 = 24.0;

#[derive(Default)]
pub struct WeakContrast;

impl Monitor for WeakContrast {
    fn about() -> About {
        let about =
            About::drawing("Text has a contrast of 4.5 to 1, or 3 to 1 if it is large.").audit();
        About { kin: Kin::Colors, ..about }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        for (node, size, ratio) in ratios(step) {
            let needed = if size >= LARGE_TEXT { 3.0 } else { 4.5 };
            if (LEAST_RATIO..needed).contains(&ratio) {
                // Rounded down, so that what falls just short does not read as enough.
                let ratio = (ratio * 10.0).floor() / 10.0;
                let fault = format_args!("has a contrast of {ratio:.1} to 1, and needs {needed}");
                found.add(Sighting::of(node, step.screen(), fault));
            }
        }
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        layout::unless_moving(recurrence)
    }
}

#[cfg(test)]
mod tests {
    use llm_schema::Role;

    use super::*;
    use crate::monitors::bench::{Bench, widget};

    #[test]
    fn large_text_needs_less_contrast() {
        let is_weak = |size| {
            let grey = widget(Role::Text, "Size", |node| {
                (node.drawn_text[0].size, node.drawn_text[0].contrast) = (size, Some(3.5));
            });
            Bench::showing::<WeakContrast>([grey]).sighting("").is_some()
        };

        assert!(is_weak(16.0));
        assert!(!is_weak(24.0));
    }
}
