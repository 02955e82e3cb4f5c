//! How the app was launched for a trace, so that a replay meets the same conditions.

use std::ffi::OsString;
use std::path;
use std::sync::Arc;

use llm_schema::{Action, Check, World};

use super::conditions::Conditions;
use super::{Section, Trace, TraceLine};
use crate::app::{Address, App, Setting};
use crate::error::{Result, bail};
use crate::files::config::Config;
use crate::network::Recording;
use crate::report::{Finding, Kind};
use crate::secrets;

impl Trace {
    /// A regression test of `actions`, which is meant to run with any arguments for `app`.
    pub fn new(app: &App, actions: impl IntoIterator<Item = Action>) -> Self {
        let mut app = app.clone();
        app.launch.args.clear();
        Self::with_launch(&app, actions)
    }

    fn with_launch(app: &App, actions: impl IntoIterator<Item = Action>) -> Self {
        let (steps, mut trace) =
            (Vec::from_iter(actions.into_iter().map(TraceLine::from)), Self::launching(app));
        if steps
            .iter()
            .any(|step| matches!(step.action, Action::Expect(Check::World(World::Picture(..), _))))
        {
            trace.launch.get_or_insert_default().pictures =
                path::absolute(&app.pictures.folder).ok();
        }
        if steps.iter().any(|step| step.action.body_file().is_some()) {
            let folders = app
                .launch
                .network
                .folders
                .iter()
                .map(|folder| folder.join("."))
                .chain([".".into()]);
            trace.launch.get_or_insert_default().bodies =
                folders.flat_map(path::absolute).collect();
        }
        Self { sections: vec![Section { steps, ..Section::default() }], ..trace }
    }

    pub fn of(finding: &Finding, app: &App) -> Self {
        let mut trace =
            Self::with_launch(app, finding.steps.iter().filter_map(|step| step.parse().ok()));
        if let Some(replies) = &finding.evidence.replies {
            trace.launch.get_or_insert_default().replies = Some(replies.clone());
        }
        Self {
            // One build shows no difference, so a replay only takes the steps.
            kind: Some(finding.kind).filter(|kind| *kind != Kind::Difference),
            title: Some(secrets::mask(finding.title.lines().next().unwrap_or_default())),
            source: finding.source.clone(),
            shows: finding.steps.is_empty().then(|| "at start".to_owned()),
            ..trace
        }
    }

    /// A trace with no steps, which has all that shapes a launch of `app`.
    fn launching(app: &App) -> Self {
        let text = |word: &OsString| word.to_string_lossy().into_owned();
        let mut setting = app.launch.setting.clone();
        let is_cargo = matches!(&app.address, Address::Program(it) if it.ends_with("cargo"));
        let args =
            app.launch.args.iter().skip_while(|arg| is_cargo && *arg != "--").skip(is_cargo.into());

        let launch = Conditions {
            args: args.map(text).collect(),
            fixture: app.launch.fixture.as_ref().and_then(|folder| path::absolute(folder).ok()),
            real_clock: app.launch.real_clock,
            env: app
                .launch
                .env
                .keys()
                .map(text)
                .chain(std::mem::take(&mut setting.env).into_keys())
                .collect(),
            avoid: app.options.avoid.clone(),
            seed: Some(app.launch.seed).filter(|seed| *seed != 0),
            ..Conditions::default()
        };
        Self {
            preset: app.launch.preset.clone(),
            setting: Some(setting).filter(|it| *it != Setting::default()),
            launch: Some(launch).filter(|it| *it != Conditions::default()),
            ..Self::default()
        }
    }

    /// `app`, launched as it was for this trace, but for what the user has chosen otherwise.
    pub fn launch(&self, app: &App, config: &Config) -> Result<App> {
        let mut setting = self.setting.clone().unwrap_or_default();
        for known in setting.env_from.clone().iter().flat_map(|name| config.setting(name)) {
            setting.env.extend(known.env);
        }
        let mut app = app.clone().under(&setting).opening_with(&self.actions());
        let Conditions { args, fixture, real_clock, env, avoid, seed, pictures, bodies, replies } =
            self.launch.clone().unwrap_or_default();

        let own = &mut app.launch;
        let is_set = |name: &&String| {
            own.setting.env.contains_key(*name) || own.env.contains_key(&OsString::from(name))
        };
        if let Some(name) = env.iter().find(|name| !is_set(name)) {
            bail!(
                "this trace needs the variable {name}, whose value is not stored; pass --env {name}=VALUE"
            );
        }
        if own.args.is_empty() {
            let reveal = |arg: String, name: &String| {
                arg.replace(&format!("${name}"), &std::env::var(name).unwrap_or_default())
            };
            own.args
                .extend(args.into_iter().map(|arg| app.secrets.iter().fold(arg, reveal).into()));
        }
        own.preset = own.preset.take().or(self.preset.clone());
        own.fixture = own.fixture.take().or(fixture);
        own.seed = seed.unwrap_or(own.seed);
        own.real_clock |= real_clock;
        own.network.folders.splice(..0, bodies);
        if let Some(replies) = replies.filter(|_| !own.has_servers()) {
            own.network.recording = Some(Arc::new(Recording::of_trace(&replies)?));
        }
        app.options.avoid.extend(avoid);
        app.pictures.folder =
            pictures.filter(|folder| folder.is_dir()).unwrap_or(app.pictures.folder);
        Ok(app)
    }
}
