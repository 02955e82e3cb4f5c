use super::*;

/// A screen of rows such as `Milk; 2 l; [Remove #remove-milk Remove(0)]`, whose cells are texts,
/// and buttons with a name, an id and a message. One that starts with `card:` is a column.
fn screen(rows: &[&str]) -> Screen {
    let cell = |cell: &str| {
        let mut node = Node::new(Role::Text, cell);
        if let Some((name, rest)) = cell.trim_matches(['[', ']']).split_once(" #") {
            let (id, message) = rest.split_once(' ').unwrap();
            node = Node::new(Role::Button, name);
            (node.id, node.action) = (id.into(), message.into());
        }
        node.depth = 1;
        node
    };
    let nodes = rows.iter().flat_map(|row| {
        let (role, cells) =
            row.strip_prefix("card: ").map_or((Role::Row, *row), |cells| (Role::Group, cells));
        [Node::new(role, "")].into_iter().chain(cells.split("; ").map(cell))
    });
    Screen::new(nodes.collect())
}

/// The id of the control that a step on `id`, recorded on the rows `before`, is taken on `after`.
fn retraced(id: &str, before: &[&str], after: &[&str]) -> Option<String> {
    let (before, after, target) = (screen(before), screen(after), Target::Id(id.into()));
    let written = Locator::at(&before, target.resolve(&before).unwrap()).to_string();
    let locator: Locator = written.parse().unwrap();

    let same = target.resolve(&after).ok().filter(|&index| locator.matches(&after, index));
    same.or_else(|| locator.find(&after, &target)).map(|index| after[index].id.clone())
}

#[test]
fn a_renamed_control_is_known_by_its_message() {
    let pay = |after| retraced("pay", &["Total 5; [Pay #pay Checkout]"], after);

    assert_eq!(pay(&["[Back #back Back]", "Sum; [Buy #buy Checkout]"]).unwrap(), "buy");
    assert_eq!(pay(&["Total 6; [Buy #buy Checkout]"]).unwrap(), "buy");
    assert_eq!(pay(&["Total 5; [Buy #buy Other]"]), None);
    assert_eq!(pay(&["[Buy #buy Checkout]", "[Go #go Checkout]"]), None);
}

#[test]
fn the_control_of_a_row_that_has_gone_is_not_found_in_the_next_row() {
    let remove = |after| retraced("remove", &["Milk; [Remove #remove Remove(0)]"], after);

    assert_eq!(remove(&["Milk; [Delete #delete Remove(0)]"]).unwrap(), "delete");
    assert_eq!(remove(&["Eggs; [Remove #remove Remove(0)]"]), None);
}

#[test]
fn a_step_follows_its_date_version_or_size_and_takes_no_other() {
    let figures = [
        ["2026-03-01", "2026-03-08", "2026-03-15"],
        ["1 March 2026", "1 April 2026", "1 May 2026"],
        ["2026-03-01 02:00", "2026-03-08 02:00", "2026-03-15 02:00"],
        ["v1.2", "v1.3", "v1.4"],
        ["5 MB", "50 MB", "500 MB"],
    ];
    for layout in [
        "Backup F; [Get #ID Get(N)]",
        "Backup; F; [Get #ID Get(N)]",
        "F; [Get #ID Get(N)]",
        "[Get F #ID Get(N)]",
        "card: Backup F; [Get #ID Get(N)]",
    ] {
        for [first, wanted, other] in figures {
            let list = |figures: &[&str]| -> Vec<String> {
                let row = |(place, figure): (usize, &&str)| {
                    let id = if figures.len() > 1 {
                        format!("get~{}of2", place + 1)
                    } else {
                        "get".into()
                    };
                    layout.replace('F', figure).replace("ID", &id).replace('N', &place.to_string())
                };
                figures.iter().enumerate().map(row).collect()
            };
            let on = |figures: &[&str]| {
                let lists = [list(&[first, wanted]), list(figures)];
                let [before, after] =
                    lists.each_ref().map(|rows| Vec::from_iter(rows.iter().map(String::as_str)));
                retraced("get~2of2", &before, &after)
            };

            let found = [on(&[first]), on(&[first, other]), on(&[wanted, other]), on(&[wanted])];
            let expected = [None, None, Some("get~1of2"), Some("get")];
            assert_eq!(found.each_ref().map(Option::as_deref), expected, "{layout} with {wanted}");
        }
    }
}

#[test]
fn a_row_stays_the_same_when_the_clock_or_its_size_moves_on() {
    let open = |before: &str, after: &str| {
        retraced("open", &[&format!("{before}; [Open #open Open(0)]")], &[after])
    };

    assert!(open("Note of 2026-03-01", "Note of 2026-03-02; [Open #open Open(0)]").is_some());
    assert!(open("a.txt 3 KB", "a.txt 4 KB; [Open #open Open(0)]").is_some());
    assert!(open("Saved 10:42", "Saved 11:05; [Show #show Open(0)]").is_some());
    assert!(
        open("/tmp/llm-driver-a1/home/x", "/var/llm-driver-b2/home/x; [Show #show Open(0)]")
            .is_some()
    );

    let notes = |first, second| {
        [
            format!("Note {first}; [Open #open~1of2 Open(0)]"),
            format!("Note {second}; [Open #open~2of2 Open(1)]"),
        ]
    };
    let (before, after) = (notes("10:42:01", "10:42:02"), notes("11:05:30", "11:05:31"));
    let found = retraced("open~2of2", &[&before[0], &before[1]], &[&after[0], &after[1]]);
    assert_eq!(found.unwrap(), "open~2of2");
}

#[test]
fn the_slot_that_moves_up_is_not_the_one_that_has_gone() {
    let slots = ["Slot 10:30; [Book #book~1of2 Book(0)]", "Slot 11:00; [Book #book~2of2 Book(1)]"];
    assert_eq!(retraced("book~1of2", &slots, &["Slot 11:00; [Book #book Book(0)]"]), None);
}

#[test]
fn another_option_is_no_renamed_one() {
    let sizes = ["Size; [S #s Pick(0)]; [M #m Pick(1)]; [L #l Pick(2)]"];

    assert_eq!(retraced("s", &sizes, &["Size; [M #m Pick(0)]; [L #l Pick(1)]"]), None);
    assert_eq!(retraced("m", &sizes, &["Size; [M #size-m Pick(0)]"]).unwrap(), "size-m");
    assert_eq!(retraced("buy-10", &["[Buy 10 #buy-10 Buy]"], &["[Buy 50 #buy-50 Buy]"]), None);
}

#[test]
fn an_aim_with_no_row_goes_by_the_words_of_its_id() {
    let locator: Locator = r#"button "Call" sends "Call(0)""#.parse().unwrap();
    let find = |id: &str, card| locator.find(&screen(&[card]), &Target::Id(id.into()));

    assert_eq!(find("call-ann", "card: Ann; [Call #call Call(0)]"), Some(2));
    assert_eq!(find("call-ann", "card: Bob; [Call #call Call(0)]"), None);
    assert_eq!(find("call~1of2", "card: Bob; [Call #call Call(0)]"), None);
}

#[test]
fn a_model_may_pick_a_reworded_control_but_none_with_other_figures() {
    let locator = Locator::at(&screen(&["Invoice 12; [Pay #pay Pay(0)]"]), 2);
    let admits = |row| locator.admits(&screen(&[row]), 2);

    assert!(admits("Bill 12; [Settle #settle Settle(0)]"));
    assert!(!admits("Invoice 13; [Pay #pay Pay(0)]"));
}

#[test]
fn a_control_that_was_recorded_under_its_alias_is_the_same() {
    let recorded: Locator = r#"button "Work 3" sends "Open(0)""#.parse().unwrap();
    let mut screen = screen(&["[Work #work Open(0)]"]);
    assert!(!recorded.matches(&screen, 1));

    screen.nodes_mut()[1].alias = "Work 3".into();
    assert!(recorded.matches(&screen, 1));
}
