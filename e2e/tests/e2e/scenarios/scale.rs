//! Sweeps, filters, shards and the config file.

use std::collections::BTreeSet;

use e2e::stand_in::StandIn;
use e2e::{binary, driver, program, workspace};
use serde_json::json;

use super::{ADD, PASS, Project, SIX, TWO_TEAS, plan};

fn listed(project: &Project, flags: &[&str]) -> Vec<String> {
    let run = project.test().arg("--list").args(flags).run();
    run.assert_code(0).stdout.lines().map(String::from).collect()
}

#[test]
fn a_sweep_finds_what_only_its_setting_shows_and_leaves_a_trace_that_shows_it_again() {
    let project = Project::recorded();
    project.run(&["--sweep", "dark", "--sweep", "small,long"], &[]).assert_code(1);

    let report = project.report();
    let [clipped] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(clipped["kind"], "clipped");
    assert_eq!(clipped["cases"], json!(["Two teas [long]", "Two teas [dark, long]"]));
    assert_eq!(report["cases"].as_array().unwrap().len(), 6);

    let trace = project.path("out").join(clipped["trace"].as_str().unwrap());
    driver(["replay"]).arg(trace).app("fixtures").arg("till").run().assert_code(1);
}

#[test]
fn each_built_in_setting_reaches_the_app() {
    let look = |setting| {
        let run = driver(["look", "--format", "json", "--setting", setting]).app("fixtures");
        run.arg("till").run().assert_code(0).stdout.clone()
    };

    assert!(look("dark").contains("Night") && look("light").contains("Day"));
    assert!(look("small").contains(r#""width":640.0,"height":480.0"#));
    assert!(look("large").contains(r#""width":960.0,"height":540.0"#));
}

#[test]
fn the_config_file_holds_the_app_its_sweeps_and_a_model_whose_key_is_not_needed() {
    let project = Project::recorded();
    let config = format!(
        "sweeps = [['dear', 'french']]\n\
         app.command = [{}, 'till']\n\
         model.name = 'anthropic:any'\n\
         settings.dear.args = ['overcharging']\n\
         settings.french = {{ args = ['renamed', 'overcharging'], translated = true }}",
        json!(binary("fixtures"))
    );
    project.write("llm-driver.toml", &config);

    project.test().arg("--no-sweeps").run().assert_code(0);
    project.test().run().assert_code(1).assert_stdout_has("2 of 3 cases passed, 1 failed");
    assert_eq!(project.report()["findings"][0]["cases"], json!(["Two teas [dear]"]));
}

#[test]
fn filters_choose_cases_and_one_that_matches_nothing_is_an_error() {
    let project = Project::new(&format!("{TWO_TEAS}## Other\nTags: Slow\n- It works"));

    assert_eq!(listed(&project, &["--tag", "slow"]), ["Other"]);
    assert_eq!(listed(&project, &["--skip-tag", "slow"]), ["Two teas"]);
    assert_eq!(listed(&project, &["--name", "TEAS"]), ["Two teas"]);
    project.run(&["--tag", "mony"], &[]).assert_code(2).assert_stderr_has("money, slow");
}

#[test]
fn shards_share_out_every_case_once() {
    let project = Project::new(&format!("{TWO_TEAS}## Other\n- It works"));
    let sweep = ["--sweep", "dark,small,long"];
    let shard = |part| listed(&project, &[&sweep[..], &["--shard", part]].concat());

    let parts = ["1/3", "2/3", "3/3"].map(shard);
    assert_eq!(parts.each_ref().map(Vec::len), [3, 3, 2]);
    assert_eq!(BTreeSet::from_iter(parts.concat()), BTreeSet::from_iter(listed(&project, &sweep)));
    project.run(&["--shard", "0/3"], &[]).assert_code(2).assert_stderr_has("from 1 to N");
}

#[test]
fn cases_are_recorded_side_by_side() {
    let project = Project::new(
        &["A", "B", "C", "D"].map(|it| TWO_TEAS.replace("## Two", &format!("## {it}"))).concat(),
    );
    let model = StandIn::saying(vec![plan(&[ADD, ADD, SIX, PASS]); 4]);
    let test = project.test().args(model.args()).args(["--jobs", "4", "--max-requests", "1"]);

    test.app("fixtures").arg("till").run().assert_code(0).assert_stdout_has("4 calls");
}

#[test]
fn the_scenarios_of_the_example_apps_pass() {
    for app in ["planner", "ledger"] {
        let folder = workspace().join("examples").join(app).join("scenarios");
        let test = driver(["test", "--no-sweeps", "--fail-on", "minor"]).arg(folder);
        test.app(app).run().assert_code(0).assert_lacks("healed");
    }
}

#[test]
fn the_benchmark_scores_a_model_that_finds_no_target_on_the_absent_ones_alone() {
    let model = StandIn::saying(vec![json!({ "id": "" }); 16]);
    let benchmark = program("benchmark").args(["model", "--only", "targets", "--app", "shop"]);
    let programs = tempfile::tempdir().unwrap();
    for program in ["shop", "llm-driver"].map(binary) {
        std::fs::copy(program, programs.path().join(program.file_name().unwrap())).unwrap();
    }
    let run = benchmark.args(model.args()).env("BENCHMARK_APPS", programs.path()).run();

    run.assert_code(0).assert_stdout_has("| targets, absent | 2 | 2 | 0 |");
    run.assert_stdout_has("| targets, by purpose | 0 | 2 | 0 |");
}
