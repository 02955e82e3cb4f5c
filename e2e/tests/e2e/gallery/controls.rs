//! Operating the widgets that hold a value.

use e2e::{Driven, Host, on_both_hosts};

on_both_hosts!(
    a_button_is_refused_until_the_app_enables_it,
    an_input_is_typed_into_unless_it_is_disabled,
    an_editor_takes_several_lines,
    a_checkbox_is_clicked_only_if_it_must_change,
    a_toggler_is_refused_until_the_app_enables_it,
    a_radio_is_unchecked_only_by_another,
    a_slider_reaches_both_ends,
    a_slider_says_when_it_lands_on_the_nearest_step,
    a_slider_of_floats_reads_as_it_was_set,
    a_slider_refuses_what_lies_outside_its_range,
    a_pick_list_selects_only_what_it_offers,
    an_open_pick_list_shows_options_that_can_be_clicked,
    a_long_menu_is_scrolled_to_the_option,
    a_combo_box_lists_what_matches_the_typed_text,
    a_combo_box_selects_whatever_was_typed_before,
    a_combo_box_tells_typed_text_from_its_placeholder,
    a_progress_bar_is_read_but_not_set,
);

/// The names of the options of the open menu.
fn listed(app: &mut Driven) -> Vec<String> {
    let screen = app.look().expect("the screen can be read").screen;
    let options = screen.nodes().iter().filter(|node| node.role == llm_schema::Role::Option);
    options.map(|option| option.name.clone()).collect()
}

#[track_caller]
fn assert_refused(app: &mut Driven, action: &str, reason: &str) {
    let refusal = app.refused(action);
    assert!(refusal.contains(reason), "`{action}` was refused with: {refusal}");
}

fn a_button_is_refused_until_the_app_enables_it(host: Host) {
    let mut app = host.start("gallery button");
    assert_refused(&mut app, "click #empty", "until the app enables it");

    assert_eq!(app.run(r#"click "Add a dozen""#).messages, ["Page(Add(12))"]);
    assert_eq!(app.run("click #empty").messages, ["Page(Empty)"]);
}

fn an_input_is_typed_into_unless_it_is_disabled(host: Host) {
    let mut app = host.start("gallery text_input");
    app.run(
        r#"type #user "Ada"
           append #user " L."
           expect #user = "Ada L.""#,
    );

    assert_eq!(app.run("submit #password").messages, ["Page(Submit)"]);
    assert_refused(&mut app, r#"type #server "x""#, "until the app enables it");
}

fn an_editor_takes_several_lines(host: Host) {
    let mut app = host.start("gallery text_editor");
    app.run(
        r#"type #notes "Milk\nEggs"
           press up
           append #notes "\nTea"
           expect #notes = "Milk\nEggs\nTea"
           expect text "Lines: 3"
           type #notes "Rice"
           expect #notes = "Rice"
           type #notes ""
           expect #notes = """#,
    );

    assert_refused(&mut app, r#"type #licence "Mine""#, "until the app enables it");
}

fn a_checkbox_is_clicked_only_if_it_must_change(host: Host) {
    let mut app = host.start("gallery checkbox");
    assert_eq!(app.run("check #milk").messages, ["Page(Milk(true))"]);

    let again = app.run("check #milk");
    assert!(again.messages.is_empty());
    assert_eq!(e2e::texts(&again.notes), ["#milk was checked already"]);

    assert_eq!(app.run("uncheck #milk").messages, ["Page(Milk(false))"]);
    assert_eq!(app.run("click #eggs").messages, ["Page(Eggs(true))"]);
    assert_refused(&mut app, "uncheck #bread", "until the app enables it");
}

fn a_toggler_is_refused_until_the_app_enables_it(host: Host) {
    let mut app = host.start("gallery toggler");
    assert_refused(&mut app, "check #hotspot", "until the app enables it");

    app.run("check #wi-fi\ncheck #hotspot\nexpect #hotspot checked");
}

fn a_radio_is_unchecked_only_by_another(host: Host) {
    let mut app = host.start("gallery radio");
    assert_refused(&mut app, "uncheck #medium", "by checking another radio");

    assert_eq!(app.run("check #large").messages, ["Page(Large)"]);
    app.run("expect #large checked\nexpect #medium unchecked");
}

fn a_slider_reaches_both_ends(host: Host) {
    let mut app = host.start("gallery slider");

    for (slider, min, max) in [("#volume", 0, 100), ("#balance", -1, 1), ("#bass", -12, 12)] {
        for end in [max, min] {
            app.run(&format!("set {slider} {end}\nexpect {slider} = \"{end}\""));
        }
    }
}

fn a_slider_says_when_it_lands_on_the_nearest_step(host: Host) {
    let mut app = host.start("gallery slider");
    let set = app.run("set #volume 42");

    assert_eq!(set.messages, ["Page(Volume(40))", "Page(Released)"]);
    assert!(set.notes[0].text.contains("#volume = 40 (0..100)"), "{set}");
    assert_eq!(app.run("set #bass 7").messages, ["Page(Bass(7))"]);
}

fn a_slider_of_floats_reads_as_it_was_set(host: Host) {
    let mut app = host.start("gallery slider");

    for value in (-9..=9).map(|tenths| f64::from(tenths) / 10.0) {
        let set = app.run(&format!("set #balance {value}"));
        assert!(set.notes.is_empty(), "{set}");
        app.run(&format!("expect #balance = \"{value}\""));
    }
}

fn a_slider_refuses_what_lies_outside_its_range(host: Host) {
    let mut app = host.start("gallery slider");

    assert_refused(&mut app, "set #volume 101", "(0..100)");
    assert_refused(&mut app, "check #volume", "cannot be checked");
    assert_refused(&mut app, r#"type #volume "5""#, "takes no text");
}

fn a_pick_list_selects_only_what_it_offers(host: Host) {
    let mut app = host.start("gallery pick_list");
    assert_refused(&mut app, r#"select #shop "Markt""#, r#""Market""#);

    assert_eq!(app.run(r#"select #shop "market""#).messages, [r#"Page(Shop("Market"))"#]);
    app.run(r#"expect #shop = "Market""#);
    assert!(listed(&mut app).is_empty());
}

fn an_open_pick_list_shows_options_that_can_be_clicked(host: Host) {
    let mut app = host.start("gallery pick_list");
    app.run("click #shop");

    assert_eq!(listed(&mut app), ["Corner", "Market", "Online"]);
    assert_eq!(app.run(r#"click "Online""#).messages, [r#"Page(Shop("Online"))"#]);
}

fn a_long_menu_is_scrolled_to_the_option(host: Host) {
    let mut app = host.start("gallery pick_list");

    for floor in [60, 31, 1] {
        let selected = app.run(&format!("select #floor \"{floor}\""));
        assert_eq!(selected.messages, [format!("Page(Floor({floor}))")]);
    }
}

fn a_combo_box_lists_what_matches_the_typed_text(host: Host) {
    let mut app = host.start("gallery combo_box");
    assert!(listed(&mut app).is_empty());

    app.run(r#"type #city "NEW""#);
    assert_eq!(listed(&mut app), ["New Delhi", "New York"]);
    assert!(app.outline().contains(" focused expanded"), "{}", app.outline());
    assert_eq!(app.run(r#"click "New York""#).messages, [r#"Page("New York")"#]);

    app.run(r#"type #city "paulo, sã""#);
    assert_eq!(listed(&mut app), ["São Paulo"]);
    assert_eq!(app.run("submit #city").messages, [r#"Page("São Paulo")"#]);
    app.run(r#"expect #city = "São Paulo""#);
}

fn a_combo_box_selects_whatever_was_typed_before(host: Host) {
    let mut app = host.start("gallery combo_box");

    for (typed, city) in [("", "Zürich"), ("lon", "Paris"), ("Atlantis", "Lisbon")] {
        app.run(&format!("type #city \"{typed}\""));
        let selected = app.run(&format!("select #city \"{city}\""));
        assert_eq!(selected.messages, [format!("Page({city:?})")]);
    }
    assert_refused(&mut app, r#"select #city "Atlantis""#, "has no option");
}

fn a_combo_box_tells_typed_text_from_its_placeholder(host: Host) {
    let mut app = host.start("gallery combo_box");

    // What was typed is hidden while the focus is elsewhere, and yet `type` must replace it.
    app.run(
        r#"click #city
           expect #city = ""
           type #city "City"
           expect #city = "City"
           click at 600,450
           expect #city = ""
           type #city "Os"
           expect #city = "Os""#,
    );
}

fn a_progress_bar_is_read_but_not_set(host: Host) {
    let mut app = host.start("gallery progress_bar");
    app.run(&"click #advance\n".repeat(7));

    app.run(r#"expect #download = "0.7""#);
    assert_refused(&mut app, "set #download 1", "is no slider");
}
