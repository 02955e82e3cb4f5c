//! What people type.

use fastrand::Rng;
use llm_schema::lexicon::{self, Words, fields};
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

/// A value that the field at `index` is likely to accept.
pub(super) fn plausible(screen: &Screen, index: usize, random: &mut Rng) -> String {
    let node = &screen[index];
    let caption = Some(&screen[index.saturating_sub(1)]).filter(|before| before.role == Role::Text);
    let about = [&node.name, &node.id].into_iter().chain(caption.map(|it| &it.name));
    let about = about.map(|text| text.to_lowercase()).collect::<Vec<_>>().join(" ");

    // A placeholder is often an example, and a value that is there already was accepted once.
    let example = node.placeholder.trim_start_matches(lexicon::FOR_EXAMPLE).trim();
    let examples = [example, node.value.as_deref().unwrap_or_default()];
    let example =
        examples.into_iter().find(|text| text.contains('@') || text.starts_with(char::is_numeric));
    let known = FIELDS.iter().find(|(words, _)| words.has(&about)).map(|(_, values)| *values);

    match (digits_asked_for(screen, index), example, known) {
        // A filter that matches nothing hides the rows whose indices it could get wrong.
        _ if lexicon::FILTERS.starts(&node.name) && random.u8(..4) > 0 => {
            let is_filled = node.value.as_ref().is_some_and(|it| !it.is_empty());
            if is_filled && random.bool() { String::new() } else { seen(screen, random) }
        }
        (Some(count), ..) if random.bool() => "4242".chars().cycle().take(count).collect(),
        (_, Some(example), _) if random.bool() => example.to_owned(),
        (.., Some(values)) => any(values, random),
        _ if random.u8(..3) == 0 => seen(screen, random),
        _ => any(&WORDS, random),
    }
}

/// A value that apps tend to forget about.
pub(super) fn odd(screen: &Screen, random: &mut Rng) -> String {
    match random.u8(..12) {
        0 => long(random),
        1 => "/home/ada/projects/annual-report".repeat([2, 8][random.usize(..2)]),
        2 => "éa€ ü".repeat([3, 12][random.usize(..2)]),
        3 => seen(screen, random),
        _ => any(&ODD, random),
    }
}

/// Ordinary words, but more of them than a layout expects.
pub(super) fn long(random: &mut Rng) -> String {
    "A rather long line of ordinary words that goes on and on. "
        .repeat([1, 2, 5][random.usize(..3)])
}

/// A value on a slider's steps. An odd one is at either end.
pub(super) fn within(Range { min, max, step }: Range, is_odd: bool, random: &mut Rng) -> f64 {
    if is_odd || min >= max {
        return if random.bool() { min } else { max };
    }

    let step = if step > 0.0 { step } else { (max - min) / 100.0 };
    let value = min + ((max - min) / step * random.f64()).round() * step;
    ((value * 1e6).round() / 1e6).clamp(min, max)
}

/// The count in a hint such as "16 digits", near the field.
fn digits_asked_for(screen: &Screen, index: usize) -> Option<usize> {
    let mut near = screen.nodes()[index.saturating_sub(1)..].iter().take(3);
    near.find_map(|node| {
        let before = node.name.split_once(lexicon::DIGIT)?.0.trim_end_matches([' ', '-']);
        before
            .rsplit(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
            .filter(|count| *count <= 64)
    })
}

/// A text from the screen, or its first word, as one types to search or to make a duplicate.
fn seen(screen: &Screen, random: &mut Rng) -> String {
    let nodes = screen
        .nodes()
        .iter()
        .filter(|node| matches!(node.role, Role::Text | Role::Checkbox | Role::Radio));
    // What the tester has typed is exempt from the rule on garbled text, so leaks are not copied.
    let is_plain = |text: &&str| {
        text.len() <= 40
            && text.chars().all(|c| c.is_alphanumeric() || c == ' ')
            && !text.contains("NaN")
    };
    let texts: Vec<&str> = nodes.map(|node| node.name.as_str()).filter(is_plain).collect();

    match random.choice(texts) {
        Some(text) if random.bool() => text.to_owned(),
        Some(text) => text.split(' ').next().unwrap_or(text).to_owned(),
        None => any(&WORDS, random),
    }
}

fn any(values: &[&str], random: &mut Rng) -> String {
    values[random.usize(..values.len())].to_owned()
}
