//! Puts text into Markdown so that it stays text.

/// A run of backticks that `text` cannot close.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// `text` as a Markdown code span, in which no markup, link or mention takes effect.
pub(crate) fn span(text: &str) -> String {
    let (fence, text) = (fence(text, 1), text.replace('\n', " "));
    let pad = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// `text` as a Markdown code block.
pub(crate) fn fenced(text: &str) -> String {
    format!("{0}text\n{1}\n{0}", fence(text, 3), text.trim_end())
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser};

    use super::*;

    #[test]
    fn text_stays_text_in_markdown() {
        let hostile = "`` <b>@ada</b> ```\n# [x](y) `";

        let events: Vec<_> = Parser::new(&span(hostile)).map(Event::into_static).collect();
        assert_eq!(events[1..events.len() - 1], [Event::Code(hostile.replace('\n', " ").into())]);

        let events: Vec<_> = Parser::new(&fenced(hostile)).map(Event::into_static).collect();
        assert_eq!(events[1..events.len() - 1], [Event::Text(format!("{hostile}\n").into())]);
    }
}
