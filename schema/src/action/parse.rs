//! From an action string to an [`Action`].

use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use super::UNITS;
use super::scanner::Scanner;
use crate::text::excerpt;
use crate::{Action, Body, Check, Direction, Refusal, Reply, Role, State, Target, Text, World};

const LONGEST_WAIT: Duration = Duration::from_hours(24 * 366);
const LARGEST_WINDOW: f64 = 16_384.0;
const MOST_TIMES: usize = 1000;
const MOST_QUALIFIERS: usize = 8;

/// Every form, each starting with its verb.
const FORMS: &[&str] = &[
    "click #id",
    "click #id with shift",
    "click #id 5 times",
    "middle-click #id",
    "double-click #id",
    "right-click #id",
    "hover #id",
    "drag #id to #id",
    "scroll #id up|down|left|right|top|bottom",
    r#"type #id "text""#,
    r#"append #id "text""#,
    "submit #id",
    "press ctrl+s",
    "check #id",
    "uncheck #id",
    r#"select #id "option""#,
    "set #id 0.5",
    "wait 3s",
    "resize 400x300",
    r#"window "title""#,
    "close",
    "reopen",
    "hold",
    "release",
    "release 2",
    r#"choose "path""#,
    "choose nothing",
    r#"write "path" "text""#,
    r#"delete "path""#,
    r#"drop "path" on #id"#,
    r#"copy "text""#,
    r#"respond "GET https://example.org/*" 200 "body""#,
    r#"respond "GET https://example.org/*" 200 file "path""#,
    r#"respond "GET https://example.org/*" timeout|drop"#,
    "offline",
    "online",
    r#"expect text "…""#,
    r#"expect no text "…""#,
    r#"expect text "…" in "row""#,
    "expect #id enabled|disabled|checked|unchecked|absent|covered|focused",
    r#"expect #id = "value""#,
    r#"expect count "name" = 3"#,
    r#"expect order "first", "second""#,
    r#"expect file "path""#,
    r#"expect text "…" in file "path""#,
    r#"expect text "…" in clipboard"#,
    r#"expect opened "link""#,
    r#"expect request "GET https://example.org/*""#,
    r#"expect text "…" in request "POST https://example.org/*""#,
    "expect exited",
    r#"expect that count("Remove") < before"#,
    r#"let before = count("Remove")"#,
    r#"pass "why""#,
    r#"fail "why""#,
    "END",
];

impl FromStr for Action {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let mut scanner = Scanner::new(text);
        let word = scanner.word();
        let verb = word.to_lowercase();
        let forms = || FORMS.iter().map(|form| (form.split(' ').next().unwrap_or(form), form));

        let action = scanner.action(&verb).and_then(|action| scanner.qualified(action));
        match action.and_then(|action| scanner.finish().map(|()| action)) {
            Ok(action) => Ok(action),
            Err(_) if !forms().any(|(start, _)| start.eq_ignore_ascii_case(&verb)) => {
                Err(Refusal::new(format!("there is no action {}", excerpt(word, 40)))
                    .with_nearest(&verb, forms()))
            }
            Err(error) if error.choices.is_empty() => Err(error
                .with_choices(forms().filter(|(start, _)| *start == verb).map(|(_, form)| form))),
            Err(error) => Err(error),
        }
    }
}

impl FromStr for Target {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let mut scanner = Scanner::new(text);
        let target = scanner.target()?;
        scanner.finish().map(|()| target)
    }
}

/// A check, with or without its `expect`.
impl FromStr for Check {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let mut scanner = Scanner::new(text);
        scanner.keyword("expect");
        let check = scanner.check()?;
        scanner.finish().map(|()| check)
    }
}

impl Scanner<'_> {
    fn action(&mut self, verb: &str) -> Result<Action, Refusal> {
        Ok(match verb {
            "click" => Action::Click(self.target()?),
            "double-click" => Action::DoubleClick(self.target()?),
            "right-click" => Action::RightClick(self.target()?),
            "middle-click" => Action::MiddleClick(self.target()?),
            "hover" => Action::Hover(self.target()?),
            "drag" => match (self.target()?, self.keyword("to")) {
                (from, true) => Action::Drag(from, self.target()?),
                (_, false) => return Err(self.expected("the word `to`")),
            },
            "scroll" => Action::Scroll(self.target()?, self.direction()?),
            "type" => Action::Type(self.target()?, self.text()?),
            "append" => Action::Append(self.target()?, self.text()?),
            "submit" => Action::Submit(self.target()?),
            "press" if self.at_string() && self.rest().chars().nth(1).is_some() => {
                Action::Press(self.string()?.parse()?)
            }
            "press" => Action::Press(self.word().parse()?),
            "check" => Action::Check(self.target()?),
            "uncheck" => Action::Uncheck(self.target()?),
            "select" => Action::Select(self.target()?, self.text()?),
            "set" => Action::Set(self.target()?, self.number()?),
            "wait" => Action::Wait(self.duration()?),
            "resize" => self.resize()?,
            "window" => Action::Window(self.string()?),
            "close" => Action::Close,
            "reopen" => Action::Reopen,
            "hold" => Action::Hold,
            "release" if self.rest().is_empty() || self.clone().times().is_some() => {
                Action::Release(None)
            }
            "release" => Action::Release(Some(self.ordinal()?)),
            "choose" if self.keyword("nothing") => Action::Choose(None),
            "choose" => Action::Choose(Some(self.string()?)),
            "write" => Action::Write(self.string()?, self.text()?),
            "delete" => Action::Delete(self.string()?),
            "drop" => match (self.string()?, self.keyword("on")) {
                (path, true) => Action::Drop(path, self.target()?),
                (_, false) => return Err(self.expected("the word `on`")),
            },
            "copy" => Action::Copy(self.text()?),
            "respond" => Action::Respond(self.string()?.parse()?, self.reply()?),
            "offline" => Action::Offline,
            "online" => Action::Online,
            "expect" => Action::Expect(self.check()?),
            "let" => self.binding()?,
            "pass" => Action::Pass(self.why()?),
            "fail" => Action::Fail(self.why()?),
            "end" => Action::End,
            _ => return Err(self.expected("an action")),
        })
    }

    /// `action` with the `with` and the `times` that follow it.
    fn qualified(&mut self, mut action: Action) -> Result<Action, Refusal> {
        use Action::{Click, DoubleClick, Drag, Hover, MiddleClick, RightClick, Scroll};

        let is_pointer = matches!(
            action,
            Click(_)
                | DoubleClick(_)
                | RightClick(_)
                | MiddleClick(_)
                | Hover(_)
                | Drag(..)
                | Scroll(..)
        );
        if is_pointer && self.keyword("with") {
            if self.rest().is_empty() {
                return Err(self.expected("keys to hold, such as ctrl+shift"));
            }
            action = Action::With(Box::new(action), self.word().parse()?);
        }
        match self.clone().times() {
            None => Ok(action),
            Some(_) if action.check().is_some() || action.is_ending() => {
                Err(Refusal::new("only an action can be repeated"))
            }
            Some(1..=MOST_TIMES) => Ok(Action::Repeat(Box::new(action), self.times().unwrap_or(1))),
            Some(_) => {
                Err(Refusal::new(format!("an action is repeated from 1 to {MOST_TIMES} times")))
            }
        }
    }

    fn reply(&mut self) -> Result<Reply, Refusal> {
        if self.keyword("timeout") {
            return Ok(Reply::Timeout);
        }
        if self.keyword("drop") {
            return Ok(Reply::Drop);
        }
        let error = self.expected("a status from 200 to 599, `timeout` or `drop`");
        let status = self.take_while(|c| c.is_ascii_digit()).parse().ok();
        let status = status.filter(|status| (200..600).contains(status)).ok_or(error)?;

        let body = match self.rest() {
            "" => Body::Text("".into()),
            _ if self.keyword("file") => Body::File(self.string()?),
            _ => Body::Text(self.text()?),
        };
        Ok(if self.keyword("drop") { Reply::Cut(status, body) } else { Reply::Whole(status, body) })
    }

    fn binding(&mut self) -> Result<Action, Refusal> {
        let error = self.expected("a name and `=`");
        let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if !name.starts_with(char::is_alphabetic) || !self.symbol('=') {
            return Err(error);
        }
        Ok(Action::Let(name.to_owned(), self.expression()?))
    }

    /// The rest, on one line. Only the driver knows its language.
    fn expression(&mut self) -> Result<String, Refusal> {
        match self.take_rest() {
            "" => Err(self.expected("an expression")),
            text => Ok(text.replace(char::is_control, " ")),
        }
    }

    fn times(&mut self) -> Option<usize> {
        let digits = self.take_while(|c| c.is_ascii_digit());
        let is_count = !digits.is_empty() && (self.keyword("times") || self.keyword("time"));
        is_count.then(|| digits.parse().unwrap_or(usize::MAX))
    }

    fn ordinal(&mut self) -> Result<NonZeroUsize, Refusal> {
        let error = self.expected("a whole number from 1 up");
        self.take_while(char::is_numeric).parse().or(Err(error))
    }

    fn target(&mut self) -> Result<Target, Refusal> {
        if self.keyword("at") {
            let x = self.number()?;
            return match self.symbol(',') {
                true => Ok(Target::At(x, self.number()?)),
                false => Err(self.expected("a comma, as in `at 40,80`")),
            };
        }

        let mut target = self.id_or_name()?;
        for _ in 0..MOST_QUALIFIERS {
            target = if self.keyword("in") {
                Target::In(Box::new(target), Box::new(self.id_or_name()?))
            } else if self.keyword("nth") {
                Target::Nth(Box::new(target), self.ordinal()?)
            } else {
                break;
            };
        }
        Ok(target)
    }

    fn id_or_name(&mut self) -> Result<Target, Refusal> {
        if self.at_string() {
            return self.string().map(Target::Name);
        }
        if let Some(role) = Role::from_word(self.clone().take_while(char::is_alphanumeric)) {
            self.keyword(role.as_str());
            return Ok(Target::Role(role));
        }
        if !self.symbol('#') {
            let error = self.expected("a target (#id, a name in quotes, or a role)");
            let name = self.take_while(|c| c.is_alphanumeric() || c == ' ').trim_end();
            return Err(error.with_choices((!name.is_empty()).then(|| crate::quote(name))));
        }
        match self.take_while(Target::is_id_char) {
            "" => Err(self.expected("an id after #")),
            id => Ok(Target::Id(id.to_owned())),
        }
    }

    fn check(&mut self) -> Result<Check, Refusal> {
        let is_present = !self.keyword("no");
        if self.keyword("text") {
            return self.text_check(is_present);
        }
        if self.keyword("file") {
            return Ok(Check::World(World::File(self.string()?), is_present));
        }
        if self.keyword("request") {
            return Ok(Check::World(World::Request(self.string()?.parse()?), is_present));
        }
        if !is_present {
            return Err(self.expected("the word `text`, `file` or `request`"));
        }
        if self.keyword("opened") {
            return Ok(Check::World(World::Opened(self.string()?), true));
        }
        if self.keyword("picture") {
            let (name, target) = (self.string()?, self.keyword("of").then(|| self.target()));
            return Ok(Check::World(World::Picture(name, target.transpose()?), true));
        }
        if self.keyword("that") {
            return self.expression().map(Check::That);
        }
        if self.keyword("exited") {
            return Ok(Check::World(World::Exited, true));
        }
        if self.keyword("count") {
            return Ok(match self.keyword("text") {
                true => Check::TextCount(self.sought()?, self.count()?),
                false => Check::Count(self.target()?, self.count()?),
            });
        }
        if self.keyword("order") {
            let mut texts = vec![self.sought()?];
            while self.symbol(',') || texts.len() < 2 || self.at_string() {
                texts.push(self.sought()?);
            }
            return Ok(Check::Order(texts));
        }

        let target = self.target()?;
        if self.symbol('=') {
            let value = match self.rest().starts_with(|c: char| c.is_ascii_digit() || c == '-') {
                true => self.word().into(),
                false => self.text()?,
            };
            return Ok(Check::Value(target, value));
        }

        let state = State::ALL.into_iter().find(|state| self.keyword(state.as_str()));
        state
            .map(|state| Check::State(target, state))
            .ok_or_else(|| self.expected("a state or `=`"))
    }

    fn text_check(&mut self, is_present: bool) -> Result<Check, Refusal> {
        let text = self.sought()?;
        Ok(match (self.keyword("in"), is_present) {
            (false, true) => Check::Text(text),
            (false, false) => Check::NoText(text),
            _ if self.keyword("file") => {
                Check::World(World::FileText(text, self.string()?), is_present)
            }
            _ if self.keyword("request") => {
                Check::World(World::RequestText(text, self.string()?.parse()?), is_present)
            }
            _ if self.keyword("clipboard") => Check::World(World::ClipboardText(text), is_present),
            (true, true) => Check::TextIn(text, self.target()?),
            (true, false) => Check::NoTextIn(text, self.target()?),
        })
    }

    fn count(&mut self) -> Result<usize, Refusal> {
        let error = self.expected("`=` and a whole number");
        let digits = if self.symbol('=') { self.word() } else { "" };
        digits.parse().or(Err(error))
    }

    /// Text to look for. Blank text is everywhere and nowhere, so such a check would say nothing.
    fn sought(&mut self) -> Result<Text, Refusal> {
        match self.text()? {
            Text::Literal(text) if text.trim().is_empty() => {
                Err(Refusal::new("the text to look for is blank"))
            }
            text => Ok(text),
        }
    }

    fn direction(&mut self) -> Result<Direction, Refusal> {
        let direction = Direction::ALL.into_iter().find(|way| self.keyword(way.as_str()));
        direction.ok_or_else(|| self.expected("a direction"))
    }

    fn duration(&mut self) -> Result<Duration, Refusal> {
        let amount = self.number()?;
        let unit = UNITS.into_iter().find(|(unit, _)| self.keyword(unit));
        let (_, size) = unit.ok_or_else(|| self.expected("a unit (ms, s, m or h)"))?;

        match Duration::from_millis((amount * f64::from(size)).round() as u64) {
            duration if amount >= 0.0 && duration <= LONGEST_WAIT => Ok(duration),
            _ => Err(Refusal::new("a wait lasts from no time to one year")),
        }
    }

    fn resize(&mut self) -> Result<Action, Refusal> {
        let width = self.number()?;
        if !['x', 'X', '×'].into_iter().any(|times| self.symbol(times)) {
            return Err(self.expected("an x"));
        }
        let height = self.number()?;

        match [width, height].iter().all(|side| (1.0..=LARGEST_WINDOW).contains(side)) {
            true => Ok(Action::Resize(width as u32, height as u32)),
            false => Err(Refusal::new(format!("each side is from 1 to {LARGEST_WINDOW} pixels"))),
        }
    }

    fn why(&mut self) -> Result<String, Refusal> {
        if self.at_string() { self.string() } else { Ok(self.take_rest().to_owned()) }
    }
}
