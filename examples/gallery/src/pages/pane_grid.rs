use iced::Element;

use super::widget::{button, center, container, pane_grid, text};
use crate::page::Page;

pub struct Workbench {
    panes: pane_grid::State<&'static str>,
}

impl Default for Workbench {
    fn default() -> Self {
        let (mut panes, files) = pane_grid::State::new("Files");
        panes.split(pane_grid::Axis::Vertical, files, "Editor");
        Self { panes }
    }
}

#[derive(Debug, Clone)]
pub enum Message {
    Resize(pane_grid::ResizeEvent),
    Drag(pane_grid::DragEvent),
    Maximize(pane_grid::Pane),
    Restore,
}

impl Page for Workbench {
    type Message = Message;

    fn update(&mut self, message: Message) {
        match message {
            Message::Resize(event) => self.panes.resize(event.split, event.ratio),
            Message::Drag(pane_grid::DragEvent::Dropped { pane, target }) => {
                self.panes.drop(pane, target)
            }
            Message::Drag(_) => {}
            Message::Maximize(pane) => self.panes.maximize(pane),
            Message::Restore => self.panes.restore(),
        }
    }

    fn view(&self) -> Element<'_, Message> {
        let panes = pane_grid(&self.panes, |pane, name, is_maximized| {
            let toggle = if is_maximized {
                button("Restore").on_press(Message::Restore)
            } else {
                button("Maximize").on_press(Message::Maximize(pane))
            };
            let bar = pane_grid::TitleBar::new(*name)
                .controls(pane_grid::Controls::new(toggle))
                .padding(6)
                .style(container::rounded_box);

            pane_grid::Content::new(center(text!("No {}", name.to_lowercase())))
                .title_bar(bar)
                .style(container::bordered_box)
        });

        panes.spacing(6).on_resize(6, Message::Resize).on_drag(Message::Drag).into()
    }
}
