//! Takes each step of a launch in the app's base too, and tells what differs.
//!
//! Once a step has had another effect, the two are in different states, and most of what differs
//! afterwards is its echo. Only a step that runs changed code for the first time counts then. A
//! label or a colour that is simply another has no such effect.

mod align;
mod effects;
mod lag;
mod launch;
mod requests;
mod screens;
mod variance;

use std::sync::Arc;

use llm_schema::{Action, Outcome, Screen, Target, Text, message};
use rustc_hash::FxHashSet;

use self::align::Alignment;
use self::effects::Files;
use self::lag::Lags;
use self::launch::Launch;
use self::variance::{Aspect, Variance};
use super::{Rules, Suspicion};
use crate::app::{App, Base, Session};
use crate::coverage::{Lines, Map, RegionId, Regions};
use crate::error::Result;
use crate::fingerprint::{Fingerprint, hash, outcome_kind, site, text_hash};
use crate::monitor::{Contrast, Reference, Sighting};
use crate::monitors::Kind;
use crate::parallel::lock;
use crate::record::{Class, Record, actions, target_index};

/// How many of the things that differ at once a report lists.
const MOST_DETAILS: usize = 8;
/// A changed line this near to the one that builds a widget is taken to be about that widget.
const NEAR: u32 = 3;
/// A busy machine holds up any step now and then, and to replay each of those would take most of a
/// run. So a slow step counts once it has been slow in this many more launches.
const SLOW_REPEATS: usize = 2;

pub(super) struct Twin {
    pub launch: Launch,
    base: Arc<Base>,
    alignment: Alignment,
    files: Files,
    lags: Lags,
    /// The keys of what has differed in this launch.
    known: FxHashSet<u64>,
    has_diverged: bool,
    /// Whether it could not take a step, so that it says nothing about any later one.
    is_lost: bool,
    /// The changed regions that have run in this launch.
    ran: Regions,
}

/// The app that has the base, after a step.
pub(super) struct Head<'a> {
    pub session: &'a mut Session,
    pub last: &'a Record,
    /// The regions that the step has run.
    pub ran: &'a [RegionId],
}

impl<'a> Head<'a> {
    fn screen(&self) -> &'a Screen {
        &self.last.outcome.screen
    }
}

impl Twin {
    /// Launches the base of `app`, if it has one and `rules` compare with that.
    pub fn start(app: &App, rules: &Rules) -> Result<Option<Box<Self>>> {
        let base = app.base.clone().filter(|_| rules.is_exploring || rules.has(Kind::Difference));
        let Some(base) = base else { return Ok(None) };
        let launch = Launch::start(&app.as_program(&base.program), rules)?;

        let (alignment, files, lags, known, ran) = Default::default();
        let (has_diverged, is_lost) = (false, false);
        Ok(Some(Box::new(Self {
            launch,
            base,
            alignment,
            files,
            lags,
            known,
            has_diverged,
            is_lost,
            ran,
        })))
    }

    /// Takes the `action` that the app's `session` has taken on the screen `before`. If either build
    /// is behind the other then, `outcome` also gets what the app does while they even out.
    pub fn follow(
        &mut self,
        action: &Action,
        before: &Screen,
        session: &mut Session,
        outcome: &mut Outcome,
    ) -> Result<()> {
        if !self.keep_up(session) {
            return Ok(());
        }
        let action = self.translated(action, before);
        self.launch.take(action, |own, own_outcome| match self.has_diverged {
            true => Ok(()),
            false => self.lags.even_out([(own, own_outcome), (session, outcome)]),
        })
    }

    /// Reads the screen as the app's `session` has.
    pub fn read(
        &mut self,
        session: &Session,
        how: fn(&mut Session) -> Result<Outcome>,
    ) -> Result<()> {
        if self.keep_up(session) && self.launch.session.is_running() {
            self.launch.read(how)
        } else {
            Ok(())
        }
    }

    fn screen(&self) -> &Screen {
        &self.launch.last.outcome.screen
    }

    fn keep_up(&mut self, session: &Session) -> bool {
        self.launch.session.app.options.clone_from(&session.app.options);
        self.is_lost |= self.launch.last.class == Class::Crashed;
        !self.is_lost
    }

    /// `action`, on the base's counterpart of its widget, which may have another name or place.
    fn translated(&self, action: &Action, before: &Screen) -> Action {
        let own = target_index(action, before)
            .filter(|_| !matches!(action.target(), Some(Target::At(..))));
        let pair = own.and_then(|index| {
            Some((&before[index], &self.screen()[self.alignment.base_of(index)?]))
        });
        let Some((ours, theirs)) = pair.filter(|(_, theirs)| !theirs.id.is_empty()) else {
            return action.clone();
        };
        let mut action = action.clone().aimed_at(Target::Id(theirs.id.clone()));

        if let Action::Select(_, Text::Literal(option)) = &mut action
            && !theirs.options.contains(option)
            && ours.options.len() == theirs.options.len()
            && let Some(index) = ours.options.iter().position(|own| own == option)
        {
            option.clone_from(&theirs.options[index]);
        }
        action
    }

    /// Whether the base has the same fault, so that no change has caused it. One launch in which both
    /// show it settles that for all, as the base cannot follow each way there.
    pub fn shares(&self, suspicion: &Suspicion) -> bool {
        let mut shared = lock(&self.base.shared);
        shared.extend(self.shows(suspicion).then(|| suspicion.fault()));
        shared.contains(&suspicion.fault())
    }

    fn shows(&self, Suspicion { kind, sighting, .. }: &Suspicion) -> bool {
        let is_like = |theirs: &Suspicion| {
            let other = &theirs.sighting;
            theirs.kind == *kind
                && (other.subject == sighting.subject
                    && !other.subject.is_empty()
                    && other.node.is_none()
                    || text_hash(&other.title) == text_hash(&sighting.title)
                    || other
                        .node
                        .as_ref()
                        .zip(sighting.node.as_ref())
                        .is_some_and(|(a, b)| a.bounds == b.bounds))
        };
        let has_failed_too = sighting.property.is_some() && self.launch.last.class == Class::Failed;
        !self.is_lost && (has_failed_too || self.launch.raised.iter().any(is_like))
    }

    /// What has newly come to differ in the last step of `head`, which it took on the screen `before`.
    pub fn compare(&mut self, head: &mut Head<'_>, before: &Screen) -> Vec<Sighting> {
        if self.is_lost {
            return Vec::new();
        }
        let is_comparable = self.launch.last.class == head.last.class && head.last.class.is_ok();
        self.alignment = Alignment::of(self.screen(), head.screen());
        let mut all = Vec::from_iter(effects::ending(&self.launch.last, head.last));
        if is_comparable {
            all.extend(screens::compare(self.screen(), head.screen(), &self.alignment));
            all.extend(effects::compare(&self.launch.last, head.last));
            all.extend(requests::compare([&self.launch.session, head.session]));
            all.extend(
                self.files.compare([
                    (&self.launch.session, &self.launch.last),
                    (head.session, head.last),
                ]),
            );
        }
        // A widget's bounds may change with nothing to be seen of it.
        let is_unsure = all.iter().all(|variance| variance.aspect == Aspect::Place);
        if is_comparable && is_unsure && screens::have_same_texts(self.screen(), head.screen()) {
            let moved = all.pop();
            let pixels = self.compare_pictures(head, moved.as_ref().map(|place| place.key));
            all.extend(pixels.map(|pixels| moved.unwrap_or(pixels)));
        }
        let is_check = head.last.action.as_ref().is_some_and(|action| action.check().is_some());
        self.is_lost = self.launch.last.class != head.last.class && !is_check;

        let noise = lock(&self.base.noise);
        let is_new = |key: &u64| !noise.contains(key) && !self.known.contains(key);
        let mut fresh = Vec::from_iter(all.into_iter().filter(|variance| is_new(&variance.key)));
        drop(noise);
        self.known.extend(fresh.iter().map(|variance| variance.key));
        fresh.sort_by_key(|variance| variance.aspect);

        let first_run = self.newly_run(head);
        if self.has_diverged && first_run.is_empty() {
            return Vec::new();
        }
        let has_arrived = self.has_arrived(head.screen(), before);
        let diverges =
            !before.nodes().is_empty() && fresh.iter().any(|one| one.is_reaction(has_arrived));
        self.has_diverged |= diverges;

        let groups = match diverges {
            true => vec![fresh],
            false => variance::by_key(fresh),
        };
        groups.iter().map(|group| self.sighting(group, diverges, &first_run, head)).collect()
    }

    /// Whether both builds have come to show a widget that the app did not show `before`.
    fn has_arrived(&self, now: &Screen, before: &Screen) -> bool {
        let earlier = FxHashSet::from_iter(before.nodes().iter().map(site));
        self.alignment.pairs().any(|(_, head)| !earlier.contains(&site(&now[head])))
    }

    /// The changed regions that the last step of `head` is the first to run.
    fn newly_run(&mut self, head: &Head<'_>) -> Vec<RegionId> {
        let Some(map) = head.session.app.map() else { return Vec::new() };
        let changed = self.base.changed_regions.get_or_init(|| map.touching(&self.base.changed));
        let is_news = |id: &RegionId| changed.contains(*id) && !self.ran.contains(*id);
        let news = Vec::from_iter(head.ran.iter().copied().filter(is_news));
        self.ran.extend(news.iter().copied());
        news
    }

    /// A picture costs many steps, so the search takes one only after a new kind of step, or of `place`.
    fn compare_pictures(&mut self, head: &mut Head<'_>, place: Option<u64>) -> Option<Variance> {
        let kind =
            hash((Fingerprint::of(head.screen()).key(), outcome_kind(&head.last.outcome), place));
        if !head.session.is_running() || lock(&self.base.alike).contains(&kind) {
            return None;
        }
        let pictures =
            [&mut self.launch.session, head.session].map(|session| session.screenshot().ok());
        let [Some(theirs), Some(ours)] = pictures else { return None };
        let variance = screens::compare_pictures(&theirs, &ours, head.screen(), &self.alignment);
        lock(&self.base.alike).extend(variance.is_none().then_some(kind));
        variance
    }

    /// The first of `group` stands for the rest.
    fn sighting(
        &self,
        group: &[Variance],
        diverges: bool,
        first_run: &[RegionId],
        head: &Head<'_>,
    ) -> Sighting {
        let (first, screen) = (&group[0], head.screen());
        let mut sighting = Sighting::new(first.key, &first.title);
        if let Some(index) = first.head {
            sighting = sighting.at(&screen[index], screen);
        }
        let lines = head.session.app.map().map(|map| self.blame(map, &sighting, first_run));
        let lines = lines.unwrap_or_default();

        let mut signs = Vec::from_iter(group.iter().map(|variance| variance.key));
        signs.push(first.edit());
        signs.extend((!lines.is_empty()).then(|| hash(Vec::from_iter(lines.runs()))));
        let sent = head.last.outcome.messages.first().filter(|_| diverges);
        signs.extend(sent.map(|text| hash(message::kind(text))));

        let reference = Reference {
            steps: actions(&self.launch.steps),
            screen: self.screen().clone(),
            difference: group.iter().take(MOST_DETAILS).map(Variance::detail).collect(),
            contrast: Some(Contrast { node: first.base, likeness: first.likeness(), signs, lines }),
        };
        Sighting {
            reference: Some(reference),
            is_lead: group.iter().all(Variance::may_be_noise),
            repeats: if first.aspect == Aspect::Speed { SLOW_REPEATS } else { 0 },
            ..sighting.about(format_args!("{:x}", first.edit()))
        }
    }

    /// The changed lines that are likeliest to be behind `sighting`.
    fn blame(&self, map: &Map, sighting: &Sighting, first_run: &[RegionId]) -> Lines {
        let all = self.base.changed.common(&map.lines(self.ran.ones()));
        let around = |lines: u32| -> Lines {
            let source = sighting.source.iter();
            source
                .map(|at| {
                    (&*at.file, at.line.saturating_sub(lines)..=at.line.saturating_add(lines))
                })
                .collect()
        };
        let fresh = map.lines(first_run.iter().copied());
        let nearer = [around(0), around(NEAR).common(&fresh), fresh, around(NEAR)];
        nearer.iter().map(|lines| all.common(lines)).find(|lines| !lines.is_empty()).unwrap_or(all)
    }
}
