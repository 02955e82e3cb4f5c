//! Tab never takes the focus to an input, which WCAG 2.2 asks for at level AA.

use std::iter::repeat_n;

use llm_schema::{Action, Node, Role, Screen};

use crate::fingerprint::site;
use crate::monitor::widget::describe;
use crate::monitor::{About, Cue, Halt, Moment, Monitor, Probe, Sighting, Sightings, Transition};

/// A screen with more inputs than this is not tried, as each press must still be remembered.
const MOST_INPUTS: usize = 24;

#[derive(Default)]
pub struct MouseOnly;

impl Monitor for MouseOnly {
    fn about() -> About {
        About::relation("Tab takes the focus to every input.").audit()
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        let (screen, tab) = (step.screen(), Some(tab()));
        let pressed = step.past.iter().rev().take_while(|moment| moment.action == tab).count();
        if pressed == 0 || pressed != presses(screen) {
            return;
        }

        let since = &step.past[step.past.len().saturating_sub(pressed + 1)..];
        let is_missed = |input: &&Node| {
            let is_passed =
                |moment: &Moment| moment.screen.get(&input.id).is_some_and(|own| !own.focused);
            since.iter().all(is_passed)
        };
        found.add(inputs(screen).find(is_missed).map(|input| {
            let title = format_args!("Tab does not reach {}", describe(input));
            Sighting { which: None, ..Sighting::new(site(input), title).at(input, screen) }
        }));
    }

    fn provoke(&mut self, cue: Cue<'_>, probe: &mut Probe<'_>) -> Result<(), Halt> {
        let screen = probe.screen();
        // An input that has the focus already shows nothing, so that is another experiment.
        let has_focus = || inputs(&screen).any(|input| input.focused);
        if let Cue::Screen(fingerprint) = cue
            && probe.is_free()
            && let presses @ 1.. = presses(&screen)
            && probe.is_due(("tab", fingerprint, has_focus()), 1)
        {
            probe.take(repeat_n(tab(), presses))?;
        }
        Ok(())
    }
}

fn tab() -> Action {
    Action::Press("tab".parse().expect("it is a key"))
}

/// How many presses of Tab take the focus to every input. It may be on none after the last.
fn presses(screen: &Screen) -> usize {
    let all = screen.nodes().iter().filter(|node| node.role.takes_text()).count();
    if inputs(screen).next().is_none() || all > MOST_INPUTS { 0 } else { all + 1 }
}

fn inputs(screen: &Screen) -> impl Iterator<Item = &Node> {
    let is_usable = |node: &&Node| !node.disabled && node.is_reachable();
    screen.nodes().iter().filter(|node| node.role == Role::Textbox).filter(is_usable)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitors::bench::{Bench, shows, widget};

    #[test]
    fn an_input_must_have_had_the_focus_after_a_round_of_presses() {
        let is_missed = |takes_tab: bool| {
            let bench = Bench::new::<MouseOnly>(|presses| {
                shows([widget(Role::Textbox, "Name", |node| {
                    node.focused = takes_tab && presses.len() == 1
                })])
            });
            bench.sighting("press tab; press tab").is_some()
        };

        assert!(is_missed(false));
        assert!(!is_missed(true));
    }
}
