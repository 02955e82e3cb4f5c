//! The one loop that plays steps.

use std::time::{Duration, Instant};
use std::{fmt, mem};

use llm_schema::{
    Action, Check, Evaluation, Outcome, Refusal, Screen, Source, Status, Target, Text, quote,
};

use super::absence::{EarlyChecks, KnownIds};
use super::blame::Blocks;
use super::launcher::Launcher;
use super::watch::{Taken, Watch};
use super::{Input, Log, Rules, Run, Suspicion, Verified};
use crate::app::{App, Session};
use crate::error::Result;
use crate::monitor::{Host, Origin, Sightings};
use crate::monitors::Kind;
use crate::record::{Author, Class, Record, Step, actions};
use crate::report::Unchecked;
use crate::secrets;
use crate::text::{brief, last_lines};

/// The step that stands for the timers which fire before a verdict.
const LAST_TIMERS: Action = Action::Wait(Duration::from_secs(10));

/// Picks steps for a [`Player`].
pub trait Tester {
    /// The next step, unless there is none.
    fn next(&mut self, player: &mut Player) -> Result<Option<(Input, Author)>>;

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
    launch: LaunchState,
    ids: KnownIds,
    /// The kinds of task that have outlasted the patience. A quick launch need not learn that again.
    slow_tasks: Vec<String>,
    is_stopped: bool,
}

/// What is made afresh for each launch.
struct LaunchState {
    watch: Watch,
    blocks: Blocks,
    early_checks: EarlyChecks,
    /// The code behind the control that was last acted on.
    source: Option<Source>,
    is_running: bool,
}

/// A tester that takes steps from a list, up to an ending.
struct List<Steps, Observer> {
    steps: Steps,
    author: Author,
    observe: Observer,
    has_ended: bool,
}

impl Player {
    /// Launches `app`, and reads its first screen.
    pub fn start(app: &App, rules: &Rules, log: Log) -> Result<Self> {
        let mut app = app.clone();
        app.options.with_drawn_text |= !rules.kinds.is_empty();
        let mut session = app.start()?;
        let first = session.look()?;

        let mut player = Self {
            launch: LaunchState::new(rules, &session),
            session,
            rules: rules.clone(),
            log,
            run: Run::default(),
            last: Record::default(),
            raised: Vec::new(),
            history: Vec::new(),
            steps: Vec::new(),
            ids: KnownIds::default(),
            slow_tasks: Vec::new(),
            is_stopped: false,
        };
        player.record_look(first);
        Ok(player)
    }

    /// Goes on with a new launch, and keeps the suspects of this one.
    pub fn restart(&mut self) -> Result<()> {
        self.run.suspects.end_launch(&mem::take(&mut self.steps));
        self.history.clear();
        self.last = Record::default();

        self.session.app.options.slow_tasks.clone_from(&self.slow_tasks);
        let first = self.session.restart()?;
        self.launch = LaunchState::new(&self.rules, &self.session);
        self.record_look(first);
        Ok(())
    }

    /// Goes back to where the first `count` steps led, by taking them again in a new launch.
    pub fn rewind(&mut self, count: usize) -> Result<bool> {
        let steps = actions(&self.steps[..count]);
        self.run.steps.clear();
        self.run.held.clear();
        self.run.is_cut_short = false;
        self.log.free_steps += count;
        self.restart()?;
        self.play_all(steps, Author::Trace)
    }

    /// A fresh copy of the app with no rules but the invariants, on which to try steps out.
    pub fn scratch(&self) -> Result<Self> {
        Self::start(&self.session.app, &self.rules.invariants(), Log::with_history())
    }

    /// Copies what is known of slow tasks and threads to `app`, so that its launches skip the first
    /// timeout.
    pub fn teach(&self, app: &mut App) {
        app.launch.needs_threads |= self.session.needs_threads();
        add_new(&mut app.options.slow_tasks, &self.slow_tasks);
    }

    pub fn screen(&self) -> &Screen {
        &self.last.outcome.screen
    }

    pub fn is_running(&self) -> bool {
        self.launch.is_running
    }

    /// Takes the steps of `tester`, and tells whether it got to their end. It does not if the app
    /// crashes, a step that had to go through does not, or the tester [stops](Self::stop).
    pub fn play(&mut self, tester: &mut dyn Tester) -> Result<bool> {
        self.is_stopped = self.last.class == Class::Crashed;
        while !self.is_stopped {
            let Some((input, author)) = tester.next(self)? else { break };
            self.step(input, author)?;
            tester.observe(self)?;
        }
        self.run.is_cut_short |= self.is_stopped;
        Ok(!self.is_stopped)
    }

    /// [Plays](Self::play) a list of steps, up to an ending.
    pub fn play_all(
        &mut self,
        steps: impl IntoIterator<Item: Into<Input>>,
        author: Author,
    ) -> Result<bool> {
        self.play_each(steps, author, |_| Ok(()))
    }

    /// As [`play_all`](Self::play_all), and calls `observe` after each step.
    pub fn play_each(
        &mut self,
        steps: impl IntoIterator<Item: Into<Input>>,
        author: Author,
        observe: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        self.play(&mut List { steps: steps.into_iter(), author, observe, has_ended: false })
    }

    pub fn look(&mut self) -> Result<()> {
        let outcome = self.session.look()?;
        self.record_look(outcome);
        Ok(())
    }

    /// Looks once the app's work is done, so that a crash in the last task is seen too.
    pub fn await_work(&mut self) -> Result<()> {
        if self.is_running() {
            let outcome = self.session.await_work()?;
            self.record_look(outcome);
        }
        Ok(())
    }

    /// Gives a target that is missing the time that an action on it would get.
    pub fn await_target(&mut self, target: &Target) -> Result<()> {
        if target.matches(self.screen()).is_empty() && self.is_running() {
            self.session.perform(&Action::Expect(Check::Count(target.clone(), 1)))?;
            self.look()?;
        }
        Ok(())
    }

    /// Ends the playing with no verdict, unless a failure outranks that.
    pub fn stop(&mut self, reason: impl ToString) {
        self.run.doubt(reason);
        self.is_stopped = true;
    }

    /// Suspects something. If it has no source of its own, the control used last stands in.
    pub fn suspect(&mut self, mut suspicion: Suspicion) {
        let sighting = &mut suspicion.sighting;
        if sighting.source.is_none() && !suspicion.kind.has_own_source() {
            sighting.source.clone_from(&self.launch.source);
        }
        // A property takes its own steps again, from wherever the others lead.
        let own_steps = sighting.property.as_ref().map_or(0, |property| property.steps.len() - 1);

        match self.launch.blocks.cause_of(suspicion.origin) {
            Some(block) => {
                let title = suspicion.title();
                self.run
                    .doubt(format_args!("{title}\nthis may be no fault of the app, as {block}"));
            }
            None => {
                self.run.suspects.add(self.raised.push_mut(suspicion), self.steps.len() - own_steps)
            }
        }
    }

    /// Waits for the app's last work, and then [takes the run](Self::take_run). The app may go on.
    pub fn pause(&mut self) -> Run {
        self.if_sound(Self::await_work);
        self.take_run()
    }

    /// As [`pause`](Self::pause), after the timers that are due soon have fired too. The last screen
    /// stays that from before them.
    pub fn finish(&mut self) -> Run {
        self.if_sound(Self::await_work);
        self.if_sound(Self::fire_timers);
        self.take_run()
    }

    /// All that has been seen since the last call, for a verdict.
    pub fn take_run(&mut self) -> Run {
        let mut run = mem::take(&mut self.run);
        run.suspects.end_launch(&self.steps);
        if !run.suspects.is_empty() {
            run.output = last_lines(&self.session.output());
        }
        if let Some(doubt) = self.ids.doubt(&run.held) {
            run.doubt(doubt);
        }

        let unchecked = |&kind: &Kind| {
            Some(Unchecked { kind, reason: kind.about().needs.unmet(host(&self.session))?.into() })
        };
        run.unchecked.extend(self.rules.kinds.iter().filter_map(unchecked));
        run
    }

    /// A suspect of this launch, with no replay.
    pub fn as_seen(&self, suspicion: &Suspicion) -> Verified {
        let steps = &self.steps[..self.run.suspects.steps_to(suspicion)];
        Verified::new(suspicion, steps, &self.session.app, &self.rules)
    }

    /// Brings the partial report up to date, where this launch is the whole run.
    pub fn save_progress(&self) {
        let Some(folder) = self.log.folder.as_ref().filter(|_| self.log.label.is_empty()) else {
            return;
        };
        let suspects = self.run.suspects.list();
        folder.update(|report| {
            report.stats = self.log.stats.clone();
            report.cases[0].steps.clone_from(&self.run.steps);
            report.findings =
                suspects.iter().map(|suspect| self.as_seen(&suspect.suspicion).finding).collect();
        });
    }

    /// Does `work` on an app whose last step went through. An error leaves the run undecided.
    fn if_sound(&mut self, work: fn(&mut Self) -> Result<()>) {
        if self.last.class.is_ok()
            && self.is_running()
            && let Err(error) = work(self)
        {
            self.run.doubt(error);
        }
    }

    fn fire_timers(&mut self) -> Result<()> {
        let (started, mut outcome) = (Instant::now(), self.session.fire_timers()?);
        if Class::of(None, true, &outcome.status) == Class::Crashed {
            outcome.action = LAST_TIMERS.to_string();
            self.record(Some(LAST_TIMERS), outcome, Author::Explorer, started.elapsed());
        } else if let Some(doubt) = self.launch.early_checks.doubt(self.screen(), &outcome.screen) {
            self.run.doubt(doubt);
        }
        Ok(())
    }

    fn step(&mut self, input: Input, author: Author) -> Result<()> {
        let started = Instant::now();
        let (action, outcome) = match input {
            Input::Action(action) => {
                let ending =
                    |status| Outcome::new(action.to_string(), status, self.screen().clone());
                let outcome = match &action {
                    Action::Fail(why) => ending(Status::Failed(quote(why).to_string())),
                    Action::Pass(_) | Action::End => ending(Status::Done),
                    _ => self.session.perform(&action)?,
                };
                (Some(action), outcome)
            }
            Input::Text(text) => {
                let outcome = self.session.act(&text)?;
                (outcome.action.parse().ok(), outcome)
            }
        };

        if let Some((target, text)) =
            action.as_ref().and_then(|action| action.target().zip(action.typed()))
        {
            let is_secure = |screen: &Screen| {
                let input = target.resolve_among(screen, |node| node.role.takes_text());
                input.is_ok_and(|index| screen[index].secure)
            };
            if author != Author::Explorer
                && (is_secure(self.screen()) || is_secure(&outcome.screen))
            {
                secrets::hide(text);
            }
        }
        self.record(action, outcome, author, started.elapsed());
        self.log.step(&self.last.outcome);
        Ok(())
    }

    fn record_look(&mut self, outcome: Outcome) {
        self.record(None, outcome, Author::Explorer, Duration::ZERO);
    }

    /// Classifies an outcome, shows it to the monitors, and keeps what follows from it.
    fn record(
        &mut self,
        action: Option<Action>,
        outcome: Outcome,
        author: Author,
        duration: Duration,
    ) {
        let was_running = mem::replace(&mut self.launch.is_running, self.session.is_running());
        let class = Class::of(action.as_ref(), was_running, &outcome.status);
        let before = mem::replace(&mut self.last, Record { action, outcome, class, duration })
            .outcome
            .screen;
        let Record { action, outcome, .. } = &self.last;
        let target = action.as_ref().and_then(|action| action.target()?.resolve(&before).ok());

        if let Some(action) =
            action.as_ref().filter(|action| !action.is_ending() && (was_running || class.is_ok()))
        {
            if class.is_ok() || class == Class::Crashed {
                self.steps.push(Step::new(action.clone(), &self.last, &before, target));
            }
            if !matches!(author, Author::Explorer | Author::Borrowed) {
                self.run.add(action, class);
                self.launch.early_checks.see(&self.last);
            }
        }
        self.launch.blocks.record(action.as_ref(), outcome);
        self.run.note_attempts(outcome);
        self.log.changes.see(outcome);
        add_new(&mut self.slow_tasks, &outcome.slow_tasks);
        if class == Class::Done && outcome.source.is_some() {
            self.launch.source.clone_from(&outcome.source);
        }
        if !self.session.app.options.is_quick {
            self.ids.see(&outcome.screen, &before);
            self.history.extend(self.log.keeps_history.then(|| self.last.clone()));
        }

        self.watch(&before, target, author);
        self.judge_step(author);
    }

    /// Shows the last step to the monitors, and takes in what they say.
    fn watch(&mut self, before: &Screen, target: Option<usize>, author: Author) {
        let (session, record, steps) = (&self.session, &self.last, &self.steps[..]);
        let evaluate = &|check: &Check| evaluate(session, check, &record.outcome.screen);
        let launcher = Launcher::new(&session.app, None);
        let taken = Taken { before, target, record, author, steps, evaluate, lab: &launcher };
        let found = self.launch.watch.observe(&taken);

        self.run.suspects.merge(launcher.suspects.into_inner());
        self.raised.clear();
        for (kind, Sightings { all, cleared, doubt, has_checked }) in found {
            self.run.suspects.clear(kind, cleared);
            self.run.has_invariants |= has_checked;
            doubt.into_iter().for_each(|doubt| self.run.doubt(doubt));
            all.into_iter().for_each(|sighting| self.suspect(Suspicion::of(kind, sighting)));
        }
    }

    /// Decides what it means for the run that the last step did or did not go through.
    fn judge_step(&mut self, author: Author) {
        let Record { action, outcome, class, .. } = &self.last;
        let step = fmt::from_fn(|f| f.write_str(&brief(secrets::mask(&outcome.action))));
        let status = &outcome.status;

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
        let suspicion = Suspicion::new(Kind::FailedCheck, origin, &outcome.action, title)
            .ending_with(action.clone());

        // A check changes nothing, so the steps after one that is silenced still mean what they did.
        let is_silenced = || {
            let verified = Verified::new(&suspicion, &self.steps, &self.session.app, &self.rules);
            verified.finding.silenced.is_some()
        };
        self.is_stopped =
            origin == Origin::User && !(matches!(status, Status::Failed(_)) && is_silenced());
        self.suspect(suspicion);
    }
}

impl LaunchState {
    fn new(rules: &Rules, session: &Session) -> Self {
        Self {
            watch: Watch::new(rules, host(session)),
            blocks: Blocks::default(),
            early_checks: EarlyChecks::default(),
            source: None,
            is_running: true,
        }
    }
}

impl<Steps, Observer> Tester for List<Steps, Observer>
where
    Steps: Iterator<Item: Into<Input>>,
    Observer: FnMut(&mut Player) -> Result<()>,
{
    fn next(&mut self, _: &mut Player) -> Result<Option<(Input, Author)>> {
        Ok(self.steps.next().filter(|_| !self.has_ended).map(|step| (step.into(), self.author)))
    }

    fn observe(&mut self, player: &mut Player) -> Result<()> {
        self.has_ended = player.last.action.as_ref().is_some_and(Action::is_ending);
        (self.observe)(player)
    }
}

pub(super) fn host(session: &Session) -> Host {
    Host { capabilities: session.capabilities(), has_fresh_launches: session.app.can_replay() }
}

/// Evaluates an invariant, which takes no step, so that no host refuses a misspelt secret.
fn evaluate(session: &Session, check: &Check, screen: &Screen) -> Evaluation {
    let is_undeclared =
        |text: &&Text| matches!(text, Text::Secret(name) if !session.app.secrets.contains(name));
    match check.texts().iter().find(is_undeclared) {
        Some(secret) => {
            Evaluation::Unknown(Refusal::new(format!("{secret} is not a declared secret")))
        }
        None => session.variables.evaluate(check, screen),
    }
}

fn add_new(known: &mut Vec<String>, more: &[String]) {
    for text in more {
        if !known.contains(text) {
            known.push(text.clone());
        }
    }
}
