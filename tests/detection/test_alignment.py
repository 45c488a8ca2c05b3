from hypothesis import given, settings
from hypothesis import strategies as st
from support.text_strategies import TEXTS

from paratypes import Change
from paratypes.detection.alignment import align_sentences
from paratypes.detection.segments import TextPair, split_to_fit
from paratypes.text.tokenization import find_word_spans


def fits_window(text1, text2):
    return len(text1) + len(text2) <= 30


def align(text1, text2, related_pairs=()):
    return align_sentences(TextPair(text1, text2), lambda *pair: float(pair in related_pairs))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(TEXTS | st.text(min_size=1).filter(find_word_spans), TEXTS)
def test_aligned_segments_fit_window_and_cover_every_character_once(text1, text2):
    segments = [
        part for whole in align(text1, text2)[0] for part in split_to_fit(whole, fits_window)
    ]
    for text, side in ((text1, "first"), (text2, "second")):
        spans = sorted(span for segment in segments for span in getattr(segment, side).spans)
        covered_text = "".join(text[start:end] for start, end in spans)
        assert "".join(covered_text.split()) == "".join(text.split())
    for segment in segments:
        is_trivial = segment.is_verbatim or not all(segment.texts)
        assert is_trivial or fits_window(*segment.texts)


def test_align_sentences_pairs_moved_sentences_without_shared_words_by_relatedness():
    pair = "Dogs are welcome.", "Bring your pet."
    segments, moves = align(
        f"The inn has ten rooms. Lunch is at noon. {pair[0]}",
        f"{pair[1]} The inn has ten rooms. Lunch is at noon.",
        related_pairs=[pair],
    )
    assert pair in [segment.texts for segment in segments]
    assert [(move.segment.texts, move.neighbor.first.text) for move in moves] == [
        (pair, "Lunch is at noon.")
    ]


def test_align_sentences_joins_distant_parts_of_one_sentence():
    segments, _ = align(
        "The old bridge closed in winter and reopened after repairs. Tolls doubled. Ferries ran.",
        "The old bridge closed in winter. Tolls doubled. Ferries ran. It reopened after repairs.",
    )
    assert segments[0].second.text == "The old bridge closed in winter. It reopened after repairs."


def test_align_sentences_leaves_inserted_sentence_without_counterpart():
    segments, _ = align("Tolls doubled. Ferries ran.", "Tolls doubled. Snow fell. Ferries ran.")
    assert ("", "Snow fell.") in [segment.texts for segment in segments]


def test_map_change_to_source_starts_deleted_sentence_after_previous_period():
    text = "Tolls doubled. Snow fell."
    segment = TextPair(text, "Tolls doubled.").create_segment([0, 1], [0])
    change = segment.map_change_to_source(Change("addition-deletion", ((13, 24),), ()))
    assert [text[slice(*span)] for span in change.spans1] == ["Snow fell."]


def test_summary_does_not_omit_sentence_that_it_copies(detector):
    copied = "The museum opens at noon on Sundays."
    source = f"{copied} The ticket costs 20 dollars. Children enter for free."
    summary = f"{copied} The museum ticket costs 20 dollars on Sundays."
    changes = detector.detect(source, summary, summary=True).changes
    omitted_spans = [
        span for change in changes if change.effect == "omits" for span in change.spans1
    ]
    assert min(omitted_spans)[0] > len(copied)
