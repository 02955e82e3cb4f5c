//! Texts to type that the screen shows or suggests.

use std::sync::LazyLock;

use fastrand::Rng;
use llm_schema::{Node, Role, Screen, lexicon};
use regex::Regex;

/// How far from a field a hint about it may stand, in nodes.
const NEAR: usize = 4;

/// What is in quotes or brackets, what follows a colon or `e.g.`, and each word with a digit or a sign.
static EXAMPLES: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let after = format!(r"(?:: |{},? )(.{{1,60}})", regex::escape(lexicon::FOR_EXAMPLE));
    [r#"["“‘`(]([^"”’`)]{1,60})["”’`)]"#, &after, r"(\S*[\d@#$%*/=_\\]\S*)"]
        .map(|pattern| Regex::new(pattern).expect("it is valid"))
});

/// A text from the screen, or its first word, as one types to search or to make a duplicate.
pub fn label(screen: &Screen, random: &mut Rng) -> Option<String> {
    let is_label = |node: &&Node| matches!(node.role, Role::Text | Role::Checkbox | Role::Radio);
    let is_plain = |text: &&str| {
        text.len() <= 40
            && text.chars().all(|c| c.is_alphanumeric() || c == ' ')
            && is_harmless(text)
    };
    let labels = screen.nodes().iter().filter(is_label).map(|node| node.name.as_str());
    let text = random.choice(Vec::from_iter(labels.filter(is_plain)))?;
    Some(if random.bool() { text } else { text.split(' ').next()? }.to_owned())
}

/// An example that the field at `index` gives, or a text near it, or at times any text.
pub fn example(screen: &Screen, index: usize, random: &mut Rng) -> Option<String> {
    let (field, nodes) = (&screen[index], screen.nodes());
    let around = if random.u8(..4) == 0 { random.usize(..nodes.len()) } else { index };
    let near = nodes.iter().take(around + NEAR).skip(around.saturating_sub(NEAR));
    let texts = near.filter(|node| node.role == Role::Text).map(|node| &node.name);

    let parts = texts.chain([&field.placeholder, &field.tip]).flat_map(|text| examples(text));
    let whole = [field.placeholder.as_str(); 2].into_iter().filter(|text| !text.is_empty());
    random
        .choice(Vec::from_iter(parts.chain(whole).filter(|text| is_harmless(text))))
        .map(String::from)
}

/// The count in a hint such as "16 digits", near the field.
pub fn digits_asked_for(screen: &Screen, index: usize) -> Option<usize> {
    let mut near = screen.nodes()[index.saturating_sub(1)..].iter().take(3);
    near.find_map(|node| {
        let before = node.name.split_once(lexicon::DIGIT)?.0.trim_end_matches([' ', '-']);
        let count = before.rsplit(|c: char| !c.is_ascii_digit()).next()?;
        count.parse().ok().filter(|count| *count <= 64)
    })
}

fn examples(text: &str) -> impl Iterator<Item = &str> {
    let found = EXAMPLES.iter().flat_map(move |pattern| pattern.captures_iter(text).take(8));
    found.filter_map(|found| Some(found.get(1)?.as_str().trim_end_matches([',', '.'])))
}

/// What the tester has typed is exempt from the rule on garbled text, so a leak is not copied. Nor is
/// the path of the home, which differs in each launch.
fn is_harmless(text: &str) -> bool {
    let leaks = [
        "NaN",
        "inf",
        "Some(",
        "Ok(",
        "Err(",
        "{",
        "\u{fffd}",
        llm_schema::environment::LAUNCH_FOLDER,
    ];
    !leaks.iter().any(|leak| text.contains(leak))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_gives_its_examples() {
        let found = Vec::from_iter(examples("Try `due today`, or a tag: #home, e.g. 1h30"));
        for expected in ["due today", "#home", "1h30"] {
            assert!(found.contains(&expected), "{expected} in {found:?}");
        }
    }
}
