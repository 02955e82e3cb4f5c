//! From files, sweeps and filters to the list of cases.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use llm_schema::stable_hash;
use walkdir::{DirEntry, WalkDir};

use super::Options;
use crate::app::Setting;
use crate::error::{Context, Result, bail};
use crate::files::config::Config;
use crate::files::scenario::Scenario;

/// The cases to run.
pub struct Plan {
    /// Those of this shard, with the plain ones first, in the same order on every machine.
    pub entries: Vec<Entry>,
    /// A hash of the cases of all shards.
    pub hash: String,
}

/// One scenario under one combination of settings.
pub struct Entry {
    pub name: String,
    pub scenario: Arc<Scenario>,
    /// The names of its settings. The plain case has none.
    pub sweep: Vec<String>,
    pub setting: Setting,
}

impl Plan {
    pub fn new(options: &Options, config: &Config) -> Result<Self> {
        let scenarios = scenarios(options, config)?;
        let mut titles: HashMap<&str, usize> = HashMap::new();
        for scenario in &scenarios {
            *titles.entry(&scenario.title).or_default() += 1;
        }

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
            bail!("no case matches the filters; the tags are: {}", Vec::from_iter(tags).join(", "));
        }

        let all = entries
            .iter()
            .map(|it| format!("{}{}{:?}", it.scenario.title, it.scenario.hash(), it.sweep));
        let hash = format!("{:08x}", stable_hash(all.collect::<String>()));
        let is_ours = |(index, _): &(usize, Entry)| options.shard.is_none_or(|it| it.has(*index));
        Ok(Self {
            entries: entries.into_iter().enumerate().filter(is_ours).map(|it| it.1).collect(),
            hash,
        })
    }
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
fn matrix(options: &Options, config: &Config) -> Result<Vec<(Vec<String>, Setting)>> {
    let split = |axis: &String| axis.split(',').map(|name| name.trim().to_owned()).collect();
    let axes = if options.sweep.is_empty() && !options.no_sweeps {
        config.sweeps()
    } else {
        options.sweep.iter().map(split).collect()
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

fn scenarios(options: &Options, config: &Config) -> Result<Vec<Arc<Scenario>>> {
    let paths = if options.paths.is_empty() { config.scenarios() } else { options.paths.clone() };
    let (mut scenarios, mut seen) = (Vec::new(), HashSet::new());

    for path in paths {
        let files = files(&path).cannot(format_args!("read {}", path.display()))?;
        if files.is_empty() {
            bail!(
                "there is no Markdown file in {}; write a scenario there, or name the files to run",
                path.display()
            );
        }
        for file in files.iter().filter(|file| seen.insert(file.canonicalize().ok())) {
            scenarios.extend(Scenario::read_all(file)?.into_iter().map(Arc::new));
        }
    }
    Ok(scenarios)
}

/// `path` itself, or the Markdown files below it other than a README.
fn files(path: &Path) -> walkdir::Result<Vec<PathBuf>> {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().to_lowercase();
    let is_skipped = |entry: &DirEntry| {
        entry.depth() > 0 && [".", "readme."].iter().any(|it| name(entry).starts_with(it))
    };

    let mut files = Vec::new();
    for entry in WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|it| !is_skipped(it))
    {
        let entry = entry?;
        let is_markdown = [".md", ".markdown"].iter().any(|end| name(&entry).ends_with(end));
        if !entry.file_type().is_dir() && (is_markdown || entry.depth() == 0) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
