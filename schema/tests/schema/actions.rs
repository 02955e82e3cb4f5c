use llm_schema::{Action, Node, Role, Screen};

use crate::screen;

fn respelled(text: &str) -> String {
    text.parse::<Action>().unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

#[test]
fn each_form_reads_back_as_it_was_written() {
    for text in [
        "click #pay",
        r#"double-click "Remove" in "Milk" nth 2"#,
        "right-click at 10,20.5",
        r#"hover "Help" in #dialog"#,
        "drag #a to at 1,2",
        "scroll #list bottom",
        r#"type #name "a \"b\"\n""#,
        "append #key $API_KEY",
        "submit #name",
        "press ctrl+shift+s",
        "press ctrl++",
        "check #milk",
        "uncheck #milk",
        r#"select #shop "Corner""#,
        "set #budget -0.5",
        "wait 1500ms",
        "wait 1h",
        "resize 400x300",
        r#"window "Settings""#,
        "close",
        r#"respond "GET https://a.org/b?c=*" 200 "[]""#,
        r#"respond "* *" 404 file "a.json" drop"#,
        r#"respond "PUT http://localhost:8080/*" timeout"#,
        "offline",
        r#"expect no request "POST */items""#,
        r#"expect text $PIN in request "POST *""#,
        r#"expect text "5""#,
        r#"expect no text "Error""#,
        "expect #pay absent",
        r#"expect "Name" = """#,
        r#"pass "it works""#,
        r#"fail "it does not""#,
        "END",
    ] {
        assert_eq!(respelled(text), text);
    }
}

#[test]
fn spellings_that_people_use_are_understood() {
    for (typed, usual) in [
        ("  Click  'Pay' ", r#"click "Pay""#),
        ("type “Name” ‘Zoë’", r#"type "Name" "Zoë""#),
        (r#"type #a "\ud83d\ude00""#, r#"type #a "😀""#),
        ("press Shift+Control+Return", "press ctrl+shift+enter"),
        ("respond 'get HTTPS://A.org:443?q' 204", r#"respond "GET https://a.org/?q" 204 """#),
        ("wait 1.5 s", "wait 1500ms"),
        ("expect #budget = 40", r#"expect #budget = "40""#),
    ] {
        assert_eq!(respelled(typed), usual);
    }
}

#[test]
fn a_mistake_is_told_with_the_form_that_was_probably_meant() {
    for (typed, cause, choice) in [
        ("clik #pay", "no action", "click #id"),
        ("click Pay", "a name in quotes", "\"Pay\""),
        ("type #name \"open", "closing", "type #id \"text\""),
        ("click #a #b", "nothing more", "click #id"),
        ("wait 3", "unit", "wait 3s"),
        ("press entr", "no key", "enter"),
        ("click \"A\" nth 0", "from 1 up", "click #id"),
        ("expect text \" \"", "blank", "expect text \"…\""),
    ] {
        let refusal = typed.parse::<Action>().expect_err(typed);
        assert!(refusal.reason.contains(cause), "{typed}: {refusal}");
        assert_eq!(refusal.choices[0], choice, "{typed}");
    }
}

#[test]
fn classic_actions_become_ordinary_ones() {
    let mut input = Node::new(Role::Textbox, "Info");
    (input.id, input.on_input, input.on_submit) =
        ("info".into(), "Updates it".into(), "Sends it.".into());
    let buttons = screen("button Up #up !IncrementPressed\nbutton Done #done !Close");
    let screen = Screen::new([buttons.nodes(), &[input]].concat());

    for (classic, usual) in [
        ("IncrementPressed", "click #up"),
        ("Updates it: Hello: you", r#"type #info "Hello: you""#),
        ("Updates it: $5", r#"type #info "$5""#),
        ("Sends it.", "submit #info"),
        ("Close", "click #done"),
        ("close", "close"),
    ] {
        assert_eq!(Action::interpret(classic, &screen).unwrap().to_string(), usual);
    }
    assert_eq!(Action::interpret("IncrementPresed", &screen).unwrap_err().choices[0], "click #up");
}
