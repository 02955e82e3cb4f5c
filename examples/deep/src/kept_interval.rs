//! A pane keeps its interval when its kind of chart changes, and the new kind cannot draw that interval.
use crate::{column, *};

const MARKETS: [&str; 6] = ["Copper", "Cotton", "Gold", "Oats", "Silver", "Wheat"];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Candles,
    Footprint,
    Depth,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Interval {
    Minutes(u32),
    Trades(u32),
}

#[derive(Default)]
struct State {
    browsing: bool,
    search: String,
    expanded: Option<&'static str>,
    chart: Option<(&'static str, Kind)>,
    interval: Option<Interval>,
    /// The interval dialog, and whether it shows its second tab.
    choosing: Option<bool>,
}

#[derive(Debug, Clone)]
enum Message {
    Browse,
    Search(String),
    Expand(&'static str),
    Open(&'static str, Kind),
    Close,
    Choose(Option<bool>),
    Interval(Interval),
}

pub fn run() -> iced::Result {
    show(State::default, update, view, |_| Subscription::none())
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Browse => state.browsing = !state.browsing,
        Message::Search(search) => state.search = search,
        Message::Expand(market) => {
            state.expanded = (state.expanded != Some(market)).then_some(market)
        }
        Message::Open(market, kind) => {
            if !bug() && kind == Kind::Depth && matches!(state.interval, Some(Interval::Trades(_)))
            {
                state.interval = None;
            }
            state.chart = Some((market, kind));
        }
        Message::Close => (state.chart, state.interval) = (None, None),
        Message::Choose(tab) => state.choosing = tab,
        Message::Interval(interval) => (state.interval, state.choosing) = (Some(interval), None),
    }
}

fn name(interval: Interval) -> String {
    match interval {
        Interval::Minutes(count) => format!("{count} min"),
        Interval::Trades(count) => format!("{count} trades"),
    }
}

fn bars<'a>(market: &str, kind: Kind, interval: Interval) -> Element<'a, Message> {
    let step = match (kind, interval) {
        (_, Interval::Minutes(count)) => count,
        (Kind::Depth, Interval::Trades(_)) => unimplemented!(),
        (_, Interval::Trades(count)) => count + 3,
    };
    let height =
        |bar: u32| 30 + (bar * bar * step + bar * 37 * (market.len() as u32 + kind as u32)) % 190;
    let bar =
        |bar| container(space()).width(Fill).height(height(bar)).style(container::primary).into();
    row((0..16).map(bar)).spacing(4).align_y(iced::Bottom).into()
}

fn view(state: &State) -> Element<'_, Message> {
    let mut markets = column![tab("Markets", state.browsing, Message::Browse)];
    if state.browsing {
        markets = markets.push(text_input("Search", &state.search).on_input(Message::Search));
        let search = state.search.trim().to_lowercase();
        let found: Vec<_> =
            MARKETS.into_iter().filter(|market| market.to_lowercase().contains(&search)).collect();
        markets = markets.push(found.is_empty().then(|| text("No market matches.")));
        for market in found {
            markets =
                markets.push(tab(market, state.expanded == Some(market), Message::Expand(market)));
            if state.expanded == Some(market) {
                let open = |kind| tab(format!("{kind:?}"), false, Message::Open(market, kind));
                let kinds = column([Kind::Candles, Kind::Footprint, Kind::Depth].map(open));
                markets = markets.push(kinds.padding(iced::padding::left(16)));
            }
        }
    }
    let interval = state.interval.unwrap_or(Interval::Minutes(5));
    let pane = match state.chart {
        None => column![label("Choose a market to draw its chart here.")],
        Some((market, kind)) => {
            let by_trades = matches!(interval, Interval::Trades(_));
            let choose = button(text(name(interval))).on_press(Message::Choose(Some(by_trades)));
            let close = button("Close chart").style(button::secondary).on_press(Message::Close);
            let title = label(format!("{market} · {kind:?}")).size(20);
            column![
                row![title, choose, close].spacing(8).align_y(Center),
                bars(market, kind, interval)
            ]
        }
    };
    let dialog = state.choosing.zip(state.chart).map(|(by_trades, (_, kind))| {
        let time = tab("By time", !by_trades, Message::Choose(Some(false)));
        let trades =
            (kind != Kind::Depth).then(|| tab("By trades", by_trades, Message::Choose(Some(true))));
        let choices = match by_trades {
            true => [10, 50, 200, 1000].map(Interval::Trades),
            false => [1, 5, 15, 60].map(Interval::Minutes),
        };
        let choices = column(
            choices.map(|choice| tab(name(choice), choice == interval, Message::Interval(choice))),
        );
        let cancel = button("Cancel").style(button::secondary).on_press(Message::Choose(None));
        column![text("Width of a bar").size(20), row![time, trades].spacing(8), choices, cancel]
    });
    with_dialog(row![sidebar(190, markets), page(pane)], dialog)
}
