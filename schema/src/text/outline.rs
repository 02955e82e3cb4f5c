//! The default format: a short indented tree.

use std::fmt;

use super::budget::Style;
use super::excerpt;
use crate::{Node, Role, Screen, Visibility};

const MOST_OPTIONS: usize = 12;

pub(super) struct Outline;

impl Style for Outline {
    const SEPARATOR: char = '\n';

    /// A group is worth a line only where it keeps its widgets apart from their neighbours.
    fn shows(&self, screen: &Screen, index: usize) -> bool {
        let node = &screen[index];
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

    fn entry(&self, screen: &Screen, index: usize, indent: usize, longest: usize) -> String {
        let is_lone_window = screen.subtree(index).len() == screen.nodes().len();
        let line = fmt::from_fn(|f| write_line(f, &screen[index], longest, is_lone_window));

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

    [
        (node.checked == Some(true), "checked"),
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
