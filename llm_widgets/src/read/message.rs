//! Messages as text.

use std::fmt::{self, Debug, Write};

pub(crate) use llm_schema::message::{kind, purpose};

/// How much of a message is written. Secrets are masked in this much, before it is shortened.
const WRITTEN: usize = 4096;
/// How much of a message is shown.
const SHOWN: usize = 240;

/// What `Debug` makes of `message`, on one line. It stops early, as a message may hold an image.
pub(crate) fn write(message: &impl Debug) -> String {
    struct Line(String);

    impl Write for Line {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            if self.0.len() + text.len() <= WRITTEN && !text.contains(char::is_control) {
                self.0.push_str(text);
                return Ok(());
            }
            for c in text.chars() {
                if self.0.len() >= WRITTEN {
                    return Err(fmt::Error);
                }
                if c.is_control() { self.0.extend(c.escape_debug()) } else { self.0.push(c) }
            }
            Ok(())
        }
    }

    let mut line = Line(String::with_capacity(32));
    let _ = write!(line, "{message:?}");
    line.0
}

pub(crate) fn shorten(mut message: String) -> String {
    if message.len() > SHOWN {
        message.truncate(message.floor_char_boundary(SHOWN));
        message.push('…');
    }
    message
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_message_is_not_written_whole() {
        assert!(write(&vec![0_u8; 1 << 20]).len() <= WRITTEN);
    }
}
