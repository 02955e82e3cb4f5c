//! One written number: its digits, its separators, and the signs around it.

use std::iter;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// A sign such as `US$`, a code such as `CHF`, or an abbreviation.
const CURRENCY: &str =
    r"(?:[A-Z]{0,2}\p{Sc}|(?:[A-Z]{3}|[Kk]r|zł|Kč|Ft|lei|руб|лв|S?Fr|R[spM]?)\b\.?|[円元원])";

/// A pattern that is compiled once. `¤` in it stands for a currency.
macro_rules! regex {
    ($pattern:literal) => {{
        static REGEX: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(&$pattern.replace('¤', CURRENCY)).expect("it is valid"));
        &*REGEX
    }};
}

/// What stands before the fraction. The other of the two may then set thousands apart.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Point,
    Comma,
}

/// What a figure leaves open.
#[derive(Debug, Clone, Copy)]
pub(super) enum Doubt {
    /// `1.250`
    Mark,
    /// `Tea ($3.00)`
    Sign,
    /// `1.2k`
    Scale,
    /// `1.2.3`
    Count,
}

/// A run of digits and separators, within its text.
#[derive(Clone, Copy)]
pub(super) struct Figure<'a> {
    before: &'a str,
    digits: &'a str,
    after: &'a str,
}

/// `text` with the digits of every script as 0 to 9, and without marks of direction.
pub(super) fn with_ascii_digits(text: &str) -> String {
    let is_digit = |code: &u32| {
        char::from_u32(*code).is_some_and(|c| regex!(r"\d").is_match(c.encode_utf8(&mut [0; 4])))
    };
    let replace = |found: &Captures<'_>| match found[0].chars().next() {
        Some('٫' | '．') => ".".to_owned(),
        Some('٬') => "'".to_owned(),
        Some('\u{2010}'..='\u{2012}' | '－') => "-".to_owned(),
        // Unicode has the digits of each script in a row, from zero on.
        Some(c) if c.is_numeric() => {
            ((0..u32::from(c)).rev().take_while(is_digit).count() % 10).to_string()
        }
        _ => String::new(),
    };
    regex!(r"[\d\p{Cf}٫．٬\u{2010}-\u{2012}－--0-9]").replace_all(text, replace).into_owned()
}

impl<'a> Figure<'a> {
    /// The figures of `text`, which has ASCII digits.
    pub fn all(text: &'a str) -> impl Iterator<Item = Self> {
        let pattern = regex!(
            r"(?x) ( [1-9][0-9]{0,2} (?:[\p{Zs}'’][0-9]{3})+ (?:[.,][0-9]+)? ) (?:[^0-9]|$)
                 | (?:^|[\s\p{Sc}(+−-]) ( \.[0-9]+ )
                 | ( [0-9]+ (?:[.,][0-9]+)* (?:[eE][-+]?[0-9]{1,2}\b)? )"
        );
        let mut start = 0;
        iter::from_fn(move || {
            let found = pattern.captures_at(text, start)?.iter().skip(1).flatten().next()?;
            start = found.end();
            Some(Self {
                before: &text[..found.start()],
                digits: found.as_str(),
                after: &text[start..],
            })
        })
    }

    /// Its value. Where its digits allow both decimal marks, `known` may tell which the app uses.
    pub fn value(self, known: impl FnOnce() -> Option<Mark>) -> Result<f64, Doubt> {
        // The digit in "Q1 250" and the minutes in "9:30 250" belong to what precedes them.
        if self.digits.contains(' ') && regex!(r"(?:\b\p{L}|[0-9][:/])$").is_match(self.before) {
            return Err(Doubt::Count);
        }
        if self.is_abbreviated() {
            return Err(Doubt::Scale);
        }
        let size = match (self.size(Mark::Point), self.size(Mark::Comma)) {
            (Some(point), Some(comma)) if point != comma => match known().or(self.usual_mark()) {
                Some(Mark::Point) => point,
                Some(Mark::Comma) => comma,
                None => return Err(Doubt::Mark),
            },
            (point, comma) => point.or(comma).ok_or(Doubt::Count)?,
        };
        Ok(if self.is_negative()? { -size } else { size })
    }

    /// The decimal mark that it proves the app to use. "1.4" may be a version, and "1,2" a list.
    pub fn mark(self) -> Option<Mark> {
        let is_amount = self.has_currency() || self.digits.matches(['.', ',']).count() > 1;
        match (self.size(Mark::Point), self.size(Mark::Comma)) {
            (Some(_), None) if is_amount => Some(Mark::Point),
            (None, Some(_)) if is_amount => Some(Mark::Comma),
            _ => None,
        }
    }

    /// Whether its spaces could as well stand between numbers, as in "100 200 300".
    pub fn may_be_a_list(self) -> bool {
        regex!(r"^[0-9]{3}(?: [0-9]{3})+$").is_match(self.digits) && !self.has_currency()
    }

    /// Its value without a sign, if it can be read with this decimal `mark`.
    fn size(self, mark: Mark) -> Option<f64> {
        let with_point = self.digits.chars().filter_map(|c| match (c, mark) {
            ('.', Mark::Comma) => Some(','),
            (',', Mark::Comma) => Some('.'),
            _ => Some(c).filter(char::is_ascii_graphic).filter(|&c| c != '\''),
        });
        let digits: String = with_point.collect();
        // India has groups of two before the last three digits.
        let grouped = regex!(
            r"^[1-9](?:[0-9]{0,2}(?:,[0-9]{3})+|[0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]+)?$"
        );
        (if grouped.is_match(&digits) { digits.replace(',', "") } else { digits }).parse().ok()
    }

    /// What "1,250" and "1.250 €" mean where the screen has no other amount: 1250.
    fn usual_mark(self) -> Option<Mark> {
        let is_price = regex!(r"^\s?¤").is_match(self.after);
        // A code may be that of a currency with three decimals, such as KWD or BTC.
        let has_code = regex!(r"^\s?[A-Z]{3}").is_match(self.after);
        if self.digits.contains(',') {
            Some(Mark::Point)
        } else {
            (is_price && !has_code).then_some(Mark::Comma)
        }
    }

    fn has_currency(self) -> bool {
        regex!(r"(?:\p{Sc}|\b¤)[\s(−-]*$").is_match(self.before)
            || regex!(r"^\s?¤").is_match(self.after)
    }

    fn has_cents(self) -> bool {
        regex!(r"[.,][0-9]{2}$").is_match(self.digits)
    }

    fn is_abbreviated(self) -> bool {
        let scale = regex!(
            r"(?x) ^(?:[kKM]|bn)\b
                 | ^\s?(?:[kKM]\p{Sc} | [万萬億亿만억¼-¾⅐-⅞] | (?i:thousand|[mb]illion|mio\b|mrd\b))"
        );
        scale.is_match(self.after) || self.has_currency() && regex!(r"^[mB]\b").is_match(self.after)
    }

    fn is_negative(self) -> Result<bool, Doubt> {
        let Self { before, after, .. } = self;
        let is_range = regex!(r"[0-9](?:%|°|\s?\p{Sc})?[-–−](?:¤\s?)?$").is_match(before);
        // A hyphen with spaces around it only parts words, as in "Tea - $3".
        let minus = regex!(
            r"(?x) (?: (?:^|\W|\p{Han})[-–−] | (?:^|[^0-9\s])\s*−\s? | [:=]\s*[-–]\s ) (?:¤\s?)? $"
        );
        let has_minus = !is_range && minus.is_match(before)
            || self.has_cents() && regex!(r"\b¤[-–]$").is_match(before)
            || regex!(r"^[-−](?:\s?¤)?\s*$").is_match(after);

        if has_minus {
            Ok(true)
        } else if regex!(r"^\s*[-–]\s+(?:¤\s?)?$|(?:^|\s)[-–−]\p{L}{1,4}\.?\s?$").is_match(before)
            || regex!(r"^\s?(?:¤\s?)?[CD][Rr]\.?$").is_match(after)
        {
            Err(Doubt::Sign)
        } else {
            self.is_in_accounting_brackets()
        }
    }

    /// "Balance: ($45.00)" is negative, "Cart (3)" is not, and "Tea ($3.00)" could be either.
    fn is_in_accounting_brackets(self) -> Result<bool, Doubt> {
        let opening = regex!(r"(?:\p{Sc}\s?)?\((?:¤\s?)?$").find(self.before);
        let Some(opening) = opening.filter(|_| regex!(r"^(?:\s?¤)?\)").is_match(self.after))
        else {
            return Ok(false);
        };
        let label = self.before[..opening.start()].trim();
        let is_amount = self.has_cents() || opening.len() > 1 || !self.after.starts_with(')');

        match (is_amount, label) {
            (true, _) if label.is_empty() || label.ends_with(':') => Ok(true),
            (true, _) => Err(Doubt::Sign),
            (false, "") if self.digits.contains(['.', ',']) => Err(Doubt::Sign),
            (false, _) if label.ends_with(':') => Err(Doubt::Sign),
            (false, _) => Ok(false),
        }
    }
}
