//! Words for a command that a person will paste into a shell.

use std::ffi::OsStr;

/// `word` as one argument, which the shell takes literally.
pub(crate) fn quote(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();

    // Pasted into a terminal, a control character acts even within quotes.
    if word.contains(char::is_control) {
        let escape = |c: char| match c {
            '\\' | '\'' => format!("\\{c}"),
            _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
            _ => c.to_string(),
        };
        return format!("$'{}'", word.chars().map(escape).collect::<String>());
    }
    shlex::try_quote(&word).map(String::from).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::quote;

    #[test]
    fn a_word_stays_one_word_and_runs_nothing() {
        let hostile = "a b; $(rm x) `y` 'z' \"!";
        assert_eq!(shlex::split(&quote(hostile)).unwrap(), [hostile]);
        assert_eq!(quote("out/crash-1.trace"), "out/crash-1.trace");
        assert_eq!(quote("a\n'b"), r"$'a\u000a\'b'");
    }
}
