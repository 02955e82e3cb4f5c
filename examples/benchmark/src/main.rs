//! Measures the product on the example apps. `scripts/benchmark.sh` builds and runs it.

mod apps;
mod diff;
mod explorer;
mod model;
mod page;
mod scenarios;
mod speed;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures the product on the example apps and their seeded bugs
#[derive(Parser)]
enum Command {
    /// Each speed and size beside its target
    Speed(speed::Args),
    /// The explorer's speed, recall and false alarms
    Explorer(explorer::Args),
    /// Which seeded bugs show as differences from their clean build
    Diff(diff::Args),
    /// How fast and how steadily the committed scenarios replay, and which bugs they catch
    Scenarios(scenarios::Args),
    /// The size of report.html for 200 cases and 40 findings
    Page,
    /// How well a model chooses targets and finds bugs, and at what cost
    Model(Box<model::Args>),
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Explorer(args) => args.run(),
        Command::Diff(args) => args.run(),
        Command::Scenarios(args) => args.run(),
        Command::Speed(args) => args.run(),
        Command::Page => page::run(),
        Command::Model(args) => args.run(),
    }
}
