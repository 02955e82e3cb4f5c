//! Reads the counters of a running process.
//!
//! The process has mapped them to a file, so reading takes no call to the app, and a crash or a hang
//! loses none.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::mem;
use std::path::{Path, PathBuf};

use super::map::{COUNTER, Map, RegionId};

pub struct Counters {
    pub path: PathBuf,
    file: Option<File>,
    /// At the last reading, and at the one before.
    now: Vec<u8>,
    before: Vec<u8>,
}

impl Counters {
    /// What `LLVM_PROFILE_FILE` must be for each process to keep its counters in `folder`.
    pub fn pattern(folder: &Path) -> PathBuf {
        folder.join("%p%c.profraw")
    }

    /// Those that the `process` with this id keeps in `folder`.
    pub fn of(process: u32, folder: &Path) -> Self {
        let path = folder.join(format!("{process}.profraw"));
        Self { path, file: None, now: Vec::new(), before: Vec::new() }
    }

    /// Adds the regions that have run since the last call to `ran`.
    pub fn read(&mut self, map: &Map, ran: &mut Vec<RegionId>) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(File::open(&self.path)?),
        };
        self.now.resize(map.bytes.len(), 0);
        self.before.resize(map.bytes.len(), 0);
        file.seek(SeekFrom::Start(map.bytes.start as u64))?;
        file.read_exact(&mut self.before)?;
        mem::swap(&mut self.now, &mut self.before);

        let [now, before] = [&self.now, &self.before].map(|bytes| bytes.as_chunks::<COUNTER>().0);
        for function in &map.functions {
            let [now, before] = [now, before].map(|all| &all[function.counters.clone()]);
            if now == before {
                continue;
            }
            let term = |&(index, factor): &(usize, i64)| {
                let [now, before] = [now, before].map(|own| i64::from_ne_bytes(own[index]));
                i128::from(now.wrapping_sub(before)) * i128::from(factor)
            };
            let regions = function.regions.iter();
            ran.extend(
                regions.filter(|(_, sum)| sum.iter().map(term).sum::<i128>() > 0).map(|(id, _)| id),
            );
        }
        Ok(())
    }
}
