//! What holds for the ids of any list, through any series of changes to it.

use std::collections::{BTreeMap, HashSet};

use llm_schema::{Role, Screen, Source, Target};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::read::{Ids, Reading};
use crate::tree::WidgetNode;

#[derive(Debug, Clone)]
enum Edit {
    Insert(Index, String),
    Remove(Index),
    Swap(Index, Index),
}

fn screen(windows: impl IntoIterator<Item = WidgetNode>, ids: &mut Ids) -> Screen {
    let mut reading = Reading::default();
    reading.renew(windows, ids);
    reading.screen
}

fn widget(role: Role, name: &str, line: u32, children: Vec<WidgetNode>) -> WidgetNode {
    let mut widget = WidgetNode::new(role).named(name);
    widget.children = children;
    widget.node.source = Some(Source::new("list.rs", line));
    widget
}

/// A row for each title, above a count and buttons whose names could clash with the rows' ids.
fn read(titles: &[String], is_marked: bool, ids: &mut Ids) -> Screen {
    let leaf = |role, name: &str, line| widget(role, name, line, Vec::new());
    let row = |title: &String| {
        let mut row = widget(
            Role::Row,
            "",
            1,
            vec![leaf(Role::Text, title, 2), leaf(Role::Button, "Delete", 3)],
        );
        row.place.is_item = is_marked;
        row
    };
    let footer = vec![
        leaf(Role::Text, &format!("{} left", titles.len()), 4),
        leaf(Role::Button, "Delete all", 5),
    ];
    let content = vec![
        widget(Role::Group, "", 6, titles.iter().map(row).collect()),
        widget(Role::Row, "", 7, footer),
    ];

    screen([widget(Role::Window, "List", 8, content)], ids)
}

/// The id of each button, by the text before it.
fn buttons(screen: &Screen) -> BTreeMap<String, String> {
    let pairs = screen.nodes().array_windows().filter(|[_, button]| button.role == Role::Button);
    let key =
        |text: &str| if text.ends_with(" left") { "footer".to_owned() } else { text.to_owned() };
    pairs.map(|[text, button]| (key(&text.name), button.id.clone())).collect()
}

fn edits(title: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<Edit>> {
    let edit = prop_oneof![
        3 => (any::<Index>(), title).prop_map(|(place, title)| Edit::Insert(place, title)),
        2 => any::<Index>().prop_map(Edit::Remove),
        1 => any::<(Index, Index)>().prop_map(|(a, b)| Edit::Swap(a, b)),
    ];
    prop::collection::vec(edit, 1..24)
}

fn apply(edit: Edit, titles: &mut Vec<String>) {
    let count = titles.len();
    match edit {
        Edit::Insert(place, title) => titles.insert(place.index(count + 1), title),
        _ if count == 0 => {}
        Edit::Remove(place) => drop(titles.remove(place.index(count))),
        Edit::Swap(a, b) => titles.swap(a.index(count), b.index(count)),
    }
}

#[test]
fn a_second_window_keeps_its_ids_when_the_first_one_closes() {
    let (first, second) = (iced_core::window::Id::unique(), iced_core::window::Id::unique());
    let mut ids = Ids::default();
    let mut saves = |windows: &[(&str, _)]| -> Vec<String> {
        let windows = windows.iter().map(|&(title, id)| {
            let mut window =
                widget(Role::Window, title, 1, vec![widget(Role::Button, "Save", 2, Vec::new())]);
            window.place.window = Some(id);
            window
        });
        buttons(&screen(windows, &mut ids)).into_values().collect()
    };

    assert_eq!(saves(&[("Main", first), ("Notes", second)]), ["save", "save-notes"]);
    assert_eq!(saves(&[("Notes", second)]), ["save-notes"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ids_are_unique_and_can_be_typed_whatever_the_texts(
        edits in edits(prop_oneof![select(&["Milk", "milk", "all", "Milk~1of2", "7", "🙂"]).prop_map(String::from), any::<String>()]),
        is_marked: bool,
    ) {
        let (mut titles, mut ids) = (Vec::new(), Ids::default());

        for edit in edits {
            apply(edit, &mut titles);
            let screen = read(&titles, is_marked, &mut ids);
            let mut seen = HashSet::new();

            for (index, node) in screen.nodes().iter().enumerate().filter(|(_, node)| node.role.is_control()) {
                prop_assert!(seen.insert(&node.id), "{} twice", node.id);
                prop_assert_eq!(format!("#{}", node.id).parse::<Target>()?.resolve(&screen), Ok(index));
            }
        }
    }

    #[test]
    fn a_row_keeps_its_id_and_never_takes_that_of_another(
        edits in edits(prop_oneof!["[b-z]{1,6}( [b-z]{2})?", "[1-9][0-9]{0,3}", "A long title that only differs at its end: [a-z]{3}"]),
        is_marked: bool,
    ) {
        let (mut titles, mut ids) = (Vec::new(), Ids::default());
        let mut before = buttons(&read(&titles, is_marked, &mut ids));

        for edit in edits {
            if matches!(&edit, Edit::Insert(_, title) if titles.contains(title)) {
                continue;
            }
            apply(edit, &mut titles);
            let after = buttons(&read(&titles, is_marked, &mut ids));

            for (title, id) in &after {
                prop_assert_eq!(before.get(title).unwrap_or(id), id, "the id of {}", title);
                prop_assert!(before.iter().all(|(other, old)| other == title || old != id), "{} was taken over", id);
            }
            before = after;
        }
    }
}

#[test]
fn a_time_is_the_id_of_one_of_several_choices_and_not_of_a_button_that_shows_it() {
    let button = |name, line| widget(Role::Button, name, line, Vec::new());
    let buttons = vec![button("09:00", 1), button("10:00", 1), button("2031-05-06", 2)];
    let screen = screen([widget(Role::Window, "Slots", 3, buttons)], &mut Ids::default());

    assert_eq!([1, 2, 3].map(|index| &screen[index].id), ["09-00", "10-00", "button"]);
}

#[test]
fn a_pick_list_keeps_its_id_while_its_menu_shows_a_namesake() {
    let leaf = |role, name| widget(role, name, 1, Vec::new());
    let options = vec![leaf(Role::Option, "Week"), leaf(Role::Option, "Range")];
    let open = vec![leaf(Role::Select, "Range"), widget(Role::Menu, "", 1, options)];
    let screen = screen([widget(Role::Window, "Report", 2, open)], &mut Ids::default());

    assert_eq!([1, 3, 4].map(|index| &screen[index].id), ["range", "week", "range-option"]);
}
