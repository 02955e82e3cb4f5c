//! A value that the app does keep is at times lost.
//!
//! It takes two trips in a row, each of which closes the app and goes back to the field the same way.
//! One keeps the value and one does not. A search box that is always empty at the start keeps none.
//! To lose a change that was made just before closing is a lead, as many apps save on a timer.
//! So is to lose one field of a page although another like it is kept, as one may be for a session only,
//! and not to read back a value that has been saved, as the file may be a history.

use llm_schema::{Action, Node, Role, Screen, Target};

use crate::fingerprint::{site, text_hash};
use crate::monitor::difference::changed_fields;
use crate::monitor::widget::{describe, field_state, is_empty_input, is_field};
use crate::monitor::{
    About, Cue, Halt, Moment, Monitor, Needs, PAUSE, Probe, Sighting, Sightings, Transition, Use,
};

/// The most clicks from the first screen to a field.
const LONGEST_ROUTE: usize = 4;
/// A shorter value may be in any file by chance.
const SHORTEST_VALUE: usize = 4;

#[derive(Default)]
pub struct LostOnReopen {
    route: Route,
    /// Whether any value has been seen to outlast a `reopen`.
    keeps_values: bool,
    /// Each field that has been edited in this launch, as it was before.
    edited: Vec<Node>,
}

/// Each click since the app was opened, with the screen that it was on. Detours are left out.
#[derive(Default)]
struct Route(Vec<(Screen, Action)>);

/// The app was closed, opened again, and clicked through.
struct Trip<'a> {
    /// The moments up to the last step before it was closed.
    before: &'a [Moment],
    left: &'a Moment,
    route: Vec<&'a Option<Action>>,
    arrived: &'a Moment,
}

impl Monitor for LostOnReopen {
    fn about() -> About {
        let needs = Needs { fresh_launches: true, ..Needs::NOTHING };
        About { needs, ..About::relation("A value that the app keeps is always kept.") }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        self.remember(step.past.last().and_then(Moment::edited));
        found.add(check(step).or_else(|| unread(step)).or_else(|| self.left_out(step)));
    }

    fn provoke(&mut self, cue: Cue<'_>, probe: &mut Probe<'_>) -> Result<(), Halt> {
        match cue {
            Cue::Start => *self = Self { keeps_values: self.keeps_values, ..Self::default() },
            Cue::Used(used) => {
                self.route.add(used);
                self.remember(Some(&used.node).filter(|node| is_field(node)));
                self.reopen_after_saving(used, probe)?;
                self.make_trips(used, probe)?;
            }
            Cue::Screen(_) => {}
        }
        Ok(())
    }
}

impl LostOnReopen {
    fn remember(&mut self, field: Option<&Node>) {
        let is_new = |field: &&Node| !self.edited.iter().any(|known| is_same(known, field));
        self.edited.extend(field.filter(is_new).cloned());
    }

    /// The fields of `screen` that hold something else than they did at first, each as it was then.
    fn changed<'a>(
        &'a self,
        screen: &'a Screen,
    ) -> impl Iterator<Item = (&'a Node, &'a Node)> + Clone {
        let pairs = self.edited.iter().filter_map(|first| Some((first, find(first, screen)?)));
        pairs.filter(|(first, now)| field_state(first) != field_state(now))
    }

    /// Reopens the app after a step that may have saved the changed fields.
    fn reopen_after_saving(
        &self,
        Use { node, outcome, .. }: &Use,
        probe: &mut Probe<'_>,
    ) -> Result<(), Halt> {
        let changed: Vec<&str> =
            self.changed(&outcome.screen).map(|(first, _)| &*first.id).collect();
        if let (true, [first, others @ ..]) =
            (outcome.has_unseen_effect && probe.is_free(), &changed[..])
            && let Some(route) = self.route.to(first)
            && probe.is_due(("save", site(node), &changed), 1)
            && probe.is_due(("save", others.is_empty()), 4)
        {
            probe.take([PAUSE, Action::Reopen].into_iter().chain(route))?;
        }
        Ok(())
    }

    /// A field that is back at its first value, after a trip on which another like it has kept its new one,
    /// or has taken this one's.
    fn left_out(&self, step: &Transition<'_>) -> Option<Sighting> {
        let Trip { left, arrived, .. } = Trip::ending(step.past)?;
        if !left.has_started_work || !arrived.busy.is_empty() {
            return None;
        }
        let holds = |field: &Node| {
            find(field, &arrived.screen).map(field_state) == Some(field_state(field))
        };
        let changed = self.changed(&left.screen).filter(|(_, set)| set.role != Role::Radio);

        changed.clone().filter(|(first, _)| holds(first)).find_map(|(lost, set)| {
            let field = describe(lost);
            let takes_it =
                |other: &&Node| other.role == set.role && field_state(other) == field_state(set);
            // Two fields that each go back to their first value may seem to have swapped.
            let is_reset = |other: &Node| {
                self.edited.iter().any(|first| is_same(first, other) && holds(first))
            };
            if let Some(other) = changed_fields(&left.screen, &arrived.screen)
                .filter(takes_it)
                .find(|other| !is_reset(other))
            {
                let title = format!(
                    "the value of {field} is in {} once the app is reopened",
                    describe(other)
                );
                return Some(step.differs(left, lost, title).lead());
            }
            let is_like = |other: &Node| {
                other.role == set.role && form(other, &left.screen) == form(set, &left.screen)
            };
            let (kept, _) = changed
                .clone()
                .find(|(_, other)| is_like(other) && holds(other) && !is_empty_input(other))?;
            let title = format!(
                "{field} loses its value when the app is reopened, although {} keeps its own",
                describe(kept)
            );
            Some(step.differs(left, lost, title).lead())
        })
    }

    /// Reopens the app after a field has changed, and again in the way that should differ.
    fn make_trips(&mut self, used: &Use, probe: &mut Probe<'_>) -> Result<(), Halt> {
        let Use { action, node, outcome, .. } = used;
        let now = outcome.screen.get(&node.id);
        let changed = now.filter(|now| is_field(node) && field_state(now) != field_state(node));
        // A field that is back at its first value would look kept even if it were lost.
        let differs =
            |field: &&Node| self.changed(&outcome.screen).any(|(first, _)| first.id == field.id);
        let Some(field) = changed.filter(|_| probe.is_free()).filter(differs) else {
            return Ok(());
        };
        let Some(route) = self.route.to(&field.id) else { return Ok(()) };

        // Each trip starts the app again, so an app that keeps nothing gets few.
        let most = if self.keeps_values { 10 } else { 2 };
        if !(probe.random.bool()
            && probe.is_due(("reopen", site(node), text_hash(&node.name)), 1)
            && probe.is_due(("reopen", outcome.has_unseen_effect), most))
        {
            return Ok(());
        }

        let trip = || [Action::Reopen].into_iter().chain(route.clone());
        probe.take(trip())?;
        match probe.screen().get(&field.id).map(|now| field_state(now) == field_state(field)) {
            Some(true) => {
                self.keeps_values = true;
                probe.take([Action::Reopen].into_iter().chain(trip()))
            }
            Some(false) => probe.take([action.clone(), PAUSE].into_iter().chain(trip())),
            None => Ok(()),
        }
    }
}

/// Two pages may each have a field with one id.
fn is_same(field: &Node, other: &Node) -> bool {
    field.id == other.id && field.role == other.role && field.source == other.source
}

fn find<'a>(field: &Node, screen: &'a Screen) -> Option<&'a Node> {
    screen.get(&field.id).filter(|other| is_same(field, other))
}

/// A value that the app saves as soon as it is entered, and yet lacks when it is reopened.
fn unread(step: &Transition<'_>) -> Option<Sighting> {
    let Trip { left, arrived, .. } = Trip::ending(step.past)?;
    let field = left.edited().filter(|field| !field.secure)?;
    let value = find(field, &left.screen)?
        .value
        .as_deref()
        .filter(|value| value.trim().len() >= SHORTEST_VALUE)?;

    let mut shown = arrived.screen.nodes().iter().flat_map(Node::shown);
    let is_lost =
        find(field, &arrived.screen).is_some() && !shown.any(|text| text.contains(value.trim()));
    (is_lost && (step.has_saved)(value)).then(|| {
        let title = format!(
            "{} loses its value when the app is reopened, although the app has saved it",
            describe(field)
        );
        step.differs(left, field, title).lead()
    })
}

/// The index of the form or the section that holds `field`.
fn form(field: &Node, screen: &Screen) -> Option<usize> {
    screen.ancestors(screen.nodes().element_offset(field)?).find(|&up| screen[up].role != Role::Row)
}

fn check(step: &Transition<'_>) -> Option<Sighting> {
    let second = Trip::ending(step.past)?;
    let edit = second.left.edited();
    let first = Trip::ending(&second.before[..second.before.len() - usize::from(edit.is_some())])?;
    let field = first.left.edited().filter(|field| edit.is_none_or(|edit| edit.id == field.id))?;

    let moments = [first.left, first.arrived, second.left, second.arrived];
    let [Some(set), Some(once), Some(kept), Some(twice)] =
        moments.map(|moment| moment.screen.get(&field.id).map(field_state))
    else {
        return None;
    };
    // A value may still be loading, and an app may refuse to keep one that is invalid.
    let is_loading = [first.arrived, second.arrived].iter().any(|moment| !moment.busy.is_empty());
    if first.route != second.route || is_loading || set != kept {
        return None;
    }

    let report =
        |earlier, fault| step.differs(earlier, field, format_args!("{} {fault}", describe(field)));
    match (set == once, set == twice) {
        (true, false) => Some(report(
            second.left,
            "keeps its value when the app is reopened, but not every time",
        )),
        (false, true) => Some(
            report(first.arrived, "loses its value if the app is closed right after the change")
                .lead(),
        ),
        _ => None,
    }
}

impl Route {
    fn add(&mut self, Use { action, before, .. }: &Use) {
        let Action::Click(Target::Id(id)) = action else { return };
        match self.place_of(id) {
            Some(place) => {
                self.0.truncate(place + 1);
                self.0[place].1 = action.clone();
            }
            None if self.0.len() <= LONGEST_ROUTE => self.0.push((before.clone(), action.clone())),
            None => {}
        }
    }

    /// The clicks up to the first screen that had the widget with this `id`, if they are few.
    fn to(&self, id: &str) -> Option<Vec<Action>> {
        let clicks = &self.0[..self.place_of(id).unwrap_or(self.0.len())];
        (clicks.len() <= LONGEST_ROUTE)
            .then(|| clicks.iter().map(|(_, click)| click.clone()).collect())
    }

    fn place_of(&self, id: &str) -> Option<usize> {
        self.0.iter().position(|(screen, _)| screen.get(id).is_some_and(Node::is_reachable))
    }
}

impl<'a> Trip<'a> {
    /// The trip that ends with the last of `past`.
    fn ending(past: &'a [Moment]) -> Option<Self> {
        let is_reopen = |moment: &Moment| moment.action == Some(Action::Reopen);
        let opened =
            past.iter().rposition(|moment| moment.clicked().is_none() && !moment.is_wait())?;
        let clicks = past[opened + 1..].iter().filter(|moment| !moment.is_wait());
        if !is_reopen(&past[opened]) || clicks.clone().count() > LONGEST_ROUTE {
            return None;
        }
        let route: Vec<_> = clicks.map(|moment| &moment.action).collect();

        // With no route, the first `reopen` after an edit is a trip of its own.
        let mut left =
            past[..opened].iter().rposition(|moment| !is_reopen(moment) && !moment.is_wait())?;
        if route.is_empty() {
            left += past[left..opened].iter().position(is_reopen).unwrap_or(0);
        }
        Some(Self { before: &past[..=left], left: &past[left], route, arrived: past.last()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Judgement::{self, Lead, Proof};
    use crate::monitors::bench::{Bench, button, count, input, shows, typed};

    /// The input holds one of `values` at the start and after each step.
    fn judge(steps: &str, values: &[&str]) -> Option<Judgement> {
        Bench::new::<LostOnReopen>(|actions| shows([input("Name", values[actions.len()])]))
            .judge(steps)
    }

    #[test]
    fn a_value_that_outlasts_one_reopen_must_outlast_the_next() {
        let steps = r#"type #name "Ada"; reopen; reopen"#;

        assert_eq!(judge(steps, &["", "Ada", "Ada", ""]), Some(Proof));
        assert_eq!(judge(steps, &["", "Ada", "Ada", "Ada"]), None);
        assert_eq!(judge(steps, &["", "Ada", "", ""]), None);
    }

    #[test]
    fn a_field_that_is_lost_beside_one_that_is_kept_is_a_lead() {
        let judge = |keeps_town: bool| {
            let bench = Bench::new::<LostOnReopen>(|actions| {
                let town = if keeps_town || count(actions, "reopen") == 0 {
                    typed(actions, "town")
                } else {
                    String::new()
                };
                let mut outcome = shows([
                    input("Name", &typed(actions, "name")),
                    input("Town", &town),
                    button("Lagre"),
                ]);
                outcome.has_unseen_effect = true;
                outcome
            });
            bench.judge(r#"type #name "Ada"; type #town "Oslo"; click #lagre; reopen"#)
        };

        assert_eq!(judge(false), Some(Lead));
        assert_eq!(judge(true), None);
    }

    #[test]
    fn a_value_that_is_saved_and_not_read_back_is_a_lead() {
        let judge = |saved| {
            let mut bench = Bench::new::<LostOnReopen>(|actions| {
                shows([input("Town", ["", "Oslo", ""][actions.len()])])
            });
            bench.saved = saved;
            bench.judge(r#"type #town "Oslo"; reopen"#)
        };

        assert_eq!(judge("town = 'Oslo'"), Some(Lead));
        assert_eq!(judge("theme = 'dark'"), None);
    }

    #[test]
    fn a_value_that_comes_back_in_another_field_is_a_lead() {
        let bench = Bench::new::<LostOnReopen>(|actions| {
            let mut values = [typed(actions, "name"), String::new()];
            values.rotate_left(count(actions, "reopen"));
            let mut outcome = shows([input("Name", &values[0]), input("Town", &values[1])]);
            outcome.has_unseen_effect = true;
            outcome
        });
        assert_eq!(bench.judge(r#"type #name "Ada"; reopen"#), Some(Lead));
    }

    #[test]
    fn a_value_that_is_saved_on_a_timer_is_a_lead() {
        let steps = r#"type #name "Ada"; reopen; type #name "Ada"; wait 5s; reopen"#;
        assert_eq!(judge(steps, &["", "Ada", "", "Ada", "Ada", "Ada"]), Some(Lead));
    }
}
