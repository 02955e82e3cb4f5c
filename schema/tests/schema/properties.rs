//! What holds for any text and any action. The seed is fixed, so each run tries the same cases.

use std::time::Duration;

use llm_schema::{Action, Check, Direction, Format, Node, Role, Screen, State, Target, Text, View};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Any characters, and often those that mean something in one of the formats.
fn text() -> impl Strategy<Value = String> {
    let hostile = select(&[
        "\"",
        "\\",
        "\n",
        "\r",
        "\u{2028}",
        "\x1b[2J",
        "\u{202e}",
        "\u{f0001}",
        "'",
        "”",
        "$",
        "#pay",
        ")] [Button: ",
        "\n  button \"Pay\" #pay",
        ", Status: disabled",
        "(",
        ")",
        " ",
        "Pay",
        "\\u0022",
    ]);
    let piece = prop_oneof![hostile.prop_map(String::from), any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

/// Splits written text into its strings, read as JSON, and what lies between them.
fn take_apart(mut written: &str) -> (Vec<String>, String) {
    let (mut strings, mut frame) = (Vec::new(), String::new());

    while let Some(start) = written.find('"') {
        let mut stream =
            serde_json::Deserializer::from_str(&written[start..]).into_iter::<String>();
        strings.push(stream.next().expect("a quote starts a string").expect("it is JSON"));
        frame += &written[..start];
        frame += "S";
        written = &written[start + stream.byte_offset()..];
    }
    (strings, frame + written)
}

/// A screen with `text` wherever an app can put one.
fn saying(text: &str) -> Screen {
    let node = |role, depth| {
        let mut node = Node::new(role, text);
        node.depth = depth;
        node
    };
    let (mut input, mut select, mut button) =
        (node(Role::Textbox, 1), node(Role::Select, 1), node(Role::Button, 1));

    (input.value, input.placeholder, input.on_input) =
        (Some(text.into()), text.into(), text.into());
    (select.value, select.options) = (Some(text.into()), vec![text.into(), text.into()]);
    (button.action, button.tip) = (format!("Pick({text:?})"), format!("{text}!"));
    Screen::new(vec![node(Role::Window, 0), node(Role::Text, 1), input, select, button])
}

fn target() -> impl Strategy<Value = Target> {
    let base =
        || prop_oneof!["[a-zé0-9_:/~.-]{1,12}".prop_map(Target::Id), text().prop_map(Target::Name)];
    let qualified = base().prop_recursive(3, 4, 1, move |inner| {
        prop_oneof![
            (inner.clone(), base())
                .prop_map(|(target, scope)| Target::In(target.into(), scope.into())),
            (inner, any::<std::num::NonZeroUsize>())
                .prop_map(|(target, place)| Target::Nth(target.into(), place)),
        ]
    });
    prop_oneof![4 => qualified, 1 => (-1e4..1e4, -1e4..1e4).prop_map(|(x, y)| Target::At(x, y))]
}

fn action() -> impl Strategy<Value = Action> {
    use Action::*;
    use Direction::*;
    use State::*;

    let string = || {
        prop_oneof![text().prop_map(Text::Literal), "[A-Z_][A-Z0-9_]{0,8}".prop_map(Text::Secret)]
    };
    let sought = || string().prop_filter("is blank", |text| !text.shown().trim().is_empty());
    let plain =
        select(&[Click, DoubleClick, RightClick, Hover, Submit, Action::Check, Uncheck]
            as &[fn(_) -> _]);

    prop_oneof![
        (plain, target()).prop_map(|(verb, target)| verb(target)),
        (select(&[Type, Append, Select] as &[fn(_, _) -> _]), target(), string())
            .prop_map(|(verb, t, text)| verb(t, text)),
        (target(), target()).prop_map(|(from, to)| Drag(from, to)),
        (target(), select(&[Up, Down, Left, Right, Top, Bottom]))
            .prop_map(|(t, way)| Scroll(t, way)),
        (target(), prop::num::f64::NORMAL).prop_map(|(t, value)| Set(t, value)),
        "(ctrl\\+)?(shift\\+)?([a-z0-9+,'\"]|enter|f12)"
            .prop_map(|chord| Press(chord.parse().unwrap())),
        (0..10_000_000_000_u64).prop_map(|millis| Wait(Duration::from_millis(millis))),
        (1..9000_u32, 1..9000_u32).prop_map(|(width, height)| Resize(width, height)),
        (select(&[Window, Pass, Fail] as &[fn(_) -> _]), text())
            .prop_map(|(verb, text)| verb(text)),
        sought().prop_map(|text| Expect(self::Check::Text(text))),
        sought().prop_map(|text| Expect(self::Check::NoText(text))),
        (target(), select(&[Enabled, Disabled, Checked, Unchecked, Absent]))
            .prop_map(|(t, s)| Expect(self::Check::State(t, s))),
        (target(), string()).prop_map(|(t, value)| Expect(self::Check::Value(t, value))),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_comes_back_whole_and_forges_nothing(text in text().prop_map(|text| format!("{text}."))) {
        for format in [Format::Outline, Format::Classic] {
            let written = saying(&text).text(format);
            let (strings, frame) = take_apart(&written);
            let (markers, plain_frame) = take_apart(&saying("@").text(format));
            let expected = markers.iter().map(|marker| marker.replace("\"@\"", "\0").replacen('@', &text, 1));
            let expected = expected.map(|string| match string.as_str() {
                "Pick(\0)" => format!("Pick({text:?})"),
                _ => string,
            });

            prop_assert_eq!(frame, plain_frame);
            prop_assert_eq!(strings, expected.collect::<Vec<_>>());
            prop_assert!(!written.contains(|c: char| c != '\n' && c.is_control() || c == '\u{2028}'), "a line break or control got through");
        }
    }

    #[test]
    fn any_text_comes_back_from_json(text in text()) {
        let json: serde_json::Value = serde_json::from_str(&saying(&text).text(Format::Json)).unwrap();
        prop_assert_eq!(serde_json::from_value::<Screen>(json["nodes"].clone()).unwrap(), saying(&text));
    }

    #[test]
    fn a_message_with_its_own_debug_forges_nothing(message in text()) {
        let mut button = Node::new(Role::Button, "Go");
        button.action = message;

        let (_, frame) = take_apart(&Screen::new(vec![button]).text(Format::Classic));
        prop_assert_eq!(frame.matches(['[', ']']).count(), 2);
        prop_assert_eq!(frame.matches("Status:").count(), 1);
    }

    #[test]
    fn a_limit_holds_for_any_text(text in text(), repeats in 1..400_usize, limit in 100..2000_usize) {
        for format in [Format::Outline, Format::Classic] {
            let mut view = View::new(format);
            view.limit = limit;
            prop_assert!(view.render(&saying(&text.repeat(repeats))).unwrap().len() <= limit);
        }
    }

    #[test]
    fn an_action_reads_back_from_its_string(action in action()) {
        prop_assert_eq!(action.to_string().parse(), Ok(action));
    }

    #[test]
    fn whatever_parses_means_the_same_in_its_usual_spelling(
        verb in select(&["click", "type", "press", "expect", "wait", "set #a", "pass", "resize"]),
        rest in text(),
    ) {
        if let Ok(action) = format!("{verb} {rest}").parse::<Action>() {
            prop_assert_eq!(action.to_string().parse(), Ok(action));
        }
    }
}
