//! Its neighbours have left a widget no room, or too little for its label.

use llm_schema::{Node, Role, Screen};

use super::{
    Observations, Transition, describe, first_widget, has_no_size, is_outside, is_stock_control,
    site,
};

/// The narrowest input, in pixels, in which a character still shows.
const NARROWEST_INPUT: f32 = 14.0;
/// The shortest slider, in pixels, whose handle has room to move.
const SHORTEST_SLIDER: f32 = 28.0;

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    let screen = &step.outcome.screen;
    // What comes after the first squeezed widget of a row or column has the same cause.
    let mut crowded = Vec::new();

    for (index, node) in
        step.laid_out().filter(|(_, node)| node.role == Role::Text || is_stock_control(node))
    {
        let is_in_view = || screen.parent(index).is_some_and(|up| !has_no_size(screen[up].bounds));
        let (around, fault) = if is_too_short(node) && is_in_view() {
            (screen.parent(index), "is too short to use")
        } else if has_no_size(node.bounds) {
            let around = crowded_out_of(screen, index);
            (
                around.filter(|_| {
                    node.role == Role::Text
                        || node.bounds.height >= 1.0
                        || !is_outside(screen, index)
                }),
                "is squeezed to nothing",
            )
        } else if is_too_narrow(node) {
            (screen.parent(index), "is squeezed too narrow for its text")
        } else if is_too_low(node) {
            (screen.parent(index), "has a label that runs out of it")
        } else {
            continue;
        };

        if let Some(around) = around.filter(|around| !crowded.contains(around)) {
            crowded.push(around);
            // Which widget of an overfull column is the last to fit differs from one visit to the next.
            let first = if node.bounds.height < 1.0 { first_widget(screen, around) } else { node };
            found.report_as(site(first), node, format_args!("{} {fault}", describe(node)));
        }
    }
}

pub(super) fn is_too_narrow(node: &Node) -> bool {
    match node.role {
        Role::Button if node.name.contains(char::is_alphanumeric) => {
            node.drawn_text.iter().any(|drawn| {
                let overflow = drawn.bounds.width - drawn.bounds.meet(node.bounds).width;
                // Less may be only the space beside the last letter.
                overflow > drawn.size / 8.0
            })
        }
        role => role.takes_text() && node.bounds.width < NARROWEST_INPUT,
    }
}

fn is_too_short(node: &Node) -> bool {
    let length = node.bounds.width.max(node.bounds.height);
    node.role == Role::Slider && node.bounds.height >= 1.0 && length < SHORTEST_SLIDER
}

/// Whether a button's label has wrapped, and is drawn beyond the button's top or bottom.
fn is_too_low(node: &Node) -> bool {
    node.role == Role::Button
        && node.name.contains(char::is_alphanumeric)
        && node
            .drawn_text
            .iter()
            .any(|it| it.drawn.height - it.drawn.meet(node.bounds).height > it.size / 2.0)
}

/// The row or column whose earlier widgets have taken all its room. A widget that is collapsed on
/// purpose, as a closed drawer is, has neighbours with room after it, or none before.
fn crowded_out_of(screen: &Screen, index: usize) -> Option<usize> {
    let is_empty = |index: &usize| has_no_size(screen[*index].bounds);
    let branch = screen.ancestors(index).take_while(is_empty).last().unwrap_or(index);
    let around = screen.parent(branch)?;

    let (before, after): (Vec<usize>, Vec<usize>) =
        screen.children(around).partition(|&child| child < branch);
    (!before.iter().all(is_empty) && after.iter().all(is_empty)).then_some(around)
}
