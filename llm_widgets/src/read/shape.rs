//! Turns the widget tree into the one that a person perceives.
//!
//! Containers that only pad or align vanish, those that set widgets side by side become rows, and
//! a button's content becomes its name.

mod items;
mod parts;

use std::mem;

use iced_core::Rectangle;
use llm_schema::{Naming, Role};

use super::{Scroll, Sight, icon};

/// Tidies `sight`, whose children are all known, and adds what remains of it to `siblings`.
pub(super) fn finish(mut sight: Sight, siblings: &mut Vec<Sight>) {
    tidy_texts(&mut sight.children);
    items::mark(&mut sight);

    match sight.node.role {
        Role::Group => return group(sight, siblings),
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

    siblings.push(sight);
}

/// Tidies a whole window.
pub(super) fn window(mut sight: Sight) -> Sight {
    tidy_texts(&mut sight.children);
    items::mark(&mut sight);

    // Menus are overlays, which come after all else.
    let menus =
        sight.children.iter().filter_map(|child| child.find(&|sight| sight.owner.is_some()));
    for owner in menus.map(|menu| menu.owner).collect::<Vec<_>>() {
        sight.visit(&mut |sight| sight.node.expanded |= sight.key == owner);
    }
    sight
}

/// Drops blank text, and sets icons apart from words.
fn tidy_texts(sights: &mut Vec<Sight>) {
    sights.retain_mut(|sight| {
        let node = &mut sight.node;
        if node.role != Role::Text {
            return true;
        }

        if sight.is_icon || icon::is_private(&node.name) {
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

fn group(mut sight: Sight, siblings: &mut Vec<Sight>) {
    if !sight.node.tip.is_empty() {
        hand_down_tip(&mut sight);
    }

    let is_named = !sight.node.id.is_empty() || !sight.node.name.is_empty();
    match &mut sight.children[..] {
        [] if !is_named => {}
        [only] if !is_named && !sight.place.blocks => {
            only.slot = sight.slot;
            siblings.append(&mut sight.children);
        }
        [first, second, ..] if is_beside(first.slot, second.slot) => {
            sight.node.role = Role::Row;
            sight.children = mem::take(&mut sight.children).into_iter().fold(Vec::new(), join_row);
            siblings.push(sight);
        }
        _ => siblings.push(sight),
    }
}

fn is_beside(first: Rectangle, second: Rectangle) -> bool {
    second.x > first.x && second.x >= first.x + first.width - 0.5
}

/// A run of buttons within a row belongs to that row.
fn join_row(mut row: Vec<Sight>, child: Sight) -> Vec<Sight> {
    let is_run = child.node.role == Role::Row
        && child.node.id.is_empty()
        && child.children.iter().all(|sight| sight.node.role == Role::Button);

    if is_run {
        row.extend(child.children)
    } else {
        row.push(child)
    }
    row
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
    fn gather(
        children: Vec<Sight>,
        words: &mut Vec<String>,
        tip: &mut String,
        kept: &mut Vec<Sight>,
    ) {
        for child in children {
            if child.node.role.is_control() || child.node.role == Role::Progress {
                kept.push(child);
                continue;
            }
            if tip.is_empty() {
                *tip = child.node.tip;
            }
            words.extend(Some(child.node.name).filter(|name| !name.is_empty()));
            gather(child.children, words, tip, kept);
        }
    }

    if let Some(picture) = sight.find(&is_picture) {
        sight.place.purpose = picture.place.purpose.clone();
    }

    let (mut words, content) = (Vec::new(), mem::take(&mut sight.children));
    gather(content, &mut words, &mut sight.node.tip, &mut sight.children);

    if sight.node.name.is_empty() {
        let label = words.join(" ");
        label
            .trim_matches(|c: char| c.is_whitespace() || icon::is_private_char(c))
            .clone_into(&mut sight.node.name);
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
