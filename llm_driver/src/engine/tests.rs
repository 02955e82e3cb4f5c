//! The engine on apps that are plain functions.

use std::sync::atomic::{AtomicUsize, Ordering};

use llm_schema::{Action, Ending, Node, Role, Source};

use super::{Author, Confirmer, Log, Player, Rules, Suspicion, Verified};
use crate::app::App;
use crate::app::fake::node;
use crate::cutoff::Cutoff;
use crate::monitor::Origin;
use crate::parallel;
use crate::report::{Case, Finding, Kind, Severity, Silence, Verdict};

type View = Result<Vec<Node>, Ending>;

fn clicks(actions: &[Action], id: &str) -> usize {
    actions.iter().filter(|action| action.to_string() == format!("click #{id}")).count()
}

fn screen(text: impl ToString) -> View {
    Ok(vec![node(Role::Button, "A"), node(Role::Button, "B"), node(Role::Text, &text.to_string())])
}

fn panic_at(line: u32) -> View {
    Err(Ending::Crashed { message: "no value".into(), source: Some(Source::new("fake.rs", line)) })
}

/// Shows how often A has been clicked.
fn counter() -> App {
    App::scripted(|_, actions| screen(clicks(actions, "a")))
}

/// Plays steps that are parted by `; `, and confirms what they show.
fn play(app: &App, rules: &Rules, steps: &str) -> (Case, Vec<Verified>) {
    let mut player = Player::start(app, rules, Log::default()).unwrap();
    player.play_all(steps.split("; "), Author::User).unwrap();
    let mut run = player.finish();
    run.require_check();

    let confirm = |suspect| Confirmer::new(app, rules).confirm(suspect, |_, _| {});
    let findings: Vec<_> = run.suspects.list().into_iter().filter_map(confirm).collect();
    (run.case("", &findings, Severity::Blocker), findings)
}

fn verdict(app: &App, steps: &str) -> Verdict {
    play(app, &Rules::default(), steps).0.status
}

#[test]
fn steps_that_a_crash_has_cut_short_do_not_pass_although_it_is_only_a_lead() {
    let app = App::scripted(
        |_, actions| if clicks(actions, "b") > 0 { panic_at(1) } else { screen("Ready") },
    );
    let mut player = Player::start(&app, &Rules::default(), Log::default()).unwrap();
    player
        .play_all([r#"expect text "Ready""#, "click #b", r#"expect text "Done""#], Author::User)
        .unwrap();
    let run = player.finish();

    let mut findings = run.unconfirmed(&app, &Rules::default());
    findings[0].finding.lead = true;
    assert_eq!(run.case("", &findings, Severity::Major).status, Verdict::Undecided);
}

#[test]
fn only_a_check_that_holds_passes() {
    for (steps, expected) in [
        (r#"click #a; expect text "1""#, Verdict::Passed),
        (r#"click #a; expect text "2""#, Verdict::Failed),
        ("click #c", Verdict::Failed),
        ("click #a", Verdict::Undecided),
        ("expect #a checked", Verdict::Undecided),
        ("expect #c absent", Verdict::Undecided),
    ] {
        assert_eq!(verdict(&counter(), steps), expected, "{steps}");
    }
}

#[test]
fn a_check_on_an_app_that_has_quit_fails() {
    let app = App::scripted(|_, actions| {
        if actions.is_empty() { screen("Hi") } else { Err(Ending::Exited { code: 0 }) }
    });

    assert_eq!(verdict(&app, r#"expect text "Hi"; click #a"#), Verdict::Passed);
    assert_eq!(verdict(&app, r#"click #a; expect text "Hi""#), Verdict::Failed);
}

/// Shows "Saved" after a click, and what `later` gives once time has passed.
fn saver(later: fn() -> View) -> App {
    App::scripted(move |_, actions| match actions {
        [] | [Action::Wait(_)] => screen("Hi"),
        [.., Action::Wait(_)] => later(),
        _ => screen("Saved"),
    })
}

#[test]
fn a_timer_that_crashes_the_app_after_the_last_step_fails_the_run() {
    let (case, findings) =
        play(&saver(|| panic_at(1)), &Rules::default(), r#"click #a; expect text "Saved""#);

    assert_eq!(case.status, Verdict::Failed);
    assert_eq!(findings[0].finding.steps, ["click #a", "wait 1s"]);
}

#[test]
fn a_check_does_not_pass_because_a_timer_had_yet_to_fire() {
    let (failing, quiet) = (saver(|| screen("Error")), saver(|| screen("Hi")));
    let steps = r#"click #a; expect text "Saved"; expect no text "Error""#;

    assert_eq!(verdict(&failing, steps), Verdict::Undecided);
    assert_eq!(verdict(&quiet, steps), Verdict::Passed);
    assert_eq!(verdict(&failing, r#"expect no text "Error"; click #a"#), Verdict::Passed);
}

#[test]
fn an_invariant_that_cannot_be_evaluated_never_passes() {
    let rules = Rules { always: vec!["#a checked".parse().unwrap()], ..Rules::default() };
    assert_eq!(play(&counter(), &rules, r#"expect text "0""#).0.status, Verdict::Undecided);
}

#[test]
fn a_crash_of_the_twin_of_a_race_is_a_finding() {
    let app = App::scripted(|_, actions| match actions {
        [Action::Click(_), ..] => panic_at(1),
        _ => screen("Hi"),
    });
    let (case, findings) =
        play(&app, &Rules::default().with([Kind::Race]), "hold; click #a; release");

    assert_eq!(case.status, Verdict::Failed);
    assert_eq!(findings[0].finding.steps, ["click #a"]);
}

#[test]
fn a_failed_check_is_the_reason_of_its_case_before_what_a_rule_has_seen() {
    let app = counter();
    let mut player = Player::start(&app, &Rules::default(), Log::default()).unwrap();
    player.suspect(Suspicion::new(Kind::Clipped, Origin::Rule, (), "it is cut off"));
    player.play_all([r#"expect text "Done""#], Author::User).unwrap();

    let run = player.finish();
    let mut findings = run.unconfirmed(&app, &player.rules);
    findings.reverse();
    findings.iter_mut().for_each(|verified| verified.finding.confirmed = true);
    assert!(run.case("", &findings, Severity::Minor).reason.contains("Done"));
}

#[test]
fn a_failure_keeps_the_checks_that_held_before_it() {
    let steps = r#"click #a; expect text "1"; click #b; expect text "2""#;
    let (_, findings) = play(&counter(), &Rules::default(), steps);
    assert_eq!(findings[0].finding.steps.join("; "), steps);
}

#[test]
fn a_failure_that_does_not_recur_is_undecided_but_a_crash_fails() {
    let flaky = App::scripted(|launch, _| screen(launch));
    assert_eq!(verdict(&flaky, r#"expect text "1""#), Verdict::Undecided);

    let crashy =
        App::scripted(
            |launch, actions| {
                if launch == 0 && !actions.is_empty() { panic_at(1) } else { screen("Hi") }
            },
        );
    assert_eq!(verdict(&crashy, "click #a"), Verdict::Failed);
}

#[test]
fn a_crash_is_shrunk_to_the_steps_that_it_needs() {
    let app = App::scripted(
        |_, actions| if clicks(actions, "a") == 2 { panic_at(1) } else { screen("Hi") },
    );
    let (_, findings) =
        play(&app, &Rules::default(), "click #b; click #a; wait 1s; click #b; click #a");

    assert_eq!(findings[0].finding.steps, ["click #a"; 2]);
    assert_eq!(findings[0].finding.shrunk_from, Some(5));
}

#[test]
fn if_the_shrunk_steps_do_not_recur_the_original_ones_are_tried() {
    // Only in the launches that shrink does it crash without B.
    let app = App::scripted(|launch, actions| {
        let is_armed = clicks(actions, "b") > 0 || (1..=3).contains(&launch);
        if is_armed && clicks(actions, "a") > 0 { panic_at(1) } else { screen("Hi") }
    });
    let (_, findings) = play(&app, &Rules::default(), "click #b; click #a");

    assert!(findings[0].finding.confirmed);
    assert_eq!(findings[0].finding.steps, ["click #b", "click #a"]);
}

#[test]
fn a_broken_invariant_never_passes() {
    let rules = Rules { always: vec![r#"no text "1""#.parse().unwrap()], ..Rules::default() };
    assert_eq!(play(&counter(), &rules, "click #a; click #a").0.status, Verdict::Failed);

    let once = App::scripted(|launch, actions| screen(if launch == 0 { actions.len() } else { 0 }));
    assert_eq!(play(&once, &rules, "click #a").0.status, Verdict::Undecided);
}

#[test]
fn panics_on_two_lines_are_two_findings_and_a_silence_covers_one() {
    let app = App::scripted(|_, actions| match actions {
        [] => screen("Hi"),
        _ => panic_at(1 + clicks(actions, "a") as u32),
    });
    let finding = |steps| play(&app, &Rules::default(), steps).1.remove(0).finding;
    let (a, b) = (finding("click #a"), finding("click #b"));
    assert!(!a.is_same(&b));

    let silence = Silence { rule: None, finding: Some(a.id), reason: "known".into() };
    let rules = Rules { silences: vec![silence], ..Rules::default() };
    assert!(play(&app, &rules, "click #a").1[0].finding.silenced.is_some());
    assert_eq!(play(&app, &rules, "click #b").0.status, Verdict::Failed);
}

#[test]
fn a_silenced_crash_passes_none_of_the_checks_after_it() {
    let app = App::scripted(
        |_, actions| if clicks(actions, "a") > 0 { panic_at(1) } else { screen("Hi") },
    );
    let silence = Silence { rule: Some(Kind::Crash), finding: None, reason: "known".into() };
    let rules = Rules { silences: vec![silence], ..Rules::default() };
    let (case, _) = play(&app, &rules, r#"expect text "Hi"; click #a; expect text "Done""#);

    assert_eq!(case.status, Verdict::Undecided);
    assert!(case.reason.contains("silenced"), "{}", case.reason);
}

#[test]
fn the_steps_go_on_after_a_failed_check_that_is_silenced() {
    let silence = Silence { rule: Some(Kind::FailedCheck), finding: None, reason: "known".into() };
    let rules = Rules { silences: vec![silence], ..Rules::default() };
    let (case, _) = play(&counter(), &rules, r#"expect text "7"; click #a"#);

    assert_eq!((case.status, case.steps.len()), (Verdict::Passed, 2));
}

/// Crashes at the third click on A, and counts its launches in `launches`.
fn brittle(launches: &'static AtomicUsize) -> App {
    App::scripted(move |_, actions| {
        launches.fetch_add(usize::from(actions.is_empty()), Ordering::Relaxed);
        if clicks(actions, "a") == 3 { panic_at(1) } else { screen("Hi") }
    })
}

/// The finding of a roundabout way to the crash of a [`brittle`] app.
fn shrunk(app: &App, jobs: usize, known: &[Finding]) -> Finding {
    let rules = Rules::default();
    let mut player = Player::start(app, &rules, Log::default()).unwrap();
    let steps = "bbabbbabbbbba".chars().map(|id| format!("click #{id}"));
    player.play_all(&steps.collect::<Vec<_>>(), Author::Explorer).unwrap();

    let (run, confirmer) = (player.finish(), Confirmer { known, ..Confirmer::new(app, &rules) });
    let confirm = |_, suspect: &&_| Ok(confirmer.confirm(suspect, |_, _| {}).unwrap().finding);
    parallel::map(&run.suspects.list(), jobs, confirm).unwrap().remove(0)
}

#[test]
fn shrinking_gives_the_same_steps_on_any_count_of_cores() {
    static LAUNCHES: AtomicUsize = AtomicUsize::new(0);
    for jobs in [1, 2, 5] {
        assert_eq!(shrunk(&brittle(&LAUNCHES), jobs, &[]).steps, ["click #a"; 3]);
    }
}

#[test]
fn a_finding_of_an_earlier_run_is_confirmed_without_being_shrunk_again() {
    static LAUNCHES: AtomicUsize = AtomicUsize::new(0);
    let app = brittle(&LAUNCHES);
    let first = shrunk(&app, 1, &[]);
    let cost = LAUNCHES.swap(0, Ordering::Relaxed);

    assert_eq!(shrunk(&app, 1, std::slice::from_ref(&first)), first);
    assert!(LAUNCHES.load(Ordering::Relaxed) * 3 < cost);

    let outdated = Finding { steps: vec!["click #b".into()], ..first.clone() };
    assert_eq!(shrunk(&app, 1, &[outdated]), first);
}

#[test]
fn a_shrink_that_has_no_time_leaves_a_finding_that_is_confirmed_all_the_same() {
    static LAUNCHES: AtomicUsize = AtomicUsize::new(0);
    let (app, rules) = (brittle(&LAUNCHES), Rules::default());
    let mut player = Player::start(&app, &rules, Log::default()).unwrap();
    player
        .play_all(&["a", "b", "a", "a"].map(|id| format!("click #{id}")), Author::Explorer)
        .unwrap();

    let shrinking = Some(Cutoff::default().or(|| true));
    let confirmer = Confirmer { shrinking, ..Confirmer::new(&app, &rules) };
    let finding = confirmer.confirm(player.finish().suspects.list()[0], |_, _| {}).unwrap().finding;
    assert_eq!((finding.confirmed, finding.partly_shrunk, finding.steps.len()), (true, true, 4));

    assert_eq!(shrunk(&app, 1, &[finding]).steps, ["click #a"; 3]);
}

#[test]
fn a_suspect_that_there_is_no_time_for_neither_passes_nor_fails_its_run() {
    let app = App::scripted(|_, actions| match actions {
        [] => screen("Hi"),
        _ => Err(llm_schema::Ending::Hung { during: "in update".into() }),
    });
    let rules = Rules::default();
    let mut player = Player::start(&app, &rules, Log::default()).unwrap();
    player.play_all(&["click #a".to_owned()], Author::Explorer).unwrap();
    let (run, late) = (player.finish(), app.until(Cutoff::default().or(|| true)));

    let verified = Confirmer::new(&late, &rules).confirm(run.suspects.list()[0], |_, _| {});
    let case = run.case("", verified.as_slice(), Default::default());
    assert_eq!(case.status, crate::report::Verdict::Undecided);
    assert!(case.reason.contains("raise --time"), "{}", case.reason);
}
