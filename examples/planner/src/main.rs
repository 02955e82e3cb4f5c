//! A task list with a focus timer. `--list-bugs` tells what can be broken in it.

mod bugs;
mod editor;
mod focus;
mod list;
mod overview;
mod plan;
mod settings;

use iced::widget::{column, container, row, rule, text};
use iced::{Element, Fill, Subscription, Theme};
use seeded::ui;

use editor::Editor;
use focus::Focus;
use list::List;
use plan::Plan;
use settings::Settings;

fn main() -> iced::Result {
    seeded::init(bugs::LABELS);

    iced::application(Planner::default, Planner::update, Planner::view)
        .title("Planner")
        .theme(Planner::theme)
        .subscription(Planner::subscription)
        .window(ui::window())
        .run()
}

#[derive(Default)]
struct Planner {
    screen: Screen,
    plan: Plan,
    list: List,
    editor: Option<Editor>,
    focus: Focus,
    settings: Settings,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Tasks,
    Focus,
    Overview,
    Settings,
}

#[derive(Debug, Clone)]
enum Message {
    Open(Screen),
    List(list::Message),
    Editor(editor::Message),
    Focus(focus::Message),
    Settings(settings::Message),
}

impl Planner {
    fn update(&mut self, message: Message) {
        match message {
            Message::Open(screen) => self.screen = screen,
            Message::List(message) => match self.list.update(message, &mut self.plan) {
                Some(list::Request::Edit(task)) => self.editor = Some(Editor::new(task)),
                Some(list::Request::Focus(task)) => {
                    self.focus = Focus::on(task);
                    self.screen = Screen::Focus;
                }
                None => {}
            },
            Message::Editor(message) => {
                let editor = self.editor.take();
                self.editor = editor.and_then(|editor| editor.update(message, &mut self.plan));
            }
            Message::Focus(message) => self.focus.update(message, &self.settings),
            Message::Settings(message) => self.settings.update(message),
        }
    }

    fn view(&self) -> Element<'_, Message> {
        let tab = |label, screen| {
            ui::tab(label, self.screen == screen, Message::Open(screen)).width(Fill)
        };
        let sidebar = column![
            text("Planner").size(24),
            tab("Tasks", Screen::Tasks),
            tab("Timer", Screen::Focus),
            tab("Overview", Screen::Overview),
            tab("Settings", Screen::Settings),
        ];
        let screen = match self.screen {
            Screen::Tasks => self.list.view(&self.plan, &self.settings).map(Message::List),
            Screen::Focus => self.focus.view(&self.plan, &self.settings).map(Message::Focus),
            Screen::Overview => overview::view(&self.plan),
            Screen::Settings => self.settings.view().map(Message::Settings),
        };
        let page = row![
            sidebar.spacing(8).padding(12).width(130),
            rule::vertical(1),
            container(screen).padding(16).width(Fill),
        ];

        ui::modal(page, self.editor.as_ref().map(|editor| editor.view().map(Message::Editor)))
    }

    fn theme(&self) -> Theme {
        if self.settings.is_dark { Theme::Dark } else { Theme::Light }
    }

    fn subscription(&self) -> Subscription<Message> {
        self.focus.subscription().map(Message::Focus)
    }
}
