//! What is remembered of a step, for comparing screens.

use llm_schema::{Action, Node, NoteKind, Screen, message};

use super::widget::is_field;
use crate::record::{Record, target_index};

/// The app after a step, or as it started.
#[derive(Debug, Clone, Default)]
pub struct Moment {
    /// How many steps of the launch had gone through.
    pub steps: usize,
    pub action: Option<Action>,
    /// What the action was aimed at, as it was before.
    pub target: Option<Node>,
    pub screen: Screen,
    /// The kinds of message that a `wait` brought.
    pub ticks: Vec<String>,
    pub busy: Vec<NoteKind>,
    pub has_started_work: bool,
    /// Whether the sandbox kept the app from something.
    pub is_blocked: bool,
}

impl Moment {
    pub fn new(steps: usize, Record { action, outcome, .. }: &Record, before: &Screen) -> Self {
        let is_start = matches!(action, None | Some(Action::Reopen));
        let ticks = outcome.messages.iter().filter(|_| matches!(action, Some(Action::Wait(_))));
        let target = action.as_ref().and_then(|action| target_index(action, before));

        Self {
            steps,
            action: action.clone(),
            target: target.map(|index| before[index].clone()),
            screen: outcome.screen.clone(),
            ticks: ticks.map(|tick| message::kind(tick)).collect(),
            busy: outcome.busy.iter().map(|note| note.kind).collect(),
            has_started_work: outcome.has_unseen_effect
                || !outcome.busy.is_empty()
                || is_start && !outcome.messages.is_empty(),
            is_blocked: outcome.notes.iter().any(|note| note.kind == NoteKind::Blocked),
        }
    }

    pub fn is_wait(&self) -> bool {
        matches!(self.action, Some(Action::Wait(_)))
    }

    /// The field that its action changed, as it was before.
    pub fn edited(&self) -> Option<&Node> {
        self.target
            .as_ref()
            .filter(|node| self.action.as_ref().is_some_and(is_edit) && is_field(node))
    }

    /// The widget that its action clicked, as it was before.
    pub fn clicked(&self) -> Option<&Node> {
        self.target.as_ref().filter(|_| matches!(self.action, Some(Action::Click(_))))
    }
}

fn is_edit(action: &Action) -> bool {
    use Action::{Append, Check, Select, Set, Type, Uncheck};
    matches!(action, Type(..) | Append(..) | Check(_) | Uncheck(_) | Select(..) | Set(..))
}
