//! Reads files that people type, however their editor saved them, and replaces files whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;
use backon::{BlockingRetryable, ConstantBuilder};
use encoding_rs::{Encoding, UTF_8};

use crate::error::{Context, Error, Result};
use crate::os;

/// The most bytes in a scenario file, a trace or a config file.
const LARGEST: u64 = 4 << 20;

/// A line's number, and what is wrong there.
pub type Mistake = (usize, String);

/// Reads the file at `path` with `parse`, which gets `\n` between its lines.
pub fn parse<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, Mistake>) -> Result<T> {
    let read = File::open(path).and_then(|file| read_text(&file));
    let (text, _) = read.cannot(format_args!("read {}", path.display()))?;
    parse(&text.replace("\r\n", "\n").replace('\r', "\n"))
        .map_err(|(line, reason)| Error::new(format_args!("{}:{line}: {reason}", path.display())))
}

/// The text of a file, and its encoding: UTF-8, unless a byte order mark says otherwise.
pub fn read_text(file: &File) -> io::Result<(String, &'static Encoding)> {
    let mut bytes = Vec::new();
    if file.take(LARGEST + 1).read_to_end(&mut bytes)? as u64 > LARGEST {
        return Err(io::Error::other(format!("it is over {} MiB; split it", LARGEST >> 20)));
    }
    match UTF_8.decode(&bytes) {
        (text, encoding, false) if !text.contains('\0') => Ok((text.into_owned(), encoding)),
        _ => Err(io::Error::other("it is neither UTF-8 nor UTF-16 with a BOM; save it as UTF-8")),
    }
}

/// Writes `text` to `path` unless it is there already, so that the file's time says when it changed.
pub fn update(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    let written =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text));
    written.cannot(format_args!("write {}", path.display()))
}

/// Makes `folder` if it is missing, and has git ignore all that is in it.
pub fn hide_from_git(folder: &Path) -> Result<()> {
    update(&folder.join(".gitignore"), "*\n")
}

/// Replaces the file at `path` in one move, so that no reader ever sees half of it. A link stays a
/// link, and the file keeps its permissions.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let target =
            path.canonicalize().or_else(|_| path.read_link().map(|to| path.with_file_name(to)));
        let mut file = AtomicWriteFile::open(target.as_deref().unwrap_or(path))?;
        file.write_all(contents.as_ref())?;
        file.commit()
    };
    let pauses = ConstantBuilder::new().with_delay(Duration::from_millis(50)).with_max_times(20);
    write
        .retry(pauses)
        .when(os::files::is_transient)
        .call()
        .cannot(format_args!("write {}", path.display()))
}
