//! Notes how each widget in view is drawn, so that a change of style alone is a change.
//!
//! The pointer and the focus restyle inputs, toggles and scroll bars, so those have no style here.
//! A button is drawn as if the pointer were elsewhere.

use std::hash::BuildHasher;

use iced_core::{Background, Color, Rectangle};
use llm_schema::{Role, Style, Visibility};
use rustc_hash::FxBuildHasher;

use super::color::blend;
use crate::remote::hosts::layers::Layers;
use crate::tree::WidgetNode;

/// The greatest thickness, in pixels, of a scroll bar.
const THICKEST_BAR: f32 = 12.0;

/// The part of a quad that is in view.
struct Fill {
    bounds: Rectangle,
    color: Color,
    border: Option<Color>,
    layer: usize,
    /// Whether it belongs to a widget. The others belong to the window.
    is_claimed: bool,
}

pub(super) fn add(window: &mut WidgetNode, layers: Layers<'_>, background: Color) {
    if layers.all.is_empty() {
        return;
    }
    let mut fills = fills(layers);
    for child in window.children.iter_mut().filter(|child| !child.is_overlay) {
        add_within(child, &mut fills, background);
    }

    let is_loose =
        |fill: &&Fill| !fill.is_claimed && fill.bounds.width.min(fill.bounds.height) > THICKEST_BAR;
    let mut style = plain(background);
    style.marks = fills.iter().filter(is_loose).fold(0, with_mark);
    window.node.style = Some(style);
}

/// The fills of the view. Those of overlays come and go with the pointer.
fn fills(layers: Layers<'_>) -> Vec<Fill> {
    let mut fills = Vec::new();
    for (depth, layer) in layers.all[..layers.of_view].iter().enumerate() {
        fills.extend(layer.quads.iter().filter_map(|(quad, fill)| {
            let color = match fill {
                Background::Color(color) => *color,
                Background::Gradient(_) => Color::TRANSPARENT,
            };
            let border =
                Some(quad.border.color).filter(|color| quad.border.width > 0.0 && color.a > 0.0);
            let bounds = quad.bounds.intersection(&layer.bounds)?;
            (color.a > 0.0 || border.is_some()).then_some(Fill {
                bounds,
                color,
                border,
                layer: depth,
                is_claimed: false,
            })
        }));
    }
    fills
}

fn add_within(widget: &mut WidgetNode, fills: &mut [Fill], background: Color) {
    if widget.node.visibility == Visibility::ScrolledAway || widget.is_floating {
        return;
    }
    widget.children.iter_mut().for_each(|child| add_within(child, fills, background));

    let role = widget.node.role;
    let has_style = matches!(role, Role::Button | Role::Area | Role::Text | Role::Image);
    let Some(bounds) = widget.place.visible.filter(|_| has_style || role.is_control()) else {
        return;
    };
    let (outer, inner) = (bounds.expand(1.0), bounds.shrink(0.5));
    let top = widget.pen.map_or(usize::MAX, |pen| pen.layer);

    let (mut behind, mut border, mut marks) = (background, None, 0);
    for fill in fills.iter_mut().filter(|fill| fill.layer <= top && fill.bounds.intersects(&inner))
    {
        let is_own = holds(outer, fill.bounds);
        if holds(fill.bounds, inner) {
            behind = blend(fill.color, behind);
            border = fill.border.or(border.filter(|_| is_own));
        } else if is_own && !fill.is_claimed {
            marks = with_mark(marks, fill);
        }
        fill.is_claimed |= is_own;
    }

    // A foreign widget may draw itself as hovered.
    if has_style && (widget.key.is_some() || role == Role::Text) {
        let mut style = plain(behind);
        style.border = border.map_or(style.border, |border| rgb(blend(border, behind)));
        style.text = widget.pen.map_or(style.text, |pen| rgb(blend(pen.color, behind)));
        (style.bold, style.marks) = (widget.pen.is_some_and(|pen| pen.is_bold), marks);
        widget.node.style = Some(style);
    }
}

fn holds(outer: Rectangle, inner: Rectangle) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.x + inner.width <= outer.x + outer.width
        && inner.y + inner.height <= outer.y + outer.height
}

fn plain(background: Color) -> Style {
    let mut style = Style::default();
    [style.background, style.border, style.text] = [rgb(background); 3];
    style
}

fn with_mark(marks: u32, fill: &Fill) -> u32 {
    FxBuildHasher.hash_one((marks, fill.color.into_rgba8(), fill.border.map(Color::into_rgba8)))
        as u32
}

fn rgb(color: Color) -> u32 {
    u32::from_be_bytes(color.into_rgba8()) >> 8
}
