//! Which file of a crate uses names that which other file defines.
//!
//! It sees paths and not types, so a method call makes no edge to the file of its `impl` block.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use super::modules::{self, Module, ROOT};

/// For each file, the files that it uses, each with the names that it takes from there.
pub struct Graph(BTreeMap<PathBuf, BTreeMap<PathBuf, BTreeSet<String>>>);

impl Graph {
    /// The graph of the library in `folder`. Its files are named relative to `base`.
    pub fn new(base: &Path, folder: &str) -> Self {
        let modules = modules::parse(&base.join(folder));
        let file = |index: usize| modules[index].file.strip_prefix(base).unwrap().to_owned();

        let mut graph = Self(BTreeMap::new());
        for (index, module) in modules.iter().enumerate() {
            let used = graph.0.entry(file(index)).or_default();
            let mut resolver = Resolver { modules: &modules, pending: Vec::new() };
            for meaning in module.mentions.iter().flat_map(|path| resolver.path(index, path)) {
                if let Meaning::Item { owner, name } = meaning
                    && modules[owner].file != module.file
                {
                    used.entry(file(owner)).or_default().insert(name.to_owned());
                }
            }
        }
        graph
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Each file with each file that it uses.
    pub fn edges(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.files().flat_map(|user| self.0[user].keys().map(move |used| (user, used.as_path())))
    }

    /// A line such as `src/a.rs uses B, c of src/b.rs`.
    pub fn describe(&self, (user, used): (&Path, &Path)) -> String {
        let names: Vec<&str> = self.0[user][used].iter().map(String::as_str).collect();
        format!("{} uses {} of {}", user.display(), names.join(", "), used.display())
    }

    /// Enough cycles to show each edge that is part of one, shortest first, with a line an edge.
    pub fn cycles(&self) -> Vec<String> {
        let mut cycles: Vec<_> = self.edges().filter_map(|edge| self.cycle_with(edge)).collect();
        cycles.sort_by_key(Vec::len);

        let mut shown = BTreeSet::new();
        cycles.retain(|cycle| cycle.iter().filter(|edge| shown.insert(**edge)).count() > 0);
        let lines = |cycle: Vec<_>| cycle.into_iter().map(|edge| self.describe(edge) + "\n");
        cycles.into_iter().map(|cycle| lines(cycle).collect()).collect()
    }

    /// The edges of the shortest cycle that starts with `first`.
    fn cycle_with<'a>(&'a self, first: (&'a Path, &'a Path)) -> Option<Vec<(&'a Path, &'a Path)>> {
        let mut seen = BTreeSet::from([first.1]);
        let mut routes = VecDeque::from([vec![first]]);
        while let Some(route) = routes.pop_front() {
            let (_, end) = route[route.len() - 1];
            if end == first.0 {
                return Some(route);
            }
            let unseen = self.0[end].keys().filter(|next| seen.insert(next));
            routes.extend(unseen.map(|next| [&route[..], &[(end, next)]].concat()));
        }
        None
    }
}

/// What a name stands for. It can be both, as `button` is a module and a function.
#[derive(Clone, Copy)]
enum Meaning<'a> {
    Module(usize),
    Item { owner: usize, name: &'a str },
}

/// Follows paths through imports and globs. The names of other crates have no meaning.
struct Resolver<'a> {
    modules: &'a [Module],
    /// The look-ups under way, as globs can lead in a circle.
    pending: Vec<(usize, &'a str)>,
}

impl<'a> Resolver<'a> {
    /// What `path` means in the module `from`. `Kind::Crash` means the item `Kind`.
    fn path(&mut self, from: usize, path: &'a [String]) -> Vec<Meaning<'a>> {
        let mut meanings = vec![Meaning::Module(from)];
        for (position, name) in path.iter().enumerate() {
            let modules: Vec<usize> = meanings.iter().filter_map(Meaning::module).collect();
            if modules.is_empty() {
                // Only a type has names within it. In `log::warn`, `log` is another crate.
                meanings.retain(|meaning| meaning.is_type());
                break;
            }
            meanings.clear();
            for owner in modules {
                let found = self.name(owner, name);
                // The code compiles, so a name that has no other source was made by a macro.
                let module = &self.modules[owner];
                let may_be_foreign = !module.globs.is_empty() || module.imports.contains_key(name);
                if found.is_empty() && position > 0 && !may_be_foreign {
                    meanings.push(Meaning::Item { owner, name });
                }
                meanings.extend(found);
            }
        }
        meanings
    }

    fn name(&mut self, owner: usize, name: &'a str) -> Vec<Meaning<'a>> {
        let module = &self.modules[owner];
        match name {
            "crate" => return vec![Meaning::Module(ROOT)],
            "self" => return vec![Meaning::Module(owner)],
            "super" => return module.parent.map(Meaning::Module).into_iter().collect(),
            _ => {}
        }

        let mut meanings = self.definitions(owner, name);
        if self.pending.contains(&(owner, name)) {
            return meanings;
        }
        self.pending.push((owner, name));
        if let Some(paths) = module.imports.get(name) {
            meanings.extend(paths.iter().flat_map(|path| self.path(owner, path)));
        } else if meanings.is_empty() {
            for glob in &module.globs {
                for source in self.path(owner, glob).iter().filter_map(Meaning::module) {
                    meanings.extend(self.name(source, name));
                }
            }
        }
        self.pending.pop();
        meanings
    }

    fn definitions(&self, owner: usize, name: &'a str) -> Vec<Meaning<'a>> {
        let children = self.modules[owner].children.iter().filter(|(child, _)| child == name);
        let definers = self.modules.iter().enumerate().filter(|(index, module)| {
            (*index == owner && module.items.contains(name))
                || (owner == ROOT && module.exported_macros.contains(name))
        });
        let items = definers.map(|(owner, _)| Meaning::Item { owner, name });
        children.map(|(_, child)| Meaning::Module(*child)).chain(items).collect()
    }
}

impl Meaning<'_> {
    fn module(&self) -> Option<usize> {
        match self {
            Self::Module(index) => Some(*index),
            Self::Item { .. } => None,
        }
    }

    fn is_type(&self) -> bool {
        matches!(self, Self::Item { name, .. } if name.starts_with(char::is_uppercase))
    }
}
