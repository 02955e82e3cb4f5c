//! Gets through forms and wizards, which single random steps almost never do.

use std::collections::{HashMap, VecDeque};

use fastrand::Rng;
use llm_schema::{Action, Node, Role, Screen, Text, lexicon};

use super::choices::{Choice, Choices, Verb};
use super::draw::draw;
use super::values;
use crate::fingerprint::tally;

const MOST_FIELDS: usize = 14;
/// How many of the values that a field has accepted are kept.
const MOST_ACCEPTED: usize = 8;

#[derive(Default)]
pub(super) struct Forms {
    plan: VecDeque<Intent>,
    /// What has been typed into the present form, by field.
    typed: Vec<(String, String)>,
    /// The values with which each field has let its form through.
    accepted: HashMap<String, Vec<String>>,
}

enum Intent {
    Fill {
        id: String,
        is_odd: bool,
    },
    /// Press the button that takes the form further. It is sought from the field with this id on.
    Send {
        after: String,
    },
    /// Return to the page before, to change an earlier answer.
    Back,
    /// See whether the form, which was on the screen `place`, was taken.
    Review {
        place: u64,
    },
}

impl Forms {
    pub fn abandon(&mut self) {
        self.plan.clear();
    }

    pub fn is_under_way(&self) -> bool {
        !self.plan.is_empty()
    }

    /// Plans to fill in the screen: plausibly, but at times with one odd value.
    pub fn plan(&mut self, screen: &Screen, choices: &Choices, random: &mut Rng) {
        let by_site = tally(choices.all.iter().map(|choice| choice.site));
        let is_field = |choice: &&Choice| {
            let is_alone = || by_site[&choice.site] == 1;
            match (choice.verb, choice.node.map(|index| &screen[index])) {
                // Filling in a filter would hide the very row that the form adds.
                (Verb::Type, Some(node)) => {
                    node.role == Role::Textbox && !lexicon::FILTERS.starts(&node.name)
                }
                (Verb::Select, Some(node)) => node.value.as_deref().is_none_or(str::is_empty),
                // A lone checkbox may be terms to accept. Many from one line are rows of a list.
                (Verb::Toggle, Some(node)) => {
                    node.checked == Some(false) && (node.role == Role::Radio || is_alone())
                }
                _ => false,
            }
        };
        let fields = choices
            .all
            .iter()
            .filter(is_field)
            .filter(|choice| choice.verb != Verb::Toggle || random.u8(..4) > 0);
        let fields: Vec<&Node> =
            fields.filter_map(|choice| Some(&screen[choice.node?])).take(MOST_FIELDS).collect();

        let odd = random.usize(..fields.len().max(1) * 5 / 2);
        let fill = |(place, node): (usize, &&Node)| Intent::Fill {
            id: node.id.clone(),
            is_odd: place == odd,
        };
        let inputs = fields.iter().filter(|node| node.role == Role::Textbox);
        let after = inputs.chain(&fields).next().map(|node| node.id.clone()).unwrap_or_default();

        self.typed.clear();
        self.plan = fields.iter().enumerate().map(fill).collect();
        self.plan.extend([Intent::Send { after }, Intent::Review { place: choices.place }]);
    }

    /// The next step of the plan, if there is one that the screen still allows.
    pub fn next(
        &mut self,
        screen: &Screen,
        choices: &Choices,
        random: &mut Rng,
    ) -> Option<(Choice, Action)> {
        loop {
            let step = match self.plan.pop_front()? {
                Intent::Fill { id, is_odd } => self.fill(screen, choices, &id, is_odd, random),
                Intent::Send { after } => send(screen, choices, &after, random),
                Intent::Review { place } => {
                    self.review(screen);
                    // It may have been one page of a wizard.
                    if place != choices.place && choices.has_controls() {
                        match random.u8(..8) {
                            0 => {}
                            1 => self
                                .plan
                                .extend([Intent::Back, Intent::Review { place: choices.place }]),
                            _ => self.plan(screen, choices, random),
                        }
                    }
                    None
                }
                Intent::Back => {
                    self.typed.clear();
                    let is_back = |choice: &&Choice| {
                        let name = choice.node.map_or("", |index| &screen[index].name);
                        choice.verb == Verb::Click && lexicon::BACK.starts(name)
                    };
                    choices
                        .all
                        .iter()
                        .find(is_back)
                        .map(|it| (*it, it.action(screen, false, random)))
                }
            };
            if step.is_some() {
                return step;
            }
        }
    }

    fn fill(
        &mut self,
        screen: &Screen,
        choices: &Choices,
        id: &str,
        is_odd: bool,
        random: &mut Rng,
    ) -> Option<(Choice, Action)> {
        let choice = *choices
            .all
            .iter()
            .find(|choice| choice.node.is_some_and(|index| screen[index].id == id))?;
        let mut action = choice.action(screen, is_odd, random);

        if let Action::Type(_, Text::Literal(text)) = &mut action {
            if let Some(known) = self.accepted.get(id).filter(|_| !is_odd && random.u8(..3) > 0) {
                text.clone_from(&known[random.usize(..known.len())]);
            }
            // Most odd values are turned away at once. A long one gets to the screens behind the form.
            if is_odd && random.bool() {
                *text = values::long(random);
            }
            self.typed.extend((!is_odd).then(|| (id.to_owned(), text.clone())));
        }
        Some((choice, action))
    }

    /// A form that was taken has gone, or has been emptied.
    fn review(&mut self, screen: &Screen) {
        let is_gone =
            |id: &str| screen.get(id).is_none_or(|node| node.value.as_deref() == Some(""));

        if self.typed.iter().any(|(id, _)| is_gone(id)) {
            for (id, text) in self.typed.drain(..) {
                let known = self.accepted.entry(id).or_default();
                if known.len() < MOST_ACCEPTED && !known.contains(&text) {
                    known.push(text);
                }
            }
        }
    }
}

fn send(
    screen: &Screen,
    choices: &Choices,
    after: &str,
    random: &mut Rng,
) -> Option<(Choice, Action)> {
    let start =
        screen.nodes().iter().position(|node| !after.is_empty() && node.id == after).unwrap_or(0);
    let mut distance = 0.0;

    let weighed = choices.all.iter().filter_map(|choice| {
        let node = &screen[choice.node.filter(|&index| index >= start)?];
        let weight = match (choice.verb, node.role) {
            (Verb::Submit, _) => 3.0,
            (Verb::Click, Role::Button) if lexicon::ONWARDS.starts(&node.name) => 20.0,
            (Verb::Click, Role::Button) if lexicon::BACKWARDS.starts(&node.name) => 0.1,
            (Verb::Click, Role::Button) => 1.0,
            _ => return None,
        };
        distance += 1.0;
        Some((*choice, weight / distance))
    });

    draw(weighed, random).map(|choice| (choice, choice.action(screen, false, random)))
}
