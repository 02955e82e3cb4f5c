//! The folder that `--out` names.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Report;
use crate::text_file::replace;

const REPORT: &str = "report.json";
const FINDINGS: &str = "findings";
const TRANSCRIPT: &str = "transcript.txt";

/// Where a run leaves `report.json` and `transcript.txt`.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    transcript: File,
}

/// A file that could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {} ({cause}): give --out a folder that you can write to", path.display())]
pub struct Error {
    path: PathBuf,
    cause: io::Error,
}

impl Folder {
    /// Creates the folder and replaces what an earlier run left there, so that a run that never
    /// gets going cannot leave an old pass standing.
    pub fn create(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        fs::create_dir_all(&path).map_err(Error::at(&path))?;

        let transcript = path.join(TRANSCRIPT);
        let transcript = File::create(&transcript).map_err(Error::at(&transcript))?;
        let folder = Self { path, transcript };
        folder.write(&Report::default())?;
        Ok(folder)
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where `report.json` is.
    pub fn report_path(&self) -> PathBuf {
        self.path.join(REPORT)
    }

    /// Replaces `report.json` in one move, so that no reader ever sees half of it.
    pub fn write(&self, report: &Report) -> Result<(), Error> {
        let path = self.report_path();
        let json = serde_json::to_string_pretty(report).map_err(io::Error::from);
        json.and_then(|json| replace(&path, json + "\n")).map_err(Error::at(&path))
    }

    /// Saves a finding's trace or picture, and returns its path from this folder.
    pub(crate) fn keep(&self, name: &str, contents: &[u8]) -> Result<String, Error> {
        let relative = format!("{FINDINGS}/{name}");
        let path = self.path.join(&relative);

        replace(&path, contents).map_err(Error::at(&path))?;
        Ok(relative)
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
        move |cause| Self { path: path.to_owned(), cause }
    }
}
