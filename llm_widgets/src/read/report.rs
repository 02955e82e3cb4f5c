//! What wrappers say to a reader through [`Operation::custom`]. Other operations ignore it.

use iced_core::widget::Operation;
use iced_core::{Layout, Point, Rectangle, Vector, mouse};

use super::WidgetNode;
use super::overlays::{self, Part};

pub(super) struct Hello(pub Option<Viewport>);
pub(super) struct Open(pub Option<WidgetNode>);
pub(super) struct Close;
pub(super) struct Overlay(pub Vec<Part>);

/// Where a reader has got to.
#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    /// What is in view there, in window coordinates.
    pub bounds: Rectangle,
    /// How far it has scrolled.
    pub offset: Vector,
    pub cursor: mouse::Cursor,
    /// Whether the wrapper that asks is a row which may be cached. It must then report from within
    /// [`Operation::traverse`], so that the reader can have it report twice.
    pub is_row: bool,
}

/// If `operation` is a reader, where it has got to. The one that asks has these layout `bounds`.
#[inline]
pub(crate) fn viewport(operation: &mut dyn Operation, bounds: Rectangle) -> Option<Viewport> {
    let mut hello = Hello(None);
    operation.custom(None, bounds, &mut hello);
    hello.0
}

/// Whether `operation` is a reader, for which alone a description is worth building.
pub(crate) fn is_reading(operation: &mut dyn Operation) -> bool {
    viewport(operation, Rectangle::default()).is_some()
}

/// Tells a reader that all it is told until [`close`] lies within `widget`.
#[inline]
pub(crate) fn open(operation: &mut dyn Operation, bounds: Rectangle, widget: WidgetNode) {
    operation.custom(None, bounds, &mut Open(Some(widget)));
}

#[inline]
pub(crate) fn close(operation: &mut dyn Operation) {
    operation.custom(None, Rectangle::default(), &mut Close);
}

/// Tells a reader that all it is told from now on lies in overlays, of which one has this `layout`.
pub(crate) fn overlay(
    operation: &mut dyn Operation,
    layout: Layout<'_>,
    interaction: impl Fn(Point) -> mouse::Interaction,
) {
    if let Some(window) = viewport(operation, Rectangle::default()) {
        let mut parts = Vec::new();
        overlays::find_parts(layout, window.bounds, &interaction, &mut parts);
        operation.custom(None, layout.bounds(), &mut Overlay(parts));
    }
}
