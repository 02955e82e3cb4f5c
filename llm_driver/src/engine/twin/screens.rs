//! How the screens of two builds differ.

use llm_schema::{Node, Rect, Role, Screen, Style, Visibility, quote};

use super::align::Alignment;
use super::variance::{Aspect, Variance, portable, reading};
use crate::fingerprint::{site, text_hash};
use crate::monitor::widget::describe;
use crate::picture::{Area, Picture};
use crate::text::{clip, count};

/// How many characters of a text a title has room for.
const LONGEST_TEXT: usize = 60;
/// The least distance that counts as a move.
const LEAST_MOVE: f32 = 1.0;
const WIDEST_CURSOR: f32 = 2.0;

type Test = fn(&Node) -> bool;
type StylePart = fn(Style) -> String;
type Measure = fn(Rect) -> [f32; 2];

pub(super) fn compare(base: &Screen, head: &Screen, alignment: &Alignment) -> Vec<Variance> {
    let mut all = Vec::new();
    for (theirs, ours) in alignment.pairs() {
        let (old, new) = (&base[theirs], &head[ours]);
        // What a dialog covers in both is compared once it shows.
        if old.is_reachable() || new.is_reachable() {
            let found =
                [text, options, state, focus].into_iter().filter_map(|aspect| aspect(old, new));
            all.extend(found.map(|variance| variance.on(theirs, ours)));
        }
    }
    all.extend(presence(base, &alignment.removed, false).map(|(index, gone)| gone.on(index, None)));
    all.extend(presence(head, &alignment.added, true).map(|(index, new)| new.on(None, index)));
    all.extend(alignment.moved.first().map(|&(theirs, ours)| order(base, head, theirs, ours)));

    // Any other text or state restyles its widget and shifts its neighbours.
    let restyled = |(theirs, ours): (usize, usize)| {
        let is_explained = all.iter().any(|variance| variance.head == Some(ours));
        style(&base[theirs], &head[ours]).filter(|_| !is_explained).map(|one| one.on(theirs, ours))
    };
    let restyled = alignment.pairs().find_map(restyled);
    if all
        .iter()
        .all(|variance| !matches!(variance.aspect, Aspect::Text | Aspect::Presence | Aspect::Order))
    {
        all.extend(place(base, head, alignment));
    }
    all.into_iter().chain(restyled).collect()
}

/// Whether the texts are the same to the letter, and so take the same room and pixels.
pub(super) fn have_same_texts(base: &Screen, head: &Screen) -> bool {
    base.nodes().iter().flat_map(Node::shown).eq(head.nodes().iter().flat_map(Node::shown))
}

/// What tells `node` from the other widgets of one helper function. A text may be data.
fn identity(node: &Node) -> (u64, Option<u64>) {
    (site(node), (node.role == Role::Button).then(|| text_hash(&node.name)))
}

fn text(old: &Node, new: &Node) -> Option<Variance> {
    let texts = [old, new].map(reading);
    let [before, after] = texts.each_ref().map(|text| quote(&clip(text, LONGEST_TEXT)).to_string());
    let title = || match old.role.takes_text() || old.value.is_some() {
        true => format!("{} now shows {after} instead of {before}", describe(new)),
        false => format!("{} {before} now reads {after}", new.role),
    };
    (texts[0] != texts[1])
        .then(|| Variance::new(Aspect::Text, identity(new), title(), texts.clone()))
}

fn options(old: &Node, new: &Node) -> Option<Variance> {
    let offer = |node: &Node| match node.range {
        Some(range) => format!("{} to {} by {}", range.min, range.max, range.step),
        None => portable(&node.options.join(", ")).into_owned(),
    };
    let offers =
        (old.options != new.options || old.range != new.range).then(|| [old, new].map(offer));
    offers.filter(|[before, after]| before != after).map(|offers| {
        Variance::new(
            Aspect::Text,
            (identity(new), "options"),
            format!("{} offers other values", describe(new)),
            offers,
        )
    })
}

fn state(old: &Node, new: &Node) -> Option<Variance> {
    let on = if new.role == Role::Button { ["not selected", "selected"] } else { ["off", "on"] };
    let states: [(Test, [&str; 2]); 7] = [
        (|node| node.visibility == Visibility::Hidden, ["visible", "hidden"]),
        (|node| node.disabled, ["enabled", "disabled"]),
        (|node| node.checked == Some(true), on),
        (|node| node.expanded, ["closed", "open"]),
        (|node| node.secure, ["readable", "masked"]),
        (|node| node.struck, ["not struck through", "struck through"]),
        (|node| node.covered && node.role.is_control(), ["within reach", "covered"]),
    ];
    let (is_so, words) = states.into_iter().find(|(is_so, _)| is_so(old) != is_so(new))?;
    let [before, after] = [old, new].map(|node| words[usize::from(is_so(node))]);

    let title = format!("{} is now {after}", describe(new));
    let sides = [before, after].map(|word| format!("{} {word}", describe(new)));
    Some(Variance::new(Aspect::State, (identity(new), words), title, sides))
}

fn focus(old: &Node, new: &Node) -> Option<Variance> {
    (old.focused != new.focused).then(|| {
        let verb = if new.focused { "now has" } else { "no longer has" };
        let title = format!("{} {verb} the focus", describe(new));
        Variance::new(Aspect::Focus, identity(new), title, [old, new].map(Node::to_string))
    })
}

/// One variance for each run of the widgets at `indices`, with the index of its first.
fn presence(
    screen: &Screen,
    indices: &[usize],
    is_new: bool,
) -> impl Iterator<Item = (usize, Variance)> {
    let is_next =
        |a: &usize, b: &usize| (a + 1..*b).all(|between| screen[between].role.is_layout());
    let runs = indices
        .chunk_by(is_next)
        .filter(|run| run.iter().any(|&index| screen[index].is_reachable()));
    runs.map(move |run| {
        let first = &screen[run[0]];
        let more =
            (run.len() > 1).then(|| format!(", with {}", count(run.len() - 1, "more widget")));
        let title = format!(
            "{} is {}{}",
            describe(first),
            if is_new { "new" } else { "gone" },
            more.unwrap_or_default()
        );

        let lines = run
            .iter()
            .map(|&index| format!("{} {}", screen[index].role, quote(&reading(&screen[index]))));
        let mut sides = [Vec::from_iter(lines).join(", "), String::new()];
        sides.rotate_left(is_new.into());
        (run[0], Variance::new(Aspect::Presence, (identity(first), is_new), title, sides))
    })
}

fn order(base: &Screen, head: &Screen, theirs: usize, ours: usize) -> Variance {
    let place = |screen: &Screen, index: usize| {
        let earlier = screen.nodes()[..index].iter().rfind(|node| !node.role.is_layout());
        format!("{} after {}", describe(&screen[index]), earlier.map(describe).unwrap_or_default())
    };
    let title = format!("{} has changed places", describe(&head[ours]));
    let sides = [place(base, theirs), place(head, ours)];
    Variance::new(Aspect::Order, site(&head[ours]), title, sides).on(theirs, ours)
}

fn style(old: &Node, new: &Node) -> Option<Variance> {
    let (theirs, ours) = old.style.zip(new.style).filter(|(theirs, ours)| theirs != ours)?;
    let parts: [(&str, StylePart); 4] = [
        ("background", |style| format!("#{:06x}", style.background)),
        ("text colour", |style| format!("#{:06x}", style.text)),
        ("border", |style| format!("#{:06x}", style.border)),
        ("weight", |style| if style.bold { "bold" } else { "regular" }.into()),
    ];
    let (name, value) = parts.into_iter().find(|(_, value)| value(theirs) != value(ours))?;
    let sides = [theirs, ours].map(|style| format!("{name} {}", value(style)));
    let title = format!("{} now has the {}", describe(new), sides[1]);
    Some(Variance::new(Aspect::Style, &sides, title, sides.clone()))
}

/// The first widget with another size, or else the first that has moved, as it may push all the others.
fn place(base: &Screen, head: &Screen, alignment: &Alignment) -> Option<Variance> {
    // The name of the home is as long in each launch, but not as wide.
    let is_wide_alike = have_same_texts(base, head);
    let shift = move |old: [f32; 2], new: [f32; 2]| {
        let shift = [if is_wide_alike { new[0] - old[0] } else { 0.0 }, new[1] - old[1]];
        shift.iter().any(|by| by.abs() >= LEAST_MOVE).then(|| shift.map(|by| by.round() as i32))
    };
    let measures: [(&str, Measure, &str); 2] = [
        ("size", |bounds| [bounds.width, bounds.height], "×"),
        ("place", |bounds| [bounds.x, bounds.y], ","),
    ];
    measures.into_iter().find_map(|(name, measure, sign)| {
        alignment.pairs().find_map(|(theirs, ours)| {
            let (old, new) = (&base[theirs], &head[ours]);
            let is_seen = [old, new]
                .iter()
                .any(|node| node.visibility == Visibility::Visible && !node.covered);
            let by = shift(measure(old.bounds), measure(new.bounds)).filter(|_| is_seen)?;

            let sides = [old, new]
                .map(|node| measure(node.bounds))
                .map(|[a, b]| format!("{a:.0}{sign}{b:.0}"));
            let title = format!(
                "{} now has the {name} {} instead of {}",
                describe(new),
                sides[1],
                sides[0]
            );
            Some(Variance::new(Aspect::Place, (name, by), title, sides).on(theirs, ours))
        })
    })
}

/// What only the PNG files of both windows tell, as of a canvas, a picture or a corner's radius.
pub(super) fn compare_pictures(
    base: &[u8],
    ours: &[u8],
    head: &Screen,
    alignment: &Alignment,
) -> Option<Variance> {
    let [theirs, ours] =
        Some([base, ours]).filter(|_| base != ours)?.map(|png| Picture::decode(png).ok());
    let (theirs, ours) = theirs.zip(ours)?;
    let Area { x, y, width, height } = ours.difference(&theirs)?;

    let window = head.roots().find(|&root| head[root].focused).unwrap_or_default();
    let scale = head[window].bounds.width / ours.width as f32;
    let corners = [(x + 1, y + 1), (x + width - 1, y + height - 1)]
        .map(|(x, y)| (x as f32 * scale, y as f32 * scale));
    let holds = |index: &usize| {
        let node = &head[*index];
        !node.role.is_layout() && corners.iter().all(|&(x, y)| node.bounds.contains(x, y))
    };
    let index = head.subtree(window).rfind(holds).unwrap_or(window);

    // A cursor blinks by the clock.
    if head[index].focused && head[index].role.takes_text() && width as f32 * scale <= WIDEST_CURSOR
    {
        return None;
    }

    let title = format!("{} is drawn differently", describe(&head[index]));
    let sides = [String::new(), format!("{width}×{height} other pixels at {x},{y}")];
    Some(
        Variance::new(Aspect::Pixels, site(&head[index]), title, sides)
            .on(alignment.base_of(index), index),
    )
}
