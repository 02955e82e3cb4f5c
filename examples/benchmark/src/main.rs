//! Measures the explorer's recall, false alarms and speed. `scripts/benchmark.sh` builds and runs it.

use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use clap::Parser;
use llm_driver::App;
use llm_driver::explore::{Explorer, Options};
use llm_driver::report::Report;

const APPS: [&str; 3] = ["shop", "planner", "ledger"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs the explorer, and a uniformly random one, on each seeded bug and each clean app
#[derive(Parser)]
struct Args {
    /// The steps of each run
    #[arg(long, default_value = "20000")]
    steps: NonZeroUsize,

    /// The seed of each run
    #[arg(long, default_value_t)]
    seed: u64,

    /// Measure only the speed
    #[arg(long)]
    speed: bool,
}

/// How many runs there were, and in how many the explorer and the uniform one had the result.
#[derive(Default)]
struct Score {
    runs: usize,
    hits: [usize; 2],
}

fn main() -> Result<()> {
    let args = Args::parse();

    let mut speeds = [args.speed()?, args.speed()?, args.speed()?];
    speeds.sort_by(f64::total_cmp);
    let [least, median, most] = speeds;
    println!("Speed: {median:.0} steps a second for one worker ({least:.0} to {most:.0})\n");
    if args.speed {
        return Ok(());
    }

    let mut recall: BTreeMap<String, Score> = BTreeMap::new();
    let (mut all, mut alarms) = (Score::default(), Score::default());

    for app in APPS {
        let [ours, uniform] = args.both(app, &[])?.map(|report| report.findings.len());
        eprintln!("{app}, clean: {ours} findings, and {uniform} by the uniform explorer");
        alarms.add([ours, uniform]);

        for (bug, rule) in findable_bugs(app)? {
            // A finding of another kind may be a lucky side effect, so it does not count.
            let is_found = |report: Report| {
                report.findings.iter().any(|it| it.confirmed && it.kind.to_string() == rule)
            };
            let found = args.both(app, &["--bug", &bug])?.map(is_found);
            eprintln!("{app} --bug {bug} ({rule}): {found:?}");

            all.add(found.map(usize::from));
            recall.entry(rule).or_default().add(found.map(usize::from));
        }
    }

    println!("| Rule | Bugs | Explorer | Uniform |\n|---|---|---|---|");
    for (rule, Score { runs, hits: [ours, uniform] }) in
        recall.into_iter().chain([("all".into(), all)])
    {
        println!("| {rule} | {runs} | {ours} | {uniform} |");
    }
    let Score { runs, hits: [ours, uniform] } = alarms;
    println!("| findings on the {runs} clean apps | 0 | {ours} | {uniform} |");
    Ok(())
}

impl Args {
    fn speed(&self) -> Result<f64> {
        let one_job = |options: &mut Options| options.jobs = NonZeroUsize::new(1);
        let stats = self.explore("twenty_rows", &[], one_job)?.stats;
        Ok(stats.steps as f64 / stats.exploring_seconds.ok_or("the run was not timed")?)
    }

    fn explore(
        &self,
        app: &str,
        arguments: &[&str],
        adjust: impl Fn(&mut Options),
    ) -> Result<Report> {
        let mut options = Options::default();
        // The count of workers shapes a run, so it must not depend on the machine.
        (options.steps, options.seed, options.jobs) =
            (Some(self.steps), self.seed, NonZeroUsize::new(2));
        adjust(&mut options);

        Ok(Explorer::new(&options)?.run(&App::program(beside(app)?).args(arguments))?)
    }

    fn both(&self, app: &str, arguments: &[&str]) -> Result<[Report; 2]> {
        Ok([
            self.explore(app, arguments, |_| {})?,
            self.explore(app, arguments, |options| options.uniform = true)?,
        ])
    }
}

impl Score {
    fn add(&mut self, hits: [usize; 2]) {
        self.runs += 1;
        self.hits = [self.hits[0] + hits[0], self.hits[1] + hits[1]];
    }
}

/// Each bug of `app` that is labelled with a rule, and that rule.
fn findable_bugs(app: &str) -> Result<Vec<(String, String)>> {
    let list = String::from_utf8(Command::new(beside(app)?).arg("--list-bugs").output()?.stdout)?;
    let bugs = list.lines().filter_map(|line| {
        let mut fields = line.split('\t').map(String::from);
        fields.next().zip(fields.next()).filter(|(_, rule)| rule != "-")
    });
    Ok(bugs.collect())
}

fn beside(app: &str) -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(format!("{app}{}", std::env::consts::EXE_SUFFIX)))
}
