//! Finds the checkboxes that have no wrapper, and so report nothing but their label.

use std::ops::RangeInclusive;

use iced_core::Rectangle;
use iced_tiny_skia::Layer;
use iced_widget::graphics::text::Text;
use llm_schema::Role;

use crate::tree::WidgetNode;

/// The lengths, in pixels, that the side of a box may have.
const SIDES: RangeInclusive<f32> = 8.0..=48.0;

/// Makes a checkbox of each foreign text that has a square drawn at one of its ends. It is checked
/// if there is a glyph in that square.
pub(super) fn add(window: &mut WidgetNode, layers: &[Layer]) {
    let quads = layers.iter().flat_map(|layer| layer.quads.iter().map(move |it| (it.0, layer)));
    let squares: Vec<_> = quads
        .filter(|(quad, _)| quad.bounds.width == quad.bounds.height)
        .filter(|(quad, _)| SIDES.contains(&quad.bounds.width))
        .collect();
    if squares.is_empty() {
        return;
    }

    window.visit(&mut |widget| {
        let is_foreign = widget.key.is_none() && widget.node.source.is_none();
        if widget.node.role == Role::Text
            && is_foreign
            && widget.place.visible.is_some()
            && let Some((square, layer)) =
                squares.iter().find(|(square, _)| is_at_end(square.bounds, widget.bounds()))
        {
            widget.node.role = Role::Checkbox;
            widget.node.checked = Some(has_glyph(layer, square.bounds));
        }
    });
}

fn is_at_end(square: Rectangle, whole: Rectangle) -> bool {
    let (before, after) = (square.x - whole.x, whole.x + whole.width - square.x - square.width);
    square.is_within(&whole.expand(0.5)) && before.min(after) < 0.5 && before.max(after) > 4.0
}

fn has_glyph(layer: &Layer, square: Rectangle) -> bool {
    layer.text.iter().any(|group| {
        group.as_slice().iter().any(|text| match text {
            Text::Cached { bounds, .. } => {
                square.contains(bounds.position() * group.transformation())
            }
            _ => false,
        })
    })
}
