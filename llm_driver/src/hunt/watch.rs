//! Shows each step of one launch to the rules.

use std::collections::BTreeSet;

use llm_schema::{Action, Outcome, Screen, Status, Target, Text};

use crate::rules::{Remarks, Rules, Step, site};
use crate::{Error, Session};

/// One launch of an app, as the rules have seen it.
pub(crate) struct Watch<'a> {
    rules: &'a Rules,
    /// The actions that were carried out.
    pub path: Vec<Move>,
    pub last: Outcome,
    typed: BTreeSet<String>,
}

/// An action, with enough about its target to find the like of it once earlier steps are dropped.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Move {
    pub action: Action,
    aim: Option<Aim>,
}

#[derive(Debug, Clone, PartialEq)]
struct Aim {
    site: u64,
    name: String,
    /// Its place among the nodes that the same code built.
    place: usize,
}

impl<'a> Watch<'a> {
    /// Begins with the first look at an app.
    pub fn begin(rules: &'a Rules, first: Outcome) -> (Self, Remarks) {
        let watch = Self { rules, path: Vec::new(), last: first, typed: BTreeSet::new() };
        let step = Step {
            before: &Screen::default(),
            action: None,
            target: None,
            outcome: &watch.last,
            typed: &watch.typed,
        };
        let remarks = rules.apply(&step);
        (watch, remarks)
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.last.status, Status::Ended(_))
    }

    /// Carries out `action`, and watches.
    pub fn act(&mut self, session: &mut Session, action: &Action) -> Result<Remarks, Error> {
        Ok(self.see(action, session.act(&action.to_string())?))
    }

    /// Watches an action that somebody else has carried out.
    pub fn see(&mut self, action: &Action, outcome: Outcome) -> Remarks {
        let before = std::mem::replace(&mut self.last, outcome).screen;
        let target = action.target().and_then(|target| target.resolve(&before).ok());

        if let Action::Type(_, Text::Literal(text)) | Action::Append(_, Text::Literal(text)) =
            action
        {
            self.typed.insert(text.clone());
        }
        if matches!(self.last.status, Status::Done | Status::Ended(_)) {
            let is_by_id = matches!(action.target(), Some(Target::Id(_)));
            let aim = target.filter(|_| is_by_id).map(|index| Aim::at(&before, index));
            self.path.push(Move { action: action.clone(), aim });
        }

        self.rules.apply(&Step {
            before: &before,
            action: Some(action),
            target,
            outcome: &self.last,
            typed: &self.typed,
        })
    }
}

impl Aim {
    fn at(screen: &Screen, index: usize) -> Self {
        let node = &screen[index];
        let place = screen.nodes()[..index]
            .iter()
            .filter(|other| other.role == node.role && other.source == node.source);
        Self { site: site(node), name: node.name.clone(), place: place.count() }
    }
}

impl Move {
    /// The action as it applies to `screen`: on its own target, or else on one that the same code
    /// built, since an id may hold the text of a row that was never added or is now shorter.
    pub fn adapted(&self, screen: &Screen) -> Option<Action> {
        let (Some(Target::Id(id)), Some(aim)) = (self.action.target(), &self.aim) else {
            return Some(self.action.clone());
        };

        let node = screen.get(id).or_else(|| {
            let mut alike: Vec<_> =
                screen.nodes().iter().filter(|node| site(node) == aim.site).collect();
            if alike.iter().any(|node| node.name == aim.name) {
                alike.retain(|node| node.name == aim.name);
            }
            alike.get(aim.place).or(alike.last()).copied()
        });
        let node = node.filter(|node| node.is_reachable() && !node.disabled)?;

        let mut action = self.action.clone();
        *action.target_mut()? = Target::Id(node.id.clone());
        Some(action)
    }
}
