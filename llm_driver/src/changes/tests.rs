use llm_schema::{Node, Role, Screen, Status};

use super::*;

const CODE: &str = r#"fn update(&mut self, message: Message) {
    match message {
        Message::Open(page) => self.page = page,
        Message::Cart(cart::Message::Pay) | Message::Retry if self.is_open() => {
            // Why.
            match self.step { Step::Last => self.charge(), _ => {} }
        }
        Message::Cart(_) => {}
    }
}
fn charge(&mut self) {
    self.paid += 1;
}
fn view(&self) -> Element<'_, Message> {
    match self.page {
        Page::Home => button("Go").on_press(Message::Open(Page::Till)).into(),
        Page::Till => column![
            text("Till"),
            button("Buy").on_press(Message::Cart(cart::Message::Pay)),
        ].into(),
    }
}
struct Shop { paid: u32 }
"#;

fn changed(lines: &[u32]) -> Changes {
    let code = vec![Outline::new(CODE.parse().unwrap(), Path::new("/app/src/main.rs"))];
    Changes::new(Path::new("/app"), [("src/main.rs".into(), lines.to_vec())].into(), code)
}

fn reached(mut changes: Changes, message: &str, widget_line: u32) -> Vec<Option<bool>> {
    let mut node = Node::new(Role::Text, "");
    node.source = Some(Source::new("src/main.rs", widget_line));
    let mut outcome = Outcome::new("", Status::Done, Screen::new(vec![node]));
    outcome.messages.push(message.to_owned());

    changes.see(&outcome);
    changes.report().iter().map(|it| it.reached).collect()
}

#[test]
fn a_line_of_an_arm_or_of_a_function_that_it_calls_is_reached_by_its_message() {
    for line in [6, 12] {
        assert_eq!(reached(changed(&[line]), "Cart(Pay)", 0), [Some(true)]);
        assert_eq!(reached(changed(&[line]), "Retry", 0), [Some(true)]);
        assert_eq!(reached(changed(&[line]), "Cart(Remove(\"Pay\"))", 0), [Some(false)]);
    }
}

#[test]
fn a_line_of_a_view_is_reached_by_its_widget_and_a_comment_or_a_type_by_nothing() {
    assert_eq!(reached(changed(&[5, 18, 23]), "", 18), [Some(true), None]);
    assert_eq!(reached(changed(&[18]), "", 16), [Some(false)]);
}

#[test]
fn a_control_is_as_far_from_a_change_as_the_pages_between_them() {
    let distances = Distances::to(&changed(&[6]));
    let of = ["Cart(Pay)", "Open(Till)", "Open(Home)", "Cart(Remove)"]
        .map(|it| distances.of_message(it));
    assert_eq!(of, [Some(0), Some(1), Some(2), None]);
}

#[test]
fn a_patch_gives_its_new_lines_and_those_around_removed_ones() {
    let patch = "diff --git a b.rs a b.rs\n--- a b.rs\t\n+++ a b.rs\t\n@@ -1 +1,2 @@ fn a\n+++ x\n+y\n@@ -9 +9,0 @@\n-z";
    assert_eq!(diff::parse(patch), [("a b.rs".into(), vec![1, 2, 9, 10])].into());
}
