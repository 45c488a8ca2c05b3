"""Classify a text pair of any length: align it, run the network per segment, pool the results."""

from collections.abc import Iterable
from dataclasses import replace

from paratypes.detection.alignment import Move, align_sentences
from paratypes.detection.model import ADDS, OMITS
from paratypes.detection.numbering import NumberedText, separate_renumbering
from paratypes.detection.prediction import (
    PairPrediction,
    combine_predictions,
    compute_segment_verdicts,
    pool_scores,
)
from paratypes.detection.scoring import SegmentScorer
from paratypes.detection.segments import Segment, TextPair, split_to_fit
from paratypes.detection.similarity import extract_stems
from paratypes.text.tokenization import split_words

MAX_UNALIGNED_SENTENCES = 2
"""Texts with at most this many sentences each form one segment, if they fit the window."""
_MIN_CONTENT_STEM_LENGTH = 4


def predict_paraphrase(scorer: SegmentScorer, text1: str, text2: str) -> PairPrediction:
    """Return the changes between the texts, and the probability of a paraphrase."""
    if whole := TextPair(text1, text2).get_whole_segment(
        MAX_UNALIGNED_SENTENCES, scorer.fits_window
    ):
        segments, moves, renumberings = [whole], list[Move](), []
    else:
        texts = NumberedText(text1), NumberedText(text2)
        pair = TextPair(texts[0].content, texts[1].content)
        segments, moves = align_sentences(pair, scorer.score_relatedness)
        separated = separate_renumbering(texts, segments)
        segments = [segment for segment, _ in separated]
        renumberings = [change for _, changes in separated for change in changes]
    segments = merge_complementary_segments(scorer, split_changed_segments(scorer, segments))
    move_changes = list(map(scorer.score_move, moves))
    scores = [*map(scorer.score_paraphrase, segments), *(score for score, _ in move_changes)]
    score = pool_scores(scores)
    segment_verdicts = compute_segment_verdicts(scores, score)
    predictions = list(map(scorer.decode_segment, segments, segment_verdicts, strict=False))
    predictions += (
        PairPrediction(move_score, (replace(change, preserves_meaning=preserves_meaning),))
        for (move_score, change), preserves_meaning in zip(
            move_changes, segment_verdicts[len(segments) :], strict=True
        )
    )
    return combine_predictions(score, [*predictions, PairPrediction(1.0, tuple(renumberings))])


def split_changed_segments(scorer: SegmentScorer, segments: Iterable[Segment]) -> list[Segment]:
    """Split `segments` to fit the window, and drop the parts with the same words."""
    parts = (part for segment in segments for part in split_to_fit(segment, scorer.fits_window))
    return [part for part in parts if not part.is_verbatim]


def merge_complementary_segments(scorer: SegmentScorer, segments: list[Segment]) -> list[Segment]:
    """Merge neighbors if one adds what the other omits, as when a clause changes sentence."""
    merged = segments[:1]
    for segment in segments[1:]:
        union = merged[-1].merge_segment(segment)
        if (
            _are_complementary(scorer, merged[-1], segment)
            and scorer.fits_window(*union.texts)
            and scorer.score_paraphrase(union)
            > max(0.5, min(map(scorer.score_paraphrase, (merged[-1], segment))))
        ):
            merged[-1] = union
        else:
            merged.append(segment)
    return merged


def _are_complementary(scorer: SegmentScorer, *segments: Segment) -> bool:
    """Whether content that one segment omits shares a word with content that the other adds."""
    first, second = (_find_unmatched_stems(scorer, segment) for segment in segments)
    return bool(first[0] & second[1] or first[1] & second[0])


def _find_unmatched_stems(scorer: SegmentScorer, segment: Segment) -> list[set[str]]:
    """Return the content stems that only one text has, for each text with unmatched content."""
    is_unmatched = (
        scorer.infer(*segment.texts)[1].mismatch[[OMITS, ADDS]] > 0
        if all(segment.texts)
        else (True, True)
    )
    if not any(is_unmatched):
        return [set(), set()]
    stems = [extract_stems(split_words(text)) for text in segment.texts]
    return [
        {stem for stem in stems[side] - stems[1 - side] if len(stem) >= _MIN_CONTENT_STEM_LENGTH}
        if is_unmatched[side]
        else set()
        for side in (0, 1)
    ]
