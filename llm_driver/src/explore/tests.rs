//! The search, on apps that are plain functions.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fs, thread};

use llm_schema::{Action, Ending, Node, Role, Source};
use tempfile::TempDir;

use super::{Explorer, Options, SearchOptions};
use crate::app::App;
use crate::app::fake::node;
use crate::coverage::Lines;
use crate::files::corpus::{StoredCorpus, StoredEntry};
use crate::report::{Kind, Report, Verdict};

fn explore(app: &App, search: SearchOptions) -> Report {
    explore_with(app, Options { search, ..Options::default() })
}

fn explore_with(app: &App, mut options: Options) -> Report {
    options.search.steps = options.search.steps.or(NonZeroUsize::new(500));
    Explorer::new(&options).unwrap().run(app).unwrap().0
}

fn explorer(search: &SearchOptions) -> Explorer {
    Explorer::new(&Options { search: search.clone(), ..Options::default() }).unwrap()
}

fn clicks(actions: &[Action], id: &str) -> usize {
    actions.iter().filter(|action| action.to_string() == format!("click #{id}")).count()
}

/// Counts the clicks on each of its buttons. With `crashes`, Print panics after two on Next.
fn pager(crashes: bool) -> App {
    App::scripted(move |_, actions| {
        let pages = clicks(actions, "next");
        if crashes && pages > 1 && clicks(&actions[actions.len() - 1..], "print") > 0 {
            let source = Some(Source::new("fake.rs", 1));
            return Err(Ending::Crashed { message: "no printer".into(), source });
        }
        let status =
            node(Role::Text, &format!("{pages} pages, {} copies", clicks(actions, "print")));
        Ok(vec![node(Role::Button, "Next"), node(Role::Button, "Print"), status])
    })
}

/// SearchOptions with one property, which is kept in `folder`.
fn with_property(folder: &TempDir, text: &str) -> SearchOptions {
    let path = folder.path().join("property.md");
    fs::write(&path, text).unwrap();
    SearchOptions { scenarios: vec![path], ..SearchOptions::default() }
}

#[test]
fn a_crash_some_steps_deep_is_found_and_shrunk() {
    let report = explore(&pager(true), SearchOptions::default());
    let crash = report.findings.iter().find(|finding| finding.kind == Kind::Crash).unwrap();

    assert_eq!(crash.steps, ["click #next", "click #next", "click #print"]);
    assert_eq!((report.verdict(), report.stats.steps), (Verdict::Failed, 500));
}

#[test]
fn a_seed_gives_the_same_steps_however_long_they_take() {
    let uses = |pause: Duration| {
        let app = App::scripted({
            let slept = std::sync::Once::new();
            move |_, actions| {
                if clicks(actions, "a") > 0 {
                    slept.call_once(|| thread::sleep(pause));
                }
                Ok(vec![
                    node(Role::Button, "A"),
                    node(Role::Button, "B"),
                    node(Role::Text, &actions.len().to_string()),
                ])
            }
        });
        explore(&app, SearchOptions::default()).coverage
    };
    assert_eq!(uses(Duration::ZERO), uses(Duration::from_secs(1)));
}

#[test]
fn a_button_that_does_nothing_is_listed_with_its_steps_and_fails_no_run() {
    let app = App::scripted(|_, _| Ok(vec![node(Role::Button, "Reset")]));
    let report = explore(&app, SearchOptions::default());
    let [lead] = &report.findings[..] else { panic!("{:?}", report.findings) };

    assert_eq!((lead.kind, lead.lead, lead.confirmed), (Kind::DeadControl, true, false));
    assert_eq!(lead.steps, ["click #reset"]);
    assert_eq!(report.verdict(), Verdict::Passed);
}

#[test]
fn a_property_whose_action_is_refused_in_some_state_does_not_pass() {
    let verdict = |most_teas: usize| {
        let app = App::scripted(move |_, actions| {
            let paid = actions.iter().rposition(|action| action.to_string() == "click #pay");
            let teas = clicks(&actions[paid.unwrap_or(0)..], "add");
            let mut pay: Node = node(Role::Button, "Pay");
            pay.disabled = !(1..=most_teas).contains(&teas);
            let status = if teas > 0 { format!("{teas} to pay") } else { "Thanks".into() };
            Ok(vec![node(Role::Button, "Add"), pay, node(Role::Text, &status)])
        });
        let text = "## Paying\nwhen: `expect text \"to pay\"`\n\n- `click #pay`\n- `expect text \"Thanks\"`";
        explore(&app, with_property(&TempDir::new().unwrap(), text)).verdict()
    };

    assert_eq!(verdict(usize::MAX), Verdict::Passed);
    assert_eq!(verdict(1), Verdict::Undecided);
}

#[test]
fn a_finding_is_fixed_only_if_its_steps_go_through_and_no_longer_show_it() {
    let folder = TempDir::new().unwrap();
    let before: Option<PathBuf> = Some(folder.path().join("before"));
    explore(&pager(true), SearchOptions { out: before.clone(), ..SearchOptions::default() });

    let compare = |crashes, avoid: &[&str]| {
        let options = SearchOptions {
            steps: NonZeroUsize::new(1),
            avoid: avoid.iter().map(ToString::to_string).collect(),
            out: Some(folder.path().join("now")),
            ..SearchOptions::default()
        };
        let options = Options { search: options, compare: before.clone(), ..Options::default() };
        let comparison = explore_with(&pager(crashes), options).comparison.unwrap();
        [comparison.fixed.len(), comparison.still_there.len(), comparison.unproven.len()]
    };

    assert_eq!(compare(false, &[]), [1, 0, 0]);
    assert_eq!(compare(true, &[]), [0, 1, 0]);
    assert_eq!(compare(true, &["Print"]), [0, 0, 1]);
}

#[test]
fn a_seed_gives_the_same_findings_on_any_count_of_copies() {
    let run = |jobs| {
        let options = SearchOptions { jobs: NonZeroUsize::new(jobs), ..SearchOptions::default() };
        let Report { findings, coverage, .. } = explore(&pager(true), options);
        (findings, coverage)
    };
    assert_eq!(run(1), run(2));
    assert_eq!(run(1), run(5));
}

#[test]
fn a_search_by_time_ends_by_itself_on_an_app_with_no_control() {
    let app = App::scripted(|_, _| Ok(vec![node(Role::Text, "Hello")]));
    let options = SearchOptions { time: Some(Duration::from_hours(1)), ..SearchOptions::default() };
    let report = explorer(&options).run(&app).unwrap().0;

    assert_eq!(report.reason(), "the app showed no control to operate");
}

#[test]
fn a_control_that_works_late_in_the_search_is_no_finding() {
    let app = App::scripted(|launch, actions| {
        let saves = if launch > 1 { clicks(actions, "save") } else { 0 };
        Ok(vec![node(Role::Button, "Save"), node(Role::Text, &format!("{saves} saved"))])
    });
    let options = SearchOptions { jobs: NonZeroUsize::new(1), ..SearchOptions::default() };
    assert_eq!(explore(&app, options).findings, []);
}

#[test]
fn an_interrupted_run_is_partial_and_cannot_pass() {
    let interrupt = Arc::<AtomicBool>::default();
    let mut explorer = explorer(&SearchOptions::default());
    explorer.stop_flag().clone_from(&interrupt);
    let app = App::scripted(move |_, actions| {
        interrupt.fetch_or(actions.len() > 5, Ordering::Relaxed);
        Ok(vec![node(Role::Button, "Next"), node(Role::Text, &actions.len().to_string())])
    });
    let report = explorer.run(&app).unwrap().0;

    assert_eq!((report.partial, report.verdict()), (true, Verdict::Undecided));
}

/// The first step of an exploration with these `options`, which is interrupted then.
fn first_step(options: &SearchOptions) -> String {
    let (interrupt, first) = (Arc::<AtomicBool>::default(), Arc::new(OnceLock::new()));
    let mut explorer = explorer(options);
    explorer.stop_flag().clone_from(&interrupt);

    let seen = Arc::clone(&first);
    let app = App::scripted(move |_, actions| {
        if let Some(action) = actions.first() {
            seen.get_or_init(|| action.to_string());
            interrupt.store(true, Ordering::Relaxed);
        }
        Ok(vec![node(Role::Textbox, "Code")])
    });
    explorer.run(&app).unwrap().1.unwrap();
    first.get().cloned().unwrap()
}

#[test]
fn a_search_by_time_starts_with_the_stored_corpus_and_one_by_steps_only_keeps_it() {
    let (out, stored) = (TempDir::new().unwrap(), r#"type #code "sesame""#);
    let (mut corpus, _) = StoredCorpus::open(out.path(), "");
    corpus.entries.push(StoredEntry::new([&stored.parse().unwrap()], Lines::default()));
    corpus.save(out.path()).unwrap();

    let by_time = SearchOptions {
        out: Some(out.path().into()),
        jobs: NonZeroUsize::new(1),
        ..SearchOptions::default()
    };
    assert_ne!(
        first_step(&SearchOptions { steps: NonZeroUsize::new(9), ..by_time.clone() }),
        stored
    );
    assert_eq!(first_step(&by_time), stored);
}
