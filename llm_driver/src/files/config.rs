//! A project's `llm-driver.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use llm_schema::quote;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::app::{App, PICTURES, Service, Setting};
use crate::build::Package;
use crate::disk::{self, Mistake};
use crate::error::{Result, bail};
use crate::model;
use crate::network::AllowedHost;
use crate::report::Silence;
use crate::text::{self, one_of};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The folder that the file is in, and that its paths start from.
    #[serde(skip)]
    pub folder: PathBuf,
    scenarios: Vec<PathBuf>,
    /// The axes of the matrix, each with the names of its settings.
    sweeps: Vec<Vec<Spanned<String>>>,
    pub audit: bool,
    pub mutate: bool,
    pub draft: bool,
    pub update_pictures: bool,
    /// How long `explore` may take.
    #[serde(deserialize_with = "time")]
    pub time: Option<Duration>,
    changed: Option<String>,
    notes: Option<PathBuf>,
    pub base: Option<String>,
    pub base_program: Option<PathBuf>,
    pub exit_code: bool,
    pub review: bool,
    app: Option<Spanned<AppTable>>,
    pub model: ModelTable,
    settings: BTreeMap<String, Spanned<Setting>>,
    silence: Vec<Spanned<Silence>>,
    service: Vec<Spanned<Service>>,
}

/// What the file says of the app's requests.
#[derive(Default)]
pub struct Traffic {
    pub allowed: Vec<AllowedHost>,
    pub har: Option<PathBuf>,
    pub save_har: Option<PathBuf>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct AppTable {
    package: Option<String>,
    bin: Option<String>,
    features: Vec<String>,
    command: Vec<String>,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    preset: Option<String>,
    fixture: Option<PathBuf>,
    secrets: Vec<String>,
    real_clock: bool,
    profile: Option<String>,
    allow_write: Vec<PathBuf>,
    allow_host: Vec<AllowedHost>,
    har: Option<PathBuf>,
    save_har: Option<PathBuf>,
    allow_net: bool,
    no_sandbox: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ModelTable {
    name: Option<String>,
    base_url: Option<String>,
    reasoning_effort: Option<String>,
    pub max_requests: Option<NonZeroUsize>,
    pub max_tokens: Option<u64>,
}

impl Config {
    pub const NAME: &str = "llm-driver.toml";
    /// Where scenarios are unless the file says otherwise.
    pub const SCENARIOS: &str = "scenarios";

    /// Reads `path`, or else the nearest `llm-driver.toml` at or above the current folder, if any.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.map(PathBuf::from).or_else(|| Self::nearest(Path::new("."))) else {
            return Ok(Self::default());
        };
        let folder = path.parent().unwrap_or(&path);
        let folder =
            folder.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(folder);
        Ok(Self { folder: folder.to_owned(), ..disk::parse(&path, Self::parse)? })
    }

    /// The nearest config file at or above `start`.
    pub fn nearest(start: &Path) -> Option<PathBuf> {
        let start = path::absolute(start).ok()?;
        start.ancestors().map(|folder| folder.join(Self::NAME)).find(|path| path.is_file())
    }

    fn parse(text: &str) -> Result<Self, Mistake> {
        let at = |offset: usize, reason: &str| {
            (text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1, reason.to_owned())
        };
        let config: Self =
            toml::from_str(text).map_err(|it| at(it.span().unwrap_or(0..0).start, it.message()))?;

        for entry in &config.silence {
            let Silence { rule, finding, reason } = entry.get_ref();
            if rule.is_some() == finding.is_some() {
                return Err(at(
                    entry.span().start,
                    "a silence names either a `rule` or a `finding`",
                ));
            }
            if reason.trim().is_empty() {
                return Err(at(entry.span().start, "say in `reason` why this may stay"));
            }
        }
        for (index, entry) in config.service.iter().enumerate() {
            let Service { command, port, .. } = entry.get_ref();
            if command.is_empty() {
                return Err(at(
                    entry.span().start,
                    r#"give the service's `command`, as in ["python3", "server.py"]"#,
                ));
            }
            if config.service[..index].iter().any(|earlier| earlier.get_ref().port == *port) {
                return Err(at(
                    entry.span().start,
                    "an earlier service has this `port`; give each its own",
                ));
            }
        }
        for entry in config.settings.values() {
            if let Some(mistake) = entry.get_ref().mistake() {
                return Err(at(entry.span().start, mistake));
            }
        }
        if let Some(app) = &config.app
            && app.get_ref().package.is_some()
            && !app.get_ref().command.is_empty()
        {
            return Err(at(app.span().start, "an app names either a `package` or a `command`"));
        }
        for name in config.sweeps.iter().flatten() {
            config.setting(name.get_ref()).map_err(|it| at(name.span().start, &it.to_string()))?;
        }
        Ok(config)
    }

    /// The project's app. If it is a package, this builds it, as far as `flags` say nothing else.
    pub fn app(&self, flags: Package) -> Result<App> {
        let Some(table) = self.app.as_ref().map(Spanned::get_ref) else { return flags.build() };
        let mut app = if let [program, args @ ..] = &table.command[..] {
            // A bare name is looked for on the PATH.
            let folder =
                if program.contains(path::is_separator) { &self.folder } else { Path::new("") };
            App::program(folder.join(program)).args(args)
        } else {
            let mut manifests = self.folder.ancestors().map(|folder| folder.join("Cargo.toml"));
            Package {
                name: table.package.clone(),
                bin: flags.bin.or(table.bin.clone()),
                profile: flags.profile.or(table.profile.clone()),
                features: [&table.features[..], &flags.features].concat(),
                manifest_path: flags.manifest_path.or(manifests.find(|path| path.is_file())),
            }
            .build()?
        };

        app.launch.env.extend(table.env.iter().map(|(name, value)| (name.into(), value.into())));
        app.launch.preset.clone_from(&table.preset);
        app.launch.fixture = table.fixture.as_ref().map(|path| self.folder.join(path));
        app.secrets.clone_from(&table.secrets);
        app.launch.allow_write.extend(table.allow_write.iter().map(|path| self.folder.join(path)));
        Ok(app
            .args(&table.args)
            .real_clock(table.real_clock)
            .allow_net(table.allow_net)
            .sandbox(!table.no_sandbox))
    }

    pub fn traffic(&self) -> Traffic {
        let Some(table) = self.app.as_ref().map(Spanned::get_ref) else {
            return Traffic::default();
        };
        let [har, save_har] =
            [&table.har, &table.save_har].map(|path| Some(self.folder.join(path.as_ref()?)));
        Traffic { allowed: table.allow_host.clone(), har, save_har }
    }

    pub fn services(&self) -> Vec<Service> {
        let services = self.service.iter().map(Spanned::get_ref);
        services.map(|service| Service { folder: self.folder.clone(), ..service.clone() }).collect()
    }

    pub fn scenarios(&self) -> Vec<PathBuf> {
        match &self.scenarios[..] {
            [] => vec![self.folder.join(Self::SCENARIOS)],
            paths => paths.iter().map(|path| self.folder.join(path)).collect(),
        }
    }

    /// Where the stored pictures are for steps that are of no scenario.
    pub fn pictures(&self) -> PathBuf {
        let first = self.scenarios().swap_remove(0);
        if first.is_file() { first.with_file_name(PICTURES) } else { first.join(PICTURES) }
    }

    /// The git revision that `flag` names, or else the file's.
    pub fn changed<'a>(&'a self, flag: Option<&'a str>) -> Option<&'a str> {
        flag.or(self.changed.as_deref())
    }

    /// The author's notes for a model, as `flags` name them, or else the file.
    pub fn notes(&self, flags: &model::Options) -> Option<PathBuf> {
        flags.notes.clone().or_else(|| Some(self.folder.join(self.notes.as_ref()?)))
    }

    pub fn sweeps(&self) -> Vec<Vec<String>> {
        self.sweeps.iter().map(|axis| axis.iter().map(Spanned::to_string).collect()).collect()
    }

    pub fn setting(&self, name: &str) -> Result<Setting> {
        let mut settings = Setting::built_in();
        settings
            .extend(self.settings.iter().map(|(name, it)| (name.clone(), it.get_ref().clone())));

        let Some(mut setting) = settings.remove(name) else {
            let choices = one_of(settings.keys());
            bail!(
                "there is no setting {}{choices}, or add it to llm-driver.toml under [settings.NAME]",
                quote(name)
            )
        };
        setting.env_from.extend((!setting.env.is_empty()).then(|| name.to_owned()));
        Ok(setting)
    }

    pub fn silences(&self) -> Vec<Silence> {
        self.silence.iter().map(|silence| silence.get_ref().clone()).collect()
    }
}

impl ModelTable {
    /// `flags`, with this model if they name none. Its address is never given to another model.
    pub fn unless_named(&self, flags: &model::Options) -> model::Options {
        let mut options = flags.clone();
        if options.model.is_none() {
            options.model.clone_from(&self.name);
            options.project_url.clone_from(&self.base_url);
            options.reasoning_effort = options.reasoning_effort.or(self.reasoning_effort.clone());
        }
        options
    }
}

fn time<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Duration>, D::Error> {
    text::timeout(&String::deserialize(source)?).map(Some).map_err(de::Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silence_needs_one_subject_and_a_reason() {
        for (fields, cause) in [
            ("rule = 'overlap'", "reason"),
            ("rule = 'overlap'\nreason = ' '", "why"),
            ("reason = 'why'", "either"),
            ("rule = 'overlap'\nfinding = 'x'\nreason = 'why'", "either"),
            ("rule = 'overlaps'\nreason = 'why'", "low-contrast"),
            ("rules = 'overlap'\nreason = 'why'", "unknown field"),
        ] {
            let (_, reason) = Config::parse(&format!("[[silence]]\n{fields}")).unwrap_err();
            assert!(reason.contains(cause), "{fields}: {reason}");
        }
    }

    #[test]
    fn a_mistake_is_told_with_its_line() {
        for (text, line, cause) in [
            ("sweeps = [\n['dark'],\n['drak']]", 3, "choose one of: dark, large"),
            ("\n[settings.huge]\nscale = 9.0", 2, "from 0.5 to 4"),
            ("[app]\npackage = 'a'\ncommand = ['b']", 1, "either"),
            ("\ntime = 'soon'", 2, "such as 500ms"),
            ("\n[[service]]\ncommand = []\nport = 1", 2, "python3"),
            ("[[service]]\ncommand = ['a']\nport = 0", 3, "nonzero"),
            ("[app]\nallow-host = ['https://a.org']", 2, "no scheme"),
            ("[model]\nkey = 'secret'", 2, "unknown field"),
        ] {
            let (number, reason) = Config::parse(text).unwrap_err();
            assert!(number == line && reason.contains(cause), "{text}: line {number}, {reason}");
        }
    }
}
