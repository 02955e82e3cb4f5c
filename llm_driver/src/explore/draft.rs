//! `--draft`: a model writes tests for the screens that were seen, and code keeps the sound ones.

mod vet;

use std::mem;
use std::path::PathBuf;

use llm_schema::Action;

use self::vet::Vetted;
use super::campaign::Campaign;
use super::scripts::{self, Scripts};
use super::walked::Walked;
use crate::agent::ModelClient;
use crate::agent::draft::{self, Draft, Progress, Sample};
use crate::app::App;
use crate::engine::{Confirmer, Log, Run, Suspect, Verified};
use crate::error::Result;
use crate::files::scenario::Scenario;
use crate::monitor::Origin;
use crate::monitors::broken_property::Tally;
use crate::report::{Case, Stats, Verdict};
use crate::text::{brief, count, markdown};
use crate::{disk, secrets};

const SCREENS_A_CALL: usize = 3;
const MOST_DRAFTS_A_CALL: usize = 40;
/// For the drafts and the reviews together.
const MOST_CALLS: usize = 25;
/// The fraction of the time limit that the ways to the screens are shrunk for.
const SAMPLING: f64 = 1.0 / 8.0;
/// The fraction of the time limit after which no more drafts are asked for, so that those that were
/// kept are still explored.
const LAST_CALL: f64 = 0.75;

pub(super) struct Drafter<'a> {
    campaign: &'a Campaign,
    client: &'a ModelClient,
    app: &'a App,
    log: Log,
    path: PathBuf,
    progress: Progress,
    /// The Markdown of each draft that has been kept.
    texts: Vec<String>,
    dropped: usize,
    /// Why the model could not be asked.
    loss: Option<String>,
}

impl<'a> Drafter<'a> {
    pub fn new(campaign: &'a Campaign, client: &'a ModelClient, app: &'a App) -> Self {
        let log = Log { folder: campaign.folder.clone(), is_verbose: true, ..Log::default() };
        let path = campaign.options.out.clone().unwrap_or_default().join("drafted.md");
        let (progress, texts, dropped, loss) = Default::default();
        Self { campaign, client, app, log, path, progress, texts, dropped, loss }
    }

    /// Adds to `scripts` what the model writes for the screens that were `walked`.
    pub fn draft(&mut self, walked: &mut Walked, scripts: &mut Scripts, jobs: usize) -> Result<()> {
        walked.tallies.resize_with(scripts.properties.len(), Tally::default);
        match self.draft_in_time(walked, scripts, jobs) {
            Err(_) if self.app.cutoff.has_passed() => {
                self.loss = Some("the time ran out while drafting; raise --time".into());
                Ok(())
            }
            drafted => drafted,
        }
    }

    fn draft_in_time(
        &mut self,
        walked: &mut Walked,
        scripts: &mut Scripts,
        jobs: usize,
    ) -> Result<()> {
        let Campaign { clock, progress, .. } = self.campaign;
        let shrinking =
            clock.share(SAMPLING).map(|time| clock.within(Some(time), &self.app.cutoff));
        let samples = mem::take(&mut walked.survey).samples(self.app, jobs, shrinking.as_ref())?;

        // The last call only mends what the one before it got wrong.
        for shown in samples.chunks(SCREENS_A_CALL).chain([&[][..]]) {
            let is_done = shown.is_empty() && self.progress.dropped.is_empty();
            if is_done || clock.is_interrupted() || clock.has_used(LAST_CALL) {
                break;
            }
            let ask = || draft::ask(self.client, shown, &self.progress, &mut self.log);
            let drafts = match progress.suspend(|| clock.pause(ask)) {
                Ok(drafts) => drafts,
                Err(error) => {
                    self.loss = Some(error.to_string());
                    break;
                }
            };
            self.progress.dropped.clear();
            for draft in drafts.into_iter().take(MOST_DRAFTS_A_CALL) {
                if let Some(reason) = self.try_draft(&draft, &samples, walked, scripts)? {
                    let remark = format!("Dropped \"{}\": {reason}", brief(&draft.title));
                    progress.suspend(|| self.log.remark(&remark));
                    self.progress.dropped.push((draft, reason));
                    self.dropped += 1;
                }
            }
        }
        Ok(())
    }

    /// Keeps `draft`, or else gives the reason why not.
    fn try_draft(
        &mut self,
        draft: &Draft,
        samples: &[Sample],
        walked: &mut Walked,
        scripts: &mut Scripts,
    ) -> Result<Option<String>> {
        let text = to_markdown(
            draft,
            &self.campaign.opening.steps().map(|it| it.action.clone()).collect::<Vec<_>>(),
        );
        let earlier = self.texts.iter().map(String::as_str);
        let all = earlier.chain([&*to_markdown(draft, &[])]).collect::<Vec<_>>().join("\n");
        let scenario = match Scenario::parse_all(&all, &self.path).map(|mut all| all.pop()) {
            Ok(Some(it))
                if it.bullets.iter().all(|it| it.action().is_some())
                    && !scripts.has(&it.title)
                    && it.bullets.len() == draft.steps.len() =>
            {
                it
            }
            Ok(_) => {
                return Ok(Some(
                    "give it a title of its own, and an action or a check for each step".into(),
                ));
            }
            Err((_, reason)) => return Ok(Some(reason)),
        };

        let property = scripts::property(&scenario, Origin::ModelNote);
        let (trial, run) = match vet::vet(self.campaign, self.app, &property, samples)? {
            Vetted::Kept { trial, run } => (trial, run),
            Vetted::Dropped { reason } => return Ok(Some(reason)),
        };
        walked.run.suspects.merge(run.suspects);
        walked.tallies.push_mut(Tally::default()).add(trial);
        self.progress.kept.push(scenario.title.clone());
        self.texts.push(text);
        scripts.add(scenario, Origin::ModelNote);
        Ok(None)
    }

    /// Confirms a counterexample to a draft, which counts only once a review agrees. It shares the
    /// time that is left with this many `others`.
    pub fn confirm(&mut self, suspect: &Suspect, others: u32) -> Option<Verified> {
        let Campaign { clock, rules, .. } = self.campaign;
        let share = clock.limit.map(|_| clock.left() / 2 / (1 + others));
        let shrinking = share.map(|time| clock.within(Some(time), &self.app.cutoff));
        let confirmer = Confirmer { shrinking, ..Confirmer::new(self.app, rules) };

        let title = suspect.suspicion.sighting.property.as_ref().map_or("", |it| &it.title);
        let goal = format!("Test a guess at what must hold in this app: {title}");

        confirmer.confirm(suspect, |verified, player| {
            if self.log.stats.model_calls < MOST_CALLS && !clock.is_interrupted() {
                player.log = mem::take(&mut self.log);
                let review = || self.client.review(verified, player, &goal, &[], None);
                if let Err(error) = clock.pause(review) {
                    player.log.remark(&format!("There is no review: {error}"));
                }
                self.log = mem::take(&mut player.log);
            }
        })
    }

    /// Writes the drafts that held or found a bug to `drafted.md`, and takes the others from `cases`.
    pub fn finish(
        mut self,
        tallies: &[Tally],
        findings: &[(Option<String>, Verified)],
        cases: &mut Vec<Case>,
        run: &mut Run,
        stats: &mut Stats,
    ) -> Result<()> {
        let first = cases.len() - self.texts.len();
        let drafts = cases.split_off(first).into_iter().zip(&tallies[first..]);
        let mut kept = Vec::new();

        for ((mut case, tally), text) in drafts.zip(&self.texts) {
            let finding = findings
                .iter()
                .find(|it| it.0.as_ref() == Some(&case.name))
                .map(|it| &it.1.finding);
            if case.status != Verdict::Undecided || tally.crash.is_some() {
                let line = 1 + kept.iter().map(|it: &&str| it.lines().count() + 1).sum::<usize>();
                case.source = Some(format!("{}:{line}", self.path.display()));
                kept.push(text.as_str());
                cases.push(case);
            } else if finding.is_some_and(|it| !it.is_rejected()) {
                cases.push(Case { source: None, ..case });
            } else {
                self.log.remark(&format!("Dropped \"{}\": {}", case.name, case.reason));
                self.dropped += 1;
            }
        }
        self.log.remark(&format!(
            "{} has {}; {} dropped",
            self.path.display(),
            count(kept.len(), "test"),
            self.dropped
        ));
        if let Some(reason) =
            self.loss.or(kept.is_empty().then(|| "no draft of the model's could be kept".into()))
        {
            run.doubt(reason);
        }
        *stats += &self.log.stats;
        // A password that the model made up is no secret, and one that signs the user in is.
        let opening = self.campaign.opening.to_string();
        disk::replace(
            &self.path,
            secrets::mask_unless(&kept.join("\n"), |value| !opening.contains(value)),
        )
    }
}

/// `draft` as a section of a scenario file. A scenario starts with the `opening` of each launch.
fn to_markdown(Draft { title, when, steps }: &Draft, opening: &[Action]) -> String {
    let title: String = title
        .chars()
        .map(|c| if c.is_control() || "#*_`<>[]\\".contains(c) { ' ' } else { c })
        .collect();
    let mut text = format!("## {}\n", brief(title.trim()));

    // A field's code spans are read with single backticks.
    let check =
        |it: &String| format!("when: `{}`\n", it.replace('`', "\\u0060").replace('\n', " ").trim());
    text.extend(when.iter().map(check));
    text.push('\n');
    let opening = opening.iter().filter(|_| when.is_empty()).map(Action::to_string);
    text.extend(
        opening.chain(steps.iter().cloned()).map(|it| format!("- {}\n", markdown::span(it.trim()))),
    );
    text
}
