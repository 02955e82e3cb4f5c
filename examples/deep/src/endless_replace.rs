//! Replace all goes on from the end of each replacement, so a pattern that matches nothing, such as `^$`, never ends.
use crate::{column, *};

const START: &str = "Packing list\n\nTent and pegs\nStove\n\nMaps of the coast";
/// Replacing an empty match multiplies the text, and a longer one takes the editor seconds to lay out.
const LONGEST: usize = 4000;

#[derive(Default)]
struct State {
    content: text_editor::Content,
    replacing: bool,
    find: String,
    replacement: String,
    patterns: bool,
    any_case: bool,
    replaced: Option<usize>,
}

#[derive(Debug, Clone)]
enum Message {
    Edit(text_editor::Action),
    Replacing(bool),
    Find(String),
    Replacement(String),
    Patterns(bool),
    AnyCase(bool),
    ReplaceAll,
}

pub fn run() -> iced::Result {
    let boot = || State { content: text_editor::Content::with_text(START), ..State::default() };
    show(boot, update, view, |_| Subscription::none())
}

/// Where a match that starts at `at` ends. Patterns know `^`, `$`, `.` and `?`.
fn match_end(state: &State, pattern: &[char], line: &[char], at: usize) -> Option<usize> {
    let fits = |wanted: char| {
        line.get(at).is_some_and(|found| {
            let same = *found == wanted
                || (state.any_case && found.to_lowercase().eq(wanted.to_lowercase()));
            same || (state.patterns && wanted == '.')
        })
    };
    let then = |holds: bool, rest, at| if holds { match_end(state, rest, line, at) } else { None };
    match pattern {
        [] => Some(at),
        ['^', rest @ ..] if state.patterns => then(at == 0, rest, at),
        ['$', rest @ ..] if state.patterns => then(at == line.len(), rest, at),
        [wanted, '?', rest @ ..] if state.patterns => {
            then(fits(*wanted), rest, at + 1).or_else(|| then(true, rest, at))
        }
        [wanted, rest @ ..] => then(fits(*wanted), rest, at + 1),
    }
}

fn replace_all(state: &mut State) {
    let pattern: Vec<char> = state.find.chars().collect();
    let replacement: Vec<char> = state.replacement.chars().collect();
    let (mut count, mut lines) = (0usize, vec![]);
    for line in state.content.text().split('\n') {
        let (mut line, mut cursor): (Vec<char>, usize) = (line.chars().collect(), 0);
        let original = line.clone();
        if bug() {
            let next = |line: &[char], cursor| {
                let matches = (0..=line.len())
                    .filter_map(|at| Some((at, match_end(state, &pattern, line, at)?)));
                matches.into_iter().find(|found| found.0 >= cursor)
            };
            while let Some((start, end)) = next(&line, cursor) {
                line.splice(start..end, replacement.iter().copied());
                (cursor, count) = (start + replacement.len(), count.wrapping_add(1));
            }
        } else {
            line.clear();
            while cursor <= original.len() {
                let end = match_end(state, &pattern, &original, cursor);
                if end.is_some() {
                    line.extend(&replacement);
                    count += 1;
                }
                let end = end.filter(|end| *end > cursor);
                line.extend(original.get(cursor).filter(|_| end.is_none()));
                cursor = end.unwrap_or(cursor + 1);
            }
        }
        lines.push(String::from_iter(line));
    }
    let text = lines.join("\n");
    if text.len() <= LONGEST {
        state.content = text_editor::Content::with_text(&text);
        state.replaced = Some(count);
    }
}

fn update(state: &mut State, message: Message) {
    state.replaced = None;
    match message {
        Message::Edit(action) => state.content.perform(action),
        Message::Replacing(open) => state.replacing = open,
        Message::Find(find) => state.find = find,
        Message::Replacement(replacement) => state.replacement = replacement,
        Message::Patterns(on) => state.patterns = on,
        Message::AnyCase(on) => state.any_case = on,
        Message::ReplaceAll => replace_all(state),
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let name = if state.replacing { "Hide replace" } else { "Find and replace" };
    let bar = row![
        label("packing.txt").size(20),
        button(name).on_press(Message::Replacing(!state.replacing))
    ];
    let editor =
        text_editor(&state.content).placeholder("Document").on_action(Message::Edit).height(Fill);
    let panel = state.replacing.then(|| {
        let fields = row![
            text_input("Find", &state.find).on_input(Message::Find),
            text_input("Replace with", &state.replacement).on_input(Message::Replacement),
            button("Replace all")
                .on_press_maybe((!state.find.is_empty()).then_some(Message::ReplaceAll)),
        ];
        let options = row![
            checkbox(state.any_case).label("Ignore case").on_toggle(Message::AnyCase),
            checkbox(state.patterns).label("Regular expression").on_toggle(Message::Patterns),
            state.replaced.map(|count| text!("Replaced: {count}")),
        ];
        column![fields.spacing(8), options.spacing(16)].spacing(8)
    });
    column![bar, editor.wrapping(text::Wrapping::WordOrGlyph), panel].spacing(10).padding(16).into()
}
