//! A step that has been taken, and who picked it.

use std::time::Duration;

use llm_schema::{Action, Node, Screen, Target};

use super::Record;
use crate::rules::site;

/// Who picked a step, which decides what it means if the step does not go through.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// A person wrote it for this app. A failed check and a refusal are the app's fault.
    User,
    /// It was recorded, or read from plain words. A refusal may only mean that it no longer fits.
    Trace,
    /// A model is trying it. A failed check counts, and the model goes on.
    Model,
    /// A person or a model wrote it, but not for this state. Nothing follows if it does not go through.
    Borrowed,
    /// Code is trying it, and expects nothing of it.
    Explorer,
}

/// An action, with enough about its target to find the like of it once earlier steps are dropped.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub action: Action,
    pub duration: Duration,
    /// Whether `update` received anything.
    has_messages: bool,
    /// The code that built the target, the target's name, and its index among that code's nodes.
    target: Option<(u64, String, usize)>,
}

impl Step {
    /// A step whose action was aimed at the node of `screen` with this `index`.
    pub(super) fn new(
        action: Action,
        record: &Record,
        screen: &Screen,
        index: Option<usize>,
    ) -> Self {
        let target =
            index.filter(|_| matches!(action.target(), Some(Target::Id(_)))).map(|index| {
                let node = &screen[index];
                let is_alike =
                    |other: &&Node| other.role == node.role && other.source == node.source;
                (
                    site(node),
                    node.name.clone(),
                    screen.nodes()[..index].iter().filter(is_alike).count(),
                )
            });
        Self {
            action,
            duration: record.duration,
            has_messages: !record.outcome.messages.is_empty(),
            target,
        }
    }

    /// A step of which only the action is known.
    pub(super) fn of(action: Action) -> Self {
        Self { action, duration: Duration::ZERO, has_messages: false, target: None }
    }

    /// Whether it would have no effect if the app did not get its messages.
    pub fn can_be_ignored(&self) -> bool {
        self.has_messages
            && !matches!(self.action.base(), Action::Expect(_) | Action::Let(..) | Action::Reopen)
    }

    /// The action as it applies to `screen`: on its own target, or else on one that the same code
    /// built, since an id may hold the text of a row that was never added or is now shorter.
    pub fn adapted(&self, screen: &Screen, avoid: &[String]) -> Option<Action> {
        let (Some(Target::Id(id)), Some((own_site, name, index))) =
            (self.action.target(), &self.target)
        else {
            return Some(self.action.clone());
        };
        let node = screen.get(id).or_else(|| {
            let alike = (0..screen.nodes().len()).filter(|&it| site(&screen[it]) == *own_site);
            let mut alike: Vec<_> =
                alike.filter(|&it| !is_avoided(screen, it, avoid)).map(|it| &screen[it]).collect();
            if alike.iter().any(|node| node.name == *name) {
                alike.retain(|node| node.name == *name);
            }
            alike.get(*index).or(alike.last()).copied()
        });
        let node = node.filter(|node| node.is_reachable() && !node.disabled)?;
        Some(self.action.clone().aimed_at(Target::Id(node.id.clone())))
    }
}

/// Whether the node at `index` is, or lies within, one that the user has put off limits.
pub(super) fn is_avoided(screen: &Screen, index: usize, avoid: &[String]) -> bool {
    screen
        .ancestors(index)
        .chain([index])
        .any(|up| avoid.iter().any(|name| screen[up].answers_to(name)))
}
