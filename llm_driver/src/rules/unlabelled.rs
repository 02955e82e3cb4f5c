//! Nothing on the screen says what a control is for.

use llm_schema::{Naming, Role};

use super::{Remarks, Step};

pub(super) fn watch(step: &Step<'_>, remarks: &mut Remarks) {
    let screen = &step.outcome.screen;

    for (index, node) in step.nodes().filter(|(_, node)| node.tip.is_empty() && !node.disabled) {
        if !node.name.is_empty() && node.naming != Naming::Message || node.source.is_none() {
            continue;
        }

        // Any text near a field may be its caption, even where it gave the field no name.
        let has_text_near = || {
            let around =
                screen.ancestors(index).take_while(|&up| screen[up].role != Role::Window).take(1);
            let mut near = around.flat_map(|up| screen.subtree(up));
            let before = index.saturating_sub(3)..index;

            near.any(|other| screen[other].role == Role::Text)
                || before.into_iter().any(|other| screen[other].role == Role::Text)
        };

        match node.role {
            Role::Button if screen.children(index).next().is_none() => {
                remarks.blame(node, "has no label and no tooltip")
            }
            Role::Textbox | Role::Checkbox | Role::Switch | Role::Slider
                if !node.multiline && !has_text_near() =>
            {
                remarks.blame(node, "has no label, placeholder or caption");
            }
            _ => {}
        }
    }
}
