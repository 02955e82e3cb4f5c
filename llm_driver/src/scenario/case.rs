//! Plays one case: by its trace if it has one that fits, and else with the model.

use std::collections::BTreeMap;
use std::time::Instant;

use llm_schema::Action;

use super::Suite;
use super::bullets::{Bullets, Source};
use super::mutation;
use super::plan::Entry;
use crate::agent::{Budget, Subject};
use crate::app::{App, PICTURES, Setting};
use crate::coverage::Regions;
use crate::disk;
use crate::engine::{Log, Player, Verified};
use crate::error::Result;
use crate::files::scenario::Bullet;
use crate::files::trace::{Section, Trace};
use crate::report::{self, Case, Cause, Finding, Played, Verdict};

/// A case that has ended, with the app that it ran on.
pub(super) struct Finished {
    pub case: Case,
    pub findings: Vec<Finding>,
    pub app: App,
    pub reached: Regions,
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
        let steps = Vec::from_iter(Trace::steps_of(scenario).into_iter().map(|step| step.action));
        let written = Vec::from_iter(scenario.bullets.iter().filter_map(Bullet::action));
        let mut app = app.clone().under(setting).ready_for(&written).opening_with(&steps);
        app.launch.network.folders = vec![scenario.folder()];
        app.launch.preset = scenario.preset.clone().or(app.launch.preset);
        app.pictures.folder = scenario.path.with_file_name(PICTURES);
        // A locator holds the message that its control sends.
        app.options.with_messages = true;

        let has_own_launch = scenario.preset.is_some() || *setting != Setting::default();
        let (folder, label) = (self.setup.folder.clone(), format!("{name}: "));
        let mut log =
            Log { folder, label, is_verbose, reached: Some(Regions::new()), ..Log::default() };
        let played = self
            .source_for(entry)
            .map(|source| self.attempts(entry, index, &app, &source, &mut log));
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
        let case = Case {
            name: name.clone(),
            source: Some(scenario.source()),
            tags: scenario.tags.clone(),
            sweep: sweep.clone(),
            ..case
        };
        Ok(Finished { case, findings, app, reached: log.reached.unwrap_or_default() })
    }

    /// Where the case gets its steps from. The error says why it can get none.
    fn source_for(&self, Entry { scenario, sweep, .. }: &Entry) -> Result<Source, String> {
        let path = scenario.trace_path();
        let is_refused = self.options.record && sweep.is_empty();

        let mut earlier = None;
        let lack = match (!is_refused && path.exists()).then(|| Trace::read(&path)) {
            Some(Ok(trace)) if trace.fits(scenario) => return Ok(Source::Trace(trace)),
            Some(Ok(trace)) => {
                earlier = Some(trace)
                    .filter(|it| scenario.has_prose() && it.differs_in_bullets(scenario));
                "it has been edited since its trace was recorded"
            }
            // It may hold a merge conflict, or be from a later version, and so is not overwritten.
            Some(Err(error)) => return Err(format!("{error}\nmend the trace, or pass --record")),
            None if is_refused => "it is to be recorded anew",
            None => "it has no trace",
        };
        if !scenario.has_prose() {
            Ok(Source::Model { earlier })
        } else if sweep.is_empty() {
            self.may_record()
                .map(|()| Source::Model { earlier })
                .map_err(|why| format!("{lack}, and {why}"))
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
        source: &Source,
        log: &mut Log,
    ) -> Result<(Case, Vec<Finding>)> {
        let trace = if let Source::Trace(trace) = source { Some(trace) } else { None };
        let (is_recording, started) =
            (trace.is_none() && entry.scenario.has_prose(), Instant::now());
        log.is_verbose &= is_recording;
        log.keeps_history = is_recording;
        log.remark(&format!("Working out: {}", entry.name));

        let mut attempt = self.attempt(entry, index, app, source, None, log)?;
        if let Some(advice) = self.advice(&attempt).filter(|_| is_recording) {
            let first = attempt;
            attempt = self.attempt(entry, index, app, source, Some(&advice), log)?;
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
            Case { stats: Some(log.stats.clone()), ..case },
            findings.into_iter().map(|it| it.finding).collect(),
        ))
    }

    fn attempt(
        &self,
        entry: &Entry,
        index: usize,
        app: &App,
        source: &Source,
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
        if let Err(error) = bullets.play(&mut player, source) {
            player.stop(error);
        }
        let steps = player.steps.clone();
        if let Err(error) = player.provoke() {
            player.stop(error);
        }

        let mut run = player.finish();
        bullets.doubt_stale_checks(&mut run);
        let Bullets { sections, failures, heals, has_news, agent, .. } = bullets;
        let is_judged = sections.iter().any(Section::is_judged_true);
        let has_own_check =
            scenario.bullets.iter().any(Bullet::can_fail) || !scenario.always.is_empty();
        if !(is_judged || is_translated && has_own_check) {
            run.require_check();
        }
        if scenario.inherited > 0
            && sections.len() == scenario.bullets.len()
            && sections[scenario.inherited..].iter().all(Section::is_only_steps)
            && failures.is_empty()
            && !(run.has_invariants || is_translated)
        {
            run.doubt("only its set-up checks anything; add a check of its own");
        }

        let reached = scenario.bullets.iter().take(sections.len() + 1).map(|it| format!("- {it}"));
        let goal = [entry.name.clone()].into_iter().chain(scenario.notes.clone()).chain(reached);
        let (frames, retractions) = agent.map(|it| (it.frames, it.retractions)).unwrap_or_default();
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
        case.bullets = results(&case, &scenario.bullets, &sections, &failures, &findings);
        case.played = Some(match source {
            _ if !heals.is_empty() => Played::Healed,
            Source::Trace(_) => Played::Replayed,
            _ if has_news => Played::Recorded,
            _ => Played::AsWritten,
        });
        case.first_attempt = (!heals.is_empty()).then_some(Verdict::Undecided);
        case.recoveries = heals.into_iter().map(|heal| heal.summary).chain(retractions).collect();
        if self.options.mutate && case.status == Verdict::Passed && entry.sweep.is_empty() {
            mutation::test(&mut case, app, &rules, &steps, sections.split_at(scenario.inherited))?;
        }

        let new_steps = Some(sections)
            .filter(|it| has_news && failures.is_empty() && it.len() == scenario.bullets.len());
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

/// How each bullet has fared, up to the one at which `case` stopped.
fn results(
    case: &Case,
    bullets: &[Bullet],
    sections: &[Section],
    failures: &BTreeMap<usize, String>,
    findings: &[Verified],
) -> Vec<report::Bullet> {
    let status = case.status.max(Verdict::Undecided);
    let mut results: Vec<_> = sections.iter().map(played).collect();

    for (&index, reason) in failures.range(..sections.len()) {
        // A review may have put the failure into words, or have rejected it.
        let finding = findings.iter().map(|it| &it.finding).find(|it| it.title.ends_with(reason));
        let status =
            if finding.is_some_and(|it| it.confirmed) { status } else { Verdict::Undecided };
        let reason = finding.map_or(reason, |it| &it.title).clone();
        results[index] =
            report::Bullet { reason, ..report::Bullet::new(results[index].text.clone(), status) };
    }
    if let Some(bullet) = bullets.get(sections.len()) {
        results.push(match failures.get(&sections.len()) {
            None if !failures.is_empty() => unplayed(bullet, Verdict::Undecided),
            _ => report::Bullet { reason: case.reason.clone(), ..unplayed(bullet, status) },
        });
    }
    results
}

fn played(section: &Section) -> report::Bullet {
    report::Bullet {
        checks: section.checks().map(Action::to_string).collect(),
        model_judged: section.judged.is_some(),
        ..report::Bullet::new(section.bullet.clone().unwrap_or_default(), Verdict::Passed)
    }
}

fn unplayed(bullet: &Bullet, status: Verdict) -> report::Bullet {
    report::Bullet::new(bullet.without_input(), status)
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
