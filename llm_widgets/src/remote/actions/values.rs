//! Actions that say what a control should hold, and check that it then does.

use iced_core::{Point, mouse};
use llm_schema::{Node, NoteKind, Refusal, Role, Target, Text, quote};

use super::target::Need;
use super::{Attempt, Performer, refuse};
use crate::remote::runtime::log::log;
use crate::tree::rectangle;

impl Performer {
    pub(super) fn toggle(&mut self, target: &Target, on: bool) -> Attempt {
        let need =
            Need { suits: |node| node.checked.is_some(), otherwise: Some("cannot be checked") };
        let index = self.find_enabled(target, need)?;
        let node = self.node(index).clone();

        if node.checked == Some(on) {
            log().note(
                NoteKind::Other,
                format!("#{} was {} already", node.id, if on { "checked" } else { "unchecked" }),
            );
            return Ok(());
        }
        if node.role == Role::Radio && !on {
            return refuse(format!("{node} is unchecked by checking another radio"));
        }

        self.aim(target, index)?;
        self.tap(mouse::Button::Left)?;
        self.confirm(&node.id, |node| node.checked == Some(on))
    }

    pub(super) fn select(&mut self, target: &Target, option: &Text) -> Attempt {
        let need =
            Need { suits: |node| node.role.has_options(), otherwise: Some("has no options") };
        let mut index = self.find_enabled(target, need)?;
        let node = self.node(index).clone();
        let wanted = offered(&node, &option.shown())?;

        if !node.expanded {
            index = self.aim(target, index)?;
            self.tap(mouse::Button::Left)?;
            index = self.follow(index)?;
        }
        // What was typed into a combobox filters its menu.
        if node.role == Role::Combobox && self.listed(wanted).is_none() {
            self.clear()?;
            index = self.follow(index)?;
        }

        let Some(listed) = self.listed(wanted) else {
            return refuse(format!("{} opened no menu with {}", self.node(index), quote(wanted)));
        };
        self.aim_at_option(listed)?;
        self.tap(mouse::Button::Left)?;
        self.confirm(&node.id, |node| node.value.as_deref() == Some(wanted))
    }

    pub(super) fn set(&mut self, target: &Target, value: f64) -> Attempt {
        let need =
            Need { suits: |node| node.role == Role::Slider, otherwise: Some("is no slider") };
        let index = self.find_enabled(target, need)?;
        let node = self.node(index).clone();
        let Some(range) = node.range.filter(|range| (range.min..=range.max).contains(&value))
        else {
            return refuse(format!("{node} has no range that holds {value}"));
        };

        let index = self.aim(target, index)?;
        let track = rectangle(self.node(index).bounds);
        let share = if range.max > range.min {
            ((value - range.min) / (range.max - range.min)) as f32
        } else {
            0.0
        };
        let goal = match self.reading.places[index].is_vertical {
            true => Point::new(track.center_x(), track.y + track.height * (1.0 - share)),
            false => Point::new(track.x + track.width * share, track.center_y()),
        };

        // A press at the goal sets it in one message. The very end of the track, and a part that
        // is out of view, can only be dragged to.
        let view = self.reading.places[index].visible.unwrap_or(track).shrink(0.01);
        let grip = Point::new(
            goal.x.clamp(view.x, view.x + view.width.max(0.0)),
            goal.y.clamp(view.y, view.y + view.height.max(0.0)),
        );
        self.move_to(grip)?;
        self.mouse(mouse::Event::ButtonPressed(mouse::Button::Left))?;
        self.move_to(goal)?;
        self.mouse(mouse::Event::ButtonReleased(mouse::Button::Left))?;

        let is_near = |held: f64| (held - value).abs() <= (range.max - range.min) * 1e-6;
        self.confirm(&node.id, |node| {
            node.value.as_ref().and_then(|held| held.parse().ok()).is_some_and(is_near)
        })
    }

    /// The option of an open menu that has this name.
    fn listed(&self, name: &str) -> Option<usize> {
        self.reading
            .screen
            .nodes()
            .iter()
            .rposition(|node| node.role == Role::Option && node.name == name)
    }

    /// Says so if the control with `id` did not take the value that it was given.
    fn confirm(&mut self, id: &str, took_it: impl Fn(&Node) -> bool) -> Attempt {
        self.refresh()?;
        if let Some(node) = self.reading.screen.get(id).filter(|node| !took_it(node)) {
            log().note(
                NoteKind::ValueNotTaken,
                format!("the value was not taken as given: the screen has {node}"),
            );
        }
        Ok(())
    }
}

/// The option of `node` that `wanted` means.
fn offered<'a>(node: &'a Node, wanted: &str) -> Result<&'a str, Refusal> {
    let options = || node.options.iter().map(String::as_str);
    let alike: Vec<&str> = options()
        .filter(|option| option.trim().to_lowercase() == wanted.trim().to_lowercase())
        .collect();

    match (options().find(|option| *option == wanted), &alike[..]) {
        (Some(option), _) | (None, &[option]) => Ok(option),
        _ => Err(Refusal::new(format!("#{} has no option {}", node.id, quote(wanted)))
            .with_nearest(wanted, options().map(|option| (option, quote(option))))),
    }
}
