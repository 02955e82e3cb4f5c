//! A control has no name in words, which WCAG 2.2 asks for at level AA.
//!
//! A symbol is no name, and text that merely stands nearby is no caption.

use llm_schema::{Naming, Role};

use crate::fingerprint::site;
use crate::monitor::widget::{describe, has_words, is_stock_control};
use crate::monitor::{About, Kin, Monitor, Sighting, Sightings, Transition};

#[derive(Default)]
pub struct Unnamed;

impl Monitor for Unnamed {
    fn about() -> About {
        let about =
            About::rule("Every control has a label, a caption or a tooltip in words.").audit();
        About { kin: Kin::Line, ..about }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        for (_, node) in step.nodes().filter(|(_, node)| is_stock_control(node)) {
            let is_derived = node.naming == Naming::Message;
            let is_named = has_words(node) && !is_derived || !node.tip.is_empty();
            // A button that shows no text at all is unlabelled.
            let is_blank = node.role == Role::Button && (node.name.is_empty() || is_derived);

            if !is_named && !is_blank && node.source.is_some() {
                let title = format_args!("{} has no name in words", describe(node));
                found.add(
                    Sighting::new((site(node), &node.name), title)
                        .at(node, step.screen())
                        .about(&node.name),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitors::bench::{Bench, button};

    #[test]
    fn a_symbol_is_no_name() {
        assert!(Bench::showing::<Unnamed>([button("×")]).sighting("").is_some());
        assert!(Bench::showing::<Unnamed>([button("Close")]).sighting("").is_none());
    }
}
