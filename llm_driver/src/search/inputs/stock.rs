//! The values that suit any app.

use fastrand::Rng;
use llm_schema::lexicon::{Words, fields};
use llm_schema::{Range, Role, Screen};

/// Words in a field's name or caption, and what such a field takes. The first match counts.
const FIELDS: [(Words, &[&str]); 15] = [
    (fields::EMAIL, &["ada@example.com", "bob@example.org"]),
    (fields::PASSWORD, &["Tr0ub4dor&3xyz"]),
    (fields::URL, &["https://example.com"]),
    (fields::PHONE, &["5550100123", "+1 555 010 0123"]),
    (fields::CARD_CODE, &["123"]),
    (fields::EXPIRY, &["12/39"]),
    (fields::CARD, &["4242424242424242", "4242 4242 4242 4242"]),
    (fields::POSTCODE, &["12345", "1234"]),
    (fields::DATE, &["2030-01-15", "2030-03-02", "15.01.2030", "01/15/2030"]),
    (fields::TIME, &["09:30", "17:00"]),
    (fields::YEAR, &["2030"]),
    (fields::AMOUNT, &["12", "4.50", "100", "25"]),
    (fields::COUNT, &["1", "2", "3", "10"]),
    (fields::STREET, &["12 Main Street"]),
    (fields::NAME, &["Ada Lovelace", "Bob", "Grace Hopper", "Alan"]),
];

const WORDS: [&str; 10] =
    ["Milk", "Buy bread", "Notes", "Trip to Oslo", "alpha", "Call Ann", "Zebra", "7", "42", "3.5"];

const ODD: [&str; 19] = [
    "",
    "",
    " ",
    "0",
    "0",
    "-1",
    "-0.01",
    "0.001",
    "1,5",
    "256",
    "2147483648",
    "9223372036854775807",
    "99999999999999999999",
    "1e308",
    "é",
    "12€",
    "Zoë Müller-Ångström",
    "日本語のテキストです",
    "🙂 <b>\"'&",
];

/// An app that takes a pattern or a path leaves its syntax to a library, so its source names none.
const PATTERNS: [&str; 8] = ["^", "$", ".*", "(", "[", "\\", "*", ".."];

/// A value that suits the name or the caption of the field at `index`.
pub fn by_name(screen: &Screen, index: usize, random: &mut Rng) -> Option<String> {
    let node = &screen[index];
    let caption = Some(&screen[index.saturating_sub(1)]).filter(|before| before.role == Role::Text);
    let about = [&node.name, &node.id].into_iter().chain(caption.map(|caption| &caption.name));
    let about = about.map(|text| text.to_lowercase()).collect::<Vec<_>>().join(" ");
    FIELDS.iter().find(|(words, _)| words.has(&about)).map(|(_, values)| any(values, random))
}

pub fn word(random: &mut Rng) -> String {
    any(&WORDS, random)
}

pub fn digits(count: usize) -> String {
    "42".chars().cycle().take(count).collect()
}

/// A value that apps tend to forget about.
pub fn odd(random: &mut Rng) -> String {
    match random.u8(..12) {
        0 => long(random),
        1 => "/home/ada/projects/annual-report".repeat([2, 8][random.usize(..2)]),
        2 => "éa€ ü".repeat([3, 12][random.usize(..2)]),
        3 => any(&PATTERNS, random),
        _ => any(&ODD, random),
    }
}

/// Ordinary words, but more of them than a layout expects.
pub fn long(random: &mut Rng) -> String {
    "A rather long line of ordinary words that goes on and on. "
        .repeat([1, 2, 5][random.usize(..3)])
}

/// A value on a slider's steps. Half are at either end.
pub fn within(Range { min, max, step }: Range, random: &mut Rng) -> f64 {
    if random.bool() || min >= max {
        return if random.bool() { min } else { max };
    }

    let step = if step > 0.0 { step } else { (max - min) / 100.0 };
    let value = min + ((max - min) / step * random.f64()).round() * step;
    ((value * 1e6).round() / 1e6).clamp(min, max)
}

fn any(values: &[&str], random: &mut Rng) -> String {
    values[random.usize(..values.len())].to_owned()
}
