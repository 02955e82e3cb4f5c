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


@pytest.fixture
def page(out):
    """The report, open. The test fails if it logs, throws, opens a dialog or makes a request."""
    url = (out / "report.html").as_uri()
    mishaps = []

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        page.on("console", lambda message: mishaps.append(message.text))
        page.on("pageerror", lambda error: mishaps.append(error.message))
        page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda it: it.url.startswith((url, "data:")) or mishaps.append(it.url))
        page.goto(url)
        yield page
        browser.close()

    assert mishaps == []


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
    copied = page.evaluate("navigator.clipboard.readText()")
    assert f'```text\ntype #info_input "{MARKUP}' in copied
    assert "llm-driver replay" in copied


def test_nothing_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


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
    command = page.locator(".finding[open] .command").inner_text()
    path = {"PATH": f"{binaries}:{os.environ['PATH']}"}
    run = subprocess.run(command, shell=True, cwd=tmp_path, env=os.environ | path, check=False)
    assert run.returncode == 1


def test_a_relation_shows_both_screens_and_a_finding_with_no_steps_has_no_player(
    page, binaries, tmp_path
):
    def explore(app):
        flags = ["explore", "--steps", "10", "--env", "BUG=1", "--out", tmp_path]
        subprocess.run(
            [binaries / "llm-driver", *flags, "--", binaries / "field", app], check=False
        )
        page.set_content((tmp_path / "report.html").read_text())

    explore("lost_rows")
    expect(page.locator(".compared img")).to_have_count(2)
    expect(page.locator(".compared")).to_contain_text('- text "Oslo"')

    explore("long_path")
    expect(page.locator(".slide figure .outline.fault")).to_be_visible()
    expect(page.locator(".controls")).to_have_count(0)
