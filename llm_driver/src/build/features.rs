//! Works out whether a package's features bring in iced.

use std::collections::BTreeSet;

use cargo_metadata::Package;

use super::workspace::{Workspace, is_toolkit, key};

/// Whether `package` is built with iced when these `features`, and no others, are on.
pub(super) fn use_iced(workspace: &Workspace, package: &Package, features: &[&str]) -> bool {
    let enabled = implied(package, features);

    package.dependencies.iter().any(|dependency| {
        let key = key(dependency);
        let after = |separator: &'static str| {
            enabled.iter().filter_map(move |entry| entry.strip_prefix(key)?.strip_prefix(separator))
        };
        let is_on = !dependency.optional
            || enabled.contains(&*format!("dep:{key}"))
            || after("/").next().is_some();

        let passes_on = |own| {
            let default = dependency.uses_default_features.then_some("default");
            let listed = dependency.features.iter().map(String::as_str).chain(default);
            let features: Vec<_> = listed.chain(after("/")).chain(after("?/")).collect();
            use_iced(workspace, own, &features)
        };
        is_on && (is_toolkit(dependency) || workspace.follow(dependency).is_some_and(passes_on))
    })
}

/// The feature of `package` that brings in iced with the least else.
pub(super) fn least_with_iced<'a>(workspace: &Workspace, package: &'a Package) -> Option<&'a str> {
    // Cargo makes a feature of an optional dependency, and no code is likely to be behind that one.
    let is_implicit = |feature: &str| package.dependencies.iter().any(|used| key(used) == feature);
    let features = package.features.keys().map(String::as_str);
    features
        .filter(|feature| use_iced(workspace, package, &[feature]))
        .min_by_key(|feature| (is_implicit(feature), implied(package, &[feature]).len()))
}

/// `features`, and all that they turn on.
fn implied<'a>(package: &'a Package, features: &[&'a str]) -> BTreeSet<&'a str> {
    let (mut enabled, mut pending) = (BTreeSet::new(), features.to_vec());
    while let Some(feature) = pending.pop() {
        if enabled.insert(feature) {
            pending.extend(package.features.get(feature).into_iter().flatten().map(String::as_str));
        }
    }
    enabled
}
