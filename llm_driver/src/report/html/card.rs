//! One finding, as the page shows it.

use std::path::Path;

use minijinja::{Error, context};
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use super::gallery::Gallery;
use super::templates::TEMPLATES;
use crate::report::finding::Standing;
use crate::report::{Case, Evidence, Finding, Frame, Report};
use crate::text::shell;

#[derive(Serialize)]
pub(super) struct Card<'a> {
    finding: &'a Finding,
    /// Its own, and those of the other findings with its cause.
    ids: Vec<&'a str>,
    headline: String,
    state: Standing,
    fails: bool,
    expected: String,
    actual: &'a str,
    /// What a reader must know before copying the steps.
    warning: Option<&'static str>,
    command: Option<String>,
    slides: Vec<Slide<'a>>,
    /// Whether the page has the picture of the screen that a relation compared with.
    has_baseline_picture: bool,
    /// The place in the report of each case that showed it.
    shown_in: Vec<usize>,
    /// The settings that all the cases which showed it have in common.
    only_with: Vec<&'a str>,
    /// The cases of the same scenarios that did not show it.
    spared: Vec<&'a str>,
    /// The rest of the cases that did not.
    others: Vec<&'a str>,
    markdown: String,
}

#[derive(Serialize)]
struct Slide<'a> {
    frame: &'a Frame,
    has_picture: bool,
    /// Runs of the screen's lines, each `same`, `added` or `removed`.
    lines: Vec<(&'static str, String)>,
}

impl<'a> Card<'a> {
    pub fn new(
        finding: &'a Finding,
        report: &'a Report,
        gallery: &Gallery<'_>,
        folder: &Path,
    ) -> Result<Self, Error> {
        let (showing, rest): (Vec<&Case>, Vec<&Case>) =
            (report.cases.iter()).partition(|case| finding.is_from(case));
        let is_sibling = |case: &&Case| {
            case.source.is_some() && showing.iter().any(|other| other.source == case.source)
        };
        let (spared, others): (Vec<&Case>, Vec<&Case>) = rest.into_iter().partition(is_sibling);
        let is_needed = |name: &&String| {
            showing.iter().all(|case| case.sweep.contains(name))
                && spared.iter().any(|case| !case.sweep.contains(name))
        };
        let only_with = showing.iter().take(1).flat_map(|case| &case.sweep).filter(is_needed);

        let (expected, actual) = finding.expected_and_actual();
        let names = |cases: &[&'a Case]| cases.iter().map(|case| case.name.as_str()).collect();
        let mut card = Self {
            finding,
            ids: [finding].into_iter().chain(&finding.also).map(|one| one.id.as_str()).collect(),
            headline: report.headline(finding),
            state: finding.standing(),
            fails: finding.fails(report.fail_on),
            expected,
            actual,
            warning: finding.warning(),
            command: command(finding, folder),
            slides: slides(finding, gallery),
            has_baseline_picture: (finding.evidence.baseline.as_ref())
                .and_then(|it| it.frame.picture.as_deref())
                .is_some_and(|it| gallery.pictures.contains_key(it)),
            shown_in: (0..report.cases.len())
                .filter(|&it| finding.is_from(&report.cases[it]))
                .collect(),
            only_with: only_with.map(String::as_str).collect(),
            spared: names(&spared),
            others: names(&others),
            markdown: String::new(),
        };
        card.markdown = TEMPLATES.get_template("finding.md")?.render(context! { card })?;
        Ok(card)
    }
}

fn command(finding: &Finding, folder: &Path) -> Option<String> {
    let trace = folder.join(finding.trace.as_ref()?);
    let Evidence { app, folder, .. } = &finding.evidence;
    let replay =
        format!("llm-driver replay {} {app}", shell::quote(std::path::absolute(trace).ok()?));
    Some(if folder.is_empty() {
        replay
    } else {
        format!("cd {} && {replay}", shell::quote(folder))
    })
}

fn slides<'a>(finding: &'a Finding, gallery: &Gallery<'_>) -> Vec<Slide<'a>> {
    let frames = &finding.evidence.frames;
    let slide = |(place, frame): (usize, &'a Frame)| Slide {
        frame,
        has_picture: frame.picture.as_deref().is_some_and(|it| gallery.pictures.contains_key(it)),
        lines: match gallery.has_screen(finding, frame) {
            true => marked(&frames[place.saturating_sub(1)].screen, &frame.screen),
            false => Vec::new(),
        },
    };
    frames.iter().enumerate().map(slide).collect()
}

fn marked(before: &str, after: &str) -> Vec<(&'static str, String)> {
    let [before, after] = [before, after].map(|screen| screen.lines().collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&before, &after);
    let changes: Vec<_> = diff.iter_all_changes().collect();

    let runs = changes.chunk_by(|a, b| a.tag() == b.tag()).map(|run| {
        let mark = match run[0].tag() {
            ChangeTag::Equal => "same",
            ChangeTag::Insert => "added",
            ChangeTag::Delete => "removed",
        };
        (mark, run.iter().map(|change| change.value()).collect::<Vec<_>>().join("\n"))
    });
    runs.collect()
}
