//! The text says what a person sees, whichever widgets an app uses.

use e2e::{Driven, Host, on_both_hosts};
use llm_driver::Status;

on_both_hosts!(
    a_modal_in_a_foreign_overlay_is_a_dialog,
    an_open_context_menu_is_read_once_and_over_its_page,
    the_page_of_tabs_at_the_bottom_is_read,
    a_menu_bar_opens_a_menu,
    an_empty_stock_input_has_no_value,
    icons_and_lists_are_named_by_what_they_send,
    a_dialog_is_no_part_of_its_backdrop,
    texts_that_look_alike_or_touch_are_one,
    a_row_is_scrolled_clear_of_a_bar,
    a_drag_scrolls,
);

#[track_caller]
fn assert_shows(app: &mut Driven, lines: &[&str]) {
    let outline = app.outline();
    for line in lines {
        assert_eq!(outline.matches(line).count(), 1, "expected {line} once in:\n{outline}");
    }
}

fn a_modal_in_a_foreign_overlay_is_a_dialog(host: Host) {
    host.start("fixtures foreign modal").run(
        r#"click "Remove"
           expect text "Are you sure?" in #dialog
           expect "Remove" covered
           click "Confirm"
           expect text "Did: Confirm""#,
    );
}

#[test]
fn a_stock_text_in_an_overlay_that_is_laid_out_twice_is_read() {
    Host::Headless.start("fixtures foreign sheet").run(
        "click \"Remove\"\nexpect text \"It is final\" in #dialog\nexpect text \"Are you sure?\"",
    );
}

#[test]
fn a_text_of_an_overlay_is_not_taken_for_its_like_under_it() {
    let mut app = Host::Headless.start("fixtures foreign echo");
    assert_shows(&mut app, &[r#"text "Ready" covered red"#]);
}

#[test]
fn a_button_that_shows_only_a_date_has_the_id_of_its_message() {
    Host::Headless.start("fixtures foreign date").run("click #ask");
}

#[test]
fn a_sheet_that_dims_the_page_is_a_dialog() {
    Host::Headless
        .start("fixtures foreign sheet")
        .run("click \"Remove\"\nexpect \"Remove\" covered");
}

#[test]
fn a_glyph_that_opens_a_menu_is_a_button_and_the_entries_are_options() {
    let mut app = Host::Headless.start("fixtures foreign popup");
    app.run(r#"click button in "Milk""#);
    assert_shows(&mut app, &["menu #menu", r#"option "Share""#, r#"checkbox "Eggs""#]);
    app.run("click \"Archive\"\nexpect text \"Did: Archive Milk\"");
}

fn an_open_context_menu_is_read_once_and_over_its_page(host: Host) {
    let mut app = host.start("fixtures foreign context");
    app.run(r#"right-click "Milk""#);
    assert_shows(
        &mut app,
        &["menu #menu", r#"button "Delete""#, r#"text "Milk""#, r#"text "Eggs""#],
    );
    app.run("click \"Rename Milk\"\nexpect text \"Did: Rename Milk\"");
}

fn the_page_of_tabs_at_the_bottom_is_read(host: Host) {
    host.start("fixtures foreign tabs").run(
        "expect text \"All about Sound\"\nclick \"Save Sound\"\nexpect text \"Did: Save Sound\"",
    );
}

#[test]
fn tabs_that_are_only_drawn_are_buttons_of_which_one_is_selected() {
    Host::Headless.start("fixtures foreign tabs").run(
        r#"expect "Sound" selected
           click "Video"
           expect text "All about Video"
           expect "Video" selected
           expect "Sound" unchecked"#,
    );
}

#[test]
fn the_arrows_on_a_foreign_input_are_buttons() {
    let mut app = Host::Headless.start("fixtures foreign number");
    app.run("expect count button = 2\nexpect \"▼\" disabled");
    app.run("click \"▲\"\nexpect textbox = \"1\"\nexpect \"▼\" enabled");
}

#[test]
fn a_foreign_checkbox_is_known_by_its_box() {
    let mut app = Host::Headless.start("fixtures foreign checkbox");
    app.run("expect count checkbox = 2\nexpect \"Ask\" unchecked\nexpect \"Locked\" disabled");
    app.run("check \"Ask\"\nexpect \"Ask\" checked\nexpect \"Locked\" checked");
}

#[test]
fn a_control_is_found_by_its_words_without_the_signs_around_them() {
    let mut app = Host::Headless.start("fixtures foreign signs");
    app.run("click \"More\"\nexpect text \"Did: ▶ More\"\nexpect \"Open\" enabled");
    app.run("expect count \"Next\" = 1\nexpect \"5\" absent");
}

fn a_menu_bar_opens_a_menu(host: Host) {
    let mut app = host.start("fixtures foreign bar");
    app.run(r#"click "File""#);
    assert_shows(&mut app, &["menu #menu", r#"button "Print""#, r#"button "File""#]);
    app.run("click \"Print\"\nexpect text \"Did: Print\"");
}

fn an_empty_stock_input_has_no_value(host: Host) {
    host.start("fixtures foreign input")
        .run("expect \"Search\" = \"\"\ntype \"Search\" \"Search\"\nexpect textbox = \"Search\"");
}

fn icons_and_lists_are_named_by_what_they_send(host: Host) {
    assert_shows(
        &mut host.start("fixtures library"),
        &[
            r#"select "Sort order" #sort-order"#,
            r#"button "Open settings" #open-settings"#,
            r#"button "Remove" #remove-blue"#,
            r#"button "Raise" #raise-blue disabled"#,
        ],
    );
}

#[test]
fn ids_take_nothing_that_changes_between_runs() {
    let mut library = Host::Headless.start("fixtures library");
    assert_shows(&mut library, &["#scan-home-in", "#eject-usb"]);
    library.run("click #remove-blue\nclick #remove-kind-of-green");
}

#[test]
fn the_current_tab_is_selected_even_under_the_pointer_and_a_primary_button_is_not() {
    let mut library = Host::Headless.start("fixtures library");
    library.run("expect \"Albums\" selected\nhover \"Artists\"\nexpect \"Albums\" selected");
    library.run("click \"Artists\"\nexpect \"Artists\" selected\nclick \"Clear\"");
    assert_shows(&mut library, &[" selected"]);
}

#[test]
fn a_tab_with_a_badge_on_it_is_one_of_the_tabs() {
    let steps = "expect #catalogue selected\nclick #cart\nexpect #cart selected";
    Host::Headless.start("shop").run(steps);
}

fn a_dialog_is_no_part_of_its_backdrop(host: Host) {
    let mut library = host.start("fixtures library");
    library.run("click \"Clear\"\nclick #cancel\nclick \"Clear\"");
    assert_shows(&mut library, &["\n    text \"Clear all?\""]);
    library.run("click #backdrop\nexpect #dialog absent");
}

fn texts_that_look_alike_or_touch_are_one(host: Host) {
    host.start("fixtures seen").run(
        r#"expect text "3 files failed"
           expect text "Payment declined"
           expect no text "Transparent"
           click "Crème""#,
    );
}

#[test]
fn text_that_nobody_can_see_does_not_show_and_red_text_says_so() {
    let mut app = Host::Headless.start("fixtures seen");
    for unseen in ["Faded by style", "White on white", "Painted over", "Clipped away"] {
        let outcome = app.attempt(&format!("expect text \"{unseen}\""));
        assert!(matches!(outcome.status, Status::Failed(_)), "{unseen}: {outcome}");
    }
    assert_shows(&mut app, &[r#"text "Overdue" red"#, r#"text "Struck through""#]);
}

fn a_row_is_scrolled_clear_of_a_bar(host: Host) {
    let mut app = host.start("fixtures seen bar");
    assert!(!app.outline().contains("dialog"));
    app.run(
        "click \"Row 11\"\nexpect text \"Opened 11\"\nclick \"Row 40\"\nexpect text \"Opened 40\"",
    );
}

fn a_drag_scrolls(host: Host) {
    host.start("fixtures seen drag")
        .run("drag \"Row 2\" to \"Row 35\"\nexpect text \"Moved 2 to 35\"");
}
