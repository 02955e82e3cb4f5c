//! Finds a target, and a point on it that a person could reach.

use std::ops::Range;

use iced_core::{Point, Rectangle, Vector};
use llm_schema::{Node, Refusal, Role, Target, Visibility};

use super::{Attempt, Performer, refuse};
use crate::remote::runtime::log::log;

/// iced takes two clicks within 6 pixels and 300 ms for a double click. A fast replay would make
/// those where a slow recording did not, so successive clicks on a widget land this far apart.
const APART: f32 = 7.0;

/// The most points of one target at which the pointer is tried.
const MOST_TRIES: usize = 12;

/// What an action needs its target to be.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub suits: fn(&Node) -> bool,
    /// What to say of a widget that does not suit. With `None`, any widget will do.
    pub otherwise: Option<&'static str>,
}

impl Need {
    pub const ANY: Self = Self { suits: |node| node.role.is_control(), otherwise: None };
}

impl Performer {
    /// The index of `target`, which unfinished tasks get some time to bring about.
    pub(super) fn find(&mut self, target: &Target, need: Need) -> Attempt<usize> {
        self.await_until(|this| !target.matches(&this.reading.screen).is_empty())?;

        let screen = &self.reading.screen;
        let index = self.reading.resolve(target, need.suits)?;
        let node = &screen[index];
        self.source.clone_from(&node.source);

        if let Some(otherwise) = need.otherwise.filter(|_| !(need.suits)(node)) {
            let suitable =
                screen.nodes().iter().filter(|other| (need.suits)(other) && other.is_reachable());
            let refusal = Refusal::new(format!("{node} {otherwise}"));
            return Err(refusal
                .with_nearest(&node.name, suitable.map(|other| (other.name.as_str(), other)))
                .into());
        }
        if node.covered {
            return Err(self.offer_usable(
                format!("{node} lies under a dialog or a menu, which must be closed first"),
                node,
            ));
        }
        if node.visibility == Visibility::Hidden {
            return refuse(format!("{node} cannot be seen, however one scrolls"));
        }

        let window = self.windows.iter().rfind(|(_, root)| *root <= index).map(|(id, _)| *id);
        if let Some(window) = window {
            self.turn_to(window)?;
        }
        Ok(index)
    }

    /// As [`find`](Self::find), for an action that presses its target, which a disabled control would
    /// ignore and an open pick list would swallow.
    pub(super) fn find_enabled(&mut self, target: &Target, need: Need) -> Attempt<usize> {
        // A point means whatever lies there, and a click on it may reach something under that.
        if let Target::At(..) = target {
            return self.find(target, need);
        }
        let is_disabled = |this: &Self| {
            target
                .resolve_among(&this.reading.screen, need.suits)
                .is_ok_and(|index| this.node(index).disabled)
        };
        self.await_until(|this| !is_disabled(this))?;

        let index = self.find(target, need)?;
        match self.node(index) {
            node if node.disabled => {
                Err(self
                    .offer_usable(format!("{node} takes no input until the app enables it"), node))
            }
            _ => self.close_lists_beside(index),
        }
    }

    fn offer_usable(&self, reason: String, instead_of: &Node) -> super::Interrupted {
        let nodes = self.reading.screen.nodes().iter();
        let usable =
            nodes.filter(|node| node.role.is_control() && node.is_reachable() && !node.disabled);

        Refusal::new(reason)
            .with_nearest(&instead_of.name, usable.map(|node| (node.name.as_str(), node)))
            .into()
    }

    /// Moves the pointer to `target`, which is at `index`, and returns its index afterwards.
    pub(super) fn aim(&mut self, target: &Target, index: usize) -> Attempt<usize> {
        if let Target::At(x, y) = target {
            self.move_to(Point::new(*x as f32, *y as f32))?;
            return Ok(index);
        }
        self.aim_at(index)
    }

    /// Moves the pointer to the node at `index`, and returns its index afterwards.
    pub(super) fn aim_at(&mut self, mut index: usize) -> Attempt<usize> {
        if self.reading.places[index].is_listed {
            self.aim_at_option(index)?;
            return Ok(index);
        }

        if let Some(own) = self.dialog_over_region(index) {
            return refuse(format!(
                "{} lies under the dialog that has {own}, which must be closed first",
                self.node(index)
            ));
        }
        index = self.scroll_into_view(index)?;
        index = self.scroll_clear(index)?;
        for attempt in 0..MOST_TRIES {
            let Some(point) = self.points(index).nth(attempt) else {
                break;
            };
            let place = self.reading.places[index].clone();
            let count = log().count;
            let is_reached = self.move_to(point)?.contains(&place.layout) || !place.is_wrapped;

            // The app may answer the pointer by moving things about.
            if log().count != count {
                index = self.follow(index)?;
            }
            if is_reached
                && self.reading.places[index].visible.is_some_and(|now| now.contains(point))
            {
                return Ok(index);
            }
        }

        refuse(format!(
            "the pointer cannot reach {}, because something lies over it",
            self.node(index)
        ))
    }

    /// Reads the screen again, and finds on it the node that was at `index`.
    pub(super) fn follow(&mut self, index: usize) -> Attempt<usize> {
        self.follow_node(&self.node(index).clone(), index)
    }

    /// As [`follow`](Self::follow), for a node of an earlier screen.
    pub(super) fn follow_node(&mut self, before: &Node, index: usize) -> Attempt<usize> {
        self.refresh()?;

        let nodes = self.reading.screen.nodes();
        let is_same = |node: &Node| match before.id.as_str() {
            "" => {
                (node.role, &node.name, &node.source) == (before.role, &before.name, &before.source)
            }
            id => node.id == id,
        };
        let same = (0..nodes.len()).filter(|&now| is_same(&nodes[now]));

        same.min_by_key(|now| now.abs_diff(index))
            .map_or_else(|| refuse(format!("{before} has gone")), Ok)
    }

    /// The nodes of the window that has the one at `index`.
    pub(super) fn window_of(&self, index: usize) -> Range<usize> {
        let screen = &self.reading.screen;
        screen.subtree(screen.ancestors(index).last().unwrap_or(index))
    }

    /// The points of a node that nothing else would take a click at, best first.
    pub(super) fn points(&self, index: usize) -> impl Iterator<Item = Point> + use<> {
        let (screen, places) = (&self.reading.screen, &self.reading.places);
        let own = places[index].visible.unwrap_or_default();
        let window = self.window_of(index);

        // Whatever comes later in the tree lies on top, or is within the node and gets events first.
        let is_obstacle = |later: &usize| {
            let role = screen[*later].role;
            places[*later].blocks
                || role.is_control() && !screen[*later].disabled
                || role == Role::Scrollable && screen.subtree(index).contains(later)
        };
        let obstacles: Vec<Rectangle> = (index + 1..window.end)
            .filter(|&later| {
                places[later].visible.is_some_and(|other| other.intersection(&own).is_some())
            })
            .filter(is_obstacle)
            .filter_map(|later| places[later].visible)
            .collect();

        let near = [(0.0, 0.0), (APART, 0.0), (-APART, 0.0), (0.0, APART), (0.0, -APART)];
        let near = near.map(|(x, y)| own.center() + Vector::new(x, y));
        let shares = [0.5, 0.25, 0.75, 0.02, 0.98];
        let spread = shares.into_iter().flat_map(|down| {
            shares.map(|across| own.position() + Vector::new(own.width * across, own.height * down))
        });

        let last_click = self.clicks.iter().rfind(|click| own.contains(**click));
        let mut points: Vec<Point> =
            near.into_iter().chain(spread).filter(|point| own.contains(*point)).collect();
        points.sort_by_key(|point| {
            let is_obstructed = obstacles.iter().any(|obstacle| obstacle.contains(*point));
            (is_obstructed, last_click.is_some_and(|last| last.distance(*point) < APART - 0.5))
        });

        // Where controls fill a node whole, as a link fills its text, a click on it is theirs.
        let is_free =
            move |point: &Point| !obstacles.iter().any(|obstacle| obstacle.contains(*point));
        let is_filled = !screen[index].role.is_control() && !points.iter().any(&is_free);
        points.into_iter().filter(move |point| is_filled || is_free(point))
    }
}
