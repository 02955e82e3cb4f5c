//! The words and strings of an action.

use crate::text::excerpt;
use crate::{Refusal, Text};

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.trim() }
    }

    /// What has not been read yet.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest.trim_start();
        taken
    }

    pub fn take_rest(&mut self) -> &'a str {
        self.take_while(|_| true)
    }

    pub fn word(&mut self) -> &'a str {
        self.take_while(|c| !c.is_whitespace())
    }

    /// Reads `keyword`, in any case, if it comes next.
    pub fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = Self { rest: self.rest };
        let found = ahead.take_while(char::is_alphanumeric).eq_ignore_ascii_case(keyword);
        if found {
            *self = ahead;
        }
        found
    }

    /// Reads `symbol` if it comes next.
    pub fn symbol(&mut self, symbol: char) -> bool {
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    pub fn number(&mut self) -> Result<f64, Refusal> {
        let error = self.expected("a number");
        let digits = self.take_while(|c| c.is_ascii_digit() || "+-.".contains(c));
        digits.parse().ok().filter(|number: &f64| number.is_finite()).ok_or(error)
    }

    pub fn at_string(&self) -> bool {
        self.rest.starts_with(['"', '\'', '“', '‘'])
    }

    /// A string with JSON's escapes. Shells and word processors bring other quotes than JSON's.
    pub fn string(&mut self) -> Result<String, Refusal> {
        let mut chars = self.rest.chars();
        let close = match chars.next() {
            Some(quote @ ('"' | '\'')) => quote,
            Some('“') => '”',
            Some('‘') => '’',
            _ => return Err(self.expected("a string in quotes")),
        };

        let mut string = String::new();
        loop {
            match chars.next() {
                Some(c) if c == close => break,
                Some('\\') => string.push(unescape(&mut chars).ok_or_else(|| {
                    Refusal::new(r"a string has an escape that JSON lacks (a backslash is \\)")
                })?),
                Some(c) => string.push(c),
                None => return Err(Refusal::new(format!("a string lacks its closing {close}"))),
            }
        }

        self.rest = chars.as_str().trim_start();
        Ok(string)
    }

    /// A string, or the name of a secret.
    pub fn text(&mut self) -> Result<Text, Refusal> {
        if !self.symbol('$') {
            return self.string().map(Text::Literal);
        }
        match self.take_while(|c| c.is_ascii_alphanumeric() || c == '_') {
            "" => Err(self.expected("the name of a secret after $")),
            name => Ok(Text::Secret(name.to_owned())),
        }
    }

    pub fn finish(&self) -> Result<(), Refusal> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    pub fn expected(&self, what: &str) -> Refusal {
        Refusal::new(match self.rest {
            "" => format!("expected {what}, but the action ends"),
            rest => format!("expected {what}, but found {}", excerpt(rest, 40)),
        })
    }
}

fn unescape(chars: &mut std::str::Chars<'_>) -> Option<char> {
    let unit = |chars: &mut std::str::Chars<'_>| {
        (0..4).try_fold(0_u16, |unit, _| Some(unit << 4 | chars.next()?.to_digit(16)? as u16))
    };

    Some(match chars.next()? {
        c @ ('"' | '\'' | '\\' | '/') => c,
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => {
            let first = unit(chars)?;
            if let Some(c) = char::from_u32(first.into()) {
                return Some(c);
            }
            *chars = chars.as_str().strip_prefix("\\u")?.chars();
            char::decode_utf16([first, unit(chars)?]).next()?.ok()?
        }
        _ => return None,
    })
}
