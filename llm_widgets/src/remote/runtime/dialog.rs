//! The system's file and message dialogs.
//!
//! With no desktop, `rfd` runs `zenity`. The launcher puts a stand-in on the `PATH`, which leaves
//! its arguments in a file and waits for the answer on a pipe.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use llm_schema::environment::DESKTOP;
use llm_schema::{Action, Node, Note, NoteKind, Refusal, Role, Screen};

/// The folder that the stand-ins use, if there are any.
pub(crate) static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os(DESKTOP).map(PathBuf::from));

/// The arguments that `zenity` was given.
struct Dialog(Vec<String>);

/// Tells the stand-in that somebody will answer. Until then it cancels at once.
pub(crate) fn listen() {
    let _ = FOLDER.as_ref().map(|folder| File::create(folder.join("listening")));
}

fn current() -> MutexGuard<'static, Option<Dialog>> {
    static CURRENT: Mutex<Option<Dialog>> = Mutex::new(None);

    let mut current = CURRENT.lock().unwrap_or_else(PoisonError::into_inner);
    if let (None, Some(path)) = (&*current, FOLDER.as_ref().map(|folder| folder.join("dialog")))
        && let Ok(text) = fs::read_to_string(&path)
        && let Some(arguments) = text.strip_suffix("\0end")
    {
        let _ = fs::remove_file(path);
        *current = Some(Dialog(arguments.split('\0').map(String::from).collect()));
    }
    current
}

pub(crate) fn is_open() -> bool {
    current().is_some()
}

/// `screen` with the dialog that is open, and a note on how to answer a file dialog.
pub(crate) fn show(screen: &Screen) -> (Screen, Option<Note>) {
    let current = current();
    let own = current.iter().flat_map(Dialog::nodes);
    let windows =
        screen.nodes().iter().take_while(|node| node.depth > 0 || node.role != Role::Dialog);

    let text = r#"a file dialog, which `choose "path"` or `choose nothing` answers"#;
    let note = current
        .as_ref()
        .filter(|it| it.is_for_files())
        .map(|_| Note::new(NoteKind::FileDialog, text));
    (Screen::new(windows.cloned().chain(own).collect()), note)
}

/// Answers the dialog on `screen` as `action` says. With no action, it is cancelled.
pub(crate) fn answer(action: Option<&Action>, screen: &Screen) -> Result<(), Refusal> {
    let mut current = current();
    let Some(dialog) = &*current else { return Ok(()) };

    let (status, text) = match action {
        None => (1, String::new()),
        Some(Action::Choose(None)) if dialog.is_for_files() => (1, String::new()),
        Some(Action::Choose(Some(path))) if dialog.is_for_files() => {
            (0, in_home(path).display().to_string())
        }
        _ if dialog.is_for_files() => {
            return Err(Refusal::new("a file dialog is open")
                .with_choices([r#"choose "path""#, "choose nothing"]));
        }
        Some(action) => {
            let own = Screen::new(dialog.nodes());
            let clicked = action.target().filter(|_| matches!(action, Action::Click(_)));
            let clicked =
                clicked.and_then(|it| it.resolve(&own).ok()).map(|index| &own[index].name);
            let Some((label, status, is_told)) =
                dialog.buttons().into_iter().find(|it| clicked.is_some_and(|name| name == it.0))
            else {
                let buttons = screen.nodes().iter().rev().take(dialog.buttons().len());
                return Err(Refusal::new("a dialog is open, so click one of its buttons")
                    .with_choices(buttons));
            };
            (status, if is_told { label.to_owned() } else { String::new() })
        }
    };

    // Opened for reading too, the pipe takes the answer even if the stand-in is not yet waiting.
    static PIPE: LazyLock<Option<File>> = LazyLock::new(|| {
        File::options().read(true).write(true).open(FOLDER.as_ref()?.join("answer")).ok()
    });
    let _ = PIPE.as_ref().map(|mut pipe| pipe.write_all(format!("{status}\n{text}\n").as_bytes()));
    *current = None;
    Ok(())
}

/// Where a path of an action leads. The driver has checked that it stays in the home.
pub(crate) fn in_home(path: &str) -> PathBuf {
    std::env::home_dir().unwrap_or_default().join(path)
}

impl Dialog {
    fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|argument| argument == flag)
    }

    fn values(&self, flag: &'static str) -> impl Iterator<Item = &str> {
        self.0
            .array_windows()
            .filter(move |[name, _]| name == flag)
            .map(|[_, value]| value.as_str())
    }

    fn is_for_files(&self) -> bool {
        self.has("--file-selection")
    }

    /// Each label, with the exit status that stands for it, and whether it is printed too.
    fn buttons(&self) -> Vec<(&str, u8, bool)> {
        let label = |flag, usual| self.values(flag).next().unwrap_or(usual);
        if !self.has("--question") {
            return vec![(label("--ok-label", "OK"), 0, false)];
        }
        let others = self.values("--extra-button").map(|label| (label, 1, true));
        [(label("--ok-label", "Yes"), 0, false), (label("--cancel-label", "No"), 1, false)]
            .into_iter()
            .chain(others)
            .collect()
    }

    fn nodes(&self) -> Vec<Node> {
        let node = |depth, role, name: &str, id: String| {
            let mut node = Node::new(role, name);
            (node.depth, node.id) = (depth, id);
            node
        };
        if self.is_for_files() {
            let name = match (self.has("--save"), self.has("--directory")) {
                (true, _) => "Save a file",
                (_, true) => "Open a folder",
                _ => "Open a file",
            };
            let mut dialog = node(0, Role::Dialog, name, "file-dialog".into());
            dialog.value = self.values("--filename").next().map(String::from);
            let patterns =
                self.values("--file-filter").filter_map(|filter| filter.rsplit('|').next());
            dialog.options = patterns.flat_map(str::split_whitespace).map(String::from).collect();
            return vec![dialog];
        }

        let title =
            self.values("--title").map(|title| node(0, Role::Dialog, title, "dialog".into()));
        let texts = self.values("--text").map(|text| node(1, Role::Text, text, String::new()));
        let id = |label: &str| {
            format!("dialog-{}", label.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-"))
        };
        let buttons =
            self.buttons().into_iter().map(|(label, ..)| node(1, Role::Button, label, id(label)));
        title.chain(texts).chain(buttons).collect()
    }
}
