//! A household's accounts. `--list-bugs` tells what can be broken in them.

mod book;
mod bugs;
mod entries;
mod form;
mod goal;
mod money;
mod report;
mod settings;

use iced::widget::{button, column, row, rule, space, stack};
use iced::{Element, Fill, Task, Theme, clipboard};
use seeded::ui;

use book::Book;
use bugs::Bug;
use entries::Entries;
use form::Form;
use goal::Goal;
use settings::Settings;

fn main() -> iced::Result {
    seeded::init(bugs::LABELS);

    iced::application(Ledger::default, Ledger::update, Ledger::view)
        .title("Ledger")
        .theme(Theme::Dark)
        .window(ui::window())
        .run()
}

#[derive(Default)]
struct Ledger {
    screen: Screen,
    book: Book,
    entries: Entries,
    form: Option<Form>,
    goal: Goal,
    settings: Settings,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Entries,
    Report,
    Goal,
    Settings,
}

#[derive(Debug, Clone)]
enum Message {
    Open(Screen),
    NewEntry,
    CopyReport,
    Entries(entries::Message),
    Form(form::Message),
    Goal(goal::Message),
    Settings(settings::Message),
}

impl Ledger {
    fn update(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Open(screen) => self.screen = screen,
            Message::NewEntry => self.form = Some(Form::default()),
            Message::CopyReport => {
                return clipboard::write(report::plain_text(&self.book, self.settings.currency()));
            }
            Message::Entries(message) => {
                if let Some(form) = self.entries.update(message, &mut self.book) {
                    self.form = Some(form);
                }
            }
            Message::Form(message) => {
                self.form = self.form.take().and_then(|form| form.update(message, &mut self.book));
            }
            Message::Goal(message) => self.goal.update(message),
            Message::Settings(message) => {
                return self.settings.update(message).map(Message::Settings);
            }
        }
        Task::none()
    }

    fn view(&self) -> Element<'_, Message> {
        let tab = |label, screen| ui::tab(label, self.screen == screen, Message::Open(screen));
        let tabs = row![
            tab("Entries", Screen::Entries),
            tab("Report", Screen::Report),
            tab("Savings goal", Screen::Goal),
            tab("Settings", Screen::Settings),
            space::horizontal(),
            button("New entry").style(button::success).on_press(Message::NewEntry),
        ];
        let currency = self.settings.currency();
        let screen = match self.screen {
            Screen::Entries => self.entries.view(&self.book, currency).map(Message::Entries),
            Screen::Report => report::view(&self.book, &self.settings, Message::CopyReport),
            Screen::Goal => self.goal.view().map(Message::Goal),
            Screen::Settings => self.settings.view().map(Message::Settings),
        };
        let page = column![tabs.spacing(8), rule::horizontal(1), screen];
        let page = page.spacing(12).padding(16).height(Fill);

        match self.form.as_ref().map(|form| form.view().map(Message::Form)) {
            Some(form) if Bug::PorousForm.is_on() => stack![page, ui::backdrop(form)].into(),
            form => ui::modal(page, form),
        }
    }
}
