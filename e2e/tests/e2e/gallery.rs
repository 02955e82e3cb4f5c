//! Every page of the gallery: how it reads, and that it looks as it does in stock iced.

mod controls;
mod media;
mod pointer;
mod structure;

use e2e::{Host, on_both_hosts, program};
use llm_driver::Format;

on_both_hosts!(
    every_page_reads_as_its_snapshot,
    as_llm_text_is_the_text_of_the_live_widget,
    the_list_leads_to_every_page,
);

/// The pages with text or colours that are only drawn, which the headless host alone can read.
const DRAWN: &[&str] = &["canvas", "custom", "text"];

fn pages() -> Vec<String> {
    let list = program("gallery").arg("--list").run();
    list.assert_code(0).assert_stdout_has("button");
    list.stdout.lines().map(String::from).collect()
}

fn every_page_reads_as_its_snapshot(host: Host) {
    let is_legible = |page: &String| host == Host::Headless || !DRAWN.contains(&page.as_str());

    for page in pages().into_iter().filter(is_legible) {
        let mut app = host.start(&format!("gallery {page}"));
        let text = format!("{}\n\n{}", app.outline(), app.text(Format::Classic));

        insta::with_settings!({
            snapshot_path => "gallery/snapshots",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(page, text);
        });
    }
}

#[test]
fn every_page_has_the_pixels_of_stock_iced() {
    let screenshot = |arguments: &str| {
        let mut app = Host::Headless.start(&format!("gallery {arguments}"));
        app.screenshot().expect("there is a window")
    };
    let differs = |page: &String| screenshot(page) != screenshot(&format!("{page} --native"));

    assert_eq!(Vec::from_iter(pages().into_iter().filter(differs)), [""; 0]);
}

#[test]
fn a_native_page_has_no_wrappers() {
    let outline = |command| Host::Headless.start(command).outline();

    assert!(outline("gallery slider").contains("#volume"));
    assert!(!outline("gallery slider --native").contains("#volume"));
}

fn as_llm_text_is_the_text_of_the_live_widget(host: Host) {
    let mut app = host.start("gallery as_llm_text");
    let screen = app.look().expect("the screen can be read").screen;
    let names = screen.nodes().iter().map(|node| &node.name);
    let captions: Vec<_> = names.filter(|name| name.starts_with('[')).collect();

    // A widget alone cannot know how its message will be mapped.
    let live = app.text(Format::Classic).replace("Page(Used)", "Used");

    assert_eq!(captions.len(), 13);
    for caption in captions {
        assert!(live.contains(caption), "{caption} is not in {live}");
    }
}

fn the_list_leads_to_every_page(host: Host) {
    let mut app = host.start("gallery");

    for page in pages() {
        let opened = app.run(&format!("click \"{page}\" nth 1"));
        assert_eq!(opened.screen[0].name, page);
    }
}
