//! Controls have the names and states that a person would give them, and outcomes tell what a
//! person sees.

use e2e::{Driven, Host};
use llm_driver::{Ending, Status};

fn start(page: &str) -> Driven {
    Host::Headless.start(&format!("fixtures shapes {page}"))
}

#[track_caller]
fn assert_has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "expected {part} in:\n{text}");
    }
}

#[test]
fn a_button_is_named_by_its_title_and_its_id_outlasts_its_count() {
    let counted = start("labels").run("click #inbox\nclick #delete-files\nclick #delete-files");
    assert_has(counted, &[r#"→ button "Inbox" #inbox = "5""#]);
}

#[test]
fn icon_buttons_are_named_by_their_tooltips_and_their_data() {
    let lines = [r#""Save" #save "#, r#""Format bold" #format-bold "#, r#""Refresh" #refresh "#];
    assert_has(start("labels").outline(), &lines);
}

#[test]
fn a_renamed_control_answers_to_its_plain_name_and_id() {
    start("labels").run(
        r#"expect text "Inbox 2"
           expect "Inbox 2" = "Inbox 2"
           click #inbox-2
           click "Inbox 3"
           click #delete-4-files
           click #save-ctrl-s
           click #format~2of2
           click "Refresh pressed""#,
    );
    start("form").run("type #paste-it-here \"x\"\nexpect #token = \"x\"\nclick #5");
    start("board").run("click #rook\nexpect #a4 selected");
}

#[test]
fn a_caption_names_its_field_and_a_heading_or_a_value_does_not() {
    let names = ["Nickname", "Server", "Token", "Pages"].map(|name| format!("textbox {name:?}"));
    assert_has(start("form").outline(), &names.each_ref().map(String::as_str));
}

#[test]
fn a_button_that_serves_as_a_checkbox_and_a_struck_text_show_their_state() {
    let checked = start("todo").run("expect \"Buy milk\" unchecked\ncheck \"Buy milk\"");
    assert_has(checked, &["#buy-milk unchecked →", " checked", r#"→ text "Buy milk" struck"#]);
}

#[test]
fn a_widget_that_only_makes_its_content_focusable_is_no_node() {
    let outline = start("todo").outline();
    assert!(outline.contains("#add") && !outline.contains("custom"), "{outline}");
}

#[test]
fn a_colour_picker_has_sliders_and_named_buttons() {
    start("colour").run(
        r#"click #colour
           expect "G" = "20"
           expect "Cancel" enabled
           set "R" 200
           click "Ok"
           expect text "Red is 200""#,
    );
}

#[test]
fn a_move_on_a_board_tells_both_cells_and_their_highlights() {
    let mut board = start("board");
    let moved = board.run("click #a4\nclick #c2");

    assert_has(moved, &[r#"→ button "a4" #a4 selected"#, r#"→ button "c2" #c2 = "rook" selected"#]);
    assert_eq!(board.outline().matches("selected").count(), 2);
}

#[test]
fn a_board_with_no_coordinates_counts_its_rows_and_columns() {
    assert_eq!(start("bare-board").run("click #row-2-column-3").messages, ["Square(6)"]);
}

#[test]
fn a_change_of_style_or_of_place_is_told_and_a_hover_is_none() {
    let mut app = start("looks");

    assert_has(app.run("click #arm"), &[r#"→ button "Arm" #arm (background #"#]);
    assert_has(app.run("click #light"), &["~ window"]);
    assert_has(app.run("click #advance"), &[r#"→ text "Pawn" (at 50,"#]);
    assert_eq!(app.run("click #rest").changes, []);
}

#[test]
fn a_switch_of_pane_lists_the_new_pane_and_counts_the_old_one() {
    let switched = start("panes").run("click #switch");

    assert_eq!(switched.changes.len(), 2);
    assert_has(switched, &["- 12 widgets, from", r#"+ button "Setting 12""#]);
}

#[test]
fn an_event_is_among_the_messages_only_where_it_explains_the_step() {
    let mut app = start("labels");
    assert_eq!(app.run("hover #inbox").messages, [""; 0]);
    assert_eq!(app.run("click #inbox").messages, ["Count"]);

    let pressed = app.run("press a").messages;
    assert!(matches!(&pressed[..], [only] if only.contains("KeyPressed")), "{pressed:?}");
}

#[test]
fn a_panic_in_a_library_names_its_caller_unless_backtraces_are_off() {
    let message = |backtrace| {
        let app = Host::Headless.app("fixtures shapes panic").env("RUST_BACKTRACE", backtrace);
        match Driven::start(&app).attempt("click #repeat").status {
            Status::Ended(Ending::Crashed { message, .. }) => message,
            status => panic!("expected a crash, but got {status}"),
        }
    };

    assert_has(message("1"), &["capacity overflow\ncalled from ", "shapes"]);
    assert_eq!(message("0"), "capacity overflow");
}
