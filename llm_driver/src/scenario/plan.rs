//! From files, sweeps and filters to the list of cases.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::file::Scenario;
use super::{Error, Options};
use crate::FileError;
use crate::config::Config;
use crate::setting::Setting;

/// One scenario under one combination of settings.
pub(super) struct Entry {
    pub name: String,
    pub scenario: Arc<Scenario>,
    /// The names of its settings. The plain case has none.
    pub sweep: Vec<String>,
    pub setting: Setting,
}

/// The cases to run, with the plain ones first, in the same order on every machine.
pub(super) fn entries(options: &Options, config: &Config) -> Result<Vec<Entry>, Error> {
    let scenarios = scenarios(options, config)?;
    let mut titles: HashMap<&str, usize> = HashMap::new();
    scenarios.iter().for_each(|it| *titles.entry(&it.title).or_default() += 1);

    let mut entries = Vec::new();
    for (sweep, setting) in matrix(options, config)? {
        entries.extend(scenarios.iter().map(|scenario| {
            let mut name = scenario.title.clone();
            if titles[&*name] > 1 {
                name = format!("{}: {name}", scenario.path.display());
            }
            if !sweep.is_empty() {
                name = format!("{name} [{}]", sweep.join(", "));
            }
            let setting = Setting::with_args(scenario.setup.clone()).and(&setting);
            Entry { name, scenario: Arc::clone(scenario), sweep: sweep.clone(), setting }
        }));
    }

    entries.retain(|entry| entry.is_chosen(options));
    if entries.is_empty() {
        let tags: BTreeSet<_> = scenarios.iter().flat_map(|it| it.tags.clone()).collect();
        return Err(Error::NoMatch { tags: tags.into_iter().collect() });
    }

    let is_ours = |(place, _): &(usize, Entry)| options.shard.is_none_or(|it| it.has(*place));
    Ok(entries.into_iter().enumerate().filter(is_ours).map(|(_, entry)| entry).collect())
}

impl Entry {
    fn is_chosen(&self, Options { tag, skip_tag, name, .. }: &Options) -> bool {
        let has_tag = |tag: &String| self.scenario.tags.contains(&tag.trim().to_lowercase());
        let has_name = |text: &String| self.name.to_lowercase().contains(&text.to_lowercase());

        (tag.is_empty() || tag.iter().any(has_tag))
            && !skip_tag.iter().any(has_tag)
            && (name.is_empty() || name.iter().any(has_name))
    }
}

/// Each way to take one setting, or none, from each axis.
fn matrix(options: &Options, config: &Config) -> Result<Vec<(Vec<String>, Setting)>, Error> {
    let split = |axis: &String| axis.split(',').map(|name| name.trim().to_owned()).collect();
    let axes = match options.sweep.is_empty() && !options.no_sweeps {
        true => config.sweeps(),
        false => options.sweep.iter().map(split).collect(),
    };

    let mut matrix = vec![(Vec::new(), Setting::default())];
    let mut seen = HashSet::new();
    for axis in axes {
        let so_far = matrix.clone();
        for name in axis.iter().filter(|&name| seen.insert(name.clone())) {
            let setting = config.setting(name)?;
            matrix.extend(so_far.iter().map(|(names, earlier)| {
                (names.iter().chain([name]).cloned().collect(), earlier.clone().and(&setting))
            }));
        }
    }
    Ok(matrix)
}

fn scenarios(options: &Options, config: &Config) -> Result<Vec<Arc<Scenario>>, Error> {
    let paths = if options.paths.is_empty() { config.scenarios() } else { options.paths.clone() };
    let (mut scenarios, mut seen) = (Vec::new(), HashSet::new());

    for path in paths {
        let unreadable = |cause| FileError::Unreadable { path: path.clone(), cause };
        let files = files(&path).map_err(unreadable)?;
        if files.is_empty() {
            return Err(Error::NoFiles { folder: path });
        }
        for file in files.iter().filter(|file| seen.insert(file.canonicalize().ok())) {
            scenarios.extend(Scenario::read_all(file)?.into_iter().map(Arc::new));
        }
    }
    Ok(scenarios)
}

/// `path` itself, or the Markdown files below it other than a README.
fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.metadata()?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }

    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_markdown = name.ends_with(".md") || name.ends_with(".markdown");
        let is_skipped = name.starts_with('.') || name.starts_with("readme.");

        if !is_skipped && (is_markdown || entry.file_type()?.is_dir()) {
            files.extend(self::files(&entry.path())?);
        }
    }
    files.sort();
    Ok(files)
}
