//! What each part of a consultation works with: the model, and launches of the app.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use indicatif::HumanCount;
use llm_schema::Action;

use super::allowance::{self, Allowance};
use crate::agent::draft::{Briefing, Try};
use crate::agent::story::{Mark, Marks};
use crate::agent::{ModelClient, frontier};
use crate::app::App;
use crate::coverage::Regions;
use crate::cutoff::Cutoff;
use crate::engine::{Author, Class, Log, Player, Record, Run, Suspicion};
use crate::error::{Result, bail};
use crate::explore::campaign::Campaign;
use crate::explore::docket::Docket;
use crate::explore::scripts::Scripts;
use crate::explore::walked::Walked;
use crate::monitor::{Sighting, Subject};
use crate::monitors::Kind;
use crate::record::{NO_FILES, actions, writes};
use crate::search::Search;
use crate::text::{brief, clip};
use crate::{expression, parallel, secrets};

/// How many characters a model may write to itself for its next call.
pub(super) const LONGEST_MEMO: usize = 1500;
const MOST_STEPS: usize = 60;
const MOST_SAMPLES: usize = 8;
/// How many characters of a sample file the model is shown.
const SAMPLE_START: usize = 160;
/// How many times `--hang-after` one launch may take.
const LONGEST_LAUNCH: u32 = 3;
/// After this many calls in a row with no usable reply, the model is given up.
const MOST_MISSES: usize = 2;

/// What a search has come to when it pauses.
pub(in crate::explore) struct State<'a, 'run> {
    pub search: &'a mut Search,
    pub scripts: &'a mut Scripts,
    pub walked: &'a mut Walked,
    pub docket: &'a mut Docket<'run>,
}

pub(super) struct Desk<'a> {
    pub campaign: &'a Campaign,
    pub client: &'a ModelClient,
    /// Its launches end only with an interrupt, as the search's clock stands still.
    pub app: App,
    pub log: Log,
    pub marks: Marks,
    /// The files that the app has written in any launch.
    pub saved: BTreeSet<String>,
    /// Why the model is no longer asked.
    pub loss: Option<String>,
    allowance: Allowance,
    misses: usize,
}

/// What has come of a launch.
pub(super) struct Played {
    /// The state after the opening, and each step and look since.
    pub history: Vec<Record>,
    pub picture: Option<Vec<u8>>,
    steps: Vec<Action>,
    run: Run,
    pub regions: Regions,
    files: Vec<String>,
}

impl<'a> Desk<'a> {
    pub fn new(campaign: &'a Campaign, client: &'a ModelClient, app: &App) -> Self {
        let clock = campaign.clock.clone();
        let interrupt = Cutoff::default().or(move || clock.is_interrupted());
        Self {
            campaign,
            client,
            app: app.clone().with_messages().until(interrupt),
            log: Log { folder: campaign.folder.clone(), is_verbose: true, ..Log::default() },
            marks: Marks::default(),
            saved: BTreeSet::new(),
            loss: None,
            allowance: Allowance {
                tokens: campaign.options.max_tokens.unwrap_or(allowance::TOKENS),
            },
            misses: 0,
        }
    }

    /// Says what the model will be sent, before any of it is.
    pub fn announce(&self) {
        let has_source = self.app.root.is_some() && frontier::is_allowed(self.client);
        let source = if has_source { ", and parts of the source that have not run" } else { "" };
        self.log.remark(&format!(
            "{} will be sent the app's screens, pictures of those that it asks for, the start of \
             sample files{source}. Secrets are masked.",
            self.client.model.name()
        ));
    }

    pub fn may_ask(&self, share: f64) -> bool {
        self.is_open() && self.allowance.has_round(share, &self.log)
    }

    pub fn may_review(&self) -> bool {
        self.is_open() && self.allowance.has_review(&self.log)
    }

    fn is_open(&self) -> bool {
        self.loss.is_none() && !self.campaign.clock.is_interrupted()
    }

    /// Passes on the `answer` to a call. It is an error if there has been none too often.
    pub fn count_miss<T>(&mut self, answer: Option<T>) -> Result<Option<T>> {
        self.misses = if answer.is_some() { 0 } else { self.misses + 1 };
        if self.misses >= MOST_MISSES {
            bail!("the model's replies could not be used; transcript.txt has them");
        }
        Ok(answer)
    }

    /// Stops asking the model if `result` is an error.
    pub fn note_loss(&mut self, result: Result<()>) {
        if let (Err(error), true) = (result, self.is_open()) {
            self.log.remark(&format!("The run goes on without the model: {error}"));
            self.loss = Some(error.to_string());
        }
    }

    /// `84,210 tokens`
    pub fn tokens_spent(&self) -> String {
        let about = if self.log.stats.tokens.total() == 0 { "about " } else { "" };
        format!("{about}{} tokens", HumanCount(allowance::spent(&self.log)))
    }

    pub fn briefing(&self) -> Briefing {
        let samples = self.campaign.search.samples().take(MOST_SAMPLES);
        Briefing {
            samples: samples
                .map(|(path, text)| (path, clip(&secrets::mask_keys(&text), SAMPLE_START)))
                .collect(),
            secrets: self.app.secrets.clone(),
        }
    }

    /// The way to `mark` and then `steps`, or else what the model must mend.
    pub fn read_steps(&self, mark: Mark, steps: &[String]) -> Result<Vec<Action>, String> {
        let mut way = self.marks.way(mark).ok_or(format!("no step has the number {mark}"))?;
        if steps.len() > MOST_STEPS {
            return Err(format!("it has over {MOST_STEPS} steps"));
        }
        let mut names = Vec::new();
        for step in steps {
            let mistake = |reason: &dyn ToString| brief(format!("{step}: {}", reason.to_string()));
            let action: Action = step.trim().parse().map_err(|refusal| mistake(&refusal))?;
            expression::validate(&action, &mut names).map_err(|refusal| mistake(&refusal))?;
            if action.is_ending() {
                return Err(mistake(&"this is no step"));
            }
            if action.body_file().is_some() {
                return Err(mistake(&NO_FILES));
            }
            if let Action::Choose(Some(path)) | Action::Drop(path, _) = &action {
                let sample = self.campaign.search.samples().find(|(name, _)| name == path);
                let is_written = way.iter().any(|step| writes(step, path));
                way.extend(
                    sample
                        .filter(|_| !is_written)
                        .map(|(path, text)| Action::Write(path, text.into())),
                );
            }
            way.push(action);
        }
        Ok(way)
    }

    /// The results of `work` on each item, on as many copies of the app as the run has.
    pub fn each<Item: Sync, T: Send>(
        &self,
        items: &[Item],
        work: impl Fn(&Item) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        parallel::map(items, self.app.jobs(self.campaign.options.search.jobs), |_, item| work(item))
    }

    /// Lets `act` operate a fresh `app`, unless that takes too long.
    pub fn launch<T>(
        &self,
        app: &App,
        act: impl FnOnce(&mut Player) -> Result<T>,
    ) -> Result<Option<(Played, T)>> {
        let app = app.clone().until(self.within(app.options.hang_after * LONGEST_LAUNCH));
        let play = || {
            let log = Log { reached: Some(Regions::new()), ..Log::with_history() };
            let mut player = Player::start(&app, &self.campaign.rules, log)?;
            self.campaign.open(&mut player)?;
            let (opening, earlier) = (player.steps.len(), player.history.len() - 1);
            player.history.drain(..earlier);

            let result = act(&mut player)?;
            let played = Played {
                steps: actions(&player.steps[opening..]),
                files: player.session.file_names(),
                run: player.take_run(),
                regions: player.log.reached.unwrap_or_default(),
                history: player.history,
                picture: None,
            };
            Ok(Some((played, result)))
        };
        play().or_else(|error| match app.cutoff.has_passed() {
            true => self.app.cutoff.check().map(|()| None),
            false => Err(error),
        })
    }

    /// Takes the steps of a try up to the first that does not go through, or else says why not.
    pub fn attempt(&self, Try { from, steps, picture }: &Try) -> Result<Result<Played, String>> {
        let steps = match self.read_steps(*from, steps) {
            Ok(steps) => steps,
            Err(reason) => return Ok(Err(reason)),
        };
        let launched = self.launch(&self.app, |player| {
            follow(player, &steps)?;
            Ok(picture.then(|| player.session.screenshot().ok()).flatten())
        })?;
        let played = launched.map(|(played, picture)| Played { picture, ..played });
        Ok(played.ok_or_else(|| "it took too long".to_owned()))
    }

    /// Adds what a launch has shown to the search's own, and gives the count of lines that are new.
    pub fn absorb(&mut self, played: &mut Played, state: &mut State<'_, '_>) -> usize {
        let is_own = |name: &String| played.steps.iter().any(|step| writes(step, name));
        self.saved.extend(played.files.iter().filter(|name| !is_own(name)).cloned());
        state.walked.run.suspects.merge(std::mem::take(&mut played.run.suspects));
        state.docket.admit(&state.walked.run.suspects);

        let reached = &mut state.walked.reached.regions;
        let Some(map) = self.app.map().filter(|_| !played.regions.is_subset(reached)) else {
            return 0;
        };
        let before = map.table(reached).covered();
        reached.union_with(&played.regions);
        state.search.add_path(played.steps.clone());
        map.table(reached).covered() - before
    }

    /// Passes after this `time`, or at an interrupt.
    pub fn within(&self, time: Duration) -> Cutoff {
        let end = Instant::now() + time;
        self.app.cutoff.or(move || Instant::now() >= end)
    }
}

impl Played {
    /// Drops the counterexample to the test with this `title`. A crash on its way still counts.
    pub fn withdraw(&mut self, title: &str) {
        let sighting = Sighting::new(title, "");
        self.run.suspects.remove(Suspicion::of(Kind::BrokenProperty, sighting).cause());
    }
}

/// Takes `steps` up to the first that does not go through.
pub(super) fn follow(player: &mut Player, steps: &[Action]) -> Result<()> {
    for action in steps {
        if !player.take(action, Author::Borrowed)?.is_some_and(Class::is_ok) {
            break;
        }
    }
    Ok(())
}
