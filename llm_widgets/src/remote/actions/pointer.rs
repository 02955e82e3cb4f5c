//! What the mouse does.

use iced_core::{Event, Point, Rectangle, Vector, mouse};
use llm_schema::{Role, Target};

use super::target::Need;
use super::{Attempt, Performer, refuse};
use crate::remote::runtime::log::log;
use crate::tree::rectangle;

/// More than any driver makes within the time of a double click.
const REMEMBERED_CLICKS: usize = 4096;

/// How many moves a drag is made of. Widgets start to drag only once the pointer has left a margin.
const DRAG_MOVES: u8 = 8;

/// Far enough, in pixels, to leave that margin.
const DRAG_MARGIN: f32 = 12.0;

impl Performer {
    pub(super) fn click(
        &mut self,
        target: &Target,
        button: mouse::Button,
        times: usize,
    ) -> Attempt {
        let index = self.find_enabled(target, Need::ANY)?;
        let index = self.aim(target, index)?;

        // A click takes the caret from an input, which says nothing about the control.
        let has_caret = self
            .reading
            .screen
            .nodes()
            .iter()
            .any(|node| node.focused && node.role != Role::Window);
        let window = self.window()?;
        let before = if self.options.with_drawn_text && !has_caret {
            self.host.pixel_hash(window)?
        } else {
            None
        };

        self.tap_on(target, index, button)?;
        (1..times).try_for_each(|_| self.tap(button))?;

        self.refresh()?;
        let is_same_text = || self.reading.screen.reads_as(&log().screen);
        if before.is_some() && is_same_text() && self.host.pixel_hash(window)? != before {
            log().has_unseen_effect = true;
        }
        Ok(())
    }

    pub(super) fn hover(&mut self, target: &Target) -> Attempt {
        let index = self.find(target, Need::ANY)?;
        self.aim(target, index).map(drop)
    }

    pub(super) fn drag(&mut self, from: &Target, to: &Target) -> Attempt {
        // Nothing is picked up unless there is somewhere to put it.
        self.find(to, Need::ANY)?;
        let window = self.current;
        let index = self.find_enabled(from, Need::ANY)?;
        if window != self.current {
            return refuse(format!("{from} and {to} are in different windows"));
        }
        let index = self.aim(from, index)?;
        if let Some(grip) = self.reading.places[index].grip
            && !matches!(from, Target::At(..))
        {
            self.move_to(rectangle(self.node(index).bounds).position() + grip)?;
        }

        let start = self.cursor.position().unwrap_or_default();
        let goal = self.reading.resolve(to, Need::ANY.suits)?;
        let is_in_view = self.reading.places[goal].visible.is_some();

        self.grab(from, index)?;
        let end = match to {
            Target::At(x, y) => Ok(Point::new(*x as f32, *y as f32)),
            _ if is_in_view => Ok(self.reading.places[goal].visible.unwrap_or_default().center()),
            _ => self.scroll_while_dragging(start, goal),
        };

        let (start, end_or_start) =
            (self.cursor.position().unwrap_or(start), *end.as_ref().unwrap_or(&start));
        for step in 1..=DRAG_MOVES {
            self.move_to(
                start + (end_or_start - start) * (f32::from(step) / f32::from(DRAG_MOVES)),
            )?;
        }
        self.mouse(mouse::Event::ButtonReleased(mouse::Button::Left))?;
        end.map(drop)
    }

    /// Turns the wheel in the middle of a drag, until the node at `goal` is in view.
    fn scroll_while_dragging(&mut self, start: Point, goal: usize) -> Attempt<Point> {
        self.move_to(start + Vector::new(0.0, DRAG_MARGIN))?;
        let goal = self.follow(goal)?;
        self.is_dragging = true;
        let goal = self.scroll_into_view(goal);
        self.is_dragging = false;
        Ok(self.reading.places[goal?].visible.unwrap_or_default().center())
    }

    /// Presses and releases a button where the pointer is.
    pub(super) fn tap(&mut self, button: mouse::Button) -> Attempt {
        self.press_button(button)?;
        self.mouse(mouse::Event::ButtonReleased(button)).map(drop)
    }

    /// Presses a button, and returns the layout bounds of the wrappers that take the press.
    pub(super) fn press_button(&mut self, button: mouse::Button) -> Attempt<Vec<Rectangle>> {
        if self.clicks.len() == REMEMBERED_CLICKS {
            self.clicks.pop_front();
        }
        // A click of another button does not come between the two halves of a double click.
        self.last_press = self.cursor.position().filter(|_| button == mouse::Button::Left);
        self.clicks.extend(self.last_press);

        self.mouse(mouse::Event::ButtonPressed(button))
    }

    /// Moves the pointer, and returns the layout bounds of the wrappers that it reaches.
    pub(super) fn move_to(&mut self, position: Point) -> Attempt<Vec<Rectangle>> {
        self.cursor = mouse::Cursor::Available(position);
        self.mouse(mouse::Event::CursorMoved { position })
    }

    pub(super) fn mouse(&mut self, event: mouse::Event) -> Attempt<Vec<Rectangle>> {
        self.send(Event::Mouse(event))
    }

    pub(super) fn send(&mut self, event: Event) -> Attempt<Vec<Rectangle>> {
        Ok(self.host.send(self.window()?, event, self.cursor)?)
    }
}
