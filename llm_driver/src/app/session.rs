//! One running app, and the calls that read and operate it.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::{env, fmt};

use llm_schema::wire::{Options, Secret};
use llm_schema::{
    Action, Capabilities, Check, Format, Note, NoteKind, Outcome, Refusal, Status, Target,
};

use super::backend::Backend;
use super::link::Link;
use super::world::World;
use super::{Address, App, pictures};
use crate::coverage::RegionId;
use crate::error::{Result, bail};
use crate::expression::{self, Variables};
use crate::network::Network;
use crate::picture::Picture;
use crate::{model, secrets};

/// The most files of a home that are listed.
const MOST_FILES: usize = 200;

/// A running app. Every call blocks until the app has settled.
///
/// A refusal, a crash and a hang are outcomes. A call gives an error only if the app's reply cannot
/// be read, or if it has no outcome in which to say that the app has ended.
///
/// Dropping it ends a launched app with its children, and removes its home. An app that was
/// attached to runs on.
pub struct Session {
    pub(crate) app: App,
    pub(crate) variables: Variables,
    /// If the last `expect picture` has failed: the stored picture, the new one, and where they differ.
    pub(crate) mismatch: Option<Vec<u8>>,
    backend: Box<dyn Backend>,
}

impl App {
    /// Launches the app, or attaches to it.
    ///
    /// # Errors
    ///
    /// If a declared secret has no value, or the app does not start or cannot be reached.
    pub fn start(&self) -> Result<Session> {
        Session::start(self.clone())
    }
}

impl Session {
    fn start(mut app: App) -> Result<Self> {
        app.cutoff.check()?;
        app.options.secrets = app.secrets.iter().map(|name| secret(name)).collect::<Result<_>>()?;
        app.options.allows_update = true;
        let keys = model::KEY_VARIABLES.into_iter().filter_map(|name| {
            let value = app.launch.env.get(OsStr::new(name)).cloned().or(env::var_os(name))?;
            // A shorter one is a placeholder, and masking it would garble ordinary words.
            Some(Secret::new(name, value.to_str().filter(|key| key.len() >= 8)?))
        });
        for secret in keys.chain(app.options.secrets.clone()) {
            secrets::declare(&secret);
        }

        if let Some(folder) = app.launch.allow_write.iter().find(|folder| !folder.is_dir()) {
            bail!("there is no folder {}; create it, or correct --allow-write", folder.display());
        }

        let backend: Box<dyn Backend> = match &app.address {
            #[cfg(test)]
            Address::Fake(script) => Box::new(script.launch()),
            Address::Socket(_) => Box::new(Link::open(&app, None)?),
            Address::Program(_) => Box::new(World::new(&app)?),
        };
        Ok(Self { app, variables: Variables::default(), mismatch: None, backend })
    }

    /// Has later screens hold all that `format` shows. Finding out the message of each button,
    /// which the outline leaves out, makes a step a little slower.
    pub fn set_format(&mut self, format: Format) {
        self.app.options.with_messages = format.shows_messages();
    }

    /// Lets the app settle, and reads its screen.
    pub fn look(&mut self) -> Result<Outcome> {
        self.backend.step(None, &self.app.options)
    }

    /// Carries out one action string.
    pub fn act(&mut self, action: &str) -> Result<Outcome> {
        match Action::unmistakable(action) {
            Some(action) => self.perform(&action),
            None => self.backend.step(Some(action), &self.app.options),
        }
    }

    pub(crate) fn perform(&mut self, action: &Action) -> Result<Outcome> {
        match action {
            Action::Let(..) | Action::Expect(Check::That(_)) => self.evaluate(action),
            Action::Expect(Check::World(llm_schema::World::Picture(name, target), _)) => {
                let mut outcome = self.check_picture(name, target.as_ref())?;
                outcome.action = action.to_string();
                Ok(outcome)
            }
            _ => self.backend.step(Some(&action.to_string()), &self.app.options),
        }
    }

    /// The current window, as a PNG file in which each widget that shows a secret is blank.
    pub fn screenshot(&mut self) -> Result<Vec<u8>> {
        self.backend.screenshot()
    }

    /// The app's state, if the app has opted in to showing it.
    pub fn state(&mut self) -> Result<serde_json::Value> {
        self.backend.state()
    }

    /// Starts over in a new process with a fresh home, and reads the first screen.
    ///
    /// An app that was attached to boots again within its process, and keeps the files it wrote.
    pub fn restart(&mut self) -> Result<Outcome> {
        self.variables = Variables::default();
        self.backend.restart(&self.app)
    }

    /// The end of what this launch wrote to stdout and stderr, as plain text without secrets. It
    /// is empty for an app that was attached to.
    pub fn output(&self) -> String {
        self.backend.output()
    }

    fn check_picture(&mut self, name: &str, target: Option<&Target>) -> Result<Outcome> {
        let mut outcome = self.look_with(|options| options.needs_results = true)?;
        if !outcome.status.is_ok() {
            return Ok(outcome);
        }
        let seen = match self.capabilities().drawn_text {
            true => pictures::part(Picture::decode(&self.screenshot()?)?, &outcome.screen, target),
            false => Err(Refusal::new(
                "a real window looks different on each desktop; leave out --window",
            )),
        };
        let compared =
            seen.and_then(|seen| self.app.pictures.check(name, &self.app.launch.setting, &seen));
        (outcome.status, self.mismatch) =
            compared.unwrap_or_else(|refusal| (Status::Refused(refusal), None));
        Ok(outcome)
    }

    /// Takes a step whose expression no app can evaluate.
    fn evaluate(&mut self, action: &Action) -> Result<Outcome> {
        let mut outcome = self.look_with(|options| {
            options.needs_results = true;
            options.with_drawn_text |= expression::needs_styles(action);
        })?;
        outcome.action = secrets::mask_unless(&action.to_string(), |_| true);

        match action {
            _ if !outcome.status.is_ok() => {}
            Action::Let(name, text) => match self.variables.bind(name, text, &outcome.screen) {
                Ok(value) => {
                    outcome.notes.push(Note::new(NoteKind::Other, format!("{name} is {value}")))
                }
                Err(refusal) => outcome.status = Status::Invalid(refusal),
            },
            Action::Expect(check) => {
                outcome.status = self.variables.evaluate(check, &outcome.screen).into()
            }
            _ => {}
        }
        Ok(outcome)
    }

    /// What the app's host has said that it can do.
    pub(crate) fn capabilities(&self) -> Capabilities {
        self.backend.capabilities()
    }

    /// The regions of the app's code that have run since the last call, in order.
    pub(crate) fn regions_run(&mut self) -> Vec<RegionId> {
        self.backend.regions_run()
    }

    /// The name and the whole path of each file of a fresh home.
    pub(crate) fn files(&self) -> impl Iterator<Item = (String, PathBuf)> {
        self.file_names().into_iter().filter_map(|name| self.file(&name).map(|path| (name, path)))
    }

    /// The whole path of the file with this `name` in a fresh home.
    pub(crate) fn file(&self, name: &str) -> Option<PathBuf> {
        Some(self.backend.home()?.path.join(name))
    }

    /// The path of each file from a fresh home.
    pub(crate) fn file_names(&self) -> Vec<String> {
        self.backend.home().into_iter().flat_map(|home| home.files()).take(MOST_FILES).collect()
    }

    /// What answers the app's requests, unless they go straight to the real network.
    pub(crate) fn network(&self) -> Option<&Network> {
        self.backend.home()?.network.as_ref()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.backend.is_running()
    }

    pub(crate) fn needs_threads(&self) -> bool {
        self.backend.needs_threads()
    }

    /// As [`look`](Self::look), after all the app's work has had its patience.
    pub(crate) fn await_work(&mut self) -> Result<Outcome> {
        self.look_with(|options| options.awaits_work = true)
    }

    /// As [`await_work`](Self::await_work), and the timers that are due within 10 seconds fire. The
    /// app may crash or exit meanwhile.
    pub(crate) fn fire_timers(&mut self) -> Result<Outcome> {
        self.look_with(|options| options.fires_timers = true)
    }

    fn look_with(&mut self, change: impl FnOnce(&mut Options)) -> Result<Outcome> {
        let mut options = self.app.options.clone();
        change(&mut options);
        self.backend.step(None, &options)
    }
}

fn secret(name: &str) -> Result<Secret> {
    // What is not a name may be the value, passed by mistake, so the error does not repeat it.
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        bail!("a secret is declared by the name of an environment variable, as in `--secret PIN`");
    }
    match env::var(name) {
        Ok(value) if !value.is_empty() => Ok(Secret::new(name, value)),
        _ => bail!("the secret ${name} has no value; set the environment variable {name}"),
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("address", &self.app.address).finish_non_exhaustive()
    }
}
