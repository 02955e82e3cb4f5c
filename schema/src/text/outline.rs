//! The default format: a short indented tree.

use std::fmt;
use std::ops::Range;

use super::budget::Style;
use super::excerpt;
use crate::{Naming, Node, Role, Screen, Visibility};

const MOST_OPTIONS: usize = 12;
/// The most nodes on one line, which is kept or left out whole.
const LONGEST_SPAN: usize = 8;

pub(super) struct Outline;

impl Style for Outline {
    const SEPARATOR: char = '\n';

    /// A group is worth a line only where it keeps its widgets apart from their neighbours.
    fn shows(&self, screen: &Screen, index: usize) -> bool {
        let node = &screen[index];
        if is_mere_frame(screen, index) {
            return false;
        }
        let is_group = |index: usize| screen[index].role == Role::Group;
        let Some(parent) = screen.parent(index).filter(|_| is_group(index)) else {
            return true;
        };

        !node.name.is_empty()
            || !node.id.is_empty()
            || matches!(screen[parent].role, Role::Row | Role::Grid)
            || screen.next_sibling(index).is_some_and(is_group)
            || screen
                .ancestors(index - 1)
                .find(|&before| screen.parent(before) == Some(parent))
                .is_some_and(is_group)
    }

    /// A row's line holds the texts that it starts with. The first may be a stack of them, as a
    /// title above its blurb is, unless that would hide where a table's cell ends.
    fn span(&self, screen: &Screen, index: usize) -> Range<usize> {
        let is_text = |node| is_bare(&screen[node], Role::Text) && screen.subtree(node).len() == 1;
        let is_in_table = screen.parent(index).is_some_and(|up| screen[up].role == Role::Table);
        let is_stack = |node| {
            node == index + 1
                && !is_in_table
                && is_bare(&screen[node], Role::Group)
                && screen.children(node).all(is_text)
        };

        let leading = (screen.children(index))
            .take_while(|_| is_bare(&screen[index], Role::Row))
            .take_while(|&child| is_text(child) || is_stack(child))
            .map(|child| screen.subtree(child).end)
            .take_while(|end| end - index <= LONGEST_SPAN);
        index..leading.last().unwrap_or(index + 1)
    }

    fn entry(&self, screen: &Screen, index: usize, indent: usize, longest: usize) -> String {
        let is_lone_window = screen.subtree(index).len() == screen.nodes().len();
        let line = fmt::from_fn(|f| {
            write_line(f, &screen[index], longest, is_lone_window)?;
            (screen.nodes()[self.span(screen, index)].iter().skip(1))
                .filter(|node| node.role == Role::Text)
                .try_for_each(|text| write!(f, " {}", excerpt(&text.name, longest)))
        });

        format!("{}{line}", "  ".repeat(indent))
    }

    fn gap(&self, summary: &str, indent: usize) -> String {
        format!("{}… {summary}", "  ".repeat(indent))
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_line(f, self, 200, true)
    }
}

/// Whether the node at `index` only surrounds the next one, as the container of a grid's cell and a
/// foreign widget that makes its content focusable do.
fn is_mere_frame(screen: &Screen, index: usize) -> bool {
    let (node, Some(next)) = (&screen[index], screen.nodes().get(index + 1)) else { return false };
    match (node.role, screen.subtree(index).len()) {
        (Role::Group, 2) => next.naming == Naming::Position,
        (Role::Custom, 1) => node.source.is_none() && !node.focused && node.bounds == next.bounds,
        _ => false,
    }
}

/// Whether `node` has this role, and its line would say nothing else but for a text's words.
fn is_bare(node: &Node, role: Role) -> bool {
    node.role == role
        && (role == Role::Text || node.name.is_empty())
        && (node.id.is_empty()
            && node.tip.is_empty()
            && node.value.is_none()
            && node.color.is_empty())
        && states(node).next().is_none()
}

fn write_line(f: &mut fmt::Formatter<'_>, node: &Node, longest: usize, alone: bool) -> fmt::Result {
    write!(f, "{}", node.role)?;

    if !node.name.is_empty() || node.role == Role::Text {
        write!(f, " {}", excerpt(&node.name, longest))?;
    }
    if !node.id.is_empty() {
        write!(f, " #{}", node.id)?;
    }
    match (&node.value, node.range) {
        (Some(value), Some(range)) if value.parse::<f64>().is_ok() => {
            write!(f, " = {value} ({}..{})", range.min, range.max)?;
        }
        (Some(value), _) => write!(f, " = {}", excerpt(value, longest))?,
        (None, _) => {}
    }
    if !node.options.is_empty() {
        write!(f, " of {}", options(node, longest))?;
    }
    for state in states(node) {
        if !(state == "focused" && node.role == Role::Window && alone) {
            write!(f, " {state}")?;
        }
    }
    if !node.color.is_empty() {
        write!(f, " {}", node.color)?;
    }
    if !node.icon.is_empty() && !node.icon.eq_ignore_ascii_case(&node.name) {
        write!(f, " icon {}", excerpt(&node.icon, longest))?;
    }
    if !node.tip.is_empty() && node.tip != node.name {
        write!(f, " tip {}", excerpt(&node.tip, longest))?;
    }

    Ok(())
}

pub(super) fn options(node: &Node, longest: usize) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        for (index, option) in node.options.iter().take(MOST_OPTIONS).enumerate() {
            let comma = if index > 0 { ", " } else { "" };
            write!(f, "{comma}{}", excerpt(option, longest))?;
        }
        match node.options.len().saturating_sub(MOST_OPTIONS) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    })
}

fn states(node: &Node) -> impl Iterator<Item = &'static str> {
    let is_widget = !node.role.is_layout();
    let is_choice = node.naming == Naming::Position || node.role == Role::Button && !node.toggles;

    [
        (node.checked == Some(true), if is_choice { "selected" } else { "checked" }),
        (node.checked == Some(false) && node.toggles, "unchecked"),
        (node.struck, "struck"),
        (node.disabled, "disabled"),
        (node.focused, "focused"),
        (node.expanded, "expanded"),
        (node.secure, "secure"),
        (node.multiline, "multiline"),
        (is_widget && node.covered, "covered"),
        (is_widget && node.visibility == Visibility::Hidden, "hidden"),
    ]
    .into_iter()
    .filter_map(|(holds, word)| holds.then_some(word))
}
