//! Every widget, one page for each.
//!
//! The pages are compiled twice, against the wrappers and against iced's own widgets, so that the
//! two can be compared pixel for pixel.

#![expect(clippy::duplicate_mod)]

mod custom;
mod frame;
mod page;

#[path = "."]
mod wrapped {
    use iced::widget;
    pub mod pages;
}

#[path = "."]
mod native {
    use iced::native::widget;
    pub mod pages;
}

fn main() -> iced::Result {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_native = arguments.extract_if(.., |argument| argument == "--native").count() > 0;
    let pages = if is_native { native::pages::ALL } else { wrapped::pages::ALL };

    match &arguments[..] {
        [] => frame::run(pages[0], pages),
        [flag] if flag == "--list" => {
            pages.iter().for_each(|page| println!("{}", page.name));
            Ok(())
        }
        [name] => match pages.iter().find(|page| page.name == name) {
            Some(page) => frame::run(*page, &[]),
            None => usage(),
        },
        _ => usage(),
    }
}

fn usage() -> ! {
    eprintln!("usage: gallery [PAGE] [--native]\n       gallery --list");
    std::process::exit(2)
}
