//! Turns what was done to an open app into a regression test.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::disk;
use crate::error::{Context, Result, bail};
use crate::files::scenario::Scenario;
use crate::files::trace::Trace;
use crate::text::markdown::span;

/// Adds the steps of `trace` to the Markdown file at `path`, or else writes a new trace there.
pub fn save(trace: &str, path: &Path, title: Option<&str>) -> Result<String> {
    let Some(trace) = Trace::parse(trace).ok().filter(|trace| trace.steps().count() > 0) else {
        bail!("nothing has been done to the app since it was started")
    };
    let (shown, count) = (path.display(), trace.steps().count());
    let title = title.map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
    let has_check = trace.steps().any(|step| step.action.check().is_some());
    let caveat = if has_check { "" } else { "; none is a check, so add an `expect`" };
    fs::create_dir_all(path.parent().unwrap_or(path)).cannot(format_args!("write {shown}"))?;

    match path.extension().and_then(|it| it.to_str()) {
        Some("md") => {
            let title =
                title.unwrap_or_else(|| path.file_stem().unwrap_or_default().display().to_string());
            append(path, &scenario(&trace, &title)).cannot(format_args!("save in {shown}"))?;
            // A trace holds its setting, but a scenario is meant to run under many.
            let flag = if trace.setting.is_some() { " with the same --setting" } else { "" };
            Ok(format!("saved {count} steps in {shown}, for `llm-driver test`{flag}{caveat}"))
        }
        Some("trace") => {
            let text = Trace { title, ..trace }.to_string();
            let written =
                File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
            written.cannot(format_args!(
                "create {shown}; if it exists, remove it or choose another name"
            ))?;
            Ok(format!("saved {count} steps in {shown}, for `llm-driver replay`{caveat}"))
        }
        _ => bail!("end the name in .md for a scenario, or in .trace"),
    }
}

fn scenario(trace: &Trace, title: &str) -> String {
    let escaped = |c: char| "\\`*_[]<>&#".contains(c).then_some('\\').into_iter().chain([c]);
    let mut text = format!("## {}\n", title.chars().flat_map(escaped).collect::<String>());
    text.extend(trace.preset.iter().map(|preset| format!("preset: {preset}\n")));
    text.push('\n');
    text.extend(trace.steps().map(|step| format!("- {}\n", span(&step.action.to_string()))));
    text
}

/// Adds to the end of the file, in its own encoding and line ends, while no other `save` does.
fn append(path: &Path, scenario: &str) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    file.lock()?;
    let (old, encoding) = disk::read_text(&file)?;

    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let old = old.replace("\r\n", "\n");
    let gap = if old.is_empty() || old.ends_with("\n\n") {
        ""
    } else if old.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    if let Err((line, reason)) = Scenario::parse_all(&format!("{old}{gap}{scenario}"), path) {
        return Err(io::Error::other(format!("line {line}: {reason}; nothing was saved")));
    }

    let new = format!("{gap}{scenario}").replace('\n', line_end);
    let bytes: Vec<u8> = match encoding {
        it if it == UTF_16LE => new.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        it if it == UTF_16BE => new.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => new.into_bytes(),
    };
    let length = file.metadata()?.len();
    file.write_all(&bytes).inspect_err(|_| drop(file.set_len(length)))
}
