//! Names the widgets that show no label of their own.

use llm_schema::{Naming, Role, Screen};

use super::Place;

/// The longest text, in bytes, that is taken for a caption rather than for prose.
const LONGEST_CAPTION: usize = 60;

pub(super) fn assign(screen: &mut Screen, places: &[Place]) {
    for (index, place) in places.iter().enumerate() {
        if screen[index].name.is_empty()
            && let Some((name, naming)) = derive(screen, index, place)
        {
            let name = name.to_owned();
            let node = &mut screen.nodes_mut()[index];
            (node.name, node.naming) = (name, naming);
        }
    }
}

fn derive<'a>(screen: &'a Screen, index: usize, place: &'a Place) -> Option<(&'a str, Naming)> {
    let node = &screen[index];
    let heading = || screen.subtree(index).find_map(|inner| caption(screen, inner));
    let given = |text: &'a str, naming| Some((text, naming)).filter(|_| !text.trim().is_empty());

    let neighbour = match node.role {
        Role::Dialog | Role::Pane => heading(),
        // The text beside an icon names its row, not what the icon does.
        Role::Button | Role::Link | Role::Area | Role::Splitter | Role::Image | Role::Canvas => {
            None
        }
        role if role.is_toggle() => after(screen, index).or_else(|| before(screen, index)),
        role if role.is_control() && has_trailing_captions(screen, index) => after(screen, index),
        role if role.is_control() || role == Role::Progress => before(screen, index),
        _ => return None,
    };
    let is_backdrop =
        || screen.parent(index).is_some_and(|parent| screen[parent].role == Role::Dialog);
    let content = || heading().filter(|_| node.role == Role::Area && !is_backdrop());

    given(&node.placeholder, Naming::Placeholder)
        .or_else(|| given(neighbour.or_else(content)?, Naming::Neighbour))
        .or_else(|| given(&node.tip, Naming::Tooltip).filter(|_| !is_reading(&node.tip)))
        .or_else(|| given(&place.purpose, Naming::Message))
}

/// Whether a field's row reads as `[ ] Celsius = [ ] Fahrenheit` does.
fn has_trailing_captions(screen: &Screen, index: usize) -> bool {
    screen.parent(index).filter(|&row| screen[row].role == Role::Row).is_some_and(|row| {
        let roles: Vec<Role> = screen.children(row).map(|child| screen[child].role).collect();
        roles.len() >= 4 && roles.chunks(2).all(|pair| pair == [screen[index].role, Role::Text])
    })
}

/// Whether a text tells a widget's value, as `05 sec` does, and so is no lasting name for it.
fn is_reading(text: &str) -> bool {
    text.starts_with(char::is_numeric) && !text.contains(". ") || text.contains('{')
}

/// The caption to the right of a widget.
fn after(screen: &Screen, index: usize) -> Option<&str> {
    screen.parent(index).filter(|&parent| screen[parent].role == Role::Row)?;
    caption(screen, screen.next_sibling(index)?)
}

/// The header of a widget's column, the caption before it, or that above the row that it starts.
fn before(screen: &Screen, index: usize) -> Option<&str> {
    let parent = screen.parent(index)?;

    if let Some(table) = screen.parent(parent).filter(|&table| screen[table].role == Role::Table) {
        let column = screen.children(parent).position(|cell| cell == index)?;
        return caption(screen, screen.children(table + 1).nth(column)?);
    }
    if parent + 1 == index {
        return before(screen, parent).filter(|_| screen[parent].role.is_layout());
    }

    // A slider's caption and value often share a row above it.
    let previous = std::iter::once(index - 1).chain(screen.ancestors(index - 1));
    let previous = previous.take_while(|&node| node != parent).last()?;
    let is_all_text = screen.children(previous).all(|child| screen[child].role == Role::Text);
    match screen[previous].role {
        Role::Row if is_all_text => caption(screen, previous + 1),
        Role::Text if is_reading(&screen[previous].name) => before(screen, previous),
        _ => caption(screen, previous),
    }
}

/// The lasting part of a short text: `Volume` of `Volume: 40%`.
fn caption(screen: &Screen, index: usize) -> Option<&str> {
    let node = &screen[index];
    let text = node.name.split(": ").next()?.trim_end_matches([':', '=', ' ']).trim();

    Some(text).filter(|text| {
        node.role == Role::Text
            && text.len() <= LONGEST_CAPTION
            && text.contains(char::is_alphabetic)
    })
}

#[cfg(test)]
mod tests {
    use llm_schema::Node;

    use super::*;

    /// The names that the controls get among these nodes, each with its depth.
    fn names(nodes: &[(u16, Role, &str)]) -> Vec<String> {
        let node = |&(depth, role, name): &(u16, Role, &str)| {
            let mut node = Node::new(role, name);
            node.depth = depth;
            node
        };
        let mut screen = Screen::new(nodes.iter().map(node).collect());

        assign(&mut screen, &vec![Place::default(); nodes.len()]);
        screen
            .nodes()
            .iter()
            .filter(|node| node.role.is_control())
            .map(|node| node.name.clone())
            .collect()
    }

    #[test]
    fn a_slider_is_named_by_its_caption_and_not_by_its_reading() {
        use Role::*;
        let nodes = [
            (0, Group, ""),
            (1, Text, "Timeout"),
            (1, Row, ""),
            (2, Text, "05 sec"),
            (2, Slider, ""),
        ];
        assert_eq!(names(&nodes), ["Timeout"]);
        assert_eq!(names(&[(0, Group, ""), (1, Text, "Volume: 40%"), (1, Slider, "")]), ["Volume"]);
    }

    #[test]
    fn fields_that_are_each_followed_by_a_unit_are_named_by_it() {
        use Role::*;
        let nodes = [
            (0, Row, ""),
            (1, Textbox, ""),
            (1, Text, " Miles = "),
            (1, Textbox, ""),
            (1, Text, " Km"),
        ];
        assert_eq!(names(&nodes), ["Miles", "Km"]);
    }
}
