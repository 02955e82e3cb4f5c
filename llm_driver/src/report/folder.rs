//! The folder that `--out` names.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use super::{Case, Comparison, Report, html, junit};
use crate::text_file::replace;

const JSON: &str = "report.json";
const HTML: &str = "report.html";
const JUNIT: &str = "junit.xml";
const TRANSCRIPT: &str = "transcript.txt";

/// Where a run leaves its reports, its transcript, and the traces and pictures of its findings.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    transcript: File,
    earlier: Option<Report>,
}

/// Why a report could not be written or read. Each message names the cause and a remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message is its description")]
pub enum Error {
    #[error("cannot write {} ({cause}): give --out a folder that you can write to", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },

    #[error("cannot read {} ({cause}): name a folder that --out has filled", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },

    #[error("{} has format {format}; update llm-driver to read it", path.display())]
    Newer { path: PathBuf, format: u32 },

    #[error("{} is given twice, or is from another run; name each shard once", path.display())]
    Repeated { path: PathBuf },
}

impl Report {
    /// Reads the `report.json` in `folder`.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }

        let path = folder.join(JSON);
        let read = || -> io::Result<_> {
            let json = fs::read(&path)?;
            Ok(match serde_json::from_slice(&json)? {
                Head { format: ..=Self::FORMAT } => Ok(serde_json::from_slice(&json)?),
                Head { format } => Err(format),
            })
        };
        match read() {
            Ok(report) => report.map_err(|format| Error::Newer { path, format }),
            Err(cause) => Err(Error::Unreadable { path, cause }),
        }
    }
}

impl Folder {
    pub(super) const FINDINGS: &str = "findings";
    pub(crate) const PICTURES: &str = "findings/steps";

    /// Creates the folder and replaces the reports of an earlier run, so that a run that never gets
    /// going cannot leave an old pass standing.
    pub fn create(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        fs::create_dir_all(&path).map_err(Error::at(&path))?;

        let transcript = path.join(TRANSCRIPT);
        let transcript = File::create(&transcript).map_err(Error::at(&transcript))?;
        let folder = Self { path, transcript, earlier: None };
        folder.write(&Report { cases: vec![Case::unfinished("The run")], ..Report::default() })?;
        Ok(folder)
    }

    /// The folder that `--out` names, if any. The run in `compare`, which may be the same folder,
    /// is read first.
    pub(crate) fn open(out: Option<&Path>, compare: Option<&Path>) -> Result<Option<Self>, Error> {
        let earlier = compare.map(Report::read).transpose()?;
        Ok(out.map(Self::create).transpose()?.map(|folder| Self { earlier, ..folder }))
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where `report.html` is in `folder`.
    pub(crate) fn page(folder: &Path) -> PathBuf {
        folder.join(HTML)
    }

    /// Replaces `report.json`, `report.html` and `junit.xml`, each in one move.
    pub fn write(&self, report: &Report) -> Result<(), Error> {
        let json = serde_json::to_string_pretty(report).map(|json| json + "\n");
        let files = [
            (JSON, json.map_err(io::Error::from)),
            (JUNIT, junit::render(report).map_err(io::Error::other)),
            (HTML, html::render(report, &self.path).map_err(io::Error::other)),
        ];

        files.into_iter().try_for_each(|(name, text)| {
            let path = self.path.join(name);
            text.and_then(|text| replace(&path, text)).map_err(Error::at(&path))
        })
    }

    /// Compares the last `report` of a run with the earlier one, and writes it.
    pub(crate) fn finish(&self, report: &mut Report) -> Result<(), Error> {
        if let Some(earlier) = &self.earlier {
            report.comparison = Some(Comparison::between(earlier, report));
        }
        self.write(report)?;

        // Those of earlier runs would pile up. Their traces stay, as somebody may be using one.
        let frames = report.findings.iter().flat_map(|finding| &finding.evidence.frames);
        let used: HashSet<_> =
            frames.flat_map(|it| &it.picture).map(|it| self.path.join(it)).collect();
        for picture in fs::read_dir(self.path.join(Self::PICTURES)).into_iter().flatten().flatten()
        {
            if !used.contains(&picture.path()) {
                let _ = fs::remove_file(picture.path());
            }
        }
        Ok(())
    }

    /// Saves a finding's trace or picture, and returns its `relative` path.
    pub(crate) fn keep(&self, relative: String, contents: &[u8]) -> Result<String, Error> {
        let path = self.path.join(&relative);
        replace(&path, contents).map_err(Error::at(&path)).map(|()| relative)
    }

    /// A file that was kept in `folder`. A report may come from anywhere, so it can name no other.
    pub(crate) fn kept(folder: &Path, relative: &str) -> Option<Vec<u8>> {
        let path = Path::new(relative);
        let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
        let (real, home) = (folder.join(path).canonicalize().ok()?, folder.canonicalize().ok()?);

        (is_plain && real.starts_with(home.join(Self::FINDINGS))).then(|| fs::read(real).ok())?
    }

    /// Appends a section to the transcript. Its text is indented, so none can pass for a heading.
    pub fn append(&self, heading: &str, text: &str) -> Result<(), Error> {
        let body: String = text.lines().map(|line| format!("  {line}\n")).collect();
        let section = crate::terminal::inert(&format!("── {heading} ──\n{body}\n"));
        let written = (&self.transcript).write_all(section.as_bytes());
        written.map_err(Error::at(&self.path.join(TRANSCRIPT)))
    }
}

impl Error {
    fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Unwritable { path: path.to_owned(), cause }
    }
}
