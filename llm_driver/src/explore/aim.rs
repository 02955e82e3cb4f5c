//! `--changed`: heads for the changed lines, until they are reached or the guesses run out.

use llm_schema::{Node, Outcome, Role, Screen, lexicon};
use rustc_hash::FxHashMap;

use super::choices::{Choice, Choices, Verb};
use crate::changes::{Changes, Distances};
use crate::fingerprint::{hash, text_hash};

/// What a choice costs, in steps, beyond the distance of its control.
const RETRY: f32 = 1.0;
const TURN_BACK: f32 = 2.25;
const FILL: f32 = 0.5;
const MOST_COST: f32 = 9.0;
/// How many steps are aimed, for the start and after each change that is reached.
const PATIENCE: usize = 60;

#[derive(Default)]
pub(super) struct Aim {
    distances: Distances,
    /// How many changes had been reached when those were worked out.
    progress: Option<usize>,
    steps_left: usize,
    /// How often each control has been used on each screen, in this launch.
    tries: FxHashMap<u64, FxHashMap<u64, u32>>,
    last: u64,
}

impl Aim {
    pub fn begin(&mut self) {
        self.tries.clear();
    }

    /// Whether it has a change to head for, and steps left for that.
    pub fn is_active(&self, changes: &Changes) -> bool {
        changes.is_pending() && (self.steps_left > 0 || self.progress != Some(changes.progress()))
    }

    /// The choice that seems to lead to a change most quickly, if any does.
    pub fn pick(
        &mut self,
        outcome: &Outcome,
        choices: &Choices,
        changes: &Changes,
    ) -> Option<Choice> {
        if !changes.is_pending() {
            return None;
        } else if self.progress.replace(changes.progress()) != Some(changes.progress()) {
            (self.distances, self.steps_left) = (Distances::to(changes), PATIENCE);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;

        let screen = &outcome.screen;
        if !outcome.busy.is_empty()
            && self.tries.entry(hash(Verb::Wait)).or_default().insert(choices.place, 1).is_none()
        {
            return choices.all.iter().find(|it| it.verb == Verb::Wait).copied();
        }
        let controls = screen.nodes().iter().filter(|it| it.role.is_control() && it.is_reachable());
        let nearest = controls.filter_map(|node| self.distances.of(node)).min()? as f32;
        let cost = |choice: &Choice| {
            let node = &screen[choice.node?];
            let own = self.distances.of(node).map(|it| it as f32);
            // The nearest control may be disabled, or refuse, until the form around it is filled in.
            let fill = is_unfilled(node, choice.verb, screen).then_some(nearest + FILL);
            let is_tab_or_way_back = node.role == Role::Button && key(node) != self.last;

            let tries = self.tries.get(&key(node));
            let here =
                tries.and_then(|it| it.get(&choices.place)).map_or(0.0, |&it| it as f32 * RETRY);
            let elsewhere =
                tries.filter(|_| is_tab_or_way_back).map_or(0.0, |it| it.len() as f32 * TURN_BACK);
            let retreat = if (lexicon::BACK.starts(&node.name)
                || lexicon::CANCEL.starts(&node.name))
                && own != Some(0.0)
            {
                TURN_BACK
            } else {
                0.0
            };
            Some(own.into_iter().chain(fill).reduce(f32::min)? + here + elsewhere + retreat)
        };
        let is_current = |choice: &&Choice| {
            choice.node.is_some_and(|it| {
                screen[it].role == Role::Button && screen[it].checked == Some(true)
            })
        };
        let costs = choices
            .all
            .iter()
            .rev()
            .filter(|it| !is_current(it))
            .filter_map(|it| Some((*it, cost(it)?)));
        let (choice, _) =
            costs.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, cost)| *cost <= MOST_COST)?;

        let node = &screen[choice.node?];
        *self.tries.entry(key(node)).or_default().entry(choices.place).or_default() += 1;
        if node.role == Role::Button {
            self.last = key(node);
        }
        Some(choice)
    }
}

fn key(node: &Node) -> u64 {
    hash((node.role, text_hash(&node.name)))
}

fn is_unfilled(node: &Node, verb: Verb, screen: &Screen) -> bool {
    let is_chosen = |other: &Node| {
        other.role == Role::Radio && other.source == node.source && other.checked == Some(true)
    };
    match verb {
        Verb::Type | Verb::Select => node.value.as_deref().is_none_or(str::is_empty),
        Verb::Toggle => node.role == Role::Radio && !screen.nodes().iter().any(is_chosen),
        _ => false,
    }
}
