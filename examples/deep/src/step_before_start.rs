//! The left arrow key steps ten seconds back, and panics when a clip has played for less than that.
use crate::{column, *};
use iced::keyboard::{self, Key, key::Named};

const STEP: Duration = Duration::from_secs(10);
/// Each folder with its clips and their seconds.
const FOLDERS: [(&str, &[(&str, u64)]); 3] = [
    ("Downloads", &[]),
    ("Music", &[("Etude.ogg", 184), ("Waltz.ogg", 242)]),
    ("Videos", &[("Harbour.webm", 95), ("Parade.webm", 310)]),
];

struct Player {
    name: &'static str,
    position: Duration,
    length: Duration,
    paused: bool,
}

#[derive(Default)]
struct State {
    sources: [bool; 3],
    editing: Option<[bool; 3]>,
    players: Vec<Player>,
}

#[derive(Debug, Clone)]
enum Message {
    Edit(Option<[bool; 3]>),
    Apply,
    Add,
    Remove(usize),
    Pause(usize),
    Seek(usize, u32),
    Key(Named),
    Tick,
}

pub fn run() -> iced::Result {
    show(State::default, update, view, |state| {
        let keys = keyboard::listen().filter_map(|event| match event {
            keyboard::Event::KeyPressed { key: Key::Named(key), .. } => Some(Message::Key(key)),
            _ => None,
        });
        let playing = state.players.iter().any(|player| !player.paused);
        let ticks =
            playing.then(|| iced::time::every(Duration::from_secs(1)).map(|_| Message::Tick));
        Subscription::batch(ticks.into_iter().chain([keys]))
    })
}

fn next_clip(state: &State) -> Option<Player> {
    let mut clips =
        FOLDERS.iter().zip(state.sources).filter(|(_, on)| *on).flat_map(|(folder, _)| folder.1);
    let (name, seconds) =
        clips.find(|clip| state.players.iter().all(|player| player.name != clip.0))?;
    Some(Player {
        name,
        position: Duration::ZERO,
        length: Duration::from_secs(*seconds),
        paused: false,
    })
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Edit(sources) => state.editing = sources,
        Message::Apply => {
            state.sources = state.editing.take().unwrap_or(state.sources);
            state.players.clear();
            update(state, Message::Add);
        }
        Message::Add => {
            let clip = next_clip(state);
            state.players.extend(clip);
        }
        Message::Remove(index) => drop(state.players.remove(index)),
        Message::Pause(index) => state.players[index].paused ^= true,
        Message::Seek(index, second) => {
            state.players[index].position = Duration::from_secs(second.into())
        }
        Message::Key(Named::Escape) => state.editing = None,
        Message::Key(_) if state.editing.is_some() => {}
        Message::Key(key) => {
            for player in &mut state.players {
                match key {
                    Named::Space => player.paused ^= true,
                    Named::ArrowRight => {
                        player.position = (player.position + STEP).min(player.length)
                    }
                    Named::ArrowLeft if bug() => {
                        player.position = (player.position - STEP).max(Duration::ZERO)
                    }
                    Named::ArrowLeft => player.position = player.position.saturating_sub(STEP),
                    _ => {}
                }
            }
        }
        Message::Tick => {
            for player in state.players.iter_mut().filter(|player| !player.paused) {
                player.position = Duration::from_secs(
                    (player.position.as_secs() + 1) % (player.length.as_secs() + 1),
                );
            }
        }
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let sources = button("Sources").on_press(Message::Edit(Some(state.sources)));
    let add = button("Add player").on_press_maybe(next_clip(state).map(|_| Message::Add));
    let mut list = column![row![sources, add].spacing(8)];
    list = list.push(
        state
            .players
            .is_empty()
            .then(|| label("Nothing is playing. Choose a folder that has media.")),
    );
    for (index, player) in state.players.iter().enumerate() {
        let (now, end) = (player.position.as_secs() as u32, player.length.as_secs() as u32);
        let time = text!("{}:{:02} of {}:{:02}", now / 60, now % 60, end / 60, end % 60);
        let pause =
            button(if player.paused { "Play" } else { "Pause" }).on_press(Message::Pause(index));
        let remove = button("Remove").style(button::secondary).on_press(Message::Remove(index));
        let controls = row![label(player.name), time, pause, remove].spacing(8).align_y(Center);
        let seek = slider(0..=end, now, move |second| Message::Seek(index, second));
        list = list.push(
            container(column![controls, seek].spacing(8))
                .padding(12)
                .style(container::bordered_box),
        );
    }
    let dialog = state.editing.map(|chosen| {
        let folders = FOLDERS.iter().enumerate().map(|(index, folder)| {
            let mut toggled = chosen;
            toggled[index] ^= true;
            checkbox(chosen[index])
                .label(folder.0)
                .on_toggle(move |_| Message::Edit(Some(toggled)))
                .into()
        });
        let cancel = button("Cancel").style(button::secondary).on_press(Message::Edit(None));
        let buttons = row![button("Apply").on_press(Message::Apply), cancel].spacing(8);
        column![label("Play from these folders").size(20), column(folders).spacing(8), buttons]
    });
    with_dialog(page(list), dialog)
}
