//! The blocks that a reader would miss something of, if iced built them.

use iced_core::text::{self, LineHeight};
use iced_core::widget::Tree;
use iced_core::{Element, Font, Layout};
use iced_widget::markdown::{self as native, Bullet, Catalog, Column, Row, Settings};
use iced_widget::{container, row};
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::widget::checkbox;
use crate::wrapper::{Anonymous, Wrapper};

/// Shows a list of points and tasks.
pub(super) fn unordered_list<'a, Message, Theme, Renderer>(
    viewer: &impl native::Viewer<'a, Message, Theme, Renderer>,
    settings: Settings,
    bullets: &'a [Bullet],
) -> Element<'a, Message, Theme, Renderer>
where
    Message: 'a,
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    let Settings { text_size, spacing, .. } = settings;
    let line = LineHeight::default().to_absolute(text_size);
    let tight = Settings { spacing: spacing * 0.6, ..settings };

    let entries = bullets.iter().map(|bullet| {
        let (mark, items): (Element<'a, Message, Theme, Renderer>, _) = match bullet {
            Bullet::Point { items } => (iced_widget::text("•").size(text_size).into(), items),
            Bullet::Task { items, done } => {
                (container(checkbox(*done).size(text_size)).center_y(line).into(), items)
            }
        };
        row![mark, native::view_with(items, tight, viewer)].spacing(spacing).into()
    });
    iced_widget::column(entries).spacing(spacing * 0.75).padding([0.0, spacing.0]).into()
}

/// Shows a table, which scrolls sideways.
pub(super) fn table<'a, Message, Theme, Renderer>(
    viewer: &impl native::Viewer<'a, Message, Theme, Renderer>,
    settings: Settings,
    columns: &'a [Column],
    rows: &'a [Row],
) -> Element<'a, Message, Theme, Renderer>
where
    Message: 'a,
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    let native = native::table(viewer, settings, columns, rows);
    Anonymous::new(native, Table { columns: columns.len() }).into()
}

/// Only iced can get at a row's cells, so its table is wrapped whole, with the region around it.
struct Table {
    columns: usize,
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Anonymous<'_, Table, Message, Theme, Renderer>
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        let mut table = WidgetNode::new(Role::Table);
        table.columns = self.facts.columns;
        table
    }

    fn inspect(&mut self, widget: &mut WidgetNode, _: &mut Tree, layout: Layout<'_>, _: &Renderer) {
        widget.divide(layout.child(0));
    }
}
