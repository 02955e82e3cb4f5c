//! Operating the widgets that arrange others.

use e2e::{Driven, Host, on_both_hosts};
use llm_schema::{Rect, Visibility};

on_both_hosts!(
    what_has_scrolled_away_is_brought_into_view_however_deep,
    the_wheel_moves_only_the_region_that_is_named,
    a_table_row_keeps_its_ids_when_others_go,
    a_lone_item_of_a_list_already_has_its_id,
    a_cell_of_a_grid_names_its_controls,
    a_splitter_is_dragged_to_resize_its_panes,
    a_pane_is_dragged_by_its_title_bar,
    a_maximized_pane_is_the_only_one,
    what_floats_or_is_pinned_is_clicked_where_it_is_drawn,
    a_control_under_a_modal_is_marked_and_refuses_input,
    a_backdrop_is_clicked_beside_its_card,
    what_is_built_lazily_follows_its_dependency_and_the_window,
    a_custom_overlay_is_read_and_clicked,
    ten_thousand_rows_fit_the_budget_and_the_last_can_be_clicked,
);

fn bounds(app: &mut Driven, id: &str) -> Rect {
    let screen = app.look().expect("the screen can be read").screen;
    screen.get(id).expect("the id is on the screen").bounds
}

fn what_has_scrolled_away_is_brought_into_view_however_deep(host: Host) {
    let mut app = host.start("gallery scrollable");
    let screen = app.look().expect("the screen can be read").screen;
    assert_eq!(screen.get("fork").map(|fork| fork.visibility), Some(Visibility::ScrolledAway));

    for name in ["Fork", "Plate", "Broom", "Spoon", "Cup"] {
        let clicked = app.run(&format!("click {name:?}"));
        assert_eq!(clicked.messages, [format!("Page(Pick({name:?}))")]);
    }
}

fn the_wheel_moves_only_the_region_that_is_named(host: Host) {
    host.start("gallery scrollable").run(
        r#"scroll #shelf right
        scroll #shelf right
        expect #shelf = "right"
        scroll #drawer bottom
        expect #drawer = "bottom"
        scroll #cupboard top
        expect #cupboard = "top"
        expect #drawer = "bottom""#,
    );
}

fn a_table_row_keeps_its_ids_when_others_go(host: Host) {
    host.start("gallery table").run(
        r#"click #remove-milk
        click "Remove" in "Rice"
        expect #remove-rice absent
        click #remove-eggs
        expect no text "Eggs"
        expect text "Count""#,
    );
}

fn a_lone_item_of_a_list_already_has_its_id(host: Host) {
    let mut app = host.start("gallery keyed");
    app.run("expect #remove-milk enabled\nclick #add\nclick #remove-milk");

    app.refused("click #remove-milk");
    assert_eq!(app.run("click #remove-eggs").messages, [r#"Page(Remove("Eggs"))"#]);
}

fn a_cell_of_a_grid_names_its_controls(host: Host) {
    host.start("gallery grid").run("click #order-pie\nexpect text \"Ordered: Pie\"");
}

fn a_splitter_is_dragged_to_resize_its_panes(host: Host) {
    let mut app = host.start("gallery pane_grid");
    app.run("drag #splitter-3 to at 170,240\nexpect #splitter-3 = \"25%\"");

    assert!(bounds(&mut app, "files").width < bounds(&mut app, "editor").width / 2.0);
}

fn a_pane_is_dragged_by_its_title_bar(host: Host) {
    let mut app = host.start("gallery pane_grid");
    let left = bounds(&mut app, "files");
    app.run("drag #files to #editor");

    assert_eq!(bounds(&mut app, "editor"), left);
}

fn a_maximized_pane_is_the_only_one(host: Host) {
    host.start("gallery pane_grid").run(
        r#"click #maximize-editor
        expect #files absent
        expect #splitter-3 absent
        expect text "No editor"
        click #restore-editor
        expect text "No files""#,
    );
}

fn what_floats_or_is_pinned_is_clicked_where_it_is_drawn(host: Host) {
    let mut app = host.start("gallery float");
    let (resting, floating) = (bounds(&mut app, "resting"), bounds(&mut app, "floating"));
    assert!(floating.x > 250.0 && (floating.height / resting.height - 1.5).abs() < 0.01);

    for name in ["Floating", "Resting", "Pinned"] {
        let clicked = app.run(&format!("click {name:?}"));
        assert_eq!(clicked.messages, [format!("Page(Pick({name:?}))")]);
    }
}

fn a_control_under_a_modal_is_marked_and_refuses_input(host: Host) {
    let mut app = host.start("gallery modal");
    let asked = app.run("click #delete-account");
    assert!(asked.screen.get("delete-account").is_some_and(|button| button.covered));

    assert!(app.refused("click #delete-account").contains("under a dialog"));
    app.run(
        r#"expect no text "Account active"
        click "Delete" in "Are you sure?"
        expect text "Account deleted""#,
    );
}

fn a_backdrop_is_clicked_beside_its_card(host: Host) {
    let mut app = host.start("gallery modal");
    let dismissed = app.run("click #delete-account\nclick #page-dismiss");

    assert_eq!(dismissed.messages, ["Page(Dismiss)"]);
    app.run("expect #keep absent");
}

fn what_is_built_lazily_follows_its_dependency_and_the_window(host: Host) {
    let mut app = host.start("gallery lazy");
    app.run("click #add\nclick #add\nexpect text \"Count: 2\"");
    app.run("resize 300x300\nexpect text \"Narrow\"");
}

fn a_custom_overlay_is_read_and_clicked(host: Host) {
    let mut app = host.start("gallery overlay");
    app.run("click #archive\nexpect text \"Archived\"\nclick #undo\nexpect text \"One letter\"");
}

fn ten_thousand_rows_fit_the_budget_and_the_last_can_be_clicked(host: Host) {
    let mut app = host.start("gallery many_rows");
    assert!(app.outline().len() <= 8 * 1024);

    let opened = app.run("click #open-entry-10000");
    let outline = opened.screen.text(llm_driver::Format::Outline);
    assert_eq!(opened.messages, ["Page(Open(10000))"]);
    assert!(outline.len() <= 8 * 1024 && outline.contains("#open-entry-10000"), "{outline}");
}
