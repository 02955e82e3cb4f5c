//! What code can tell is a bug by comparing screens that should be alike.
//!
//! A relation reads the last few [`Moment`]s of a launch. It reports only the differences that no app
//! intends, so a clock, a random tip, a growing log and a dropped draft give no finding.

mod difference;
mod inconsistent;
mod lost_input;
mod lost_on_reopen;
mod mouse_only;
pub mod race;
mod stuck;

pub use difference::{field_state, is_field};
pub use lost_input::lost_rest;
pub use lost_on_reopen::LONGEST_ROUTE;
pub use mouse_only::tabs_to_try;
pub use stuck::{LONG_WAIT, busy_text};

use std::fmt::Display;

use llm_schema::{Action, Change, Node, NoteKind, Outcome, Screen, message};

use crate::report::Kind;
use crate::rules::{Baseline, Origin, Suspicion, site};

/// How many moments a relation can look back.
const MEMORY: usize = 32;
const MOST_DIFFERENCES: usize = 8;

type Relation = fn(&[Moment]) -> Option<Suspicion>;

const RELATIONS: [(Kind, Relation); 5] = [
    (Kind::Inconsistent, inconsistent::check),
    (Kind::LostInput, lost_input::check),
    (Kind::LostOnReopen, lost_on_reopen::check),
    (Kind::Stuck, stuck::check),
    (Kind::MouseOnly, mouse_only::check),
];

/// The last moments of one launch, oldest first.
#[derive(Debug, Default)]
pub struct History(Vec<Moment>);

/// The app after a step that was carried out, or as it started.
#[derive(Debug)]
pub struct Moment {
    /// How many steps of the launch had been taken.
    steps: usize,
    action: Option<Action>,
    /// What the action was aimed at, as it was before.
    target: Option<Node>,
    screen: Screen,
    /// The kinds of message that a `wait` brought.
    ticks: Vec<String>,
    busy: Vec<NoteKind>,
    has_started_work: bool,
    is_blocked: bool,
}

impl History {
    pub fn push(
        &mut self,
        steps: usize,
        action: Option<&Action>,
        target: Option<&Node>,
        outcome: &Outcome,
    ) {
        let is_start = matches!(action, None | Some(Action::Reopen));
        let ticks = outcome.messages.iter().filter(|_| matches!(action, Some(Action::Wait(_))));

        self.0.drain(..(self.0.len() + 1).saturating_sub(MEMORY));
        self.0.push(Moment {
            steps,
            action: action.cloned(),
            target: target.cloned(),
            screen: outcome.screen.clone(),
            ticks: ticks.map(|it| message::kind(it)).collect(),
            busy: outcome.busy.iter().map(|note| note.kind).collect(),
            has_started_work: outcome.has_unseen_effect
                || !outcome.busy.is_empty()
                || is_start && !outcome.messages.is_empty(),
            is_blocked: outcome.notes.iter().any(|note| note.kind == NoteKind::Blocked),
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What the relations of these `kinds` make of the last moment.
    pub fn check(&self, kinds: &[Kind]) -> Vec<Suspicion> {
        let relations = RELATIONS.iter().filter(|(kind, _)| kinds.contains(kind));
        relations.filter_map(|(_, relation)| relation(&self.0)).collect()
    }
}

impl Moment {
    fn is_wait(&self) -> bool {
        matches!(self.action, Some(Action::Wait(_)))
    }

    /// The field that its action changed, as it was before.
    fn edited(&self) -> Option<&Node> {
        use Action::{Append, Check, Select, Set, Type, Uncheck};
        let is_edit = matches!(
            self.action,
            Some(Type(..) | Append(..) | Check(_) | Uncheck(_) | Select(..) | Set(..))
        );
        self.target.as_ref().filter(|node| is_edit && is_field(node))
    }

    /// The widget that its action clicked, as it was before.
    fn clicked(&self) -> Option<&Node> {
        self.target.as_ref().filter(|_| matches!(self.action, Some(Action::Click(_))))
    }

    /// Reports a fault of `node`, which shows in how this moment differs from the `earlier` one.
    fn report(&self, kind: Kind, node: &Node, title: impl Display, earlier: &Self) -> Suspicion {
        let difference = differences(&earlier.screen, &self.screen);
        let shown = self.screen.nodes().iter().find(|it| *it == node);

        Suspicion {
            source: node.source.clone(),
            bounds: shown.or(self.screen.get(&node.id)).map(|it| it.bounds),
            baseline: Some(Baseline { steps: earlier.steps, is_prompt: false, difference }),
            ..Suspicion::new(kind, Origin::Rule, site(node), title)
        }
    }
}

fn differences(before: &Screen, after: &Screen) -> Vec<String> {
    let changes = after.changes_since(before).into_iter().filter(Change::is_effect);
    changes.take(MOST_DIFFERENCES).map(|change| change.to_string()).collect()
}
