//! The parts of a pane grid, which are not widgets and so cannot report themselves.

use iced_core::widget::Tree;
use iced_core::{Layout, Point, Rectangle};
use iced_widget::pane_grid::Split;
use llm_schema::Role;

use crate::tree::WidgetNode;

pub(super) fn pane(layout: Layout<'_>, tree: &Tree) -> WidgetNode {
    let mut pane = WidgetNode::new(Role::Pane).at(layout.bounds());

    // A pane's state is that of its body and that of its title bar, which is bare if it has none.
    let has_title_bar = tree.children.get(1).is_some_and(|bar| !bar.children.is_empty());
    if let Some(bar) = layout.children().next().filter(|_| has_title_bar) {
        pane.parts.push(bar.bounds());
        pane.place.grip = Some(grip(bar) - layout.position());
    }
    pane
}

/// A point by which a title bar can be picked up: one that is clear of its title and controls.
fn grip(bar: Layout<'_>) -> Point {
    let whole = bar.bounds();
    let taken: Vec<Rectangle> =
        bar.children().flat_map(|padded| padded.children()).map(|part| part.bounds()).collect();
    let Some(title) = taken.first() else {
        return whole.center();
    };

    let end = taken.get(1).map_or(whole.x + whole.width, |controls| controls.x);
    let beside = Point::new((title.x + title.width).midpoint(end), whole.center_y());
    let below = Point::new(whole.center_x(), whole.y + whole.height - 1.0);
    let is_clear = |point: &Point| !taken.iter().any(|part| part.contains(*point));

    [beside, below].into_iter().find(is_clear).unwrap_or(whole.center())
}

pub(super) fn splitter(split: Split, line: Rectangle, ratio: f32) -> WidgetNode {
    let mut splitter =
        WidgetNode::new(Role::Splitter).at(line).holding(format!("{:.0}%", ratio * 100.0));

    // A split keeps its number while others come and go. iced gives that out only through `Debug`.
    let number: String = format!("{split:?}").matches(char::is_numeric).collect();
    splitter.node.id = format!("splitter-{number}");
    splitter
}
