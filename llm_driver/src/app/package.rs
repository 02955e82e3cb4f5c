//! Builds an app from its cargo package, with `remote` on.

use std::env;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{DependencyKind, Message, MetadataCommand};
use llm_schema::quote;

use super::App;
use crate::error::{Context, Result, bail};
use crate::text::one_of;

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
    pub(crate) bin: Option<String>,
    pub(super) features: Vec<String>,
    pub(crate) manifest_path: Option<PathBuf>,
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
    ///
    /// # Errors
    ///
    /// If the package or its binary is not found, does not depend on llm_widgets, or does not compile.
    pub fn build(&self) -> Result<App> {
        let package = self.find()?;
        let bin = self.choose_bin(&package)?;
        let remote = remote_feature(&package)?;

        let mut cargo = cargo();
        cargo.args(["build", "--message-format", "json-diagnostic-rendered-ansi", "--bin", bin]);
        cargo.arg("--manifest-path").arg(&package.manifest_path);
        cargo.args(["--package", &package.id.repr]);
        for feature in self.features.iter().chain([&remote]) {
            cargo.args(["--features", feature]);
        }

        let mut cargo =
            cargo.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().cannot("run cargo")?;
        let messages = cargo.stdout.take().map(|out| Message::parse_stream(BufReader::new(out)));
        let (mut executable, mut errors) = (None, String::new());
        for message in messages.into_iter().flatten().flatten() {
            match message {
                Message::CompilerArtifact(built) if built.target.is_bin() => {
                    executable = built.executable
                }
                Message::CompilerMessage(told) => {
                    let text = told.message.rendered.unwrap_or_default();
                    // Errors go with the result, as whoever asked may not see this stderr.
                    if told.message.level == DiagnosticLevel::Error {
                        errors.extend(anstream::adapter::strip_str(&text));
                    } else {
                        let _ = anstream::stderr().write_all(text.as_bytes());
                    }
                }
                _ => {}
            }
        }

        match (executable, cargo.wait().cannot("run cargo")?) {
            (Some(path), status) if status.success() => {
                Ok(App { package: Some(self.clone()), ..App::program(path) })
            }
            _ => bail!(
                "cargo could not build {}; fix what it reports\n{}",
                self.name,
                errors.trim_end()
            ),
        }
    }

    fn find(&self) -> Result<cargo_metadata::Package> {
        let mut command = MetadataCommand::new();
        if let Some(path) = &self.manifest_path {
            command.manifest_path(path);
        }
        let action = "read the workspace; run from within it, or pass --manifest-path";
        let packages = command.no_deps().exec().cannot(action)?.packages;

        let Some(package) = packages.iter().find(|package| *package.name == self.name) else {
            let apps = packages.iter().filter(|package| !bins(package).is_empty());
            bail!(
                "the workspace has no package {}{}",
                quote(&self.name),
                one_of(apps.map(|it| &it.name))
            )
        };
        Ok(package.clone())
    }

    fn choose_bin<'a>(&'a self, package: &'a cargo_metadata::Package) -> Result<&'a str> {
        let (name, bins) = (&self.name, bins(package));

        match (self.bin.as_deref().or(package.default_run.as_deref()), &bins[..]) {
            (_, []) => bail!("{name} has no binary; name the package that has the app's `main`"),
            (None, [only]) => Ok(only),
            (None, _) => bail!("{name} has several binaries and needs --bin{}", one_of(bins)),
            (Some(bin), _) if bins.contains(&bin) => Ok(bin),
            (Some(bin), _) => bail!("the package has no binary {}{}", quote(bin), one_of(bins)),
        }
    }
}

/// The cargo that runs this program, or else the one on the `PATH`.
pub(crate) fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn bins(package: &cargo_metadata::Package) -> Vec<&str> {
    package.targets.iter().filter(|target| target.is_bin()).map(|bin| bin.name.as_str()).collect()
}

/// The path of the `remote` feature. Most apps know the library as `iced`.
fn remote_feature(package: &cargo_metadata::Package) -> Result<String> {
    let mut dependencies =
        package.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal);
    let Some(library) = dependencies.find(|dependency| dependency.name == LIBRARY) else {
        bail!(
            "{} does not depend on llm_widgets; run `llm-driver init`, which writes \
             `iced = {{ package = \"llm_widgets\", … }}`",
            package.name
        )
    };
    Ok(format!("{}/remote", library.rename.as_deref().unwrap_or(LIBRARY)))
}
