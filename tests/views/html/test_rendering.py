"""Render results as HTML, and inspect the output with an HTML parser."""

from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.detections import PARAPHRASE_WITH_OMISSION, UNSUPPORTED_SUMMARY

from paratypes import (
    TYPES,
    Candidate,
    Change,
    Comparison,
    Detection,
    Document,
    FailedComparison,
    Generation,
    Match,
    Ranking,
)
from paratypes.views.html import render_fragment, report

MARKUP = '</p><img src="x" onerror="alert(1)">&amp; {{ 7 * 7 }}'


class ParsedHtml(HTMLParser):
    """Collects the tags, the text content, and each highlighted text.

    A highlighted text is a list of `(character, attributes of the enclosing <mark>)`.
    """

    def __init__(self, html):
        super().__init__()
        self.tags, self.highlighted_texts, self.text_content = [], [], ""
        self._current_text, self._mark_attributes = None, {}
        self.feed(str(html))  # slices of `Markup` would escape the text content again

    @property
    def texts(self):
        return ["".join(character for character, _ in text) for text in self.highlighted_texts]

    def find_offsets(self, text_index, key, attribute="data-keys"):
        """Return the offsets of the characters whose <mark> has `key` in `attribute`."""
        return {
            offset
            for offset, (_, attributes) in enumerate(self.highlighted_texts[text_index])
            if key in attributes.get(attribute, "").split()
        }

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if ("class", "pt-text") in attributes:
            self._current_text = []
            self.highlighted_texts.append(self._current_text)
        self._mark_attributes = dict(attributes) if tag == "mark" else {}

    def handle_endtag(self, tag):
        self._mark_attributes = {}
        if tag == "p":
            self._current_text = None

    def handle_data(self, data):
        self.text_content += data
        if self._current_text is not None:
            self._current_text += [(character, self._mark_attributes) for character in data]


def expand_spans(*spans):
    return {offset for span in spans for offset in range(*span)}


@st.composite
def draw_detection(draw):
    texts = [draw(st.text("ab \n<>&\"'é😀", min_size=2, max_size=20)) for _ in range(2)]

    def build_spans_strategy(text):
        bounds = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True)
        return st.lists(bounds.map(sorted).map(tuple), max_size=2).map(tuple)

    slugs = st.sampled_from([paraphrase_type.slug for paraphrase_type in TYPES])
    change = st.builds(Change, slugs, *map(build_spans_strategy, texts))
    return Detection(*texts, True, 0.9, tuple(draw(st.lists(change, max_size=4))))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(draw_detection())
def test_render_fragment_highlights_exact_spans_and_preserves_texts(detection):
    page = ParsedHtml(render_fragment(detection))
    assert page.texts == [detection.text1, detection.text2]
    for number, change in enumerate(detection.changes, 1):
        assert page.find_offsets(0, str(number)) == expand_spans(*change.spans1)
        assert page.find_offsets(1, str(number)) == expand_spans(*change.spans2)


def build_comparison(text="They buy a house.", name="a.txt"):
    """Build two matches that share one sentence of the second source."""
    reworded = text.replace("buy", "rent")
    change = Change("synonym", ((5, 8),), ((5, 9),))
    source_span, second_start = (8, 8 + len(text)), 4 + len(text)
    matches = (
        Match(source_span, (3, 3 + len(text)), "copy", Detection(text, text, True, 1.0, ()), name),
        Match(
            source_span,
            (second_start, second_start + len(reworded)),
            "paraphrase",
            Detection(text, reworded, True, 0.9, (change,)),
            name,
        ),
    )
    sources = Document(f"un{name}", "Nothing."), Document(name, f"Title.\n\n{text}")
    return Comparison(sources, Document(name, f"😀. {text} {reworded}"), matches, (name,))


def test_report_links_matches_and_changes_in_both_documents():
    result = build_comparison()
    page = ParsedHtml(report(result))
    assert page.texts[:2] == [result.sources[1].text, result.suspect.text]
    for number, match in enumerate(result.matches, 1):
        assert page.find_offsets(0, f"m{number}") == expand_spans(match.span1)
        assert page.find_offsets(1, f"m{number}") == expand_spans(match.span2)
    assert page.find_offsets(0, "synonym", "data-types") == expand_spans((13, 16))
    assert page.find_offsets(1, "synonym", "data-types") == expand_spans((26, 30))
    assert f"{result.coverage:.0%}" in page.text_content
    assert "No match in una.txt." in page.text_content
    assert "Warning: a.txt" in page.text_content


def test_report_references_no_external_resources():
    html = report(build_comparison())
    assert not any({"src", "href"} & attributes.keys() for _, attributes in ParsedHtml(html).tags)
    assert "url(" not in html


def test_report_without_matches_shows_source_only_on_request():
    comparison = Comparison((Document("a", "One."),), Document("b", "Two."), ())
    assert ParsedHtml(report(comparison, full_sources=True)).texts == ["One.", "Two."]
    page = ParsedHtml(report(comparison))
    assert page.texts == ["Two."]
    assert "No passage corresponds" in page.text_content


FULL_TEXT_CHANGES = (Change("semantic", ((0, len(MARKUP)),), ((0, len(MARKUP)),)),)


@pytest.mark.parametrize(
    "result",
    [
        Detection(MARKUP, MARKUP, True, 0.9, FULL_TEXT_CHANGES),
        Generation(MARKUP, (Candidate(MARKUP, 0.9, FULL_TEXT_CHANGES),)),
        Detection(MARKUP, MARKUP, False, 0.1, (Change("entity", ((0, 40),), (), 1.0, False),)),
        Generation("Hello.", (), MARKUP),
        build_comparison(f"They buy {MARKUP}", MARKUP),
        Ranking((build_comparison(name=MARKUP),), (FailedComparison(MARKUP, MARKUP),)),
    ],
    ids=["detection", "generation", "cause", "no rewrite", "comparison", "ranking"],
)
def test_notebook_output_escapes_markup(result):
    page = ParsedHtml(result._repr_html_())
    tags = [tag for tag, _ in page.tags]
    assert MARKUP in page.text_content
    assert "img" not in tags
    assert (tags[0], tags[-1]) == ("style", "script")


def test_report_escapes_markup_in_title():
    assert "<img" not in report(build_comparison(name=f"</title>{MARKUP}"))


def test_render_fragment_labels_altered_meaning_and_caps_confidence():
    change = Change("entity", ((0, 2),), ((0, 2),), 0.8, preserves_meaning=False)
    text_content = ParsedHtml(
        render_fragment(Detection("70 came.", "80 came.", False, 0.0004, (change,)))
    ).text_content
    assert 'Not a paraphrase text 2 changes "70" to "80" (99% confidence)' in text_content
    assert "alters the meaning" in text_content


def test_render_fragment_with_unsupported_result_raises_type_error():
    with pytest.raises(TypeError, match="not Document"):
        render_fragment(Document("a.txt", "One."))


def test_render_fragment_with_minor_omission_quotes_it_and_avoids_same_meaning():
    text_content = ParsedHtml(render_fragment(PARAPHRASE_WITH_OMISSION)).text_content
    assert 'A paraphrase that omits "in the 1960s"' in text_content
    assert "omits a detail" in text_content
    assert "no effect" in text_content
    assert "same meaning" not in text_content.lower()


def test_render_fragment_for_summary_lists_unsupported_parts_before_omissions():
    page = ParsedHtml(render_fragment(UNSUPPORTED_SUMMARY))
    assert 'Not supported text 2 adds "in Leeds"' in page.text_content
    item_classes = [attributes["class"] for tag, attributes in page.tags if tag == "li"]
    assert item_classes == ["pt-altering", "pt-expected"]
    assert page.find_offsets(1, "1") == expand_spans((19, 27))


def test_render_fragment_lists_effects_before_rewordings_and_labels_uncertain_changes():
    changes = (
        Change("diathesis", ((0, 1),), ((0, 1),), 0.3),
        Change("ellipsis", ((1, 2),), (), 0.9, effect="omits"),
        Change("entity", ((2, 3),), ((1, 2),), 0.9, preserves_meaning=False),
    )
    page = ParsedHtml(render_fragment(Detection("abc", "xy", False, 0.1, changes)))
    types = [attributes["data-type"] for tag, attributes in page.tags if tag == "li"]
    assert types == ["entity", "ellipsis", "diathesis"]
    assert [page.find_offsets(0, key) for key in "123"] == [{2}, {1}, {0}]
    assert page.find_offsets(0, "pt-low-score", "class") == {0}
    assert "Passive voice diathesis" in page.text_content
    assert page.text_content.count("uncertain") == 1
