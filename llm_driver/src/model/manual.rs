//! A person, or a file of replies, in the model's place.

mod framing;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anstyle::Style;
use tempfile::TempDir;

use self::framing::Replies;
use super::{Error, Model, Reply, Request, Usage};

const HOW_TO_REPLY: &str = "You are the model. In place of JSON you may give one action, or \
    Perception:, Tasking: and Action: lines\nand then an empty line. Among those, a line that \
    starts with !!! is a bug note.";

/// Prints each prompt on standard error and reads the reply from standard input.
#[derive(Default)]
pub(crate) struct Manual {
    // There is one terminal, so parallel runs take turns at it.
    console: Mutex<Console>,
}

#[derive(Default)]
struct Console {
    prompts: usize,
    system: String,
    images: Option<TempDir>,
    /// Opened at the first prompt, since until then the program may have other uses for it.
    stdin: Option<Receiver<io::Result<String>>>,
    replies: Replies,
}

impl Manual {
    pub(crate) const NAME: &str = "manual";
}

impl Model for Manual {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn ask(&self, request: &Request) -> Result<Reply, Error> {
        let mut console = self.console.lock().unwrap_or_else(PoisonError::into_inner);
        console.prompts += 1;
        let image = request.image.as_deref().map(|png| console.save(png));
        let image = image.transpose()?;
        // A file of replies plays just as well with nobody to read the prompts.
        let _ = console.show(request, image);
        Ok(Reply { text: console.read(request.deadline)?, usage: Usage::default() })
    }
}

impl Console {
    fn save(&mut self, png: &[u8]) -> io::Result<PathBuf> {
        let folder = match &mut self.images {
            Some(folder) => folder,
            none => none.insert(TempDir::with_prefix("llm-driver-")?),
        };
        let path = folder.path().join(format!("prompt-{}.png", self.prompts));
        fs::write(&path, png)?;
        Ok(path)
    }

    fn show(&mut self, request: &Request, image: Option<PathBuf>) -> io::Result<()> {
        let mut out = anstream::stderr().lock();
        if self.system != request.system {
            self.system.clone_from(&request.system);
            section(&mut out, "Instructions", &request.system)?;
        }
        let title = format!("Prompt {}", self.prompts);
        section(&mut out, &title, &request.prompt)?;
        if let Some(path) = image {
            writeln!(out, "\nScreenshot: {}", path.display())?;
        }
        if self.prompts == 1 {
            section(&mut out, "How to reply", HOW_TO_REPLY)?;
        }
        let cue = if io::stdin().is_terminal() { "> " } else { "" };
        write!(out, "\n{cue}")?;
        out.flush()
    }

    fn read(&mut self, deadline: Option<Instant>) -> Result<String, Error> {
        let stdin = self.stdin.get_or_insert_with(stdin_lines);
        self.replies.next(|| {
            let time_left = deadline.map(|it| it.saturating_duration_since(Instant::now()));
            match stdin.recv_timeout(time_left.unwrap_or(Duration::MAX)) {
                Ok(line) => line.map(Some).map_err(Error::Input),
                Err(RecvTimeoutError::Disconnected) => Ok(None),
                Err(RecvTimeoutError::Timeout) => Err(Error::OutOfTime),
            }
        })
    }
}

fn section(out: &mut impl Write, title: &str, text: &str) -> io::Result<()> {
    let bold = Style::new().bold();
    writeln!(out, "\n{bold}── {title} ──{bold:#}\n{}", text.trim_end())
}

/// Reads on a thread of its own, because a read of standard input cannot be given a deadline.
fn stdin_lines() -> Receiver<io::Result<String>> {
    let (sender, receiver) = mpsc::sync_channel(0);
    thread::spawn(move || io::stdin().lines().try_for_each(|line| sender.send(line)));
    receiver
}
