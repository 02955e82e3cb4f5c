//! What each rule must let pass, beside the nearest thing that it must not.

use llm_schema::{Change, Visibility};

use super::*;

const WINDOW: Rect = Rect { x: 0.0, y: 0.0, width: 400.0, height: 300.0 };

fn at(x: f32, y: f32, width: f32) -> Rect {
    Rect { x, y, width, height: 20.0 }
}

/// A widget of the window, drawn whole and legibly, and built by a line of its own.
fn widget(role: Role, name: &str, bounds: Rect, change: impl FnOnce(&mut Node)) -> Node {
    let mut drawn = DrawnText::default();
    (drawn.bounds, drawn.drawn, drawn.size, drawn.opacity, drawn.contrast) =
        (bounds, bounds, 16.0, 1.0, Some(21.0));

    let mut node = Node::new(role, name);
    (node.depth, node.bounds, node.drawn_text) = (1, bounds, vec![drawn]);
    node.source = Some(Source::new("view.rs", hash(name) as u32));
    change(&mut node);
    node
}

fn text(name: &str, change: impl FnOnce(&mut Node)) -> Node {
    widget(Role::Text, name, at(0.0, 0.0, 100.0), change)
}

fn window(widgets: impl IntoIterator<Item = Node>) -> Screen {
    let mut window = Node::new(Role::Window, "App");
    window.bounds = WINDOW;
    Screen::new([window].into_iter().chain(widgets).collect())
}

fn found(outcome: &Outcome, typed: &[&str]) -> Observations {
    let action = outcome.action.parse::<Action>().ok();
    let target = action.as_ref().and_then(|action| action.target()?.resolve(&outcome.screen).ok());
    let typed = typed.iter().map(ToString::to_string).collect();

    let step = Transition::new(&outcome.screen, action.as_ref(), target, outcome, &typed);
    Rules::all(&[], &[], true).apply(&step)
}

fn kinds_after_typing(widgets: impl IntoIterator<Item = Node>, typed: &[&str]) -> Vec<Kind> {
    let found = found(&Outcome::new("", Status::Done, window(widgets)), typed);
    found.suspicions.iter().map(|suspicion| suspicion.kind).collect()
}

fn kinds(widgets: impl IntoIterator<Item = Node>) -> Vec<Kind> {
    kinds_after_typing(widgets, &[])
}

#[test]
fn text_is_garbled_unless_it_was_typed_or_is_a_word_or_code() {
    for garbled in ["Total: NaN", "Some(3)", "Hello, {}!", "{count} left", "caf\u{fffd}"] {
        assert_eq!(kinds([text(garbled, |_| {})]), [Kind::GarbledText], "{garbled}");
        assert_eq!(kinds_after_typing([text(garbled, |_| {})], &[garbled]), [], "{garbled}");
    }
    for fine in ["NaNo", "None", "Awesome(ly)", "let x = Some(3);", "Color { r: 0.0 }"] {
        assert_eq!(kinds([text(fine, |_| {})]), [], "{fine}");
    }
}

#[test]
fn texts_overlap_unless_one_is_a_badge_or_a_shadow() {
    let over = |name, change: fn(&mut DrawnText)| {
        kinds([text("Total", |_| {}), text(name, |node| change(&mut node.drawn_text[0]))])
    };

    assert_eq!(over("12", |_| {}), [Kind::Overlap]);
    assert_eq!(over("12", |drawn| (drawn.layer, drawn.backdrop) = (1, 1)), []);
    assert_eq!(over("Total", |_| {}), []);
    assert_eq!(over("Draft", |drawn| drawn.opacity = 0.2), []);
}

#[test]
fn faint_text_is_a_fault_unless_it_is_disabled_or_under_a_dialog() {
    let faint = |change: fn(&mut Node)| {
        kinds([text("Note", |node| {
            node.drawn_text[0].contrast = Some(1.4);
            change(node);
        })])
    };

    assert_eq!(faint(|_| {}), [Kind::LowContrast]);
    assert_eq!(faint(|node| node.disabled = true), []);
    assert_eq!(faint(|node| node.drawn_text[0].overlay = Some(WINDOW)), []);
}

#[test]
fn cut_text_is_clipped_unless_a_tooltip_gives_it_back() {
    let cut = |lost, tip: &str| {
        kinds([text("Title", |node| {
            (node.drawn_text[0].lost_width, node.tip) = (lost, tip.into())
        })])
    };

    assert_eq!(cut(30.0, ""), [Kind::Clipped]);
    assert_eq!(cut(3.0, ""), []);
    assert_eq!(cut(30.0, "Title"), []);
}

#[test]
fn a_widget_with_no_room_is_squeezed_unless_it_is_a_closed_drawer() {
    let empty = |x| {
        widget(Role::Button, "Open", at(x, 0.0, 0.0), |node| {
            (node.visibility, node.drawn_text) = (Visibility::Hidden, Vec::new())
        })
    };

    assert_eq!(kinds([text("Path", |_| {}), empty(100.0)]), [Kind::Squeezed]);
    assert_eq!(kinds([empty(0.0), text("Path", |_| {})]), []);
}

#[test]
fn a_control_out_of_view_is_unreachable_unless_scrolling_or_another_state_shows_it() {
    let pay = |visibility| {
        let node =
            widget(Role::Button, "Pay", at(0.0, 900.0, 50.0), |node| node.visibility = visibility);
        found(&Outcome::new("", Status::Done, window([node])), &[])
    };
    let (hidden, scrolled) = (pay(Visibility::Hidden), pay(Visibility::ScrolledAway));

    assert_eq!(hidden.suspicions[0].kind, Kind::Unreachable);
    assert!(
        scrolled.suspicions.is_empty() && scrolled.cleared.contains(&hidden.suspicions[0].cause)
    );
}

#[test]
fn an_icon_is_unlabelled_unless_it_has_a_tooltip() {
    let icon = |tip: &str| {
        kinds([widget(Role::Button, "Delete", at(0.0, 0.0, 20.0), |node| {
            (node.naming, node.tip) = (llm_schema::Naming::Message, tip.into())
        })])
    };

    assert_eq!(icon(""), [Kind::Unlabelled]);
    assert_eq!(icon("Delete"), []);
}

#[test]
fn a_click_in_vain_is_suspect_unless_it_has_an_unseen_effect_or_was_selected() {
    let click = |role, has_unseen_effect| {
        let screen = window([widget(role, "Go", at(0.0, 0.0, 50.0), |_| {})]);
        let mut outcome = Outcome::new(r#"click "Go""#, Status::Done, screen);
        outcome.has_unseen_effect = has_unseen_effect;
        found(&outcome, &[])
    };
    let (vain, copying) = (click(Role::Button, false), click(Role::Button, true));

    assert_eq!(vain.suspicions[0].kind, Kind::DeadControl);
    assert!(copying.suspicions.is_empty() && copying.cleared.contains(&vain.suspicions[0].cause));
    assert!(click(Role::Radio, false).suspicions.is_empty());
}

#[test]
fn a_button_for_all_rows_is_not_dead_while_there_are_none() {
    let is_suspect = |rows: &[&str]| {
        let sort = widget(Role::Button, "Sort", at(0.0, 0.0, 50.0), |_| {});
        let source = Source::new("row.rs", 1);
        let rows = rows.iter().map(|row| text(row, |node| node.source = Some(source.clone())));
        let screen = window([sort].into_iter().chain(rows));

        let mut outcome = Outcome::new(r#"click "Sort""#, Status::Done, screen);
        outcome.messages = vec!["Sort".into()];
        found(&outcome, &[]).suspicions.iter().any(|it| it.kind == Kind::DeadControl)
    };

    assert!(is_suspect(&["Pear", "Apple"]));
    assert!(!is_suspect(&[]));
}

#[test]
fn typing_in_vain_is_suspect_unless_an_editor_is_only_for_reading() {
    let is_suspect = |multiline| {
        let field =
            widget(Role::Textbox, "Notes", at(0.0, 0.0, 50.0), |it| it.multiline = multiline);
        let outcome = Outcome::new(r#"type "Notes" "a""#, Status::Done, window([field]));
        found(&outcome, &[]).suspicions.iter().any(|it| it.kind == Kind::DeadControl)
    };

    assert!(is_suspect(false));
    assert!(!is_suspect(true));
}

#[test]
fn a_tab_is_not_dead_while_it_is_current_or_once_it_has_led_to_other_messages() {
    let click = |checked, messages: &[&str], changes| {
        let tab = widget(Role::Button, "Home", at(0.0, 0.0, 50.0), |node| node.checked = checked);
        let mut outcome = Outcome::new(r#"click "Home""#, Status::Done, window([tab]));
        outcome.messages = messages.iter().map(|&message| message.into()).collect();
        outcome.changes = changes;
        found(&outcome, &[])
    };
    let vain = click(None, &["Go(Home)"], Vec::new());
    let working = click(None, &["Go(Home)", "Load"], vec![Change::Added("text \"Hi\"".into())]);

    assert!(working.cleared.contains(&vain.suspicions[0].cause));
    assert!(click(Some(true), &["Go(Home)"], Vec::new()).suspicions.is_empty());
}

#[test]
fn a_click_goes_through_a_dialog_but_not_through_a_mere_tint() {
    let click = |role| {
        let under = widget(Role::Button, "Pay", at(0.0, 0.0, 50.0), |node| {
            (node.drawn_text[0].overlay, node.drawn_text[0].overlay_opacity) = (Some(WINDOW), 0.5)
        });
        let over =
            widget(role, "Cancel", at(100.0, 100.0, 50.0), |node| node.drawn_text[0].layer = 1);

        let mut outcome = Outcome::new(r#"click "Pay""#, Status::Done, window([under, over]));
        (outcome.messages, outcome.changes) =
            (vec!["Pay".into()], vec![Change::Added("text \"Paid\"".into())]);
        found(&outcome, &[]).suspicions.iter().map(|suspicion| suspicion.kind).collect::<Vec<_>>()
    };

    assert_eq!(click(Role::Button), [Kind::ClickThrough]);
    assert_eq!(click(Role::Text), []);
}

#[test]
fn a_title_tells_its_widget_from_others_of_the_same_name() {
    let cross = |id: &str, y, width| {
        widget(Role::Button, "× Close", at(0.0, y, 100.0), |node| {
            (node.id, node.bounds.width) = (id.into(), width);
        })
    };
    let screen = window([cross("first", 0.0, 100.0), cross("second", 40.0, 20.0)]);
    let found = found(&Outcome::new("", Status::Done, screen), &[]);

    let [only] = &found.suspicions[..] else { panic!("{found:?}") };
    assert!(only.full_title().ends_with("(#second)"), "{only:?}");
    assert_eq!(only.bounds.map(|it| it.y), Some(40.0));
}

#[test]
fn text_from_a_bare_str_is_covered_unless_a_foreign_widget_holds_it() {
    let cut = |depth| {
        text("A long line", |node| {
            (node.source, node.depth, node.drawn_text[0].lost_width) = (None, depth, 40.0);
        })
    };
    let foreign = widget(Role::Custom, "", at(0.0, 0.0, 100.0), |node| node.drawn_text.clear());

    assert_eq!(kinds([cut(1)]), [Kind::Clipped]);
    assert_eq!(kinds([foreign, cut(2)]), []);
}
