//! Actions that say what a control should hold, and check that it then does.

use iced_core::{Point, mouse};
use llm_schema::{Node, NoteKind, Refusal, Role, Target, Text, quote};

use super::target::Need;
use super::{Attempt, Performer, refuse};
use crate::remote::runtime::log::log;
use crate::tree::rectangle;

/// How often the handle of a slider is moved after a track that moves away from it.
const MOST_MOVES: usize = 4;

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

        let index = self.aim(target, index)?;
        self.tap_on(target, index, mouse::Button::Left)?;
        self.confirm(&node.id, |node| node.checked == Some(on))
    }

    pub(super) fn select(&mut self, target: &Target, option: &Text) -> Attempt {
        let need =
            Need { suits: |node| node.role.has_options(), otherwise: Some("has no options") };
        let mut index = self.find_enabled(target, need)?;
        let node = self.node(index).clone();
        let masked = log().secrets.text(&option.shown());
        let wanted = offered(&node, &masked)?;

        if !node.expanded {
            index = self.aim(target, index)?;
            self.tap_on(target, index, mouse::Button::Left)?;
            index = self.follow_node(&node, index)?;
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
        let mut goal = self.point_on_track(index, value);

        // A press at the goal sets it in one message. The very end of the track, and a part that
        // is out of view, can only be dragged to.
        let view = self.reading.places[index].visible.unwrap_or_default().shrink(0.01);
        let grip = Point::new(
            goal.x.clamp(view.x, view.x + view.width.max(0.0)),
            goal.y.clamp(view.y, view.y + view.height.max(0.0)),
        );
        self.move_to(grip)?;
        self.grab(target, index)?;

        let is_near = |held: f64| (held - value).abs() <= (range.max - range.min) * 1e-6;
        let holds_it = |node: &Node| {
            node.value.as_ref().and_then(|held| held.parse().ok()).is_some_and(is_near)
        };
        // A new value may move or resize the track, so each move aims at where it is by then.
        for _ in 0..MOST_MOVES {
            self.refresh()?;
            match self.reading.screen.nodes().iter().position(|now| now.id == node.id) {
                Some(now) if holds_it(self.node(now)) => break,
                Some(now) => goal = self.point_on_track(now, value),
                None => {}
            }
            if self.cursor.position() == Some(goal) {
                break;
            }
            self.move_to(goal)?;
        }
        self.mouse(mouse::Event::ButtonReleased(mouse::Button::Left))?;
        self.confirm(&node.id, holds_it)
    }

    /// The point at which the slider at `index` has `value`.
    fn point_on_track(&self, index: usize, value: f64) -> Point {
        let track = rectangle(self.node(index).bounds);
        let range = self.node(index).range.filter(|range| range.max > range.min);
        let share = range.map_or(0.0, |range| (value - range.min) / (range.max - range.min)) as f32;

        if self.reading.places[index].is_vertical {
            Point::new(track.center_x(), track.y + track.height * (1.0 - share))
        } else {
            Point::new(track.x + track.width * share, track.center_y())
        }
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
