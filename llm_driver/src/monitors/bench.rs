//! Tries a monitor on an app that is a plain function of the actions so far.

use std::cell::RefCell;

use llm_schema::{
    Action, DrawnText, Node, Note, NoteKind, Outcome, Rect, Role, Screen, Source, Status,
};

use crate::error::Result;
use crate::fingerprint::hash;
use crate::monitor::{
    Judgement, Lab, Moment, Monitor, Recurrence, Replay, Sighting, Sightings, Transition, Way,
};
use crate::record::{Record, Step, target_index};

pub const WINDOW: Rect = Rect { x: 0.0, y: 0.0, width: 400.0, height: 300.0 };

type App<'a> = dyn Fn(&[Action]) -> Outcome + 'a;

pub struct Bench<'a> {
    monitor: fn() -> Box<dyn Monitor>,
    app: Box<App<'a>>,
    /// What the app's program and its source hold.
    pub literals: &'a str,
    /// What the app's files hold.
    pub saved: &'a str,
    /// What the monitor has cleared in any launch.
    cleared: RefCell<Vec<u64>>,
}

impl<'a> Bench<'a> {
    pub fn new<M: Monitor + Default + 'static>(app: impl Fn(&[Action]) -> Outcome + 'a) -> Self {
        let monitor = || Box::<M>::default() as _;
        Self { monitor, app: Box::new(app), literals: "", saved: "", cleared: RefCell::default() }
    }

    /// An app that always shows `widgets`.
    pub fn showing<M: Monitor + Default + 'static>(widgets: impl Into<Vec<Node>>) -> Self {
        let widgets = widgets.into();
        Self::new::<M>(move |_| shows(widgets.clone()))
    }

    /// What the monitor reports after the last of `steps`, which are parted by `; `.
    pub fn sighting(&self, steps: &str) -> Option<Sighting> {
        self.play(&parse(steps)).1.all.into_iter().next()
    }

    /// What that amounts to, given all that the monitor has seen on this bench.
    pub fn judge(&self, steps: &str) -> Option<Judgement> {
        let (actions, sighting) = (parse(steps), self.sighting(steps)?);
        if self.cleared.borrow().contains(&sighting.key) {
            return Some(Judgement::Cleared);
        }
        let way =
            Way { steps: actions.iter().cloned().map(Step::of).collect(), length: actions.len() };
        let recurrence = Recurrence {
            sighting: &sighting,
            steps: &actions,
            outcome: &(self.app)(&actions),
            ways: &[way],
            may_try_controls: true,
            lab: self,
        };
        Some((self.monitor)().confirm(&recurrence).unwrap())
    }

    fn play(&self, actions: &[Action]) -> (Vec<Moment>, Sightings) {
        let steps: Vec<Step> = actions.iter().cloned().map(Step::of).collect();
        let (mut monitor, mut before) = ((self.monitor)(), Screen::default());
        let (mut past, mut found) = (Vec::new(), Sightings::default());

        for count in 0..=actions.len() {
            let (action, outcome) = (actions[..count].last(), (self.app)(&actions[..count]));
            let record = Record { action: action.cloned(), outcome, ..Record::default() };
            let outcome = &record.outcome;
            past.push(Moment::new(count, &record, &before));

            found = Sightings::default();
            let step = Transition {
                before: &before,
                action,
                target: action.and_then(|action| target_index(action, &before)),
                outcome,
                steps: &steps[..count],
                past: &past,
                indices: &Transition::news(&before, action, outcome),
                evaluate: &|check| check.evaluate(&outcome.screen),
                has_saved: &|text| self.saved.contains(text),
                delivery: &|_| crate::monitor::Delivery::Never,
                lab: self,
            };
            monitor.observe(&step, &mut found);
            self.cleared.borrow_mut().append(&mut found.cleared);
            before = outcome.screen.clone();
        }
        (past, found)
    }
}

impl Lab for Bench<'_> {
    fn replay(&self, steps: &[Action]) -> Result<Replay> {
        let (moments, found) = self.play(steps);
        let faulty = found.all.into_iter().filter_map(|sighting| Some(*sighting.node?)).collect();
        Ok(Replay { moments, is_through: true, faulty })
    }

    fn source(&self, _: &Source) -> Option<String> {
        Some(self.literals.into())
    }

    fn has_literal(&self, text: &str) -> Option<bool> {
        Some(self.literals.contains(text))
    }
}

fn parse(steps: &str) -> Vec<Action> {
    steps.split_terminator("; ").map(|step| step.parse().unwrap()).collect()
}

/// How many of `actions` are written as `step`.
pub fn count(actions: &[Action], step: &str) -> usize {
    actions.iter().filter(|action| action.to_string() == step).count()
}

/// What the input with this `id` holds after `actions`, in an app that takes all that is typed.
pub fn typed(actions: &[Action], id: &str) -> String {
    let own = actions.iter().filter(|action| {
        action.target().is_some_and(|target| target.to_string() == format!("#{id}"))
    });
    own.fold(String::new(), |held, action| match action {
        Action::Type(_, text) => text.shown(),
        Action::Append(_, text) => held + &text.shown(),
        _ => held,
    })
}

/// A widget of the window, drawn whole and legibly, and built by a line of its own. A control's id
/// is its name in lower case.
pub fn widget(role: Role, name: &str, change: impl FnOnce(&mut Node)) -> Node {
    let bounds = Rect { x: 0.0, y: 0.0, width: 100.0, height: 20.0 };
    let mut drawn = DrawnText::default();
    (drawn.bounds, drawn.drawn) = (bounds, bounds);
    (drawn.size, drawn.opacity, drawn.contrast) = (16.0, 1.0, Some(21.0));

    let mut node = Node::new(role, name);
    (node.depth, node.bounds, node.drawn_text) = (1, bounds, vec![drawn]);
    node.source = Some(Source::new("view.rs", hash(name) as u32));
    if role.is_control() {
        node.id = name.to_lowercase();
    }
    change(&mut node);
    node
}

pub fn text(name: &str) -> Node {
    widget(Role::Text, name, |_| {})
}

/// A text that one line of code builds for each row of a list.
pub fn row(name: &str) -> Node {
    widget(Role::Text, name, |node| node.source = Some(Source::new("list.rs", 1)))
}

pub fn button(name: &str) -> Node {
    widget(Role::Button, name, |_| {})
}

pub fn input(name: &str, value: &str) -> Node {
    widget(Role::Textbox, name, |node| node.value = Some(value.into()))
}

/// The outcome of a step after which the window shows `widgets`.
pub fn shows(widgets: impl IntoIterator<Item = Node>) -> Outcome {
    let mut window = Node::new(Role::Window, "App");
    (window.bounds, window.focused) = (WINDOW, true);
    Outcome::new("", Status::Done, Screen::new([window].into_iter().chain(widgets).collect()))
}

/// The same outcome, with a task under way if the app `is_busy`.
pub fn busy_if(is_busy: bool, mut outcome: Outcome) -> Outcome {
    outcome.busy.extend(is_busy.then(|| Note::new(NoteKind::Task, "a task")));
    outcome
}
