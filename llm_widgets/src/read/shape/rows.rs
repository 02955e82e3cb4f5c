//! Widgets that stand side by side.

use std::mem;

use iced_core::Rectangle;
use llm_schema::Role;

use crate::tree::WidgetNode;

pub(in crate::read) fn is_beside(first: Rectangle, second: Rectangle) -> bool {
    second.x > first.x && second.x >= first.x + first.width - 0.5
}

/// A run of buttons within a row belongs to that row.
pub(super) fn join_runs(row: &mut Vec<WidgetNode>) {
    let is_run = |child: &WidgetNode| {
        child.node.role == Role::Row
            && child.node.id.is_empty()
            && child.children.iter().all(|widget| widget.node.role == Role::Button)
    };

    if row.iter().any(is_run) {
        for mut child in mem::take(row) {
            if is_run(&child) { row.append(&mut child.children) } else { row.push(child) }
        }
    }
}
