//! The one loop that plays steps.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};
use std::{fmt, iter, mem};

use llm_schema::{Action, Check, NoteKind, Outcome, Screen, Source, Status, Target, quote};
use rustc_hash::FxHashSet;

use super::blame::Blocks;
use super::classify::{Class, classify};
use super::step::{Author, Step};
use super::{Log, Run, Verified};
use crate::app::{App, Session};
use crate::error::Result;
use crate::relations::{self, History};
use crate::report::Kind;
use crate::rules::{Origin, Rules, Suspicion, Transition};
use crate::secrets;
use crate::text::{brief, last_lines};

/// How many of the attempts that the sandbox has noted one run keeps.
const MOST_ATTEMPTS: usize = 20;

/// Picks steps for a [`Player`].
pub trait Tester {
    /// The next action string, unless there is none.
    fn next(&mut self, player: &mut Player) -> Result<Option<(String, Author)>>;

    /// Learns what came of it.
    fn observe(&mut self, _player: &mut Player) -> Result<()> {
        Ok(())
    }
}

/// A running app, with all that has been seen of it.
pub struct Player {
    pub session: Session,
    pub rules: Rules,
    pub log: Log,
    /// What the verdict will rest on.
    pub run: Run,
    /// The last step or look.
    pub last: Record,
    /// What the last one has made suspect.
    pub raised: Vec<Suspicion>,
    /// Each step and look of this launch, where a model may need them.
    pub history: Vec<Record>,
    /// The actions that were carried out and the checks that held, which lead here from a launch.
    pub steps: Vec<Step>,
    /// What the relations compare.
    pub(super) moments: History,
    /// Whether the explorer has held back a result that may never be late in a real run.
    is_contrived: bool,
    typed: BTreeSet<String>,
    ids: FxHashSet<String>,
    /// The code behind the control that was last acted on.
    source: Option<Source>,
    /// The kinds of task that have outlasted the patience. A quick launch need not learn that again.
    slow_tasks: Vec<String>,
    blocks: Blocks,
    is_running: bool,
    is_stopped: bool,
}

/// A step or a look, and what came of it.
#[derive(Debug, Clone)]
pub struct Record {
    pub action: Option<Action>,
    pub outcome: Outcome,
    pub class: Class,
    pub duration: Duration,
}

impl Player {
    /// Launches `app`, and reads its first screen.
    pub fn start(app: &App, rules: &Rules, log: Log) -> Result<Self> {
        let mut app = app.clone();
        app.options.with_drawn_text = !rules.kinds.is_empty();
        let mut player = Self {
            session: app.start()?,
            rules: rules.clone(),
            log,
            run: Run::default(),
            last: Record {
                action: None,
                outcome: Outcome::default(),
                class: Class::Done,
                duration: Duration::ZERO,
            },
            raised: Vec::new(),
            history: Vec::new(),
            steps: Vec::new(),
            moments: History::default(),
            is_contrived: false,
            typed: BTreeSet::new(),
            ids: FxHashSet::default(),
            source: None,
            slow_tasks: Vec::new(),
            blocks: Blocks::default(),
            is_running: true,
            is_stopped: false,
        };
        player.look()?;
        Ok(player)
    }

    /// Goes on with a new launch, and keeps the suspects of this one.
    pub fn restart(&mut self) -> Result<()> {
        self.run.suspects.end_launch(&mem::take(&mut self.steps));
        self.history.clear();
        self.typed.clear();
        (self.moments, self.is_contrived) = (History::default(), false);
        (self.source, self.blocks, self.is_running) = (None, Blocks::default(), true);
        self.last.outcome = Outcome::default();

        self.session.app.options.slow_tasks.clone_from(&self.slow_tasks);
        let first = self.session.restart()?;
        self.record(None, first, Author::Explorer, Instant::now());
        Ok(())
    }

    /// Goes back to where the first `count` steps led, by taking them again in a new launch.
    pub fn rewind(&mut self, count: usize) -> Result<bool> {
        let steps: Vec<_> = self.steps[..count].iter().map(|step| step.action.clone()).collect();
        self.run.steps.clear();
        self.run.held.clear();
        self.run.is_cut_short = false;
        self.log.free_steps += count;
        self.restart()?;
        self.play_all(steps, Author::Trace, |_| Ok(()))
    }

    /// A fresh copy of the app with no rules but the invariants, on which to try steps out.
    pub fn scratch(&self) -> Result<Self> {
        let rules = Rules { always: self.rules.always.clone(), ..Rules::default() };
        Self::start(&self.session.app, &rules, Log::with_history())
    }

    /// Gives `app` what this launch has learnt, so that its own launches need not find that out.
    pub fn teach(&self, app: &mut App) {
        app.launch.needs_threads |= self.session.needs_threads();
        for kind in &self.slow_tasks {
            if !app.options.slow_tasks.contains(kind) {
                app.options.slow_tasks.push(kind.clone());
            }
        }
    }

    pub fn screen(&self) -> &Screen {
        &self.last.outcome.screen
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// Takes the steps of `tester`, and tells whether it got to their end. It does not if the app
    /// crashes, a step that had to go through does not, or the tester [stops](Self::stop).
    pub fn play(&mut self, tester: &mut dyn Tester) -> Result<bool> {
        self.is_stopped = self.last.class == Class::Crashed;
        while !self.is_stopped {
            let Some((text, author)) = tester.next(self)? else { break };
            self.step(&text, author)?;
            tester.observe(self)?;
        }
        self.run.is_cut_short |= self.is_stopped;
        Ok(!self.is_stopped)
    }

    /// [Plays](Self::play) a list of action strings, up to an ending.
    pub fn play_all(
        &mut self,
        steps: impl IntoIterator<Item: ToString>,
        author: Author,
        observe: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        struct List<I, F>(I, Author, F, bool);

        impl<I: Iterator<Item: ToString>, F: FnMut(&mut Player) -> Result<()>> Tester for List<I, F> {
            fn next(&mut self, _: &mut Player) -> Result<Option<(String, Author)>> {
                Ok(self.0.next().filter(|_| !self.3).map(|step| (step.to_string(), self.1)))
            }

            fn observe(&mut self, player: &mut Player) -> Result<()> {
                self.3 = player.last.action.as_ref().is_some_and(Action::is_ending);
                self.2(player)
            }
        }
        self.play(&mut List(steps.into_iter(), author, observe, false))
    }

    pub fn look(&mut self) -> Result<()> {
        let outcome = self.session.look()?;
        self.record(None, outcome, Author::Explorer, Instant::now());
        Ok(())
    }

    /// Looks once the app's work is done, so that a crash in the last task is seen too.
    pub fn await_work(&mut self) -> Result<()> {
        if self.is_running() {
            let outcome = self.session.await_work()?;
            self.record(None, outcome, Author::Explorer, Instant::now());
        }
        Ok(())
    }

    /// Gives a target that is missing the time that an action on it would get.
    pub fn await_target(&mut self, target: &Target) -> Result<()> {
        if target.matches(self.screen()).is_empty() && self.is_running() {
            self.session.act(&Action::Expect(Check::Count(target.clone(), 1)).to_string())?;
            self.look()?;
        }
        Ok(())
    }

    /// Presses Tab until each input should have had the focus, if the audit is on.
    pub fn audit_keyboard(&mut self) -> Result<()> {
        if self.rules.kinds.contains(&Kind::MouseOnly) && self.is_running && self.last.class.is_ok()
        {
            let presses = iter::repeat_n("press tab", relations::tabs_to_try(self.screen()));
            self.play_all(presses, Author::Explorer, |_| Ok(()))?;
        }
        Ok(())
    }

    /// Ends the playing with no verdict, unless a failure outranks that.
    pub fn stop(&mut self, reason: impl ToString) {
        self.run.doubt(reason);
        self.is_stopped = true;
    }

    /// Suspects something that no step has shown by itself, such as what a model claims.
    pub fn suspect(&mut self, suspicion: Suspicion) {
        let source = suspicion.source.clone().or(self.source.clone());
        self.raise(Suspicion { source, ..suspicion });
    }

    fn raise(&mut self, mut suspicion: Suspicion) {
        // A property takes its own steps again, from wherever the others lead.
        let own_steps = suspicion.property.as_ref().map_or(0, |it| it.steps.len() - 1);
        match suspicion.kind {
            _ if !self.is_contrived => {}
            Kind::Race => {}
            Kind::Crash => suspicion.is_lead = true,
            _ => return,
        }
        // A lead must not stand for a sure sighting of the same fault.
        suspicion.cause ^= u64::from(suspicion.is_lead);

        match self.blocks.cause_of(&suspicion) {
            Some(block) => self.run.doubt(format_args!(
                "{}\nthis may be no fault of the app, as {block}",
                suspicion.title
            )),
            None => {
                self.run.suspects.add(self.raised.push_mut(suspicion), self.steps.len() - own_steps)
            }
        }
    }

    /// Waits for the app's last work, and then [takes the run](Self::take_run).
    pub fn finish(&mut self) -> Run {
        if self.last.class.is_ok()
            && let Err(error) = self.await_work()
        {
            self.run.doubt(error);
        }
        self.take_run()
    }

    /// All that has been seen since the last call, for a verdict.
    pub fn take_run(&mut self) -> Run {
        let mut run = mem::take(&mut self.run);
        run.suspects.end_launch(&self.steps);
        if !run.suspects.is_empty() {
            run.output = last_lines(&self.session.output());
        }

        // An id that is misspelt, or has been renamed, is absent whatever the app does.
        let is_unseen = |part: &&Target| matches!(part, Target::Id(id) if !self.is_known(id));
        let unseen = run.held.iter().filter(|check| check.is_negative()).find_map(|check| {
            Some((check.clone(), check.target()?.parts().into_iter().find(is_unseen)?.clone()))
        });
        if let Some((check, id)) = unseen {
            run.doubt(format_args!(
                "`expect {check}` cannot fail, as no screen of this run had {id}; correct the id, \
                 or check for the widget's name or text"
            ));
        }
        run
    }

    /// Whether the app could show `id`: it has, or it has shown that kind of control and that row.
    fn is_known(&self, id: &str) -> bool {
        let has_parts = |(hyphen, _)| {
            let (kind, row) = (&id[..=hyphen], &id[hyphen..]);
            self.ids.iter().any(|it| it.starts_with(kind))
                && self.ids.iter().any(|it| it.ends_with(row))
        };
        self.ids.contains(id)
            || ["dialog", "menu"].contains(&id)
            || id.match_indices('-').any(has_parts)
    }

    fn step(&mut self, text: &str, author: Author) -> Result<()> {
        let (started, planned) = (Instant::now(), Action::unmistakable(text));
        let outcome = match &planned {
            Some(Action::Fail(why)) => {
                Outcome::new(text, Status::Failed(quote(why).to_string()), self.screen().clone())
            }
            Some(Action::Pass(_) | Action::End) => {
                Outcome::new(text, Status::Done, self.screen().clone())
            }
            _ => self.session.act(text)?,
        };
        // Only the host knows what a classic action means.
        let action = planned.or_else(|| outcome.action.parse().ok());

        if let Some((target, text)) = action.as_ref().and_then(|it| it.target().zip(it.typed())) {
            let is_secure = |screen: &Screen| {
                target
                    .resolve_among(screen, |node| node.role.takes_text())
                    .is_ok_and(|it| screen[it].secure)
            };
            if author != Author::Explorer
                && (is_secure(self.screen()) || is_secure(&outcome.screen))
            {
                secrets::hide(text);
            }
            self.typed.insert(text.to_owned());
        }
        self.record(action, outcome, author, started);
        self.log.step(&self.last.outcome);
        Ok(())
    }

    /// Classifies an outcome, shows it to the rules, and keeps what follows from it.
    fn record(
        &mut self,
        action: Option<Action>,
        outcome: Outcome,
        author: Author,
        started: Instant,
    ) {
        let class = classify(action.as_ref(), self.is_running(), &outcome.status);
        let (was_running, duration) = (self.is_running, started.elapsed());
        self.is_running = self.session.is_running();
        self.blocks.record(action.as_ref(), &outcome);
        let blocked = outcome
            .notes
            .iter()
            .filter(|it| matches!(it.kind, NoteKind::Blocked | NoteKind::PrivateWrite));
        self.run.sandbox.extend(
            blocked
                .map(|it| it.text.clone())
                .take(MOST_ATTEMPTS.saturating_sub(self.run.sandbox.len())),
        );
        let before = mem::replace(&mut self.last, Record { action, outcome, class, duration })
            .outcome
            .screen;
        let Record { action, outcome, .. } = &self.last;
        let target = action.as_ref().and_then(|it| it.target()?.resolve(&before).ok());

        if let Some(action) =
            action.as_ref().filter(|it| !it.is_ending() && (was_running || class.is_ok()))
        {
            if class.is_ok() || class == Class::Crashed {
                self.steps.push(Step::new(action.clone(), &self.last, &before, target));
            }
            if !matches!(author, Author::Explorer | Author::Borrowed) {
                self.run.add(action, class);
            }
        }
        self.log.changes.see(outcome);
        for kind in &outcome.slow_tasks {
            if !self.slow_tasks.contains(kind) {
                self.slow_tasks.push(kind.clone());
            }
        }
        if class == Class::Done && outcome.source.is_some() {
            self.source.clone_from(&outcome.source);
        }
        if !self.session.app.options.is_quick {
            let known = if self.ids.is_empty() { &Screen::default() } else { &before };
            for id in outcome.screen.unshared(known).map(|index| &outcome.screen[index].id) {
                if !self.ids.contains(id) {
                    self.ids.insert(id.clone());
                }
            }
            self.history.extend(self.log.keeps_history.then(|| self.last.clone()));
        }

        let step = Transition::new(&before, action.as_ref(), target, outcome, &self.typed);
        let mut found = self.rules.apply(&step);

        let compares = |kind: &Kind| Kind::RELATIONS.contains(kind) || *kind == Kind::MouseOnly;
        let is_news =
            action.as_ref().map_or(self.moments.is_empty(), |it| !matches!(it, Action::Let(..)));
        if class == Class::Done && is_news && self.rules.kinds.iter().any(compares) {
            let target = target.map(|index| &before[index]);
            self.moments.push(self.steps.len(), action.as_ref(), target, outcome);
            found.suspicions.extend(self.moments.check(&self.rules.kinds));
            found.suspicions.extend(self.race());
            self.is_contrived |= author == Author::Explorer
                && self.rules.kinds.contains(&Kind::Race)
                && outcome.busy.iter().any(|note| note.kind == NoteKind::HeldInstantResult);
        }
        self.run.suspects.clear(found.cleared);
        self.raised.clear();
        for suspicion in found.suspicions {
            self.raise(suspicion);
        }
        self.check_invariants();
        self.judge_step(author);
    }

    /// Decides what it means for the run that the last step did or did not go through.
    fn judge_step(&mut self, author: Author) {
        let Record { action, outcome, class, .. } = &self.last;
        let (step, status) = (
            fmt::from_fn(|f| f.write_str(&brief(secrets::mask(&outcome.action)))),
            &outcome.status,
        );

        let origin = match (class, author) {
            (Class::Crashed, _) => return self.is_stopped = true,
            (Class::Held, Author::Model) => {
                return self.run.suspects.withdraw(&outcome.action, &self.steps);
            }
            (Class::Failed, Author::Model) => Origin::ModelCheck,
            (Class::Failed, Author::User | Author::Trace) | (Class::Refused, Author::User) => {
                Origin::User
            }
            (Class::Unknown | Class::Refused, Author::User | Author::Trace) => {
                return self.stop(match status {
                    Status::Refused(why) | Status::Invalid(why)
                        if *class == Class::Unknown && action.is_some() =>
                    {
                        format!("{step} cannot be evaluated: {why}")
                    }
                    _ => format!("{step}: {status}"),
                });
            }
            _ => return,
        };
        let title = match status {
            Status::Ended(_) => format!("{step} failed: the app has exited"),
            _ => format!("{step} {status}"),
        };
        let suspicion = Suspicion::new(Kind::FailedCheck, origin, &outcome.action, title);
        let suspicion = Suspicion { last_step: action.clone(), ..suspicion };

        // A check changes nothing, so the steps after one that is silenced still mean what they did.
        let is_silenced = || {
            Verified::new(&suspicion, &self.steps, &self.session.app, &self.rules)
                .finding
                .silenced
                .is_some()
        };
        self.is_stopped =
            origin == Origin::User && !(matches!(status, Status::Failed(_)) && is_silenced());
        self.suspect(suspicion);
    }
}
