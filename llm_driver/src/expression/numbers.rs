//! Reads numbers as apps write them in any locale, and guesses at none that has two readings.

use std::sync::OnceLock;

use llm_schema::{Node, Screen, quote};

use super::figure::{self, Doubt, Figure, Mark};
use super::value::Answer;

/// Reads the numbers of one screen, whose amounts tell which decimal mark the app uses.
pub(super) struct Reader {
    pub screen: Screen,
    mark: OnceLock<Option<Mark>>,
}

impl Reader {
    pub fn new(screen: Screen) -> Self {
        Self { screen, mark: OnceLock::new() }
    }

    /// The first number in `text`, such as -1234.5 in "-$1,234.50" and in "−1.234,50 €".
    pub fn first(&self, text: &str, mark: Option<Mark>) -> Answer<Option<f64>> {
        let plain = figure::with_ascii_digits(text);
        let first = Figure::all(&plain).next().map(|figure| self.read(figure, mark));
        first.transpose().map_err(|doubt| explain(doubt, text))
    }

    pub fn all(&self, text: &str, mark: Option<Mark>) -> Answer<Vec<f64>> {
        let plain = figure::with_ascii_digits(text);
        let numbers = Figure::all(&plain).map(|figure| {
            if figure.may_be_a_list() { Err(Doubt::Count) } else { self.read(figure, mark) }
        });
        numbers.collect::<Result<_, _>>().map_err(|doubt| explain(doubt, text))
    }

    fn read(&self, figure: Figure<'_>, mark: Option<Mark>) -> Result<f64, Doubt> {
        figure.value(|| mark.or_else(|| self.mark()))
    }

    /// The decimal mark of the screen's amounts, if they have one and agree on it.
    fn mark(&self) -> Option<Mark> {
        *self.mark.get_or_init(|| {
            let mut marks = Vec::new();
            for text in self.screen.nodes().iter().flat_map(Node::output) {
                marks
                    .extend(Figure::all(&figure::with_ascii_digits(text)).filter_map(Figure::mark));
            }
            marks.dedup();
            if let [only] = marks[..] { Some(only) } else { None }
        })
    }
}

/// The decimal mark that an expression names.
pub(super) fn mark(text: &str) -> Answer<Mark> {
    match text {
        "." => Ok(Mark::Point),
        "," => Ok(Mark::Comma),
        _ => Err(format!(r#"a decimal mark is "." or ",", and not {}"#, quote(text))),
    }
}

fn explain(doubt: Doubt, text: &str) -> String {
    const CAPTURE: &str = r#"take the digits alone with a group, as in `text("([0-9.]+)")`"#;

    let text = quote(text);
    match doubt {
        Doubt::Mark => format!(
            r#"{text} may have thousands or a fraction; name the decimal mark, as in `number(…, ",")`"#
        ),
        Doubt::Sign => format!("{text} may or may not be negative; {CAPTURE}"),
        Doubt::Scale => format!("the digits of {text} are not the whole number; {CAPTURE}"),
        Doubt::Count => {
            format!("{text} may be one number or several; take one with a group, or with `split`")
        }
    }
}
