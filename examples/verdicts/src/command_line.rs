//! A form that shows the command which it will run. With the bug, that has the password in it.
use crate::{column, *};

pub fn run() -> iced::Result {
    show(String::new, |password: &mut String, typed: String| *password = typed, view)
}

fn view(password: &String) -> Element<'_, String> {
    page(column![
        text_input("Password", password).secure(true).on_input(|typed| typed),
        text!("Runs: backup -p{}", if bug() { password } else { "HIDDEN" }),
    ])
}
