//! The facade has all that iced has, as read from the source of the iced that it depends on.
//!
//! A glob re-export passes on whatever the facade does not shadow, so the gaps that there can be
//! are in what it does shadow.

mod source;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use cargo_metadata::{Metadata, MetadataCommand, Package};
use syn::{Item, ReturnType};

use source::{Source, head, is_public, join, words};

#[test]
fn every_cargo_feature_is_forwarded() {
    let (theirs, ours) = (&package("iced").features, &package("llm_widgets").features);

    assert_eq!(BTreeSet::from_iter(&ours["default"]), BTreeSet::from_iter(&theirs["default"]));

    // Cargo makes a feature of each optional dependency, which is none of iced's API.
    let is_implicit = |name: &str| theirs[name] == [format!("dep:{name}")];

    for name in theirs.keys().filter(|name| *name != "default" && !is_implicit(name)) {
        let forward = format!("native/{name}");
        assert!(ours.get(name).is_some_and(|on| on.contains(&forward)), "{name} is not forwarded");
    }
}

#[test]
fn the_facade_lacks_nothing_of_iced() {
    assert_eq!(gaps(&|text| text), BTreeSet::new());
}

#[test]
fn each_kind_of_gap_is_noticed() {
    let removals = [
        ("fn girth(", "fn other(", "widget::progress_bar::ProgressBar lacks girth"),
        ("fn presets(", "fn other(", "daemon::Daemon lacks presets"),
        ("From<&'a str> for Text", "From<u8> for Text", "widget::text::Text lacks From<str>"),
        ("pub use iced_widget::radio::*;", "", "widget::radio lacks a glob of iced's module"),
        ("{Slider, slider}", "Slider", "widget lacks slider"),
        ("{Toggler, toggler}", "toggler", "widget lacks Toggler"),
        ("__text as text", "__text as other", "widget lacks text!"),
    ];
    let found = gaps(&|text| removals.iter().fold(text, |text, (a, b, _)| text.replace(a, b)));

    for (.., gap) in removals {
        assert!(found.contains(gap), "`{gap}` is not among {found:#?}");
    }
}

#[test]
#[cfg(feature = "advanced")]
fn the_advanced_text_is_the_one_that_text_builds() {
    use llm_widgets::advanced::widget::{Text, text};
    use llm_widgets::{Renderer, Theme};

    let built: text::Text<'_, Theme, Renderer> = llm_widgets::widget::text("Hi");

    assert_eq!(Text::as_llm_text(&built), r#"[Text: "Hi"]"#);
}

fn package(name: &str) -> &'static Package {
    static METADATA: LazyLock<Metadata> =
        LazyLock::new(|| MetadataCommand::new().exec().expect("cargo describes the workspace"));

    METADATA.packages.iter().find(|package| package.name == name).expect("it is a dependency")
}

fn read(name: &str, edit: &dyn Fn(String) -> String) -> Source {
    let lib = package(name).targets.iter().find(|target| target.is_lib()).expect("it is a library");
    Source::read(lib.src_path.as_std_path(), edit)
}

/// What the facade would lack if its files were passed through `edit`.
fn gaps(edit: &dyn Fn(String) -> String) -> BTreeSet<String> {
    let facade = read("llm_widgets", edit);
    let mut iced = read("iced", &|text| text);

    // The modules of the crates that iced re-exports go where an app finds them.
    for (path, module) in read("iced_widget", &|text| text).0 {
        let path = join("widget", path.strip_prefix("helpers").unwrap_or(&path));
        match iced.0.get_mut(&path) {
            Some(known) => known.items.extend(module.items),
            None => drop(iced.0.insert(path, module)),
        }
    }
    let mut core = read("iced_core", &|text| text).0;
    let text = core.remove("widget::text").expect("the text widget is in iced_core");
    iced.0.get_mut("widget::text").expect("iced has text").items.extend(text.items);

    [missing_globs, missing_members, missing_builders]
        .iter()
        .flat_map(|missing| missing(&iced, &facade))
        .collect()
}

/// A module that shadows one of iced's passes on the rest of it.
fn missing_globs(iced: &Source, facade: &Source) -> Vec<String> {
    let shadows = |path: &str| {
        path.starts_with("advanced") || iced.0.get(path).is_some_and(|module| module.is_public)
    };
    let mut gaps = Vec::new();

    for (path, module) in facade.0.iter().filter(|(path, it)| it.is_public && shadows(path)) {
        // iced adds to `image`, so only its own module of that name is whole.
        let part = path.strip_prefix("widget::").filter(|name| *name != "image");
        let origins = [Some(join("native", path)), part.map(|name| join("iced_widget", name))];

        if !origins.iter().flatten().any(|origin| module.exports().contains(&join(origin, "*"))) {
            gaps.push(format!("{path} lacks a glob of iced's module"));
        }
    }
    gaps
}

/// A struct that shadows one of iced's has its methods, constants and traits.
fn missing_members(iced: &Source, facade: &Source) -> Vec<String> {
    let mut gaps = Vec::new();

    for Shadow { name, ours, theirs } in shadows(iced, facade) {
        let (wanted, present) = (iced.members(theirs, &name), facade.members(ours, &name));
        gaps.extend(wanted.difference(&present).map(|it| format!("{ours}::{name} lacks {it}")));
    }
    gaps
}

/// Wherever iced builds or re-exports a shadowed struct, the facade gives its own.
fn missing_builders(iced: &Source, facade: &Source) -> Vec<String> {
    let wrapped: BTreeSet<_> = shadows(iced, facade).map(|shadow| shadow.name).collect();

    let builders = iced.items().filter(|(path, _)| iced.0[*path].is_public);
    let builders = builders.filter_map(|(path, item)| match item {
        Item::Fn(item) if is_public(&item.vis) => {
            let ReturnType::Type(_, built) = &item.sig.output else { return None };
            wrapped.contains(&head(built)).then(|| (path, item.sig.ident.to_string()))
        }
        Item::Macro(item) if words(&item.mac.tokens).iter().any(|it| wrapped.contains(it)) => {
            Some((path, format!("{}!", item.ident.as_ref()?)))
        }
        _ => None,
    });
    let re_exports = ["", "widget"].into_iter().flat_map(|path| {
        let names = iced.0[path].exports().into_iter();
        names.filter(|name| wrapped.contains(name)).map(move |name| (path, name))
    });

    builders
        .chain(re_exports)
        .filter(|(path, name)| !facade.0.get(*path).is_some_and(|it| it.exports().contains(name)))
        .map(|(path, name)| format!("{path} lacks {name}"))
        .collect()
}

/// A struct of the facade that stands for one of iced's, and the modules that define the two.
struct Shadow<'a> {
    name: String,
    ours: &'a str,
    theirs: &'a str,
}

fn shadows<'a>(iced: &'a Source, facade: &'a Source) -> impl Iterator<Item = Shadow<'a>> {
    let structs = facade.structs().filter(|(ours, _)| !ours.starts_with("remote"));

    structs.filter_map(|(ours, name)| {
        // Several of iced's modules have a `Content`, and the nearest is the one that is meant.
        let nearness =
            |theirs: &&str| ours.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count();
        let namesakes = iced.structs().filter(|(_, other)| *other == name);
        let theirs = namesakes.map(|(theirs, _)| theirs).max_by_key(nearness)?;

        Some(Shadow { name, ours, theirs })
    })
}
