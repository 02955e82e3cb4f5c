//! A control lies where the pointer cannot get to: outside the window, or under an invisible layer.
//!
//! One that is reachable in some other state, as in a drawer that slides in, is cleared.

use std::cell::LazyCell;

use llm_schema::{Role, Screen, Visibility};

use super::{
    Observations, Transition, describe, first_widget, has_no_size, is_outside, is_stock_control,
    site, text_hash,
};

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    let screen = &step.outcome.screen;
    let is_modal = LazyCell::new(|| shows_a_dialog(screen));
    let mut is_reported = false;

    for (index, node) in step.all_nodes().filter(|(_, node)| is_stock_control(node)) {
        let own = (site(node), Some(text_hash(&node.name)));
        let is_plain_to_see = !node.drawn_text.is_empty()
            && node.drawn_text.iter().all(|drawn| drawn.overlay.is_none());

        let (cause, fault) = match (node.visibility, node.covered) {
            (Visibility::Hidden, false) if !has_no_size(node.bounds) => {
                (own, "lies where no scrolling reaches")
            }
            // A column that overflows puts the rest below the window, and never on purpose.
            (Visibility::Hidden, false)
                if node.bounds.height < 1.0 && is_outside(screen, index) =>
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

        // Its neighbours most likely went the same way.
        if !std::mem::replace(&mut is_reported, true) {
            found.report_as(cause, node, format_args!("{} {fault}", describe(node)));
        }
    }
}

fn shows_a_dialog(screen: &Screen) -> bool {
    let mut layers = (0..screen.nodes().len())
        .filter(|&index| matches!(screen[index].role, Role::Dialog | Role::Menu | Role::Area));
    layers.any(|layer| screen.subtree(layer).any(|inner| screen[inner].shown().next().is_some()))
}
