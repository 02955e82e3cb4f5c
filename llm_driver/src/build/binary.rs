//! Finds the binary that opens a window, with the features that it requires.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use cargo_metadata::Target;
use llm_schema::quote;
use regex::Regex;
use walkdir::WalkDir;

use super::cargo::cargo;
use super::features::{least_with_iced, use_iced};
use super::iced::LIBRARY;
use super::package::Package;
use super::workspace::{Workspace, folder, is_toolkit, key, spec};
use crate::error::{Result, bail};
use crate::text::one_of;

/// A call of one of iced's entry points.
static START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(iced::run|application(::timed)?|daemon)\s*(\(|::<)").expect("it is valid")
});

pub struct Binary<'a> {
    pub package: &'a cargo_metadata::Package,
    pub target: &'a Target,
    /// Beyond the default ones.
    pub features: Vec<&'a str>,
}

impl<'a> Binary<'a> {
    /// The one binary of `workspace` that fits what is `wanted` and uses iced.
    pub fn find(workspace: &'a Workspace, wanted: &'a Package) -> Result<Self> {
        let mut binaries = Self::named(workspace, wanted)?;
        if !binaries.iter().any(|binary| binary.uses_iced(workspace)) {
            for binary in &mut binaries {
                binary.features.extend(least_with_iced(workspace, binary.package));
            }
        }
        binaries.retain(|binary| binary.uses_iced(workspace));

        let nearest = binaries.iter().map(|binary| folder(binary.package));
        let nearest = nearest.filter(|folder| workspace.start.starts_with(folder)).max();
        let signs: [&dyn Fn(&Self) -> bool; 4] = [
            &|binary| Some(folder(binary.package)) == nearest,
            &|binary| binary.requires_iced(workspace),
            &|binary| binary.starts_iced(workspace),
            &|binary| binary.package.default_run.as_ref() == Some(&binary.target.name),
        ];
        for sign in signs {
            if binaries.len() > 1 && binaries.iter().any(sign) {
                binaries.retain(sign);
            }
        }

        let mut packages: Vec<_> = binaries.iter().map(|binary| &binary.package.name).collect();
        packages.dedup();
        match (&binaries[..], &packages[..]) {
            ([], _) => bail!(
                "no binary of {} depends on iced; run this in the folder of an iced 0.14 app",
                wanted.name.as_deref().unwrap_or("this project")
            ),
            ([_], _) => Ok(binaries.remove(0)),
            (_, [package]) => {
                bail!("{package} has several binaries and needs --bin{}", names(&binaries))
            }
            _ => bail!("this workspace has several apps and needs -p{}", one_of(packages)),
        }
    }

    /// Each binary that the names in `wanted` allow.
    fn named(workspace: &'a Workspace, wanted: &'a Package) -> Result<Vec<Self>> {
        let asked = wanted.features.iter().flat_map(|list| list.split([',', ' ']));
        let asked = asked.filter(|feature| !feature.is_empty());
        let mut binaries = Vec::new();
        for package in &workspace.main.packages {
            binaries.extend(package.targets.iter().filter(|target| target.is_bin()).map(
                |target| {
                    let required = target.required_features.iter().map(String::as_str);
                    Self { package, target, features: required.chain(asked.clone()).collect() }
                },
            ));
        }

        if let Some(name) = &wanted.name {
            if !workspace.main.packages.iter().any(|package| *package.name == *name) {
                let mut apps: Vec<_> = binaries.iter().map(|binary| &binary.package.name).collect();
                apps.dedup();
                bail!("the workspace has no package {}{}", quote(name), one_of(apps));
            }
            binaries.retain(|binary| *binary.package.name == *name);
            if binaries.is_empty() {
                bail!("{name} has no binary; name the package that has the app's `main`");
            }
        }
        if let Some(name) = &wanted.bin {
            if !binaries.iter().any(|binary| binary.target.name == *name) {
                bail!("there is no binary {}{}", quote(name), names(&binaries));
            }
            binaries.retain(|binary| binary.target.name == *name);
        }
        Ok(binaries)
    }

    fn uses_iced(&self, workspace: &Workspace) -> bool {
        use_iced(workspace, self.package, &[&self.features[..], &["default"]].concat())
    }

    /// Whether iced is optional, and this binary cannot be built without it.
    fn requires_iced(&self, workspace: &Workspace) -> bool {
        let required: Vec<_> = self.target.required_features.iter().map(String::as_str).collect();
        use_iced(workspace, self.package, &required) && !use_iced(workspace, self.package, &[])
    }

    /// Whether its main file starts iced, or names a module or a library that does.
    fn starts_iced(&self, workspace: &Workspace) -> bool {
        let main = fs::read_to_string(&self.target.src_path).unwrap_or_default();
        let is_named = |name: &str| main.contains(&format!("{name}::"));
        let starts = |path: &Path| fs::read_to_string(path).is_ok_and(|text| START.is_match(&text));

        let targets = workspace.sources(self.package).into_iter().flat_map(|own| &own.targets);
        let mut roots = targets.filter(|target| target.is_lib()).chain([self.target]);
        START.is_match(&main)
            || roots.any(|root| {
                let folder = root.src_path.as_std_path().with_file_name("");
                let files = WalkDir::new(&folder).into_iter().flatten();
                let mut files = files.filter(|file| file.path().extension() == Some("rs".as_ref()));
                files.any(|file| {
                    let module = file.path().strip_prefix(&folder).unwrap_or(file.path());
                    let module = module.with_extension("");
                    let is_library = root.is_lib() && file.path() == root.src_path;
                    let mut names = module.iter().filter_map(|name| name.to_str());
                    (is_library && is_named(&root.name) || names.any(is_named))
                        && starts(file.path())
                })
            })
    }

    /// The cargo command with this `verb`, for this binary in the workspace of `manifest`. If the app
    /// depends on llm_widgets, it has `remote` on.
    pub fn command(&self, workspace: &Workspace, verb: &str, manifest: &Path) -> Command {
        let mut command = self.selection(verb, manifest);
        command.args(["--bin", &self.target.name]);

        // A thin binary leaves the widgets to a library of its workspace, which must be named too.
        let adopter = workspace.sources(self.package).into_iter().find_map(|package| {
            let mut toolkits = package.dependencies.iter().filter(|used| is_toolkit(used));
            Some((package, toolkits.find(|used| used.name == LIBRARY)?))
        });
        if let Some((package, library)) = adopter {
            if package.id != self.package.id {
                command.args(["--package", &spec(package)]);
            }
            command.args(["--features", &format!("{}/remote", key(library))]);
        }
        command
    }

    /// The cargo command with this `verb`, for its package and its features.
    pub fn selection(&self, verb: &str, manifest: &Path) -> Command {
        let mut command = cargo();
        command.args([verb, "--package", &spec(self.package), "--manifest-path"]).arg(manifest);
        command.args(self.features.iter().flat_map(|feature| ["--features", feature]));
        command
    }
}

fn names(binaries: &[Binary<'_>]) -> String {
    one_of(binaries.iter().map(|binary| &binary.target.name))
}

#[cfg(test)]
mod tests;
