//! `report.html`: one file that holds all that it shows, within a budget of bytes.

mod card;
mod gallery;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use minijinja::{Environment, Error, UndefinedBehavior, Value, context};

use self::card::Card;
use self::gallery::Gallery;
use super::{Finding, Report, Verdict};
use crate::text::escape_controls;
use crate::text::markdown::{fenced, span};

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    for (name, text) in [
        ("report.html", include_str!("../../page/report.html")),
        ("finding.html", include_str!("../../page/finding.html")),
        ("cases.html", include_str!("../../page/cases.html")),
        ("finding.md", include_str!("../../page/finding.md")),
    ] {
        templates.add_template(name, text).expect("the built-in templates are valid");
    }

    templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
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

pub(super) fn render(report: &Report, folder: &Path) -> Result<String, Error> {
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    findings.sort_by_key(|it| (!it.confirmed, std::cmp::Reverse(it.severity)));
    let gallery = Gallery::new(&findings, folder);
    let cards = findings.iter().map(|finding| Card::new(finding, report, &gallery, folder));

    let all = |words: fn(&super::Case) -> &Vec<String>| {
        report.cases.iter().flat_map(words).collect::<BTreeSet<_>>()
    };
    TEMPLATES.get_template("report.html")?.render(context! {
        verdict => report.verdict(),
        reason => report.reason(),
        partial => report.partial,
        shard => report.shard,
        fail_on => report.fail_on,
        stats => report.stats,
        passed => report.count(Verdict::Passed),
        comparison => report.comparison,
        coverage => report.coverage,
        changed => report.changed,
        cases => report.cases,
        tags => all(|case| &case.tags),
        sweeps => all(|case| &case.sweep),
        cards => cards.collect::<Result<Vec<_>, _>>()?,
        pictures => gallery.pictures,
        style => Value::from_safe_string(include_str!("../../page/report.css").into()),
        script => Value::from_safe_string(include_str!("../../page/report.js").into()),
    })
}
