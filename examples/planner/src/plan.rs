//! The tasks, apart from how they are shown.

use std::fmt;

use crate::bugs::Bug;

pub struct Plan {
    pub tasks: Vec<Task>,
    last_id: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Id(u64);

#[derive(Debug, Clone)]
pub struct Task {
    pub id: Id,
    pub title: String,
    pub notes: String,
    pub priority: Priority,
    pub is_done: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Priority {
    High,
    Normal,
    Low,
}

impl Default for Plan {
    fn default() -> Self {
        let mut plan = Self { tasks: Vec::new(), last_id: 0 };
        plan.add("Book the venue", "Ask about step-free access.", Priority::Normal);
        plan.add("Send invitations", "Use last year's list.", Priority::Normal);
        plan.add("Sort old photos", "", Priority::Low);
        plan.add("Renew passport", "Bring two photos.", Priority::High);
        plan.tasks[0].is_done = true;
        plan
    }
}

impl Plan {
    pub fn add(&mut self, title: &str, notes: &str, priority: Priority) {
        self.last_id += 1;
        let (id, title, notes) = (Id(self.last_id), title.to_owned(), notes.to_owned());
        self.tasks.push(Task { id, title, notes, priority, is_done: false });
    }

    pub fn get(&self, id: Id) -> Option<&Task> {
        self.tasks.iter().find(|task| task.id == id)
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut Task> {
        self.tasks.iter_mut().find(|task| task.id == id)
    }

    pub fn duplicate(&mut self, original: &Task) {
        let mut number = 2;
        let title = loop {
            let title = format!("{} ({number})", original.title);
            if self.tasks.iter().all(|task| task.title != title) {
                break title;
            }
            if !Bug::EndlessCopy.is_on() {
                number += 1;
            }
        };

        if Bug::BlankTask.is_on() {
            self.add("Untitled", "", Priority::Normal);
        }
        self.add(&title, &original.notes, original.priority);
    }

    pub fn clear_finished(&mut self) {
        self.tasks.retain(|task| !task.is_done);
        if Bug::GreedyClear.is_on() {
            self.tasks.retain(|task| task.priority != Priority::Low);
        }
    }
}

impl Priority {
    pub const ALL: [Self; 3] = [Self::High, Self::Normal, Self::Low];
}

impl fmt::Display for Priority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::High => "High",
            Self::Normal => "Normal",
            Self::Low => "Low",
        })
    }
}
