//! The part of an id that a text gives.

use std::borrow::Cow;
use std::cell::RefCell;
use std::mem;

use llm_schema::stable_hash;
use rustc_hash::FxHashMap;

/// The most bytes that one text adds to an id.
const LONGEST_PART: usize = 32;
/// With these bounds the remembered texts take a few megabytes.
const MOST_TEXTS: usize = 1 << 15;
const LONGEST_TEXT: usize = 120;

/// As [`llm_schema::stable_text`], but remembers its answers. When one text of a long list changes,
/// all others are asked for again.
pub(super) fn stable_text(text: &str) -> Cow<'_, str> {
    thread_local! {
        /// Each text that has a digit, and what is left of it if that is less.
        static KNOWN: RefCell<FxHashMap<String, Option<String>>> = RefCell::default();
    }
    if text.len() > LONGEST_TEXT || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return llm_schema::stable_text(text);
    }

    KNOWN.with_borrow_mut(|known| {
        if let Some(stable) = known.get(text) {
            return stable.clone().map_or(Cow::Borrowed(text), Cow::Owned);
        }
        if known.len() == MOST_TEXTS {
            known.clear();
        }
        let stable = llm_schema::stable_text(text);
        known.insert(text.to_owned(), (stable != text).then(|| stable.to_string()));
        stable
    })
}

/// `Cart` of `Cart (3)`.
pub(super) fn without_count(name: &str) -> &str {
    let counted = name.strip_suffix(')').and_then(|name| name.rsplit_once('('));
    counted.filter(|(_, count)| count.parse::<u64>().is_ok()).map_or(name, |(name, _)| name)
}

/// The words of `text`, in lower case and joined by hyphens. Where they are too long, a hash
/// stands for the rest, so that texts which differ only at their ends have slugs that differ too.
pub(super) fn slug(text: &str) -> String {
    let mut slug = String::with_capacity(text.len());

    let mut is_apart = false;
    for c in text.chars() {
        if !c.is_alphanumeric() {
            is_apart = !slug.is_empty();
            continue;
        }
        if mem::take(&mut is_apart) {
            slug.push('-');
        }
        slug.push(c);
    }

    if slug.is_ascii() {
        slug.make_ascii_lowercase();
    } else {
        slug = slug.to_lowercase();
        slug.retain(|c| c.is_alphanumeric() || c == '-');
    }

    if slug.len() > LONGEST_PART {
        let hash = stable_hash(&slug) >> 12;
        let start = &slug[..slug.floor_char_boundary(LONGEST_PART - 6)];

        slug = format!("{}-{hash:05x}", start.rsplit_once('-').map_or(start, |(words, _)| words));
    }
    slug
}
