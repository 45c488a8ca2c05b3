import json
import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.document_files import (
    REWORDED,
    SAME_TOPIC,
    SOURCE,
)

import paratypes
from paratypes import Document, InputError
from paratypes.comparison import loading
from paratypes.core.spans import spans_overlap
from paratypes.text.tokenization import find_sentence_spans


def split_sentence_texts(text):
    return [text[start:end] for start, end in find_sentence_spans(text)]


@pytest.fixture(scope="module")
def compare_texts(detector):
    return lambda text1, text2: paratypes.compare(text1, text2, detector=detector)


@pytest.fixture(scope="module")
def reworded_comparison(compare_texts):
    return compare_texts(SOURCE, REWORDED)


def find_match(result, phrase):
    (match,) = (match for match in result.matches if phrase in match.detection.text2)
    return match


def test_compare_matches_reworded_sentences_but_not_original_ones(reworded_comparison):
    assert reworded_comparison.matched_share > 0.6
    assert reworded_comparison.share("copy") == 0
    assert "dense fur" in find_match(reworded_comparison, "thick fur").detection.text1
    matched_text = " ".join(match.detection.text2 for match in reworded_comparison.matches)
    assert not any(
        original_phrase in matched_text
        for original_phrase in ("My uncle", "That visit", "pair of boots")
    )
    assert reworded_comparison.profile["synonym"] > 0


def test_compare_returns_one_match_per_sentence_split_or_merge(reworded_comparison):
    split = find_match(reworded_comparison, "Using mud").detection
    assert (len(split_sentence_texts(split.text1)), len(split_sentence_texts(split.text2))) == (
        1,
        2,
    )
    merge = find_match(reworded_comparison, "When a storm comes").detection
    assert (len(split_sentence_texts(merge.text1)), len(split_sentence_texts(merge.text2))) == (
        2,
        1,
    )


def test_comparison_to_dict_has_spans_that_index_the_documents(reworded_comparison):
    result = json.loads(json.dumps(reworded_comparison.to_dict()))
    assert result["coverage"] == reworded_comparison.coverage
    for match in result["matches"]:
        assert match["detection"]["text1"] == SOURCE[slice(*match["span1"])]
        assert match["detection"]["text2"] == REWORDED[slice(*match["span2"])]


def test_compare_returns_no_matches_for_unrelated_text_on_same_topic(compare_texts):
    assert compare_texts(SOURCE, SAME_TOPIC).matches == ()


def test_compare_skips_original_sentences_between_copies(compare_texts):
    copied = split_sentence_texts(SOURCE)[1:14]
    interleaved = [
        sentence
        for pair in zip(copied, split_sentence_texts(SAME_TOPIC)[1:], strict=False)
        for sentence in pair
    ]
    result = compare_texts(SOURCE, " ".join(interleaved))
    assert [match.detection.text2 for match in result.matches] == interleaved[::2]


def test_compare_aligns_reordered_copies_to_their_sources(compare_texts):
    sentences = split_sentence_texts(SOURCE)
    result = compare_texts(SOURCE, "\n\n".join(random.Random(0).sample(sentences, len(sentences))))
    assert result.share("copy") == 1
    assert all(match.detection.text1 == match.detection.text2 for match in result.matches)


@pytest.mark.parametrize(
    "reformat",
    [
        lambda text: text.replace(" ", "\r\n", 3),
        str.upper,
        lambda text: text.replace("fl", "ﬂ").replace("villages", "vil\u00adlages"),
        lambda text: text.replace("villages", "vil-\nlages"),
        lambda text: text.replace("flood peak", "**[flood peak](https://example.org/peak)**"),
    ],
)
def test_compare_detects_copy_despite_formatting(compare_texts, reformat):
    assert compare_texts(SOURCE, reformat(split_sentence_texts(SOURCE)[6])).share("copy") == 1


def test_compare_excludes_surrounding_words_from_quotation(compare_texts):
    quoted = "Wildlife responds quickly to the new wetland"
    (match,) = compare_texts(
        SOURCE, f'As my teacher likes to say, "{quoted}", and so it does.'
    ).matches
    assert (match.kind, match.detection.text2) == ("copy", quoted)


@pytest.mark.parametrize("separator", ["\n", "\r\n", "."])
def test_compare_splits_sentences_with_missing_separator(compare_texts, separator):
    sentences = split_sentence_texts(SOURCE)
    assert (
        compare_texts(SOURCE, sentences[10].rstrip(".") + separator + sentences[5]).share("copy")
        == 1
    )


@pytest.mark.parametrize("width", [20, 35, 72])
def test_compare_detects_copy_with_wrapped_lines(compare_texts, width):
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in SOURCE.split("\n\n"))
    assert (
        compare_texts(SOURCE, wrapped).share("copy")
        == compare_texts(wrapped, SOURCE).share("copy")
        == 1
    )


@pytest.mark.filterwarnings("ignore::paratypes.NotEnglishWarning")
def test_compare_matches_all_of_long_text_without_periods(compare_texts):
    words = " ".join(f"w{chr(97 + n % 26)}{chr(97 + n // 26)}x" for n in range(600))
    assert compare_texts(words, words[1000:]).share("copy") == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1,200", "12,000"),
        ("By 1900", "By 1800"),
        ("does not pay", "pays"),
        ("responds", "doesn’t respond"),
        ("Not everyone", "Everyone"),
    ],
)
def test_compare_classifies_changed_meaning_as_altered_and_excludes_it_from_coverage(
    compare_texts, old, new
):
    result = compare_texts(SOURCE, SOURCE.replace(old, new))
    assert find_match(result, new).kind == "altered"
    assert result.coverage == pytest.approx(1 - result.share("altered"), abs=1e-3)
    assert result.coverage < result.matched_share == 1


def test_match_is_altered_exactly_if_a_change_alters(reworded_comparison):
    for match in reworded_comparison.matches:
        effects = {change.effect for change in match.detection.changes}
        assert (match.kind == "altered") == ("alters" in effects)


@pytest.mark.parametrize(("old", "new"), [(">", "<"), ("$", "£")])
def test_compare_classifies_changed_symbol_as_altered(compare_texts, old, new):
    text = "Shipping is free for every order with a value > $40 at the checkout."
    assert compare_texts(text, text.replace(old, new)).share("altered") == 1


@pytest.mark.parametrize(
    ("old", "new", "is_copy"),
    [
        ("x != 0", "x = 0", False),
        ("x == 0", "x != 0", False),
        ("a - b", "a / b", False),
        ("a - b", "a * b", False),
        ("x = -y", "x = y", False),
        ("a/b", "a / b", True),
        ("it ends - or fails", "it *ends*—or fails", True),
    ],
)
def test_compare_distinguishes_operators_from_punctuation(compare_texts, old, new, is_copy):
    template = "The solver prints the remaining error when {} after the final iteration."
    (match,) = compare_texts(template.format(old), template.format(new)).matches
    assert (match.kind == "copy") == is_copy


def test_compare_reports_clause_that_a_copy_omits(compare_texts):
    prefix, clause = "The landlord must repair every broken window", "unless the tenant broke it"
    (match,) = compare_texts(f"{prefix}, {clause}.", f"{prefix}.").matches
    assert match.kind != "copy"
    assert any(
        change.effect != "none" and "tenant" in match.detection.text1[slice(*span)]
        for change in match.detection.changes
        for span in change.spans1
    )


@pytest.mark.parametrize(
    "template",
    [
        "{text} [{n}].",
        "{text}.[{n}]",
        "{text} (Ito, 2001, p. {n}).",
        "{text} ({n}).",
        "{n}. {text}.",
        "{n}.2 {text}, as in clause {n}.1.",
        "{text}.\n\n{n}\n",
    ],
)
def test_compare_classifies_renumbered_markers_as_copy(compare_texts, template):
    sentences = [sentence.rstrip(".") for sentence in split_sentence_texts(SOURCE)[4:8]]
    text1, text2 = (
        "\n".join(template.format(text=text, n=n) for n, text in enumerate(sentences, start))
        for start in (1, 21)
    )
    result = compare_texts(text1, text2)
    assert (result.share("copy"), result.profile) == (1, {})


@pytest.mark.parametrize("separator", ["\n- ", "\n\n", "\n(a) "])
def test_compare_classifies_sentence_set_out_as_list_as_copy(compare_texts, separator):
    parts = "Each guest must", "sign the register", "return the key and", "leave by noon."
    sentence, itemized = " ".join(parts), separator.join((f"{parts[0]}:", *parts[1:]))
    for texts in ((sentence, itemized), (itemized, sentence)):
        assert [match.kind for match in compare_texts(*texts).matches] == ["copy"]


def test_compare_matches_reordered_list_of_clauses_item_by_item(compare_texts):
    items = [sentence.rstrip(".") for sentence in split_sentence_texts(SOURCE)[4:9]]
    text1, text2 = (";\n- ".join(order) for order in (items, items[::-2]))
    assert compare_texts(f"Facts:\n- {text1}", text2).share("copy") == 1


def test_compare_excludes_cited_quotation_and_references_but_not_uncited_copy(compare_texts):
    quoted, copied = split_sentence_texts(SOURCE)[5:7]
    references = "References\n\nIto, K. (2001). Lowland rivers and their engineers. Otter Books."
    suspect = f"Ito (2001) writes: “{quoted}” {copied}\n\n{references}"
    result = compare_texts(f"{SOURCE}\n{references}", suspect)
    assert [match.detection.text2 for match in result.matches] == [copied]
    excluded = [(item.reason, suspect[slice(*item.span2)]) for item in result.excluded]
    assert excluded == [("quotation", f"“{quoted}”"), ("references", references)]


def test_compare_merges_neighboring_matches_of_one_source_into_passages(compare_texts):
    parts = SOURCE.split("\n\n")[2], SAME_TOPIC.split("\n\n")[2]
    suspect = " ".join(parts)
    sources = {"a": SOURCE, "b": SAME_TOPIC}
    passages = compare_texts(sources, suspect).passages
    assert tuple(suspect[slice(*item.span2)] for item in passages) == parts
    assert tuple(sources[item.source][slice(*item.span1)] for item in passages) == parts


def test_compare_assigns_each_match_to_one_source(compare_texts):
    sources = {"dams": SOURCE, "diet": SAME_TOPIC}
    result = compare_texts(
        sources, f"{split_sentence_texts(SOURCE)[-1]} {split_sentence_texts(SAME_TOPIC)[1]}"
    )
    assert [match.source for match in result.matches] == ["dams", "diet"]
    for match in result.matches:
        assert sources[match.source][slice(*match.span1)] == match.detection.text2


def test_compare_calls_detector_at_most_twice_per_sentence(detector):
    class CountingDetector:
        call_count = 0

        def detect(self, text1, text2):
            self.call_count += 1
            return detector.detect(text1, text2)

    counting_detector, suspect = CountingDetector(), f"{REWORDED}\n{SAME_TOPIC}"
    paratypes.compare(SOURCE, suspect, detector=counting_detector)
    assert 0 < counting_detector.call_count <= 2 * len(split_sentence_texts(suspect))


FRAGMENTS = [
    "Dams leak.",
    "It is.",
    "Zoë 👩‍🔬 paid $3.50!",
    "---",
    "\n\n",
    "No",
    "水。",
    "A b c d e f.",
    "[3]",
    "\n1. ",
    "Note:",
]


TEXTS = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=12).map(" ".join)


@pytest.mark.filterwarnings("ignore::paratypes.NotEnglishWarning")
@settings(max_examples=60, deadline=None, derandomize=True)
@given(TEXTS.filter(lambda text: any(map(str.isalnum, text))))
def test_compare_classifies_identical_texts_as_full_copy(compare_texts, text):
    assert compare_texts(text, text).share("copy") == 1


@pytest.mark.filterwarnings("ignore::paratypes.NotEnglishWarning")
@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    TEXTS.filter(str.strip),
    st.lists(TEXTS, min_size=1, max_size=3).map(' "A b c" [2] '.join).filter(str.strip),
)
def test_compare_returns_ordered_spans_that_index_the_texts(compare_texts, text1, text2):
    result, previous_end = compare_texts(text1, text2), 0
    for match in result.matches:
        assert match.detection.text1 == text1[slice(*match.span1)]
        assert match.detection.text2 == text2[slice(*match.span2)]
        assert match.span2[0] >= previous_end
        assert not any(spans_overlap(match.span2, item.span2) for item in result.excluded)
        previous_end = match.span2[1]
    assert 0 <= result.coverage <= 1


@pytest.mark.parametrize(
    ("text1", "text2", "expected_message"),
    [
        (" ", "Hi.", "text1 is empty"),
        ("Hi.", None, "text2 is missing"),
        ({}, "Hi.", "no source"),
        ({"notes": 5}, "Hi.", "notes is not text"),
        ([Document("a", "Hi."), Document("a", "Ho.")], "Hi.", "2 sources are named a"),
        ("Hi.", "x" * (loading.MAX_CHARACTERS + 1), "the limit is 5,000,000"),
        (dict.fromkeys("abcde", "x" * loading.MAX_CHARACTERS), "Hi.", "limit of 20,000,000"),
    ],
    ids=range(7),
)
def test_compare_raises_descriptive_error_for_invalid_input(
    compare_texts, text1, text2, expected_message
):
    with pytest.raises(InputError, match=expected_message):
        compare_texts(text1, text2)
