//! What a task and a suite of scenarios both have before their app starts.

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::{Budget, ModelClient, Options, Prompts};
use crate::app::App;
use crate::changes::Changes;
use crate::engine::{Confirmer, Log, Player, Rules, Run, Suspect, Verified};
use crate::error::Result;
use crate::files::config::Config;
use crate::model::Model;
use crate::monitor::Origin;
use crate::report::{Folder, Frame, Kind};
use crate::text::last_output;

pub struct Setup {
    pub options: Options,
    pub config: Config,
    pub rules: Rules,
    pub changes: Changes,
    pub folder: Option<Arc<Folder>>,
    pub client: Option<ModelClient>,
    pub prompts: Prompts,
    /// Each cause that the rules saw and a replay confirmed, with the first case that it was for.
    confirmed: Mutex<HashMap<u64, (usize, Verified)>>,
}

/// What the findings of one case are verified with.
pub struct Subject<'a> {
    pub app: &'a App,
    /// The place of the case in its run.
    pub index: usize,
    /// What the tester was to do.
    pub goal: &'a str,
    pub budget: &'a Budget,
    /// What the model said of the app after each count of steps.
    pub frames: BTreeMap<usize, Frame>,
}

impl Setup {
    /// Takes the output folder, and reads the config and the prompts.
    pub fn new(options: &Options) -> Result<Self> {
        let folder = Folder::open(options.out.as_deref(), options.compare.as_deref())?;
        let config = Config::load(options.rules.config.as_deref())?;
        Ok(Self {
            options: Options {
                max_tokens: options.max_tokens.or(config.model.max_tokens),
                ..options.clone()
            },
            rules: Rules::testing(&options.rules.always, &config.silences()),
            changes: options.rules.changes(&config)?,
            folder,
            client: None,
            prompts: Prompts::load(options.prompts.as_deref())?
                .with_notes(config.notes(&options.model))?,
            config,
            confirmed: Mutex::default(),
        })
    }

    /// Uses the model that the flags or the config name, if they name one.
    pub fn connect(&mut self, most_requests: Option<NonZeroUsize>) -> Result<()> {
        if let Some(model) = self.config.model.unless_named(&self.options.model).connect()? {
            self.use_model(model, most_requests);
        }
        Ok(())
    }

    pub fn use_model(&mut self, model: Box<dyn Model>, most_requests: Option<NonZeroUsize>) {
        let most_requests = most_requests.or(self.config.model.max_requests);
        let mut client = ModelClient::new(model, self.prompts.clone(), most_requests);
        client.vision = self.options.vision;
        self.client = Some(client);
    }

    /// Ends the app of `player`, and confirms and reviews what its `run` has made suspect.
    pub fn verify(&self, player: Player, run: &Run, subject: &Subject<'_>) -> (Vec<Verified>, Log) {
        let Player { mut log, rules, session, .. } = player;
        // It may hold a lock or a port that a replay needs.
        drop(session);

        let suspects = run.suspects.list();
        if suspects.iter().any(|it| matches!(it.suspicion.kind, Kind::Crash | Kind::Hang))
            && !run.output.trim().is_empty()
        {
            log.remark(&format!("The app has stopped;{}\n", last_output(&run.output)));
            log.transcribe("The app's output", &run.output);
        }
        if !suspects.is_empty() && subject.app.can_replay() {
            log.remark("Replaying the steps in a fresh process, to confirm…");
        }

        let confirmer = Confirmer::new(subject.app, &rules);
        let (mut findings, mut explained) = (Vec::new(), Vec::new());
        for suspect in &suspects {
            if explained.contains(&suspect.suspicion.cause()) {
                continue;
            }
            // What a model notes where its check fails is that bug in words, and needs no review of its own.
            let is_about_it = |other: &&&Suspect| {
                (suspect.suspicion.origin, other.suspicion.origin)
                    == (Origin::ModelCheck, Origin::ModelNote)
                    && other.actions().eq(suspect.actions())
            };
            let notes: Vec<_> =
                suspects.iter().filter(is_about_it).map(|it| &it.suspicion).collect();
            let titles: Vec<&str> = notes.iter().map(|note| note.title()).collect();

            let verified = self.verify_one(&confirmer, suspect, &titles, subject, &mut log);
            if verified
                .as_ref()
                .is_some_and(|it| titles.iter().all(|note| it.finding.title.contains(note)))
            {
                explained.extend(notes.iter().map(|note| note.cause()));
            }
            findings.extend(verified);
        }
        for Verified { finding, .. } in findings.iter_mut().filter(|it| it.origin != Origin::Rule) {
            let frames = subject
                .frames
                .range(..=finding.steps.len())
                .filter(|_| finding.shrunk_from.is_none());
            finding.evidence.frames =
                frames.map(|(&step, frame)| Frame { step, ..frame.clone() }).collect();
            finding.evidence.output.clone_from(&run.output);
        }
        (findings, log)
    }

    fn verify_one(
        &self,
        confirmer: &Confirmer<'_>,
        suspect: &Suspect,
        notes: &[&str],
        subject: &Subject<'_>,
        log: &mut Log,
    ) -> Option<Verified> {
        let (origin, cause) = (suspect.suspicion.origin, suspect.suspicion.cause());
        let confirmed = || self.confirmed.lock().unwrap_or_else(PoisonError::into_inner);
        // Only an earlier case may stand in, so that the report is the same whichever ends first.
        if let Some((_, known)) =
            confirmed().get(&cause).filter(|(index, _)| *index < subject.index)
        {
            return Some(known.clone());
        }

        let deadline = subject.budget.deadline.filter(|_| origin == Origin::ModelNote);
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if matches!(origin, Origin::ModelClaim | Origin::ModelNote)
            && (self.client.is_none() || is_late)
        {
            return Some(suspect.unconfirmed(confirmer.app, confirmer.rules));
        }
        let verified = confirmer.confirm(suspect, |verified, player| {
            if let Some(client) = self.client.as_ref().filter(|_| origin != Origin::Rule) {
                player.log = mem::take(log);
                if let Err(error) = client.review(verified, player, subject.goal, notes, deadline) {
                    player.log.remark(&format!("There is no review: {error}"));
                }
                *log = mem::take(&mut player.log);
            }
        })?;
        if verified.finding.confirmed && matches!(origin, Origin::Rule | Origin::Invariant) {
            confirmed().insert(cause, (subject.index, verified.clone()));
        }
        Some(verified)
    }
}
