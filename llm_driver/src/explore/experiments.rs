//! Plans the runs of steps that the relations compare, which random steps would hardly ever make.

use std::collections::VecDeque;
use std::hash::Hash;
use std::iter::repeat_n;
use std::num::NonZeroUsize;
use std::time::Duration;

use fastrand::Rng;
use llm_schema::{Action, Node, NoteKind, Outcome, Role, Screen, Target, Text, message};
use rustc_hash::FxHashMap;

use super::route::Route;
use super::{dialogs, values};
use crate::app::App;
use crate::engine::{Class, Record};
use crate::relations::{LONG_WAIT, busy_text, field_state, is_field, lost_rest, tabs_to_try};
use crate::rules::{TINY_WINDOW, hash, site, text_hash};

/// Long enough for a debounce or a short task.
const PAUSE: Action = Action::Wait(Duration::from_secs(5));
/// Long enough for a notice to go away.
const REST: Action = Action::Wait(Duration::from_secs(30));
/// How far into a launch results may be held, as its twin takes all those steps too.
const LATEST_HOLD: usize = 60;

pub(super) struct Experiments {
    plan: VecDeque<Intent>,
    /// How often each experiment has been made on each subject.
    tries: FxHashMap<u64, u32>,
    route: Route,
    random: Rng,
    /// How many steps the launch has taken.
    steps: usize,
    can_reopen: bool,
    /// Whether waiting costs no real time.
    can_wait: bool,
    can_resize: bool,
    is_audit: bool,
    /// Whether any value has been seen to outlast a `reopen`.
    keeps_values: bool,
}

#[derive(Clone)]
pub(super) enum Intent {
    Act(Action),
    /// Take a step as if there were no experiment.
    Roam,
    /// Type a likely value into each of the first few empty inputs.
    Fill,
    EndLaunch,
    /// Goes on from the first of two trips, by whether `field` has kept what `edit` set.
    SecondTrip {
        field: Box<Node>,
        edit: Action,
        route: Vec<Action>,
    },
    /// Roams if the window has a least size, and then makes it this size again.
    Restore(Action),
}

impl Experiments {
    pub fn new(app: &App, random: Rng, is_audit: bool) -> Self {
        Self {
            plan: VecDeque::new(),
            tries: FxHashMap::default(),
            route: Route::default(),
            random,
            steps: 0,
            can_reopen: app.can_replay(),
            can_wait: !app.launch.window && !app.launch.real_clock,
            can_resize: true,
            is_audit,
            keeps_values: false,
        }
    }

    /// Starts a launch. In some that `may_hold`, the app is used before what it loads has arrived.
    pub fn begin(&mut self, first: &Outcome, may_hold: bool) {
        (self.route, self.steps) = Default::default();
        self.plan.clear();

        let has_tasks = !first.messages.is_empty() || !first.busy.is_empty();
        if has_tasks
            && may_hold
            && self.can_hold()
            && self.random.u8(..4) > 0
            && self.is_due("start", 8)
        {
            self.act([Action::Hold, Action::Reopen, PAUSE]);
            self.plan.extend(repeat_n(Intent::Roam, self.random.usize(..=2)));
            self.plan.push_back(Intent::Fill);
            self.release();
        }
    }

    pub fn is_under_way(&self) -> bool {
        !self.plan.is_empty()
    }

    /// What to do on `screen`, whose hash is `place`. New experiments start only if it `is_free`.
    pub fn next(&mut self, screen: &Screen, place: u64, is_free: bool) -> Intent {
        let file_dialog = screen.nodes().last().filter(|node| node.id == "file-dialog");
        let is_answering = matches!(self.plan.front(), Some(Intent::Act(Action::Choose(_))));
        if let Some(dialog) = file_dialog.filter(|_| !is_answering) {
            for action in dialogs::answer(dialog, &mut self.random).into_iter().rev() {
                self.plan.push_front(Intent::Act(action));
            }
        } else if is_free && self.plan.is_empty() {
            self.try_screen(screen, place);
        }

        match self.plan.pop_front().unwrap_or(Intent::Roam) {
            Intent::SecondTrip { field, edit, route } => {
                match screen.get(&field.id).map(|now| field_state(now) == field_state(&field)) {
                    Some(true) => {
                        self.keeps_values = true;
                        self.act([Action::Reopen, Action::Reopen].into_iter().chain(route));
                    }
                    Some(false) => self.act([edit, PAUSE, Action::Reopen].into_iter().chain(route)),
                    None => {}
                }
            }
            Intent::Fill => {
                for input in Vec::from_iter(empty_inputs(screen).take(4)).into_iter().rev() {
                    let index = screen.nodes().element_offset(input).unwrap_or_default();
                    let text = values::plausible(screen, index, &mut self.random);
                    self.plan.push_front(Intent::Act(Action::Type(id(input), text.into())));
                }
            }
            Intent::Restore(resize) => {
                let has_least_size = window(screen).is_some_and(|(w, h)| w.min(h) > TINY_WINDOW);
                let stays = has_least_size && self.random.u8(..4) == 0;
                self.plan.extend(repeat_n(Intent::Roam, if stays { 12 } else { 0 }));
                self.act([resize]);
            }
            intent => return intent,
        }
        self.next(screen, place, false)
    }

    /// Learns from a step that was taken on the screen `before`, and plans what follows from it.
    pub fn learn(&mut self, before: &Screen, record: &Record, was_planned: bool, is_free: bool) {
        let Record { action: Some(action), outcome, class, .. } = record else { return };
        self.steps += 1;
        if *class != Class::Done {
            self.can_resize &= !matches!(action, Action::Resize(..)) || window(before).is_none();
            // A launch that holds results back must still end.
            self.plan.retain(|intent| !was_planned || matches!(intent, Intent::EndLaunch));
            return;
        }
        self.route.add(before, action);
        if was_planned || self.is_under_way() {
            return;
        }

        let node = action.target().and_then(|it| it.resolve(before).ok()).map(|it| &before[it]);
        let rest = node.and_then(|node| lost_rest(action, node, &outcome.screen));
        match node {
            Some(node)
                if let Some(rest) = rest
                    && self.is_due(("append", site(node)), 4) =>
            {
                self.act([Action::Append(id(node), rest.into())]);
            }
            _ if self.seems_busy(before, outcome) => self.act([REST, Action::Wait(LONG_WAIT)]),
            Some(node) if is_free => self.try_control(node, action, before, outcome),
            _ => {}
        }
    }

    fn try_screen(&mut self, screen: &Screen, place: u64) {
        if self.steps == 0
            && self.can_wait
            && busy_text(screen).is_some()
            && self.is_due("loading", 2)
        {
            self.act([REST, Action::Wait(LONG_WAIT)]);
        } else if self.is_audit && tabs_to_try(screen) > 0 && self.is_due(("tab", place), 1) {
            let tab = Action::Press("tab".parse().expect("it is a key"));
            self.act(repeat_n(tab, tabs_to_try(screen)));
        } else if let Some(input) =
            empty_inputs(screen).find(|it| self.is_due(("erase", site(it), &it.name), 1))
        {
            self.act(["1", ""].map(|text| Action::Type(id(input), text.into())));
        } else if let Some((width, height)) =
            window(screen).filter(|_| self.can_resize && self.steps > 1)
            && (self.is_due(("resize", place), 1) && self.is_due("resize", 50)
                || self.random.u8(..200) == 0)
        {
            self.act([Action::Resize(TINY_WINDOW, TINY_WINDOW)]);
            self.plan.push_back(Intent::Restore(Action::Resize(width, height)));
        }
    }

    /// Picks an experiment with `node`, on which `action` has just been taken.
    fn try_control(&mut self, node: &Node, action: &Action, before: &Screen, outcome: &Outcome) {
        let now = outcome.screen.get(&node.id);
        let changed = now.filter(|now| is_field(node) && field_state(now) != field_state(node));
        let subject = (site(node), text_hash(&node.name));

        if self.can_hold()
            && has_result(outcome)
            && self.steps <= LATEST_HOLD
            && self.random.bool()
            && self.is_due(("hold", site(node)), 3)
            && self.is_due("hold", 12)
        {
            self.hold(node, action, &outcome.screen);
        } else if let Some(field) = changed
            && let Some(route) = self.route.to(&node.id).filter(|_| self.can_reopen && self.random.bool())
            && self.is_due(("reopen", subject), 1)
            // Each trip starts the app again, so an app that keeps nothing gets few.
            && self.is_due(("reopen", outcome.has_unseen_effect), if self.keeps_values { 10 } else { 2 })
        {
            self.act([Action::Reopen].into_iter().chain(route.clone()));
            self.plan.push_back(Intent::SecondTrip {
                field: field.clone().into(),
                edit: action.clone(),
                route,
            });
        } else if let Some(cancel) =
            cancel_button(&outcome.screen).filter(|_| cancel_button(before).is_none())
            && self.is_due(("cancel", site(node)), 2)
        {
            self.plan.push_back(Intent::Fill);
            self.act([Action::Click(id(cancel))]);
        } else if changed.is_some() && self.random.bool() && self.is_due(("back", subject), 3) {
            self.act(restore(node));
        } else if let Some(tab) =
            self.last_tab(before, outcome).filter(|_| node.role == Role::Button)
            && tab.id != node.id
            && self.is_due(("return", subject, &tab.id), 1)
        {
            self.act([id(tab), id(node), id(tab)].map(Action::Click));
        }
    }

    /// The button that was clicked last before this step, if it is still there on another page.
    fn last_tab<'a>(&self, before: &'a Screen, outcome: &Outcome) -> Option<&'a Node> {
        let is_tab =
            |node: &&Node| node.role == Role::Button && outcome.screen.get(&node.id).is_some();
        let selected = || before.nodes().iter().filter(is_tab).find(|it| it.checked == Some(true));
        let clicked = before.get(self.route.previous()).filter(is_tab);
        clicked.or_else(selected).filter(|_| outcome.changes.len() > 2)
    }

    /// Lets the result of what `node` starts arrive after that of a second use, or after other steps.
    fn hold(&mut self, node: &Node, action: &Action, screen: &Screen) {
        self.act([PAUSE, Action::Hold]);
        match two_uses(node, screen, &mut self.random).filter(|_| self.random.u8(..3) > 0) {
            Some([first, second]) => {
                self.act([
                    first,
                    PAUSE,
                    second,
                    PAUSE,
                    Action::Release(NonZeroUsize::new(2)),
                    PAUSE,
                ]);
            }
            None => {
                self.act([action.clone(), PAUSE]);
                self.plan.extend(repeat_n(Intent::Roam, self.random.usize(1..=3)));
            }
        }
        self.release();
    }

    fn release(&mut self) {
        self.act([PAUSE, Action::Release(None), REST]);
        self.plan.push_back(Intent::EndLaunch);
    }

    /// Whether the step has brought a text such as "Saving…", or has disabled every control.
    fn seems_busy(&mut self, before: &Screen, outcome: &Outcome) -> bool {
        let screen = &outcome.screen;
        if !self.can_wait || !outcome.has_unseen_effect {
            return false;
        }
        match busy_text(screen).filter(|_| busy_text(before).is_none()) {
            Some(index) => self.is_due(("busy", text_hash(&screen[index].name)), 12),
            None => {
                screen.nodes().iter().all(|it| it.disabled || !it.role.is_control())
                    && self.is_due("locked", 6)
            }
        }
    }

    fn can_hold(&self) -> bool {
        self.can_reopen && self.can_wait
    }

    /// Counts a try of `experiment`, and tells whether it is one of the first `most`.
    fn is_due(&mut self, experiment: impl Hash, most: u32) -> bool {
        let tries = self.tries.entry(hash(experiment)).or_default();
        *tries += 1;
        *tries <= most
    }

    fn act(&mut self, actions: impl IntoIterator<Item = Action>) {
        self.plan.extend(actions.into_iter().map(Intent::Act));
    }
}

/// Whether the step has started a task that has, or will have, a message for the app.
fn has_result(outcome: &Outcome) -> bool {
    let mut kinds = outcome.messages.iter().map(|it| message::kind(it));
    let first = kinds.next();
    outcome.has_unseen_effect
        && (kinds.any(|kind| Some(kind) != first)
            || outcome.busy.iter().any(|it| it.kind == NoteKind::Task))
}

/// Two ways to use `node`, or its like in other rows, each of which sends one message.
fn two_uses(node: &Node, screen: &Screen, random: &mut Rng) -> Option<[Action; 2]> {
    let node = screen.get(&node.id)?;
    match node.role {
        Role::Textbox => {
            let keys = [["a", "o"], ["e", "m"], ["1", "2"]][random.usize(..3)];
            Some(keys.map(|key| Action::Type(id(node), key.into())))
        }
        Role::Select => {
            let mut others = node
                .options
                .iter()
                .filter(|it| Some(*it) != node.value.as_ref())
                .chain(&node.value);
            Some([others.next()?, others.next()?].map(|it| Action::Select(id(node), it.into())))
        }
        _ => {
            let mut rows =
                screen.nodes().iter().filter(|it| site(it) == site(node) && it.is_reachable());
            Some([rows.next()?, rows.next_back()?].map(|row| Action::Click(id(row))))
        }
    }
}

/// The action that gives a field the value that `node` shows.
fn restore(node: &Node) -> Option<Action> {
    let value = || node.value.as_deref().map(Text::from);
    match (node.role, node.checked) {
        (Role::Radio, _) => None,
        (_, Some(true)) => Some(Action::Check(id(node))),
        (_, Some(false)) => Some(Action::Uncheck(id(node))),
        (Role::Textbox, _) => Some(Action::Type(id(node), value()?)),
        (Role::Select, _) => Some(Action::Select(id(node), value()?)),
        _ => Some(Action::Set(id(node), node.value.as_ref()?.parse().ok()?)),
    }
}

fn cancel_button(screen: &Screen) -> Option<&Node> {
    let is_cancel = |it: &&Node| it.role == Role::Button && it.name.eq_ignore_ascii_case("cancel");
    screen.nodes().iter().filter(is_cancel).find(|it| it.is_reachable())
}

fn empty_inputs(screen: &Screen) -> impl Iterator<Item = &Node> {
    let is_empty = |node: &&Node| node.role == Role::Textbox && node.value.as_deref() == Some("");
    screen
        .nodes()
        .iter()
        .filter(is_empty)
        .filter(|it| is_field(it) && it.is_reachable() && !it.disabled)
}

fn id(node: &Node) -> Target {
    Target::Id(node.id.clone())
}

/// The size of the window that has the focus, unless one of the system's dialogs is open.
fn window(screen: &Screen) -> Option<(u32, u32)> {
    let mut roots = screen.nodes().iter().filter(|node| node.depth == 0);
    let window = roots.clone().find(|node| node.focused)?;
    roots
        .all(|it| it.role == Role::Window)
        .then_some((window.bounds.width as u32, window.bounds.height as u32))
}
