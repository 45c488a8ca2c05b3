"""Align two versions, and classify each passage that differs by the effects of its changes."""

from collections.abc import Collection
from dataclasses import replace

from rapidfuzz.distance import Indel

from paratypes.core.errors import InputError
from paratypes.core.job_context import raise_if_cancelled, report_progress
from paratypes.core.spans import Span
from paratypes.detection.alignment import align_sentences
from paratypes.detection.detector import MAX_CHARACTERS
from paratypes.detection.numbering import NumberedText, separate_renumbering
from paratypes.detection.pipeline import split_changed_segments
from paratypes.detection.scoring import SegmentScorer
from paratypes.detection.segments import Segment, TextPair
from paratypes.results import Change, Edit, EditKind, Effect

MAX_SENTENCES = 40_000
"""The limit for each version. Aligning needs one bit for each pair of sentences."""
MIN_SHARED_WORD_FRACTION = 0.5
"""Passages with this fraction of their words in common are versions of each other."""

type Spans = tuple[Span, ...]
type NumberedPair = tuple[NumberedText, NumberedText]


def find_edits(scorer: SegmentScorer, texts: NumberedPair) -> tuple[list[Edit], float]:
    """Return the edits in the new text's order, and the lowest paraphrase score among them.

    Unlike in `detect`, scores are not pooled, so an edit's kind does not depend on other edits.
    """
    pair = TextPair(texts[0].content, texts[1].content)
    _validate_sentences(pair)
    aligned, moves = align_sentences(pair, scorer.score_relatedness)
    moved_spans = {move.segment.spans for move in moves}
    segments = [
        part
        for segment in report_progress("Pairing passages", aligned, len(aligned))
        for part in _split_unrelated(scorer, segment, segment.spans in moved_spans)
    ]
    separated = separate_renumbering(texts, segments)
    changed_parts = [split_changed_segments(scorer, [content]) for content, _ in separated]
    scorer.infer_in_parallel(part for parts in changed_parts for part in parts)

    edits: list[Edit] = []
    score, former_offset = 1.0, 0
    for segment, (_, renumberings), parts in zip(segments, separated, changed_parts, strict=True):
        raise_if_cancelled()
        spans1, spans2 = map(NumberedText.include_labels, texts, segment.spans, strict=True)
        is_moved = segment.spans in moved_spans
        if spans1 and spans2 and not is_moved:
            former_offset = spans2[0][1]
        if not (parts or is_moved or renumberings):
            continue
        predictions = list(map(scorer.decode_segment, parts))
        score = min([score, *(prediction.score for prediction in predictions)])
        changes = [change for prediction in predictions for change in prediction.changes]
        edit = Edit(
            _classify_edit({change.effect for change in changes}, is_moved),
            spans1,
            spans2,
            (*changes, *renumberings),
            is_moved,
            former_offset if is_moved or not spans2 else None,
        )
        edits.append(edit)
    edits.sort(key=lambda edit: edit.spans2[0] if edit.spans2 else (edit.former_offset, 0))
    return list(map(_add_order_change, _merge_adjacent_edits(texts, edits))), score


def _validate_sentences(pair: TextPair) -> None:
    for name, spans in zip(("old", "new"), pair.sentences, strict=True):
        if len(spans) > MAX_SENTENCES:
            raise InputError(
                f"the {name} version has {len(spans):,} sentences; the limit is {MAX_SENTENCES:,}"
            )
        if (length := max((end - start for start, end in spans), default=0)) > MAX_CHARACTERS:
            raise InputError(
                f"the {name} version has a sentence of {length:,} characters; "
                f"the limit is {MAX_CHARACTERS:,}"
            )


def _split_unrelated(scorer: SegmentScorer, segment: Segment, is_moved: bool) -> list[Segment]:
    """Return `segment`, or a deletion and an insertion if it has no evidence of a common origin."""
    text1, text2 = segment.texts
    if not text1 or not text2 or segment.is_verbatim:
        return [segment]
    if max(len(text1), len(text2)) > MAX_CHARACTERS:  # many sentences, none of them aligned
        is_revision = False
    elif Indel.normalized_similarity(text1.split(), text2.split()) >= MIN_SHARED_WORD_FRACTION:
        is_revision = True
    elif is_moved:  # neither the words nor the position match, so the meaning must
        is_revision = scorer.fits_window(text1, text2) and scorer.score_paraphrase(segment) >= 0.5
    else:
        is_revision = scorer.score_relatedness(text1, text2) > 0.5
    deletion = replace(segment, second=replace(segment.second, spans=()))
    insertion = replace(segment, first=replace(segment.first, spans=()))
    return [segment] if is_revision else [deletion, insertion]


def _classify_edit(effects: Collection[Effect], is_moved: bool) -> EditKind:
    if "alters" in effects or ("adds" in effects and "omits" in effects):
        return "altered"
    if "adds" in effects:
        return "added"
    if "omits" in effects:
        return "deleted"
    if effects:
        return "reworded"
    return "moved" if is_moved else "renumbered"


def _merge_adjacent_edits(texts: NumberedPair, edits: list[Edit]) -> list[Edit]:
    """Merge consecutive sentences that are all moved, all removed or all new."""
    merged = edits[:1]
    for edit in edits[1:]:
        previous = merged[-1]
        is_whole = edit.kind == "moved" or not (edit.spans1 and edit.spans2)
        if is_whole and edit.kind == previous.kind:
            spans1 = _join_spans(texts[0].text, previous.spans1, edit.spans1)
            spans2 = _join_spans(texts[1].text, previous.spans2, edit.spans2)
            if spans1 is not None and spans2 is not None:
                changes = previous.changes + edit.changes
                merged[-1] = replace(previous, spans1=spans1, spans2=spans2, changes=changes)
                continue
        merged.append(edit)
    return merged


def _join_spans(text: str, first: Spans, second: Spans) -> Spans | None:
    """Return the union if both are empty or only whitespace separates them, else `None`."""
    if not first or not second:
        return None if first or second else ()
    end, start = first[-1][1], second[0][0]
    if start < end or text[end:start].strip():
        return None
    return *first[:-1], (first[-1][0], second[0][1]), *second[1:]


def _add_order_change(edit: Edit) -> Edit:
    order_change = Change("order", edit.spans1, edit.spans2)
    return replace(edit, changes=(order_change, *edit.changes)) if edit.moved else edit
