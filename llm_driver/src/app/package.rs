//! Builds an app from its cargo package, with `remote` on.

use std::env;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{DependencyKind, Message, MetadataCommand};

use crate::{App, Error};

pub(crate) const LIBRARY: &str = "llm_widgets";

/// A package of a cargo workspace, which becomes an [`App`] once it is built.
///
/// ```no_run
/// let app = llm_driver::App::package("counter_app").build()?.args(["--bug", "swapped"]);
/// # Ok::<(), llm_driver::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Package {
    pub(super) name: String,
    pub(super) bin: Option<String>,
    pub(super) features: Vec<String>,
    pub(super) manifest_path: Option<PathBuf>,
}

impl Package {
    pub(super) fn new(name: String) -> Self {
        Self { name, bin: None, features: Vec::new(), manifest_path: None }
    }

    /// Chooses one of the package's binaries.
    pub fn bin(mut self, name: impl Into<String>) -> Self {
        self.bin = Some(name.into());
        self
    }

    /// Turns on more of the package's features.
    pub fn features(mut self, features: impl IntoIterator<Item: Into<String>>) -> Self {
        self.features.extend(features.into_iter().map(Into::into));
        self
    }

    /// Looks in the workspace of this `Cargo.toml`, instead of the one around the current folder.
    pub fn manifest_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.manifest_path = Some(path.into());
        self
    }

    /// Builds the binary, with cargo's progress on stderr.
    pub fn build(&self) -> Result<App, Error> {
        let package = self.find()?;
        let bin = self.choose_bin(&package)?;
        let remote = remote_feature(&package)?;

        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(["build", "--message-format", "json-diagnostic-rendered-ansi", "--bin", bin]);
        cargo.arg("--manifest-path").arg(&package.manifest_path);
        cargo.args(["--package", &package.id.repr]);
        for feature in self.features.iter().chain([&remote]) {
            cargo.args(["--features", feature]);
        }

        let mut cargo = (cargo.stdin(Stdio::null()).stdout(Stdio::piped()).spawn())
            .map_err(Error::io("run cargo"))?;
        let messages = cargo.stdout.take().map(|out| Message::parse_stream(BufReader::new(out)));
        let (mut executable, mut errors) = (None, String::new());
        for message in messages.into_iter().flatten().flatten() {
            match message {
                Message::CompilerArtifact(built) if built.target.is_bin() => {
                    executable = built.executable
                }
                Message::CompilerMessage(told) => {
                    let text = told.message.rendered.unwrap_or_default();
                    let _ = anstream::stderr().write_all(text.as_bytes());
                    if told.message.level == DiagnosticLevel::Error {
                        errors.extend(anstream::adapter::strip_str(&text));
                    }
                }
                _ => {}
            }
        }

        match (executable, cargo.wait().map_err(Error::io("run cargo"))?) {
            (Some(path), status) if status.success() => {
                Ok(App { package: Some(self.clone()), ..App::program(path) })
            }
            _ => Err(Error::BuildFailed { package: self.name.clone(), errors }),
        }
    }

    fn find(&self) -> Result<cargo_metadata::Package, Error> {
        let mut command = MetadataCommand::new();
        if let Some(path) = &self.manifest_path {
            command.manifest_path(path);
        }
        let metadata = command.no_deps().exec().map_err(|error| Error::NoWorkspace {
            reason: match error {
                cargo_metadata::Error::CargoMetadata { stderr } => {
                    stderr.trim().trim_start_matches("error: ").to_owned()
                }
                error => error.to_string(),
            },
        })?;

        let packages = metadata.packages;
        packages.iter().find(|package| *package.name == self.name).cloned().ok_or_else(|| {
            let runnable = packages.iter().filter(|package| !bins(package).is_empty());
            let choices = runnable.map(|package| package.name.to_string()).collect();
            Error::UnknownPackage { package: self.name.clone(), choices }
        })
    }

    fn choose_bin<'a>(&self, package: &'a cargo_metadata::Package) -> Result<&'a str, Error> {
        let bins = bins(package);
        let choices = || bins.iter().map(|&bin| bin.to_owned()).collect();

        match (self.bin.as_ref().or(package.default_run.as_ref()), &bins[..]) {
            (_, []) => Err(Error::NoBinary { package: self.name.clone() }),
            (None, [only]) => Ok(only),
            (None, _) => {
                Err(Error::SeveralBinaries { package: self.name.clone(), choices: choices() })
            }
            (Some(wanted), _) => bins
                .iter()
                .copied()
                .find(|bin| bin == wanted)
                .ok_or_else(|| Error::UnknownBinary { bin: wanted.clone(), choices: choices() }),
        }
    }
}

fn bins(package: &cargo_metadata::Package) -> Vec<&str> {
    package.targets.iter().filter(|target| target.is_bin()).map(|bin| bin.name.as_str()).collect()
}

/// The path of the `remote` feature. Most apps know the library as `iced`.
fn remote_feature(package: &cargo_metadata::Package) -> Result<String, Error> {
    let library = (package.dependencies.iter())
        .find(|dependency| dependency.name == LIBRARY && dependency.kind == DependencyKind::Normal)
        .ok_or_else(|| Error::NoDependency { package: package.name.to_string() })?;

    Ok(format!("{}/remote", library.rename.as_deref().unwrap_or(LIBRARY)))
}
