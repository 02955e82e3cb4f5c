//! Tab never takes the focus to an input.

use llm_schema::{Action, Node, Role, Screen};

use super::{Kind, Moment, Suspicion};
use crate::rules::describe;

/// A screen with more inputs than this is not tried.
const MOST_INPUTS: usize = 24;

pub(super) fn check(past: &[Moment]) -> Option<Suspicion> {
    let last = past.last()?;
    let is_tab =
        |it: &&Moment| matches!(&it.action, Some(Action::Press(key)) if key.to_string() == "tab");
    let pressed = past.iter().rev().take_while(is_tab).count();
    if pressed == 0 || pressed != tabs_to_try(&last.screen) {
        return None;
    }

    let since = past.get(past.len().checked_sub(pressed + 1)?..)?;
    let is_missed = |input: &&Node| {
        since.iter().all(|it| it.screen.get(&input.id).is_some_and(|own| !own.focused))
    };
    let input = inputs(&last.screen).find(is_missed)?;
    let title = format_args!("Tab does not reach {}", describe(input));
    Some(Suspicion { baseline: None, ..last.report(Kind::MouseOnly, input, title, last) })
}

/// How many presses of Tab take the focus to every input. It may be on none after the last.
pub fn tabs_to_try(screen: &Screen) -> usize {
    let all = screen.nodes().iter().filter(|node| node.role.takes_text()).count();
    if inputs(screen).next().is_none() || all > MOST_INPUTS { 0 } else { all + 1 }
}

fn inputs(screen: &Screen) -> impl Iterator<Item = &Node> {
    screen.nodes().iter().filter(|it| it.role == Role::Textbox && !it.disabled && it.is_reachable())
}
