//! The end of what an app wrote to stdout and stderr.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use llm_schema::environment::TOKEN;
use llm_schema::wire::Token;

use crate::secrets;
use crate::text::clip;

/// The most bytes to give out.
const SHOWN: usize = 32 << 10;
/// The most to choose them from: enough for a panic and its backtrace through iced's long types.
const USED: usize = 160 << 10;
/// Far more is kept, so that a secret which the bound cut in two is not among what is used.
const KEPT: usize = 256 << 10;
/// The most characters of one frame of a backtrace.
const LONGEST_FRAME: usize = 160;

/// Sent down the pipe to learn when all before it has been read. It is no part of any text.
const MARK: u8 = 0;
const MARK_TIMEOUT: Duration = Duration::from_secs(2);

/// One pipe for both streams, which keeps their order. A thread drains it, so the app never blocks.
pub(super) struct Output {
    pub pipe: PipeWriter,
    tail: Arc<Tail>,
    token: Token,
}

#[derive(Default)]
struct Tail {
    read: Mutex<Read>,
    marked: Condvar,
}

#[derive(Default)]
struct Read {
    bytes: VecDeque<u8>,
    marks: usize,
}

impl Output {
    pub fn new(token: Token) -> io::Result<Self> {
        let (mut reader, pipe) = io::pipe()?;
        let tail = Arc::new(Tail::default());
        let sink = Arc::clone(&tail);
        thread::Builder::new()
            .name("app output".into())
            .spawn(move || io::copy(&mut reader, &mut &*sink))?;

        Ok(Self { pipe, tail, token })
    }

    /// The end of all that was written before this call.
    pub fn text(&self) -> String {
        let marks = self.tail.lock().marks;
        let _ = (&self.pipe).write_all(&[MARK]);
        let (mut read, _) = (self.tail.marked)
            .wait_timeout_while(self.tail.lock(), MARK_TIMEOUT, |read| read.marks == marks)
            .unwrap_or_else(PoisonError::into_inner);

        let text = plain(&String::from_utf8_lossy(read.bytes.make_contiguous()));
        let text = secrets::mask_log(&text.replace(self.token.expose(), &format!("${TOKEN}")));
        end(&with_short_frames(end(&text, USED)), SHOWN).to_owned()
    }
}

impl Tail {
    fn lock(&self) -> MutexGuard<'_, Read> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for &Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut read = self.lock();
        read.bytes.extend(bytes.iter().filter(|&&byte| byte != MARK));
        let excess = read.bytes.len().saturating_sub(KEPT);
        read.bytes.drain(..excess);

        if bytes.contains(&MARK) {
            read.marks += 1;
            self.marked.notify_all();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn end(text: &str, most: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(most))..]
}

/// Cuts the lines such as `  12: iced::…`, which would push the panic's own message out.
fn with_short_frames(text: &str) -> String {
    let shorten = |line: &str| match line.split_once(": ") {
        Some((number, _)) if line.starts_with(' ') && number.trim().parse::<u16>().is_ok() => {
            clip(line, LONGEST_FRAME)
        }
        _ => line.to_owned(),
    };
    text.split('\n').map(shorten).collect::<Vec<_>>().join("\n")
}

/// `text` without escape sequences or control characters, so that it cannot steer a terminal.
fn plain(text: &str) -> String {
    let printable = anstream::adapter::strip_str(text).flat_map(str::chars);
    printable.filter(|&c| !c.is_control() || matches!(c, '\n' | '\t')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn captured(written: &[u8]) -> String {
        secrets::declare(&llm_schema::wire::Secret::new("PIN", "hunter2"));
        let output = Output::new(Token::random().unwrap()).unwrap();
        (&output.pipe).write_all(written).unwrap();
        output.text()
    }

    #[test]
    fn escapes_and_broken_bytes_become_plain_text() {
        let text = captured(b"\x1b[31mred\x1b[0m\x1b]0;title\x07\r\n\xff\x08!");
        assert_eq!(text, "red\n\u{fffd}!");
    }

    #[test]
    fn an_escape_within_a_secret_does_not_hide_it_from_redaction() {
        assert_eq!(captured(b"hu\x1b[1mnter2"), "$PIN");
    }

    #[test]
    fn a_long_backtrace_does_not_push_out_its_panic() {
        let frames = format!("  12: iced::{}\n", "Map<".repeat(500)).repeat(60);
        let text = captured(format!("it gave up\nstack backtrace:\n{frames}").as_bytes());
        assert!(text.starts_with("it gave up\n"));
    }

    #[test]
    fn of_a_flood_only_the_end_is_kept() {
        let text = captured(("é".repeat(KEPT * 4) + "end").as_bytes());
        assert!(text.len() <= SHOWN && text.starts_with('é') && text.ends_with("éend"));
    }
}
