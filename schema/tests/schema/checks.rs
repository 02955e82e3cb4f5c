use llm_schema::{Action, Node, Role, Screen, Status};

use crate::screen;

fn verdict(check: &str, screen: &Screen) -> Result<(), Status> {
    match format!("expect {check}").parse() {
        Ok(Action::Expect(check)) => check.evaluate(screen),
        other => panic!("{check} is no check: {other:?}"),
    }
}

fn shows(text: &str, words: &str) -> bool {
    verdict(&format!("text {words:?}"), &Screen::new(vec![Node::new(Role::Text, text)])).is_ok()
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
    assert!(shows("Your cart\nis  empty", "cart is empty"));
    assert!(shows("カートは空です", "空"));
    assert!(!shows("Unsaved", "saved"));
}

#[test]
fn text_must_lie_within_one_widget_that_is_not_covered() {
    let screen = screen("text Total\ntext 5\ntext Secret covered");

    assert!(matches!(verdict(r#"text "Total 5""#, &screen), Err(Status::Failed(_))));
    assert!(
        matches!(verdict(r#"text "Secret""#, &screen), Err(Status::Failed(why)) if why.contains("covered"))
    );
    assert_eq!(verdict(r#"no text "Secret""#, &screen), Ok(()));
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
        assert_eq!(verdict(check, &screen), Ok(()), "{check}");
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
        assert!(matches!(verdict(check, &screen), Err(Status::Failed(_))), "{check}");
    }
}

#[test]
fn a_check_with_no_one_meaning_is_refused_rather_than_passed_or_failed() {
    let screen = screen("button Pay #a\nbutton Pay #b");

    for check in [r#""Pay" enabled"#, "#a unchecked"] {
        assert!(matches!(verdict(check, &screen), Err(Status::Refused(_))), "{check}");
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
        assert_eq!(verdict(holds, &screen), Ok(()), "{holds}");
        assert!(matches!(verdict(fails, &screen), Err(Status::Failed(_))), "{fails}");

        let action = format!("expect {holds}");
        assert_eq!(action.parse::<Action>().unwrap().to_string(), action);
    }
    assert!(matches!(verdict(r#"text "$2" in "Remove""#, &screen), Err(Status::Refused(_))));
}
