//! One report from those of several runs, such as the shards of one.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Case, Error, Finding, Folder, Report, Severity, Shard, Verdict};

/// Merges the runs in `folders` into `out`, and compares the whole with the run in `compare`.
///
/// A shard that is missing, or a folder with no readable report, becomes an undecided case.
pub fn merge(folders: &[PathBuf], out: &Path, compare: Option<&Path>) -> Result<Report, Error> {
    let mut whole = Report { partial: false, fail_on: Severity::Blocker, ..Report::default() };
    let (mut shards, mut names, mut lost) = (BTreeMap::new(), HashSet::new(), Vec::new());
    let mut sources = Vec::new();

    for folder in folders {
        let part = match Report::read(folder) {
            Ok(part) => part,
            Err(error @ Error::Unreadable { .. }) => {
                lost.push((folder, error));
                continue;
            }
            Err(error) => return Err(error),
        };
        if let Some(shard) = part.shard {
            *shards.entry(shard).or_insert(0) += 1;
            if !part.cases.iter().all(|case| names.insert((case.name.clone(), case.source.clone())))
            {
                return Err(Error::Repeated { path: folder.clone() });
            }
        }
        sources.push((folder, part.findings.clone()));
        whole.absorb(part);
    }
    if sources.is_empty() && !lost.is_empty() {
        return Err(lost.swap_remove(0).1);
    }

    // All is read before anything is written, as `out` may be one of the folders.
    let files: Vec<_> = whole.findings.iter_mut().flat_map(|it| gather(it, &sources)).collect();
    let gaps = lost.iter().map(|(folder, error)| (folder.display().to_string(), error.to_string()));
    for (name, reason) in gaps.chain(missing(&shards)) {
        whole.cases.push(Case::new(name, Verdict::Undecided, reason));
        whole.partial = true;
    }

    let folder = Folder::open(Some(out), compare)?.expect("a folder was named");
    files.into_iter().try_for_each(|(path, contents)| folder.keep(path, &contents).map(drop))?;
    folder.finish(&mut whole)?;
    Ok(whole)
}

impl Report {
    fn absorb(&mut self, part: Self) {
        self.partial |= part.partial;
        self.fail_on = self.fail_on.min(part.fail_on);
        self.stats += &part.stats;

        for mut finding in part.findings {
            if finding.cases.is_empty() {
                finding.cases = part.cases.iter().map(|case| case.name.clone()).collect();
            }
            match self.findings.iter_mut().find(|known| known.id == finding.id) {
                Some(known) => known.absorb(finding),
                None => self.add(finding),
            }
        }
        self.cases.extend(part.cases);

        if let Some(theirs) = part.coverage {
            self.coverage.get_or_insert_default().absorb(theirs);
        }
    }
}

/// The files of `finding`, from the run whose evidence it has kept.
fn gather(finding: &mut Finding, sources: &[(&PathBuf, Vec<Finding>)]) -> Vec<(String, Vec<u8>)> {
    let is_origin =
        |own: &Finding| (&own.trace, &own.evidence) == (&finding.trace, &finding.evidence);
    let Some((folder, _)) = sources.iter().find(|(_, findings)| findings.iter().any(is_origin))
    else {
        return Vec::new();
    };

    let pictures = finding.evidence.frames.iter_mut().map(|frame| &mut frame.picture);
    let paths = pictures.chain([&mut finding.trace, &mut finding.screenshot]);
    let read = |path: &mut Option<String>| {
        let file = path.take().and_then(|path| Folder::kept(folder, &path).map(|it| (path, it)))?;
        *path = Some(file.0.clone());
        Some(file)
    };
    paths.filter_map(read).collect()
}

/// The name of each shard that came up less often than its fellows, and what to say of it.
fn missing(shards: &BTreeMap<Shard, usize>) -> Vec<(String, String)> {
    let mut runs = BTreeMap::new();
    for (shard, &times) in shards {
        runs.entry(shard.count).and_modify(|most| *most = times.max(*most)).or_insert(times);
    }

    let expected = runs
        .into_iter()
        .flat_map(|(count, times)| (1..=count).map(move |index| (Shard { index, count }, times)));
    expected
        .filter(|(shard, times)| shards.get(shard).unwrap_or(&0) < times)
        .map(|(shard, _)| {
            (format!("Shard {shard}"), format!("shard {shard} is missing; name its folder too"))
        })
        .collect()
}
