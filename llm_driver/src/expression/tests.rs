use llm_schema::{Node, Role};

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
