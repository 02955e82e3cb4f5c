//! Gets through forms and wizards, which single random steps almost never do.

use llm_schema::{Role, lexicon};

use super::offer::Offer;
use super::operate::BURSTS;
use crate::error::Result;
use crate::fingerprint::{ControlKey, tally};
use crate::search::choices::{Choice, Verb};
use crate::search::draw::draw;
use crate::search::inputs::{Style, Typed};
use crate::search::knowledge::Lesson;
use crate::search::moves::Move;
use crate::search::walker::Walker;

const MOST_FIELDS: usize = 14;
/// How often a page is filled in while nothing can send it.
const MOST_ROUNDS: usize = 4;
/// A wizard has fewer, so these go round in a circle.
const MOST_PAGES: usize = 12;

/// A field by its id, which outlasts the steps before it.
struct Blank {
    id: String,
    verb: Verb,
}

pub fn offer(walker: &Walker<'_>, offers: &mut Vec<Offer>) {
    let step = inputs(walker).map(|inputs| Move::new(("form", inputs), 1.5));
    offers.extend(step.map(|step| Offer::sequence(step, fill_in)));
}

/// Fills in this screen and sends it, and then each page that follows. At times it sends one form
/// over and over, to fill a list.
fn fill_in(walker: &mut Walker<'_>) -> Result<()> {
    let is_burst = walker.random.u8(..8) == 0;
    let mut repeats = if is_burst { BURSTS[walker.random.usize(..BURSTS.len())] } else { 0 };
    let mut pages = 0;

    while walker.goes_on() && pages < MOST_PAGES {
        let (place, form) = (walker.choices.place, inputs(walker));
        if !send_page(walker)? {
            break;
        }
        if repeats > 0 && inputs(walker) == form {
            repeats -= 1;
            continue;
        }
        // It may have been one page of a wizard.
        pages += 1;
        match walker.random.u8(..8) {
            _ if place == walker.choices.place || !walker.choices.has_controls() => break,
            0 => break,
            1 => go_back(walker)?,
            _ => {}
        }
    }
    Ok(())
}

/// Fills in the screen and sends it, with other values for as long as nothing can send it. Tells
/// whether that had an effect.
fn send_page(walker: &mut Walker<'_>) -> Result<bool> {
    for _ in 0..MOST_ROUNDS {
        let blanks = blanks(walker);
        let sane = fill(walker, &blanks)?;
        let first = blanks.iter().find(|blank| blank.verb == Verb::Type).or(blanks.first());
        let Some((index, choice)) = sender(walker, first) else { continue };
        walker.operate(&choice, index, Style::Sane)?;

        // A form that was taken has gone, or has been emptied.
        let is_gone = |blank: &Blank| {
            walker.screen().get(&blank.id).is_none_or(|node| node.value.as_deref() == Some(""))
        };
        if blanks.iter().filter(|blank| blank.verb == Verb::Type).any(is_gone) {
            let trigger = walker.last_of_way();
            for (field, text) in sane {
                walker.learn(Lesson::Accepted(Typed {
                    field,
                    text,
                    is_sane: true,
                    trigger: trigger.clone(),
                }));
            }
        }
        return Ok(walker.has_changed());
    }
    Ok(false)
}

/// Fills in plausible values, but at times one odd one. Gives the plausible texts.
fn fill(walker: &mut Walker<'_>, blanks: &[Blank]) -> Result<Vec<(ControlKey, String)>> {
    let (odd, mut sane) = (walker.random.usize(..blanks.len().max(1) * 5 / 2), Vec::new());
    let held = |walker: &Walker<'_>, id| {
        walker.screen().get(id)?.value.clone().filter(|text| !text.is_empty())
    };

    for (place, Blank { id, verb }) in blanks.iter().enumerate() {
        let field = walker.choices.by_id(walker.screen(), id, *verb);
        let Some((index, choice)) =
            field.filter(|(_, choice)| !walker.known.moves.is_harmful(choice.step))
        else {
            continue;
        };
        let is_secure = walker.screen()[index].secure;
        if place == odd {
            // Most odd values are turned away at once. A long one gets to the screens behind the form.
            let style = if walker.random.u8(..3) == 0 { Style::Long } else { Style::Odd };
            walker.operate(&choice, index, style)?;
        } else if held(walker, id).is_none() || walker.random.bool() {
            walker.operate(&choice, index, Style::Sane)?;
            let text = held(walker, id).filter(|_| *verb == Verb::Type && !is_secure);
            sane.extend(text.map(|text| (choice.control, text)));
        }
    }
    Ok(sane)
}

fn blanks(walker: &mut Walker<'_>) -> Vec<Blank> {
    let (screen, all) = (walker.player.screen(), walker.choices.by_node());
    let alike = tally(all.iter().map(|(_, choice)| choice.control.family));

    let is_blank = |(index, choice): &&(usize, &Choice)| {
        let node = &screen[*index];
        match choice.verb {
            // Filling in a filter may hide the very row that the form adds.
            Verb::Type => {
                node.role == Role::Textbox
                    && (!lexicon::FILTERS.starts(&node.name) || walker.random.u8(..4) == 0)
            }
            Verb::Select => node.value.as_deref().is_none_or(str::is_empty),
            // A lone checkbox may be terms to accept. Many from one line are rows of a list.
            Verb::Toggle => {
                node.checked == Some(false)
                    && (node.role == Role::Radio || alike[&choice.control.family] == 1)
                    && walker.random.u8(..4) > 0
            }
            _ => false,
        }
    };
    let blank = |(index, choice): &(usize, &Choice)| Blank {
        id: screen[*index].id.clone(),
        verb: choice.verb,
    };
    all.iter().filter(is_blank).map(blank).take(MOST_FIELDS).collect()
}

/// The control that takes the form further. It is sought from the `first` field on.
fn sender(walker: &mut Walker<'_>, first: Option<&Blank>) -> Option<(usize, Choice)> {
    let screen = walker.player.screen();
    let start = first.and_then(|blank| screen.nodes().iter().position(|node| node.id == blank.id));
    let mut distance = 0.0;

    let all = walker.choices.by_node().into_iter();
    let all = all.filter(|(index, choice)| {
        Some(*index) >= start && !walker.known.moves.is_harmful(choice.step)
    });
    let weighed = all.filter_map(|(index, choice)| {
        let node = &screen[index];
        let weight = match (choice.verb, node.role) {
            (Verb::Submit, _) => 3.0,
            (Verb::Click, Role::Button) if lexicon::ONWARDS.starts(&node.name) => 20.0,
            (Verb::Click, Role::Button) if lexicon::BACKWARDS.starts(&node.name) => return None,
            (Verb::Click, Role::Button) => 1.0,
            _ => return None,
        };
        distance += 1.0;
        Some(((index, choice), weight / distance))
    });
    draw(weighed, &mut walker.random).map(|(index, choice)| (index, choice.clone()))
}

/// Returns to the page before, to change an earlier answer.
fn go_back(walker: &mut Walker<'_>) -> Result<()> {
    let is_back = |(index, choice): &(usize, &Choice)| {
        choice.verb == Verb::Click && lexicon::BACK.starts(&walker.screen()[*index].name)
    };
    match walker.choices.by_node().into_iter().find(is_back) {
        Some((index, choice)) => walker.operate(&choice.clone(), index, Style::Sane),
        None => Ok(()),
    }
}

/// The families of the first and the last input, which tell one form from another.
fn inputs(walker: &Walker<'_>) -> Option<(u64, u64)> {
    let inputs = walker.choices.all.iter().filter(|choice| choice.verb == Verb::Type);
    let mut families = inputs.map(|choice| choice.control.family);
    families.clone().next().zip(families.next_back())
}
