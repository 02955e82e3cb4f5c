//! The functions and match arms of a source file, and the names that they use.
//!
//! This reads tokens and no syntax tree, because most of a view stands inside macros.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

#[derive(Debug, Default)]
pub struct Outline {
    pub path: PathBuf,
    /// Each one before those within it.
    scopes: Vec<Scope>,
    /// Each function that is called and each variant that is built, with its line.
    pub uses: Vec<(String, u32)>,
    /// Each field that is read, and each that is assigned to, with its line.
    pub reads: Vec<(String, u32)>,
    pub writes: Vec<(String, u32)>,
    /// The lines that are neither blank nor a comment.
    pub code_lines: BTreeSet<u32>,
}

#[derive(Debug)]
pub struct Scope {
    pub lines: RangeInclusive<u32>,
    pub kind: ScopeKind,
}

#[derive(Debug, PartialEq)]
pub enum ScopeKind {
    Function(String),
    /// For each alternative of the pattern, the variants that it names.
    Arm {
        patterns: Vec<Vec<String>>,
        names_message: bool,
    },
}

impl Outline {
    /// The outline of the file at `path`, if that is Rust.
    pub fn read(path: &Path) -> Option<Self> {
        Some(Self::new(super::tokens(path)?, path))
    }

    pub fn new(tokens: TokenStream, path: &Path) -> Self {
        let mut outline = Self { path: path.to_owned(), ..Self::default() };
        outline.add(&Vec::from_iter(tokens));
        outline
    }

    /// The scopes that hold `line`, outermost first.
    pub fn around(&self, line: u32) -> impl DoubleEndedIterator<Item = &Scope> {
        self.scopes.iter().filter(move |scope| scope.lines.contains(&line))
    }

    fn add(&mut self, tokens: &[TokenTree]) {
        let arms = arms(tokens);
        for (index, token) in tokens.iter().enumerate() {
            let arm = arms.iter().find(|arm| (arm.start..arm.arrow).contains(&index));
            if let Some(&Arm { arrow, end, .. }) = arm.filter(|arm| arm.start == index) {
                self.add_scope(&tokens[index..end], patterns(&tokens[index..arrow]));
            }

            match (token, &tokens[index + 1..]) {
                // An attribute, such as a doc comment.
                (TokenTree::Punct(_), _) => continue,
                (TokenTree::Group(_), _) if index > 0 && is_punct(&tokens[index - 1], '#') => {
                    continue;
                }
                _ if arm.is_some() => {}
                (TokenTree::Group(group), _) => self.add(&Vec::from_iter(group.stream())),
                (TokenTree::Ident(keyword), rest @ [name, ..]) if keyword == "fn" => {
                    let body = rest.iter().position(|it| is_block(it) || is_punct(it, ';'));
                    self.add_scope(
                        &rest[..=body.unwrap_or(0)],
                        ScopeKind::Function(name.to_string()),
                    );
                }
                (TokenTree::Ident(name), rest) => {
                    let before = index.checked_sub(1).map(|it| &tokens[it]);
                    let is_defined = matches!(before, Some(TokenTree::Ident(it)) if it == "fn");
                    let is_called = matches!(rest, [TokenTree::Group(_), ..])
                        || rest.first().is_some_and(|it| is_punct(it, '!'));
                    if !is_defined && (is_called || ends_path(tokens, index)) {
                        self.uses.push((name.to_string(), first_line(token)));
                    } else if before.is_some_and(|it| is_punct(it, '.')) {
                        let is_set = matches!(rest, [TokenTree::Punct(it), ..] if it.as_char() == '=' && it.spacing() == Spacing::Alone);
                        let fields = if is_set { &mut self.writes } else { &mut self.reads };
                        fields.push((name.to_string(), first_line(token)));
                    }
                }
                _ => {}
            }
            self.code_lines.insert(first_line(token));
        }
    }

    fn add_scope(&mut self, tokens: &[TokenTree], kind: ScopeKind) {
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            self.scopes
                .push(Scope { lines: first_line(first)..=last.span().end().line as u32, kind });
        }
    }
}

/// The indices of an arm's first token, of its `=>`, and of the token after it.
struct Arm {
    start: usize,
    arrow: usize,
    end: usize,
}

fn arms(tokens: &[TokenTree]) -> Vec<Arm> {
    let is_arrow = |index: usize| {
        matches!(&tokens[index..], [TokenTree::Punct(first), second, ..]
            if first.as_char() == '=' && first.spacing() == Spacing::Joint && is_punct(second, '>'))
    };
    let ends_arm = |&index: &usize| {
        is_punct(&tokens[index], ',')
            || is_block(&tokens[index]) && index >= 2 && is_arrow(index - 2)
    };

    let mut arms: Vec<Arm> = Vec::new();
    for arrow in (0..tokens.len()).filter(|&index| is_arrow(index)) {
        let start = (0..arrow).rfind(ends_arm).map_or(0, |end| end + 1);
        if let Some(previous) = arms.last_mut() {
            previous.end = start.max(previous.arrow);
        }
        arms.push(Arm { start, arrow, end: tokens.len() });
    }
    arms
}

fn patterns(tokens: &[TokenTree]) -> ScopeKind {
    let guard = tokens.iter().position(|it| matches!(it, TokenTree::Ident(word) if word == "if"));
    let mut names_message = false;
    let alternatives = tokens[..guard.unwrap_or(tokens.len())].split(|it| is_punct(it, '|'));
    let patterns =
        alternatives.map(|it| variants(it, &mut names_message)).filter(|it| !it.is_empty());
    ScopeKind::Arm { patterns: patterns.collect(), names_message }
}

/// `["Cart", "Remove"]` for `Message::Cart(cart::Message::Remove(index))`.
fn variants(tokens: &[TokenTree], names_message: &mut bool) -> Vec<String> {
    let mut found = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                let inner = Vec::from_iter(group.stream());
                if !inner.iter().any(|it| is_punct(it, '|')) {
                    found.extend(variants(&inner, names_message));
                }
            }
            TokenTree::Ident(name) if continues_path(tokens, index) => {
                *names_message |= super::is_message(&name.to_string());
            }
            TokenTree::Ident(name) if name.to_string().starts_with(char::is_uppercase) => {
                found.push(name.to_string());
            }
            _ => {}
        }
    }
    found
}

fn continues_path(tokens: &[TokenTree], index: usize) -> bool {
    matches!(&tokens[index + 1..], [first, second, ..] if is_punct(first, ':') && is_punct(second, ':'))
}

fn ends_path(tokens: &[TokenTree], index: usize) -> bool {
    index >= 3 && continues_path(tokens, index - 3) && !continues_path(tokens, index)
}

fn is_punct(token: &TokenTree, char: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == char)
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn first_line(token: &TokenTree) -> u32 {
    token.span().start().line as u32
}
