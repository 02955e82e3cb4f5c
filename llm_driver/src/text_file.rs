//! Reads files that people type, however their editor saved them.

use std::path::Path;
use std::{fs, io};

/// The text of a UTF-8 or UTF-16 file, with no byte order mark and with `\n` between its lines.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    let bytes = fs::read(path)?;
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
