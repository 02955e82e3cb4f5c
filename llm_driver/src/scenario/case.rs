//! Plays one case: by its trace if it has one that fits, and else with the model.

use std::env;
use std::time::Instant;

use llm_schema::Action;

use super::Suite;
use super::bullets::Bullets;
use super::plan::Entry;
use crate::agent::{Budget, Subject};
use crate::app::{App, Setting};
use crate::disk;
use crate::engine::{Log, Player, Verified};
use crate::error::Result;
use crate::files::scenario::{Bullet, Scenario};
use crate::files::trace::{Section, Trace};
use crate::report::{self, Case, Cause, Finding, Played, Verdict};

/// A case that has ended, with the app that it ran on.
pub(super) struct Finished {
    pub case: Case,
    pub findings: Vec<Finding>,
    pub app: App,
}

/// One fresh app taken through a scenario.
struct Attempt {
    case: Case,
    findings: Vec<Verified>,
    /// The steps of each bullet, if all were got through and some are in no file yet.
    new_steps: Option<Vec<Section>>,
}

impl Suite {
    pub(super) fn play(
        &self,
        entry: &Entry,
        index: usize,
        app: &App,
        is_verbose: bool,
    ) -> Result<Finished> {
        let Entry { name, scenario, sweep, setting } = entry;
        let mut app = app.clone().under(setting);
        app.launch.preset = scenario.preset.clone().or(app.launch.preset);
        // A locator holds the message that its control sends.
        app.options.with_messages = true;

        let has_own_launch = scenario.preset.is_some() || *setting != Setting::default();
        let played = self
            .trace_for(entry)
            .map(|trace| self.attempts(entry, index, &app, trace.as_ref(), is_verbose));
        let (mut case, findings) = match played {
            // The app may object to the arguments of this case, and still start for the others.
            Ok(Err(error)) if has_own_launch => {
                (Case::new("", Verdict::Undecided, error.to_string()), Vec::new())
            }
            Ok(played) => played?,
            Err(reason) => (Case::new("", Verdict::Undecided, reason), Vec::new()),
        };

        case.first_attempt.get_or_insert(case.status);
        case.bullets.extend(
            scenario.bullets[case.bullets.len()..]
                .iter()
                .map(|it| unplayed(it, Verdict::Undecided)),
        );
        let source = Some(format!("{}:{}", scenario.path.display(), scenario.line));
        let case = Case {
            name: name.clone(),
            source,
            tags: scenario.tags.clone(),
            sweep: sweep.clone(),
            ..case
        };
        Ok(Finished { case, findings, app })
    }

    /// Whether the model may work out steps. In CI nobody would read the checks that it made up.
    pub(super) fn may_record(&self) -> Result<(), String> {
        let is_ci = env::var("CI").is_ok_and(|it| !["", "0", "false"].contains(&it.as_str()));
        if self.setup.client.is_none() {
            Err(format!("there is no model to work it out: {}", self.remedy))
        } else if is_ci && !self.options.record {
            Err("CI is set, so it is not recorded; record it on your machine and commit the trace, or pass --record".into())
        } else {
            Ok(())
        }
    }

    /// The trace to replay, or none if the case can do without. The error says why it cannot.
    fn trace_for(&self, Entry { scenario, sweep, .. }: &Entry) -> Result<Option<Trace>, String> {
        let path = scenario.trace_path();
        let is_refused = self.options.record && sweep.is_empty();

        let lack = match (!is_refused && path.exists()).then(|| Trace::read(&path)) {
            Some(Ok(trace)) if fits(&trace, scenario) => return Ok(Some(trace)),
            Some(Ok(_)) => "it has been edited since its trace was recorded",
            // It may hold a merge conflict, or be from a later version, and so is not overwritten.
            Some(Err(error)) => return Err(format!("{error}\nmend the trace, or pass --record")),
            None if is_refused => "it is to be recorded anew",
            None => "it has no trace",
        };
        if !scenario.has_prose() {
            Ok(None)
        } else if sweep.is_empty() {
            self.may_record().map(|()| None).map_err(|why| format!("{lack}, and {why}"))
        } else {
            Err(format!("{lack}, and a sweep only replays; get the plain case to pass first"))
        }
    }

    /// Plays the case, and once more if a review blames the model's own steps for a failure.
    fn attempts(
        &self,
        entry: &Entry,
        index: usize,
        app: &App,
        trace: Option<&Trace>,
        is_verbose: bool,
    ) -> Result<(Case, Vec<Finding>)> {
        let (is_recording, started) =
            (trace.is_none() && entry.scenario.has_prose(), Instant::now());
        let (folder, label) = (self.setup.folder.clone(), format!("{}: ", entry.name));
        let mut log = Log {
            folder,
            label,
            is_verbose: is_verbose && is_recording,
            keeps_history: is_recording,
            ..Log::default()
        };
        log.remark(&format!("Working out: {}", entry.name));

        let mut attempt = self.attempt(entry, index, app, trace, None, &mut log)?;
        if let Some(advice) = self.advice(&attempt).filter(|_| is_recording) {
            let first = attempt;
            attempt = self.attempt(entry, index, app, None, Some(&advice), &mut log)?;
            attempt.case.first_attempt = Some(first.case.status);
            attempt.case.recoveries.insert(0, format!("tried again after a test bug: {advice}"));
            attempt.findings.extend(first.findings);
        }

        let Attempt { mut case, findings, new_steps } = attempt;
        let is_due = case.status == Verdict::Passed
            && entry.sweep.is_empty()
            && (trace.is_none() || self.options.update);
        if let Some(sections) = new_steps.filter(|_| is_due) {
            let model = trace.map_or(&log.stats.model, |trace| &trace.model).clone();
            if let Err(error) = save(entry, model, sections) {
                case = Case { status: Verdict::Undecided, reason: error.to_string(), ..case };
            }
        }
        log.transcribe("Verdict", &format!("{}: {}", case.status, case.reason));
        log.stats.seconds = started.elapsed().as_millis() as f64 / 1000.0;
        Ok((
            Case { stats: Some(log.stats), ..case },
            findings.into_iter().map(|it| it.finding).collect(),
        ))
    }

    fn attempt(
        &self,
        entry: &Entry,
        index: usize,
        app: &App,
        trace: Option<&Trace>,
        advice: Option<&str>,
        log: &mut Log,
    ) -> Result<Attempt> {
        let (scenario, is_translated) = (&*entry.scenario, app.launch.setting.translated);
        let mut rules = self.setup.rules.clone();
        rules.always.extend_from_slice(&scenario.always);
        rules.always.retain(|_| !is_translated);

        let mut player = Player::start(app, &rules, std::mem::take(log))?;
        let budget = Budget::start(
            &self.options.run,
            self.setup.client.as_ref(),
            scenario.bullets.len() as u32,
        );
        let mut bullets = Bullets::new(self, scenario, &budget, advice);
        if let Err(error) = bullets.play(&mut player, trace).and_then(|()| player.audit_keyboard()) {
            player.stop(error);
        }

        let mut run = player.finish();
        bullets.doubt_stale_checks(&mut run);
        let Bullets { sections, heals, has_news, agent, .. } = bullets;
        let is_judged = sections.iter().any(|section| section.judged.is_some());
        let has_own_check =
            scenario.bullets.iter().any(Bullet::can_fail) || !scenario.always.is_empty();
        if !(is_judged || is_translated && has_own_check) {
            run.require_check();
        }

        let reached = scenario.bullets.iter().take(sections.len() + 1).map(|it| format!("- {it}"));
        let goal = [entry.name.clone()].into_iter().chain(scenario.notes.clone()).chain(reached);
        let frames = agent.map(|agent| agent.frames).unwrap_or_default();
        let subject = Subject {
            app,
            index,
            goal: &goal.collect::<Vec<_>>().join("\n"),
            budget: &budget,
            frames,
        };
        let (findings, own_log) = self.setup.verify(player, &run, &subject);
        *log = own_log;

        let mut case = run.case("", &findings, self.options.run.fail_on);
        if case.status == Verdict::Passed && is_translated {
            case.reason = "every step was carried out; no check applies to a translation".into();
        } else if case.status == Verdict::Passed && is_judged && run.held.is_empty() {
            case.reason = "a model judged it true".into();
        } else if case.status == Verdict::Passed && is_judged {
            case.reason += ", and a model judged the rest true";
        }
        case.bullets = sections.iter().map(played).collect();
        let status = case.status.max(Verdict::Undecided);
        case.bullets.extend(scenario.bullets.get(sections.len()).map(|it| unplayed(it, status)));
        case.played = Some(match trace {
            _ if !heals.is_empty() => Played::Healed,
            Some(_) => Played::Replayed,
            None if has_news => Played::Recorded,
            None => Played::AsWritten,
        });
        case.first_attempt = (!heals.is_empty()).then_some(Verdict::Undecided);
        case.recoveries = heals.into_iter().map(|heal| heal.summary).collect();

        let new_steps = Some(sections).filter(|it| has_news && it.len() == scenario.bullets.len());
        Ok(Attempt { case, findings, new_steps })
    }

    /// What a review says is wrong with the steps, if that is all that kept the case from passing.
    fn advice(&self, attempt: &Attempt) -> Option<String> {
        let open = attempt
            .findings
            .iter()
            .find(|it| it.effect(self.options.run.fail_on) != Verdict::Passed)?;
        let review =
            open.finding.review.as_ref().filter(|review| review.cause == Cause::TestBug)?;
        (attempt.case.status == Verdict::Undecided)
            .then(|| format!("{}. {}", open.finding.title, review.reason))
    }
}

fn played(section: &Section) -> report::Bullet {
    report::Bullet {
        text: section.bullet.clone().unwrap_or_default(),
        status: Verdict::Passed,
        checks: section.checks().map(Action::to_string).collect(),
        model_judged: section.judged.is_some(),
    }
}

fn unplayed(bullet: &Bullet, status: Verdict) -> report::Bullet {
    report::Bullet { text: bullet.without_input(), status, checks: Vec::new(), model_judged: false }
}

/// Whether `trace` was recorded for `scenario` as it now reads, and still proves each prose bullet.
fn fits(trace: &Trace, scenario: &Scenario) -> bool {
    let proves = |(section, bullet): (&Section, &Bullet)| {
        matches!(bullet, Bullet::Code(_))
            || section.judged.as_ref().is_some_and(|hash| hash != Section::ANY_SCREEN)
            || section.checks().count() > 0
    };
    trace.scenario == Some(scenario.hash())
        && trace.sections.len() == scenario.bullets.len()
        && trace.sections.iter().zip(&scenario.bullets).all(proves)
}

fn save(
    Entry { scenario, setting, .. }: &Entry,
    model: Option<String>,
    sections: Vec<Section>,
) -> Result<()> {
    let trace = Trace {
        title: Some(scenario.title.clone()),
        preset: scenario.preset.clone(),
        setting: Some(setting.clone()).filter(|_| !scenario.setup.is_empty()),
        scenario: Some(scenario.hash()),
        model,
        sections,
        ..Trace::default()
    };
    disk::replace(&scenario.trace_path(), trace.text())
}
