//! One report from those of several runs, such as the shards of one.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::folder::is_same_folder;
use super::lines::LCOV;
use super::{
    Case, Evidence, Finding, Folder, LineCoverage, Report, Severity, Shard, Verdict, kept, terminal,
};
use crate::error::{Result, bail};

/// Merges the runs in `folders` into `out`, and compares the whole with the run in `compare`.
///
/// A shard that is missing, or a folder with no readable report, becomes an undecided case.
pub(crate) fn merge(folders: &[PathBuf], out: &Path, compare: Option<&Path>) -> Result<Report> {
    // Taking `out` replaces its reports, so that an error leaves no old pass there. One that is also
    // among the `folders` must be read first.
    let open = || Folder::open(Some(out), compare).map(|folder| folder.expect("it was named"));
    let is_input = folders.iter().any(|folder| is_same_folder(folder, out));
    let opened = (!is_input).then(open).transpose()?;

    let mut whole = Report { partial: false, fail_on: Severity::Blocker, ..Report::default() };
    let (mut shards, mut names) = (BTreeSet::new(), HashSet::new());
    let (mut sources, mut gaps, mut measured) = (Vec::new(), Vec::new(), Vec::new());

    for folder in folders {
        let part = match Report::read(folder) {
            Ok(part) => part,
            Err(error) => {
                gaps.push((folder.display().to_string(), error.to_string()));
                continue;
            }
        };
        if let Some(shard) = part.shard {
            let is_new = part
                .cases
                .iter()
                .all(|case| names.insert((case.name.clone(), case.source.clone())));
            if !is_new {
                bail!(
                    "{} is given twice, or is from another run; name each shard once",
                    folder.display()
                );
            }
            shards.insert((part.plan.clone(), shard));
        }
        sources.push((folder, part.findings.clone()));
        measured.extend(part.lines.clone().map(|lines| (folder.as_path(), lines)));
        whole.absorb(part);
    }
    if let ([], [(_, error), ..]) = (&sources[..], &gaps[..]) {
        bail!("{error}");
    }

    whole.lines = LineCoverage::merge(&measured).unwrap_or_else(|folder| {
        let file = folder.join(LCOV);
        terminal::progress(&format!(
            "The lines are not merged, as {} is missing or damaged",
            file.display()
        ));
        None
    });
    let files: Vec<_> = whole.findings.iter_mut().flat_map(|it| gather(it, &sources)).collect();
    for (name, reason) in gaps.into_iter().chain(missing(&shards)) {
        whole.cases.push(Case::new(name, Verdict::Undecided, reason));
        whole.partial = true;
    }

    let folder = opened.map_or_else(open, Ok)?;
    for (path, contents) in files {
        folder.keep(path, &contents)?;
    }
    folder.finish(&mut whole)?;
    Ok(whole)
}

impl Report {
    fn absorb(&mut self, part: Self) {
        self.partial |= part.partial;
        self.differences = self.differences.take().or(part.differences);
        self.fail_on = self.fail_on.min(part.fail_on);
        self.stats += &part.stats;
        self.off.extend(part.off);
        self.off.sort();
        self.off.dedup();
        let fixed = part.comparison.into_iter().flat_map(|comparison| comparison.fixed);
        self.retried.extend(fixed.map(|gone| gone.id));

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

        for theirs in part.changed {
            match self.changed.iter_mut().find(|ours| ours.lines == theirs.lines) {
                Some(ours) => ours.reached = ours.reached.max(theirs.reached),
                None => self.changed.push(theirs),
            }
        }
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
    let Evidence { frames, baseline, .. } = &mut finding.evidence;
    let frames = frames.iter_mut().chain(baseline.as_mut().map(|it| &mut it.frame));
    let pictures = frames.map(|frame| (&mut frame.picture, None));

    let read = |(path, new): (&mut Option<String>, Option<String>)| {
        let old = path.take()?;
        let contents = kept::read(folder, &old)?;
        Some((path.insert(new.unwrap_or(old)).clone(), contents))
    };
    pictures.chain(own).filter_map(read).collect()
}

/// The name of each shard that its run lacks, and what to say of it.
fn missing(shards: &BTreeSet<(Option<String>, Shard)>) -> Vec<(String, String)> {
    let runs: BTreeSet<_> = shards.iter().map(|(plan, shard)| (plan, shard.count)).collect();
    let remedy = match runs.len() {
        1 => "name its folder too",
        _ => {
            "the others ran other scenarios or filters, so run all from one commit with the same flags"
        }
    };

    let all = runs.into_iter().flat_map(|(plan, count)| {
        (1..=count).map(move |index| (plan.clone(), Shard { index, count }))
    });
    let missing = all.filter(|shard| !shards.contains(shard));
    missing
        .map(|(_, it)| (format!("Shard {it}"), format!("shard {it} is missing; {remedy}")))
        .collect()
}
