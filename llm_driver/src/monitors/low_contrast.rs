//! A text can hardly be told from its background.

use llm_schema::Node;

use crate::error::Result;
use crate::monitor::widget::has_words;
use crate::monitor::{
    About, Judgement, Kin, Monitor, Recurrence, Severity, Sighting, Sightings, Transition, layout,
};

/// WCAG asks for 4.5, and for 3 of large text. Many themes dim their secondary text below that on
/// purpose, so only what is far worse counts.
pub(super) const LEAST_RATIO: f32 = 1.75;

#[derive(Default)]
pub struct LowContrast;

impl Monitor for LowContrast {
    fn about() -> About {
        let about = About::drawing("Every text stands out from its background.");
        About { severity: Severity::Minor, kin: Kin::Colors, ..about }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        for (node, _, ratio) in ratios(step).filter(|(.., ratio)| *ratio < LEAST_RATIO) {
            let fault = format_args!("has a contrast of only {ratio:.1} to 1");
            found.add(Sighting::of(node, step.screen(), fault));
        }
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        layout::unless_moving(recurrence)
    }
}

/// Each text that is meant to be read, with the size of its font and its contrast ratio.
pub(super) fn ratios<'a>(step: &Transition<'a>) -> impl Iterator<Item = (&'a Node, f32, f32)> {
    step.drawn_texts().filter_map(|(_, node, drawn)| {
        // A disabled control is meant to be faint, and a transparent text to be unseen.
        let is_meant = !node.disabled && drawn.opacity > 0.05 && has_words(node);
        // A squeezed widget's text spills off its background, which is another rule's matter.
        let is_inside = drawn.bounds.meet(node.bounds).area() >= 0.9 * drawn.bounds.area();
        Some((node, drawn.size, drawn.contrast.filter(|_| is_meant && is_inside)?))
    })
}

#[cfg(test)]
mod tests {
    use llm_schema::Role;

    use super::*;
    use crate::monitor::Judgement::{Cleared, Proof};
    use crate::monitors::bench::{Bench, WINDOW, shows, widget};

    fn note(contrast: f32, change: fn(&mut Node)) -> Node {
        widget(Role::Text, "Note", |node| {
            node.drawn_text[0].contrast = Some(contrast);
            change(node);
        })
    }

    #[test]
    fn faint_text_is_a_fault_unless_it_is_disabled_or_under_a_dialog() {
        let faint = |change| Bench::showing::<LowContrast>([note(1.4, change)]).judge("");

        assert_eq!(faint(|_| {}), Some(Proof));
        assert_eq!(faint(|node| node.disabled = true), None);
        assert_eq!(faint(|node| node.drawn_text[0].overlay = Some(WINDOW)), None);
    }

    #[test]
    fn text_that_fades_in_is_no_fault() {
        let bench =
            Bench::new::<LowContrast>(|waits| shows([note(1.4 + waits.len() as f32, |_| {})]));
        assert_eq!(bench.judge(""), Some(Cleared));
    }
}
