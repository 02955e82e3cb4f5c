//! Nothing on the screen says what a control is for.

use llm_schema::{Naming, Role, Screen};

use super::{Observations, Transition, describe, site};

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    let screen = &step.outcome.screen;

    for (index, node) in step.nodes().filter(|(_, node)| node.tip.is_empty() && !node.disabled) {
        if !node.name.is_empty() && node.naming != Naming::Message || node.source.is_none() {
            continue;
        }

        match node.role {
            Role::Button if screen.children(index).next().is_none() => {
                // One helper builds all of an app's icon buttons, and each icon needs its own words.
                let title = format_args!("{} has no label and no tooltip", describe(node));
                found.report_as((site(node), &node.icon), node, title);
            }
            Role::Textbox | Role::Checkbox | Role::Switch | Role::Slider
                if !node.multiline && !has_text_near(screen, index) =>
            {
                found.report_node(node, "has no label, placeholder or caption");
            }
            _ => {}
        }
    }
}

/// Any text in a field's row, or just above its group of like fields, may be its caption even
/// where that gave the field no name.
fn has_text_near(screen: &Screen, index: usize) -> bool {
    let is_text = |other: usize| screen[other].role == Role::Text;
    let row = screen.parent(index).filter(|&parent| screen[parent].role == Role::Row);
    let is_passed = |other: &usize| {
        screen[*other].role.is_layout() || screen[*other].role == screen[index].role
    };

    row.is_some_and(|row| screen.children(row).any(is_text))
        || (0..index).rev().find(|other| !is_passed(other)).is_some_and(is_text)
        || screen.next_sibling(index).is_some_and(is_text) && screen[index].role == Role::Slider
}
