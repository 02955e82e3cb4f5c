//! Replays the shop's scenarios as a project does under `cargo test`: one test each, with no model.

use std::process::ExitCode;
use std::{env, fs};

use e2e::{binary, workspace};
use serde_json::json;

fn main() -> std::io::Result<ExitCode> {
    let project = tempfile::tempdir()?;
    let (scenarios, app) =
        (json!(workspace().join("examples/shop/scenarios")), json!(binary("shop")));
    fs::write(
        project.path().join("llm-driver.toml"),
        format!("scenarios = [{scenarios}]\napp.command = [{app}]"),
    )?;
    env::set_current_dir(&project)?;

    Ok(llm_driver::scenario::harness::main())
}
