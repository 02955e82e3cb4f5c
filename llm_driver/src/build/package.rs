//! Names the cargo package that an app is built from.

use std::path::PathBuf;

/// A package of a cargo workspace, which becomes an [`App`](crate::App) once it is built.
///
/// The default is the one app of the workspace around the current folder.
///
/// ```no_run
/// let app = llm_driver::App::package("counter_app").build()?.args(["--bug", "swapped"]);
/// # Ok::<(), llm_driver::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Package {
    pub(crate) name: Option<String>,
    pub(crate) bin: Option<String>,
    pub(crate) profile: Option<String>,
    pub(crate) features: Vec<String>,
    pub(crate) manifest_path: Option<PathBuf>,
}

impl Package {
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

    /// Builds with this cargo profile as it is, and with all of the app's features of iced.
    pub fn profile(mut self, name: impl Into<String>) -> Self {
        self.profile = Some(name.into());
        self
    }

    /// Looks in the workspace of this `Cargo.toml`, instead of the one around the current folder.
    pub fn manifest_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.manifest_path = Some(path.into());
        self
    }
}
