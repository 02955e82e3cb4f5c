//! Reads a `Cargo.lock`.

use std::fs;
use std::path::Path;

use cargo_metadata::semver::Version;
use serde::Deserialize;

#[derive(Default, Deserialize)]
pub(super) struct Lock {
    pub package: Vec<Locked>,
}

#[derive(Deserialize)]
pub(super) struct Locked {
    pub name: String,
    pub version: Version,
    /// Each is a name, and a version too if the lock file has several.
    #[serde(default)]
    dependencies: Vec<String>,
}

impl Lock {
    /// The lock file in `root`, which is empty if there is none.
    pub fn read(root: &Path) -> Self {
        let text = fs::read_to_string(root.join("Cargo.lock")).unwrap_or_default();
        toml::from_str(&text).unwrap_or_default()
    }
}

impl Locked {
    /// How cargo's flags and config name it.
    pub fn spec(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    pub fn depends_on(&self, other: &Self) -> bool {
        self.dependencies.iter().any(|entry| {
            let mut words = entry.split(' ');
            words.next() == Some(&other.name)
                && words.next().is_none_or(|version| version == other.version.to_string())
        })
    }
}
