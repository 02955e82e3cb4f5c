//! The part of an id that a text gives.

use std::mem;

use llm_schema::stable_hash;

/// The most bytes that one text adds to an id.
const LONGEST_PART: usize = 32;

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
