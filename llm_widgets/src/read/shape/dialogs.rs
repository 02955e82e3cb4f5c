//! Makes one dialog of the layers that a modal is built from, and none of a bar.

use std::mem;

use iced_core::Rectangle;
use llm_schema::Role;

use super::WidgetNode;

/// How far, in pixels, a bar may keep from the edge of its window.
const MARGIN: f32 = 32.0;

/// A modal is usually an opaque backdrop around an area that closes it, around an opaque card.
pub(super) fn merge(dialog: &mut WidgetNode) {
    let mut inner = &mut dialog.children;
    while let [only] = &mut inner[..] {
        if only.node.role == Role::Dialog {
            only.node.role = Role::Group;
        }
        inner = &mut only.children;
    }

    // The content is no part of the area, and comes after it as it lies on top.
    if let [area] = &mut dialog.children[..]
        && area.node.role == Role::Area
        && area.children.iter().any(|card| card.bounds().area() < area.bounds().area())
    {
        let content = mem::take(&mut area.children);
        dialog.children.extend(content);
    }
}

/// Whether an opaque layer is a strip along the top or the bottom, which leaves the rest in use.
pub(in crate::read) fn is_bar(layer: Rectangle, window: Rectangle) -> bool {
    let is_at_edge = layer.y <= MARGIN || layer.y + layer.height >= window.height - MARGIN;
    let is_centred = (layer.center_y() - window.center_y()).abs() <= MARGIN;

    layer.height <= window.height / 4.0
        && (is_at_edge || layer.width >= 0.9 * window.width && !is_centred)
}
