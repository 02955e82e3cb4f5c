//! Parses a crate into its modules, each with the names that it defines, imports and mentions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, mem};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ImplItem, Item, ItemMod, Lit, Meta, UseTree, Visibility};

/// The names of a path, such as `["super", "Player"]`.
pub type Segments = Vec<String>;

/// The index of the crate's root among its modules.
pub const ROOT: usize = 0;

/// A file, or a `mod` block within one. It refers to other modules by their index.
#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    pub parent: Option<usize>,
    pub children: Vec<(String, usize)>,
    pub items: BTreeSet<String>,
    /// The items that `#[macro_export]` puts at the crate's root.
    pub exported_macros: BTreeSet<String>,
    /// The paths behind each name that a `use` brings in. `cfg` can give a name several.
    pub imports: BTreeMap<String, Vec<Segments>>,
    pub globs: Vec<Segments>,
    /// Each path in the code or in a private `use`.
    pub mentions: BTreeSet<Segments>,
}

/// The modules of the library in `folder`, without test code and generated code.
pub fn parse(folder: &Path) -> Vec<Module> {
    let mut modules = vec![Module { file: folder.join("lib.rs"), ..Module::default() }];
    Reader::new(&mut modules, ROOT, folder.to_owned()).read_file();
    modules
}

/// Fills in one module, and adds those within it.
struct Reader<'a> {
    modules: &'a mut Vec<Module>,
    index: usize,
    /// Where the files of its children are.
    folder: PathBuf,
    /// The variables of the current function, which hide items of the same name.
    variables: BTreeSet<String>,
}

impl<'a> Reader<'a> {
    fn new(modules: &'a mut Vec<Module>, index: usize, folder: PathBuf) -> Self {
        Self { modules, index, folder, variables: BTreeSet::new() }
    }

    fn module(&mut self) -> &mut Module {
        &mut self.modules[self.index]
    }

    fn read_file(&mut self) {
        let file = self.module().file.display().to_string();
        let code = fs::read_to_string(&file).unwrap_or_else(|error| panic!("{file}: {error}"));
        if !code.starts_with("// @generated") {
            let syntax = syn::parse_file(&code).unwrap_or_else(|error| panic!("{file}: {error}"));
            self.visit_file(&syntax);
        }
    }

    fn read_child(&mut self, child: &ItemMod) {
        let name = child.ident.to_string();
        let folder = self.folder.join(&name);
        let own_file = self.module().file.clone();
        let file = match (&child.content, path_attribute(&child.attrs)) {
            (Some(_), _) => own_file,
            (None, Some(path)) => own_file.with_file_name(path),
            (None, None) => folder.with_extension("rs"),
        };

        let index = self.modules.len();
        self.modules.push(Module { file, parent: Some(self.index), ..Module::default() });
        self.module().children.push((name, index));

        let mut reader = Reader::new(self.modules, index, folder);
        match &child.content {
            Some((_, items)) => items.iter().for_each(|item| reader.visit_item(item)),
            None => reader.read_file(),
        }
    }

    fn read_use(&mut self, tree: &UseTree, prefix: &[String], is_private: bool) {
        let (ident, alias) = match tree {
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
            UseTree::Glob(_) => return self.module().globs.push(prefix.to_vec()),
            UseTree::Path(path) => {
                let prefix = [prefix, &[path.ident.to_string()]].concat();
                return self.read_use(&path.tree, &prefix, is_private);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.read_use(tree, prefix, is_private));
            }
        };

        let mut path = prefix.to_vec();
        path.extend((ident != "self").then(|| ident.to_string()));
        if is_private {
            self.module().mentions.insert(path.clone());
        }
        let name = alias.or_else(|| path.last().cloned()).expect("an import has a name");
        self.module().imports.entry(name).or_default().push(path);
    }

    /// Finds the paths among a macro's tokens. `prefix` is the path before a `{` in a `use`.
    fn read_tokens(&mut self, tokens: TokenStream, prefix: &[String]) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is_at = |index: usize, wanted: char| matches!(tokens.get(index), Some(TokenTree::Punct(mark)) if mark.as_char() == wanted);

        let mut path = prefix.to_vec();
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => {
                    self.read_tokens(group.stream(), &mem::replace(&mut path, prefix.to_vec()));
                }
                TokenTree::Ident(ident) => {
                    path.push(ident.to_string());
                    if is_at(index + 1, ':') && is_at(index + 2, ':') && !is_at(index + 3, '<') {
                        continue;
                    }
                    let follows = |mark| index > 0 && is_at(index - 1, mark);
                    let is_label = is_at(index + 1, ':') && !is_at(index + 2, ':');
                    let path = mem::replace(&mut path, prefix.to_vec());
                    if !(follows('.') || follows('$') || is_label) {
                        self.mention(path);
                    }
                }
                TokenTree::Punct(mark) if mark.as_char() == ':' => {}
                _ => path = prefix.to_vec(),
            }
        }
    }

    fn mention(&mut self, path: Segments) {
        if !matches!(&path[..], [name] if self.variables.contains(name)) {
            self.module().mentions.insert(path);
        }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = header(item);
        if is_for_tests(attributes) {
            return;
        }
        self.module().items.extend(name.clone());
        if attributes.iter().any(|attribute| attribute.path().is_ident("macro_export")) {
            self.module().exported_macros.extend(name);
        }

        let outer_variables = mem::take(&mut self.variables);
        match item {
            Item::Mod(child) => self.read_child(child),
            Item::Use(import) => {
                // No module has the empty name, so a path that starts with `::` leads nowhere.
                let start = import.leading_colon.map(|_| String::new());
                let is_private = matches!(import.vis, Visibility::Inherited);
                self.read_use(&import.tree, start.as_slice(), is_private);
            }
            _ => visit::visit_item(self, item),
        }
        self.variables = outer_variables;
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        let attributes = match item {
            ImplItem::Const(constant) => &constant.attrs[..],
            ImplItem::Fn(function) => &function.attrs,
            _ => &[],
        };
        if !is_for_tests(attributes) {
            self.variables.clear();
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        if !is_for_tests(&variant.attrs) {
            visit::visit_variant(self, variant);
        }
    }

    fn visit_field(&mut self, field: &syn::Field) {
        if !is_for_tests(&field.attrs) {
            visit::visit_field(self, field);
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        if !is_for_tests(&arm.attrs) {
            visit::visit_arm(self, arm);
        }
    }

    /// The value comes first, so that `let width = width()` mentions the function.
    fn visit_local(&mut self, local: &syn::Local) {
        if !is_for_tests(&local.attrs) {
            local.init.iter().for_each(|value| self.visit_local_init(value));
            self.visit_pat(&local.pat);
        }
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        let name = pattern.ident.to_string();
        if name.starts_with(char::is_uppercase) {
            self.mention(vec![name]);
        } else {
            self.variables.insert(name);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.leading_colon.is_none() {
            self.mention(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.read_tokens(call.tokens.clone(), &[]);
    }

    fn visit_attribute(&mut self, _: &Attribute) {}
}

/// An item's attributes, and the name that it defines unless it is a module.
fn header(item: &Item) -> (&[Attribute], Option<String>) {
    let (attributes, name) = match item {
        Item::Const(item) => (&item.attrs, Some(&item.ident)),
        Item::Enum(item) => (&item.attrs, Some(&item.ident)),
        Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
        Item::Impl(item) => (&item.attrs, None),
        Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
        Item::Mod(item) => (&item.attrs, None),
        Item::Static(item) => (&item.attrs, Some(&item.ident)),
        Item::Struct(item) => (&item.attrs, Some(&item.ident)),
        Item::Trait(item) => (&item.attrs, Some(&item.ident)),
        Item::Type(item) => (&item.attrs, Some(&item.ident)),
        Item::Union(item) => (&item.attrs, Some(&item.ident)),
        Item::Use(item) => (&item.attrs, None),
        _ => return (&[], None),
    };
    (attributes, name.map(ToString::to_string))
}

/// Whether there is a `#[cfg(test)]` or a `#[cfg(all(test, ..))]`.
fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("cfg") => {
            let condition = list.tokens.to_string().replace(' ', "");
            condition == "test" || condition.starts_with("all(test,")
        }
        _ => false,
    })
}

/// The file that `#[path = ".."]` names.
fn path_attribute(attributes: &[Attribute]) -> Option<String> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
    }
}
