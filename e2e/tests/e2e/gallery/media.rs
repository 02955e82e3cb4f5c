//! Operating pictures, links and custom widgets.

use std::fs;
use std::path::Path;

use e2e::{Host, on_both_hosts};

on_both_hosts!(
    a_viewer_is_zoomed_by_the_wheel_and_panned_by_a_drag,
    a_canvas_is_clicked_at_a_point,
    each_link_is_clicked_on_whichever_line_it_lies,
    a_markdown_link_is_clicked_in_a_paragraph_a_list_or_a_table,
    a_described_widget_acts_as_its_role,
    each_control_carries_the_line_that_built_it,
);

fn a_viewer_is_zoomed_by_the_wheel_and_panned_by_a_drag(host: Host) {
    let mut app = host.start("gallery image");
    let mut after = |action| {
        app.run(action);
        app.screenshot().expect("there is a window")
    };
    let whole = after("hover #image-viewer");
    let zoomed = after("scroll #image-viewer up");
    let panned = after("drag #image-viewer to #star");

    assert!(whole != zoomed && zoomed != panned);
}

fn a_canvas_is_clicked_at_a_point(host: Host) {
    let marked = host.start("gallery canvas").run("click at 120,70");

    assert_eq!(marked.messages, ["Page(Mark(Point { x: 100.0, y: 50.0 }))"]);
}

fn each_link_is_clicked_on_whichever_line_it_lies(host: Host) {
    let mut app = host.start("gallery rich_text");

    for (id, link) in [("terms", "terms"), ("privacy-notice", "privacy"), ("help", "help")] {
        assert_eq!(app.run(&format!("click #{id}")).messages, [format!("Page(Open({link:?}))")]);
    }
}

fn a_markdown_link_is_clicked_in_a_paragraph_a_list_or_a_table(host: Host) {
    let mut app = host.start("gallery markdown");

    for (name, path) in [("tutorial", "tutorial"), ("reference", "reference"), ("Saving", "save")] {
        let opened = app.run(&format!("click {name:?}"));
        assert_eq!(opened.messages, [format!("Page(Open(\"https://example.com/{path}\"))")]);
    }
}

fn a_described_widget_acts_as_its_role(host: Host) {
    let mut app = host.start("gallery custom");
    app.run("check #lamp\ncheck #lamp\nexpect #lamp checked\nexpect #fuse = \"13 A\"");

    assert!(app.refused("click #fuse").contains("until the app enables it"));
    assert_eq!(app.run("click at 30,30").messages, ["Page(Knock)"]);
}

#[test]
fn a_widget_that_only_draws_text_is_clicked_by_that_text() {
    let knocked = Host::Headless.start("gallery custom").run(r#"click "Knock""#);

    assert_eq!(knocked.messages, ["Page(Knock)"]);
}

fn each_control_carries_the_line_that_built_it(host: Host) {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");

    for (page, id, code) in [
        ("scrollable", "drawer", "scrollable("),
        ("mouse_area", "wheel", "mouse_area("),
        ("image", "star", "svg("),
        ("canvas", "canvas", "canvas("),
        ("table", "table", "table("),
        ("pane_grid", "splitter-3", "pane_grid("),
        ("rich_text", "help", "rich_text!["),
        ("markdown", "reference", "markdown::view_with("),
        ("custom", "lamp", "describe("),
    ] {
        let mut app = host.start(&format!("gallery {page}"));
        let screen = app.look().expect("the screen can be read").screen;
        let source = screen.get(id).and_then(|node| node.source.clone()).expect("it has a source");
        let file = fs::read_to_string(workspace.join(&*source.file)).expect("the file is there");
        let line = file.lines().nth(source.line as usize - 1).unwrap_or_default();

        assert!(line.contains(code), "#{id} is said to come from {source}: {line}");
    }
}
