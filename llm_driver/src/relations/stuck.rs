//! The app says that it is busy, or keeps its controls disabled, with no work left.

use std::time::Duration;

use llm_schema::{Action, Node, Role, Screen};

use super::difference::texts;
use super::{Kind, Moment, Suspicion};
use crate::rules::{describe, starts_with_any};

/// How long the app gets to move on.
pub const LONG_WAIT: Duration = Duration::from_secs(120);

/// Words in -ing that promise no end.
const LASTING: [&str; 14] = [
    "anything",
    "awaiting",
    "coming",
    "everything",
    "listening",
    "monitoring",
    "nothing",
    "pending",
    "playing",
    "recording",
    "running",
    "something",
    "waiting",
    "watching",
];

pub(super) fn check(past: &[Moment]) -> Option<Suspicion> {
    let last = past.last()?;
    if !matches!(last.action, Some(Action::Wait(time)) if time >= LONG_WAIT)
        || !last.busy.is_empty()
    {
        return None;
    }
    let (earlier, since) = past.split_at(past.iter().rposition(|it| !it.is_wait())?);
    let (start, before) = (&since[0], earlier.last());

    // A timer that was not running before may be the work. So may what the sandbox has blocked.
    let is_usual = |tick: &String| earlier.iter().any(|it| it.ticks.contains(tick));
    if !start.has_started_work
        || !last.ticks.iter().all(is_usual)
        || since.iter().any(|it| it.is_blocked)
    {
        return None;
    }

    let is_start = matches!(start.action, None | Some(Action::Reopen));
    let is_new = |node: &Node| {
        is_start
            || before.is_some_and(|it| it.screen.nodes().iter().all(|old| old.name != node.name))
    };
    let report = |node, title| last.report(Kind::Stuck, node, title, before.unwrap_or(start));

    if let Some(index) = busy_text(&last.screen) {
        let node = &last.screen[index];
        // In a log, the line that says how it ended comes next.
        let next = last.screen.next_sibling(index).map(|next| &last.screen[next]);
        let is_logged = next.is_some_and(|it| it.role == Role::Text && is_new(it));
        let is_still = texts(&past[past.len() - 2].screen) == texts(&last.screen);
        let title = format!("{} stays, although no work is left", describe(node));
        return (is_new(node) && !is_logged && (is_still || last.ticks.is_empty()))
            .then(|| report(node, title));
    }

    // An app that is done for good says so when its work ends.
    let control = start.target.as_ref().and_then(|it| last.screen.get(&it.id))?;
    let is_locked = last.screen.nodes().iter().all(|it| it.disabled || !it.role.is_control());
    let title =
        format!("every control stays disabled after {}, with no work left", describe(control));
    (is_locked && !start.busy.is_empty() && start.screen.reads_as(&last.screen))
        .then(|| report(control, title))
}

/// The index of a text such as "Loading…" or "Please wait".
pub fn busy_text(screen: &Screen) -> Option<usize> {
    let is_busy = |node: &Node| {
        let is_label = node.role == Role::Text || node.role == Role::Button && node.disabled;
        is_label && node.name.len() <= 60 && node.is_reachable() && says_busy(node.name.trim())
    };
    screen.nodes().iter().position(is_busy)
}

fn says_busy(text: &str) -> bool {
    // A status may have a caption, as in "Status: Connecting…".
    let text = text.rsplit(": ").next().unwrap_or(text);
    let first = text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    let is_ongoing = first.is_some_and(|it| it.len() > 5 && it.ends_with("ing"));

    is_ongoing && (text.ends_with('…') || text.ends_with("...")) && !starts_with_any(text, &LASTING)
        || text.get(..11).is_some_and(|start| start.eq_ignore_ascii_case("please wait"))
}
