//! Keeps a menu or a dialog from taking the input that is meant for something else.

use iced_core::{Rectangle, mouse};
use llm_schema::{Node, Role, Target};

use super::{Attempt, Performer, refuse};

impl Performer {
    /// Closes the open menus of pick lists, unless the node at `index` is a part of one, and returns
    /// its index afterwards. A click anywhere else would close the menu, and might do no more.
    pub(super) fn close_lists_beside(&mut self, index: usize) -> Attempt<usize> {
        let (screen, places) = (&self.reading.screen, &self.reading.places);
        let is_open = |list: &usize| screen[*list].role == Role::Select && screen[*list].expanded;
        let is_menu = screen[index].role == Role::Menu || places[index].is_listed;
        let Some(list) =
            self.window_of(index).find(is_open).filter(|&list| list != index && !is_menu)
        else {
            return Ok(index);
        };

        let node = self.node(index).clone();
        self.aim_at(list)?;
        self.tap(mouse::Button::Left)?;
        self.follow_node(&node, index)
    }

    /// Clicks `target`, which is at `index` and under the pointer. If the click only closes a
    /// popup, it clicks again, as a person would.
    pub(super) fn tap_on(
        &mut self,
        target: &Target,
        index: usize,
        button: mouse::Button,
    ) -> Attempt {
        let is_swallowed = self.press_on(target, index, button)?;
        self.mouse(mouse::Event::ButtonReleased(button))?;
        if !is_swallowed {
            return Ok(());
        }

        let before = self.popups_beside(index);
        let index = self.follow(index)?;
        match self.popups_beside(index) {
            now if now == before => self.refuse_swallowed(index),
            now if now.is_empty() => {
                self.aim_at(index)?;
                self.tap(button)
            }
            // It has opened another popup, as the next title of a menu bar does.
            _ => Ok(()),
        }
    }

    /// Starts a drag on `target`, which is at `index` and under the pointer.
    pub(super) fn grab(&mut self, target: &Target, index: usize) -> Attempt {
        if self.press_on(target, index, mouse::Button::Left)? {
            self.mouse(mouse::Event::ButtonReleased(mouse::Button::Left))?;
            return self.refuse_swallowed(index);
        }
        Ok(())
    }

    /// Presses `button`, and tells whether a popup has kept that from the node at `index`.
    fn press_on(&mut self, target: &Target, index: usize, button: mouse::Button) -> Attempt<bool> {
        // A second click on what has opened a popup is meant to close it.
        let opener = self.last_press.zip(self.reading.places[index].visible);
        let is_opener = opener.is_some_and(|(point, own)| own.contains(point));
        let reached = self.press_button(button)?;

        let (screen, places) = (&self.reading.screen, &self.reading.places);
        let mut around = std::iter::once(index).chain(screen.ancestors(index));
        let taker = around.find(|&up| screen[up].role.is_control()).unwrap_or(index);

        Ok(places[taker].is_wrapped
            && !reached.contains(&places[taker].layout)
            && !is_opener
            && !matches!(target, Target::At(..))
            && !self.popups_beside(index).is_empty())
    }

    /// Where the popups of its window are, unless the node at `index` is in one.
    fn popups_beside(&self, index: usize) -> Vec<Rectangle> {
        let (screen, places) = (&self.reading.screen, &self.reading.places);
        if std::iter::once(index).chain(screen.ancestors(index)).any(|up| places[up].is_popup) {
            return Vec::new();
        }
        let popups = places[self.window_of(index)].iter().filter(|place| place.is_popup);
        popups.filter_map(|place| place.visible).collect()
    }

    fn refuse_swallowed(&self, index: usize) -> Attempt {
        refuse(format!("an open popup took the click on {}; close it first", self.node(index)))
    }

    /// A control of the dialog whose backdrop lies over all the region that would have to scroll to
    /// the node at `index`. Such a dialog lets the mouse through, or else the node would be covered.
    pub(super) fn dialog_over_region(&self, index: usize) -> Option<&Node> {
        let (screen, places) = (&self.reading.screen, &self.reading.places);
        if places[index].visible.is_some() {
            return None;
        }
        let (region, view) = (screen.ancestors(index))
            .find_map(|up| Some((up, places[up].scroll.and(places[up].visible)?)))?;
        let (backdrop, layer) = places[screen.subtree(region)].iter().find_map(|place| {
            place.backdrop.filter(|fill| view.is_within(&fill.expand(0.5))).zip(place.layer)
        })?;

        // A tint has no controls on it.
        let is_on_backdrop = |&later: &usize| {
            let place = &places[later];
            screen[later].role.is_control()
                && place.backdrop.is_none()
                && place.layer > Some(layer)
                && place.visible.is_some_and(|own| own.is_within(&backdrop))
        };
        let mut later = screen.subtree(region).end..self.window_of(index).end;
        later.find(is_on_backdrop).map(|own| &screen[own])
    }
}
