use std::fs;

use llm_schema::{Action, Role};
use tempfile::TempDir;

use super::{Options, Suite};
use crate::app::App;
use crate::app::fake::node;
use crate::error::Result;
use crate::files::scenario::Scenario;
use crate::report::{Case, Played, Verdict};

/// A shop whose button to add tea is named `add`. Signing in shows an error.
fn shop(add: &'static str) -> App {
    App::scripted(move |_, actions| {
        let clicks = |name: &str| {
            let click = format!("click #{}", name.to_lowercase());
            actions.iter().filter(|action: &&Action| action.to_string() == click).count()
        };
        let mut button = node(Role::Button, add);
        button.action = "AddTea".into();
        let mut nodes = vec![node(Role::Button, "Login"), button];
        nodes.push(node(Role::Text, &format!("Teas: {}", clicks(add))));
        nodes.extend((clicks("Login") > 0).then(|| node(Role::Text, "Error")));
        for (row, node) in (0u8..).zip(&mut nodes) {
            node.bounds.y = f32::from(row) * 30.0;
        }
        Ok(nodes)
    })
}

/// A folder with one scenario file.
struct Project {
    folder: TempDir,
    options: Options,
}

impl Project {
    fn new(text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("shop.md");
        fs::write(&path, text).unwrap();
        Self { folder, options: Options { paths: vec![path], ..Options::default() } }
    }

    /// Gives the file's only scenario a trace with these `steps`.
    fn recorded(self, steps: &str) -> Self {
        let scenario = Scenario::read_all(&self.options.paths[0]).unwrap().remove(0);
        let trace = format!("llm-driver trace 1\nscenario: {}\n{steps}", scenario.hash());
        fs::create_dir(self.folder.path().join("shop.traces")).unwrap();
        fs::write(scenario.trace_path(), trace).unwrap();
        self
    }

    fn suite(&self) -> Result<Suite> {
        Suite::new(&self.options, false)
    }

    fn run(&self, app: &App) -> Vec<Case> {
        self.suite().unwrap().run(app).unwrap().0.cases
    }
}

fn verdicts(text: &str) -> Vec<Verdict> {
    Project::new(text).run(&shop("Add")).iter().map(|case| case.status).collect()
}

#[test]
fn each_scenario_starts_from_a_fresh_app_and_its_set_up() {
    let text = r#"## Setup
- `click "Add"`
- `expect text "Teas: 1"`
## Another
- `click "Add"`
- `expect text "Teas: 2"`
## None
- `expect text "Teas: 0"`"#;
    assert_eq!(verdicts(text), [Verdict::Passed, Verdict::Failed]);
}

#[test]
fn a_scenario_does_not_pass_on_the_check_of_its_set_up() {
    let text = "## Setup\n- `expect text \"Teas: 0\"`\n## Adding\n- `click \"Add\"`";
    let [case] = &Project::new(text).run(&shop("Add"))[..] else { panic!() };

    assert_eq!(case.status, Verdict::Undecided);
    assert!(case.reason.contains("only its set-up"), "{}", case.reason);
}

#[test]
fn always_holds_for_the_scenarios_below_its_heading_alone() {
    let steps = "- `click \"Login\"`\n- `expect text \"Teas: 0\"`";
    let text = format!("# Calm\nalways: no text \"Error\"\n## A\n{steps}\n# Rest\n## B\n{steps}");
    assert_eq!(verdicts(&text), [Verdict::Failed, Verdict::Passed]);
}

#[test]
fn a_label_runs_with_no_model_and_other_prose_does_not() {
    let boxes = "  - [ ] `click \"Add\"`\n  - [ ] `expect text \"Teas: 1\"`";

    assert_eq!(verdicts(&format!("- Counting\n{boxes}")), [Verdict::Passed]);
    assert_eq!(verdicts(&format!("- Counting\n{boxes}\n- It is fast")), [Verdict::Undecided]);
}

#[test]
fn the_steps_that_were_recorded_for_a_label_are_still_taken() {
    let (click, check) = ("click #add", r#"expect text "Teas: 2""#);
    let project = Project::new(&format!("- Add a tea\n  - `{click}`\n  - `{check}`")).recorded(
        &format!("- Add a tea\n{click}\njudged: steps\n- `{click}`\n{click}\n- `{check}`\n{check}"),
    );

    assert_eq!(project.run(&shop("Add"))[0].status, Verdict::Passed);
}

#[test]
fn a_renamed_control_is_healed_once_for_all_its_steps() {
    let click = "click #add\n  aim: button \"Add\" sends \"AddTea\"";
    let project = Project::new("- Two teas count")
        .recorded(&format!("- Two teas count\n{click}\n{click}\nexpect text \"Teas: 2\""));
    let [case] = &project.run(&shop("More"))[..] else { panic!() };

    assert_eq!((case.status, case.played), (Verdict::Passed, Some(Played::Healed)));
    assert_eq!(case.recoveries.len(), 1);
}

#[test]
fn what_does_not_run_is_told_and_a_tag_that_nothing_has_is_an_error() {
    let check = "- `expect text \"Teas\"`";
    let mut project = Project::new(&format!(
        "## A\ntags: quick\n{check}\n## B\n{check}\n## Paying\nwhen: text \"To pay\"\n{check}"
    ));
    project.options.tag = vec!["Quick".into()];
    let told = project.suite().unwrap().plan.left_out.join("\n");
    assert!(told.contains("Paying (") && told.contains("leave out 1 case"), "{told}");

    project.options.tag.push("slwo".into());
    let error = project.suite().err().unwrap().to_string();
    assert!(error.contains("no scenario has the tag \"slwo\""), "{error}");
}
