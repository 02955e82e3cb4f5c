//! A control is smaller than WCAG 2.2 asks for at level AA.
//!
//! A small one passes if a circle of the least size around it touches no other.

use llm_schema::{Node, Rect};

use crate::error::Result;
use crate::monitor::widget::{describe, has_no_size, is_stock_control, scroller};
use crate::monitor::{
    About, Judgement, Kin, Monitor, Recurrence, Sighting, Sightings, Transition, layout,
};

/// The least width and height of a target, in pixels.
const TARGET: f32 = 24.0;

#[derive(Default)]
pub struct SmallTarget;

impl Monitor for SmallTarget {
    fn about() -> About {
        let about =
            About::rule("A control is 24 pixels wide and high, or has that much room.").audit();
        About { kin: Kin::Line, ..about }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        let screen = step.screen();
        let is_target = |node: &Node| {
            is_stock_control(node)
                && !node.disabled
                && node.is_reachable()
                && !has_no_size(node.bounds)
        };
        let region = |index| scroller(screen, index).or(screen.ancestors(index).last());
        let targets: Vec<_> = step.laid_out().filter(|(_, node)| is_target(node)).collect();

        for &(index, node) in targets.iter().filter(|(_, node)| is_small(node.bounds)) {
            let is_near = |&&(at, other): &&(usize, &Node)| {
                at != index && is_crowding(node.bounds, other.bounds) && region(at) == region(index)
            };
            if let Some((_, other)) = targets.iter().find(is_near) {
                let (Rect { width, height, .. }, other) = (node.bounds, describe(other));
                let fault =
                    format!("is only {width:.0} by {height:.0} pixels, and close to {other}");
                found.add(Sighting::of(node, screen, fault));
            }
        }
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        layout::unless_moving(recurrence)
    }
}

fn is_small(bounds: Rect) -> bool {
    bounds.width.min(bounds.height) < TARGET - 0.5
}

fn is_crowding(small: Rect, other: Rect) -> bool {
    let middle = |rect: Rect| (rect.x + rect.width / 2.0, rect.y + rect.height / 2.0);
    let (x, y) = middle(small);
    let distance = |(to_x, to_y): (f32, f32)| (to_x - x).hypot(to_y - y) + 0.5;

    distance((x.clamp(other.x, other.right()), y.clamp(other.y, other.bottom()))) < TARGET / 2.0
        || is_small(other) && distance(middle(other)) < TARGET
}

#[cfg(test)]
mod tests {
    use llm_schema::Role;

    use super::*;
    use crate::monitors::bench::{Bench, button, widget};

    #[test]
    fn a_small_control_passes_if_it_has_room_around_it() {
        let is_crowded = |y| {
            let below = widget(Role::Button, "Less", |node| node.bounds.y = y);
            Bench::showing::<SmallTarget>([button("More"), below]).sighting("").is_some()
        };

        assert!(is_crowded(20.0));
        assert!(!is_crowded(30.0));
    }
}
