//! A setting is saved a second after it changes, and not when the app closes.
use crate::*;

#[derive(Debug, Clone)]
enum Message {
    Sound(bool),
    Save,
}

fn file() -> std::path::PathBuf {
    std::env::home_dir().expect("a home folder").join("sound.txt")
}

pub fn run() -> iced::Result {
    show(|| std::fs::read_to_string(file()).is_ok_and(|it| it == "true"), update, view)
}

fn update(sound: &mut bool, message: Message) -> Task<Message> {
    if let Message::Sound(on) = message {
        *sound = on;
        if bug() {
            return Task::future(after(1000, Message::Save));
        }
    }
    std::fs::write(file(), sound.to_string()).expect("a writable home");
    Task::none()
}

fn view(sound: &bool) -> Element<'_, Message> {
    container(checkbox(*sound).label("Sound").on_toggle(Message::Sound)).padding(16).into()
}
