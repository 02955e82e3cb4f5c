//! A control lies where the pointer cannot get to: outside the window, or under an invisible layer.
//!
//! One that is reachable in some other state, as in a drawer that slides in, is cleared.

use std::cell::LazyCell;

use llm_schema::{Role, Screen, Visibility};

use crate::error::Result;
use crate::fingerprint::{hash, site, text_hash};
use crate::monitor::widget::{
    describe, first_widget, has_no_size, is_below_window, is_stock_control,
};
use crate::monitor::{
    About, Judgement, Kin, Monitor, Recurrence, Sighting, Sightings, Transition, layout,
};

#[derive(Default)]
pub struct Unreachable;

impl Monitor for Unreachable {
    fn about() -> About {
        About {
            is_revocable: true,
            kin: Kin::Widget,
            ..About::drawing("The pointer can get to every control.")
        }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        if step.is_tiny() {
            return;
        }
        let screen = step.screen();
        let is_modal = LazyCell::new(|| shows_a_dialog(screen));

        for (index, node) in step.all_nodes().filter(|(_, node)| is_stock_control(node)) {
            let own = (site(node), Some(text_hash(&node.name)));
            let is_plain_to_see = !node.drawn_text.is_empty()
                && node.drawn_text.iter().all(|drawn| drawn.overlay.is_none());

            let (key, fault) = match (node.visibility, node.covered) {
                (Visibility::Hidden, false) if !has_no_size(node.bounds) => {
                    (own, "lies where no scrolling reaches")
                }
                // A column that overflows puts the rest below the window, and never on purpose.
                (Visibility::Hidden, false)
                    if node.bounds.height < 1.0 && is_below_window(screen, index) =>
                {
                    let window = screen.ancestors(index).last().unwrap_or(index);
                    ((site(first_widget(screen, window)), None), "is pushed out of the window")
                }
                (Visibility::Visible, true) if is_plain_to_see && !*is_modal => {
                    (own, "lies under an invisible layer")
                }
                _ => {
                    if node.is_reachable() {
                        found.clear(own);
                    }
                    continue;
                }
            };

            // Its neighbours most likely went the same way, and so did the others from its line.
            if found.all.is_empty() {
                let sighting = Sighting::new(key, format_args!("{} {fault}", describe(node)));
                found.add(Sighting { group: hash(&node.source), ..sighting.at(node, screen) });
            }
        }
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        layout::unless_folded(recurrence)
    }
}

fn shows_a_dialog(screen: &Screen) -> bool {
    let mut layers = (0..screen.nodes().len())
        .filter(|&index| matches!(screen[index].role, Role::Dialog | Role::Menu | Role::Area));
    layers.any(|layer| screen.subtree(layer).any(|inner| screen[inner].shown().next().is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Judgement::{Cleared, Proof};
    use crate::monitors::bench::{Bench, button, count, shows, widget};

    fn judge(after_a_click: Visibility) -> Option<Judgement> {
        let bench = Bench::new::<Unreachable>(|actions| {
            let pay = widget(Role::Button, "Pay", |node| {
                let is_open = count(actions, "click #menu") > 0;
                node.visibility = if is_open { after_a_click } else { Visibility::Hidden };
            });
            shows([button("Menu"), pay])
        });
        bench.judge("")
    }

    #[test]
    fn a_control_out_of_view_is_unreachable_unless_another_state_shows_it() {
        assert_eq!(judge(Visibility::Hidden), Some(Proof));
        assert_eq!(judge(Visibility::ScrolledAway), Some(Cleared));
    }
}
