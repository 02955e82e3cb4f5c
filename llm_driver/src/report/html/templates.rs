//! The page's templates, in which all text that is filled in stays text.

use std::sync::LazyLock;

use minijinja::{Environment, UndefinedBehavior};

use crate::text::markdown::{fenced, span};
use crate::text::{brief, escape_controls};

pub(in crate::report) static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    for (name, text) in [
        ("report.html", include_str!("../../../page/report.html")),
        ("finding.html", include_str!("../../../page/finding.html")),
        ("cases.html", include_str!("../../../page/cases.html")),
        ("finding.md", include_str!("../../../page/finding.md")),
        ("summary.md", include_str!("../../../page/summary.md")),
    ] {
        templates.add_template(name, text).expect("the built-in templates are valid");
    }

    templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    templates.add_filter("brief", |text: String| brief(text));
    templates.add_filter("span", span);
    templates.add_filter("fenced", fenced);
    templates.set_formatter(|out, state, value| {
        match value.as_str().filter(|_| !value.is_safe()) {
            Some(text) => minijinja::escape_formatter(out, state, &escape_controls(text).into()),
            None => minijinja::escape_formatter(out, state, value),
        }
    });
    templates
});
