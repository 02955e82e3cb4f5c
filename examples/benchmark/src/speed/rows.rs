//! How the explorer's time and memory grow with the rows of a list, beside stock iced's.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use llm_driver::report::Report;
use llm_schema::environment::HOST;

use super::row;
use crate::{Result, apps};

const COUNTS: [usize; 2] = [1000, 10_000];
const STEPS: &str = "300";

struct Cost {
    time: f64,
    kilobytes: f64,
}

pub fn run() -> Result<()> {
    let ([few, many], [stock_few, stock_many]) = (COUNTS.map(explorer), COUNTS.map(stock));
    let (few, many, stock_few, stock_many) = (few?, many?, stock_few?, stock_many?);
    let what = format!("from {} to {} rows", COUNTS[0], COUNTS[1]);

    row(
        format!("the time of {STEPS} explorer steps, {what}"),
        format!("{:.1}× ({:.1} to {:.1} s)", many.time / few.time, few.time, many.time),
        &format!("{:.1}×, as a click in stock", stock_many.time / stock_few.time),
    );
    let [from, to] = [&few, &many].map(|cost| cost.kilobytes / 1e3);
    row(
        format!("the driver's memory meanwhile, {what}"),
        format!("{:.1}× ({from:.0} to {to:.0} MB)", to / from),
        &format!("{:.1}×, as stock", stock_many.kilobytes / stock_few.kilobytes),
    );
    Ok(())
}

fn explorer(rows: usize) -> Result<Cost> {
    let out = tempfile::tempdir()?;
    let mut driver = Command::new(apps::program("llm-driver")?);
    driver.args(["explore", "--steps", STEPS, "--jobs", "1", "--out"]).arg(out.path());
    let (_, kilobytes) = watch(driver.arg("--").arg(apps::program("rows")?).arg(rows.to_string()))?;

    let time = Report::read(out.path())?.stats.exploring_seconds.ok_or("the run did not finish")?;
    Ok(Cost { time, kilobytes })
}

fn stock(rows: usize) -> Result<Cost> {
    let mut floor = Command::new(apps::program("floor")?);
    let (times, kilobytes) = watch(floor.arg(rows.to_string()).env(HOST, "headless"))?;
    Ok(Cost { time: times.lines().nth(2).ok_or("floor timed no click")?.parse()?, kilobytes })
}

/// The short output of `command`, and the most memory that its own process has held.
fn watch(command: &mut Command) -> Result<(String, f64)> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut kilobytes = 0.0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        kilobytes = peak.map_or(Ok(kilobytes), |peak| peak.trim().parse())?;
        thread::sleep(Duration::from_millis(20));
    }
    Ok((String::from_utf8(child.wait_with_output()?.stdout)?, kilobytes))
}
