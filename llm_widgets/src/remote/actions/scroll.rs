//! What the wheel does.

use iced_core::{Point, Rectangle, Vector, mouse};
use llm_schema::{Direction, Role, Target, Visibility};

use super::target::Need;
use super::{Attempt, Performer, refuse};
use crate::tree::{Place, rectangle};

/// The share of a region that one `scroll` moves, so that the reader keeps some bearings.
const PAGE: f32 = 0.9;

/// Further than any content reaches, in pixels, yet exact when it is added to an offset.
const ALL_THE_WAY: f32 = 1e7;

impl Performer {
    pub(super) fn scroll(&mut self, target: &Target, direction: Direction) -> Attempt {
        let index = self
            .find(target, Need { suits: |node| node.role == Role::Scrollable, otherwise: None })?;
        let screen = &self.reading.screen;
        let takes_wheel = |&index: &usize| {
            screen[index].multiline
                || self.reading.places[index].takes_wheel
                || matches!(
                    screen[index].role,
                    Role::Scrollable | Role::Menu | Role::Canvas | Role::Custom
                )
        };
        let region = std::iter::once(index).chain(screen.ancestors(index)).find(takes_wheel);
        let region = region.or_else(|| screen.subtree(index).find(takes_wheel)).unwrap_or(index);

        let (way, is_page) = match direction {
            Direction::Up => (Vector::new(0.0, -1.0), true),
            Direction::Down => (Vector::new(0.0, 1.0), true),
            Direction::Left => (Vector::new(-1.0, 0.0), true),
            Direction::Right => (Vector::new(1.0, 0.0), true),
            Direction::Top => (Vector::new(0.0, -1.0), false),
            Direction::Bottom => (Vector::new(0.0, 1.0), false),
        };

        if self.reading.places[region].scroll.is_some() {
            let region = self.scroll_into_view(region)?;
            let size = self.node(region).bounds;
            let page = Vector::new(way.x * size.width, way.y * size.height) * PAGE;
            return self.turn_wheel(region, if is_page { page } else { way * ALL_THE_WAY });
        }

        // Other widgets count in notches of the wheel.
        self.aim(target, region)?;
        let lines = -way * if is_page { 3.0 } else { 1000.0 };
        self.roll(mouse::ScrollDelta::Lines { x: lines.x, y: lines.y })
    }

    /// Scrolls each region around a node until the node is in view, and returns its new index.
    pub(super) fn scroll_into_view(&mut self, mut index: usize) -> Attempt<usize> {
        let regions = |this: &Self, index| -> Vec<usize> {
            let ancestors = this.reading.screen.ancestors(index);
            ancestors.filter(|&region| this.reading.places[region].scroll.is_some()).collect()
        };

        // An inner region must be in view to take the wheel, and once it has moved, so may the outer.
        for _ in 0..2 * regions(self, index).len() {
            let around = regions(self, index);
            let inner = std::iter::once(index).chain(around.iter().copied());
            let mut moves = around.iter().zip(inner).filter_map(|(&region, inner)| {
                let view = self.reading.places[region].visible?;
                let bounds = rectangle(self.node(index).bounds);
                let own = rectangle(self.node(inner).bounds);
                Some((region, shortfall(bounds.intersection(&own).unwrap_or(own), view)?))
            });
            let Some((region, distance)) = moves.next() else {
                break;
            };

            self.turn_wheel(region, distance)?;
            index = self.follow(index)?;
        }

        match self.node(index) {
            node if node.visibility == Visibility::Visible => Ok(index),
            node => refuse(format!("scrolling does not bring {node} into view")),
        }
    }

    /// Scrolls a node out from under a bar that floats over its region, and returns its new index.
    pub(super) fn scroll_clear(&mut self, index: usize) -> Attempt<usize> {
        let (screen, places) = (&self.reading.screen, &self.reading.places);
        let Some(region) = screen.ancestors(index).find(|&up| places[up].scroll.is_some()) else {
            return Ok(index);
        };
        let (own, view) = (places[index].visible.unwrap_or_default(), &places[region].visible);
        let window = self.window_of(index);

        let is_under =
            |bar: &Place| bar.blocks && bar.visible.is_some_and(|it| it.intersects(&own));
        if !places[screen.subtree(region).end..window.end].iter().any(is_under) {
            return Ok(index);
        }
        let distance = own.center_y() - view.unwrap_or_default().center_y();
        self.turn_wheel(region, Vector::new(0.0, distance.round()))?;
        self.follow(index)
    }

    /// Moves the pointer to an option of an open menu. A menu does not tell how far it has
    /// scrolled, so it is first scrolled to its top.
    pub(super) fn aim_at_option(&mut self, option: usize) -> Attempt {
        let screen = &self.reading.screen;
        let menu = screen.parent(option).unwrap_or(option);
        let view = rectangle(screen[menu].bounds);
        let middle = rectangle(screen[option].bounds).center();
        let list = screen[option].bounds.height * screen.children(menu).count() as f32;
        let offset = (middle.y - view.center_y()).clamp(0.0, (list - view.height).max(0.0)).round();

        if list > view.height {
            self.move_to(view.center())?;
            self.wheel(Vector::new(0.0, -ALL_THE_WAY))?;
            self.wheel(Vector::new(0.0, offset))?;
        }
        // Near the left edge, clear of the scrollbar.
        self.move_to(Point::new(view.x + view.width / 4.0, middle.y - offset)).map(drop)
    }

    fn turn_wheel(&mut self, region: usize, distance: Vector) -> Attempt {
        let view = self.reading.places[region].visible.unwrap_or_default();
        let (screen, places) = (&self.reading.screen, &self.reading.places);
        let wheel_takers: Vec<Rectangle> = (screen.subtree(region).skip(1))
            .filter(|&inner| {
                let node = &screen[inner];
                node.multiline
                    || places[inner].takes_wheel
                    || matches!(node.role, Role::Scrollable | Role::Canvas | Role::Custom)
            })
            .filter_map(|inner| places[inner].visible)
            .collect();

        // Over the scrollbar, nothing within the region can take the wheel.
        let scrollbar = Point::new(view.x + view.width - 2.0, view.y + view.height - 2.0);
        let is_free = |point: &Point| !wheel_takers.iter().any(|area| area.contains(*point));
        let point = self.points(region).find(is_free).unwrap_or(scrollbar);

        self.move_to(point)?;
        self.wheel(distance)
    }

    fn wheel(&mut self, distance: Vector) -> Attempt {
        self.roll(mouse::ScrollDelta::Pixels { x: -distance.x, y: -distance.y })
    }

    fn roll(&mut self, delta: mouse::ScrollDelta) -> Attempt {
        // For a while after it has scrolled, a region keeps the wheel from those within it. That
        // is measured in real time, but also ends when the pointer leaves the window.
        if !self.is_dragging {
            self.mouse(mouse::Event::CursorLeft)?;
            self.mouse(mouse::Event::CursorEntered)?;
        }
        self.mouse(mouse::Event::WheelScrolled { delta }).map(drop)
    }
}

/// How far `view` must move to be centred on `bounds`, unless it shows their middle already.
fn shortfall(bounds: Rectangle, view: Rectangle) -> Option<Vector> {
    let axis = |start: f32, length: f32, view_start: f32, view_length: f32| {
        let shown = (start + length).min(view_start + view_length) - start.max(view_start);
        let is_enough = shown >= length.min(view_length) / 2.0;
        if is_enough {
            0.0
        } else {
            (start + length / 2.0 - view_start - view_length / 2.0).round()
        }
    };

    let distance = Vector::new(
        axis(bounds.x, bounds.width, view.x, view.width),
        axis(bounds.y, bounds.height, view.y, view.height),
    );
    (distance != Vector::ZERO).then_some(distance)
}
