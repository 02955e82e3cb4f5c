//! A counter: the smallest whole app that a model can drive.
//!
//! It is a plain iced app. The ids and descriptions in its view are optional, and so are the
//! exposed state and the typed service in [`main`].

#[cfg(feature = "remote")]
mod service;

use std::process::ExitCode;

use iced::widget::{button, column, text, text_input};
use iced::{Center, Element, Fill};

#[derive(Debug, Default, serde::Serialize)]
struct Counter {
    value: i64,
    text: String,
    submitted: Option<String>,
    /// A bug for testers to find: each button does the other's job.
    #[serde(skip)]
    is_swapped: bool,
}

#[derive(Debug, Clone)]
enum Message {
    IncrementPressed,
    DecrementPressed,
    SetText(String),
    Submitted,
}

impl Counter {
    fn update(&mut self, message: Message) {
        let step = if self.is_swapped { -1 } else { 1 };

        match message {
            Message::IncrementPressed => self.value += step,
            Message::DecrementPressed => self.value -= step,
            Message::SetText(text) => self.text = text,
            Message::Submitted => self.submitted = Some(self.text.clone()),
        }
    }

    fn view(&self) -> Element<'_, Message> {
        column![
            button("Increment").id("increment_button").on_press(Message::IncrementPressed),
            text(self.value).size(48),
            button("Decrement").id("decrement_button").on_press(Message::DecrementPressed),
            text_input("Info", &self.text)
                .id("info_input")
                .on_input(Message::SetText)
                .on_submit(Message::Submitted)
                .llm_on_input("Updates the info text")
                .llm_on_submit("Submits the current input."),
            self.submitted.as_ref().map(|submitted| text!("Submitted: {submitted}")),
        ]
        .width(Fill)
        .padding(20)
        .spacing(12)
        .align_x(Center)
        .into()
    }
}

fn main() -> Result<ExitCode, iced::Error> {
    let is_swapped = match std::env::args().skip(1).collect::<Vec<_>>().join(" ").as_str() {
        "" => false,
        "--bug swapped" | "--bug=swapped" => true,
        other => {
            eprintln!("cannot make sense of {other:?}; usage: counter_app [--bug swapped]");
            return Ok(ExitCode::from(2));
        }
    };

    let boot = move || Counter { is_swapped, ..Counter::default() };
    let app = iced::application(boot, Counter::update, Counter::view)
        .title("Counter")
        .window_size((480, 400))
        .expose_state();

    #[cfg(feature = "remote")]
    let app = app.serve(service::counter);

    app.run().map(|()| ExitCode::SUCCESS)
}
