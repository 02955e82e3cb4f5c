//! `drafted.md`: the tests that a model has written, by page. A run only ever appends to it.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use llm_schema::{Action, Check};

use crate::agent::draft::Draft;
use crate::engine::Verified;
use crate::error::{Context, Result};
use crate::explore::scripts;
use crate::files::scenario::{Bullet, Scenario};
use crate::files::trace::Trace;
use crate::monitor::{Origin, Property};
use crate::monitors::broken_property::Tally;
use crate::report::{Case, Verdict};
use crate::text::{clip, count, markdown};
use crate::{disk, secrets};

const FILE: &str = "drafted.md";
const LONGEST_TITLE: usize = 120;
/// For a test that names no page.
const OTHER_PAGE: &str = "Other";

#[derive(Clone)]
pub(in crate::explore) struct Suite {
    path: PathBuf,
    /// The author's scenarios, and those that are in the file already.
    earlier: Vec<Scenario>,
    tests: Vec<Test>,
    pub(super) dropped: usize,
}

#[derive(Clone)]
pub(super) struct Test {
    page: String,
    pub scenario: Scenario,
}

impl Test {
    /// `draft` with these `steps`, or else what the model must mend.
    pub fn new(draft: &Draft, steps: &[Action]) -> Result<Self, String> {
        if steps.last().and_then(Action::check).is_none() {
            return Err("its last step must be a check".into());
        }
        // A heading such as "Setup" would be read as a part of the section after it.
        let text = section(&heading(&draft.title), &draft.when, steps) + "\n## -\n- `wait 1s`\n";
        let parsed = Scenario::parse_all(&text, Path::new(FILE)).map_err(|(_, reason)| reason)?;
        let Ok([scenario, _]) = <[Scenario; 2]>::try_from(parsed) else {
            return Err("its title must state what it claims".into());
        };
        let page = Some(heading(&draft.page)).filter(|page| !page.is_empty());
        Ok(Self { page: page.unwrap_or(OTHER_PAGE.into()), scenario })
    }

    pub fn title(&self) -> &str {
        &self.scenario.title
    }

    pub fn property(&self) -> Property {
        scripts::property(&self.scenario, Origin::ModelNote)
    }
}

impl Suite {
    /// That in the folder `out`, beside the scenarios that the author has `written`.
    pub fn open(out: &Path, written: &[Scenario]) -> Result<Self> {
        let path = out.join(FILE);
        let own =
            if text_of(&path)?.trim().is_empty() { Vec::new() } else { Scenario::read_all(&path)? };
        Ok(Self { path, earlier: [written, &own].concat(), tests: Vec::new(), dropped: 0 })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tests.is_empty() && !self.path.exists()
    }

    fn all(&self) -> impl Iterator<Item = &Scenario> {
        self.earlier.iter().chain(self.tests.iter().map(|test| &test.scenario))
    }

    pub(super) fn titles(&self) -> impl Iterator<Item = &str> {
        self.all().map(|scenario| &*scenario.title)
    }

    /// Why `test` adds nothing to the suite, if it does not.
    pub(super) fn objection(&self, Test { scenario: ours, .. }: &Test) -> Option<String> {
        let name = |scenario: &Scenario| scenario.trace_path().file_name().map(ToOwned::to_owned);
        self.all().find_map(|theirs| match () {
            () if name(theirs) == name(ours) => Some("a test has that title already".into()),
            () if covers(theirs, ours) => {
                Some(format!("\"{}\" checks all that it does", theirs.title))
            }
            () => None,
        })
    }

    pub(super) fn add(&mut self, test: Test) {
        self.tests.push(test);
    }

    /// Keeps the tests that held wherever they applied, or that found a bug. The others lose their
    /// `cases`, which like their `tallies` come last, unless a review is still missing.
    pub(super) fn sift(
        &mut self,
        tallies: &[Tally],
        findings: &[(Option<String>, Verified)],
        cases: &mut Vec<Case>,
    ) {
        let first = cases.len() - self.tests.len();
        let drafts = cases.split_off(first).into_iter().zip(tallies.iter().skip(first));

        for ((mut case, tally), test) in drafts.zip(std::mem::take(&mut self.tests)) {
            let own = findings.iter().find(|(title, _)| title.as_ref() == Some(&case.name));
            let finding = own.map(|(_, verified)| &verified.finding);
            let is_sound =
                case.status == Verdict::Passed && tally.broken == 0 && tally.refusal.is_none();
            let is_kept =
                is_sound || tally.crash.is_some() || finding.is_some_and(|found| found.confirmed);

            case.source = None;
            if is_kept && tally.crash.is_none() || finding.is_some_and(|found| !found.is_rejected())
            {
                cases.push(case);
            }
            self.dropped += usize::from(!is_kept);
            self.tests.extend(is_kept.then_some(test));
        }
    }

    /// Appends the tests to the file, and tells their `cases` where they stand. Each scenario starts
    /// with the `opening` of each launch.
    pub(super) fn write(&self, opening: &Trace, cases: &mut [Case]) -> Result<()> {
        if self.tests.is_empty() {
            return Ok(());
        }
        let mut pages: BTreeMap<String, Vec<&Test>> = BTreeMap::new();
        self.tests
            .iter()
            .for_each(|test| pages.entry(test.page.to_lowercase()).or_default().push(test));
        let first_steps = Vec::from_iter(opening.steps().map(|line| line.action.clone()));
        let pages =
            Vec::from_iter(pages.values().map(|tests| page(tests, &first_steps))).join("\n");

        // A password that the model made up is no secret, and one that signs the user in is.
        let opening = opening.to_string();
        let pages = secrets::mask_unless(&pages, |value| !opening.contains(value));
        let earlier = text_of(&self.path)?;
        let text = match earlier.replace("\r\n", "\n") {
            lines if lines.trim().is_empty() => pages,
            lines => format!("{lines}{}\n{pages}", if lines.ends_with('\n') { "" } else { "\n" }),
        };
        for scenario in Scenario::parse_all(&text, &self.path).unwrap_or_default() {
            let own = cases
                .iter_mut()
                .filter(|case| case.source.is_none() && case.name == scenario.title);
            own.for_each(|case| case.source = Some(scenario.source()));
        }
        let line_end = if earlier.contains("\r\n") { "\r\n" } else { "\n" };
        disk::replace(&self.path, text.replace('\n', line_end))
    }

    pub(super) fn summary(&self) -> String {
        let (added, path) = (count(self.tests.len(), "test"), self.path.display());
        format!("It added {added} to {path}; {} dropped.", self.dropped)
    }
}

fn text_of(path: &Path) -> Result<String> {
    if !path.exists() {
        return Ok(String::new());
    }
    let read = File::open(path).and_then(|file| disk::read_text(&file));
    read.map(|(text, _)| text).cannot(format_args!("read {}", path.display()))
}

fn steps(scenario: &Scenario) -> Vec<Action> {
    scenario.bullets.iter().filter_map(Bullet::action).collect()
}

/// Whether `theirs` starts with the actions of `ours`, and has each of its checks between them.
fn covers(theirs: &Scenario, ours: &Scenario) -> bool {
    let mut their_steps = steps(theirs).into_iter();
    let has = |step: &Action| {
        their_steps.find(|other| other == step || other.check().is_none()).as_ref() == Some(step)
    };
    (&theirs.when, &theirs.setup) == (&ours.when, &ours.setup) && steps(ours).iter().all(has)
}

/// The `tests` of one page. Those that start alike come last, after a Setup with those steps.
fn page(tests: &[&Test], opening: &[Action]) -> String {
    let whole = |test: &Test| match test.scenario.is_property() {
        true => steps(&test.scenario),
        false => [opening, &steps(&test.scenario)].concat(),
    };
    let scenarios = tests.iter().filter(|test| !test.scenario.is_property());
    let set_up = shared_start(&Vec::from_iter(scenarios.map(|test| whole(test))));

    let (mut alone, mut after) = (Vec::new(), Vec::new());
    for test in tests {
        let (steps, when) = (whole(test), &test.scenario.when);
        let when = Vec::from_iter(when.iter().map(|check: &Check| format!("expect {check}")));
        match steps.strip_prefix(&set_up[..]).filter(|_| when.is_empty() && !set_up.is_empty()) {
            Some(rest) => after.push(section(test.title(), &[], rest)),
            None => alone.push(section(test.title(), &when, &steps)),
        }
    }
    alone.extend((!after.is_empty()).then(|| section("Setup", &[], &set_up)));
    format!("# {}\n\n{}", tests[0].page, [alone, after].concat().join("\n"))
}

/// The actions at the start of some of `lists` that save the most lines if they stand once.
fn shared_start(lists: &[Vec<Action>]) -> Vec<Action> {
    let starts = lists.iter().flat_map(|steps| {
        let actions =
            steps.iter().take_while(|step| !matches!(step, Action::Expect(_) | Action::Let(..)));
        (1..=actions.count()).map(|length| &steps[..length])
    });
    let saving = |start: &[Action]| {
        (lists.iter().filter(|steps| steps.starts_with(start)).count() - 1) * start.len()
    };
    starts
        .filter(|start| saving(start) > 1)
        .max_by_key(|start| saving(start))
        .unwrap_or_default()
        .to_vec()
}

/// `text` with nothing in it that Markdown would act on.
fn heading(text: &str) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control() || "#*_`<>[]\\&~".contains(c));
    clip(&Vec::from_iter(words.filter(|word| !word.is_empty())).join(" "), LONGEST_TITLE)
}

fn section(title: &str, when: &[String], steps: &[Action]) -> String {
    let mut text = format!("## {title}\n");
    // A field's code spans are read with single backticks.
    let field = |check: &String| check.replace('`', "\\u0060").replace('\n', " ");
    text.extend(when.iter().map(|check| format!("when: `{}`\n", field(check).trim())));
    text.push('\n');
    text.extend(steps.iter().map(|step| format!("- {}\n", markdown::span(&step.to_string()))));
    text
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn test(title: &str, steps: &str) -> Result<Test, String> {
        let steps = Vec::from_iter(steps.split("; ").map(|step| step.parse().unwrap()));
        Test::new(&Draft { title: title.into(), page: "Cart".into(), ..Draft::default() }, &steps)
    }

    #[test]
    fn tests_share_a_setup_and_follow_what_the_author_has_written() {
        let folder = tempfile::tempdir().unwrap();
        let edited = "## Mine\n\nA remark.\n\n- `expect #pay enabled`".replace('\n', "\r\n");
        fs::write(folder.path().join(FILE), &edited).unwrap();
        let mut suite = Suite::open(folder.path(), &[]).unwrap();
        let drafts = [
            ("Pay <b>waits</b>", "click #tea; click #cart; expect #pay enabled"),
            ("Help opens", "click #help; expect #back enabled"),
            ("Remove empties", "click #tea; click #cart; click #remove; expect #pay disabled"),
        ];
        drafts.iter().for_each(|(title, steps)| suite.add(test(title, steps).unwrap()));
        suite.write(&Trace::default(), &mut []).unwrap();

        let text = fs::read_to_string(&suite.path).unwrap();
        assert!(text.starts_with(&edited) && text.matches("click #cart").count() == 1, "{text}");
        let read = Scenario::read_all(&suite.path).unwrap();
        for test in &suite.tests {
            let same = read.iter().find(|scenario| scenario.title == test.title()).unwrap();
            assert_eq!(steps(same), steps(&test.scenario));
        }
    }

    #[test]
    fn a_test_that_adds_nothing_is_refused() {
        let mut suite = Suite::open(Path::new("nowhere"), &[]).unwrap();
        let whole = "click #a; expect #b enabled; expect #c enabled; click #b; expect #a disabled";
        suite.add(test("First", whole).unwrap());
        let is_refused = |title, steps| suite.objection(&test(title, steps).unwrap()).is_some();

        assert!(is_refused("first!", "click #z; expect #z enabled"));
        assert!(is_refused("Second", "click #a; expect #c enabled"));
        assert!(!is_refused("Second", "click #a; expect #a disabled"));
        assert!(!is_refused("Second", "click #b; expect #a disabled"));
        assert!(test("Setup", "click #a; expect #b enabled").is_err());
    }
}
