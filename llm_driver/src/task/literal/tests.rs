use super::*;

fn steps(goal: &str) -> Vec<String> {
    let literal =
        Literal::parse(goal, &Budget::UNLIMITED).unwrap_or_else(|error| panic!("{goal}: {error}"));
    literal.steps.iter().map(|step| step.action.to_string()).collect()
}

/// What the first step of `goal` comes to on a screen of these widgets.
fn settled(goal: &str, widgets: &[(Role, &str)]) -> Result<String, String> {
    let screen = Screen::new(widgets.iter().map(|&(role, name)| Node::new(role, name)).collect());
    let literal = Literal::parse(goal, &Budget::UNLIMITED).unwrap();
    let action = literal.settle(literal.steps[0].clone(), &screen);
    action.map(|action| action.to_string()).map_err(|refusal| refusal.reason)
}

#[test]
fn steps_may_be_joined_in_any_usual_way() {
    for goal in [
        "click Add twice, type 'cinq' into Info, expect 2",
        "Click the Add button 2 times and then enter cinq in the Info field; expect to see 2.",
        "1. click on Add two times\r\n2. fill in Info with “cinq”\r\n\r\n- verify that 2 is shown",
        r#"click "Add",click "Add" then type "Info" "cinq". Finally, expect text "2""#,
    ] {
        let add = r#"click "Add""#;
        assert_eq!(
            steps(goal),
            [add, add, r#"type "Info" "cinq""#, r#"expect text "2""#],
            "{goal}"
        );
    }
}

#[test]
fn each_phrase_spells_out_one_action() {
    for (goal, action) in [
        ("double click Notes", r#"double-click "Notes""#),
        ("click On", r#"click "On""#),
        ("click Remove in the Milk row", r#"click "Remove" in "Milk""#),
        ("click at 40,80", "click at 40,80"),
        ("press Save", r#"click "Save""#),
        ("hit the Enter key", "press enter"),
        ("press ctrl+,", "press ctrl+,"),
        ("type 'it's one, and two' into #note", r#"type #note "it's one, and two""#),
        (r"type 'C:\Users' into Path", r#"type "Path" "C:\\Users""#),
        ("type $PASSWORD into Password", r#"type "Password" $PASSWORD"#),
        ("type $5 into Price", r#"type "Price" "$5""#),
        ("clear Info", r#"type "Info" """#),
        ("untick the Milk checkbox", r#"uncheck "Milk""#),
        ("select Market in Shop", r#"select "Shop" "Market""#),
        ("scroll the Items list down", r#"scroll "Items" down"#),
        ("wait for 3 seconds", "wait 3s"),
        ("expect -1,000.5.", r#"expect text "-1,000.5""#),
        ("expect no Error", r#"expect no text "Error""#),
        ("expect the Pay button to be disabled", r#"expect "Pay" disabled"#),
        ("check that Info is 'x'", r#"expect "Info" = "x""#),
        ("expect Milk gone", r#"expect "Milk" absent"#),
    ] {
        assert_eq!(steps(goal), [action]);
    }
}

#[test]
fn a_later_step_may_lean_on_what_was_typed() {
    assert_eq!(
        steps("type cinq into Info and submit, expect cinq")[1..],
        [r#"submit "Info""#, r#"expect text "cinq""#]
    );
}

#[test]
fn a_goal_with_any_part_that_needs_thought_is_not_literal() {
    for goal in [
        "",
        "make sure that the counter works",
        "click Add, then find a bug",
        "click Add until it shows 5",
        "click the button that adds one",
        "click Add 0 times",
        "click Add 99999999 times",
        "type a long name into Info",
        "type 'open into Info",
        "expect the total to rise",
        "expect success",
        "expect no errors",
        "expect 3 rows",
        "expect Done twice",
        "expect ''",
        "expect the dialog gone",
        "expect Pay not disabled",
        "fail to sign in",
        "submit",
    ] {
        assert!(Literal::parse(goal, &Budget::UNLIMITED).is_err(), "{goal}");
    }
}

#[test]
fn a_label_on_the_screen_keeps_the_words_that_look_like_grammar() {
    let buttons = ["Add", "Add field", "Open in browser"].map(|name| (Role::Button, name));
    assert_eq!(settled("click Add field", &buttons).unwrap(), r#"click "Add field""#);
    assert_eq!(settled("click Add button", &buttons).unwrap(), r#"click "Add""#);
    assert_eq!(settled("click Open in browser", &buttons).unwrap(), r#"click "Open in browser""#);
}

#[test]
fn words_with_two_meanings_on_the_screen_are_refused() {
    let buttons = ["Save", "Save and close", "Delete"].map(|name| (Role::Button, name));
    assert!(settled("click Save and close", &buttons).unwrap_err().contains("in quotes"));
    assert!(settled("press Delete", &buttons).unwrap_err().contains("both a key and a button"));
    assert_eq!(settled("press the Delete key", &buttons).unwrap(), "press delete");
}

#[test]
fn a_check_on_something_that_is_no_control_is_refused_instead_of_failed() {
    assert!(settled("expect the total to be 2", &[(Role::Text, "2")]).is_err());
    assert!(settled("expect Total to be 2", &[(Role::Text, "Total:"), (Role::Text, "2")]).is_err());
}

#[test]
fn set_suits_the_control_that_it_finds() {
    let set = |role| settled("set Code to 007", &[(role, "Code")]).unwrap();
    assert_eq!(set(Role::Textbox), r#"type "Code" "007""#);
    assert_eq!(set(Role::Select), r#"select "Code" "007""#);
    assert_eq!(set(Role::Slider), r#"set "Code" 7"#);
}
