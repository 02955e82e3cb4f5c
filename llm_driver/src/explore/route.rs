//! The clicks that lead from the first screen to this one.

use llm_schema::{Action, Screen, Target};

use crate::relations::LONGEST_ROUTE;

/// Each click since the app was opened, with the screen that it was on. Detours are left out.
#[derive(Default)]
pub(super) struct Route {
    clicks: Vec<(Screen, Action)>,
    /// The ids of the last two widgets that were clicked, the newer one last.
    last: [String; 2],
}

impl Route {
    pub fn add(&mut self, before: &Screen, action: &Action) {
        if let Action::Click(Target::Id(id)) = action {
            self.last = [std::mem::take(&mut self.last[1]), id.clone()];
        }
        match action {
            Action::Reopen => *self = Self::default(),
            Action::Click(Target::Id(id)) => match self.place_of(id) {
                Some(place) => {
                    self.clicks.truncate(place + 1);
                    self.clicks[place].1 = action.clone();
                }
                None if self.clicks.len() <= LONGEST_ROUTE => {
                    self.clicks.push((before.clone(), action.clone()))
                }
                None => {}
            },
            _ => {}
        }
    }

    /// The clicks up to the first screen that had the widget with this `id`, if they are few.
    pub fn to(&self, id: &str) -> Option<Vec<Action>> {
        let clicks = &self.clicks[..self.place_of(id).unwrap_or(self.clicks.len())];
        (clicks.len() <= LONGEST_ROUTE)
            .then(|| clicks.iter().map(|(_, click)| click.clone()).collect())
    }

    /// The id of what was clicked before the last click.
    pub fn previous(&self) -> &str {
        &self.last[0]
    }

    fn place_of(&self, id: &str) -> Option<usize> {
        self.clicks
            .iter()
            .position(|(screen, _)| screen.get(id).is_some_and(|it| it.is_reachable()))
    }
}
