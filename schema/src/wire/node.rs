use std::borrow::Cow;
use std::collections::BTreeSet;
use std::mem;
use std::sync::{Mutex, PoisonError};

use super::app_capnp::{self as wire, Checked};
use super::{drawn_text, string, strings};
use crate::{Naming, Node, Range, Role, Source, Style, Visibility};

pub(super) fn write(node: &Node, mut out: wire::node::Builder<'_>) -> capnp::Result<()> {
    // Most strings of most nodes are empty, and a null pointer reads as empty at no cost.
    macro_rules! set_unless_empty {
        ($($field:ident => $set:ident),*) => {$(
            if !node.$field.is_empty() {
                out.$set(&node.$field);
            }
        )*};
    }
    set_unless_empty!(
        name => set_name, id => set_id, alias => set_alias, alias_id => set_alias_id,
        placeholder => set_placeholder, tip => set_tip,
        icon => set_icon, color => set_color, action => set_action, on_input => set_on_input, on_submit => set_on_submit
    );

    out.set_role(node.role.as_str());
    out.set_depth(node.depth);
    out.set_disabled(node.disabled);
    out.set_focused(node.focused);
    out.set_expanded(node.expanded);
    out.set_secure(node.secure);
    out.set_multiline(node.multiline);
    out.set_covered(node.covered);
    out.set_unread(node.unread);
    out.set_struck(node.struck);
    out.set_toggles(node.toggles);
    out.set_naming(match node.naming {
        Naming::Label => wire::Naming::Label,
        Naming::Author => wire::Naming::Author,
        Naming::Placeholder => wire::Naming::Placeholder,
        Naming::Neighbour => wire::Naming::Neighbour,
        Naming::Tooltip => wire::Naming::Tooltip,
        Naming::Message => wire::Naming::Message,
        Naming::Position => wire::Naming::Position,
    });
    out.set_checked(match node.checked {
        None => Checked::NotCheckable,
        Some(false) => Checked::Unchecked,
        Some(true) => Checked::Checked,
    });
    out.set_visibility(match node.visibility {
        Visibility::Visible => wire::Visibility::Visible,
        Visibility::ScrolledAway => wire::Visibility::ScrolledAway,
        Visibility::Hidden => wire::Visibility::Hidden,
    });

    if let Some(value) = &node.value {
        out.set_value(value);
    }
    if !node.options.is_empty() {
        out.set_options(&node.options[..])?;
    }
    if let Some(Range { min, max, step }) = node.range {
        let mut range = out.reborrow().init_range();
        range.set_min(min);
        range.set_max(max);
        range.set_step(step);
    }
    if let Some(Style { background, border, text, bold, marks }) = node.style {
        let mut style = out.reborrow().init_style();
        style.set_background(background);
        style.set_border(border);
        style.set_text(text);
        style.set_bold(bold);
        style.set_marks(marks);
    }
    if let Some(source) = &node.source {
        write_source(source, out.reborrow().init_source());
    }

    if !node.drawn_text.is_empty() {
        let mut list = out.reborrow().init_ink(node.drawn_text.len() as u32);
        for (index, drawn) in (0..).zip(&node.drawn_text) {
            drawn_text::write(drawn, list.reborrow().get(index));
        }
    }

    drawn_text::write_rect(node.bounds, out.init_bounds());
    Ok(())
}

/// Overwrites `out`, whose strings it reuses. Enumerants from a newer app read as the most cautious
/// of those known here.
pub(super) fn read(node: wire::node::Reader<'_>, out: &mut Node) -> capnp::Result<()> {
    macro_rules! text {
        ($field:ident, $has:ident, $get:ident) => {{
            let mut text = mem::take(&mut out.$field);
            text.clear();
            if node.$has() {
                text.push_str(node.$get()?.to_str()?);
            }
            text
        }};
    }
    let source = reread_source(node.get_source()?, out.source.take())?;
    let mut drawn_text = mem::take(&mut out.drawn_text);
    drawn_text.clear();
    for drawn in node.get_ink()? {
        drawn_text.push(drawn_text::read(drawn)?);
    }
    let range = node.has_range().then(|| node.get_range()).transpose()?;
    let style = node.has_style().then(|| node.get_style()).transpose()?;

    *out = Node {
        role: Role::from_word(node.get_role()?.to_str()?).unwrap_or(Role::Custom),
        depth: node.get_depth(),
        name: text!(name, has_name, get_name),
        naming: match node.get_naming() {
            Ok(wire::Naming::Label) => Naming::Label,
            Ok(wire::Naming::Author) | Err(_) => Naming::Author,
            Ok(wire::Naming::Placeholder) => Naming::Placeholder,
            Ok(wire::Naming::Neighbour) => Naming::Neighbour,
            Ok(wire::Naming::Tooltip) => Naming::Tooltip,
            Ok(wire::Naming::Message) => Naming::Message,
            Ok(wire::Naming::Position) => Naming::Position,
        },
        id: text!(id, has_id, get_id),
        alias: text!(alias, has_alias, get_alias),
        alias_id: text!(alias_id, has_alias_id, get_alias_id),
        struck: node.get_struck(),
        toggles: node.get_toggles(),
        style: style.map(|style| Style {
            background: style.get_background(),
            border: style.get_border(),
            text: style.get_text(),
            bold: style.get_bold(),
            marks: style.get_marks(),
        }),
        value: node.has_value().then(|| string(node.get_value())).transpose()?,
        placeholder: text!(placeholder, has_placeholder, get_placeholder),
        tip: text!(tip, has_tip, get_tip),
        icon: text!(icon, has_icon, get_icon),
        color: text!(color, has_color, get_color),
        options: if node.has_options() { strings(node.get_options())? } else { Vec::new() },
        range: range.map(|r| Range { min: r.get_min(), max: r.get_max(), step: r.get_step() }),
        checked: match node.get_checked() {
            Ok(Checked::NotCheckable) | Err(_) => None,
            Ok(checked) => Some(checked == Checked::Checked),
        },
        disabled: node.get_disabled(),
        focused: node.get_focused(),
        expanded: node.get_expanded(),
        secure: node.get_secure(),
        multiline: node.get_multiline(),
        covered: node.get_covered(),
        unread: node.get_unread(),
        visibility: match node.get_visibility() {
            Ok(wire::Visibility::Visible) => Visibility::Visible,
            Ok(wire::Visibility::ScrolledAway) => Visibility::ScrolledAway,
            Ok(wire::Visibility::Hidden) | Err(_) => Visibility::Hidden,
        },
        action: text!(action, has_action, get_action),
        on_input: text!(on_input, has_on_input, get_on_input),
        on_submit: text!(on_submit, has_on_submit, get_on_submit),
        bounds: drawn_text::read_rect(node.get_bounds()?),
        drawn_text,
        source,
    };
    Ok(())
}

pub(super) fn write_source(source: &Source, mut out: wire::source::Builder<'_>) {
    out.set_file(&*source.file);
    out.set_line(source.line);
}

pub(super) fn read_source(source: wire::source::Reader<'_>) -> capnp::Result<Option<Source>> {
    let read =
        || Ok(Source { file: intern(source.get_file()?.to_str()?), line: source.get_line() });
    source.has_file().then(read).transpose()
}

/// As [`read_source`], but quicker if the file is that of the `old` one.
fn reread_source(
    source: wire::source::Reader<'_>,
    old: Option<Source>,
) -> capnp::Result<Option<Source>> {
    match old {
        Some(old) if source.has_file() && source.get_file()?.as_bytes() == old.file.as_bytes() => {
            Ok(Some(Source { line: source.get_line(), ..old }))
        }
        _ => read_source(source),
    }
}

/// Nearly every node names one of a few files, so each name is kept once rather than copied.
fn intern(file: &str) -> Cow<'static, str> {
    const MOST_FILES: usize = 4096;
    const LONGEST_PATH: usize = 1024;
    static FILES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());

    let mut files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
    if !files.contains(file) && files.len() < MOST_FILES && file.len() <= LONGEST_PATH {
        files.insert(file.to_owned().leak());
    }
    files.get(file).map_or_else(|| file.to_owned().into(), |&kept| kept.into())
}
