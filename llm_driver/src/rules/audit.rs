//! What WCAG 2.2 asks for at level AA, and the other rules let pass.

use llm_schema::{Naming, Node, Rect, Role};

use super::{
    Observations, Transition, describe, has_no_size, is_stock_control, low_contrast, site,
};

/// The least width and height of a target, in pixels.
const TARGET: f32 = 24.0;
/// The least size of large text, in pixels, which may have less contrast.
const LARGE_TEXT: f32 = 24.0;

/// A small target passes if a circle of the least size around it touches no other target.
pub(super) fn small_target(step: &Transition<'_>, found: &mut Observations) {
    let is_target = |node: &&Node| {
        is_stock_control(node) && !node.disabled && node.is_reachable() && !has_no_size(node.bounds)
    };
    let region = |index| {
        let screen = &step.outcome.screen;
        screen
            .ancestors(index)
            .find(|&up| matches!(screen[up].role, Role::Scrollable | Role::Window))
    };
    let targets: Vec<_> = step.laid_out().filter(|(_, node)| is_target(node)).collect();

    for &(index, node) in targets.iter().filter(|(_, node)| is_small(node.bounds)) {
        let is_near = |&&(at, other): &&(usize, &Node)| {
            at != index && is_crowding(node.bounds, other.bounds) && region(at) == region(index)
        };
        if let Some((_, other)) = targets.iter().find(is_near) {
            let Rect { width, height, .. } = node.bounds;
            let fault = format_args!(
                "is only {width:.0} by {height:.0} pixels, and close to {}",
                describe(other)
            );
            found.report_node(node, fault);
        }
    }
}

fn is_small(bounds: Rect) -> bool {
    bounds.width.min(bounds.height) < TARGET - 0.5
}

fn is_crowding(small: Rect, other: Rect) -> bool {
    let middle = |it: Rect| (it.x + it.width / 2.0, it.y + it.height / 2.0);
    let (x, y) = middle(small);
    let distance = |(to_x, to_y): (f32, f32)| (to_x - x).hypot(to_y - y) + 0.5;

    distance((x.clamp(other.x, other.right()), y.clamp(other.y, other.bottom()))) < TARGET / 2.0
        || is_small(other) && distance(middle(other)) < TARGET
}

pub(super) fn weak_contrast(step: &Transition<'_>, found: &mut Observations) {
    for (node, size, ratio) in low_contrast::ratios(step) {
        let needed = if size >= LARGE_TEXT { 3.0 } else { 4.5 };
        if (low_contrast::LEAST_RATIO..needed).contains(&ratio) {
            // Rounded down, so that what falls just short does not read as enough.
            let ratio = (ratio * 10.0).floor() / 10.0;
            found.report_node(
                node,
                format_args!("has a contrast of {ratio:.1} to 1, and needs {needed}"),
            );
        }
    }
}

/// A symbol is no name, and text that merely stands nearby is no caption.
pub(super) fn unnamed(step: &Transition<'_>, found: &mut Observations) {
    for (_, node) in step.nodes().filter(|(_, node)| is_stock_control(node) && node.tip.is_empty())
    {
        let has_words = node.name.contains(char::is_alphanumeric) && node.naming != Naming::Message;
        // `unlabelled` reports a button that shows no text at all.
        let is_blank =
            node.role == Role::Button && (node.name.is_empty() || node.naming == Naming::Message);

        if !has_words && !is_blank && node.source.is_some() {
            let title = format_args!("{} has no name in words", describe(node));
            found.report_as((site(node), &node.name), node, title);
        }
    }
}
