//! Finds the line of the app that led to a panic in a dependency or the standard library.

use std::backtrace::Backtrace;
use std::env;
use std::path::Path;

use llm_schema::{Screen, Source};

/// What the paths of the standard library, of dependencies and of this crate have in them.
const LIBRARIES: [&str; 6] = [
    "/rustc/",
    "/rust/deps/",
    "/lib/rustlib/",
    "/registry/src/",
    "/git/checkouts/",
    "llm_widgets/src/",
];

/// The stack of a panic. To capture it is cheap, and to resolve it may take seconds.
pub(super) struct Caller(Backtrace);

impl Caller {
    /// Captures the stack of a panic in `file`, unless that is the app's or backtraces are turned off.
    pub fn capture(file: &str) -> Option<Self> {
        let is_wanted = env::var_os("RUST_BACKTRACE").is_none_or(|value| value != "0");
        let is_foreign = is_library(file) || Path::new(file).is_absolute();
        (is_wanted && is_foreign).then(|| Self(Backtrace::force_capture()))
    }

    /// The innermost frame of the app, with a path like those of the widgets on `screen`. In a
    /// program with no line tables, it is the name of a function.
    pub fn resolve(self, screen: &Screen) -> Option<String> {
        let sources = screen.nodes().iter().filter_map(|node| node.source.as_ref());
        let mut files: Vec<&str> = sources.map(|source| &*source.file).collect();
        files.dedup();

        let backtrace = format!("{:#}", self.0);
        let source = own_frame(&backtrace, &files).map(|source| source.to_string());
        source.or_else(|| own_function(&backtrace))
    }
}

fn is_library(file: &str) -> bool {
    let file = file.replace('\\', "/");
    file.starts_with("library/") || LIBRARIES.iter().any(|part| file.contains(part))
}

/// The first frame of `backtrace` outside the libraries. Debug info makes its path absolute, so the
/// workspace's root is taken off again: it is the folder that has the app's `files` in it.
fn own_frame(backtrace: &str, files: &[&str]) -> Option<Source> {
    let places = backtrace.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
    let (file, line) = places.filter(|place| !is_library(place)).find_map(|place| {
        let (file, numbers) = place.split_once(".rs:")?;
        Some((format!("{file}.rs"), numbers.split(':').next()?.parse().ok()?))
    })?;

    let path = Path::new(&file);
    let relative = files.iter().filter(|known| Path::new(known).is_relative());
    let is_root = |folder: &&Path| relative.clone().any(|known| folder.join(known).is_file());
    let own = path.ancestors().find(is_root).and_then(|root| path.strip_prefix(root).ok());
    Some(Source::new(own.unwrap_or(path).display().to_string(), line))
}

/// The first function of `backtrace` in the crate that the program is named after.
fn own_function(backtrace: &str) -> Option<String> {
    let own = format!("{}::", env::current_exe().ok()?.file_stem()?.to_str()?.replace('-', "_"));
    let function = backtrace.split_whitespace().find(|word| word.starts_with(&own))?;
    let is_hash = |(_, last): &(&str, &str)| last.len() == 16;
    Some(function.rsplit_once("::h").filter(is_hash).map_or(function, |(name, _)| name).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frames_of_libraries_are_passed_over() {
        let backtrace = "0: hook\n at /src/llm_widgets/src/log.rs:9:1\n\
            1: panic\n at /rustc/1a2b/library/core/src/option.rs:20:5\n\
            2: parse\n at /home/ann/.cargo/registry/src/index/dates-1.0/src/lib.rs:7:3\n\
            3: update\n at src/editor.rs:41:17\n4: main\n at src/main.rs:3:1";

        assert_eq!(own_frame(backtrace, &[]), Some(Source::new("src/editor.rs", 41)));
    }
}
