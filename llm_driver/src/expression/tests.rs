use llm_schema::{Node, Range, Rect, Role};

use super::parsed::DEEPEST;
use super::*;

fn cart() -> Screen {
    let node = |depth, role, name: &str| {
        let mut node = Node::new(role, name);
        node.depth = depth;
        node
    };
    let row = |texts: [&str; 2]| {
        let cells = texts.map(|text| node(2, Role::Text, text));
        [node(1, Role::Row, "")].into_iter().chain(cells).chain([node(2, Role::Button, "Remove")])
    };
    let (mut size, mut pin) = (node(1, Role::Select, "Size"), node(1, Role::Textbox, "PIN"));
    (size.value, size.options) = (Some("M".into()), vec!["S".into(), "M".into()]);
    (pin.value, pin.secure) = (Some("••••".into()), true);

    let rest = [node(1, Role::Text, "Total: $1,200.30"), size, pin];
    let rows = row(["Tea", "$0.10"]).chain(row(["Piano", "$1,200.20"]));
    Screen::new([node(0, Role::Window, "Shop")].into_iter().chain(rows).chain(rest).collect())
}

fn evaluate(text: &str) -> Evaluation {
    Variables::default().evaluate(&Check::That(text.into()), &cart())
}

#[test]
fn counts_sums_numbers_and_patterns_are_read_from_the_screen() {
    for text in [
        r#"number(text("Total")) == sum(rows("Remove").map(row, row[1]))"#,
        r#"sum(texts("^\\$")) + 1 == 1201.3"#,
        r#"count("Remove") == 2 && count("button") / 4 == 0.5"#,
        r#"texts()[count("Remove") - 2] == "Tea""#,
        r#"row("Piano") == ["Piano", "$1,200.20", "Remove"]"#,
        r#"text(r"Total: \$(\d+)") == "1" && text(r"\d", "Tea") == "$0.10""#,
        r#"value("Size") in widget("Size").options && widget("PIN").secure"#,
        r#"widgets("button").all(it, it.enabled) && text("^T..$").lowerAscii() == "tea""#,
        r#"numbers("−1.234,50 € or 2-3, -4 of 1,5") == [-1234.5, 2, 3, -4, 1.5] && count("PIN") == 1"#,
    ] {
        assert_eq!(evaluate(text), Evaluation::Holds, "{text}");
    }
}

#[test]
fn the_deepest_expression_can_be_evaluated() {
    let text = format!(r#"count("Remove"){} > 0"#, "+1".repeat(usize::from(DEEPEST) - 3));
    assert_eq!(evaluate(&text), Evaluation::Holds);
}

#[test]
fn a_comparison_that_fails_tells_its_sides() {
    let failure = evaluate(r#"count("Size") == 1 && number(text("Total")) < 5"#);
    assert_eq!(failure, Evaluation::Fails("its sides are 1200.3 and 5".into()));
}

#[test]
fn what_cannot_be_evaluated_neither_holds_nor_fails() {
    for (text, cause) in [
        (r#"text("Tax") != "x""#, "finds nothing"),
        (r#"text("Remove") != "x""#, "finds 2"),
        (r#"number(text("Tea")) != 1"#, "holds no number"),
        (r#"value("PIN") != "1""#, "no value that can be read"),
        (r#"1 / count("Add") != 1"#, "zero"),
        (r#"count("Remove")"#, "not true or false"),
        (r#"texts("(").size() == 0"#, "unclosed group"),
        (r#"cuont("Remove") == 2"#, "no function"),
        (r#"count(Remove) == 2"#, "names nothing"),
        ("1 == 1", "cannot fail"),
        (r#"count("Remove") = 2"#, "mistake at its character"),
        (&"(".repeat(900), "mistake"),
        (&"[".repeat(900), "mistake"),
        (&format!(r#"count("Remove"){} > 0"#, "+1".repeat(900)), "limit"),
        (&format!("texts(){} > 0", "[0]".repeat(600)), "limit"),
    ] {
        let evaluation = evaluate(text);
        assert!(
            matches!(&evaluation, Evaluation::Unknown(it) if it.reason.contains(cause)),
            "{text}: {evaluation:?}"
        );
    }
}

#[test]
fn a_value_is_kept_until_it_is_bound_again() {
    let (mut variables, check) = (Variables::default(), Check::That("n == 2".into()));

    assert_eq!(variables.bind("n", r#"count("Remove")"#, &cart()).unwrap(), "2");
    assert!(variables.evaluate(&check, &Screen::default()).holds());
    assert!(variables.bind("n", r#"text("Tax")"#, &cart()).is_err());
    assert!(matches!(variables.evaluate(&check, &cart()), Evaluation::Unknown(_)));
}

/// A screen with each of `texts` on a line of its own. A `|` parts texts that touch.
fn lines(texts: &[&str]) -> Screen {
    let pieces = (0u8..).zip(texts).flat_map(|(line, text)| {
        (0u8..).zip(text.split('|')).map(move |(place, piece)| {
            let mut node = Node::new(Role::Text, piece);
            let (x, y) = (f32::from(place) * 50.0, f32::from(line) * 30.0);
            node.bounds = Rect { x, y, width: 50.0, height: 20.0 };
            node
        })
    });
    Screen::new(pieces.collect())
}

/// Asserts what comes of each expression: "holds", "fails", or a part of why it cannot be evaluated.
#[track_caller]
fn assert_verdicts(screen: &Screen, expected: &[(&str, &str)]) {
    for &(text, verdict) in expected {
        let evaluation = Variables::default().evaluate(&Check::That(text.into()), screen);
        let is_right = match &evaluation {
            Evaluation::Holds => verdict == "holds",
            Evaluation::Fails(_) => verdict == "fails",
            Evaluation::Unknown(refusal) => refusal.reason.contains(verdict),
        };
        assert!(
            is_right,
            "{text} on {:?}: {evaluation:?}",
            screen.text(llm_schema::Format::Outline)
        );
    }
}

#[test]
fn a_number_is_read_as_its_locale_writes_it() {
    #[rustfmt::skip]
    let numbers = [
        ("Balance: −CHF 45.00", -45.0), ("-US$5", -5.0), ("$-5", -5.0), ("CHF-45.00", -45.0),
        ("-R$ 1.234,50", -1234.5), ("€ -3,50", -3.5), ("Sum: - $4", -4.0), ("Sum − 4", -4.0),
        ("–7 °C", -7.0), ("45.00-", -45.0), ("($45.00)", -45.0), ("Net: (1,200.50)", -1200.5),
        ("(45,00 kr)", -45.0), ("\u{200e}-\u{200e}12", -12.0), ("余额-45", -45.0), ("-.5", -0.5),
        ("1 250 kr", 1250.0), ("1\u{2009}250,5", 1250.5), ("1\u{202f}250kr", 1250.0),
        ("1’250.50", 1250.5), ("₹12,34,567", 1234567.0), ("1.234.567", 1234567.0),
        ("1.250 €", 1250.0), ("1,250", 1250.0), ("0.125", 0.125), ("0,125", 0.125),
        ("١٬٢٥٠٫٥", 1250.5), ("１２", 12.0), ("1.5e3", 1500.0), ("$.50", 0.5), ("12 3456", 12.0),
        ("Cart (3)", 3.0), ("(3)", 3.0), ("Disk (45.25%)", 45.25), ("Tea - $3", 3.0),
        ("Order INV-1042", 1042.0), ("Wi-Fi 6", 6.0), ("Fr. 45.-", 45.0), ("No.5", 5.0),
        ("12 MB", 12.0), ("3 km", 3.0), ("2026-03-08", 2026.0),
    ];
    for (text, number) in numbers {
        assert_verdicts(&lines(&[text]), &[(&format!("number(texts()[0]) == {number}"), "holds")]);
    }
    let ranges = lines(&["10%-20%, 3€-5€, $1–$2"]);
    assert_verdicts(&ranges, &[("numbers(texts()[0]) == [10, 20, 3, 5, 1, 2]", "holds")]);
}

#[test]
fn a_number_with_two_readings_cannot_be_evaluated() {
    for (text, cause) in [
        ("1.250 steps", "decimal mark"),
        ("1.250 BTC", "decimal mark"),
        ("Tea ($3.00)", "negative"),
        ("Net: (45)", "negative"),
        ("- 3 apples", "negative"),
        ("-Ksh 45", "negative"),
        ("45.00 DR", "negative"),
        ("1.2k views", "not the whole number"),
        ("$3.5B", "not the whole number"),
        ("1½ cups", "not the whole number"),
        ("v1.2.3", "or several"),
        ("Q1 250", "or several"),
    ] {
        let uses = ["number(texts()[0]) < 9", "sum(texts()) < 9", "numbers(texts()) != [9]"];
        assert_verdicts(&lines(&[text]), &uses.map(|expression| (expression, cause)));
    }
    assert_verdicts(&lines(&["100 200 300"]), &[("numbers(texts()[0]) != [1]", "or several")]);
}

#[test]
fn the_decimal_mark_is_the_one_that_is_named_or_that_the_screens_amounts_have() {
    let first_is = |number| format!("number(texts()[0]) == {number}");

    assert_verdicts(&lines(&["1.250", "3,50 €", "Version 1.4"]), &[(&first_is(1250.0), "holds")]);
    assert_verdicts(&lines(&["1,250 kg", "3,50 €"]), &[(&first_is(1.25), "holds")]);
    assert_verdicts(&lines(&["1.250", "$3.50"]), &[(&first_is(1.25), "holds")]);
    assert_verdicts(
        &lines(&["1.250"]),
        &[(r#"sum(texts(), ",") == 1250"#, "holds"), (r#"sum(texts(), "de") > 0"#, "decimal mark")],
    );
}

#[test]
fn values_of_different_types_are_compared_as_a_person_would_or_not_at_all() {
    let (mut cards, mut limit) =
        (Node::new(Role::Textbox, "Cards"), Node::new(Role::Slider, "Limit"));
    cards.value = Some("0".into());
    (limit.value, limit.range) =
        (Some("1.125".into()), Some(Range { min: 0.0, max: 2.0, step: 0.125 }));
    let texts = ["Tea", "$10", "$9"].map(|text| Node::new(Role::Text, text));

    assert_verdicts(
        &Screen::new([cards, limit].into_iter().chain(texts).collect()),
        &[
            (r#"value("Cards") != 0"#, "fails"),
            (r#"value("Cards") in [0, 1] && [value("Cards")] == [0]"#, "holds"),
            (r#"value("Limit") == 1.125 && value("Limit") == "1.125""#, "holds"),
            (r#"number(value("Limit")) < 2 && widget("Limit").value > 1"#, "holds"),
            (r#"value("Cards") < 1"#, "`number(…)`"),
            (r#"text("10") != 10"#, "`number(…)`"),
            (r#"!(10 in texts())"#, "`number(…)`"),
            (r#"text("10") < text("9")"#, "both are texts"),
            (r#"text("Tea") < "Water" && "value" in widget("Cards")"#, "holds"),
            (r#"texts("Tea") != "Tea""#, "an item of the list"),
            (r#"widget("Cards") != "0""#, "a field of the widget"),
            (r#"widget("Cards").enabled != "true""#, "cannot be compared"),
        ],
    );
}

#[test]
fn a_claim_about_each_item_needs_an_item() {
    assert_verdicts(
        &lines(&["Fee: -3"]),
        &[
            (r#"texts("^Fee:").all(fee, number(fee) >= 0)"#, "fails"),
            (r#"texts("^Fees").all(fee, number(fee) >= 0)"#, "list is empty"),
            (r#"texts("^Fees").map(fee, number(fee)).all(fee, fee >= 0)"#, "list is empty"),
            (r#"!texts("^Fees").exists(fee, number(fee) < 0)"#, "list is empty"),
            (r#"texts("^Fees").exists(fee, number(fee) < 0) == false"#, "list is empty"),
            (r#"texts("^Fees").filter(fee, number(fee) < 0).size() == 0"#, "list is empty"),
            (r#"texts("^Fees").exists(fee, number(fee) < 0)"#, "fails"),
            (r#"texts("^Fee:").filter(fee, number(fee) > 0).all(fee, fee == "")"#, "holds"),
            (r#"texts("^Tax").size() == 0 || texts("^Tax").all(tax, tax == "")"#, "holds"),
            (r#"sum(rows("Remove").map(row, row[1])) == 0"#, "holds"),
        ],
    );
}

#[test]
fn an_expression_sees_the_words_that_expect_text_sees() {
    assert_verdicts(
        &lines(&["Transfer |declined", "Couldn’t\u{a0}save\nit…", "Tea|$3", "Total: |$12"]),
        &[
            (r#"texts("Transfer declined").size() == 0"#, "fails"),
            (r#"text("Transfer (.*)") == "declined" && text("^decl") == "declined""#, "holds"),
            (r#"texts().exists(line, line.contains("Transfer declined"))"#, "holds"),
            (r#"number(text("^Total")) == 12 && sum(texts("\\$")) == 15"#, "holds"),
            (r#"text("Tea") == "Tea" && text("Tea (.*)") == "$3""#, "holds"),
            (r#"texts("Couldn't save it").size() == 0"#, "fails"),
            (r#"text("save") != "Couldn't save it...""#, "fails"),
            (r#"text("save").startsWith("Couldn't save")"#, "holds"),
        ],
    );
}

#[test]
fn the_ids_that_may_match_nothing_are_listed_and_a_garbled_one_is_refused() {
    let text = r##"count("#a") + rows("text in #b").size() == widgets("button in #c").size() + number(value("#d"))"##;

    assert_eq!(ids(&Check::That(text.into())), ["a", "b", "c"]);
    assert_verdicts(&cart(), &[(r##"count("#remove in Tea") == 0"##, "is no target")]);
}
