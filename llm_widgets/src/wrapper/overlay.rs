use std::rc::Rc;

use iced_core::widget::Operation;
use iced_core::{Clipboard, Event, Layout, Overlay, Shell, Size, layout, mouse, overlay, renderer};

use super::{Menu, probe};
use crate::read;
use crate::tree::Key;
use crate::tree::WidgetNode;

/// An overlay that behaves as the one within, but for its [`Purpose`].
pub(crate) struct OverlayWrapper<'a, Message, Theme, Renderer> {
    inner: overlay::Element<'a, Message, Theme, Renderer>,
    purpose: Purpose,
}

enum Purpose {
    /// Tells a reader of the menu within, which says nothing of itself.
    Menu { owner: Key, options: Rc<[String]>, row: f32 },
    /// Tells a reader that all of a window's overlays are within, and gives them a driver's cursor,
    /// if there is one, in place of the real one.
    Root(Option<mouse::Cursor>),
}

impl<'a, Message: 'a, Theme: 'a, Renderer> OverlayWrapper<'a, Message, Theme, Renderer>
where
    Renderer: iced_core::Renderer + 'a,
{
    pub fn menu(owner: Key, options: Rc<[String]>) -> Menu<'a, Message, Theme, Renderer> {
        Box::new(move |inner, row| {
            let purpose = Purpose::Menu { owner, options, row };
            overlay::Element::new(Box::new(Self { inner, purpose }))
        })
    }

    pub fn root(
        inner: overlay::Element<'a, Message, Theme, Renderer>,
        cursor: Option<mouse::Cursor>,
    ) -> overlay::Element<'a, Message, Theme, Renderer> {
        overlay::Element::new(Box::new(Self { inner, purpose: Purpose::Root(cursor) }))
    }
}

impl Purpose {
    fn cursor(&self, real: mouse::Cursor) -> mouse::Cursor {
        match self {
            Self::Root(cursor) => cursor.unwrap_or(real),
            Self::Menu { .. } => real,
        }
    }
}

impl<Message, Theme, Renderer> Overlay<Message, Theme, Renderer>
    for OverlayWrapper<'_, Message, Theme, Renderer>
where
    Renderer: iced_core::Renderer,
{
    fn layout(&mut self, renderer: &Renderer, bounds: Size) -> layout::Node {
        self.inner.as_overlay_mut().layout(renderer, bounds)
    }

    fn draw(
        &self,
        renderer: &mut Renderer,
        theme: &Theme,
        style: &renderer::Style,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
    ) {
        self.inner.as_overlay().draw(renderer, theme, style, layout, self.purpose.cursor(cursor));
    }

    fn operate(&mut self, layout: Layout<'_>, renderer: &Renderer, operation: &mut dyn Operation) {
        if let Purpose::Menu { owner, options, row } = &self.purpose
            && read::is_reading(operation)
        {
            let mut list = layout.children().next().unwrap_or(layout).bounds();
            // A short list is stretched to fill its menu, but its rows stay as tall as their owner.
            if list.height <= layout.bounds().height {
                list.height = list.height.min(row * options.len() as f32);
            }
            read::open(operation, layout.bounds(), WidgetNode::menu(*owner, options, list));
            read::close(operation);
        }
        if let Purpose::Root(_) = self.purpose {
            let inner = self.inner.as_overlay();
            read::overlay(operation, layout, |point| {
                inner.mouse_interaction(layout, mouse::Cursor::Available(point), renderer)
            });
        }
        self.inner.as_overlay_mut().operate(layout, renderer, operation);
    }

    fn update(
        &mut self,
        event: &Event,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        renderer: &Renderer,
        clipboard: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
    ) {
        let cursor = self.purpose.cursor(cursor);
        probe::set_in_overlay(true);
        self.inner.as_overlay_mut().update(event, layout, cursor, renderer, clipboard, shell);
        probe::set_in_overlay(matches!(self.purpose, Purpose::Menu { .. }));
    }

    fn mouse_interaction(
        &self,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        renderer: &Renderer,
    ) -> mouse::Interaction {
        self.inner.as_overlay().mouse_interaction(layout, self.purpose.cursor(cursor), renderer)
    }

    fn overlay<'b>(
        &'b mut self,
        layout: Layout<'b>,
        renderer: &Renderer,
    ) -> Option<overlay::Element<'b, Message, Theme, Renderer>> {
        let nested = self.inner.as_overlay_mut().overlay(layout, renderer)?;

        Some(match self.purpose {
            Purpose::Root(cursor) => OverlayWrapper::root(nested, cursor),
            Purpose::Menu { .. } => nested,
        })
    }

    fn index(&self) -> f32 {
        self.inner.as_overlay().index()
    }
}
