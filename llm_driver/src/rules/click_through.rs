//! A control under a dialog still takes input.

use llm_schema::{Action, DrawnText, Node, Rect, Role};

use super::{Observations, Transition, describe, is_stock_control, site};

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    let (Some(node), Some(index)) = (step.operated(), step.target) else { return };
    let is_by_pointer = match step.action {
        Some(Action::Click(_) | Action::Check(_) | Action::Uncheck(_) | Action::Select(..)) => true,
        Some(Action::Type(..)) => !node.focused,
        _ => false,
    };
    if !is_by_pointer || step.outcome.messages.is_empty() || step.outcome.changes.is_empty() {
        return;
    }

    let screen = step.before;
    let window = screen.ancestors(index).last().unwrap_or(index);
    let Some(overlay) =
        node.drawn_text.first().and_then(|drawn| modal_overlay(drawn, node, screen[window].bounds))
    else {
        return;
    };

    // A tint or a tooltip has no controls on it. A dialog has.
    let is_on_overlay = |other: &&Node| {
        is_stock_control(other)
            && other.drawn_text.first().is_some_and(|drawn| {
                drawn.overlay.is_none() && drawn.layer > node.drawn_text[0].layer
            })
            && (4.0..).contains(&(overlay.area() / other.bounds.area()))
            && overlay.meet(other.bounds) == other.bounds.meet(other.bounds)
    };
    let later = &screen.nodes()[index + 1..screen.subtree(window).end];

    if let Some(own) = later.iter().filter(is_on_overlay).min_by_key(|own| own.role != Role::Button)
    {
        let title = format_args!(
            "{} takes input through the dialog that has {}",
            describe(node),
            describe(own)
        );
        found.report_as(site(own), own, title);
    }
}

/// The fill over all of a node, if it dims most of the window or hides the node outright.
fn modal_overlay(drawn: &DrawnText, node: &Node, window: Rect) -> Option<Rect> {
    let overlay = drawn
        .overlay
        .filter(|overlay| overlay.meet(node.bounds).area() >= 0.99 * node.bounds.area())?;
    let is_backdrop = overlay.area() >= window.area() / 2.0 && drawn.overlay_opacity >= 0.2;

    (is_backdrop || drawn.overlay_opacity >= 0.95).then_some(overlay)
}
