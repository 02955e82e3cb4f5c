//! A control under a dialog or a menu still takes input.

use llm_schema::{Action, Change, DrawnText, Node, Rect, Role, Status, Target};

use super::{Observations, Transition, describe, is_stock_control, site};

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    if step.outcome.messages.is_empty() || step.outcome.changes.is_empty() {
        return;
    }
    if let Some((under, own)) = through_disabled(step).or_else(|| through_dialog(step)) {
        let title = format_args!(
            "{} takes input through the dialog that has {}",
            describe(under),
            describe(own)
        );
        found.report_as(site(own), own, title);
    }
}

/// The control that took a click on a disabled one above it, and that one.
fn through_disabled<'a>(step: &Transition<'a>) -> Option<(&'a Node, &'a Node)> {
    let Some(&Action::Click(Target::At(x, y))) = step.action else { return None };
    let (own, screen) = (&step.before[step.target?], step.before);
    let layer = |node: &Node| node.drawn_text.first().map(|drawn| drawn.layer);

    // A backdrop may rightly take the click, and close the menu.
    let mut hit = screen.nodes().iter().filter(|it| it.bounds.contains(x as f32, y as f32));
    let stays = step.outcome.screen.get(&own.id).is_some_and(|it| it.disabled);
    if !own.disabled
        || !stays
        || step.outcome.status != Status::Done
        || !step.outcome.changes.iter().any(Change::is_effect)
        || hit.clone().any(|it| matches!(it.role, Role::Area | Role::Custom))
    {
        return None;
    }
    let is_under = |it: &&Node| layer(it).is_some() && layer(it) < layer(own);
    Some((hit.find(|it| is_stock_control(it) && !it.disabled && is_under(it))?, own))
}

/// The control that was operated under a dialog, and one of the dialog's own.
fn through_dialog<'a>(step: &Transition<'a>) -> Option<(&'a Node, &'a Node)> {
    let (node, index, screen) = (step.operated()?, step.target?, step.before);
    match step.action? {
        Action::Click(_) | Action::Check(_) | Action::Uncheck(_) | Action::Select(..) => {}
        Action::Type(..) if !node.focused => {}
        _ => return None,
    }
    let window = screen.ancestors(index).last().unwrap_or(index);
    let overlay = modal_overlay(node.drawn_text.first()?, node, screen[window].bounds)?;

    // A tint or a tooltip has no controls on it. A dialog has.
    let is_on_overlay = |other: &&Node| {
        is_stock_control(other)
            && other.drawn_text.first().is_some_and(|drawn| {
                drawn.overlay.is_none() && drawn.layer > node.drawn_text[0].layer
            })
            && overlay.area() >= 2.0 * other.bounds.area()
            && overlay.meet(other.bounds) == other.bounds.meet(other.bounds)
    };
    let later = &screen.nodes()[index + 1..screen.subtree(window).end];
    Some((node, later.iter().filter(is_on_overlay).min_by_key(|own| own.role != Role::Button)?))
}

/// The fill over all of a node, if it dims most of the window or hides the node outright.
fn modal_overlay(drawn: &DrawnText, node: &Node, window: Rect) -> Option<Rect> {
    let overlay = drawn
        .overlay
        .filter(|overlay| overlay.meet(node.bounds).area() >= 0.99 * node.bounds.area())?;
    let is_backdrop = overlay.area() >= window.area() / 2.0 && drawn.overlay_opacity >= 0.2;

    (is_backdrop || drawn.overlay_opacity >= 0.95).then_some(overlay)
}
