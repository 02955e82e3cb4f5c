//! A screen that is patched from the one before is the screen that a full reading gives.

use std::fs;

use e2e::{Driven, Host, workspace};
use fastrand::Rng;
use llm_driver::{Format, Outcome, Status};
use llm_schema::{Node, Role, Screen, quote};

/// Asserts that the screen of `outcome` is what a host reads that has forgotten the last one, as it
/// does when the format changes.
#[track_caller]
fn assert_reads_alike(app: &mut Driven, format: Format, outcome: &Outcome) {
    app.set_format(if format == Format::Outline { Format::Classic } else { Format::Outline });
    let between = app.look().unwrap();
    app.set_format(format);
    let full = app.look().unwrap();

    if between.messages.is_empty() && full.messages.is_empty() {
        let (patched, full) = (outcome.screen.nodes(), full.screen.nodes());
        for (patched, full) in patched.iter().zip(full) {
            assert_eq!(patched, full, "after `{}`", outcome.action);
        }
        assert_eq!(patched.len(), full.len(), "after `{}`", outcome.action);
    }
}

fn action_on(node: &Node, random: &mut Rng) -> Option<String> {
    let id = Some(&node.id).filter(|id| !id.is_empty() && node.is_reachable() && !node.disabled)?;
    Some(match node.role {
        Role::Textbox => format!("type #{id} \"{}\"", random.alphanumeric()),
        Role::Select => format!("select #{id} {}", quote(random.choice(&node.options)?)),
        Role::Scrollable => format!("scroll #{id} {}", random.choice(["down", "top", "bottom"])?),
        role if role.is_control() => format!("click #{id}"),
        _ => return None,
    })
}

/// Picks a line of code first, so that the rows of a list do not crowd out all else.
fn any_action(screen: &Screen, random: &mut Rng) -> Option<String> {
    let mut actions: Vec<_> =
        screen.nodes().iter().filter_map(|it| Some((&it.source, action_on(it, random)?))).collect();
    random.shuffle(&mut actions);
    actions.sort_by_key(|(source, _)| *source);
    actions.dedup_by_key(|(source, _)| *source);
    random.choice(actions).map(|(_, action)| action)
}

fn walk(command: &str, format: Format, steps: usize) {
    let (mut app, mut random) = (Host::Headless.start(command), Rng::with_seed(7));
    app.set_format(format);
    // In a low window, most rows are scrolled away.
    let mut outcome = app.attempt("resize 900x320");

    for _ in 0..steps {
        let Some(action) = any_action(&outcome.screen, &mut random) else { break };
        outcome = app.attempt(&action);
        if matches!(outcome.status, Status::Ended(_)) {
            break;
        }
        // Not each time, so that patches build on patches too.
        if random.bool() {
            assert_reads_alike(&mut app, format, &outcome);
        }
    }
}

#[test]
fn each_kind_of_change_to_a_row_out_of_view_is_read() {
    let mut app = Host::Headless.start("fixtures inbox");
    let buttons = ["sender", "subject", "note", "size", "folder", "read", "key", "lock"];

    for format in [Format::Outline, Format::Classic] {
        app.set_format(format);
        for button in buttons.into_iter().chain(["receive", "lock", "badge", "ask", "close"]) {
            let before = app.run(&format!("hover #{button}")).screen;
            let outcome = app.run(&format!("click #{button}"));

            assert_ne!(outcome.screen, before, "#{button} changes a row");
            assert_reads_alike(&mut app, format, &outcome);
        }
    }
}

#[test]
fn random_steps_patch_the_screens_of_the_example_apps_rightly() {
    for app in ["fixtures inbox", "library", "shop", "planner", "ledger"] {
        walk(app, Format::Outline, 40);
        walk(app, Format::Classic, 20);
    }
}

#[test]
fn random_steps_patch_the_screens_of_the_field_apps_rightly() {
    let cases = fs::read_to_string(workspace().join("examples/field/cases.json")).unwrap();
    for case in serde_json::from_str::<Vec<serde_json::Value>>(&cases).unwrap() {
        walk(&format!("field {}", case["name"].as_str().unwrap()), Format::Outline, 8);
    }
}
