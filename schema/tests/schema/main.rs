//! The plain types, through their text forms.

mod actions;
mod checks;
mod formats;
mod patches;
mod properties;
mod targets;

use llm_schema::{Node, Role, Screen};

/// A screen from lines such as `  button Remove #remove disabled`, indented by two for each level.
fn screen(outline: &str) -> Screen {
    let node = |line: &str| {
        let mut words = line.split_whitespace();
        let mut node = Node::new(words.next().and_then(Role::from_word).expect("a role"), "");
        node.depth = (line.len() - line.trim_start().len()) as u16 / 2;
        node.checked = node.role.is_toggle().then_some(false);

        for word in words {
            match word.split_at_checked(1) {
                Some(("#", id)) => node.id = id.into(),
                Some(("=", value)) => node.value = Some(value.into()),
                Some(("!", action)) => node.action = action.into(),
                _ if word == "covered" => node.covered = true,
                _ if word == "disabled" => node.disabled = true,
                _ => node.name = format!("{} {word}", node.name).trim().into(),
            }
        }
        node
    };
    Screen::new(outline.lines().filter(|line| !line.trim().is_empty()).map(node).collect())
}
