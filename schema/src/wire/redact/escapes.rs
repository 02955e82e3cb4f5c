//! Undoes the escapes of URLs, JSON, `Debug` and HTML, and remembers where each character was.

use std::borrow::Cow;
use std::ops::Range;

/// How many layers are undone. `Debug` of a URL that holds JSON has three.
const DEEPEST: usize = 3;
/// The most bytes in one HTML entity or one `\u{…}`.
const LONGEST_ESCAPE: usize = 10;

/// A text with some layers of escapes undone.
pub(super) struct Unescaped<'a> {
    pub text: Cow<'a, str>,
    /// For each byte of `text` and for its end, the offset in the original. It is empty if they are one.
    offsets: Vec<usize>,
}

/// `text` as it is, and then with one more layer of escapes undone each time.
pub(super) fn layers(text: &str) -> impl Iterator<Item = Unescaped<'_>> {
    let original = Unescaped { text: text.into(), offsets: Vec::new() };
    std::iter::successors(Some(original), Unescaped::next_layer).take(DEEPEST + 1)
}

impl Unescaped<'_> {
    /// Where `range` of this text is in the original.
    pub fn origin(&self, range: Range<usize>) -> Range<usize> {
        self.offset(range.start)..self.offset(range.end)
    }

    fn offset(&self, at: usize) -> usize {
        self.offsets.get(at).copied().unwrap_or(at)
    }

    fn next_layer(&self) -> Option<Self> {
        if !self.text.bytes().any(|byte| matches!(byte, b'%' | b'\\' | b'&')) {
            return None;
        }
        let (mut text, mut offsets, mut rest) = (String::new(), Vec::new(), &*self.text);
        while let Some(first) = rest.chars().next() {
            let escape = match first {
                '%' => percent(rest),
                '\\' => backslash(&rest[1..]),
                '&' => entity(&rest[1..]),
                _ => None,
            };
            let (c, after) = escape.unwrap_or((first, &rest[first.len_utf8()..]));
            text.push(c);
            offsets.resize(text.len(), self.offset(self.text.len() - rest.len()));
            rest = after;
        }
        offsets.push(self.offset(self.text.len()));
        (text != self.text).then(|| Self { text: text.into(), offsets })
    }
}

/// The character that `%C3%A9` or the like stands for, and what follows it.
fn percent(text: &str) -> Option<(char, &str)> {
    let byte = |index: usize| {
        let digits = text.get(3 * index..3 * index + 3)?.strip_prefix('%')?;
        u8::from_str_radix(digits, 16).ok()
    };
    let bytes: Vec<u8> = (0..char::MAX.len_utf8()).map_while(byte).collect();
    let c = bytes.utf8_chunks().next()?.valid().chars().next()?;
    Some((c, &text[3 * c.len_utf8()..]))
}

/// The character that a backslash and the start of `text` stand for, and what follows it.
fn backslash(text: &str) -> Option<(char, &str)> {
    let (kind, rest) = text.split_at_checked(1)?;
    match kind {
        "n" => Some(('\n', rest)),
        "r" => Some(('\r', rest)),
        "t" => Some(('\t', rest)),
        "\\" | "\"" | "'" | "/" => Some((kind.chars().next()?, rest)),
        "x" => Some((code_point(rest.get(..2)?, 16)?, &rest[2..])),
        "u" if rest.starts_with('{') => {
            let (digits, rest) = up_to(&rest[1..], b'}')?;
            Some((code_point(digits, 16)?, rest))
        }
        "u" => {
            let unit = |at: usize| u16::from_str_radix(rest.get(at..at + 4)?, 16).ok();
            let low = unit(6).filter(|_| rest.get(4..6) == Some("\\u"));
            let c = char::decode_utf16([unit(0)?].into_iter().chain(low)).next()?.ok()?;
            Some((c, &rest[6 * c.len_utf16() - 2..]))
        }
        _ => None,
    }
}

/// The character that an ampersand and the start of `text` stand for, and what follows it.
fn entity(text: &str) -> Option<(char, &str)> {
    let (name, rest) = up_to(text, b';')?;
    let c = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        _ => {
            let number = name.strip_prefix('#')?;
            match number.strip_prefix(['x', 'X']) {
                Some(digits) => code_point(digits, 16)?,
                None => code_point(number, 10)?,
            }
        }
    };
    Some((c, rest))
}

fn up_to(text: &str, end: u8) -> Option<(&str, &str)> {
    let at = text.bytes().take(LONGEST_ESCAPE).position(|byte| byte == end)?;
    Some((&text[..at], &text[at + 1..]))
}

fn code_point(digits: &str, radix: u32) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}
