"""Spans are code point offsets into the original text, whatever characters it contains."""

import pytest

import paratypes
from paratypes.text.tokenization import find_sentence_spans

UNICODE_PREFIXES = [
    "Zoe\u0308 and Rene\u0301e",
    "👨\u200d👩\u200d👧 🇫🇷 Ana and Bo",
    "“Ana” and Bo’s son",
    "Ana\u00a0and\u202fBo",
    "ANA AND İLKE",
    "The owners of https://example.org/a?b=1&c=%20",
    "[SEP] [CLS] and [UNK]",
    "</s> <mask> and <|endoftext|>",
    "Soﬁa and 𝐁𝐨",
    "\ufeffAna\u200b and\r\nB\u00ado",
]


def slice_spans(text, spans):
    return [text[start:end] for start, end in spans]


def extract_changed_texts(detection):
    return [
        (slice_spans(detection.text1, change.spans1), slice_spans(detection.text2, change.spans2))
        for change in detection.changes
    ]


@pytest.mark.parametrize("prefix", UNICODE_PREFIXES, ids=ascii)
def test_detect_returns_correct_spans_after_unicode_prefix(detector, prefix):
    detection = detector.detect(f"{prefix} will buy a house.", f"{prefix} will purchase a house.")
    assert (extract_changed_texts(detection), detection.warning) == (
        [(["buy"], ["purchase"])],
        None,
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("cafe\u0301", "bar"),
        ("👍🏽", "👨\u200d👩\u200d👧"),
        ("SHOP", "STORE"),
        ("https://example.org/a", "https://example.org/b"),
        ("baker’s", "grocer’s"),
    ],
    ids=ascii,
)
def test_detect_span_covers_whole_changed_word(detector, old, new):
    detection = detector.detect(f"We saw the {old} today.", f"We saw the {new} today.")
    assert extract_changed_texts(detection) == [
        ([old.removesuffix("’s")], [new.removesuffix("’s")])
    ]


@pytest.mark.parametrize("prefix", UNICODE_PREFIXES, ids=ascii)
def test_generate_preserves_unicode_prefix_and_returns_correct_spans(generator, prefix):
    text = f"{prefix} will buy a big house."
    candidate = generator.generate(text, ["synonym=big"], n=1).candidates[0]
    assert candidate.text.startswith(f"{prefix} will buy a")
    assert any("big" in slice_spans(text, change.spans1)[0] for change in candidate.changes)


@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"], ids=ascii)
def test_find_sentence_spans_treats_all_line_endings_equally(line_ending):
    text = "Title\n\nOne\nline\n- item".replace("\n", line_ending)
    assert slice_spans(text, find_sentence_spans(text)) == [
        "Title",
        f"One{line_ending}line",
        "- item",
    ]


def test_compare_returns_correct_spans_after_unicode_prefix(detector):
    copied_text = "Beavers vanished from most of Europe because hunters prized their fur."
    source, suspect = (
        f"{' '.join(UNICODE_PREFIXES[:5])}.\n\n{copied_text}",
        f"{' '.join(UNICODE_PREFIXES[5:])}.\n\n{copied_text}",
    )
    (match,) = paratypes.compare(source, suspect, detector=detector).matches
    assert (
        slice_spans(source, [match.span1]) == slice_spans(suspect, [match.span2]) == [copied_text]
    )
