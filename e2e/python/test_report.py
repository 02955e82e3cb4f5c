"""Opens the report of a real run in Chromium, and reads its junit.xml with a public parser."""

import json
import os
import shutil
import subprocess
from collections import Counter

import pytest
from junitparser import Error, Failure, JUnitXml
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=alert(1)></textarea></script>]]>"

SCENARIOS = f"""
## A \\<b>bold\\</b> & 'quoted' title
tags: markup

- `type #info_input "{MARKUP}"`
- `submit #info_input`
- `click #increment_button`
- `expect text "2"`

## Counting
tags: numbers

- `click #increment_button`
- `expect text "1"`

## Nobody has worked this out
- It counts down
"""


@pytest.fixture(scope="module")
def out(binaries, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    (folder / "counter.md").write_text(SCENARIOS)
    command = [binaries / "llm-driver", "test", folder, "--sweep", "dark", "--out", folder / "out"]

    run = subprocess.run([*command, "--", binaries / "counter_app"], check=False)
    assert run.returncode == 1
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser):
    """Opens a folder's report. The test fails if it logs, throws, opens a dialog or makes a request."""
    page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
    mishaps = []

    def on_request(request):
        if not (request.is_navigation_request() or request.url.startswith("data:")):
            mishaps.append(request.url)

    def show(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    page.on("console", lambda message: mishaps.append(message.text))
    page.on("pageerror", lambda error: mishaps.append(error.message))
    page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
    page.on("request", on_request)
    yield show
    page.close()

    assert mishaps == []


@pytest.fixture
def page(show, out):
    return show(out)


@pytest.fixture
def drive(binaries, tmp_path):
    """Runs llm-driver in a folder of the test's own, and returns what it prints."""

    def drive(*args, app=None):
        command = [binaries / "llm-driver", *args]
        if app:
            command += ["--env", "BUG=1", "--", binaries / app[0], *app[1:]]
        run = subprocess.run(command, cwd=tmp_path, check=False, capture_output=True, text=True)
        assert run.returncode in (0, 1), run.stderr
        return run.stdout

    return drive


@pytest.fixture
def edited(out, drive, tmp_path):
    """Writes the reports of the run anew, after `change` has edited its JSON."""

    def edited(change):
        shutil.copytree(out, tmp_path / "edited")
        report = json.loads((out / "report.json").read_text())
        report["cases"] = [case for case in report["cases"] if case["status"] != "undecided"]
        change(report)
        (tmp_path / "edited/report.json").write_text(json.dumps(report))
        return tmp_path / "out", drive("report", "edited", "--out", "out")

    return edited


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_cases_are_filtered_by_status_tag_and_sweep(page):
    shown = page.locator(".case:visible .name")
    expect(shown).to_have_count(6)

    page.get_by_label("Status").select_option("passed")
    expect(shown).to_have_text(["Counting", "Counting [dark]"])
    page.get_by_label("Sweep").select_option("dark")
    expect(shown).to_have_text(["Counting [dark]"])
    page.get_by_label("Status").select_option("")
    page.get_by_label("Tag").select_option("markup")
    expect(shown).to_have_text(["A <b>bold</b> & 'quoted' title [dark]"])


def test_a_finding_is_stepped_through_by_keyboard_and_by_pointer(page):
    player = page.locator(".finding[open] .player")
    slide = player.locator(".slide:visible")
    expect(slide.locator(".action")).to_have_text('expect text "2"')
    expect(slide.locator(".outline")).to_have_count(0)

    player.get_by_role("slider").press("ArrowLeft")
    expect(slide).to_contain_text("IncrementPressed")
    expect(slide.locator("ins").first).to_contain_text('text "1"')
    expect(slide.locator("img")).to_have_js_property("naturalWidth", 480)

    player.get_by_label("Previous step").click()
    expect(player.locator("output")).to_have_text("Step 2 of 4")


def test_markup_typed_into_the_app_is_text_on_the_page_and_in_the_copy(page):
    expect(page.locator(".finding[open] .slide:visible .screen")).to_contain_text(MARKUP)
    expect(page.locator("img:not([data-picture]), .name b")).to_have_count(0)

    page.get_by_role("button", name="Copy as Markdown").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    copied = clipboard(page)
    assert f'```text\ntype #info_input "{MARKUP}' in copied
    assert "llm-driver replay" in copied


def test_nothing_is_wider_than_a_phone(show, edited):
    def add_tables(report):
        place = "crates/desktop/src/screens/settings/appearance/colour_picker.rs:1234"
        control = {"example": 'button "Restore the defaults"', "source": place, "uses": 0}
        report["coverage"] = {"screens": 1, "controls": [control], "unmatched_avoids": []}
        report["changed"] = [{"lines": place, "messages": ["RestoreDefaults"], "reached": None}]

    page = show(edited(add_tables)[0])
    page.set_viewport_size({"width": 360, "height": 740})

    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    cells = [cell.bounding_box() for cell in page.locator("td").all()]
    assert len(cells) == 5 and all(cell["x"] + cell["width"] <= 360 for cell in cells)
    expect(page.locator("#coverage")).to_contain_text("0 of 1 that were seen")


def test_junit_has_the_same_cases_and_counts_as_the_json(out):
    cases = json.loads((out / "report.json").read_text())["cases"]
    counts = Counter(case["status"] for case in cases)
    [suite] = JUnitXml.fromfile(str(out / "junit.xml"))

    assert counts == {"passed": 2, "failed": 2, "undecided": 2}
    assert (suite.tests, suite.failures, suite.errors) == (6, counts["failed"], counts["undecided"])

    results = {"passed": [], "failed": [Failure], "undecided": [Error]}
    assert [(test.name, [type(it) for it in test.result]) for test in suite] == [
        (case["name"], results[case["status"]]) for case in cases
    ]


def test_a_failed_case_and_its_findings_link_to_each_other(page):
    finding = page.locator(".finding").first
    finding.locator(".showed a").first.click()
    case = page.locator(".case[open]")
    expect(case.locator(".name")).to_have_text("A <b>bold</b> & 'quoted' title")

    for _ in range(2):
        finding.locator("> summary").click()
        expect(page.locator(".finding[open]")).to_have_count(0)
        case.locator(".found a").click()
        expect(page.locator(".finding[open]")).to_have_count(1)


def test_arrow_keys_step_wherever_the_focus_is_and_the_outline_has_a_legend(page):
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".finding[open] output")).to_have_text("Step 2 of 4")
    expect(page.locator(".slide:visible .legend")).to_have_text("The next step is on this widget")


def test_after_going_back_the_list_is_as_the_filter_says(page):
    page.get_by_label("Sweep").select_option("dark")
    page.goto("about:blank")
    page.go_back()

    expect(page.get_by_label("Sweep")).to_have_value("dark")
    expect(page.locator(".case:visible")).to_have_count(3)


def test_the_command_reproduces_the_finding_from_any_folder(page, binaries, tmp_path):
    page.get_by_role("button", name="Copy the command").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    command = clipboard(page)
    path = {"PATH": f"{binaries}:{os.environ['PATH']}"}
    run = subprocess.run(command, shell=True, cwd=tmp_path, env=os.environ | path, check=False)
    assert run.returncode == 1


def test_a_relation_shows_both_screens_and_a_finding_with_no_steps_has_no_player(
    show, drive, tmp_path
):
    drive("explore", "--steps", "10", "--out", "rows", app=["field", "lost_rows"])
    page = show(tmp_path / "rows")
    expect(page.locator(".compared img")).to_have_count(2)
    expect(page.locator(".compared")).to_contain_text('- text "Oslo"')

    drive("explore", "--steps", "10", "--out", "path", app=["field", "long_path"])
    page = show(tmp_path / "path")
    expect(page.locator(".slide figure .outline.fault")).to_be_visible()
    expect(page.locator(".controls")).to_have_count(0)


def test_a_difference_shows_before_and_after_by_keyboard_and_on_a_phone(
    show, drive, binaries, tmp_path
):
    base = tmp_path / "base.sh"
    base.write_text(f'#!/bin/sh\nunset BUG\nexec "{binaries}/field" "$@"\n')
    base.chmod(0o755)
    flags = ["--steps", "200", "--out", "out", "--base-program", base]
    drive("diff", *flags, app=["field", "doubled_count"])
    page = show(tmp_path / "out")
    page.set_viewport_size({"width": 360, "height": 740})

    card = page.locator("#difference .finding")
    expect(card.locator(".compared h4")).to_have_text(["Before", "After"])
    expect(card.locator(".compared figure .outline")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    card.locator(".player").focus()
    page.keyboard.press("ArrowLeft")
    expect(card.locator(".slide").last).to_be_hidden()
    card.locator("summary").first.press("Enter")
    expect(card.locator(".compared")).to_be_hidden()


def test_a_case_that_newly_fails_is_new_although_all_its_findings_are_old(show, drive, tmp_path):
    def run(text, *flags):
        (tmp_path / "s.md").write_text(
            f'## Saving\n- `expect text "Stored"`\n## Showing\n- `expect text "{text}"`\n'
        )
        return drive("test", "s.md", "--out", "out", *flags, app=["field", "long_path"])

    run("Show")
    assert "1 new, 0 fixed, 2 still there" in run("Stored", "--compare", "out")
    page = show(tmp_path / "out")
    new, _, still = page.locator("#comparison .panel").all()

    expect(new.locator("h3")).to_have_text("New 1")
    expect(still.locator("li").last).to_have_css("border-top-width", "1px")
    new.get_by_role("link", name="Showing newly fails").click()
    expect(page.locator(".case[open] summary")).to_contain_text("newly fails")


def test_an_outline_is_around_what_the_picture_shows_of_a_widget(show, drive, tmp_path):
    (tmp_path / "s.md").write_text('## Terms\n- `click "Accept"`\n- `expect "Clauses" absent`\n')
    drive("test", "s.md", "--out", "out", app=["fixtures", "terms"])
    page = show(tmp_path / "out")

    check = page.locator(".finding", has_text="failed-check")
    picture, outline = (
        check.locator(f".slide:visible figure {part}").bounding_box()
        for part in ("img", ".outline")
    )
    assert outline["y"] > picture["y"] + picture["height"] / 4
    assert outline["y"] + outline["height"] < picture["y"] + picture["height"]

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(check.locator(".slide:visible .legend")).to_contain_text("is out of view")
    expect(check.locator(".slide:visible .outline")).to_have_count(0)


def test_a_rules_widget_that_is_out_of_view_gets_no_outline(show, drive, tmp_path):
    (tmp_path / "s.md").write_text('## Terms\n- `expect text "Terms"`\n')
    drive("test", "s.md", "--out", "out", app=["fixtures", "terms"])
    finding = show(tmp_path / "out").locator(".finding", has_text="unlabelled")

    expect(finding.locator(".legend")).to_have_text("The widget that this is about is out of view")
    expect(finding.locator(".outline")).to_have_count(0)


def test_a_link_shows_a_case_that_the_filter_hides_and_back_returns_to_the_place(page):
    page.get_by_label("Status").select_option("passed")
    link = page.locator(".showed a").first
    link.scroll_into_view_if_needed()
    top = link.bounding_box()["y"]

    link.click()
    expect(page.locator(".case[open]")).to_be_in_viewport()
    expect(page.get_by_label("Status")).to_have_value("")

    page.go_back()
    expect(page.get_by_label("Status")).to_have_value("passed")
    assert link.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_back_from_another_page_returns_to_the_same_step_of_the_same_finding(page):
    page.get_by_label("Previous step").click()
    page.locator(".case summary").first.click()
    top = page.locator(".case[open]").bounding_box()["y"]
    page.goto("about:blank")
    page.go_back()

    expect(page.locator(".finding[open] output")).to_have_text("Step 3 of 4")
    assert page.locator(".case[open]").bounding_box()["y"] == pytest.approx(top, abs=1)


def add_copy(report, **changes):
    """Adds another finding with the evidence of the first."""
    name = f"stuck-{len(report['findings']):06}"
    report["findings"].append(
        report["findings"][0] | {"id": name, "kind": "stuck", "title": name} | changes
    )


def test_arrow_keys_step_the_finding_in_view_and_not_the_one_that_was_left(show, edited):
    page = show(edited(add_copy)[0])
    first, second = page.locator(".finding").all()
    second.locator("> summary").click()
    first.get_by_role("slider").focus()

    second.locator(".player").evaluate("player => player.scrollIntoView()")
    page.keyboard.press("ArrowLeft")
    expect(second.locator("output")).to_have_text("Step 3 of 4")
    expect(first.locator("output")).to_have_text("Step 4 of 4")


def test_steps_with_a_masked_password_say_so_and_their_command_works(
    show, drive, binaries, tmp_path
):
    steps = ['type "Old password" "hunter2zq8841"', 'click "Change"', 'expect no text "changed"']
    printed = drive("task", "; ".join(steps), "--out", "out", app=["verdicts", "passwords"])
    page = show(tmp_path / "out")

    assert "do not run as shown" in printed and "zq8841" not in page.content()
    expect(page.locator(".warning")).to_contain_text("do not run as shown")
    page.get_by_role("button", name="Copy as Markdown").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert "do not run as shown" in clipboard(page)

    command = page.locator(".command").inner_text()
    env = os.environ | {"PATH": f"{binaries}:{os.environ['PATH']}", "BUG": "1"}
    assert subprocess.run(command, shell=True, env=env, check=False).returncode == 1


def test_plain_steps_are_copied_as_they_run(page, out):
    page.get_by_role("button", name="Copy the steps").click()
    expect(page.get_by_text("Copied")).to_be_visible()

    [finding] = json.loads((out / "report.json").read_text())["findings"]
    assert clipboard(page).splitlines() == finding["steps"]
    expect(page.locator(".warning")).to_have_count(0)


def test_leads_and_rejected_findings_are_kept_apart_from_bugs(show, edited):
    def add_others(report):
        review = {"cause": "test-bug", "reason": "It is meant.", "next_step": "Drop the check."}
        add_copy(report, confirmed=False, lead=True, cases=["Counting"])
        add_copy(report, confirmed=False, lead=True, cases=["Counting"], review=review)

    folder, printed = edited(add_others)
    page = show(folder)

    expect(page.locator(".verdict .major li")).to_have_count(1)
    expect(page.get_by_role("link", name="1 lead")).to_be_visible()
    expect(page.locator(".meta .badge:first-child")).to_have_text(["major", "lead", "rejected"])
    found = page.locator(".case", has_text="stuck-").locator(".found .badge:first-child")
    expect(found).to_have_text(["lead", "rejected"])
    marks = (" BUG ", "1 stuck lead:", "1 rejected lead:")
    assert [printed.count(mark) for mark in marks] == [1, 1, 1]

    [suite] = JUnitXml.fromfile(str(folder / "junit.xml"))
    [counting] = [test for test in suite if test.name == "Counting"]
    assert counting.is_passed and counting.system_out.count("lead: ") == 1
    assert 'expect text "2"\ntrace: findings/stuck-000001.trace' in counting.system_out


def test_a_monitor_that_could_not_run_is_named_in_each_report(show, edited):
    def run_in_a_window(report):
        for case in report["cases"]:
            reason = "it needs the headless host"
            case["unchecked"] = [{"kind": kind, "reason": reason} for kind in ("clipped", "race")]

    folder, printed = edited(run_in_a_window)
    line = "clipped, race: it needs the headless host"

    expect(show(folder).locator(".verdict .unchecked")).to_have_text(f"Not checked: {line}")
    assert printed.count(line) == 1
    assert (folder / "junit.xml").read_text().count(line) == 4
