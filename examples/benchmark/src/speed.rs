//! Each speed and size beside its target.

mod raw;
#[cfg(target_os = "linux")]
mod usage;

use std::fmt::Display;
use std::fs;
use std::num::NonZeroUsize;
use std::process::Command;
use std::time::Instant;

use llm_driver::explore::{self, Explorer};
use llm_driver::scenario::{self, Suite};
use llm_driver::{App, Format};

use crate::{Result, apps};

#[derive(clap::Args)]
pub struct Args {
    /// The explorer steps after which memory is measured
    #[arg(long, default_value = "1000000")]
    steps: NonZeroUsize,
}

/// Microseconds, for one count of rows.
struct Times {
    stock: f64,
    wrapped: f64,
    emulator: f64,
    empty_call: f64,
    step: f64,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        println!("| What | Measured | Target |\n|---|---|---|");

        // First, while the only children have been its own.
        #[cfg(target_os = "linux")]
        {
            explore("shop", self.steps, 2)?;
            let [driver, host] = usage::peak_megabytes()?;
            let measured = format!("driver {driver} MB, host {host} MB");
            row(format!("memory over {} explorer steps", self.steps), measured, "200 MB each");
            row("wake-ups in 3 s, with nobody connected", usage::idle_wake_ups()?, "0");
        }
        steps()?;
        start()?;
        tokens()?;
        growth()
    }
}

fn row(what: impl Display, measured: impl Display, target: &str) {
    println!("| {what} | {measured} | {target} |");
}

fn ratio(ours: f64, theirs: f64, unit: &str) -> String {
    format!("{:.2}× ({ours:.0} against {theirs:.0} {unit})", ours / theirs)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn steps() -> Result<()> {
    let counts = [20, 100, 1000, 10_000];
    let times = counts.map(Times::of).into_iter().collect::<Result<Vec<_>>>()?;
    let all = || counts.iter().zip(&times);
    let inside = |times: &Times| times.step - times.empty_call;

    for (rows, times) in all().skip(1) {
        let measured = ratio(inside(times), times.emulator, "µs");
        row(
            format!("a step in the host against an `Emulator` click, {rows} rows"),
            measured,
            "1.5×",
        );
    }
    let measured = ratio(times[0].step, times[0].empty_call, "µs");
    row("a step over RPC against an empty call, 20 rows", measured, "5×");

    for (rows, times) in all() {
        let measured = ratio(times.wrapped, times.stock, "µs");
        row(
            format!("`view` and layout with `remote` off against stock, {rows} rows"),
            measured,
            "1.05×",
        );
    }
    for ((rows, fewer), more) in all().skip(1).zip(&times[2..]) {
        let (ours, floor) = (inside(more) / inside(fewer), more.stock / fewer.stock);
        row(
            format!("a step on ten times {rows} rows"),
            format!("{ours:.1}×"),
            &format!("{floor:.1}×, as stock"),
        );
    }
    Ok(())
}

impl Times {
    fn of(rows: usize) -> Result<Self> {
        let mut floor = Command::new(apps::program("floor")?);
        // With this set, it can tell whether it was built with `remote` by mistake.
        let output =
            floor.arg(rows.to_string()).env(llm_schema::environment::HOST, "headless").output()?;
        let times: Vec<f64> =
            str::from_utf8(&output.stdout)?.lines().flat_map(str::parse).collect();
        let [stock, wrapped, emulator] = times[..] else {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        };

        let [empty_call, step] = raw::times(rows)?;
        Ok(Self { stock, wrapped, emulator, empty_call, step })
    }
}

fn start() -> Result<()> {
    let counter = apps::app("counter_app", None)?;
    let start = |_| {
        let started = Instant::now();
        let mut session = counter.start()?;
        session.look()?;
        Ok(started.elapsed().as_secs_f64() * 1e3)
    };

    let time = median((0..21).map(start).collect::<Result<_>>()?);
    row("start to the counter's first screen", format!("{time:.0} ms"), "100 ms");
    Ok(())
}

fn tokens() -> Result<()> {
    let tokenizer = tiktoken_rs::o200k_base()?;

    for name in apps::NAMES {
        let mut session = apps::app(name, None)?.start()?;
        session.set_format(Format::Classic);
        let screen = session.look()?.screen;

        let count = |format| tokenizer.encode_ordinary(&screen.text(format)).len() as f64;
        let measured = ratio(count(Format::Outline), count(Format::Classic), "tokens");
        row(format!("`outline` against `classic`, {name}"), measured, "0.5×");
    }
    Ok(())
}

fn growth() -> Result<()> {
    let steps = |count| explore("rows", NonZeroUsize::new(count).ok_or("no steps")?, 1);
    row("ten times 5000 explorer steps", format!("{:.1}×", steps(50_000)? / steps(5000)?), "10×");

    let app = apps::app("rows", None)?;
    row("ten times 100 scenarios", format!("{:.1}×", test(&app, 1000)? / test(&app, 100)?), "10×");
    Ok(())
}

/// The seconds that it takes.
fn explore(app: &str, steps: NonZeroUsize, jobs: usize) -> Result<f64> {
    let mut options = explore::Options::default();
    (options.steps, options.jobs) = (Some(steps), NonZeroUsize::new(jobs));
    Ok(Explorer::new(&options)?.run(&apps::app(app, None)?)?.stats.seconds)
}

/// The seconds that it takes, with its reports.
fn test(app: &App, scenarios: usize) -> Result<f64> {
    let scenario =
        |number| format!("## {number}\n- `click \"Count\" nth 1`\n- `expect text \"counted 1\"`\n");
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("many.md"), (0..scenarios).map(scenario).collect::<String>())?;

    let mut options = scenario::Options::default();
    (options.paths, options.run.out) =
        (vec![folder.path().into()], Some(folder.path().join("out")));
    let started = Instant::now();
    Suite::new(&options)?.run(app)?;
    Ok(started.elapsed().as_secs_f64())
}
