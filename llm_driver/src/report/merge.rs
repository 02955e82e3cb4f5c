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

        // What one run has kept apart stays apart.
        let earlier = self.findings.len();
        for mut finding in part.findings {
            if finding.cases.is_empty() {
                finding.cases = part.cases.iter().map(|case| case.name.clone()).collect();
            }
            let is_new = !self.findings.iter().any(|known| known.is_same(&finding));
            let like = self.findings[..earlier].iter_mut().find(|known| known.is_like(&finding));
            match like.filter(|_| is_new) {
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

/// The files of `finding`, from the run whose evidence it has kept, under the id that it has now.
fn gather(finding: &mut Finding, sources: &[(&PathBuf, Vec<Finding>)]) -> Vec<(String, Vec<u8>)> {
    let is_origin = |own: &Finding| {
        (&own.title, &own.trace, &own.evidence)
            == (&finding.title, &finding.trace, &finding.evidence)
    };
    let Some((folder, _)) = sources.iter().find(|(_, findings)| findings.iter().any(is_origin))
    else {
        return Vec::new();
    };

    let (trace, screenshot) = (finding.file("trace"), finding.file("png"));
    let own = [(&mut finding.trace, Some(trace)), (&mut finding.screenshot, Some(screenshot))];
    let pictures = finding.evidence.frames.iter_mut().map(|frame| (&mut frame.picture, None));

    let read = |(path, new): (&mut Option<String>, Option<String>)| {
        let old = path.take()?;
        let contents = Folder::kept(folder, &old)?;
        Some((path.insert(new.unwrap_or(old)).clone(), contents))
    };
    pictures.chain(own).filter_map(read).collect()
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
