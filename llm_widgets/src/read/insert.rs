//! Finds the place in the tree for a widget of which only the bounds are known.

use llm_schema::Role;

use super::WidgetNode;

/// Puts `widget` into the topmost, innermost node of `parent` that lies under it, in reading order.
pub(crate) fn insert(parent: &mut WidgetNode, mut widget: WidgetNode) {
    let own = widget.place.visible.unwrap_or_else(|| widget.bounds());
    let point = own.center();

    let holds = |child: &&mut WidgetNode| {
        let bounds =
            if widget.place.visible.is_some() { child.place.visible } else { Some(child.bounds()) };
        child.node.role != Role::Text
            && child.is_overlay == widget.is_overlay
            && bounds.is_some_and(|it| it.contains(point) && it.area() >= own.area() / 2.0)
    };
    if let Some(child) = parent.children.iter_mut().rfind(holds) {
        widget.is_overlay = false;
        return insert(child, widget);
    }

    match (parent.node.role, widget.node.role) {
        (Role::Button, Role::Text) => {
            let name = format!("{} {}", parent.node.name, widget.node.name);
            name.trim().clone_into(&mut parent.node.name);
        }
        (Role::Button, Role::Image) => parent.node.icon = std::mem::take(&mut widget.node.icon),
        _ => {
            // What a menu draws without reporting it is its options.
            if parent.node.role == Role::Menu
                && parent.node.unread
                && widget.node.role != Role::Image
            {
                widget.node.role = Role::Option;
            }
            let is_later = |child: &WidgetNode| {
                let other = child.bounds();
                let is_after =
                    other.y > point.y || other.x > point.x && other.y + other.height > point.y;
                (child.is_overlay, is_after) > (widget.is_overlay, false)
            };
            let place = parent.children.iter().position(is_later);
            let place = place.unwrap_or(parent.children.len());
            parent.children.insert(place, widget);
        }
    }
}
