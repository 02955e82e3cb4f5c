//! The ways in which a value may be written, and the pieces of each that give it away.

use std::hash::BuildHasher;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::escapes;
use crate::lexicon::COMMON_IN_PASSWORDS;

/// A shorter piece is too likely to be within other text by chance.
pub(super) const SHORTEST: usize = 4;
/// A piece of this many bytes gives a value away, however long the rest is.
const ALWAYS_TELLING: usize = 16;
/// A longer run of letters or digits is not taken for an ordinary word or number.
const LONGEST_WORD: usize = 9;

/// One way to write a value.
#[derive(Clone)]
pub(super) struct Spelling {
    /// It is [folded].
    pub text: String,
    /// Whether it reads as the value does, and so may share words with other text.
    is_plain: bool,
    /// The length of the shortest piece that gives the value away.
    telling: usize,
    /// The hash of each piece of that length.
    pieces: FxHashSet<u64>,
}

/// Each spelling of `value`. Escapes are not among them, as those are undone in the text instead.
pub(super) fn all(value: &str) -> Vec<Spelling> {
    let telling = value.len().div_ceil(2).clamp(SHORTEST, ALWAYS_TELLING);
    let spelling = |text: &str, is_plain| {
        let text = folded(text);
        let telling = (telling * text.len() / value.len()).max(SHORTEST);
        let pieces = text.as_bytes().windows(telling).map(hash).collect();
        Spelling { text, is_plain, telling, pieces }
    };
    let bytes = |write: fn(u8) -> String, separator| {
        value.bytes().map(write).collect::<Vec<_>>().join(separator)
    };

    let hex = ["", " ", ", "].map(|separator| bytes(|byte| format!("{byte:02x}"), separator));
    let decimal = bytes(|byte| byte.to_string(), ", ");
    let encoded = (0..3).map(|lead| base64(value, lead)).chain(hex).chain([decimal]);

    // A value may itself hold what looks like an escape, which is then undone with the others.
    (escapes::layers(value).map(|layer| spelling(&layer.text, true)))
        .chain(encoded.map(|text| spelling(&text, false)))
        .collect()
}

/// The characters of base64 that depend on `value` alone, where it comes after `lead` other bytes.
fn base64(value: &str, lead: usize) -> String {
    let bytes = [&[0; 2][..lead], value.as_bytes()].concat();
    STANDARD_NO_PAD.encode(&bytes)[(lead * 8).div_ceil(6)..bytes.len() * 8 / 6].to_owned()
}

/// `text` in lower case, and with a space for each sign that forms, slugs or base64 for URLs swap.
/// Each character keeps its offset.
pub(super) fn folded(text: &str) -> String {
    let fold = |c: char| match c {
        '+' | '-' | '_' | '/' | ':' => ' ',
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        _ => c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c),
    };
    text.chars().map(fold).collect()
}

/// Whether `range` of `text` is a part of a longer run of such characters.
pub(super) fn is_within_run(text: &str, range: &Range<usize>, kind: fn(char) -> bool) -> bool {
    text[..range.start].ends_with(kind) || text[range.end..].starts_with(kind)
}

fn hash(piece: &[u8]) -> u64 {
    FxBuildHasher.hash_one(piece)
}

impl Spelling {
    /// Where the telling piece ends that starts `at` this offset of the folded `text`, if one does.
    pub fn piece_end(&self, text: &str, at: usize) -> Option<usize> {
        let end = at + self.telling;
        self.pieces.contains(&hash(text.as_bytes().get(at..end)?)).then_some(end)
    }

    /// Whether the piece at `range` of the folded `text` is a word or a number that would be there
    /// anyway, as `unter` is in `Counter`, or `2024` in a date.
    pub fn is_chance(&self, text: &str, range: Range<usize>) -> bool {
        let is_sign = |c: char| !c.is_alphanumeric();
        let piece = &text[range.clone()];
        let start = range.end - piece.trim_start_matches(is_sign).len();
        let word = piece.trim_matches(is_sign);
        let kinds: [fn(char) -> bool; 2] = [char::is_alphabetic, char::is_numeric];

        let is_most = 3 * piece.len() >= 2 * self.text.len();
        let is_ordinary = |kind| {
            word.chars().all(kind)
                && word.chars().count() <= LONGEST_WORD
                && (!is_most || is_within_run(text, &(start..start + word.len()), kind))
        };
        self.is_plain && (COMMON_IN_PASSWORDS.contains(word) || kinds.into_iter().any(is_ordinary))
    }
}
