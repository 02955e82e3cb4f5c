//! On a test network the wizard skips the choice of storage, and its last step panics on the choice never made.
use crate::{column, *};

const NETWORKS: [&str; 4] = ["Main", "Preview", "Test", "Local"];

#[derive(Debug, Clone, Copy, PartialEq, Default)]
enum Step {
    #[default]
    Start,
    Keys,
    Words,
    Policy,
    Storage,
    Review,
    Done,
}

#[derive(Default)]
struct State {
    step: Step,
    network: usize,
    keys: [String; 2],
    delay: String,
    noted: [bool; 2],
    hosted: Option<bool>,
    summary: String,
}

#[derive(Debug, Clone)]
enum Message {
    Network(&'static str),
    Key(usize, String),
    Delay(String),
    Noted(usize, bool),
    Hosted(bool),
    Next,
    Back,
    Again,
}

pub fn run() -> iced::Result {
    show(State::default, update, view, |_| Subscription::none())
}

fn steps(state: &State) -> Vec<Step> {
    let all = [
        Step::Start,
        Step::Keys,
        Step::Words,
        Step::Policy,
        Step::Storage,
        Step::Review,
        Step::Done,
    ];
    all.into_iter().filter(|step| *step != Step::Storage || state.network < 2).collect()
}

fn update(state: &mut State, message: Message) {
    let steps = steps(state);
    let place = steps.iter().position(|step| *step == state.step).unwrap_or(0);
    match message {
        Message::Network(name) => {
            state.network = NETWORKS.iter().position(|other| *other == name).unwrap_or(0)
        }
        Message::Key(index, name) => (state.keys[index], state.noted) = (name, [false; 2]),
        Message::Delay(delay) => (state.delay, state.noted[1]) = (delay, false),
        Message::Noted(index, on) => state.noted[index] = on,
        Message::Hosted(hosted) => state.hosted = Some(hosted),
        Message::Next => {
            if state.step == Step::Start {
                state.hosted = (!bug() && !steps.contains(&Step::Storage)).then_some(false);
            }
            if state.step == Step::Review {
                let place = match state.hosted {
                    Some(true) => "the hosted service",
                    Some(false) => "this computer",
                    None => unreachable!("an earlier step chooses the storage"),
                };
                state.summary = format!("Its history is kept on {place}.");
            }
            state.step = steps[place + 1];
        }
        Message::Back => state.step = steps[place - 1],
        Message::Again => *state = State::default(),
    }
}

fn objection(state: &State) -> Option<&'static str> {
    let [first, second] = state.keys.each_ref().map(|key| key.trim());
    match state.step {
        Step::Keys if first.is_empty() || second.is_empty() => Some("Name both keys."),
        Step::Keys if first == second => Some("Give the keys different names."),
        Step::Keys if !matches!(state.delay.trim().parse::<u16>(), Ok(1..)) => {
            Some("The delay is 1 to 65535 blocks.")
        }
        Step::Words if !state.noted[0] => Some("Tick the box to go on."),
        Step::Policy if !state.noted[1] => Some("Tick the box to go on."),
        Step::Storage if state.hosted.is_none() => Some("Choose one to go on."),
        _ => None,
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let key = |index: usize, name| {
        text_input(name, &state.keys[index]).on_input(move |s| Message::Key(index, s))
    };
    let noted = |index: usize, s| {
        checkbox(state.noted[index]).label(s).on_toggle(move |on| Message::Noted(index, on))
    };
    let [first, second] = state.keys.each_ref().map(|key| key.trim());
    let policy =
        label(format!("{first} spends at once, and {second} after block {}.", state.delay.trim()));
    let network = NETWORKS[state.network];
    let (title, body) = match state.step {
        Step::Start => {
            let choice = row![
                text("Network"),
                pick_list(NETWORKS, Some(network), Message::Network).width(160)
            ];
            ("New wallet", column![choice.spacing(12).align_y(Center)])
        }
        Step::Keys => {
            let delay =
                text_input("Recovery delay in blocks", &state.delay).on_input(Message::Delay);
            (
                "Keys",
                column![
                    key(0, "Name of the spending key"),
                    key(1, "Name of the recovery key"),
                    delay
                ],
            )
        }
        Step::Words => {
            let words =
                label("apple river candle north velvet lamp orbit meadow piano frost ladder coral");
            ("Secret words", column![words, noted(0, "I have written the words down")])
        }
        Step::Policy => ("Policy", column![policy, noted(1, "I have kept a copy of the policy")]),
        Step::Storage => {
            let choice = |name, hosted| radio(name, hosted, state.hosted, Message::Hosted);
            (
                "Storage",
                column![choice("On this computer", false), choice("On the hosted service", true)],
            )
        }
        Step::Review => ("Review", column![text!("Network: {network}"), policy]),
        Step::Done => ("The wallet is ready", column![label(&state.summary)]),
    };
    let back = button("Back").style(button::secondary).on_press(Message::Back);
    let next =
        |name| button(name).on_press_maybe(objection(state).is_none().then_some(Message::Next));
    let buttons = match state.step {
        Step::Start => row![next("Begin")],
        Step::Review => row![back, next("Create wallet")],
        Step::Done => row![button("Make another").on_press(Message::Again)],
        _ => row![back, next("Next")],
    };
    page(column![
        text(title).size(24),
        body.spacing(10),
        objection(state).map(label),
        buttons.spacing(8)
    ])
}
