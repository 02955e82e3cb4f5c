//! Turns the widget tree into the one that a person perceives.
//!
//! Containers that only pad or align vanish, those that set widgets side by side become rows, and
//! a button's content becomes its name.

mod dialogs;
mod focus;
mod items;
mod label;
mod parts;
mod rows;

pub(super) use dialogs::is_bar;
pub(super) use parts::enclose_several;
pub(super) use rows::is_beside;

use std::mem;

use iced_core::Font;
use llm_schema::{Naming, Role};

use self::rows::join_runs;
use super::{Scroll, WidgetNode, icon};
use crate::tree::Key;

/// Tidies `node`, whose children are all known, and returns what remains of it.
pub(super) fn finish(mut widget: WidgetNode) -> Option<WidgetNode> {
    tidy_texts(&mut widget.children);
    focus::drop_frames(&mut widget.children);
    items::mark(&mut widget);

    match widget.node.role {
        Role::Group => return group(widget),
        Role::Text if widget.children.is_empty() => {}
        Role::Table => widget = parts::table(widget),
        Role::Grid => parts::grid(&mut widget),
        Role::Dialog => dialogs::merge(&mut widget),
        Role::Scrollable => widget.node.value = widget.place.scroll.and_then(position),
        // An area around a whole card or page is no label for all the text within.
        Role::Area
            if widget
                .children
                .iter()
                .any(|child| !matches!(child.node.role, Role::Text | Role::Image)) => {}
        role if role.is_control() => label::absorb(&mut widget),
        _ => {}
    }

    Some(widget)
}

/// Tidies a whole window, in which the menus of these `owners` are open.
pub(super) fn window(mut widget: WidgetNode, owners: &[Key]) -> WidgetNode {
    tidy_texts(&mut widget.children);
    items::mark(&mut widget);

    for &owner in owners {
        widget.visit(&mut |widget| widget.node.expanded |= widget.key == Some(owner));
    }
    widget
}

/// Whether the shape of `widget` depends on more than its children: on their own content too.
pub(super) fn looks_within(widget: &WidgetNode) -> bool {
    let role = widget.node.role;
    role.is_control() && role != Role::Area || !widget.node.tip.is_empty() || widget.item.is_some()
}

/// Whether the first two children of `widget` show it to be a column of separate items. Whatever
/// follows them then has no say in its shape, nor it in theirs.
pub(super) fn is_list(widget: &WidgetNode) -> bool {
    let [first, second, ..] = &widget.children[..] else { return false };
    let may_vanish = |it: &WidgetNode| it.node.role == Role::Text && it.node.name.trim().is_empty();

    (widget.node.role, widget.key) == (Role::Group, None)
        && !is_beside(first.slot, second.slot)
        && (first.item.is_none() || first.item != second.item)
        && !may_vanish(first)
        && !may_vanish(second)
}

/// Drops blank text, and sets icons apart from words.
fn tidy_texts(widgets: &mut Vec<WidgetNode>) {
    widgets.retain_mut(|widget| {
        let node = &mut widget.node;
        if node.role != Role::Text {
            return true;
        }

        if node.icon.is_empty() && icon::is_private(&node.name) {
            node.icon = icon::name(&node.name, Font::DEFAULT);
        }
        if !node.icon.is_empty() {
            node.role = Role::Image;
            if node.naming == Naming::Label {
                node.name.clear();
            }
        }
        node.role != Role::Text || !node.name.trim().is_empty() || !node.id.is_empty()
    });
}

fn group(mut widget: WidgetNode) -> Option<WidgetNode> {
    if !widget.node.tip.is_empty() {
        hand_down_tip(&mut widget);
    }

    let is_named = !widget.node.id.is_empty() || !widget.node.name.is_empty();
    match &widget.children[..] {
        [] | [_] if !is_named && (widget.children.is_empty() || !widget.place.blocks) => {
            let mut only = widget.children.pop();
            only.iter_mut().for_each(|only| only.slot = widget.slot);
            return only;
        }
        [first, second, ..] if is_beside(first.slot, second.slot) => {
            widget.node.role = Role::Row;
            join_runs(&mut widget.children);
        }
        _ => {}
    }
    Some(widget)
}

/// A tooltip is about the first control within it, or else about whatever comes first.
fn hand_down_tip(widget: &mut WidgetNode) {
    let has_control = widget.find(&|widget| widget.node.role.is_control()).is_some();
    let mut tip = Some(mem::take(&mut widget.node.tip));

    widget.visit(&mut |inner| {
        let role = inner.node.role;
        if let Some(tip) = tip.take_if(|_| role.is_control() || !has_control && !role.is_layout()) {
            inner.node.tip = tip;
        }
    });
}

/// Where a region that can scroll stands, in words.
fn position(Scroll { offset, limit }: Scroll) -> Option<String> {
    let axis = |offset: f32, limit: f32, [start, way, end]: [&str; 3]| {
        (limit >= 1.0).then(|| match offset {
            _ if offset < 1.0 => start.to_owned(),
            _ if offset > limit - 1.0 => end.to_owned(),
            _ => format!("{:.0}% {way}", offset / limit * 100.0),
        })
    };

    [
        axis(offset.y, limit.y, ["top", "down", "bottom"]),
        axis(offset.x, limit.x, ["left", "across", "right"]),
    ]
    .into_iter()
    .flatten()
    .reduce(|vertical, horizontal| format!("{vertical}, {horizontal}"))
}
