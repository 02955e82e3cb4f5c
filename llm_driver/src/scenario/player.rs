//! Plays one case: by its trace if it has one that fits, and else with the model.

mod attempt;
mod steps;

use self::attempt::{Attempt, Cast};
use super::file::{Bullet, Scenario};
use super::plan::Entry;
use super::{Error, Suite};
use crate::hunt::Docket;
use crate::report::{self, Case, Cause, Finding, Verdict};
use crate::rules::Rules;
use crate::setting::Setting;
use crate::task::Journal;
use crate::trace::{Passage, Trace};
use crate::{App, text_file};

/// A case that has ended, with all that it takes to replay what the rules saw in it.
pub(super) struct Played {
    pub case: Case,
    pub findings: Vec<Finding>,
    pub docket: Docket,
    pub app: App,
    pub rules: Rules,
}

impl Suite {
    pub(super) fn play(&self, entry: &Entry, app: &App, is_aloud: bool) -> Result<Played, Error> {
        let Entry { name, scenario, sweep, setting } = entry;
        let app = scenario.preset.iter().fold(app.clone().under(setting), App::preset);
        let mut rules = self.rules.clone();
        rules.always.extend(scenario.always.iter().filter(|_| !setting.translated).cloned());

        let cast = Cast { suite: self, entry, app: &app, rules: &rules };
        let unplayed =
            |reason| (Case::new("", Verdict::Undecided, reason), Vec::new(), Docket::default());
        let has_own_launch = scenario.preset.is_some() || *setting != Setting::default();

        let played =
            self.trace_for(entry).map(|trace| self.attempts(cast, trace.as_ref(), is_aloud));
        let (mut case, findings, docket) = match played {
            // The app may object to the arguments of this case, and still start for the others.
            Ok(Err(Error::App(error))) if has_own_launch => unplayed(error.to_string()),
            Ok(played) => played?,
            Err(reason) => unplayed(reason),
        };

        case.name.clone_from(name);
        case.source = Some(format!("{}:{}", scenario.path.display(), scenario.line));
        (case.tags, case.sweep) = (scenario.tags.clone(), sweep.clone());
        case.first_attempt.get_or_insert(case.status);
        case.bullets.extend(scenario.bullets[case.bullets.len()..].iter().map(Bullet::unreached));

        Ok(Played { case, findings, docket, app, rules })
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

        if !scenario.has_prose() || self.counsel.is_some() && sweep.is_empty() {
            Ok(None)
        } else if sweep.is_empty() {
            Err(format!("{lack}, and there is no model to work it out: {}", self.remedy))
        } else {
            Err(format!("{lack}, and a sweep only replays; get the plain case to pass first"))
        }
    }

    /// Plays the case, and once more if a review blames the model's own steps for a failure.
    fn attempts(
        &self,
        cast: Cast<'_>,
        trace: Option<&Trace>,
        is_aloud: bool,
    ) -> Result<(Case, Vec<Finding>, Docket), Error> {
        let Entry { name, scenario, sweep, .. } = cast.entry;
        let is_recording = trace.is_none() && scenario.has_prose();
        let mut journal =
            Journal::among_others(name, self.folder.as_ref(), is_aloud && is_recording);
        journal.remark(&format!("Working out: {name}"));

        let mut attempt = cast.attempt(trace, None, &mut journal)?;
        if let Some(advice) = attempt.advice().filter(|_| is_recording) {
            let first = attempt;
            attempt = cast.attempt(None, Some(&advice), &mut journal)?;
            attempt.case.first_attempt = Some(first.case.status);
            attempt.case.recoveries.insert(0, format!("tried again after a test bug: {advice}"));
            attempt.findings.extend(first.findings);
        }

        let Attempt { mut case, findings, docket, passages, has_news } = attempt;
        let is_due = has_news && (trace.is_none() || self.options.update);
        if case.status == Verdict::Passed && sweep.is_empty() && is_due {
            let model = trace.map_or(journal.stats().model, |trace| trace.model.clone());
            save(cast, model, passages)?;
        }

        journal.transcribe("Verdict", &format!("{}: {}", case.status, case.reason))?;
        case.stats = Some(journal.stats());
        Ok((case, findings, docket))
    }
}

impl Attempt {
    /// What the review says is wrong with the steps, if that is all that kept the case from passing.
    fn advice(&self) -> Option<String> {
        let first = self.findings.first().filter(|_| self.case.status == Verdict::Undecided)?;
        let review = first.review.as_ref().filter(|review| review.cause == Cause::TestBug)?;
        self.case
            .reason
            .starts_with(&first.title)
            .then(|| format!("{}. {}", first.title, review.reason))
    }
}

impl Bullet {
    fn unreached(&self) -> report::Bullet {
        let (text, status) = (self.to_string(), Verdict::Undecided);
        report::Bullet { text, status, checks: Vec::new(), model_judged: false }
    }
}

/// Whether `trace` was recorded for `scenario` as it now reads, and still proves each prose bullet.
fn fits(trace: &Trace, scenario: &Scenario) -> bool {
    let proves = |(passage, bullet): (&Passage, &Bullet)| {
        matches!(bullet, Bullet::Code(_))
            || passage.judged.is_some()
            || passage.checks().count() > 0
    };

    trace.scenario == Some(scenario.digest())
        && trace.passages.len() == scenario.bullets.len()
        && trace.passages.iter().zip(&scenario.bullets).all(proves)
}

fn save(cast: Cast<'_>, model: Option<String>, passages: Vec<Passage>) -> Result<(), Error> {
    let Entry { scenario, setting, .. } = cast.entry;
    let trace = Trace {
        title: Some(scenario.title.clone()),
        preset: scenario.preset.clone(),
        setting: Some(setting.clone()).filter(|_| !scenario.setup.is_empty()),
        scenario: Some(scenario.digest()),
        model,
        passages,
        ..Trace::default()
    };

    let path = scenario.trace_path();
    text_file::replace(&path, trace.to_string()).map_err(|cause| Error::Unsaved { path, cause })
}
