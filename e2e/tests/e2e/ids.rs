//! Names and ids need no annotation, and never lead to another control than they did.

use e2e::{Driven, Host};
use llm_driver::Format;

/// A list made from an iterator, and one made by pushing, which a reader cannot tell for a list.
const LISTS: [&str; 2] = ["fixtures rows", "fixtures rows --pushed"];

fn list(command: &str, items: &[&str]) -> Driven {
    let mut app = Host::Headless.start(command);
    for item in items {
        app.run(&format!("type #new-item {item:?}\nsubmit #new-item"));
    }
    app
}

#[test]
fn names_come_from_labels_neighbours_and_messages() {
    assert_eq!(
        list(LISTS[0], &["Milk"]).outline(),
        r#"window "Rows"
  row "New item"
    textbox "New item" #new-item = "" focused
  row "Milk"
    button "Move up" #move-up-milk icon "U+F062"
    button "Remove" #remove-milk
  row "1 in all"
    button "Clear" #clear"#
    );
}

#[test]
fn a_row_keeps_its_ids_when_others_go() {
    for command in LISTS {
        let mut app = list(command, &["Tea", "Milk", "Eggs"]);

        app.run(r#"click "Remove" in "Tea""#);
        assert_eq!(app.run("click #remove-milk").messages, ["Item(0, Remove)"]);
        assert_eq!(app.run("click #remove-eggs").messages, ["Item(0, Remove)"]);
        app.run(r#"expect text "0 in all""#);
    }
}

#[test]
fn an_action_on_a_row_that_has_gone_is_refused() {
    for command in LISTS {
        let mut app = list(command, &["Milk", "Eggs"]);
        let removed = app.run(r#"click "Remove" in "Milk""#);
        let gone = removed.changes.iter().find_map(|change| {
            Some(change.to_string().strip_prefix(r#"- button "Remove" "#)?.to_owned())
        });

        assert!(
            app.refused(&format!("click {}", gone.expect("a button went")))
                .contains("#remove-eggs")
        );
        app.refused(r#"click "Remove" in "Milk""#);
    }
}

#[test]
fn ordinals_of_like_rows_are_refused_once_the_list_has_changed() {
    let mut app = list(LISTS[0], &["Milk", "Milk", "Milk"]);

    assert_eq!(app.run("click #remove-milk~2of3").messages, ["Item(1, Remove)"]);
    assert!(app.refused("click #remove-milk~2of3").contains("#remove-milk~2of2"));
    app.refused("click #remove-milk~1of3");
}

#[test]
fn an_ambiguous_name_lists_its_candidates() {
    let refusal = list(LISTS[0], &["Milk", "Eggs"]).refused(r#"click "Remove""#);
    assert!(refusal.contains("#remove-milk") && refusal.contains("#remove-eggs"), "{refusal}");
}

#[test]
fn a_disabled_control_is_refused_with_those_that_are_not() {
    let refusal = list(LISTS[0], &[]).refused("click #clear");
    assert!(refusal.contains("disabled") && refusal.contains("#new-item"), "{refusal}");
}

#[test]
fn an_action_that_changes_nothing_says_so() {
    let outcome = list(LISTS[0], &["Milk"]).run("press escape\nclick #move-up-milk");
    assert_eq!(
        outcome.to_string(),
        "done; nothing changed on the screen\n  message Item(0, MoveUp)"
    );
}

#[test]
fn a_control_carries_the_line_that_built_it() {
    let mut app = list(LISTS[0], &["Milk"]);
    assert!(app.text(Format::Classic).contains("Action: Item(0, Remove)"));

    let source = app.run("click #remove-milk").source.expect("a button has a source");
    let code = std::fs::read_to_string(e2e::workspace().join(&*source.file)).unwrap();
    assert!(code.lines().nth(source.line as usize - 1).unwrap().contains(r#"button("Remove")"#));
}
