//! Reads an app's source for the variants of its messages, and for where names are used.

mod outline;

pub use outline::{Outline, Scope, ScopeKind};

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use llm_schema::Source;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

pub struct Variant {
    pub name: String,
    pub source: Source,
}

/// The variants of each enum that is named as a message, in the `src` folders that hold `files`.
/// Each file is given as the compiler saw it, and as it is found here.
pub fn message_types<'a>(files: impl Iterator<Item = (&'a str, PathBuf)>) -> Vec<Vec<Variant>> {
    // A file with an absolute path is a dependency's.
    let own = files.filter(|(seen, _)| Path::new(seen).is_relative());
    let folders: BTreeSet<_> =
        own.filter_map(|(seen, found)| src(seen.as_ref()).zip(src(&found))).collect();

    let mut types = Vec::new();
    for (seen, found) in folders {
        for file in WalkDir::new(&found).sort_by_file_name().into_iter().flatten() {
            if let Some(tokens) = tokens(file.path())
                && let Ok(within) = file.path().strip_prefix(&found)
            {
                add_types(tokens, &seen.join(within).to_string_lossy(), &mut types);
            }
        }
    }
    types
}

/// The `src` folder that `path` is in.
pub fn src(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|it| it.ends_with("src")).map(Path::to_owned)
}

fn is_message(name: &str) -> bool {
    ["Message", "Msg"].iter().any(|end| name.ends_with(end))
}

fn tokens(path: &Path) -> Option<TokenStream> {
    path.extension().filter(|it| *it == "rs")?;
    fs::read_to_string(path).ok()?.parse().ok()
}

fn add_types(tokens: TokenStream, file: &str, types: &mut Vec<Vec<Variant>>) {
    let tokens = Vec::from_iter(tokens);
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(body) = token else { continue };
        match &tokens[..index] {
            [.., TokenTree::Ident(keyword), TokenTree::Ident(name)]
                if keyword == "enum" && is_message(&name.to_string()) =>
            {
                types.push(variants(body.stream(), file));
            }
            _ if body.delimiter() == Delimiter::Brace => add_types(body.stream(), file, types),
            _ => {}
        }
    }
}

fn variants(body: TokenStream, file: &str) -> Vec<Variant> {
    let variant = |token| match token {
        TokenTree::Ident(name) => Some(Variant {
            name: name.to_string(),
            source: Source::new(file.to_owned(), name.span().start().line as u32),
        }),
        _ => None,
    };
    body.into_iter().filter_map(variant).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variants_of_a_message_are_found_without_their_data() {
        let code = "enum Page { Home }\nmod a { pub enum Msg {\n/// Why\nAdd(Item),\nMove { to: Page } } }";
        let mut types = Vec::new();
        add_types(code.parse().unwrap(), "a.rs", &mut types);

        let found: Vec<_> = types.iter().flatten().map(|it| (&*it.name, it.source.line)).collect();
        assert_eq!(found, [("Add", 4), ("Move", 5)]);
    }
}
