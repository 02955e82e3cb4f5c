//! What a program's counters say about its source.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use llvm_profparser::coverage_mapping::read_object_file;
use llvm_profparser::instrumentation_profile::raw_profile::RawInstrProf64;
use llvm_profparser::instrumentation_profile::{InstrProfReader, get_num_padding_bytes};
use llvm_profparser::{
    Counter, CounterType, CoverageMappingInfo, ExprKind, FunctionRecordV3, RegionKind,
    SourceLocation,
};
use rustc_hash::FxHashMap;

use super::lines::Lines;
use super::table::LineTable;

/// The size of a counter in bytes.
pub(super) const COUNTER: usize = size_of::<u64>();

/// An index into [`Map::regions`].
pub type RegionId = usize;
/// A set of those.
pub type Regions = fixedbitset::FixedBitSet;

pub struct Map {
    /// The folder that the paths of the files start from.
    pub root: PathBuf,
    pub files: Vec<String>,
    /// In the order of the source. The copies of a generic function share theirs.
    pub regions: Vec<Region>,
    pub(super) functions: Vec<Function>,
    /// Where the counters are in the file of a process.
    pub(super) bytes: Range<usize>,
}

/// A piece of source that runs as one.
pub struct Region {
    /// An index into [`Map::files`].
    pub file: usize,
    pub lines: RangeInclusive<u32>,
}

pub(super) struct Function {
    /// The indices of its counters among all.
    pub counters: Range<usize>,
    pub regions: Vec<(RegionId, Sum)>,
}

/// How often a region has run: each of these counters of its function, times a factor. The compiler
/// gives an `else` no counter, as it runs whenever the `if` does not.
pub(super) type Sum = Vec<(usize, i64)>;

impl Map {
    /// The map of `program`, if it is instrumented and a process of it has made the file `counters`.
    pub fn read(program: &Path, counters: &Path) -> Option<Self> {
        let file = fs::read(counters).ok()?;
        let (_, header) = RawInstrProf64::parse_header(&file).ok()?;
        let profile = llvm_profparser::parse_bytes(&file).ok()?;
        let mapping = read_object_file(program, profile.version()?).ok()?;

        // Only the names of the functions follow the counters.
        let names = header.names_len + u64::from(get_num_padding_bytes(header.names_len));
        let end = file.len().checked_sub((names + header.padding_bytes_after_counters) as usize)?;
        let bytes = end.checked_sub(header.counters_len as usize * COUNTER)?..end;

        let (mut counters_by_name, mut start) = (FxHashMap::default(), 0);
        for record in profile.records() {
            let end = start + record.counts().len();
            counters_by_name.extend(record.name_hash.map(|name| (name, start..end)));
            start = end;
        }
        let root = mapping.cov_map.values().find_map(|paths| paths.first())?.clone();
        let is_whole = start * COUNTER == bytes.len();
        is_whole.then(|| Self::new(root, &mapping, &counters_by_name, bytes))
    }

    fn new(
        root: PathBuf,
        mapping: &CoverageMappingInfo,
        counters_by_name: &FxHashMap<u64, Range<usize>>,
        bytes: Range<usize>,
    ) -> Self {
        let own_files = |paths: &[PathBuf]| paths.iter().map(|path| own(path, &root)).collect();
        let units: FxHashMap<u64, Vec<Option<String>>> =
            mapping.cov_map.iter().map(|(unit, paths)| (*unit, own_files(paths))).collect();

        let all = mapping.cov_fun.iter().flat_map(|function| spans(function, &units));
        let places: BTreeSet<_> = all.map(|(place, _)| place).collect();
        let places = Vec::from_iter(places);
        let mut files: Vec<&str> = places.iter().map(|(file, _)| *file).collect();
        files.dedup();

        let function = |function: &FunctionRecordV3| {
            // A function that nothing calls has regions and no counters.
            let counters = counters_by_name.get(&function.header.name_hash)?.clone();
            let mut sums = Sums { function, known: FxHashMap::default() };
            let regions = spans(function, &units).filter_map(|(place, counter)| {
                let terms = sums.of(counter).into_iter();
                let sum = terms.filter(|&(index, factor)| index < counters.len() && factor != 0);
                Some((places.binary_search(&place).ok()?, sum.collect()))
            });
            Some(Function { regions: regions.collect(), counters })
        };
        let region = |(file, span): &(&str, &SourceLocation)| Region {
            file: files.partition_point(|other| other < file),
            lines: span.line_start as u32..=span.line_end as u32,
        };
        Self {
            functions: mapping.cov_fun.iter().filter_map(function).collect(),
            regions: places.iter().map(region).collect(),
            files: files.iter().map(ToString::to_string).collect(),
            root,
            bytes,
        }
    }

    /// Each line that has code, and whether any of its regions is among those `reached`.
    pub fn table(&self, reached: &Regions) -> LineTable {
        let mut table = LineTable::default();
        for (id, Region { file, lines }) in self.regions.iter().enumerate() {
            table.add(&self.files[*file], lines.clone(), reached.contains(id));
        }
        table
    }

    /// The lines of each function of which any region is among those `reached`.
    pub fn entered(&self, reached: &Regions) -> Lines {
        let has_run =
            |function: &&Function| function.regions.iter().any(|(id, _)| reached.contains(*id));
        let regions = self.functions.iter().filter(has_run).flat_map(|function| &function.regions);
        self.lines(regions.map(|(id, _)| *id))
    }

    /// The regions that have any of these `lines`.
    pub fn touching(&self, lines: &Lines) -> Regions {
        (0..self.regions.len()).filter(|&id| self.lines([id]).distance(lines) == Some(0)).collect()
    }

    /// The lines of these `regions`.
    pub fn lines(&self, regions: impl IntoIterator<Item = RegionId>) -> Lines {
        let regions = regions.into_iter().map(|id| &self.regions[id]);
        regions.map(|region| (&*self.files[region.file], region.lines.clone())).collect()
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map").field("root", &self.root).finish_non_exhaustive()
    }
}

/// The path of a file from `root`, unless it is a dependency's, or was generated in a hidden folder.
fn own(path: &Path, root: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str());
    let parts: Option<Vec<&str>> =
        parts.map(|part| part.filter(|name| !name.starts_with('.'))).collect();
    Some(parts?.join("/"))
}

/// The file and the span of each region of `function` that is the app's own, with its counter.
fn spans<'a>(
    function: &'a FunctionRecordV3,
    units: &'a FxHashMap<u64, Vec<Option<String>>>,
) -> impl Iterator<Item = ((&'a str, &'a SourceLocation), Counter)> {
    let files = units.get(&function.header.filenames_ref);
    let code = function.regions.iter().filter(|region| region.kind == RegionKind::Code);
    code.filter_map(move |region| {
        Some(((files?.get(region.file_id)?.as_deref()?, &region.loc), region.count))
    })
}

/// Works the expressions of a function out into sums of its counters.
struct Sums<'a> {
    function: &'a FunctionRecordV3,
    known: FxHashMap<u64, BTreeMap<usize, i64>>,
}

impl Sums<'_> {
    fn of(&mut self, counter: Counter) -> BTreeMap<usize, i64> {
        let sign = match counter.kind {
            CounterType::Zero => return BTreeMap::new(),
            CounterType::ProfileInstrumentation => return [(counter.id as usize, 1)].into(),
            CounterType::Expression(ExprKind::Add) => 1,
            CounterType::Expression(ExprKind::Subtract) => -1,
        };
        if let Some(sum) = self.known.get(&counter.id) {
            return sum.clone();
        }
        let expression = self.function.expressions[counter.id as usize];
        let mut sum = self.of(expression.lhs);
        for (index, factor) in self.of(expression.rhs) {
            *sum.entry(index).or_default() += sign * factor;
        }
        self.known.insert(counter.id, sum.clone());
        sum
    }
}
