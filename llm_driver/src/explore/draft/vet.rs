//! Tries a draft once, to learn whether it can run and whether it can fail.

use llm_schema::{Check, Evaluation, Node, Role, Screen};

use crate::agent::draft::Sample;
use crate::app::App;
use crate::engine::{Author, Class, Log, Player, Run, Trial};
use crate::error::Result;
use crate::explore::Explorer;
use crate::explore::properties::is_invariant;
use crate::expression::Variables;
use crate::rules::{Property, Rules};

/// What came of `property` on the first sample that it applies to. The inner error says why it is of no use.
pub(super) fn vet(
    explorer: &Explorer,
    app: &App,
    property: &Property,
    samples: &[Sample],
) -> Result<Result<(Trial, Run), String>> {
    let applies = |screen: &Screen| {
        property.when.iter().all(|it| Variables::default().evaluate(it, screen).holds())
    };
    let checks = || property.steps.iter().filter_map(|step| step.check());
    if checks().next().is_none() {
        return Ok(Err("it checks nothing".into()));
    }

    let mut player = Player::start(app, &Rules::default(), Log::with_history())?;
    if property.when.is_empty() {
        explorer.open(&mut player)?;
    } else if let Some(sample) = samples.iter().find(|sample| applies(&sample.screen)) {
        player.play_all(&sample.way, Author::Explorer, |_| Ok(()))?;
    }
    let start = player.history.len();
    let trial = player.try_property(property)?;

    let can_fail = |check: &Check, screen: &Screen| {
        let variables = &player.session.variables;
        let fails = |screen: &Screen| {
            matches!(variables.evaluate(check, screen), Evaluation::Fails(_))
                && (!is_invariant(property) || applies(screen))
        };
        matches!(check, Check::World(..))
            || player.history[start - 1..].iter().any(|it| fails(&it.outcome.screen))
            || samples.iter().any(|it| fails(&it.screen))
            || mutants(screen, samples).any(|it| fails(&it))
    };
    let is_sound = match &trial {
        Trial::Refused(why) | Trial::Unknown(why) => return Ok(Err(why.clone())),
        Trial::Broken => true,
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
        return Ok(Err(
            "it cannot fail: its checks hold on every screen, and with any number or state changed"
                .into(),
        ));
    }
    Ok(Ok((trial, player.take_run())))
}

/// `screen` as a faulty app might show it: with one number, value or state wrong, or without a
/// widget that not all `samples` have.
fn mutants<'a>(screen: &'a Screen, samples: &'a [Sample]) -> impl Iterator<Item = Screen> + 'a {
    let is_constant = |node: &Node| {
        samples.iter().all(|it| it.screen.nodes().iter().any(|it| it.name == node.name))
    };
    let wrong = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "7") + "7";

    let mutate = move |(index, fault): (usize, u8)| {
        let mut mutant = screen.clone();
        let node = &mut mutant.nodes_mut()[index];
        match fault {
            0 if node.name.contains(|c: char| c.is_ascii_digit()) => node.name = wrong(&node.name),
            1 => node.value = Some(wrong(node.value.as_ref()?)),
            2 => node.checked = Some(!node.checked?),
            3 if node.role.is_control() => node.disabled = !node.disabled,
            4 if !is_constant(node) => *node = Node::new(Role::Group, ""),
            5 if node.name.contains(|c: char| c.is_ascii_digit()) => {
                node.name = node.name.replace(|c: char| c.is_ascii_digit(), "0")
            }
            _ => return None,
        }
        Some(mutant)
    };
    let widgets = (0..screen.nodes().len()).filter(|&index| !screen[index].role.is_layout());
    widgets.flat_map(|index| (0..6).map(move |fault| (index, fault))).filter_map(mutate)
}
