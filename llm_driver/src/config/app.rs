//! The `[app]` table.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::{App, Error};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Table {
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
}

impl Table {
    pub fn fault(&self) -> Option<&'static str> {
        (self.package.is_some() != self.command.is_empty())
            .then_some("an app names either a `package` or a `command`")
    }

    /// The app, with paths taken from `folder`.
    pub fn app(&self, folder: &Path) -> Result<App, Error> {
        let app = match (&self.package, &self.command[..]) {
            (Some(name), _) => {
                let package = App::package(name).features(&self.features);
                let package = self.bin.iter().fold(package, |package, bin| package.bin(bin));
                let manifests = folder.ancestors().map(|folder| folder.join("Cargo.toml"));
                let manifest = manifests.filter(|path| path.is_file()).take(1);
                manifest.fold(package, |package, path| package.manifest_path(path)).build()?
            }
            // A bare name is looked for on the PATH.
            (_, [program, args @ ..]) if program.contains(std::path::is_separator) => {
                App::program(folder.join(program)).args(args)
            }
            (_, [program, args @ ..]) => App::program(program).args(args),
            (_, []) => return Err(Error::NoApp),
        };

        let app = app.args(&self.args).real_clock(self.real_clock);
        let app = self.env.iter().fold(app, |app, (name, value)| app.env(name, value));
        let app = self.preset.iter().fold(app, App::preset);
        let app = self.fixture.iter().fold(app, |app, path| app.fixture(folder.join(path)));
        Ok(self.secrets.iter().fold(app, App::secret))
    }
}
