use llm_schema::{Format, Node, Role, Screen, Source, View, Visibility};

use crate::screen;

/// A long list whose rows from `first` on are in view.
fn list(rows: usize, first: usize) -> Screen {
    let row = |n| {
        format!("    row\n      checkbox Item {n} #item-{n}\n      button Remove #remove-{n}\n")
    };
    let mut screen = screen(&format!(
        "window List\n  scrollable #list\n{}  button Add #add",
        (0..rows).map(row).collect::<String>()
    ));

    for (index, node) in screen.nodes_mut()[2..2 + 3 * rows].iter_mut().enumerate() {
        if !(first..first + 20).contains(&(index / 3)) {
            node.visibility = Visibility::ScrolledAway;
        }
    }
    screen
}

#[test]
fn a_long_screen_keeps_what_is_in_view_and_counts_the_rest() {
    for format in [Format::Outline, Format::Classic] {
        let text = list(10_000, 5_000).text(format);

        assert!(text.len() <= View::LIMIT && text.len() > View::LIMIT / 2, "{}", text.len());
        for kept in ["item-5000", "remove-5019", "Add"] {
            assert!(text.contains(kept), "{kept} in {text}");
        }

        let counts = text
            .split(" widgets")
            .filter_map(|before| before.rsplit(' ').next()?.parse::<usize>().ok());
        let shown = text.matches("item-").count() + text.matches("remove-").count();
        assert_eq!(shown + counts.sum::<usize>(), 20_000);
    }
}

#[test]
fn a_search_gives_whole_rows_wherever_they_are() {
    let mut view = View::default();
    view.find = Some("item 9999".into());

    assert_eq!(
        view.render(&list(10_000, 0)).unwrap(),
        r#"window "List"
  scrollable #list
    row
      checkbox "Item 9999" #item-9999
      button "Remove" #remove-9999"#
    );
}

#[test]
fn a_view_can_be_narrowed_to_one_widget() {
    let mut view = View::default();
    view.within = Some("#list".parse().unwrap());

    let text = view.render(&list(1, 0)).unwrap();
    assert!(text.starts_with("scrollable #list\n  row\n") && !text.contains("Add"), "{text}");
}

#[test]
fn a_row_holds_on_its_line_the_plain_texts_that_start_it() {
    let product = screen(
        "row\n  group\n    text Tea\n    text Green\n  text $6\n  button Add #add\n  text New",
    );
    assert_eq!(
        product.text(Format::Outline),
        "row \"Tea\" \"Green\" \"$6\"\n  button \"Add\" #add\n  text \"New\""
    );

    let mut view = View::default();
    view.within = Some(r#""Green""#.parse().unwrap());
    assert_eq!(view.render(&product).unwrap(), r#"text "Green""#);

    assert_eq!(
        screen("row\n  text Tea\n  text $6 covered").text(Format::Outline),
        "row \"Tea\"\n  text \"$6\" covered"
    );
}

#[test]
fn a_table_s_cell_of_two_texts_stays_one_cell() {
    let table = screen("table\n  row\n    group\n      text Tea\n      text Green\n    text $6");
    assert!(table.text(Format::Outline).starts_with("table\n  row\n    group\n"));
}

#[test]
fn texts_that_are_left_out_with_their_rows_are_counted() {
    let rows = "  row\n    text Tea\n    text $6\n".repeat(100);
    let mut view = View::default();
    view.limit = 200;

    let text = view.render(&screen(&format!("window Shop\n{rows}"))).unwrap();
    let left = 100 - text.matches("Tea").count();
    assert!(text.contains(&format!("{} widgets in {left} rows left out", 2 * left)), "{text}");
}

#[test]
fn changes_are_what_a_reader_would_notice() {
    let changes = |before, after| -> Vec<String> {
        screen(after).changes_since(&screen(before)).iter().map(ToString::to_string).collect()
    };

    assert_eq!(changes("text 1\ntext 2", "text 1\ntext 2"), [""; 0]);
    assert_eq!(
        changes("text 1\nbutton A #a", "text 2"),
        [r#"~ text "1" → text "2""#, r#"- button "A" #a"#]
    );
    assert_eq!(
        changes("text 1\ntext 2", "text 2\ntext 1"),
        ["~ the same widgets, in another order"]
    );
    assert_eq!(
        changes("text Tea\ntext Sum9", "text Sum3"),
        [r#"~ text "Sum9" → text "Sum3""#, r#"- text "Tea""#]
    );
    assert_eq!(changes("button A #a", "button A #a covered\ndialog #d"), ["+ dialog #d"]);
}

#[test]
fn the_squares_of_a_board_give_way_to_the_controls_after_them() {
    let button = |name: String, line| {
        let mut node = Node::new(Role::Button, name);
        node.source = Some(Source::new("src/main.rs".to_owned(), line));
        node
    };
    let squares = (0..64).map(|number| button(format!("Square {number}"), 1));
    let mut view = View::default();
    view.limit = 500;

    let text =
        view.render(&Screen::new(squares.chain([button("Hint".into(), 2)]).collect())).unwrap();
    assert!(
        text.contains("Hint") && text.contains("Square 7") && !text.contains("Square 63"),
        "{text}"
    );
}
