//! Tells a model of steps that were taken, and of what they showed, without saying anything twice.

use llm_schema::{Action, Change, Outcome, Screen, Status};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::prompts;
use crate::engine::{Class, Record};
use crate::fingerprint::{Fingerprint, outcome_kind};
use crate::text::clip;

/// How many new kinds of widget make a screen worth writing out. Fewer are told as changes.
const LEAST_NEW_WIDGETS: usize = 3;
/// If more widgets than this go as others come, the page has changed, and they are only counted.
const MOST_GONE: usize = 4;
// How many characters of each are told.
const LONGEST_SCREEN: usize = 3000;
const LONGEST_LINE: usize = 200;
const LONGEST_OUTCOME: usize = 800;

/// The number of a state that a model has been told of. A fresh app is 0.
pub type Mark = usize;

/// The step that leads to each mark, and the mark that it is taken at.
#[derive(Default)]
pub struct Marks {
    steps: Vec<(Mark, Action)>,
    numbers: FxHashMap<(Mark, String), Mark>,
}

/// The kinds of widget and of outcome that a model has been told of.
pub type Seen = FxHashSet<u64>;

/// What one prompt tells.
#[derive(Default)]
pub struct Story {
    pub passages: Vec<Passage>,
    marks: FxHashSet<Mark>,
    widgets: Seen,
}

/// Some steps in a row.
#[derive(Default, Serialize)]
pub struct Passage {
    /// What they were taken for, if the model has asked for them.
    heading: String,
    from: Mark,
    way: Vec<String>,
    /// The screen after them, unless their outcomes say enough.
    screen: String,
}

/// How much of a launch is worth telling.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The outcomes of a new kind, and that of the last step.
    News,
    /// Also those of this many of the last steps, and the last screen.
    Last(usize),
}

impl Marks {
    /// The steps from a fresh app to `mark`, if there is such a mark.
    pub fn way(&self, mut mark: Mark) -> Option<Vec<Action>> {
        let mut way = Vec::new();
        while let Some(index) = mark.checked_sub(1) {
            let (before, action) = self.steps.get(index)?;
            way.push(action.clone());
            mark = *before;
        }
        way.reverse();
        Some(way)
    }

    fn after(&mut self, mark: Mark, action: &Action) -> Mark {
        *self.numbers.entry((mark, action.to_string())).or_insert_with(|| {
            self.steps.push((mark, action.clone()));
            self.steps.len()
        })
    }
}

impl Story {
    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        let texts = self.passages.iter().flat_map(|part| part.way.iter().chain([&part.screen]));
        texts.map(String::len).sum()
    }

    /// Adds the `history` of a launch, and gives the mark at which it ends.
    pub fn tell(
        &mut self,
        heading: &str,
        history: &[Record],
        detail: Detail,
        (marks, seen): (&mut Marks, &mut Seen),
    ) -> Mark {
        let (mut mark, mut passage) =
            (0, Passage { heading: heading.into(), ..Passage::default() });
        let last_move = history.iter().rposition(moves).unwrap_or_default();

        for (index, record) in history.iter().enumerate() {
            let (screen, is_last) = (&record.outcome.screen, index + 1 == history.len());
            let widgets = Seen::from_iter(Fingerprint::of(screen).widgets());
            let lacks = |known: &Seen| widgets.difference(known).count() >= LEAST_NEW_WIDGETS;
            let shows_screen =
                lacks(seen) || is_last && (lacks(&self.widgets) || detail != Detail::News);

            let mut label = "then".to_owned();
            if let Some(action) = record.action.as_ref().filter(|_| moves(record)) {
                mark = marks.after(mark, action);
                label = format!("[{mark}]");
            }
            if moves(record) && !self.marks.insert(mark) && passage.way.is_empty() {
                passage.from = mark;
            } else if index > 0 && is_worth_a_line(record) {
                let is_new = seen.insert(outcome_kind(&record.outcome));
                let is_own =
                    matches!(detail, Detail::Last(steps) if index + steps >= history.len());
                let has_outcome = is_new || is_own || index >= last_move;
                let step = record.action.as_ref().map_or("it settled".into(), Action::to_string);
                let outcome = match has_outcome {
                    true => outcome(&history[index - 1].outcome, &record.outcome, shows_screen),
                    false => String::new(),
                };
                passage.way.push(format!("{label} {}{outcome}", clip(&step, LONGEST_LINE)));
            }

            if shows_screen {
                passage.screen = prompts::screen_within(screen, LONGEST_SCREEN);
                self.passages.push(passage);
                passage = Passage { from: mark, ..Passage::default() };
                self.widgets.extend(&widgets);
                seen.extend(widgets);
            }
        }
        self.passages.extend((!passage.way.is_empty()).then_some(passage));
        mark
    }
}

/// Whether `history` has a kind of outcome, or enough kinds of widget, that are not among those `seen`.
pub fn has_news(history: &[Record], seen: &Seen) -> bool {
    let new_widgets =
        |screen: &Screen| Fingerprint::of(screen).widgets().filter(|w| !seen.contains(w)).count();
    history.iter().filter(|record| moves(record)).any(|Record { outcome, .. }| {
        !outcome.changes.is_empty() && !seen.contains(&outcome_kind(outcome))
            || new_widgets(&outcome.screen) >= LEAST_NEW_WIDGETS
    })
}

/// Whether it is an action that was carried out, so that others can follow it.
fn moves(record: &Record) -> bool {
    matches!(record.class, Class::Done | Class::Quit)
        && record.action.as_ref().is_some_and(|action| !matches!(action, Action::Let(..)))
}

fn is_worth_a_line(record: &Record) -> bool {
    moves(record) || !record.class.is_ok() || !record.outcome.changes.is_empty()
}

/// The lines below a step. The app's messages are left out, as they tell of its source.
fn outcome(before: &Outcome, outcome: &Outcome, is_before_screen: bool) -> String {
    let mut lines = Vec::new();
    if outcome.status != Status::Done {
        lines.push(outcome.status.to_string());
    } else if outcome.changes.is_empty() {
        lines.push("nothing changed".into());
    }
    lines.extend(outcome.notes.iter().map(|note| format!("note: {note}")));
    let begun = outcome.busy.iter().filter(|work| !before.busy.contains(work));
    lines.extend(begun.map(|work| format!("still busy: {work}")));

    // Where a control has come or gone, a change of looks is only its echo.
    let has_effect = outcome.changes.iter().any(|change| change.is_effect());
    let changes = outcome.changes.iter().filter(|change| change.is_effect() || !has_effect);
    let (gone, rest): (Vec<_>, Vec<_>) =
        changes.partition(|change| matches!(change, Change::Removed(_)));
    let is_new_page =
        gone.len() > MOST_GONE && rest.iter().any(|change| matches!(change, Change::Added(_)));
    let mut changes = Vec::from_iter(rest.iter().map(ToString::to_string));
    match is_new_page {
        true => changes.push(format!("- {} widgets", gone.len())),
        false => changes.extend(gone.iter().map(ToString::to_string)),
    }
    if !is_before_screen || changes.iter().map(String::len).sum::<usize>() < LONGEST_LINE {
        lines.extend(changes);
    }

    let lines = lines.iter().flat_map(|text| text.lines());
    let text: String =
        lines.map(|line| format!("\n  {}", clip(line.trim(), LONGEST_LINE))).collect();
    clip(&text, LONGEST_OUTCOME)
}

#[cfg(test)]
mod tests {
    use llm_schema::{Node, Role};

    use super::*;

    /// A launch in which a click on each of `ids` adds a text to a screen with three buttons.
    fn history(ids: &[&str]) -> Vec<Record> {
        let screen = Screen::new(["A", "B", "C"].map(|name| Node::new(Role::Button, name)).into());
        let record = |id: Option<&&str>| {
            let mut outcome = Outcome::new("", Status::Done, screen.clone());
            outcome.changes.extend(id.map(|id| Change::Added(format!("text {id}"))));
            let action = id.map(|id| format!("click #{id}").parse().unwrap());
            Record { action, outcome, ..Record::default() }
        };
        [None].into_iter().chain(ids.iter().map(Some)).map(record).collect()
    }

    #[test]
    fn a_second_launch_is_told_from_where_it_parts_and_its_marks_lead_back_there() {
        let (mut story, mut marks, mut seen) = <(Story, Marks, Seen)>::default();
        for ids in [["a", "b"], ["a", "c"]] {
            story.tell("", &history(&ids), Detail::News, (&mut marks, &mut seen));
        }
        let [start, first, second] = &story.passages[..] else { panic!("{}", story.size()) };

        assert!(start.screen.contains("button \"C\"") && second.screen.is_empty());
        assert_eq!(first.way, ["[1] click #a\n  + text a", "[2] click #b\n  + text b"]);
        assert_eq!((second.from, &*second.way[0]), (1, "[3] click #c\n  + text c"));

        let way = marks.way(3).unwrap();
        assert_eq!(Vec::from_iter(way.iter().map(Action::to_string)), ["click #a", "click #c"]);
        assert_eq!(marks.way(4), None);
    }
}
