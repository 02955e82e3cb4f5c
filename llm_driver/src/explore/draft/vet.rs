//! Tries a draft once, to learn whether it can run and whether it can fail.

use llm_schema::{Check, Evaluation, Node, Role, Screen};

use crate::agent::draft::Sample;
use crate::app::App;
use crate::engine::{Author, Class, Log, Player, Rules, Run};
use crate::error::Result;
use crate::explore::campaign::Campaign;
use crate::expression::Variables;
use crate::monitor::Property;
use crate::monitors::broken_property::{self, Trial};

pub(super) enum Vetted {
    Kept { trial: Trial, run: Box<Run> },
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
}

/// Tries `property` on the first sample that it applies to.
pub(super) fn vet(
    campaign: &Campaign,
    app: &App,
    property: &Property,
    samples: &[Sample],
) -> Result<Vetted> {
    let applies = |screen: &Screen| {
        property.when.iter().all(|it| Variables::default().evaluate(it, screen).holds())
    };
    let checks = || property.steps.iter().filter_map(|step| step.check());
    if checks().next().is_none() {
        return Ok(Vetted::Dropped { reason: "it checks nothing".into() });
    }

    let mut player = Player::start(app, &Rules::default(), Log::with_history())?;
    if property.when.is_empty() {
        campaign.open(&mut player)?;
    } else if let Some(sample) = samples.iter().find(|sample| applies(&sample.screen)) {
        player.play_all(&sample.way, Author::Explorer)?;
    }
    let start = player.history.len();
    let trial = broken_property::run(property, &mut player)?;

    let can_fail = |check: &Check, screen: &Screen| {
        let variables = &player.session.variables;
        let fails = |screen: &Screen| {
            matches!(variables.evaluate(check, screen), Evaluation::Fails(_))
                && (!property.is_invariant() || applies(screen))
        };
        matches!(check, Check::World(..))
            || player.history[start - 1..].iter().any(|it| fails(&it.outcome.screen))
            || samples.iter().any(|it| fails(&it.screen))
            || mutants(screen, samples).any(|it| fails(&it))
    };
    let is_sound = match &trial {
        Trial::Refused(why) | Trial::Unknown(why) => {
            return Ok(Vetted::Dropped { reason: why.clone() });
        }
        Trial::Broken | Trial::Crashed(_) => true,
        Trial::Held => {
            let mut held = player.history[start..].iter().filter(|it| it.class == Class::Held);
            held.any(|it| {
                it.action
                    .iter()
                    .filter_map(|it| it.check())
                    .any(|check| can_fail(check, &it.outcome.screen))
            })
        }
        // Only the search can find a state for it, so its checks must do without one.
        Trial::NotApplicable => checks().any(|check| {
            !property.when.contains(check)
                && (!check.is_negative()
                    || samples
                        .iter()
                        .any(|it| matches!(check.evaluate(&it.screen), Evaluation::Fails(_))))
        }),
    };
    if !is_sound {
        let reason =
            "it cannot fail: its checks hold on every screen, and with any number or state changed";
        return Ok(Vetted::Dropped { reason: reason.into() });
    }
    Ok(Vetted::Kept { trial, run: player.take_run().into() })
}

/// `screen` as a faulty app might show it: with one number, value or state wrong, or without a
/// widget that not all `samples` have.
fn mutants<'a>(screen: &'a Screen, samples: &'a [Sample]) -> impl Iterator<Item = Screen> + 'a {
    use Fault::{Missing, OtherNumber, OtherValue, Switched, Toggled, Zero};

    let is_constant = |node: &Node| {
        samples.iter().all(|it| it.screen.nodes().iter().any(|it| it.name == node.name))
    };
    let wrong = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "7") + "7";

    let mutate = move |(index, fault): (usize, Fault)| {
        let mut mutant = screen.clone();
        let node = &mut mutant.nodes_mut()[index];
        node.alias.clear();
        match fault {
            OtherNumber if node.name.contains(|c: char| c.is_ascii_digit()) => {
                node.name = wrong(&node.name)
            }
            OtherValue => node.value = Some(wrong(node.value.as_ref()?)),
            Toggled => node.checked = Some(!node.checked?),
            Switched if node.role.is_control() => node.disabled = !node.disabled,
            Missing if !is_constant(node) => *node = Node::new(Role::Group, ""),
            Zero if node.name.contains(|c: char| c.is_ascii_digit()) => {
                node.name = node.name.replace(|c: char| c.is_ascii_digit(), "0")
            }
            _ => return None,
        }
        Some(mutant)
    };
    let widgets = (0..screen.nodes().len()).filter(|&index| !screen[index].role.is_layout());
    widgets
        .flat_map(|index| {
            [OtherNumber, OtherValue, Toggled, Switched, Missing, Zero].map(|fault| (index, fault))
        })
        .filter_map(mutate)
}
