//! A part of a text is cut off, and no scrolling, tooltip, click or other text gives it back.
//!
//! Cutting the end off what the user has typed is a lead, as many apps do that to fit a column.

use llm_schema::{Node, Role};

use super::squeezed::is_too_narrow;
use crate::error::Result;
use crate::monitor::{
    About, Judgement, Kin, Monitor, Recurrence, Sighting, Sightings, Transition, layout,
};

/// No word of any language is longer, so no app need make room for one.
const LONGEST_WORD: usize = 40;

#[derive(Default)]
pub struct Clipped;

impl Monitor for Clipped {
    fn about() -> About {
        let about = About::drawing("Every text can be read in full.");
        About { kin: Kin::Widget, ..about }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        for (_, node, drawn) in step.drawn_texts() {
            if !layout::is_cut(drawn) || is_exempt(node, step) {
                continue;
            }
            let is_sideways = drawn.lost_width > drawn.lost_height;
            let (share, side) = match is_sideways {
                true => (drawn.lost_width / drawn.bounds.width, "width"),
                false => (drawn.lost_height / drawn.bounds.height, "height"),
            };
            let what = if node.role == Role::Select { "shows an option that is" } else { "is" };
            let fault = format!("{what} cut off, by {:.0}% of its {side}", share * 100.0);

            let is_lead = is_sideways && is_mostly_typed(node, step);
            found.add(Sighting::of(node, step.screen(), fault).lead_if(is_lead));
        }
    }

    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        layout::unless_folded(recurrence)
    }
}

fn is_exempt(node: &Node, step: &Transition<'_>) -> bool {
    let is_shown = |word: &str| node.shown().any(|text| text.contains(word));
    let mut words = step.typed().flat_map(str::split_whitespace);

    !node.tip.is_empty()
        || !node.shown().any(|text| text.contains(char::is_alphanumeric))
        || is_too_narrow(node)
        || layout::is_repeated(node, step.screen())
        || words.any(|word| word.chars().count() > LONGEST_WORD && is_shown(word))
}

fn is_mostly_typed(node: &Node, step: &Transition<'_>) -> bool {
    let is_most = |text: &str, typed: &str| text.contains(typed) && 2 * typed.len() > text.len();
    node.shown().any(|text| step.typed().any(|typed| is_most(text, typed.trim())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::Judgement::{Cleared, Lead, Proof};
    use crate::monitors::bench::{Bench, button, count, input, row, shows, widget};

    fn story(lost: f32, change: impl FnOnce(&mut Node)) -> Node {
        widget(Role::Text, "A long story", |node| {
            node.drawn_text[0].lost_width = lost;
            change(node);
        })
    }

    #[test]
    fn cut_text_is_clipped_unless_a_tooltip_gives_it_back() {
        let judge = |node| Bench::showing::<Clipped>([node, button("Help")]).judge("");

        assert_eq!(judge(story(30.0, |_| {})), Some(Proof));
        assert_eq!(judge(story(3.0, |_| {})), None);
        assert_eq!(judge(story(30.0, |node| node.tip = "A long story".into())), None);
    }

    #[test]
    fn a_click_that_unfolds_it_clears_it_but_not_one_that_deletes_a_row() {
        let judge = |deletes: bool| {
            let bench = Bench::new::<Clipped>(|actions| {
                let is_clicked = count(actions, "click #mehr") > 0;
                let milk = (!(is_clicked && deletes)).then(|| row("Milk"));
                let story = story(if is_clicked { 0.0 } else { 30.0 }, |_| {});
                shows([story, button("Mehr")].into_iter().chain(milk))
            });
            bench.judge("")
        };

        assert_eq!(judge(false), Some(Cleared));
        assert_eq!(judge(true), Some(Proof));
    }

    #[test]
    fn a_preview_may_be_cut_if_a_click_on_its_row_shows_it_whole() {
        let judge = |opens: bool| {
            let bench = Bench::new::<Clipped>(|clicks| {
                let mail = widget(Role::Button, "Ada A long story", |node| {
                    node.drawn_text.push(story(30.0, |_| {}).drawn_text.remove(0));
                    node.id = "mail".into();
                });
                shows([
                    mail,
                    row(if opens && count(clicks, "click #mail") > 0 {
                        "A long story"
                    } else {
                        "Hi"
                    }),
                ])
            });
            bench.judge("")
        };

        assert_eq!(judge(true), Some(Cleared));
        assert_eq!(judge(false), Some(Proof));
    }

    #[test]
    fn a_line_that_is_sliced_in_half_is_a_fault_although_the_text_shows_elsewhere() {
        let judge = |lines: f32| {
            let entry = story(0.0, |node| {
                (node.drawn_text[0].drawn.height, node.drawn_text[0].lost_height) =
                    (lines * 20.8, 20.0);
            });
            Bench::showing::<Clipped>([entry, row("A long story")]).judge("")
        };

        assert_eq!(judge(1.5), Some(Proof));
        assert_eq!(judge(2.0), None);
    }

    #[test]
    fn a_ticker_that_scrolls_by_is_no_fault() {
        let bench = Bench::new::<Clipped>(|waits| {
            shows([story(30.0, |node| node.bounds.x = -(waits.len() as f32))])
        });
        assert_eq!(bench.judge(""), Some(Cleared));
    }

    #[test]
    fn cut_words_that_keep_changing_by_themselves_are_a_lead() {
        let bench = Bench::new::<Clipped>(|waits| {
            shows([story(30.0, |node| drop(node.name.drain(..waits.len())))])
        });
        assert_eq!(bench.judge(""), Some(Lead));
    }

    #[test]
    fn to_cut_what_was_typed_is_a_lead() {
        let bench = Bench::showing::<Clipped>([story(30.0, |_| {}), input("Title", "")]);
        assert_eq!(bench.judge(r#"type #title "A long story""#), Some(Lead));
    }

    #[test]
    fn text_from_a_bare_str_counts_unless_a_foreign_widget_holds_it() {
        let bare = |depth| story(40.0, |node| (node.source, node.depth) = (None, depth));
        let foreign = widget(Role::Custom, "", |node| node.drawn_text.clear());

        assert!(Bench::showing::<Clipped>([bare(1)]).sighting("").is_some());
        assert!(Bench::showing::<Clipped>([foreign, bare(2)]).sighting("").is_none());
    }

    #[test]
    fn a_small_window_is_exempt_only_if_the_tester_has_shrunk_it() {
        let bench = Bench::new::<Clipped>(|_| {
            let mut outcome = shows([story(30.0, |_| {})]);
            outcome.screen.node_mut(0).bounds.height = 120.0;
            outcome
        });

        assert!(bench.sighting("").is_some());
        assert!(bench.sighting("resize 120x120").is_none());
    }
}
