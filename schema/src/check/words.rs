//! What it takes for a text to hold some words whole.

/// Whether `text` holds `words` whole, however they are spaced. A number is whole only with its
/// sign and all its digits, so `5` is not in `15`, `-5`, `5.5` or `5:30`.
pub fn has_words(text: &str, words: &str) -> bool {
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
            && !joins(last, after.chars())
    })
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
        || edge.is_numeric() && ".,:".contains(next) && beyond.next().is_some_and(char::is_numeric)
}

/// Whether `before` ends in a minus or a bare decimal point that belongs to the number in `words`.
fn is_signed(before: &str, words: &str) -> bool {
    const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];

    let is_number = words.trim_start_matches(CURRENCIES).starts_with(char::is_numeric);
    let ahead = before.trim_end_matches(CURRENCIES).strip_suffix(['-', '−', '.']);

    is_number
        && ahead.is_some_and(|ahead| !ahead.ends_with(|c: char| c.is_alphanumeric() || c == '.'))
}
