//! A crate's items, read from its source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::{
    GenericArgument, ImplItem, Item, ItemImpl, Macro, PathArguments, Type, UseTree, Visibility,
};

/// The modules of a crate by their paths, whichever features they need. The root is `""`.
pub struct Source(pub BTreeMap<String, Module>);

pub struct Module {
    pub is_public: bool,
    pub items: Vec<Item>,
}

impl Source {
    /// Reads the crate whose root is `lib`, passing each file through `edit`.
    pub fn read(lib: &Path, edit: &dyn Fn(String) -> String) -> Self {
        let parse = |file: &Path| {
            let text = fs::read_to_string(file).ok()?;
            Some(syn::parse_file(&edit(text)).expect("the file is Rust").items)
        };
        let folder = lib.parent().expect("the root is in a folder");
        let root = Module { is_public: true, items: parse(lib).expect("the root can be read") };
        let (mut unread, mut modules) = (vec![(String::new(), root)], BTreeMap::new());

        while let Some((path, module)) = unread.pop() {
            for item in &module.items {
                let Item::Mod(inner) = item else { continue };
                // Only platforms' own code is placed by `#[path]`, and the facade shadows none.
                if inner.attrs.iter().any(|attribute| attribute.path().is_ident("path")) {
                    continue;
                }
                let path = join(&path, &inner.ident.to_string());
                let file = folder.join(path.replace("::", "/"));
                let items = (inner.content.clone().map(|(_, items)| items))
                    .or_else(|| parse(&file.with_extension("rs")))
                    .or_else(|| parse(&file.join("mod.rs")))
                    .unwrap_or_else(|| panic!("{path} has no file"));

                let is_public = module.is_public && is_public(&inner.vis);
                unread.push((path, Module { is_public, items }));
            }
            modules.insert(path, module);
        }
        Self(modules)
    }

    /// Every item, with the path of its module.
    pub fn items(&self) -> impl Iterator<Item = (&str, &Item)> {
        self.0
            .iter()
            .flat_map(|(path, module)| module.items.iter().map(move |item| (&**path, item)))
    }

    /// The name of every public struct, after the path of its module.
    pub fn structs(&self) -> impl Iterator<Item = (&str, String)> {
        self.items().filter_map(|(path, item)| match item {
            Item::Struct(item) if is_public(&item.vis) => Some((path, item.ident.to_string())),
            _ => None,
        })
    }

    /// The public methods and constants of the struct `name` in `module`, and its traits.
    pub fn members(&self, module: &str, name: &str) -> BTreeSet<String> {
        let mut members = BTreeSet::new();

        for item in &self.0[module].items {
            match item {
                Item::Struct(item) if item.ident == name => {
                    let derives = item.attrs.iter().filter(|attr| attr.path().is_ident("derive"));
                    let lists = derives.filter_map(|derive| derive.meta.require_list().ok());
                    members.extend(lists.flat_map(|list| words(&list.tokens)));
                }
                Item::Impl(block) if block.trait_.is_some() => members.extend(role(block, name)),
                Item::Impl(block) if head(&block.self_ty) == name => {
                    members.extend(block.items.iter().flat_map(|item| self.declared(item)));
                }
                Item::Macro(call) if words(&call.mac.tokens).iter().any(|word| word == name) => {
                    members.extend(self.generated(&call.mac));
                }
                _ => {}
            }
        }
        members
    }

    fn declared(&self, item: &ImplItem) -> Vec<String> {
        match item {
            ImplItem::Fn(item) if is_public(&item.vis) => vec![item.sig.ident.to_string()],
            ImplItem::Const(item) if is_public(&item.vis) => vec![item.ident.to_string()],
            ImplItem::Macro(call) => self.generated(&call.mac),
            _ => Vec::new(),
        }
    }

    /// The members that one of the facade's macros writes.
    fn generated(&self, call: &Macro) -> Vec<String> {
        let functions = |tokens| {
            let words = words(tokens);
            Vec::from_iter(words.windows(2).filter(|two| two[0] == "fn").map(|two| two[1].clone()))
        };

        let defined = |name: &str| {
            let definition = self.items().find_map(|(_, item)| match item {
                Item::Macro(item) if *item.ident.as_ref()? == name => Some(&item.mac),
                _ => None,
            });
            functions(&definition.expect("the macro is defined").tokens)
        };
        let widget = vec!["Widget".into(), "Into<Element>".into()];

        match last(&call.path).as_str() {
            "llm_methods" => words(&call.tokens),
            "delegate" => widget,
            "slider" => [defined("slider"), widget].concat(),
            "runner" => [defined("runner"), vec!["Debug".into(), "Program".into()]].concat(),
            _ => functions(&call.tokens),
        }
    }
}

impl Module {
    /// What it defines or re-exports: names, and globs as `path::*`.
    pub fn exports(&self) -> BTreeSet<String> {
        let names = self.items.iter().flat_map(|item| match item {
            Item::Use(item) if is_public(&item.vis) => leaves("", &item.tree),
            Item::Fn(item) if is_public(&item.vis) => vec![item.sig.ident.to_string()],
            Item::Struct(item) if is_public(&item.vis) => vec![item.ident.to_string()],
            _ => Vec::new(),
        });
        names.collect()
    }
}

/// A macro and a function may share a name, so a macro's ends in `!`.
fn leaves(path: &str, tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(step) => leaves(&join(path, &step.ident.to_string()), &step.tree),
        UseTree::Group(group) => group.items.iter().flat_map(|tree| leaves(path, tree)).collect(),
        UseTree::Glob(_) => vec![join(path, "*")],
        UseTree::Name(leaf) => vec![leaf.ident.to_string()],
        UseTree::Rename(leaf) if leaf.ident.to_string().starts_with("__") => {
            vec![format!("{}!", leaf.rename)]
        }
        UseTree::Rename(leaf) => vec![leaf.rename.to_string()],
    }
}

/// What a trait impl does for the struct `name`: `Widget`, `From<str>` or `Into<Element>`.
fn role(block: &ItemImpl, name: &str) -> Option<String> {
    let segment = block.trait_.as_ref()?.1.segments.last()?;
    let origin = match &segment.arguments {
        PathArguments::AngleBracketed(list) if segment.ident == "From" => match list.args.first() {
            Some(GenericArgument::Type(origin)) => Some(head(origin)),
            _ => None,
        },
        _ => None,
    };

    match (origin, head(&block.self_ty)) {
        (Some(origin), target) if origin == name => Some(format!("Into<{target}>")),
        (_, target) if target != name => None,
        (Some(origin), _) => Some(format!("From<{origin}>")),
        (None, _) => Some(segment.ident.to_string()),
    }
}

/// The name of a type, without its path, its generics or a `&`.
pub fn head(ty: &Type) -> String {
    match ty {
        Type::Path(ty) => last(&ty.path),
        Type::Reference(ty) => head(&ty.elem),
        _ => String::new(),
    }
}

fn last(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

pub fn words(tokens: &impl ToString) -> Vec<String> {
    let text = tokens.to_string();
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

pub fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

pub fn join(path: &str, name: &str) -> String {
    format!("{path}::{name}").trim_matches(':').to_owned()
}
