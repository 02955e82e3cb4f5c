//! Tries a draft, to learn whether it can run, whether it can fail, and whether it does so by chance.

use llm_schema::{Check, Evaluation, Node, Role, Screen};

use super::desk::{self, Desk, Played};
use crate::agent::story::Mark;
use crate::engine::{Class, Player};
use crate::error::Result;
use crate::expression::Variables;
use crate::monitor::Property;
use crate::monitors::broken_property::{self, Trial};

/// A screen that a model has been told of.
pub(super) struct Sample {
    pub mark: Mark,
    pub screen: Screen,
}

pub(super) enum Vetted {
    Kept { trial: Trial },
    Dropped { reason: String },
}

/// One way in which a faulty app might show a widget.
#[derive(Clone, Copy)]
enum Fault {
    OtherNumber,
    Zero,
    OtherValue,
    Toggled,
    Switched,
    Missing,
    Doubled,
    /// It changes places with the last widget that the same code built.
    Swapped,
}

/// Runs a scenario. A property is tried at the mark `from`, or else on a sample that it applies to.
pub(super) fn vet(
    desk: &Desk<'_>,
    property: &Property,
    from: Mark,
    samples: &[Sample],
) -> Result<(Option<Played>, Vetted)> {
    let mut starts =
        Vec::from_iter(samples.iter().filter(|sample| applies(property, &sample.screen)));
    starts.sort_by_key(|sample| sample.mark != from);
    let mark = starts.first().map_or(from, |sample| sample.mark);
    let way = desk.marks.way(mark).filter(|_| !property.when.is_empty()).unwrap_or_default();

    let launched = desk.launch(&desk.app, |player| {
        desk::follow(player, &way)?;
        let start = player.history.len();
        let trial = broken_property::run(property, player)?;
        Ok((can_fail(property, &trial, player, start, samples), trial))
    })?;
    let Some((played, (can_fail, trial))) = launched else {
        return Ok((None, Vetted::Dropped { reason: "it took too long".into() }));
    };

    let reason = match trial {
        Trial::Refused(why) | Trial::Unknown(why) => why,
        _ if !can_fail => "it cannot fail: its checks hold on every screen, and with any number \
                           or state changed"
            .into(),
        Trial::Held if property.when.is_empty() && !holds_again(desk, property)? => {
            "it held in one launch and not in the next, so it depends on chance or on the time"
                .into()
        }
        trial => return Ok((Some(played), Vetted::Kept { trial })),
    };
    Ok((Some(played), Vetted::Dropped { reason }))
}

fn applies(property: &Property, screen: &Screen) -> bool {
    property.when.iter().all(|check| Variables::default().evaluate(check, screen).holds())
}

/// Whether a scenario also holds with the random numbers that `test` gives the app.
fn holds_again(desk: &Desk<'_>, scenario: &Property) -> Result<bool> {
    let mut app = desk.app.clone();
    app.launch.seed = 0;
    let launched = desk.launch(&app, |player| broken_property::run(scenario, player))?;
    Ok(launched.is_some_and(|(_, trial)| trial == Trial::Held))
}

/// Whether a check of `property`, whose records `start` there in the player's history, is false on
/// any screen that was seen, or on one that a faulty app might show.
fn can_fail(
    property: &Property,
    trial: &Trial,
    Player { history, session, .. }: &Player,
    start: usize,
    samples: &[Sample],
) -> bool {
    let can_fail = |check: &Check, screen: &Screen| {
        let fails = |screen: &Screen| {
            matches!(session.variables.evaluate(check, screen), Evaluation::Fails(_))
                && (!property.is_invariant() || applies(property, screen))
        };
        matches!(check, Check::World(..))
            || history[start - 1..].iter().any(|record| fails(&record.outcome.screen))
            || samples.iter().any(|sample| fails(&sample.screen))
            || mutants(screen, samples).any(|mutant| fails(&mutant))
    };
    match trial {
        Trial::Held => {
            let mut held = history[start..].iter().filter(|record| record.class == Class::Held);
            held.any(|record| {
                let check = record.action.as_ref().and_then(|action| action.check());
                check.is_some_and(|check| can_fail(check, &record.outcome.screen))
            })
        }
        // Only the search can find a state for it, so its checks must do without one.
        Trial::NotApplicable => {
            property.steps.iter().filter_map(|step| step.check()).any(|check| {
                let fails = |sample: &Sample| {
                    matches!(check.evaluate(&sample.screen), Evaluation::Fails(_))
                };
                !property.when.contains(check)
                    && (!check.is_negative() || samples.iter().any(fails))
            })
        }
        _ => true,
    }
}

/// `screen` as a faulty app might show it: with one number, value or state wrong, or with a widget
/// that not all `samples` have missing, doubled or out of order.
fn mutants<'a>(screen: &'a Screen, samples: &'a [Sample]) -> impl Iterator<Item = Screen> + 'a {
    use Fault::{Doubled, Missing, OtherNumber, OtherValue, Swapped, Switched, Toggled, Zero};

    let is_constant = |node: &Node| {
        let has_it = |screen: &Screen| screen.nodes().iter().any(|other| other.name == node.name);
        samples.iter().all(|sample| has_it(&sample.screen))
    };
    let is_digit = |c: char| c.is_ascii_digit();
    let wrong = move |text: &str| text.replace(is_digit, "7") + "7";

    let mutate = move |(index, fault): (usize, Fault)| {
        let mut nodes = screen.nodes().to_vec();
        let node = &mut nodes[index];
        node.alias.clear();
        match fault {
            OtherNumber if node.name.contains(is_digit) => node.name = wrong(&node.name),
            Zero if node.name.contains(is_digit) => node.name = node.name.replace(is_digit, "0"),
            OtherValue => node.value = Some(wrong(node.value.as_ref()?)),
            Toggled => node.checked = Some(!node.checked?),
            Switched if node.role.is_control() => node.disabled = !node.disabled,
            Missing if !is_constant(node) => *node = Node::new(Role::Group, ""),
            Doubled if !is_constant(node) => nodes.insert(index, screen[index].clone()),
            Swapped => {
                let is_twin =
                    |other: &Node| other.source.is_some() && other.source == screen[index].source;
                let last = screen.nodes().iter().rposition(is_twin).filter(|last| *last > index)?;
                nodes[index].name.clone_from(&screen[last].name);
                nodes[last].name.clone_from(&screen[index].name);
            }
            _ => return None,
        }
        Some(Screen::new(nodes))
    };
    let faults = [OtherNumber, OtherValue, Toggled, Switched, Missing, Zero, Doubled, Swapped];
    let widgets = (0..screen.nodes().len()).filter(|&index| !screen[index].role.is_layout());
    widgets.flat_map(move |index| faults.map(|fault| (index, fault))).filter_map(mutate)
}
