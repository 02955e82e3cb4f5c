//! A control under a dialog still takes input.

use llm_schema::{Action, Ink, Node, Rect, Role};

use super::{Remarks, Step, brief, is_stock_control, site};

pub(super) fn watch(step: &Step<'_>, remarks: &mut Remarks) {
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
    let Some(veil) = node.ink.first().and_then(|ink| modal_veil(ink, node, screen[window].bounds))
    else {
        return;
    };

    // A tint or a tooltip has no controls on it. A dialog has.
    let is_on_veil = |other: &&Node| {
        is_stock_control(other)
            && other
                .ink
                .first()
                .is_some_and(|ink| ink.veil.is_none() && ink.layer > node.ink[0].layer)
            && (4.0..).contains(&(veil.area() / other.bounds.area()))
            && veil.meet(other.bounds) == other.bounds.meet(other.bounds)
    };
    let later = &screen.nodes()[index + 1..screen.subtree(window).end];

    if let Some(own) = later.iter().filter(is_on_veil).min_by_key(|own| own.role != Role::Button) {
        let title =
            format_args!("{} takes input through the dialog that has {}", brief(node), brief(own));
        remarks.suspect(site(own), own.source.as_ref(), title);
    }
}

/// The fill over all of a node, if it dims most of the window or hides the node outright.
fn modal_veil(ink: &Ink, node: &Node, window: Rect) -> Option<Rect> {
    let veil =
        ink.veil.filter(|veil| veil.meet(node.bounds).area() >= 0.99 * node.bounds.area())?;
    let is_backdrop = veil.area() >= window.area() / 2.0 && ink.veil_opacity >= 0.2;

    (is_backdrop || ink.veil_opacity >= 0.95).then_some(veil)
}
