//! One bracket a widget, in reading order.

use super::budget::Style;
use super::{excerpt, outline};
use crate::{Node, Role, Screen, Visibility};

pub(super) struct Classic;

impl Style for Classic {
    const SEPARATOR: char = ' ';

    fn shows(&self, screen: &Screen, index: usize) -> bool {
        match screen[index].role {
            Role::Row | Role::Group | Role::Grid => false,
            Role::Window => screen.subtree(index).len() < screen.nodes().len(),
            _ => true,
        }
    }

    fn entry(&self, screen: &Screen, index: usize, _indent: usize, longest: usize) -> String {
        let node = &screen[index];
        let head = match &node.value {
            Some(value) if node.role.takes_text() => value,
            _ => node.whole_label().unwrap_or(&node.name),
        };
        let (role, head) = (node.role.classic(), excerpt(head, longest));

        match fields(node, longest).join(", ") {
            fields if fields.is_empty() => format!("[{role}: {head}]"),
            fields => format!("[{role}: {head} ({fields})]"),
        }
    }

    fn gap(&self, summary: &str, _indent: usize) -> String {
        format!("[Omitted: {summary}]")
    }
}

fn fields(node: &Node, longest: usize) -> Vec<String> {
    let quoted =
        |key, text: &str| (!text.is_empty()).then(|| format!("{key}: {}", excerpt(text, longest)));
    let takes_text = node.role.takes_text();
    let value = node.value.as_deref().filter(|_| !takes_text && node.whole_label().is_none());

    [
        quoted("ID", &node.id),
        quoted("Label", &node.name).filter(|_| takes_text && node.name != node.placeholder),
        quoted("Placeholder", &node.placeholder),
        value.map(|value| format!("Value: {}", excerpt(value, longest))),
        node.range.map(|range| format!("Range: {}..{}", range.min, range.max)),
        (!node.options.is_empty()).then(|| format!("Options: {}", outline::options(node, longest))),
        node.checked.map(|checked| format!("Checked: {checked}")),
        status(node).map(|status| format!("Status: {status}")),
        match node.action.as_str() {
            action if is_plain(action) => Some(format!("Action: {action}")),
            action => quoted("Action", action),
        },
        quoted("OnInput", &node.on_input),
        quoted("OnSubmit", &node.on_submit),
        quoted("Tooltip", &node.tip),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn status(node: &Node) -> Option<&'static str> {
    if node.covered {
        Some("covered")
    } else if node.visibility == Visibility::Hidden {
        Some("hidden")
    } else if node.disabled {
        Some("disabled")
    } else {
        node.role.is_control().then_some("enabled")
    }
}

/// Whether a message can stand without quotes: it could not be read as a field or a bracket.
fn is_plain(action: &str) -> bool {
    let depth = action.chars().try_fold(0_usize, |depth, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        ',' | ' ' if depth > 0 => Some(depth),
        c => (c.is_ascii_alphanumeric() || "_-.".contains(c)).then_some(depth),
    });

    !action.is_empty() && depth == Some(0)
}
