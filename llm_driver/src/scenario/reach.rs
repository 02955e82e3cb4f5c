//! `reach.json`: the lines that each scenario has run, by which `--changed` orders the next run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::coverage::Lines;
use crate::disk;
use crate::error::Result;

const FILE: &str = "reach.json";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Reach {
    /// The folder that the paths start from.
    pub root: PathBuf,
    /// By the name of the case.
    pub lines: BTreeMap<String, Lines>,
}

impl Reach {
    /// That of the runs in `folder`. It only decides an order, so one that is damaged counts as none.
    pub fn read(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        disk::replace(&folder.join(FILE), serde_json::to_vec(self).unwrap_or_default())
    }
}
