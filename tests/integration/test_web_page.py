"""The page and the report in Chromium, against a real server."""

import json
import os
import random
import re
import shutil
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright
from support.detections import PARAPHRASE_WITH_OMISSION, UNSUPPORTED_SUMMARY

from paratypes import TYPES, Change, Detection, Generator

DOCUMENTS_DIRECTORY = Path(__file__).parents[1] / "documents"
MARKUP = '<img src=x onerror="document.title=1"> </textarea> &amp;'
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    executables = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (path := next(executables, None)):
        abort = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        abort("the browser tests need chromium or google-chrome on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    """A page that fails the test on a script error, a CSP violation or an external request."""
    page, violations = browser.new_page(), []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "blob:")):
            violations.append(request.url)

    page.on("request", check_request)
    page.on("pageerror", violations.append)
    page.on("console", lambda line: "Security Policy" in line.text and violations.append(line.text))
    yield page
    page.close()
    assert not violations


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def copy_with_button(page, name):
    page.evaluate("navigator.clipboard.writeText('')")
    click_button(page, name)
    expect(page.get_by_text("Copied.")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def select_phrase(page, phrase):
    script = """(textarea, phrase) => {
      const start = textarea.value.indexOf(phrase);
      textarea.setSelectionRange(start, start + phrase.length);
    }"""
    page.get_by_label("Your text").focus()
    page.get_by_label("Your text").evaluate(script, phrase)


def test_detect_view_runs_on_input_and_highlights_both_sides_on_hover(page, site):
    page.goto(site)
    page.get_by_label("Text 1").fill("😀 They buy a house.")
    page.get_by_label("Text 2", exact=True).fill("😀 They purchase a house.")
    expect(page.locator(".pt-verdict b")).to_have_text("Paraphrase")
    page.locator("mark", has_text="buy").hover()
    expect(page.locator("mark.pt-active")).to_have_text(["buy", "purchase"])
    expect(page.get_by_role("tooltip")).to_contain_text("a word replaced by a synonym. For example")
    tooltip_box = page.get_by_role("tooltip").bounding_box()
    row_box = page.locator("li.pt-active").bounding_box()
    assert tooltip_box["y"] >= row_box["y"] + row_box["height"]


@pytest.mark.filterwarnings("ignore::paratypes.NotEnglishWarning")
def test_detect_view_shows_no_confidence_for_non_english_text(page, site):
    page.goto(site)
    page.get_by_label("Text 1").fill("Sie kaufen ein großes Haus.")
    page.get_by_label("Text 2", exact=True).fill("Sie erwerben ein großes Haus.")
    expect(page.locator(".pt-verdict")).to_contain_text("do not seem to be English")
    expect(page.locator(".pt-verdict")).not_to_contain_text("confidence")


def test_detect_view_supports_keyboard_navigation(page, site):
    page.goto(site)
    page.get_by_label("Text 1").focus()
    page.keyboard.insert_text("They buy a house.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_have_text("Text 2 is empty.")
    page.keyboard.insert_text("They purchase a house.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("status")).to_have_text("Paraphrase, 1 change")
    for _ in range(10):  # skip six buttons, the checkbox and two examples
        page.keyboard.press("Tab")
    expect(page.locator("mark.pt-active")).to_have_text(["buy", "purchase"])
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)


def test_detect_view_with_summary_checkbox_reports_support(page, serve):
    def detect_stub(*_, summary):
        return UNSUPPORTED_SUMMARY if summary else PARAPHRASE_WITH_OMISSION

    page.goto(serve(SimpleNamespace(detect=detect_stub), lambda: None))
    page.get_by_label("Text 1").fill(UNSUPPORTED_SUMMARY.text1)
    page.get_by_label("Text 2", exact=True).fill(UNSUPPORTED_SUMMARY.text2)
    expect(page.locator(".pt-verdict")).to_contain_text('A paraphrase that omits "in the 1960s"')
    page.get_by_label("Text 2 is a summary").check()
    expect(page.get_by_role("status")).to_have_text("Not supported, 2 changes")
    expect(page.locator(".pt-effect b")).to_have_text(["adds content", "omits content"])
    click_button(page, "Swap")
    expect(page.get_by_label("Text 2 is a summary")).to_be_checked()


def test_detect_view_escapes_markup(page, site):
    texts = [f"They buy {MARKUP}", f"They  sell\n{MARKUP}"]
    page.goto(site)
    page.get_by_label("Text 1").fill(texts[0])
    page.get_by_label("Text 2", exact=True).fill(texts[1])
    click_button(page, "Detect")
    expect(page.locator(".pt-text")).to_have_count(2)
    assert page.locator(".pt-text").all_text_contents() == texts
    expect(page.locator("main img")).to_have_count(0)


def test_detect_view_shows_error_when_server_is_unreachable(page, site):
    page.goto(site)
    page.context.set_offline(True)
    click_button(page, "several changes")
    expect(page.get_by_role("alert")).to_contain_text("Cannot connect to the server")


def test_detect_view_saves_and_shares_result_and_keeps_earlier_pair(page, site):
    texts = ["They buy a house & 50% #1.", "They purchase a house & 50% #1.\n😀"]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(site)
    page.get_by_label("Text 1").fill(texts[0])
    page.get_by_label("Text 2", exact=True).fill(texts[1])
    assert "Synonym: buy → purchase" in copy_with_button(page, "Copy result")
    with page.expect_download() as download:
        click_button(page, "Save JSON")
    assert json.loads(download.value.path().read_text("utf-8"))["text2"] == texts[1]
    link = copy_with_button(page, "Copy link")
    page.get_by_label("Text 1").fill("My own text.")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator(".pt-text")).to_have_text(texts)
    page.route("**/view/detect", lambda route: route.abort())
    page.reload()
    expect(page.locator(".pt-text")).to_have_text(texts)
    click_button(page, "Restore your text “My own text.”")
    expect(page.get_by_label("Text 1")).to_have_value("My own text.")

    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_event("load"):
        click_button(page, "Clear saved work")
    click_button(page, "several changes")  # waits for the saved state
    expect(page.get_by_label("Text 1")).to_have_value(re.compile("council"))
    expect(page.locator("#earlier-pairs li")).to_have_count(0)


def test_guide_examples_load_into_their_views(page, site):
    page.goto(f"{site}/#rewrite")
    page.get_by_label("Your text").fill("My own text.")
    page.get_by_role("link", name="Guide").click()
    expect(page.get_by_role("heading", level=3)).to_have_count(len(TYPES))
    page.get_by_role("button", name="Rain delayed us.").click()
    expect(page.locator(".pt-text")).to_have_text(["Rain delayed us.", "We were delayed by rain."])
    page.go_back()
    expect(page.get_by_role("button", name="Rain delayed us.")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Rain delayed us.")).to_be_focused()
    click_button(page, "Rewrite with word order")
    expect(page.get_by_label("Your text")).to_have_value("We met on Monday.")
    expect(page.locator("#requests li")).to_contain_text(["order anywhere"])
    expect(page.get_by_role("alert")).to_be_visible()  # this server has no generator
    click_button(page, "Undo")
    expect(page.get_by_label("Your text")).to_have_value("My own text.")


def test_rewrite_view_remaps_spans_after_edits_and_sends_code_points(page, site):
    page.goto(f"{site}/#rewrite")
    page.get_by_label("Your text").fill("👩‍🔬😀 They buy a big <b>house</b>.")
    for phrase, action in [
        ("They", "name or amount entity"),
        ("buy ", "synonym"),
        ("<b>house</b>", "Freeze"),
    ]:
        select_phrase(page, phrase)
        click_button(page, action)
    click_button(page, "word order order")
    page.get_by_label("Your text").fill(text := "🎉 👩‍🔬😀 Theydon folk buy a big <b>house</b>.")
    with page.expect_request("**/view/generate") as request_info:
        click_button(page, "Rewrite")
    requested_spans = [
        (spec["type"], spec["span"] and text[slice(*spec["span"])])
        for spec in request_info.value.post_data_json["types"]
    ]
    assert requested_spans == [("synonym", "buy"), ("identity", "<b>house</b>"), ("order", None)]
    page.get_by_role("button", name="Remove synonym").click()
    expect(page.locator("#requests li")).to_contain_text(["frozen “<b>house</b>”", "order"])


def test_rewrite_view_shows_model_loading_status_and_error(page, serve, detector):
    release = Event()
    page.goto(
        serve(detector, lambda: release.wait() and Generator("missing-directory")) + "/#rewrite"
    )
    try:
        click_button(page, "an example")
        expect(page.get_by_role("status")).to_contain_text("Loading the rewriting model")
    finally:
        release.set()
    expect(page.get_by_role("alert")).to_have_text(
        "model directory missing-directory does not exist"
    )


def test_rewrite_view_keeps_freezes_through_corrections_and_reload(page, site):
    page.goto(f"{site}/#rewrite")
    page.get_by_label("Your text").fill("A hose, a hosepipe and one more hose.")
    select_phrase(page, "hose")
    click_button(page, "Freeze all 2 occurrences")
    expect(page.locator("#requests li")).to_contain_text(["frozen “hose” (2)"])
    for key in ["ArrowLeft", "ArrowLeft", "u", "ArrowRight", "ArrowRight", "s"]:
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("#requests li")).to_contain_text(["frozen “houses”", "frozen “hose”"])


def test_draft_accepts_in_any_order_and_keeps_freezes(page, site):
    rng = random.Random(0)

    def create_sentence():
        words = [*rng.choices(["a", "keeper", "😀", "big"], k=rng.randint(0, 4)), "keep"]
        return " ".join(rng.sample(words, len(words))) + "."

    originals, rewrites = ([create_sentence() for _ in range(30)] for _ in range(2))
    choices = [(rng.randrange(30), rng.choice([-1, 0])) for _ in range(60)]
    script = """async ([originals, rewrites, choices]) => {
      const { applyChoice, attachRun, createDraft, editText } = await import("/static/draft.js");
      const text = originals.join("\\n");
      const findSpans = (pattern) => [...text.matchAll(pattern)].map((match) => match.indices[0]);
      const freezes = findSpans(/keep\\b/dg).map((span) => ({ type: "identity", span }));
      const results = rewrites.map((rewrite) => ({ texts: [rewrite] }));
      const run = { text, spans: findSpans(/.+/dg), results };
      let draft = attachRun(createDraft(text, freezes), run);
      for (const [index, choice] of choices) {
        draft = editText(draft, `\\n${draft.text}`, 1);
        draft = applyChoice(draft, draft.sentences[index], choice);
      }
      return [draft.text, draft.requests.map(({ span }) => draft.text.slice(...span))];
    }"""
    page.goto(site)
    text, frozen_phrases = page.evaluate(script, [originals, rewrites, choices])
    last_choices = dict(choices)
    expected = [(rewrites if last_choices.get(i) == 0 else originals)[i] for i in range(30)]
    assert text == "\n" * len(choices) + "\n".join(expected)
    assert frozen_phrases == ["keep"] * 30


@pytest.mark.slow
def test_rewrite_view_accepts_sentences_separately_in_one_history(page, serve, detector, generator):
    first, second = "😀 They buy a house.", "We need a big car."
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(serve(detector, lambda: generator) + "/#rewrite")
    textarea, sentences = page.get_by_label("Your text"), page.locator(".sentence")
    textarea.fill(f"{first} {second}")
    for phrase in ("buy", "big"):
        select_phrase(page, phrase)
        click_button(page, "synonym")
    click_button(page, "Rewrite")
    expect(page.get_by_role("status")).to_have_text("2 of 2 sentences rewritten")
    expect(sentences.locator("mark").first).to_be_visible()
    rewrites = sentences.all_text_contents()
    assert copy_with_button(page, "Copy") == " ".join(rewrites)
    click_button(page, "Accept rewrite 1")
    accepted_text = f"{rewrites[0]} {second}"
    textarea.press("Control+End")
    page.keyboard.insert_text(" More.")
    for key, expected in [
        ("Control+z", accepted_text),
        ("Control+z", f"{first} {second}"),
        ("Control+Shift+z", accepted_text),
        ("Control+y", f"{accepted_text} More."),
    ]:
        page.keyboard.press(key)
        expect(textarea).to_have_value(expected)

    page.reload()
    click_button(page, "Restore original")
    sentences.first.press("ArrowRight")
    select_phrase(page, "big")
    click_button(page, "Freeze")
    expect(page.locator("#alternatives button").first).to_have_text("Changes the frozen “big”")
    click_button(page, "Accept all")
    expect(textarea).to_have_value(f"{first} {second} More.")
    page.get_by_role("button", name="Remove frozen").click()
    click_button(page, "Accept all")
    expect(textarea).to_have_value(f"{first} {rewrites[1]} More.")


def test_compare_view_accepts_files_and_exports_standalone_report(page, site, tmp_path):
    essay = (DOCUMENTS_DIRECTORY / "reworded.txt").read_text("utf-8") + MARKUP
    page.goto(f"{site}/#compare")
    page.locator("#sources input").set_input_files(DOCUMENTS_DIRECTORY / "source.txt")
    data_transfer = page.evaluate_handle(
        """([text, name]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], name));
          return dataTransfer;
        }""",
        [essay, "<i>&.txt"],
    )
    page.locator("#suspect").dispatch_event("drop", {"dataTransfer": data_transfer})
    click_button(page, "Compare")
    expect(page.locator(".pt-headline")).to_contain_text("% of <i>&.txt matches source")
    with page.expect_download() as download:
        click_button(page, "Download report")
    download.value.save_as(tmp_path / "report.html")

    page.goto((tmp_path / "report.html").as_uri())
    source_pane, suspect_pane = (page.get_by_role("region").nth(side) for side in (0, 1))
    assert suspect_pane.locator(".pt-text").text_content() == essay
    suspect_pane.locator("mark", has_text="Woodpeckers").click()
    assert "woodpeckers" in "".join(source_pane.locator("mark.pt-selected").all_text_contents())
    expect(page.locator(".pt-match[open]")).to_contain_text("drowned trees")

    rarest_type_filter = page.locator("[data-filter=type]").last
    expected_matches = page.locator(
        f"[data-change-types~={rarest_type_filter.get_attribute('value')}]"
    )
    visible_matches, match_count = (
        page.locator(".pt-match:visible"),
        page.locator(".pt-match").count(),
    )
    rarest_type_filter.check()
    assert 0 < visible_matches.count() == expected_matches.count() < match_count
    expect(page.locator("mark.pt-filter-hit").first).to_be_visible()
    rarest_type_filter.uncheck()
    page.locator("[data-filter=kind][value=paraphrase]").uncheck()
    assert visible_matches.count() == match_count - page.locator("[data-kind=paraphrase]").count()
    page.locator("[data-filter=kind][value=paraphrase]").check()

    page.emulate_media(media="print")
    assert page.locator(".pt-scroll").evaluate_all(
        "panes => panes.every(pane => pane.scrollHeight === pane.clientHeight)"
    )
    assert page.locator(".pt-match .pt-pair").evaluate_all(
        "pairs => pairs.every(pair => pair.checkVisibility())"
    )


def test_compare_view_reports_unreadable_file_and_keeps_other_files(page, site):
    files = [("bad.pdf", b"%PDF-"), ("a.txt", b"One text."), ("a.txt", b"And another one.")]
    page.goto(f"{site}/#compare")
    page.locator("#sources input").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files]
    )
    expect(page.get_by_role("alert")).to_contain_text("bad.pdf is damaged")
    expect(page.locator("#sources li")).to_contain_text(["a.txt 2 words", "a.txt (2) 3 words"])
    click_button(page, "Compare")
    expect(page.get_by_role("alert")).to_have_text(
        "Documents to check: paste a text or choose a file."
    )
    page.get_by_label("Documents to check", exact=True).fill("Some pasted words.")
    click_button(page, "Compare")
    expect(page.locator(".pt-headline")).to_contain_text("0% of the pasted document")
    expect(page.locator(".pt-warning")).to_contain_text("skipped a source: bad.pdf")


def test_views_fit_mobile_viewport(page, site):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(site)
    examples = {"Detect": "several changes", "Compare": "an article and an essay"}
    for view in ("Detect", "Rewrite", "Compare", "Guide"):
        page.get_by_role("link", name=view).click()
        expect(page).to_have_title(re.compile(view))
        if view in examples:
            click_button(page, examples[view])
            expect(page.locator(".pt:visible")).to_have_count(1)
        assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_api_reference_sends_example_request(page, site):
    page.goto(f"{site}/docs")
    page.get_by_role("button", name="Send").first.click()
    expect(page.locator(".output pre")).to_contain_text('"paraphrase": true')


def test_cross_origin_request_is_blocked(page, serve, detector, tmp_path):
    """The server would load the generator if it accepted the request."""
    generator_requested = Event()
    base_url = serve(detector, generator_requested.set)
    (tmp_path / "other.html").write_text("<title>Other</title>")
    page.goto((tmp_path / "other.html").as_uri())
    page.evaluate(
        """url => Promise.allSettled(["cors", "no-cors"].map(mode => fetch(url, {
          mode, method: "POST", headers: {"Content-Type": "application/json"},
          body: '{"text": "Hi."}'})))""",
        f"{base_url}/api/generate",
    )
    assert not generator_requested.is_set()


def test_notebook_outputs_highlight_independently(page):
    change = Change("synonym", ((0, 3),), ((0, 5),))
    pairs = [("Big.", "Large."), ("Ill.", "Sickly.")]
    page.set_content(
        "".join(Detection(*pair, True, 0.9, (change,))._repr_html_() for pair in pairs)
    )
    page.locator("mark", has_text="Big").hover()
    expect(page.locator("mark.pt-active")).to_have_text(["Big", "Large"])
