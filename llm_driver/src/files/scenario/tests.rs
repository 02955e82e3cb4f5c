use std::path::Path;

use super::*;
use crate::disk::Mistake;

const CLEAN: &str = r#"## Removing Zoë's item
tags: cart, destructive
setup: `--fixture "one item"`
always: `no text "Error"`

- Removing asks "Are you sure?" first
- `expect #pay disabled`
"#;

fn parse(text: &str) -> Result<Vec<Scenario>, Mistake> {
    Scenario::parse_all(text, Path::new("release checks.md"))
}

/// The scenarios of `text`, apart from where they stand in it.
fn read(text: &str) -> Vec<Scenario> {
    let scenarios = parse(text).unwrap_or_else(|mistake| panic!("{mistake:?}\n{text}"));
    scenarios.into_iter().map(|it| Scenario { line: 0, places: Vec::new(), ..it }).collect()
}

/// Each scenario as `title: bullet, bullet`.
fn outline(text: &str) -> Vec<String> {
    let bullets =
        |it: &Scenario| Vec::from_iter(it.bullets.iter().map(Bullet::to_string)).join(", ");
    read(text).iter().map(|it| format!("{}: {}", it.title, bullets(it))).collect()
}

#[test]
fn a_clean_file_gives_its_fields_and_bullets() {
    let [scenario] = &read(CLEAN)[..] else { panic!() };

    assert_eq!(scenario.tags, ["cart", "destructive"]);
    assert_eq!(scenario.setup, ["--fixture", "one item"]);
    assert_eq!(scenario.always[0].to_string(), r#"no text "Error""#);
    assert_eq!(scenario.bullets[0], Bullet::Prose(r#"Removing asks "Are you sure?" first"#.into()));
    assert_eq!(scenario.bullets[1], Bullet::Code("expect #pay disabled".into()));
    assert_eq!(scenario.file_name(), "removing-zoë-s-item.trace");
}

#[test]
fn a_file_as_people_write_it_reads_as_the_clean_one() {
    let untagged = CLEAN.replace("tags: cart, destructive\n", "");

    for text in [
        CLEAN.replace("\n- ", "\n* "),
        CLEAN.replace("\n- ", "\n+ [x] "),
        CLEAN.replace("\n- ", "\n\n- [ ] "),
        CLEAN.replace("\n- ", "\n1. "),
        CLEAN.replace("\n- ", "\n•\u{a0}"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("asks ", "**asks**\n  ").replace("cart, ", "cart,\n"),
        CLEAN.replace("asks ", "asks\n").replace("disabled`", "disabled`. <!-- why -->"),
        CLEAN.replace("tags:", "**Tags:**").replace("setup:", "SETUP :"),
        CLEAN.replace(" \"", " “").replace('"', "”").replace('\'', "’"),
        format!("# Cart\n\nRun these before a release.\n\n<!--\n- not yet\n-->\n\n{CLEAN}\n---\n"),
        format!("## Cart\n\n#{CLEAN}"),
        format!("---\ntitle: Cart\ntags: [Cart, destructive]\n---\n{untagged}"),
        format!("---\nauthors:\n  - Ada\ntags:\n  - cart\n  - destructive\n---\n{untagged}"),
    ] {
        assert_eq!(read(&text), read(CLEAN), "{text}");
    }
}

#[test]
fn what_is_ambiguous_is_an_error_with_its_line() {
    for (text, line, cause) in [
        ("", 1, "no scenario"),
        ("# Title\n\nOnly prose.", 1, "no scenario"),
        ("## A\n\n## B\n- it works", 1, "no bullets"),
        ("## A b\n- x\n## a, B\n- y", 3, "line 1"),
        ("## A\n- x\ntags: y", 3, "line of its own"),
        ("## A\n- x\n\n##B\n- y", 4, "looks like"),
        ("## A\n\n-x\n- y", 3, "looks like"),
        ("## A\n\n    - x\n\n- y", 3, "looks like"),
        ("## A\n\u{1b}[1m- x\n- y", 2, "control character"),
        ("## A\n- x\n\na. it works", 4, "looks like"),
        ("## A\n- x\n\n[ ] it works", 4, "looks like"),
        ("## A\n- x\n\n1.it works", 4, "looks like"),
        ("## A\n- x\n\n<ul><li>it works</li></ul>", 4, "looks like"),
        ("## A\n- x\n[ ] it works", 3, "looks like"),
        ("## A\n- x\n\n`expect #a checked`", 4, "would not run"),
        ("## A\n- x\n\nThen `expect #a checked`.", 4, "would not run"),
        ("## A\n- x\n\n```\nexpect text \"a\"\n```", 5, "would not run"),
        ("## A\n- x\n\n| Step |\n|---|\n| `click #a` |", 6, "would not run"),
        ("## A\n- x\n\n<!-- later\n- y\n## B\n- z", 4, "close it"),
        ("## A\n- x\n\n<!-- why --> `click #a`", 4, "would not run"),
        ("## A\n- x\n-", 3, "empty"),
        ("## A\nallways: no text \"x\"\n- y", 2, "`always:`"),
        ("## A\nnever: `text \"x\"`\n- y", 2, "would not run"),
        ("# A\n- x\n# B\nalways: no text \"x\"\n# C\n- y", 3, "no bullets"),
        ("## A\nsetup: an empty cart\n- y", 2, "arguments"),
        ("## A\nalways: it is fine\n- y", 2, "a target"),
        ("## A\n- `click #a`\n- `expect that count(#a`", 3, "mistake"),
        ("## A\n- `expect that count('a') == before`", 2, "names nothing"),
        ("## A\nwhen: `expect that cuont('a') > 0`\n- `expect #a absent`", 2, "no function"),
        ("## A\nwhen: `expect #a enabeld`\n- `expect #a absent`", 2, "a state"),
        ("## A\nwhen: `expect #a enabled`\n- It works", 3, "no model"),
        ("## A\nwhen: `expect #a enabled`\n- `click #a`", 1, "checks nothing"),
        ("## A\n- `clik #pay`", 2, "no action"),
        ("## A\n- `pass \"fine\"`", 2, "no place"),
        ("## A\n- `expect \"the pay button\" absent`", 2, "cannot fail"),
    ] {
        let (number, reason) = parse(text).unwrap_err();
        assert!(number == line && reason.contains(cause), "{text}: line {number}, {reason}");
    }
}

#[test]
fn only_an_edit_that_could_change_the_steps_changes_the_hash() {
    let digest = |from, to| read(&CLEAN.replace(from, to))[0].hash();
    let clean = digest("", "");

    assert_eq!(digest("cart,", "basket,"), clean);
    assert_ne!(digest("first", "twice"), clean);
    assert_ne!(digest("one item", "two items"), clean);
}

#[test]
fn a_list_with_no_heading_is_named_after_its_file_or_its_title() {
    assert_eq!(outline("- [ ] a\n- [ ] b"), ["release checks: a, b"]);
    assert_eq!(outline("# Cart\n- a\n## Paying\n- b"), ["Cart: a", "Paying: b"]);
}

#[test]
fn nested_boxes_keep_their_order_and_depth_however_they_are_indented() {
    let text =
        "## A\n  - [ ] a\n    - [ ] b\n\t- [ ] c\n\t  more\n\t  2. d\n     - [x] e\n - [ ] f";
    let [scenario] = &parse(text).unwrap()[..] else { panic!() };

    assert_eq!(outline(text), ["A: a, b, c more, d, e, f"]);
    assert!(scenario.places.iter().map(|it| it.depth).eq([0, 1, 2, 3, 1, 0]));
    assert_eq!(scenario.places[2].lines, 4..=5);
}

#[test]
fn a_set_up_section_comes_before_each_scenario_that_it_is_for() {
    assert_eq!(
        outline("## Set-up\n- s\n### A\n- a\n### B\n- b\n## C\n- c"),
        ["A: s, a", "B: s, b", "C: c"]
    );
    assert_eq!(outline("# All\n## Setup\n- `click #s`\n## A\n- a"), ["A: `click #s`, a"]);
    assert_eq!(outline("## Cart\n- c\n### A\n- a"), ["Cart: c", "A: a"]);
    assert_eq!(outline("## A\n- a\n## Setup\n- s\n## B\n- b"), ["A: a", "Setup: s", "B: b"]);
}

#[test]
fn a_set_up_section_may_check_and_may_stand_at_any_level() {
    let (check, click) = ("`expect #s enabled`", "`click #s`");

    assert_eq!(outline(&format!("## Setup\n- {check}\n## A\n- a")), [format!("A: {check}, a")]);
    assert_eq!(outline("# All\n### Setup\n- s\n## A\n- a\n# More\n- m"), ["A: s, a", "More: m"]);
    assert_eq!(outline("## Setup\n- s\n# Cart\n## A\n- a"), ["A: s, a"]);
    assert_eq!(outline("# All\n# Setup\n- s\n# A\n- a"), ["A: s, a"]);
    assert_eq!(
        outline(&format!("## A\n- a\n## Setup\n- {click}\n## B\n- b")),
        ["A: a".to_owned(), format!("B: {click}, b")]
    );
    assert_eq!(read("## Setup\nsetup: --demo\n## A\n- a")[0].setup, ["--demo"]);
}

#[test]
fn the_check_of_a_set_up_that_only_properties_follow_still_runs() {
    let text = "## Setup\n- `expect #s enabled`\n## A\nwhen: #a enabled\n- `expect #b enabled`";
    assert_eq!(outline(text), ["Setup: `expect #s enabled`", "A: `expect #b enabled`"]);
}

#[test]
fn a_field_holds_below_its_heading_and_no_further() {
    let check = "- `expect #a enabled`";
    let fields = "tags: x\nalways: `no text \"Error\"`\nwhen: `text \"To pay\"`";
    let having = |text: &str| {
        let scenarios = read(&text.replace("FIELDS", fields).replace("CHECK", check));
        let count =
            |scenario: &Scenario| scenario.tags.len() + scenario.always.len() + scenario.when.len();
        scenarios.iter().map(count).collect::<Vec<_>>()
    };

    assert_eq!(having("# A\nFIELDS\n## B\nCHECK\n# C\n## D\nCHECK"), [3, 0]);
    assert_eq!(having("# A\nFIELDS\nCHECK\n# B\nCHECK"), [3, 0]);
    assert_eq!(having("## A\nFIELDS\n### B\nCHECK\n## C\n### D\nCHECK"), [3, 0]);
    assert_eq!(having("FIELDS\n# A\nCHECK\n# B\nCHECK"), [3, 3]);
    assert_eq!(having("# Title\nFIELDS\n# A\nCHECK\n# B\nCHECK"), [3, 3]);
}

#[test]
fn prose_that_only_heads_action_strings_needs_no_model() {
    let needs_model = |text: &str| {
        read(&text.replace("CLICK", "`click #a`").replace("CHECK", "`expect #a enabled`"))[0]
            .has_prose()
    };

    assert!(!needs_model("- Counting\n  - [ ] CLICK\n- Afterwards\n  - [ ] CHECK"));
    assert!(!needs_model("- [ ] All\n  - [ ] Counting\n    - [ ] CLICK\n    - [ ] CHECK"));
    assert!(!needs_model("when: #a enabled\n- Counting\n  - CLICK\n  - CHECK"));
    assert!(needs_model("- [ ] Open the settings\n  - [ ] CHECK"));
    assert!(needs_model("- The total is 6\n  - CLICK\n- CHECK"));
    assert!(needs_model("- Counting\n  - [ ] CLICK\n  - [ ] It counts"));
}

#[test]
fn when_makes_a_property_only_if_it_holds_a_check() {
    let is_property = |line| read(&format!("## A\n{line}\n- `expect #a absent`"))[0].is_property();

    assert!(
        is_property("when: `expect #b enabled` and `text \"c\"`")
            && is_property("**When:** #b enabled")
    );
    assert!(!is_property("When: the cart is empty") && !is_property("When: `--demo` is passed"));
}
