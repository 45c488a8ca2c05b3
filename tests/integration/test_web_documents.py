"""The Compare and Diff views in Chromium, against a real server."""

from threading import Event

import pytest
from integration import test_web_page
from integration.test_web_page import click_button
from playwright.sync_api import expect
from support.web import add_detect_hook

browser, page = test_web_page.browser, test_web_page.page
pytestmark = pytest.mark.slow

OWLS = "Owls hunt voles by ear in complete darkness."
GLACIERS = "Glaciers carve deep valleys over many thousand years."
BREAD = "Sourdough bread rises slowly because wild yeast ferments the flour."


def add_files(page, input_id, texts_by_name):
    page.locator(f"#{input_id} input").set_input_files(
        [
            {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
            for name, text in texts_by_name.items()
        ]
    )


def test_compare_view_ranks_class_filters_by_source_and_survives_reload(page, site):
    page.goto(f"{site}/#compare")
    page.get_by_label("Sources", exact=True).fill(OWLS)
    add_files(page, "sources", {'"ice".txt': GLACIERS})
    essays = {"a.txt": f"{BREAD} Nobody knew.", "bad.pdf": "%PDF-", "<b>.txt": f"{OWLS} {GLACIERS}"}
    add_files(page, "suspect", essays | {"c.txt": BREAD})
    page.get_by_label("Also compare with each other").check()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("status")).to_have_text("The result is ready.")
    page.get_by_role("button", name="<b>.txt", exact=True).press("Enter")
    expect(page.locator(".report")).to_be_focused()

    page.reload()
    expect(page.get_by_role("rowheader")).to_have_text(["<b>.txt", "c.txt", "a.txt", "bad.pdf"])
    expect(page.get_by_role("row").nth(2)).to_contain_text("a.txt peer 100%")
    expect(page.get_by_role("textbox", name="Sources")).to_have_value(OWLS)
    expect(page.locator("#suspect li")).to_have_count(4)
    expect(page.locator(".pt-match:visible")).to_have_count(2)
    page.get_by_role("checkbox", name='"ice".txt').uncheck()
    expect(page.locator(".pt-match:visible")).to_contain_text(["the pasted source"])
    expect(page.locator(".pt-match:visible")).to_have_count(1)
    with page.expect_download() as download:
        click_button(page, "Download table")
    assert "bad.pdf is damaged" in download.value.path().read_text("utf-8")

    page.set_viewport_size({"width": 340, "height": 700})
    page.evaluate("document.documentElement.style.fontSize = '150%'")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_compare_view_does_not_check_previous_essay_after_rejected_file(page, site):
    page.goto(f"{site}/#compare")
    page.get_by_label("Sources", exact=True).fill(OWLS)
    add_files(page, "suspect", {"first.txt": OWLS})
    add_files(page, "suspect", {"second.pdf": "%PDF-"})
    click_button(page, "Compare")
    expect(page.get_by_role("alert")).to_contain_text("Documents to check: second.pdf is damaged")
    expect(page.locator(".pt-headline")).to_have_count(0)


def test_compare_view_shows_progress_and_keeps_finished_rows_after_cancel(page, serve, detector):
    release = Event()
    page.goto(serve(add_detect_hook(detector, lambda _: release.wait()), None) + "/#compare")
    page.get_by_label("Sources", exact=True).fill(OWLS)
    add_files(page, "suspect", {"copy.txt": OWLS, "edited.txt": OWLS.replace("complete", "total")})
    try:
        click_button(page, "Compare")
        expect(page.locator(".progress:visible")).to_have_text("1 of 2")
        page.get_by_role("button", name="Cancel").press("Enter")
        expect(page.get_by_role("status")).to_have_text("Cancelled.")
    finally:
        release.set()
    expect(page.get_by_role("button", name="Compare", exact=True)).to_be_focused()
    page.reload()
    expect(page.get_by_role("rowheader")).to_have_text(["copy.txt"])
    expect(page.locator(".notice:visible")).to_contain_text("documents may be missing")


def test_diff_view_keeps_redline_and_pasted_text(page, site):
    page.goto(f"{site}/#diff")
    click_button(page, "two versions of a lease")
    expect(page.locator(".pt-redline-row del").first).to_have_text("900")
    new_version = page.get_by_label("New version", exact=True)
    pasted_text = new_version.input_value()
    add_files(page, "new-version", {"bad.pdf": "%PDF-"})
    click_button(page, "Diff")
    expect(page.get_by_role("alert")).to_contain_text("New version: bad.pdf is damaged")

    page.reload()
    expect(page.locator(".pt-redline-row ins").first).to_have_text("950")
    expect(page.locator(".notice:visible")).to_have_text("The input has changed since this result.")
    click_button(page, "Remove bad.pdf not read")
    expect(new_version).to_have_value(pasted_text)


def test_stale_tab_saves_its_whole_view_on_input_and_nothing_on_focus(browser, site):
    def read_saved_versions():
        tab = context.new_page()
        tab.goto(f"{site}/#diff")
        expect(tab.locator("#old-version textarea")).not_to_have_value("")
        return [tab.input_value(f"#{name}-version textarea") for name in ("old", "new")]

    with browser.new_context() as context:
        stale_tab, other_tab = context.new_page(), context.new_page()
        for tab, text in ((stale_tab, OWLS), (other_tab, GLACIERS)):
            tab.goto(f"{site}/#diff")
            tab.fill("#old-version textarea", text)
        stale_tab.evaluate("dispatchEvent(new Event('focus'))")
        assert read_saved_versions() == [GLACIERS, ""]
        stale_tab.fill("#new-version textarea", BREAD)
        assert read_saved_versions() == [OWLS, BREAD]


@pytest.mark.parametrize(
    ("view", "label", "expected_message"),
    [
        ("diff", "New version", "the new version is not valid Unicode"),
        ("compare", "Documents to check", "the pasted document is not valid Unicode"),
    ],
)
def test_streamed_error_names_input_instead_of_json_key(page, site, view, label, expected_message):
    page.goto(f"{site}/#{view}")
    page.get_by_role("textbox").first.fill(OWLS)
    page.get_by_role("textbox", name=label).evaluate(r"(input) => { input.value = 'A \ud800.' }")
    click_button(page, view.title())
    expect(page.get_by_role("alert")).to_have_text(expected_message)
