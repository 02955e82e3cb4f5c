//! Sorts the widgets of a table or a grid into its cells or panes, by where they lie.

use std::iter::{self, Peekable};
use std::mem;

use iced_core::{Rectangle, Vector};
use llm_schema::Role;

use super::rows::join_runs;
use crate::tree::{WidgetData, WidgetNode};

/// Gives a table one row of cells for each of its rows.
pub(super) fn table(mut table: WidgetNode) -> WidgetNode {
    // Markdown's table is reported from outside the region that scrolls it.
    let is_around = |region: &mut WidgetNode| region.place.scroll.is_some() && region.key.is_none();
    if table.children.len() == 1
        && let Some(mut region) = table.children.pop_if(is_around)
    {
        table.children = mem::take(&mut region.children);
        let table = self::table(table);
        if region.node.value.is_none() {
            return table;
        }
        region.children.push(table);
        return region;
    }

    let mut loose = mem::take(&mut table.children).into_iter().peekable();
    for row in mem::take(&mut table.parts).chunks(table.columns.max(1)) {
        let cells = row.iter().map(|cell| cell_of(take_within(*cell, &mut loose))).collect();
        table.children.push(item(enclose(cells, Role::Row)));
    }
    table.children.extend(loose);
    table
}

/// Gives a grid one child for each cell that holds anything, or fills its panes.
pub(super) fn grid(grid: &mut WidgetData) {
    let mut loose = mem::take(&mut grid.children).into_iter().peekable();
    let is_frame = |widget: &WidgetNode| matches!(widget.node.role, Role::Pane | Role::Splitter);
    grid.children.extend(iter::from_fn(|| loose.next_if(is_frame)));

    for pane in grid.children.iter_mut().filter(|widget| widget.node.role == Role::Pane) {
        let mut bar = pane.parts.pop().map(|bar| take_within(bar, &mut loose)).unwrap_or_default();
        // iced reports a title bar's controls before its title.
        bar.sort_by(|a, b| a.slot.x.total_cmp(&b.slot.x));
        if bar.len() > 1 {
            join_runs(&mut bar);
            bar = vec![enclose(bar, Role::Row)];
        }

        bar.extend(take_within(pane.place.layout, &mut loose));
        pane.children = bar;
        pane.place.is_item = true;
    }

    let cells = grid.parts.iter().map(|cell| take_within(*cell, &mut loose));
    grid.children.extend(cells.filter(|cell| !cell.is_empty()).map(cell_of).map(item));
    grid.children.extend(loose);
}

/// Takes the next nodes for as long as they start in `part`.
fn take_within(
    part: Rectangle,
    loose: &mut Peekable<impl Iterator<Item = WidgetNode>>,
) -> Vec<WidgetNode> {
    // A corner may lie on the line between two parts, so a point just inside it decides.
    let starts_within = |widget: &WidgetNode| {
        let slot = widget.slot;
        let inset = Vector::new(slot.width.min(2.0), slot.height.min(2.0)) * 0.5;
        part.expand(0.25).contains(slot.position() + inset)
    };
    iter::from_fn(|| loose.next_if(starts_within)).collect()
}

fn item(mut widget: WidgetNode) -> WidgetNode {
    widget.place.is_item = true;
    widget
}

/// One node for the `content` of a cell. An empty cell is an empty text, to keep its column.
fn cell_of(content: Vec<WidgetNode>) -> WidgetNode {
    if content.is_empty() {
        WidgetNode::new(Role::Text)
    } else {
        enclose_several(content, Role::Group)
    }
}

/// The only one of `widgets`, or else a node that spans them.
pub(in crate::read) fn enclose_several(widgets: Vec<WidgetNode>, role: Role) -> WidgetNode {
    match <[WidgetNode; 1]>::try_from(widgets) {
        Ok([only]) => only,
        Err(widgets) => enclose(widgets, role),
    }
}

/// A node that spans `children`.
fn enclose(children: Vec<WidgetNode>, role: Role) -> WidgetNode {
    let mut whole = WidgetNode::new(role);
    let placed = || children.iter().filter(|child| child.node.bounds.width > 0.0);
    if let Some(first) = placed().next() {
        let bounds =
            placed().map(WidgetNode::bounds).fold(first.bounds(), |all, one| all.union(&one));
        whole.set_bounds(bounds);
        whole.place.visible =
            placed().filter_map(|child| child.place.visible).reduce(|a, b| a.union(&b));
        if whole.place.visible.is_none() {
            whole.node.visibility = first.node.visibility;
        }
    }
    whole.children = children;
    whole
}
