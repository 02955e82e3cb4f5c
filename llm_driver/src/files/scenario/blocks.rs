//! From Markdown, as people write it, to the few kinds of block that a scenario is made of.
//!
//! Whatever looks like a bullet or a heading but is none is an error, as it would go untested.

use llm_schema::Action;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::fields::{self, Key};
use super::typography::plain;
use super::{Bullet, Place};
use crate::disk::Mistake;
use crate::files::CONTROL_CHARACTER;

pub(super) enum Block {
    Heading(usize, String),
    Field(Key, String),
    Prose(String),
    Bullet(Bullet, Place),
}

pub(super) type Blocks = Vec<(usize, Block)>;

/// Each block of `text`, with its line.
pub(super) fn read(text: &str) -> Result<Blocks, Mistake> {
    let mut lines: Vec<String> = text.lines().map(with_usual_marker).collect();
    if let Some(place) =
        lines.iter().position(|line| line.contains(|c: char| c.is_control() && c != '\t'))
    {
        return Err((place + 1, CONTROL_CHARACTER.into()));
    }
    let mut blocks = front_matter(&mut lines)?;
    let depths = flatten(&mut lines);

    let text = lines.join("\n");
    let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_at = |offset| breaks.partition_point(|&end| end < offset) + 1;
    let mut events =
        Parser::new_ext(&text, pulldown_cmark::Options::ENABLE_TASKLISTS).into_offset_iter();

    while let Some((event, range)) = events.next() {
        let line = line_at(range.start);
        let html = text[range].trim();
        let lines = (line..).zip(html.lines().map(str::trim));
        let Event::Start(tag) = event else { continue };
        if matches!(tag, Tag::List(_)) {
            continue;
        }

        let mut depth = 1;
        let inside = events.by_ref().map(|(event, _)| event).take_while(|event| {
            depth += i32::from(matches!(event, Event::Start(_)));
            depth -= i32::from(matches!(event, Event::End(_)));
            depth > 0
        });
        let inside: Vec<Event<'_>> = inside.collect();

        match tag {
            Tag::Heading { level, .. } => {
                blocks.push((line, Block::Heading(level as usize, plain(&words(&inside)))));
            }
            Tag::Item => {
                let last = line + html.lines().count().saturating_sub(1);
                let has_box = inside.iter().any(|event| matches!(event, Event::TaskListMarker(_)));
                let place = Place { lines: line..=last, depth: depths[line - 1], has_box };
                blocks.push((line, Block::Bullet(bullet(&inside, lines, line)?, place)));
            }
            Tag::HtmlBlock if html.starts_with("<!--") && !html.contains("-->") => {
                return Err((
                    line,
                    "this comment hides the rest of the file; close it with `-->`".into(),
                ));
            }
            Tag::HtmlBlock if html.ends_with("-->") && words(&inside).is_empty() => {}
            _ => paragraph(lines, &mut blocks)?,
        }
    }
    Ok(blocks)
}

/// Text that is pasted from a document has bullets and spaces that Markdown does not know.
fn with_usual_marker(line: &str) -> String {
    let line = line.trim_start_matches(['\u{200b}', '\u{feff}']);
    let text = line.trim_start();
    let indent = line[..line.len() - text.len()].replace(|c| c != '\t', " ");

    match text.split_once(char::is_whitespace) {
        Some(("•" | "●" | "▪" | "–" | "—", rest)) => format!("{indent}- {rest}"),
        Some(("☐" | "☑", rest)) => format!("{indent}- [ ] {rest}"),
        Some((marker, rest)) => format!("{indent}{marker} {rest}"),
        None => line.to_owned(),
    }
}

/// Takes the indent off each nested bullet, and gives the depth of each line. Real checklists mix
/// tabs and spaces in ways that Markdown would take for code, or for the text of the bullet above.
fn flatten(lines: &mut [String]) -> Vec<usize> {
    const TAB: usize = 8;
    // The indents of the bullet above, and of those that it is nested in.
    let mut open: Vec<usize> = Vec::new();
    let mut depths = vec![0; lines.len()];

    for (line, depth) in lines.iter_mut().zip(&mut depths) {
        let text = line.trim_start();
        let mut indent = 0;
        for space in line[..line.len() - text.len()].chars() {
            indent += if space == '\t' { TAB - indent % TAB } else { 1 };
        }
        let (marker, rest) = text.split_once(' ').unwrap_or_default();
        let is_numbered =
            marker.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u16>().is_ok());
        let is_item = is_numbered || ["-", "*", "+"].contains(&marker);

        if is_item && (indent < 4 || !open.is_empty() || rest.starts_with('[')) {
            open.retain(|outer| outer + 2 <= indent);
            *depth = open.len();
            open.push(indent);
            // Within a list, a number other than 1 would not start an item.
            *line = format!("{} {rest}", if *depth > 0 { "-" } else { marker });
        } else if indent == 0 && !text.is_empty() {
            open.clear();
        }
    }
    depths
}

/// Blanks out the front matter, and gives the fields in it. Its other keys are for other tools.
fn front_matter(lines: &mut [String]) -> Result<Blocks, Mistake> {
    let start = lines.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
    let fence = lines.get(start).map(|line| line.trim()).filter(|it| ["---", "+++"].contains(it));
    let length = fence.and_then(|fence| {
        let mut rest = lines[start + 1..].iter().take_while(|line| !line.starts_with("## "));
        rest.position(|line| line.trim() == fence)
    });
    let Some(length) = length else { return Ok(Vec::new()) };

    let (mut blocks, mut key) = (Vec::new(), None);
    for (number, line) in (start + 1..).zip(&mut lines[start..start + length + 2]) {
        let line = std::mem::take(line);
        let value = match line.trim_start().strip_prefix("- ") {
            Some(item) => item.to_owned(),
            None => {
                let field = fields::read(&line).map_err(|reason| (number, reason))?;
                key = field.as_ref().map(|(key, _)| *key);
                field.map(|(_, value)| value).unwrap_or_default()
            }
        };
        blocks.extend(
            key.filter(|_| !value.is_empty()).map(|key| (number, Block::Field(key, value))),
        );
    }
    Ok(blocks)
}

fn paragraph<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    earlier: &mut Blocks,
) -> Result<(), Mistake> {
    let heading = earlier.iter().rposition(|(_, block)| matches!(block, Block::Heading(..)));
    let own = &earlier[heading.unwrap_or(0)..];
    let is_after_bullets = own.iter().any(|(_, block)| matches!(block, Block::Bullet(..)));
    let is_in_scenario = is_after_bullets || matches!(own, [(_, Block::Heading(2.., _)), ..]);
    let mut blocks = Vec::new();

    for (number, line) in lines {
        if is_marked(line.trim_start_matches(['>', ' '])) {
            let remedy =
                "start the line with `- ` or `## `, with no indent, fence or quote around it";
            return Err((
                number,
                format!("this looks like a bullet or a heading, but is none; {remedy}"),
            ));
        }
        let field = fields::read(line).map_err(|reason| (number, reason))?;

        match (field, blocks.last_mut()) {
            (Some((key, value)), _) => blocks.push((number, Block::Field(key, value))),
            (None, Some((_, Block::Field(key, value)))) if is_wrapped(*key, value, line) => {
                *value = format!("{value} {line}");
            }
            (None, _) if is_in_scenario && has_step(line, is_after_bullets) => {
                let reason = "this step is in no bullet, so it would not run; write it as - `…`";
                return Err((number, reason.into()));
            }
            (None, Some((_, Block::Prose(text)))) => *text = plain(&format!("{text} {line}")),
            (None, _) => blocks.push((number, Block::Prose(plain(line)))),
        }
    }
    earlier.append(&mut blocks);
    Ok(())
}

/// Whether `line` goes on with the `value` of the field before it.
fn is_wrapped(key: Key, value: &str, line: &str) -> bool {
    value.is_empty()
        || value.ends_with(',')
        || value.matches('`').count() % 2 == 1
        || key == Key::Persona && line.starts_with(char::is_lowercase)
}

/// Whether `line` starts as an item of some list does, or as a heading.
fn is_marked(line: &str) -> bool {
    let unbracketed = line.trim_start_matches('(');
    let is_counted = unbracketed.split_once(['.', ')']).is_some_and(|(label, rest)| {
        let is_number =
            label.parse::<u8>().is_ok() && !rest.is_empty() && !rest.starts_with(char::is_numeric);
        let is_letter = label.len() == 1 || ["ii", "iii", "iv"].contains(&label);
        is_number || is_letter && label.starts_with(char::is_lowercase) && rest.starts_with(' ')
    });
    let after_dash = line.strip_prefix(['-', '+', '•']).or(line.strip_prefix("* ").map(|_| " "));

    is_counted
        || ["##", "[ ]", "[]", "[x]", "[X]"].iter().any(|start| line.starts_with(start))
        || line.to_lowercase().contains("<li>")
        || after_dash
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() || " `[".contains(c)))
}

/// Whether `line`, or a cell of it, is an action. After the bullets, a check in a sentence counts too.
fn has_step(line: &str, is_after_bullets: bool) -> bool {
    let action = |text: &str| {
        let text = text.trim_matches(|c: char| c.is_whitespace() || "`*_.".contains(c));
        text.parse::<Action>()
            .ok()
            .filter(|it| !it.is_ending() && it.to_string().contains([' ', '#']))
    };
    line.split(['|', '<', '>']).chain([line]).any(|cell| action(cell).is_some())
        || is_after_bullets && line.split('`').filter_map(action).any(|it| it.check().is_some())
}

fn bullet<'a>(
    inside: &[Event<'_>],
    lines: impl Iterator<Item = (usize, &'a str)>,
    line: usize,
) -> Result<Bullet, Mistake> {
    for (number, text) in lines {
        let text = if number == line { text.split_once(' ').unwrap_or_default().1 } else { text };
        if number > line && is_marked(text) {
            return Err((
                number,
                "this looks like a bullet, but is none; start it with `- `".into(),
            ));
        }
        if let Ok(Some(_)) = fields::read(text) {
            return Err((number, "put this field on a line of its own, above the bullets".into()));
        }
    }

    let text = words(inside);
    let mut spans = inside.iter().filter_map(|event| match event {
        Event::Code(span) => Some(span),
        _ => None,
    });
    match spans.next() {
        Some(span) if text.trim_end_matches('.') == format!("`{span}`") => {
            Ok(Bullet::Code(span.trim().to_owned()))
        }
        _ if text.is_empty() => Err((line, "this bullet is empty; fill it in or remove it".into())),
        _ => Ok(Bullet::Prose(plain(&text))),
    }
}

/// What the events say, without emphasis and comments.
fn words(events: &[Event<'_>]) -> String {
    let (mut words, mut is_comment) = (String::new(), false);

    for event in events {
        match event {
            Event::Html(html) | Event::InlineHtml(html)
                if is_comment || html.trim_start().starts_with("<!--") =>
            {
                is_comment = !html.contains("-->");
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => words += text,
            Event::Code(span) => words.extend(["`", span, "`"]),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => words.push(' '),
            _ => {}
        }
    }
    words.trim().to_owned()
}
