use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use proptest::proptest;

use super::{MASK, Redactor, Secret};
use crate::quote;

fn with(secrets: &[(&str, &str)]) -> Redactor {
    let mut redactor = Redactor::default();
    for &(name, value) in secrets {
        redactor.declare(&Secret::new(name, value));
    }
    redactor
}

fn hiding(value: &str) -> Redactor {
    let mut redactor = Redactor::default();
    redactor.hide(value);
    redactor
}

#[test]
fn the_longest_secret_wins_and_a_name_is_not_masked_again() {
    let redactor = with(&[("A", "abc"), ("B", "abcdef"), ("C", "A"), ("KEY_1", "key-1")]);
    assert_eq!(redactor.text(&redactor.text("abcdef abc é key-1")), "$B $A é $KEY_1");
}

#[test]
fn an_escaped_secret_is_found() {
    let value = "a\"b\\c\u{1}%41";
    let text = format!("{value:?} {}", quote(value));
    assert_eq!(hiding(value).text(&text), r#""••••" "••••""#);
}

#[test]
fn a_secret_is_masked_however_it_is_written() {
    let redactor = hiding("p@ss w/é<😀>!");
    for written in [
        "p%40ss%20w%2F%C3%A9%3C%F0%9F%98%80%3E%21",
        "p%40ss+w%2f%c3%a9%3c%f0%9f%98%80%3e!",
        "p%2540ss%2520w%252F%25C3%25A9%253C%25F0%259F%2598%2580%253E%2521",
        r"p@ss w\/\u00e9\u003c\ud83d\ude00\u003e!",
        r"p@ss w/\u{e9}<\u{1f600}>!",
        "p&#64;ss w&#x2F;é&lt;😀&gt;!",
        "P@SS W/É<😀>!",
        "7040737320772FC3A93CF09F98803E21",
        "112, 64, 115, 115, 32, 119, 47, 195, 169, 60, 240, 159, 152, 128, 62, 33",
    ] {
        assert_eq!(redactor.text(&format!("a={written}&b")), "a=••••&b", "{written}");
    }
}

#[test]
fn base64_is_masked_at_each_alignment() {
    let value = "s3cr?t>>~pw??";
    for user in ["al", "ann", "anna"] {
        for engine in [STANDARD, URL_SAFE_NO_PAD] {
            let masked = hiding(value).text(&engine.encode(format!("{user}:{value}")));
            let (before, after) = masked.split_once(MASK).expect(&masked);
            assert!(before.len() <= 8 && after.trim_end_matches('=').len() <= 2, "{masked}");
        }
    }
}

#[test]
fn a_piece_that_gives_a_secret_away_is_masked_and_not_named() {
    let redactor = with(&[("KEY", "hunter2zq8841"), ("WORD", "swordfish")]);
    assert_eq!(redactor.text("unter2zq8841 r2zq884 8841"), "•••• •••• 8841");
    assert_eq!(redactor.text("wordfish SWORDFISH swordfish"), "•••• •••• $WORD");
}

#[test]
fn a_log_loses_the_first_letters_too() {
    assert_eq!(with(&[("KEY", "password1é")]).log("pas pass passw"), "pas •••• ••••");
}

#[test]
fn secrets_that_overlap_are_masked_together() {
    let mut redactor = with(&[("A", "k9x2mmq7"), ("B", "mmq7t4")]);
    redactor.hide("k9x2mmq7zz");
    assert_eq!(redactor.text("k9x2mmq7zz k9x2mmq7t4 k9x2mmq7"), "•••• •••• $A");
}

#[test]
fn ordinary_words_and_numbers_stay() {
    for (value, text) in [
        ("password1", "Password changed; #password"),
        ("admin", "Admin panel"),
        ("hunter2", "Counter"),
        ("test1234", "The latest test, of order 1234"),
        ("Summer2024", "Summer of 2024"),
        ("1", "10 of 21"),
    ] {
        assert_eq!(with(&[("KEY", value)]).text(text), text);
    }
}

#[test]
fn a_short_value_is_masked_only_between_quotes() {
    assert_eq!(hiding("12").text(r#"type #pin "12" in 12 s"#), r#"type #pin "••••" in 12 s"#);
}

proptest! {
    #[test]
    fn no_text_keeps_a_value(value in r"[a-cé😀%&#;\\u{}0-9 ]{4,12}", around in r"[a-cé%&#;\\ux{}0-9]{0,12}") {
        let redactor = hiding(&value);
        assert!(!redactor.log(&format!("{around}{value}{around}")).contains(&value));
    }
}
