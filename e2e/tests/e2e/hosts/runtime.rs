//! What tasks ask of the runtime: fonts, the clipboard, the focus and scrolling.

use std::fs;

use e2e::{Driven, Host, on_both_hosts};
use llm_driver::Outcome;

use super::{app, start};

on_both_hosts!(
    fonts_come_from_the_settings_and_from_tasks,
    every_style_has_letters_without_system_fonts,
    tasks_write_and_read_the_clipboard,
    shortcuts_share_the_clipboard_with_tasks,
    tasks_move_the_focus,
    a_task_scrolls,
);

fn width(outcome: &Outcome, text: &str) -> f32 {
    let node = outcome.screen.nodes().iter().find(|node| node.name == text);
    node.unwrap_or_else(|| panic!("no widget shows {text:?}")).bounds.width
}

fn fonts_come_from_the_settings_and_from_tasks(host: Host) {
    let mut fonts = start(host, "fonts");
    let before = fonts.look().unwrap();
    assert_eq!(width(&before, "ii"), 20.0);
    assert_ne!(width(&before, "iii"), 60.0);

    assert_eq!(width(&fonts.run("click #load\nexpect text \"Loaded\""), "iii"), 60.0);
}

fn every_style_has_letters_without_system_fonts(host: Host) {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("fonts.conf");
    // A config that names no folder would be passed over for the usual ones.
    let only_folder = format!("<fontconfig><dir>{}</dir></fontconfig>", folder.path().display());
    fs::write(&config, only_folder).unwrap();

    let mut fonts = Driven::start(&app(host, "fonts").env("FONTCONFIG_FILE", &config));
    let shown = fonts.run("hover #load");

    let missing = matches!(host, Host::Headless).then_some("Missing");
    for style in ["Bold", "Italic", "Monospace"].into_iter().chain(missing) {
        // A missing letter is a box as wide as the text is high, which is 16.
        let each = width(&shown, style) / style.len() as f32;
        assert!((4.0..12.0).contains(&each), "a letter of {style} is {each} wide");
    }
    assert!(fonts.screenshot().unwrap().starts_with(b"\x89PNG"));
}

fn tasks_write_and_read_the_clipboard(host: Host) {
    let mut form = start(host, "operations");
    let written = form.run("type #source \"tea\"\nclick #write");

    assert_eq!(e2e::texts(&written.notes), [r#"copied "tea" to the clipboard"#]);
    form.run("click #read\nexpect #copy = \"tea\"");
}

fn shortcuts_share_the_clipboard_with_tasks(host: Host) {
    start(host, "operations").run(
        r#"
        type #source "a"
        press ctrl+a
        press ctrl+c
        click #read
        expect #copy = "a"
        type #source "b"
        click #write
        append #copy "+"
        press ctrl+v
        expect #copy = "a+b"
        "#,
    );
}

fn tasks_move_the_focus(host: Host) {
    start(host, "operations").run(
        r#"
        click #focus
        press a
        press enter
        press b
        expect #source = "a"
        expect #copy = "b"
        "#,
    );
}

fn a_task_scrolls(host: Host) {
    start(host, "operations").run("click #bottom\nexpect text \"Offset: 500\"");
}
