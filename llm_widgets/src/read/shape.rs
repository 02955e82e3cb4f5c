//! Turns the widget tree into the one that a person perceives.
//!
//! Containers that only pad or align vanish, those that set widgets side by side become rows, and
//! a button's content becomes its name.

mod items;
mod parts;

use std::mem;

use iced_core::Rectangle;
use llm_schema::{Naming, Node, Role};

use super::{Scroll, Seen, Sight, icon};
use crate::wrapper::probe::Key;

/// Tidies `sight`, whose children are all known, and returns what remains of it.
pub(super) fn finish(mut sight: Sight) -> Option<Sight> {
    tidy_texts(&mut sight.children);
    items::mark(&mut sight);

    match sight.node.role {
        Role::Group => return group(sight),
        Role::Text if sight.children.is_empty() => {}
        Role::Table => sight = parts::table(sight),
        Role::Grid => parts::grid(&mut sight),
        Role::Dialog => dialog(&mut sight),
        Role::Scrollable => sight.node.value = sight.place.scroll.and_then(position),
        // An area around a whole card or page is no label for all the text within.
        Role::Area
            if sight
                .children
                .iter()
                .any(|child| child.node.role != Role::Text && !is_picture(child)) => {}
        role if role.is_control() => absorb_label(&mut sight),
        _ => {}
    }

    Some(sight)
}

/// Tidies a whole window, in which the menus of these `owners` are open.
pub(super) fn window(mut sight: Sight, owners: &[Key]) -> Sight {
    tidy_texts(&mut sight.children);
    items::mark(&mut sight);

    for &owner in owners {
        sight.visit(&mut |sight| sight.node.expanded |= sight.key == Some(owner));
    }
    sight
}

/// Drops blank text, and sets icons apart from words.
fn tidy_texts(sights: &mut Vec<Sight>) {
    sights.retain_mut(|sight| {
        let Seen { node, is_icon, .. } = &mut **sight;
        if node.role != Role::Text {
            return true;
        }

        if *is_icon || icon::is_private(&node.name) {
            node.role = Role::Image;
            if node.naming == Naming::Label {
                node.value = Some(mem::take(&mut node.name));
            }
        }
        node.role != Role::Text || !node.name.trim().is_empty() || !node.id.is_empty()
    });
}

fn is_picture(sight: &Sight) -> bool {
    sight.node.role == Role::Image
}

fn group(mut sight: Sight) -> Option<Sight> {
    if !sight.node.tip.is_empty() {
        hand_down_tip(&mut sight);
    }

    let is_named = !sight.node.id.is_empty() || !sight.node.name.is_empty();
    match &sight.children[..] {
        [] | [_] if !is_named && (sight.children.is_empty() || !sight.place.blocks) => {
            let mut only = sight.children.pop();
            only.iter_mut().for_each(|only| only.slot = sight.slot);
            sight.recycle();
            return only;
        }
        [first, second, ..] if is_beside(first.slot, second.slot) => {
            sight.node.role = Role::Row;
            join_runs(&mut sight.children);
        }
        _ => {}
    }
    Some(sight)
}

fn is_beside(first: Rectangle, second: Rectangle) -> bool {
    second.x > first.x && second.x >= first.x + first.width - 0.5
}

/// A run of buttons within a row belongs to that row.
fn join_runs(row: &mut Vec<Sight>) {
    let is_run = |child: &Sight| {
        child.node.role == Role::Row
            && child.node.id.is_empty()
            && child.children.iter().all(|sight| sight.node.role == Role::Button)
    };

    if row.iter().any(is_run) {
        for mut child in mem::take(row) {
            if is_run(&child) { row.append(&mut child.children) } else { row.push(child) }
        }
    }
}

/// A tooltip is about the first control within it, or else about whatever comes first.
fn hand_down_tip(sight: &mut Sight) {
    let has_control = sight.find(&|sight| sight.node.role.is_control()).is_some();
    let mut tip = Some(mem::take(&mut sight.node.tip));

    sight.visit(&mut |inner| {
        let role = inner.node.role;
        if let Some(tip) = tip.take_if(|_| role.is_control() || !has_control && !role.is_layout()) {
            inner.node.tip = tip;
        }
    });
}

/// Names a control by the text within it. Only what has a state of its own stays a child.
fn absorb_label(sight: &mut Sight) {
    fn gather(children: &mut Vec<Sight>, control: &mut Node, is_named: bool) -> Vec<Sight> {
        let mut kept = Vec::new();

        for mut child in children.drain(..) {
            let Seen { node, children, .. } = &mut *child;
            if node.role.is_control() || node.role == Role::Progress {
                kept.push(child);
                continue;
            }
            if control.tip.is_empty() {
                control.tip = mem::take(&mut node.tip);
            }
            if !is_named && !node.name.is_empty() {
                control.name.extend([&node.name, " "]);
            }
            kept.append(&mut gather(children, control, is_named));
            child.recycle();
        }
        kept
    }

    if let Some(picture) = sight.find(&is_picture) {
        sight.place.purpose = picture.place.purpose.clone();
    }

    let Seen { node, children, .. } = &mut **sight;
    let is_named = !node.name.is_empty();
    let mut kept = gather(children, node, is_named);
    children.append(&mut kept);

    if !is_named {
        let is_blank = |c: char| c.is_whitespace() || icon::is_private_char(c);
        node.name.truncate(node.name.trim_end_matches(is_blank).len());
        node.name.drain(..node.name.len() - node.name.trim_start_matches(is_blank).len());
    }
}

/// A modal is usually an opaque backdrop around an opaque card, and yet it is one dialog.
fn dialog(sight: &mut Sight) {
    let mut inner = &mut sight.children;
    while let [only] = &mut inner[..] {
        if only.node.role == Role::Dialog {
            only.node.role = Role::Group;
        }
        inner = &mut only.children;
    }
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
