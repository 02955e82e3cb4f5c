//! Drops the nodes of foreign widgets that only make their content focusable.

use llm_schema::{Role, Visibility};

use crate::tree::WidgetNode;

/// Such a widget reports its focus and then its content, which therefore comes next among `widgets`.
/// The content gets the focus. A widget with an id stays, as steps may name it.
pub(super) fn drop_frames(widgets: &mut Vec<WidgetNode>) {
    let is_bare = |widget: &WidgetNode| {
        widget.node.role == Role::Custom && widget.key.is_none() && widget.node.id.is_empty()
    };
    if !widgets.iter().any(is_bare) {
        return;
    }

    let mut kept: Vec<WidgetNode> = Vec::with_capacity(widgets.len());
    for mut widget in widgets.drain(..).filter(|own| !is_bare(own) || own.slot.area() > 0.0) {
        let surrounds = |frame: &mut WidgetNode| {
            is_bare(frame) && widget.slot.is_within(&frame.slot.expand(0.5))
        };
        if let Some(frame) = kept.pop_if(surrounds) {
            widget.node.focused |=
                frame.node.focused && widget.node.visibility == Visibility::Visible;
        }
        kept.push(widget);
    }
    *widgets = kept;
}
