//! What it takes for a text to hold some words whole.

use std::borrow::Cow;

use crate::Node;

/// `text` in one spelling for all that look alike: accents composed, no invisible marks, and plain
/// spaces, quotes, hyphens and dots.
pub fn folded(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    #[cfg(feature = "wire")]
    let chars = unicode_normalization::UnicodeNormalization::nfc(text);
    #[cfg(not(feature = "wire"))]
    let chars = text.chars();

    let mut plain = String::with_capacity(text.len());
    for c in chars {
        match c {
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => {}
            '\u{2060}'..='\u{2069}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => {}
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' => plain.push(' '),
            '‘' | '’' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            '\u{2010}' | '\u{2011}' | '−' => plain.push('-'),
            '…' => plain.push_str("..."),
            'ﬁ' => plain.push_str("fi"),
            'ﬂ' => plain.push_str("fl"),
            _ => plain.push(c),
        }
    }
    plain.into()
}

/// Whether `text` holds `words` whole, however they are spaced. A number is whole only with its
/// sign and all its digits, so `5` is not in `15`, `-5`, `5.5` or `5:30`.
pub fn has_words(text: &str, words: &str) -> bool {
    let (text, words) = (&*folded(text), &*folded(words));
    let Some(first) = words.split_whitespace().next().filter(|first| text.contains(first)) else {
        return false;
    };
    let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (text, words) = (spaced(text), spaced(words));
    let (first, last) = (first.chars().next(), words.chars().next_back());

    let starts = text.char_indices().map(|(start, _)| start);
    starts.filter(|&start| text[start..].starts_with(&words)).any(|start| {
        let (before, after) = (&text[..start], &text[start + words.len()..]);
        !joins(first, before.chars().rev())
            && !is_signed(before, &words)
            && !has_thousands(before, &words)
            && !joins(last, after.chars())
    })
}

/// Whether a person can get to `node`, and read `words` on it.
pub(super) fn shows(node: &Node, words: &str) -> bool {
    node.is_reachable() && node.output().any(|text| has_words(text, words))
}

/// Whether the word that ends in `edge` goes on into the characters `beyond` it.
fn joins(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    // These scripts put no spaces between words, so any character may start or end one.
    let is_letter = |c: char| {
        c.is_alphanumeric() && !matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
    };
    let (Some(edge), Some(next)) = (edge, beyond.next()) else {
        return false;
    };

    is_letter(edge) && is_letter(next)
        || edge.is_numeric() && ".,:'".contains(next) && beyond.next().is_some_and(char::is_numeric)
}

/// Whether `before` ends in the thousands of the number that starts `words`, as in `1 450.00`.
fn has_thousands(before: &str, words: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let group = words.len() - words.trim_start_matches(is_digit).len();
    let Some(before) = before.strip_suffix(' ').filter(|_| group == 3) else { return false };
    let ahead = before.trim_end_matches(is_digit);

    (1..=3).contains(&(before.len() - ahead.len()))
        && !ahead.ends_with(|c: char| c.is_alphanumeric() || ".,:/".contains(c))
}

/// Whether `before` ends in a minus or a bare decimal point that belongs to the number in `words`.
fn is_signed(before: &str, words: &str) -> bool {
    const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];

    let is_number = words.trim_start_matches(CURRENCIES).starts_with(char::is_numeric);
    let ahead = before.trim_end_matches(CURRENCIES).strip_suffix(['-', '.']);

    is_number
        && ahead.is_some_and(|ahead| !ahead.ends_with(|c: char| c.is_alphanumeric() || c == '.'))
}

/// Whether `text` may be what was meant by `words`: it shares a word with them, is spelt much like
/// them, or differs only in its numbers.
#[doc(hidden)]
pub fn is_like(text: &str, words: &str) -> bool {
    let start = |text: &str| text.chars().take(64).collect::<String>().to_lowercase();
    let (text, words) = (start(text), start(words));
    let shape = |text: &str| text.replace(|c: char| c.is_numeric() || "-.,".contains(c), "");
    let mut wanted = words.split(|c: char| !c.is_alphanumeric());

    shape(&text) == shape(&words)
        || strsim::normalized_levenshtein(&text, &words) >= 0.6
        || wanted.any(|word| word.len() > 3 && text.contains(word))
}
