//! Actions spelled as the `classic` format describes them.

use super::scanner::Scanner;
use crate::{Action, Node, Refusal, Screen, Target, Text, quote};

impl Action {
    /// Reads an action string, or one of the classic actions that `screen` offers: a button's
    /// `Action`, an input's `OnSubmit`, or its `OnInput` with a colon and a value.
    ///
    /// The screen must hold each button's message, as it does when read for the classic format.
    pub fn interpret(text: &str, screen: &Screen) -> Result<Self, Refusal> {
        let text = text.trim();
        if let Some(action) = Self::unmistakable(text) {
            return Ok(action);
        }

        let wanted = unquoted(text);
        let mut offers: Vec<(&Node, Self)> = (screen.nodes().iter())
            .filter_map(|node| Some((node, offer(node, &wanted)?)))
            .collect();
        if offers.iter().any(|(node, _)| node.is_reachable()) {
            offers.retain(|(node, _)| node.is_reachable());
        }

        match offers.len() {
            0 => text.parse().map_err(|error| suggest(error, text, screen)),
            1 => Ok(offers.remove(0).1),
            count => Err(Refusal::new(format!("{count} controls do {}", quote(&wanted)))
                .with_choices(offers.iter().map(|(_, action)| action))),
        }
    }

    /// The action, where `text` means the same on any screen. `Close` does not: it may be a
    /// button's message rather than the verb.
    #[doc(hidden)]
    pub fn unmistakable(text: &str) -> Option<Self> {
        let text = text.trim();
        text.parse().ok().filter(|_| text == "END" || text.starts_with(char::is_lowercase))
    }
}

fn offer(node: &Node, wanted: &str) -> Option<Action> {
    let target = || Target::Id(node.id.clone());
    let is = |description: &str| !description.is_empty() && description == wanted;

    if is(&node.action) {
        return Some(Action::Click(target()));
    }
    if is(&node.on_submit) || is(node.on_submit.trim_end_matches('.')) {
        return Some(Action::Submit(target()));
    }

    let value = wanted.strip_prefix(&node.on_input).filter(|_| !node.on_input.is_empty())?;
    let value = value.strip_prefix(':')?.trim();
    let mut scanner = Scanner::new(value);
    let text = scanner.text().ok().filter(|_| scanner.finish().is_ok());
    let is_price =
        |text: &Text| matches!(text, Text::Secret(name) if name.starts_with(char::is_numeric));

    Some(Action::Type(
        target(),
        text.filter(|text| !is_price(text)).unwrap_or_else(|| value.into()),
    ))
}

fn unquoted(text: &str) -> String {
    let mut scanner = Scanner::new(text);
    scanner.string().ok().filter(|_| scanner.finish().is_ok()).unwrap_or_else(|| text.to_owned())
}

/// Where `text` starts with no verb, what the screen offers may be nearer than any verb.
fn suggest(error: Refusal, text: &str, screen: &Screen) -> Refusal {
    if !error.reason.starts_with("there is no action") {
        return error;
    }

    let forms = error.choices.clone();
    let usable = screen.nodes().iter().filter(|node| node.is_reachable() && !node.disabled);
    let offers = usable.filter(|node| node.role.is_control()).map(|node| {
        let key = [&node.action, &node.on_input].into_iter().find(|key| !key.is_empty());
        let action = match node.role.takes_text() {
            true => Action::Type(Target::Id(node.id.clone()), "text".into()),
            false => Action::Click(Target::Id(node.id.clone())),
        };
        (key.unwrap_or(&node.name).as_str(), action.to_string())
    });

    error.with_nearest(text, offers.chain(forms.iter().map(|form| (form.as_str(), form.clone()))))
}
