//! Finds a check that something is absent which has held only by accident.

use llm_schema::{Action, Check, Evaluation, NoteKind, Screen, Target};
use rustc_hash::FxHashSet;

use crate::expression;
use crate::record::{Class, Record};

/// The ids that a run has shown. One that is misspelt, or has been renamed, is absent whatever the
/// app does.
#[derive(Default)]
pub(super) struct KnownIds(FxHashSet<String>);

/// The checks for something absent that have held before the app's timers could answer the action
/// before them. A `wait` shows that the author has thought of time, and lets them stand.
#[derive(Default)]
pub(super) struct EarlyChecks {
    checks: Vec<Check>,
    has_waited: bool,
    is_task_pending: bool,
}

impl KnownIds {
    pub fn see(&mut self, screen: &Screen, before: &Screen) {
        let known = if self.0.is_empty() { &Screen::default() } else { before };
        for id in screen.unshared(known).map(|index| &screen[index].id) {
            if !self.0.contains(id) {
                self.0.insert(id.clone());
            }
        }
    }

    /// Why one of the checks that have `held` proves nothing, if one names an unknown id.
    pub fn doubt(&self, held: &[Check]) -> Option<String> {
        held.iter().find_map(|check| {
            let parts = check.target().filter(|_| check.is_negative()).map(Target::parts);
            let ids = parts.into_iter().flatten().filter_map(|part| match part {
                Target::Id(id) => Some(id.clone()),
                _ => None,
            });
            let id = ids.chain(expression::ids(check)).find(|id| !self.has(id))?;
            Some(format!(
                "`expect {check}` cannot fail, as no screen of this run had #{id}; correct the id, \
                 or check for the widget's name or text"
            ))
        })
    }

    /// Whether the app could show `id`: it has, or it has shown that kind of control and that row.
    fn has(&self, id: &str) -> bool {
        let has_parts = |(hyphen, _)| {
            let (kind, row) = (&id[..=hyphen], &id[hyphen..]);
            self.0.iter().any(|known| known.starts_with(kind))
                && self.0.iter().any(|known| known.ends_with(row))
        };
        self.0.contains(id)
            || ["dialog", "menu"].contains(&id)
            || id.match_indices('-').any(has_parts)
    }
}

impl EarlyChecks {
    pub fn see(&mut self, Record { action, outcome, class, .. }: &Record) {
        match action.as_ref().map(Action::base) {
            Some(Action::Expect(check)) if *class == Class::Held => {
                let is_early =
                    check.is_negative() && !matches!(check, Check::World(..)) && !self.has_waited;
                self.checks.extend(is_early.then(|| check.clone()));
            }
            Some(Action::Wait(_)) => *self = Self { has_waited: true, ..Self::default() },
            Some(action) if !action.is_passive() && !action.is_ending() => {
                // What comes later may be this action's doing, unless an earlier task is still out.
                self.checks.retain(|_| self.is_task_pending);
                self.has_waited = false;
            }
            _ => {}
        }
        self.is_task_pending = outcome.busy.iter().any(|note| note.kind == NoteKind::Task);
    }

    /// Why the run cannot pass, if one of the checks holds `before` the timers and not `after` them.
    pub fn doubt(&self, before: &Screen, after: &Screen) -> Option<String> {
        self.checks.iter().filter(|check| check.evaluate(before).holds()).find_map(|check| {
            let Evaluation::Fails(why) = check.evaluate(after) else { return None };
            Some(format!(
                "`expect {check}` held only because a timer had yet to fire, after which {why}; \
                 put a `wait` before it for as long as it must hold"
            ))
        })
    }
}
