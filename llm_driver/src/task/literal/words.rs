//! Cuts a goal into clauses, and those into words and quoted strings.

use llm_schema::Target;

const JOINERS: [&str; 3] = ["and", "then", "finally"];

/// A bare word or a quoted string, as it was written.
#[derive(Debug, Clone, Copy)]
pub(super) struct Word<'a>(pub &'a str);

impl Word<'_> {
    /// Whether it is one of these `|`-separated words, in any case and without quotes.
    pub fn is(self, words: &str) -> bool {
        words.split('|').any(|word| word.eq_ignore_ascii_case(self.0))
    }

    /// What stands between its quotes, if it has any.
    pub fn quoted(self) -> Option<String> {
        quoted_length(self.0)?;
        if let Ok(Target::Name(text)) = self.0.parse() {
            return Some(text);
        }
        // It has an apostrophe, or a backslash that is no escape of JSON's.
        let mut chars = self.0.chars();
        chars.next().and(chars.next_back()).map(|_| chars.as_str().to_owned())
    }
}

/// The words with a space between each two.
pub(super) fn join(words: &[Word<'_>]) -> String {
    words.iter().map(|word| word.0).collect::<Vec<_>>().join(" ")
}

/// The clauses of `goal`, none of them empty.
pub(super) fn clauses(goal: &str) -> Vec<Vec<Word<'_>>> {
    let mut clauses = Vec::new();
    for line in goal.lines() {
        let mut rest = without_bullet(line.trim());
        let mut clause = Vec::new();

        while let Some(first) = rest.chars().next() {
            let length = quoted_length(rest).unwrap_or_else(|| bare_length(rest));
            let (word, after) = rest.split_at(length.max(first.len_utf8()));
            rest = after.trim_start();

            if length == 0 || JOINERS.iter().any(|joiner| Word(word).is(joiner)) {
                clauses.push(std::mem::take(&mut clause));
            } else {
                clause.push(Word(word));
            }
        }
        clauses.push(clause);
    }
    clauses.retain(|clause| !clause.is_empty());
    clauses
}

fn without_bullet(line: &str) -> &str {
    let is_number = |marker: &str| {
        marker.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok())
    };
    match line.split_once(' ') {
        Some((marker, rest)) if Word(marker).is("-|*|•") || is_number(marker) => {
            rest.trim_start()
        }
        _ => line,
    }
}

/// The length of the string that `text` starts with. A quote within a word is an apostrophe.
fn quoted_length(text: &str) -> Option<usize> {
    let mut chars = text.char_indices();
    let close = match chars.next()?.1 {
        quote @ ('"' | '\'') => quote,
        '“' => '”',
        '‘' => '’',
        _ => return None,
    };
    while let Some((index, c)) = chars.next() {
        let end = index + c.len_utf8();
        if c == '\\' {
            chars.next();
        } else if c == close && !text[end..].starts_with(char::is_alphanumeric) {
            return Some(end);
        }
    }
    None
}

/// The length of the word that `text` starts with, which is zero at a mark that ends a clause.
fn bare_length(text: &str) -> usize {
    let ends_word = |&(index, c): &(usize, char)| {
        let (before, after) = (&text[..index], &text[index + c.len_utf8()..]);
        let is_key = before.len() > 1 && before.ends_with('+');
        let is_in_number =
            before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
        match c {
            ',' | ';' | '.' if is_key => false,
            ',' => !is_in_number,
            '.' => !before.ends_with('.') && after.chars().next().is_none_or(char::is_whitespace),
            _ => c == ';' || c.is_whitespace(),
        }
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(index, _)| index)
}
