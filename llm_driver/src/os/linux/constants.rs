//! Replaces constants of a program in the memory of its process. The program's file stays as it is.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::sync::{LazyLock, Mutex, PoisonError};

use memchr::memmem;

use super::caller::Caller;
use crate::os::access::Replacement;

/// How many bytes are searched at once, and by how many two such parts overlap.
const PART: u64 = 1 << 20;
const OVERLAP: u64 = 256;

/// A file's device, inode and time of change.
type Version = (u64, u64, i64, i64);

/// A part of the program's file that its process can only read.
struct Mapping {
    address: u64,
    offsets: Range<u64>,
}

/// Where the constant is that the replacement with this index is for.
#[derive(Clone, Copy)]
struct Place {
    offset: u64,
    index: usize,
}

/// Makes each of `replacements`, which must be the same in each call, in the process of `caller`.
pub(super) fn replace(caller: &Caller, replacements: &[Replacement]) -> io::Result<()> {
    static PLACES: LazyLock<Mutex<HashMap<Version, Vec<Place>>>> = LazyLock::new(Mutex::default);

    let program = File::open(caller.proc("exe"))?;
    let file = program.metadata()?;
    let version = (file.dev(), file.ino(), file.ctime(), file.ctime_nsec());

    let mut known = PLACES.lock().unwrap_or_else(PoisonError::into_inner);
    if known.get(&version).is_some_and(Vec::is_empty) {
        return Ok(());
    }
    let mappings = mappings(caller)?;
    if !known.contains_key(&version) {
        known.extend([(version, search(&program, &mappings, replacements)?)]);
    }
    for Place { offset, index } in &known[&version] {
        for Mapping { address, offsets } in
            mappings.iter().filter(|one| one.offsets.contains(offset))
        {
            caller.write(address + offset - offsets.start, &replacements[*index].bytes)?;
        }
    }
    Ok(())
}

fn mappings(caller: &Caller) -> io::Result<Vec<Mapping>> {
    let (table, program) =
        (fs::read_to_string(caller.proc("maps"))?, caller.proc("exe").read_link()?);
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let rows = table.lines().filter(|row| row.ends_with(&*program.to_string_lossy()));
    let mappings = rows.filter_map(|row| {
        let [addresses, rights, offset, ..] = row.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let ((start, end), offset) = (addresses.split_once('-')?, hex(offset)?);
        let offsets = offset..offset + hex(end)? - hex(start)?;
        rights.starts_with("r-").then_some(Mapping { address: hex(start)?, offsets })
    });
    Ok(mappings.collect())
}

fn search(
    program: &File,
    mappings: &[Mapping],
    replacements: &[Replacement],
) -> io::Result<Vec<Place>> {
    let (mut places, mut buffer) = (Vec::new(), vec![0; (PART + OVERLAP) as usize]);
    for start in mappings.iter().flat_map(|mapping| mapping.offsets.clone().step_by(PART as usize))
    {
        let length = program.read_at(&mut buffer, start)?;
        for (index, replacement) in replacements.iter().enumerate() {
            let found = memmem::find_iter(&buffer[..length], &replacement.start);
            places.extend(found.map(|at| Place { offset: start + at as u64, index }));
        }
    }
    Ok(places)
}
