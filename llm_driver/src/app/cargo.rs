//! Builds an app from its cargo package, with `remote` on.

use std::io::{BufReader, Write};
use std::process::{Command, Stdio};
use std::{env, fs};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{DependencyKind, Message, Metadata, MetadataCommand};
use llm_schema::quote;

use super::{App, Package};
use crate::error::{Context, Result, bail};
use crate::text::one_of;

pub(crate) const LIBRARY: &str = "llm_widgets";

/// The default profile. It has a folder of its own, so the user's own builds stay as they are.
const PROFILE: &str = "driven";
/// An `opt-level` for `package.'*'` would also optimise macros and build scripts, for minutes.
const PROFILE_SETTINGS: [&str; 4] =
    ["inherits='dev'", "opt-level=2", "debug=false", "panic='unwind'"];
/// The app's own crates are built again after each edit. Generic widgets are compiled in them, so
/// they need some optimising too.
const MEMBER_SETTING: &str = "opt-level=1";

/// The crates in which a step spends its time, and which go without debug assertions. Any other
/// might have a macro whose code compiles only where the app has the same setting.
const UNCHECKED: [&str; 12] = [
    "capnp",
    "cosmic-text",
    "harfrust",
    "iced_core",
    "iced_graphics",
    "iced_tiny_skia",
    "iced_widget",
    "llm_schema",
    "llm_widgets",
    "read-fonts",
    "skrifa",
    "tiny-skia",
];

/// Large crates that a headless app hardly runs, and that would take minutes to optimise.
const UNOPTIMISED: [&str; 27] = [
    "ash",
    "gio",
    "glow",
    "gtk",
    "h2",
    "mundy",
    "naga",
    "rav1e",
    "rustls",
    "smithay-client-toolkit",
    "smithay-clipboard",
    "syn",
    "wayland-client",
    "wayland-protocols",
    "wayland-protocols-misc",
    "wayland-protocols-plasma",
    "wayland-protocols-wlr",
    "wgpu",
    "wgpu-core",
    "wgpu-hal",
    "winit",
    "x11-dl",
    "x11rb",
    "x11rb-protocol",
    "zbus",
    "zvariant",
    "zvariant_utils",
];

impl Package {
    /// Builds the binary, with cargo's progress on stderr.
    ///
    /// # Errors
    ///
    /// If the package or its binary is not found, does not depend on llm_widgets, or does not compile.
    pub fn build(&self) -> Result<App> {
        let mut cargo = self.command("build")?;
        let profile = self.profile.as_deref().unwrap_or(PROFILE);
        cargo.args(["--message-format", "json-diagnostic-rendered-ansi", "--profile", profile]);
        if self.profile.is_none() {
            for setting in self.profile_settings()? {
                cargo.args(["--config", &format!("profile.{PROFILE}.{setting}")]);
            }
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

    fn profile_settings(&self) -> Result<Vec<String>> {
        let workspace = self.workspace()?;
        let members = workspace.packages.iter().map(|it| (it.name.as_str(), MEMBER_SETTING));

        // Cargo warns of a setting for a package that it does not have.
        let lock = fs::read_to_string(workspace.workspace_root.join("Cargo.lock"));
        let lock = lock.unwrap_or_default();
        let dependencies = (UNOPTIMISED.map(|name| (name, "opt-level=0")).into_iter())
            .chain(UNCHECKED.map(|name| (name, "debug-assertions=false")))
            .filter(|(name, _)| lock.contains(&format!("name = \"{name}\"")));

        let own =
            members.chain(dependencies).map(|(name, setting)| format!("package.{name}.{setting}"));
        Ok(PROFILE_SETTINGS.into_iter().map(String::from).chain(own).collect())
    }

    /// The cargo command with this `verb`, for the binary with `remote` on.
    pub(crate) fn command(&self, verb: &str) -> Result<Command> {
        let (package, packages) = self.find()?;
        let mut cargo = cargo();
        cargo
            .args([verb, "--bin", self.choose_bin(&package)?, "--manifest-path"])
            .arg(&package.manifest_path);
        cargo.args(["--package", &package.id.repr]);

        // A thin binary leaves the widgets to a library of its workspace, which must be named too.
        let Some((user, library)) =
            members(&package, &packages).into_iter().find_map(|it| Some((it, library_name(it)?)))
        else {
            bail!(
                "{} does not depend on llm_widgets; run `llm-driver init`, which writes `iced = {{ package = \"llm_widgets\", … }}`",
                package.name
            )
        };
        if user.id != package.id {
            cargo.args(["--package", &user.id.repr]);
        }
        for feature in self.features.iter().chain([&format!("{library}/remote")]) {
            cargo.args(["--features", feature]);
        }
        Ok(cargo)
    }

    fn workspace(&self) -> Result<Metadata> {
        let mut command = MetadataCommand::new();
        if let Some(path) = &self.manifest_path {
            command.manifest_path(path);
        }
        let action = "read the workspace; run from within it, or pass --manifest-path";
        command.no_deps().exec().cannot(action)
    }

    /// The package, and all those of its workspace.
    fn find(&self) -> Result<(cargo_metadata::Package, Vec<cargo_metadata::Package>)> {
        let packages = self.workspace()?.packages;

        let Some(package) = packages.iter().find(|package| *package.name == self.name) else {
            let apps = packages.iter().filter(|package| !bins(package).is_empty());
            bail!(
                "the workspace has no package {}{}",
                quote(&self.name),
                one_of(apps.map(|it| &it.name))
            )
        };
        Ok((package.clone(), packages))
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

/// `package`, and then each of `workspace` that it is built from.
pub(crate) fn members<'a>(
    package: &'a cargo_metadata::Package,
    workspace: &'a [cargo_metadata::Package],
) -> Vec<&'a cargo_metadata::Package> {
    let (mut members, mut next) = (vec![package], 0);
    while let Some(&member) = members.get(next) {
        let paths = member
            .dependencies
            .iter()
            .filter(|it| it.kind == DependencyKind::Normal && it.name != LIBRARY);
        for path in paths.filter_map(|it| it.path.as_ref()) {
            let found = workspace.iter().find(|it| it.manifest_path.parent() == Some(path));
            members.extend(found.filter(|it| !members.contains(it)));
        }
        next += 1;
    }
    members
}

/// The name by which `package` knows llm_widgets, which is mostly `iced`.
fn library_name(package: &cargo_metadata::Package) -> Option<&str> {
    let library = package
        .dependencies
        .iter()
        .find(|it| it.kind == DependencyKind::Normal && it.name == LIBRARY)?;
    Some(library.rename.as_deref().unwrap_or(LIBRARY))
}
