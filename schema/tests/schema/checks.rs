use llm_schema::{Action, Evaluation, Node, Role, Screen};

use crate::screen;

fn verdict(check: &str, screen: &Screen) -> Evaluation {
    match format!("expect {check}").parse() {
        Ok(Action::Expect(check)) => check.evaluate(screen),
        other => panic!("{check} is no check: {other:?}"),
    }
}

fn shows(text: &str, words: &str) -> bool {
    verdict(&format!("text {words:?}"), &Screen::new(vec![Node::new(Role::Text, text)])).holds()
}

#[test]
fn text_matches_whole_words_and_whole_numbers() {
    for text in ["5", "Total: 5", "5 items", "(5)", "It is 5.", "$5", "item-5", "1, 5, 9"] {
        assert!(shows(text, "5"), "{text}");
    }
    for text in ["15", "-5", "−5", "5.5", "0.5", ".5", "5,000", "5:30", "5th", "-$5", "Total: -5"]
    {
        assert!(!shows(text, "5"), "{text}");
    }
    for text in ["1’450.00", "1'450.00", "1 450.00", "CHF -12\u{202f}450.00"] {
        assert!(!shows(text, "450.00"), "{text}");
    }
    assert!(shows("2026 450.00", "450.00") && shows("10:30 450.00", "450.00"));
    assert!(shows("Your cart\nis  empty", "cart is empty"));
    assert!(shows("カートは空です", "空"));
    assert!(!shows("Unsaved", "saved"));
}

#[test]
fn text_must_lie_within_one_widget_that_is_not_covered() {
    let screen = screen("text Total\ntext 5\ntext Secret covered");

    assert!(matches!(verdict(r#"text "Total 5""#, &screen), Evaluation::Fails(_)));
    assert!(
        matches!(verdict(r#"text "Secret""#, &screen), Evaluation::Fails(why) if why.contains("covered"))
    );
    assert_eq!(verdict(r#"no text "Secret""#, &screen), Evaluation::Holds);
}

#[test]
fn states_and_values_hold_only_as_the_screen_has_them() {
    let screen = screen(
        "button Pay #pay disabled\ncheckbox Milk #milk\ntextbox Name #name =Zoë\nbutton Back #back covered",
    );

    for check in [
        "#pay disabled",
        "#milk unchecked",
        "#milk enabled",
        r#"#name = "Zoë""#,
        "#gone absent",
        "#back covered",
    ] {
        assert_eq!(verdict(check, &screen), Evaluation::Holds, "{check}");
    }
    for check in [
        "#pay enabled",
        "#milk checked",
        r#"#name = "zoë""#,
        "#pay absent",
        "#gone disabled",
        "#back enabled",
        "#pay covered",
    ] {
        assert!(matches!(verdict(check, &screen), Evaluation::Fails(_)), "{check}");
    }
}

#[test]
fn a_check_with_no_one_meaning_is_refused_rather_than_passed_or_failed() {
    let screen = screen("button Pay #a\nbutton Pay #b");

    for check in [r#""Pay" enabled"#, "#a unchecked"] {
        assert!(matches!(verdict(check, &screen), Evaluation::Unknown(_)), "{check}");
    }
}

const CART: &str = "
window Cart
  row
    group
      text Milk
      text Fresh
    text $2
    button Remove #remove-milk
  row
    text Eggs
    text $3
    button Remove #remove-eggs
  text Total $5
";

#[test]
fn counts_order_and_rows_hold_only_as_the_screen_has_them() {
    let screen = screen(CART);

    for (holds, fails) in [
        (r#"count "Remove" = 2"#, r#"count "Remove" = 1"#),
        (r#"count text "Eggs" = 1"#, r#"count text "Eggs" = 0"#),
        (r#"order "Milk", "Eggs", "Total""#, r#"order "Milk", "Total", "Eggs""#),
        (r#"order "$2", "$3""#, r#"order "$2", "$4""#),
        (r#"text "$2" in "Milk""#, r#"text "$3" in "Milk""#),
        (r#"text "$3" in #remove-eggs"#, r#"text "$5" in #remove-eggs"#),
        (r#"no text "$3" in "Milk""#, r#"no text "$3" in "Bread""#),
    ] {
        assert_eq!(verdict(holds, &screen), Evaluation::Holds, "{holds}");
        assert!(matches!(verdict(fails, &screen), Evaluation::Fails(_)), "{fails}");

        let action = format!("expect {holds}");
        assert_eq!(action.parse::<Action>().unwrap().to_string(), action);
    }
    assert!(matches!(verdict(r#"text "$2" in "Remove""#, &screen), Evaluation::Unknown(_)));
}

/// Asserts that the first checks hold, that the second fail, and that the third cannot be evaluated.
#[track_caller]
fn assert_results(screen: &Screen, [holding, failing, unknown]: [&[&str]; 3]) {
    for check in holding {
        assert_eq!(verdict(check, screen), Evaluation::Holds, "{check}");
    }
    for check in failing {
        assert!(matches!(verdict(check, screen), Evaluation::Fails(_)), "{check}");
    }
    for check in unknown {
        assert!(matches!(verdict(check, screen), Evaluation::Unknown(_)), "{check}");
    }
}

#[test]
fn a_scope_never_reads_its_neighbours() {
    let mut screen = screen(
        "
window Shop
  row
    group
      button Increment #up
      button Decrement #down
    group #cart
    text Milk",
    );
    screen.nodes_mut()[5].visibility = llm_schema::Visibility::Hidden;

    let holding = [r#"text "Increment" in #up"#, r#"no text "Milk" in #cart"#];
    let failing =
        [r#"text "Decrement" in #up"#, r#"text "Milk" in #up"#, r#"text "Milk" in #cart"#];
    assert_results(&screen, [&holding, &failing, &[]]);
}

#[test]
fn text_is_what_the_app_shows_outside_inputs() {
    let screen = screen("textbox #name =Ada\nselect #size =Large");
    let holding = [r#"#name = "Ada""#, r#"no text "Ada""#, r#"text "Large""#];
    assert_results(&screen, [&holding, &[r#"text "Ada""#, r#"count text "Ada" = 1"#], &[]]);
}

#[test]
fn text_that_was_not_read_is_neither_there_nor_missing() {
    let mut screen = screen("group #side\n  text Ready\ncanvas #chart");
    screen.nodes_mut()[2].unread = true;

    let holding = [r#"text "Ready""#, r#"no text "Error" in #side"#, r#""Pay" absent"#];
    let unknown = [r#"no text "Error""#, r#"text "Error""#, r#"count text "Error" = 0"#];
    assert_results(&screen, [&holding, &[r#"no text "Ready""#], &unknown]);
}
