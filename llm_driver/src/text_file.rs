//! Reads files that people type, however their editor saved them, and replaces files whole.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

/// The most bytes in a scenario file, a trace or a config file.
const LARGEST: u64 = 4 << 20;

/// Why a scenario file, a trace or a config file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message is its description")]
pub enum FileError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },

    #[error("{}:{line}: {reason}", path.display())]
    Malformed { path: PathBuf, line: usize, reason: String },
}

/// A line's number, and what is wrong there.
pub(crate) type Mistake = (usize, String);

/// Reads the file at `path` with `parse`.
pub(crate) fn parse<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, Mistake>,
) -> Result<T, FileError> {
    let text = read(path).map_err(|cause| FileError::Unreadable { path: path.into(), cause })?;
    parse(&text).map_err(|(line, reason)| FileError::Malformed { path: path.into(), line, reason })
}

/// The number of the line that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// Replaces the file at `path` in one move, so that no reader ever sees half of it.
pub(crate) fn replace(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;

    let draft = path.with_extension(format!("{:x}.tmp", fastrand::u32(..)));
    let replaced = fs::write(&draft, contents).and_then(|()| rename(&draft, path));
    replaced.inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Windows refuses while the old file is open, as it is for a moment in a browser or a virus scanner.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut pauses = (0..10).map(|power| Duration::from_millis(1 << power));
    loop {
        match (fs::rename(from, to), pauses.next()) {
            (Err(error), Some(pause))
                if cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied =>
            {
                thread::sleep(pause);
            }
            (renamed, _) => return renamed,
        }
    }
}

/// The text of a UTF-8 or UTF-16 file, with no byte order mark and with `\n` between its lines.
fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(LARGEST + 1).read_to_end(&mut bytes)? as u64 > LARGEST {
        return Err(io::Error::other(format!("it is over {} MiB; split it", LARGEST >> 20)));
    }
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>())
            .ok()
            .filter(|_| odd.is_empty())
    };

    let text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [1..=0x7f, 0, ..] => wide(&bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => wide(&bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    };
    let text =
        text.ok_or_else(|| io::Error::other("it is neither UTF-8 nor UTF-16; save it as UTF-8"))?;

    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
