//! Tells what the overlays of foreign widgets are: dialogs, menus, or other things that float.

use iced_core::{Layout, Point, Rectangle, Vector, mouse};
use llm_schema::Role;

use super::WidgetNode;

/// The least margin, in pixels, around a dialog's card. Less is only padding.
const LEAST_MARGIN: f32 = 16.0;

/// A rectangle that an overlay has laid out within the window.
#[derive(Debug, Clone, Copy)]
pub(super) struct Part {
    bounds: Rectangle,
    /// The far larger region in whose middle it lies.
    backdrop: Option<Rectangle>,
    takes_pointer: bool,
}

/// Finds the parts of an overlay in its `layout`.
pub(super) fn find_parts(
    layout: Layout<'_>,
    window: Rectangle,
    interaction: &dyn Fn(Point) -> mouse::Interaction,
    parts: &mut Vec<Part>,
) {
    let bounds = layout.bounds();
    let mut add = |bounds: Rectangle, backdrop| {
        let near_top = Point::new(bounds.center_x(), bounds.y) + Vector::new(0.0, 8.0);
        let takes_pointer = [bounds.center(), near_top]
            .into_iter()
            .any(|it| interaction(it) != mouse::Interaction::None);
        parts.push(Part { bounds, backdrop, takes_pointer });
    };

    let children: Vec<Layout<'_>> = layout.children().collect();
    let centred = match children[..] {
        [only] if bounds.area() >= window.area() / 3.0 => {
            Some(only.bounds()).filter(|it| it.center().distance(bounds.center()) <= 1.5)
        }
        _ => None,
    };
    let has_margin = |card: &Rectangle| {
        (bounds.width - card.width).min(bounds.height - card.height) >= 2.0 * LEAST_MARGIN
    };

    if let Some(card) = centred.filter(has_margin) {
        add(card, Some(bounds));
    } else if centred.is_some() || window.is_within(&bounds.expand(0.5)) && !children.is_empty() {
        children.into_iter().for_each(|child| find_parts(child, window, interaction, parts));
    } else if bounds.area() >= 1.0 {
        add(bounds, None);
    }
}

/// Adds to `window` a node for each of the `parts` that shows something, with its share of `content`.
pub(super) fn add(window: &mut WidgetNode, parts: &[Part], content: Vec<WidgetNode>) {
    let mut shares: Vec<(Part, Vec<WidgetNode>)> =
        parts.iter().map(|it| (*it, Vec::new())).collect();
    for widget in content {
        let own = widget.place.visible.unwrap_or_else(|| widget.bounds());
        match shares.iter_mut().rfind(|(part, _)| own.is_within(&part.bounds.expand(1.0))) {
            Some((_, share)) => share.push(widget),
            None => shares
                .push((Part { bounds: own, backdrop: None, takes_pointer: false }, vec![widget])),
        }
    }

    // An empty part may only stand for something that has been read already.
    let mut taken: Vec<Rectangle> =
        shares.iter().flat_map(|(_, share)| share).map(WidgetNode::bounds).collect();
    window.visit(&mut |widget| taken.extend(widget.is_floating.then(|| widget.bounds())));
    let is_unread =
        |part: &Part| part.takes_pointer && !taken.iter().any(|it| it.intersects(&part.bounds));

    for (part, share) in
        shares.into_iter().filter(|(part, share)| !share.is_empty() || is_unread(part))
    {
        let mut widget = node(part, share);
        widget.is_overlay = true;
        window.children.push(widget);
    }
}

fn node(part: Part, mut content: Vec<WidgetNode>) -> WidgetNode {
    if let Some(known) = content.pop_if(|it| matches!(it.node.role, Role::Menu | Role::Dialog)) {
        if content.is_empty() {
            return known;
        }
        content.push(known);
    }

    let mut card = region(Role::Group, part.bounds);
    card.children = content;
    let has = |accept: fn(Role) -> bool| card.find(&|it| accept(it.node.role)).is_some();
    let has_control = has(Role::is_control);
    let is_form = has(|role| role == Role::Text || role.takes_text() || role == Role::Slider);

    card.node.unread = card.children.is_empty();
    card.place.blocks = has_control || part.takes_pointer || part.backdrop.is_some();
    match part.backdrop {
        Some(backdrop) => return dialog(card, backdrop),
        None if card.node.unread => card.node.role = Role::Menu,
        None if has_control && !is_form => {
            // A menu may lay out far more than it shows, to tell when the pointer has left it.
            let mut entries = Vec::new();
            card.visit(&mut |it| {
                entries.extend(it.place.visible.filter(|_| it.node.role.is_control()))
            });
            let bounds = entries.into_iter().reduce(|all, one| all.union(&one));

            let mut menu = region(Role::Menu, bounds.unwrap_or(part.bounds));
            (menu.place.blocks, menu.children) = (true, std::mem::take(&mut card.children));
            return menu;
        }
        None => {}
    }
    card
}

/// Makes a dialog of a `card` that lies on a `backdrop`.
pub(crate) fn dialog(mut card: WidgetNode, backdrop: Rectangle) -> WidgetNode {
    let mut dialog = region(Role::Dialog, backdrop);
    dialog.is_overlay = std::mem::take(&mut card.is_overlay);
    dialog.place.blocks = true;
    card.place.blocks = true;
    card.node.role = Role::Group;
    dialog.children.push(card);
    dialog
}

fn region(role: Role, bounds: Rectangle) -> WidgetNode {
    let mut widget = WidgetNode::new(role).at(bounds);
    widget.set_bounds(bounds);
    widget.place.visible = Some(bounds);
    widget
}
