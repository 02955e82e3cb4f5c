//! A control under a dialog or a menu still takes input.

use llm_schema::{Action, Change, DrawnText, Node, Rect, Role, Status, Target, message};

use crate::fingerprint::site;
use crate::monitor::widget::{describe, is_stock_control};
use crate::monitor::{About, Monitor, Reads, Sighting, Sightings, Transition};

#[derive(Default)]
pub struct ClickThrough;

impl Monitor for ClickThrough {
    fn about() -> About {
        let about = About::drawing("A dialog keeps input from what lies under it.");
        About { reads: Reads::Step, ..about }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        if step.outcome.messages.is_empty() || step.outcome.changes.is_empty() {
            return;
        }
        if let Some((under, own)) = through_disabled(step).or_else(|| through_dialog(step)) {
            let (under, dialog) = (describe(under), describe(own));
            let title = format!("{under} takes input through the dialog that has {dialog}");
            found.add(Sighting::new(site(own), title).at(own, step.screen()));
        }
    }
}

/// The control that took a click on a disabled one above it, and that one.
fn through_disabled<'a>(step: &Transition<'a>) -> Option<(&'a Node, &'a Node)> {
    let Some(&Action::Click(Target::At(x, y))) = step.action else { return None };
    let (own, screen) = (&step.before[step.target?], step.before);
    let layer = |node: &Node| node.drawn_text.first().map(|drawn| drawn.layer);

    // A backdrop may rightly take the click, and close the menu.
    let mut hit = screen.nodes().iter().filter(|node| node.bounds.contains(x as f32, y as f32));
    let stays = step.outcome.screen.get(&own.id).is_some_and(|node| node.disabled);
    if !own.disabled
        || !stays
        || step.outcome.status != Status::Done
        || !step.outcome.changes.iter().any(Change::is_effect)
        || hit.clone().any(|node| matches!(node.role, Role::Area | Role::Custom))
    {
        return None;
    }
    let is_under = |node: &&Node| layer(node).is_some() && layer(node) < layer(own);
    Some((hit.find(|node| is_stock_control(node) && !node.disabled && is_under(node))?, own))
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
    let own = later.iter().filter(is_on_overlay).min_by_key(|own| own.role != Role::Button)?;
    (!has_only_closed(step, node, own)).then_some((node, own))
}

/// Whether the backdrop has taken the click on `node`, and closed the dialog that has `own`.
fn has_only_closed(step: &Transition<'_>, node: &Node, own: &Node) -> bool {
    let is_its_own = |sent: &String| message::kind(sent) == message::kind(&node.action);
    !node.action.is_empty()
        && !step.outcome.messages.iter().any(is_its_own)
        && step.outcome.screen.nodes().iter().all(|other| other.id != own.id)
}

/// The fill over all of a node, if it dims most of the window or hides the node outright.
fn modal_overlay(drawn: &DrawnText, node: &Node, window: Rect) -> Option<Rect> {
    let overlay = drawn
        .overlay
        .filter(|overlay| overlay.meet(node.bounds).area() >= 0.99 * node.bounds.area())?;
    let is_backdrop = overlay.area() >= window.area() / 2.0 && drawn.overlay_opacity >= 0.2;

    (is_backdrop || drawn.overlay_opacity >= 0.95).then_some(overlay)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Judgement::Proof;
    use crate::monitors::bench::{Bench, WINDOW, shows, widget};

    #[test]
    fn a_click_goes_through_a_dialog_but_not_through_a_mere_tint() {
        let click = |role| {
            let under = widget(Role::Button, "Pay", |node| {
                node.drawn_text[0].overlay = Some(WINDOW);
                node.drawn_text[0].overlay_opacity = 0.5;
            });
            let over = widget(role, "Cancel", |node| node.drawn_text[0].layer = 1);
            let mut outcome = shows([under, over]);
            outcome.messages = vec!["Pay".into()];
            outcome.changes = vec![Change::Added("text \"Paid\"".into())];
            Bench::new::<ClickThrough>(|_| outcome.clone()).judge("click #pay")
        };

        assert_eq!(click(Role::Button), Some(Proof));
        assert_eq!(click(Role::Text), None);
    }

    #[test]
    fn a_click_that_closes_the_dialog_goes_through_only_if_its_control_answers() {
        let click = |sent: &'static str| {
            let bench = Bench::new::<ClickThrough>(move |actions| {
                let under = widget(Role::Button, "Pay", |node| {
                    node.action = "Pay".into();
                    node.drawn_text[0].overlay = Some(WINDOW);
                    node.drawn_text[0].overlay_opacity = 0.5;
                });
                let over = widget(Role::Button, "Cancel", |node| node.drawn_text[0].layer = 1);
                let mut outcome =
                    if actions.is_empty() { shows([under, over]) } else { shows([under]) };
                outcome.messages = vec![sent.into()];
                outcome.changes = vec![Change::Removed("button \"Cancel\"".into())];
                outcome
            });
            bench.judge("click #pay")
        };

        assert_eq!(click("Pay"), Some(Proof));
        assert_eq!(click("Hide"), None);
    }
}
