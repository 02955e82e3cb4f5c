//! The app says that it is busy, or keeps its controls disabled, with no work left.
//!
//! Only its words tell that a text is about work, so this is a lead. It is a proof once the app has
//! shown what the text means: it was there while a task ran, and the task's result took it away. It
//! is one too if the text has locked the user out, so that no control can be used and Escape does nothing.

use std::time::Duration;

use llm_schema::{Action, Node, NoteKind, Role, Screen, lexicon};
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::fingerprint::{site, text_hash};
use crate::monitor::difference::texts;
use crate::monitor::widget::describe;
use crate::monitor::{
    About, Cue, Halt, Judgement, Moment, Monitor, Needs, Probe, REST, Recurrence, Sighting,
    Sightings, Transition, Use,
};

/// How long the app gets to move on.
const LONG_WAIT: Duration = Duration::from_secs(120);
/// A longer text, in characters, is a message and no status.
const LONGEST_STATUS: usize = 60;

#[derive(Default)]
pub struct Stuck {
    /// The texts that the result of a task has taken away.
    transient: FxHashSet<u64>,
}

impl Monitor for Stuck {
    fn about() -> About {
        let needs = Needs { virtual_clock: true, ..Needs::NOTHING };
        About { needs, ..About::relation("The app moves on once its work has ended.") }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        if let [.., earlier, last] = step.past
            && last.is_wait()
            && has_task(earlier)
        {
            let gone = statuses(&earlier.screen)
                .filter(|&index| !has_name(&last.screen, &earlier.screen[index]));
            self.transient.extend(gone.map(|index| text_hash(&earlier.screen[index].name)));
        }
        found.add(self.check(step));
    }

    /// Waits long, wherever work has begun that the app tells of.
    fn provoke(&mut self, cue: Cue<'_>, probe: &mut Probe<'_>) -> Result<(), Halt> {
        let screen = probe.screen();
        let is_due = match cue {
            Cue::Start => statuses(&screen).next().is_some() && probe.is_due("loading", 2),
            Cue::Used(Use { before, outcome, .. }) if outcome.has_unseen_effect => {
                match statuses(&screen).find(|&index| !has_name(before, &screen[index])) {
                    Some(index) => probe.is_due(("busy", text_hash(&screen[index].name)), 12),
                    None => is_locked(&screen) && probe.is_due("locked", 6),
                }
            }
            _ => false,
        };
        if is_due { probe.take([REST, Action::Wait(LONG_WAIT)]) } else { Ok(()) }
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        let escape = Action::Press("escape".parse().expect("it is a key"));
        let has_way_out = is_locked(&recurrence.outcome.screen)
            && !is_locked(recurrence.replay_with(&[escape])?.screen());
        Ok(if has_way_out { Judgement::Lead } else { recurrence.as_seen() })
    }
}

impl Stuck {
    fn check(&self, step: &Transition<'_>) -> Option<Sighting> {
        let [.., previous, last] = step.past else { return None };
        // A spinner is no work.
        let is_idle = last.busy.iter().all(|kind| *kind == NoteKind::Animation);
        if !matches!(last.action, Some(Action::Wait(time)) if time >= LONG_WAIT) || !is_idle {
            return None;
        }
        let (earlier, since) =
            step.past.split_at(step.past.iter().rposition(|moment| !moment.is_wait())?);
        let start = &since[0];
        let before = earlier.last().filter(|_| start.action != Some(Action::Reopen));

        // A timer that was not running before may be the work, if it has anything to show.
        let is_usual = |tick: &String| earlier.iter().any(|moment| moment.ticks.contains(tick));
        let has_new_timer = !last.ticks.iter().all(is_usual);
        let is_moving = has_new_timer && texts(&previous.screen) != texts(&last.screen);
        if !start.has_started_work || is_moving || since.iter().any(|moment| moment.is_blocked) {
            return None;
        }

        let screen = &last.screen;
        let is_unchanged = has_task(start) && start.screen.reads_as(screen);
        let report = |node, title| step.differs(before.unwrap_or(start), node, title);
        let is_new = |node: &Node| before.is_none_or(|before| !has_name(&before.screen, node));
        // In a log, the line that says how the work ended comes next.
        let is_logged = |index| {
            let next = screen.next_sibling(index).map(|next| &screen[next]);
            !is_unchanged && next.is_some_and(|next| next.role == Role::Text && is_new(next))
        };

        for node in statuses(screen).filter(|&index| !is_logged(index)).map(|index| &screen[index])
        {
            let is_known = is_unchanged && self.transient.contains(&text_hash(&node.name));
            let is_dead_end = has_task(start) && is_locked(screen);
            let is_proven = (is_known || is_dead_end) && !has_new_timer && trails_off(&node.name);
            if is_new(node) && (is_proven || !lexicon::LASTING.has(&node.name)) {
                let title = format!("{} stays, although no work is left", describe(node));
                return Some(report(node, title).lead_if(!is_proven));
            }
        }

        let control = screen.get(&start.target.as_ref()?.id)?;
        let title =
            format!("every control stays disabled after {}, with no work left", describe(control));
        (is_unchanged && is_locked(screen)).then(|| report(control, title).lead())
    }
}

fn has_task(moment: &Moment) -> bool {
    moment.busy.contains(&NoteKind::Task)
}

fn has_name(screen: &Screen, node: &Node) -> bool {
    screen.nodes().iter().any(|other| other.name == node.name)
}

fn is_locked(screen: &Screen) -> bool {
    screen.nodes().iter().all(|node| node.disabled || node.covered || !node.role.is_control())
}

/// The indices of the texts that seem to tell of work, such as "Loading…".
fn statuses(screen: &Screen) -> impl Iterator<Item = usize> {
    // The rows of a list may all be cut short with an ellipsis.
    let is_one_of_many = |index: usize| {
        let is_alike =
            |other: &&Node| site(other) == site(&screen[index]) && trails_off(&other.name);
        screen.nodes().iter().filter(is_alike).nth(1).is_some()
    };
    (0..screen.nodes().len()).filter(move |&index| {
        let node = &screen[index];
        (node.role == Role::Text || node.role == Role::Button && node.disabled)
            && (trails_off(&node.name) || node.name.starts_with(lexicon::PLEASE_WAIT))
            && node.is_reachable()
            && node.name.chars().count() <= LONGEST_STATUS
            && !is_one_of_many(index)
    })
}

fn trails_off(text: &str) -> bool {
    let text = text.trim_end();
    text.ends_with('…') || text.ends_with("...")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Judgement::{Lead, Proof};
    use crate::monitors::bench::{Bench, busy_if, button, count, row, shows, widget};

    /// An app that shows `busy` at each click, and `ends` as each load does once time has passed.
    fn judge(busy: &[&str], ends: &[&[&str]], tick: Option<&str>) -> Option<Judgement> {
        let bench = Bench::new::<Stuck>(|actions| {
            let is_loading = matches!(actions.last(), Some(Action::Click(_)));
            let lines = match actions.len() {
                0 => &[],
                _ if is_loading => busy,
                count => ends[count / 2 - 1],
            };
            let mut outcome =
                shows([button("Load")].into_iter().chain(lines.iter().copied().map(row)));
            outcome.messages.extend(tick.map(String::from));
            busy_if(is_loading, outcome)
        });
        bench.judge(&vec!["click #load; wait 120s"; ends.len()].join("; "))
    }

    #[test]
    fn a_status_that_stays_is_a_lead_in_any_language_and_beside_other_lines() {
        for busy in [&["Loading…"][..], &["Wird geladen..."], &["Loading…", "This takes a moment"]]
        {
            assert_eq!(judge(busy, &[busy], None), Some(Lead), "{busy:?}");
        }
    }

    #[test]
    fn a_tick_that_shows_nothing_does_not_hide_it() {
        assert_eq!(judge(&["Syncing…"], &[&["Syncing…"]], Some("Tick")), Some(Lead));
    }

    #[test]
    fn it_is_proven_once_another_result_has_taken_the_same_text_away() {
        for busy in ["Waiting…", "Ждём…"] {
            assert_eq!(judge(&[busy], &[&["Done"], &[busy]], None), Some(Proof), "{busy}");
        }
    }

    #[test]
    fn it_is_proven_if_it_locks_the_user_out_for_good() {
        let judge = |takes_escape: bool| {
            let bench = Bench::new::<Stuck>(|actions| {
                let is_open =
                    !(actions.is_empty() || takes_escape && count(actions, "press escape") > 0);
                let apply = widget(Role::Button, "Apply", |node| node.covered = is_open);
                busy_if(
                    actions.len() == 1,
                    shows([apply].into_iter().chain(is_open.then(|| row("Checking…")))),
                )
            });
            bench.judge("click #apply; wait 120s")
        };

        assert_eq!(judge(false), Some(Proof));
        assert_eq!(judge(true), Some(Lead));
    }

    #[test]
    fn a_log_and_a_list_of_previews_are_no_status() {
        assert_eq!(judge(&["Loading…"], &[&["Loading…", "Loaded"]], None), None);
        let previews = &["Thanks for the…", "Looking forward…"];
        assert_eq!(judge(previews, &[previews], None), None);
    }
}
