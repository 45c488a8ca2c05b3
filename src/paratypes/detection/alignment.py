"""Align the sentences of two texts: by equality, lexical similarity or the model's score."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import starmap

import numpy as np
from rapidfuzz.distance import LCSseq

from paratypes.core.job_context import raise_if_cancelled, report_progress
from paratypes.detection.segments import Segment, TextPair
from paratypes.detection.similarity import SentenceIndex, extract_stems

MIN_ANCHOR_SIMILARITY = 0.4
"""Mutually nearest sentences with this lexical similarity are aligned without the model."""
SHORTLIST_SIZE = 4
"""The number of counterparts on which the model is run for any other sentence."""
MIN_PART_OVERLAP = 0.4
"""A sentence is split from or joined to one that contains this fraction of its words."""

type RelatednessFunction = Callable[[str, str], float]
"""Returns the probability that two texts are versions of the same statement."""
type Anchor = tuple[int, int]
type Group = tuple[list[int], list[int]]
"""The indices of corresponding sentences in each text."""


@dataclass(frozen=True)
class Move:
    """A segment that changed its position, and the nearest one whose relative order is reversed."""

    segment: Segment
    neighbor: Segment


def align_sentences(
    pair: TextPair, score_relatedness: RelatednessFunction
) -> tuple[list[Segment], list[Move]]:
    """Return segments that cover each sentence once, in the first text's order, and the moves."""
    if not all(pair.sentences):
        return [pair.create_segment(*(range(len(spans)) for spans in pair.sentences))], []
    aligner = _Aligner(pair, score_relatedness)
    anchors = aligner.find_verbatim_anchors()
    anchors += aligner.find_lexical_anchors(anchors)
    anchors = sorted(anchors + aligner.find_semantic_anchors(anchors))
    groups, unanchored_groups = aligner.group_sentences(anchors)
    segments = list(starmap(pair.create_segment, groups))
    moves = [Move(segments[index], segments[other]) for index, other in _find_moves(anchors)]
    segments += starmap(pair.create_segment, unanchored_groups)
    end_spans = ((len(pair.texts[0]), 0),)
    return sorted(segments, key=lambda segment: segment.first.spans or end_spans), moves


class _Aligner:
    def __init__(self, pair: TextPair, score_relatedness: RelatednessFunction) -> None:
        self._pair, self._sentences = pair, pair.sentences
        self._score_relatedness = score_relatedness
        self._indexes = [SentenceIndex(list(map(extract_stems, side))) for side in pair.words]

    def find_verbatim_anchors(self) -> list[Anchor]:
        """Pair the sentences with the same words, in order where a sentence is repeated."""
        ids: dict[tuple[str, ...], int] = {}
        ids1, ids2 = (
            [ids.setdefault(tuple(words), len(ids)) for words in side] for side in self._pair.words
        )
        index2_by_index1 = dict(_match_common_subsequence(ids1, ids2))
        unaligned = defaultdict[int, deque[int]](deque)
        for index2 in sorted(set(range(len(ids2))) - set(index2_by_index1.values())):
            unaligned[ids2[index2]].append(index2)
        for index1, sentence_id in enumerate(ids1):
            if index1 not in index2_by_index1 and unaligned[sentence_id]:
                index2_by_index1[index1] = unaligned[sentence_id].popleft()
        return list(index2_by_index1.items())

    def find_lexical_anchors(self, anchors: list[Anchor]) -> list[Anchor]:
        """Pair the remaining sentences that are mutually nearest and similar enough."""
        index2_by_index1, count2 = dict(anchors), len(self._sentences[1])
        best_scores, nearest_in_text1, nearest_in_text2 = np.zeros(count2), np.full(count2, -1), {}
        is_aligned, expected_index = np.isin(np.arange(count2), [*index2_by_index1.values()]), -1
        for index1, stems in enumerate(self._indexes[0].stem_sets):
            raise_if_cancelled()
            expected_index = index2_by_index1.get(index1, expected_index + 1)
            if index1 in index2_by_index1:
                continue
            scores = self._indexes[1].compute_similarities(stems)
            scores -= 0.01 * abs(np.arange(count2) - expected_index) / count2  # break ties
            scores[is_aligned] = -1
            nearest_in_text1[scores > best_scores] = index1
            best_scores = np.maximum(best_scores, scores)
            nearest_in_text2[index1] = int(scores.argmax())
        return [
            (index1, index2)
            for index1, index2 in nearest_in_text2.items()
            if nearest_in_text1[index2] == index1 and best_scores[index2] >= MIN_ANCHOR_SIMILARITY
        ]

    def find_semantic_anchors(self, anchors: list[Anchor]) -> list[Anchor]:
        """Pair the remaining sentences greedily by the model's relatedness."""
        index2_by_index1 = dict(anchors)
        is_unaligned = np.ones(len(self._sentences[1]), bool)
        is_unaligned[list(index2_by_index1.values())] = False
        scored, expected_index = [], 0
        stem_sets = self._indexes[0].stem_sets
        for index1, stems in report_progress(
            "Aligning sentences", enumerate(stem_sets), len(stem_sets)
        ):
            if index1 in index2_by_index1:
                expected_index = index2_by_index1[index1] + 1
                continue
            unaligned_indices = np.flatnonzero(is_unaligned)
            proximity = 0.15 / (1 + abs(unaligned_indices - expected_index))
            priorities = self._indexes[1].compute_similarities(stems)[unaligned_indices] + proximity
            for index2 in unaligned_indices[
                np.argsort(-priorities, kind="stable")[:SHORTLIST_SIZE]
            ].tolist():
                scored.append((self._score_group(([index1], [index2])), index1, index2))
                if scored[-1][0] > 0.95:  # skip inference for the remaining candidates
                    is_unaligned[index2], expected_index = False, index2 + 1
                    break
        new_anchors: dict[int, int] = {}
        used_indices = set()
        for score, index1, index2 in sorted(scored, reverse=True):
            if score > 0.5 and index1 not in new_anchors and index2 not in used_indices:
                new_anchors[index1] = index2
                used_indices.add(index2)
        return list(new_anchors.items())

    def group_sentences(self, anchors: list[Anchor]) -> tuple[list[Group], list[Group]]:
        """Return each anchor's group with its split or joined parts, and the other groups."""
        groups: list[Group] = [([index1], [index2]) for index1, index2 in anchors]
        # The rest are replaced, inserted or deleted sentences, keyed by the preceding anchor.
        gaps: dict[int | None, Group] = defaultdict(lambda: ([], []))
        anchor_maps = [{anchor[side]: i for i, anchor in enumerate(anchors)} for side in (0, 1)]
        for side, anchor_map in enumerate(anchor_maps):
            previous_anchor = None
            for index in range(len(self._sentences[side])):
                if index in anchor_map:
                    previous_anchor = anchor_map[index]
                    continue
                raise_if_cancelled()
                neighbors = [previous_anchor, anchor_map.get(index + 1)]
                if previous_anchor is None or index - 1 not in groups[previous_anchor][side]:
                    neighbors[0] = None
                anchor_index = self._find_containing_anchor(
                    side, index, anchors, anchor_maps[1 - side], neighbors
                )
                (gaps[previous_anchor] if anchor_index is None else groups[anchor_index])[
                    side
                ].append(index)
        return groups, list(gaps.values())

    def _find_containing_anchor(
        self,
        side: int,
        index: int,
        anchors: list[Anchor],
        other_anchor_map: dict[int, int],
        neighbors: list[int | None],
    ) -> int | None:
        """Return the anchor whose sentence in the other text includes this sentence's content."""
        stems, other_index = self._indexes[side].stem_sets[index], self._indexes[1 - side]
        overlaps = other_index.compute_overlaps(stems) / other_index.sum_weights(stems)

        def can_contain(anchor: int | None) -> bool:
            """Whether the other text's sentence has enough words that its counterpart lacks."""
            if anchor is None:
                return False
            own_stems = self._indexes[side].stem_sets[anchors[anchor][side]]
            surplus = other_index.stem_sets[anchors[anchor][1 - side]] - own_stems
            return len(surplus) > MIN_PART_OVERLAP * len(stems - own_stems)

        adjacent = [anchor for anchor in neighbors if anchor is not None and can_contain(anchor)]
        adjacent.sort(key=lambda anchor: -overlaps[anchors[anchor][1 - side]])
        for anchor in adjacent:
            aligned_index = anchors[anchor][1 - side]
            group = ([aligned_index], [index]) if side else ([index], [aligned_index])
            if overlaps[aligned_index] >= MIN_PART_OVERLAP or self._score_group(group) > 0.5:
                return anchor
        best_index = int(overlaps.argmax())
        is_distant_part = overlaps[best_index] >= 1.5 * MIN_PART_OVERLAP
        distant_anchor = other_anchor_map.get(best_index)
        return distant_anchor if is_distant_part and can_contain(distant_anchor) else None

    def _score_group(self, group: Group) -> float:
        return self._score_relatedness(*self._pair.create_segment(*group).texts)


def _find_moves(anchors: list[Anchor]) -> list[tuple[int, int]]:
    """Return each anchor outside a longest increasing subsequence, with one that it crosses."""
    positions = [index2 for _, index2 in anchors]
    unmoved = np.array([i for i, _ in _match_common_subsequence(positions, sorted(positions))], int)
    unmoved_positions = np.array(positions, int)[unmoved]
    moves = []
    for index in sorted(set(range(len(anchors))) - set(unmoved.tolist())):
        crossed = unmoved[(unmoved < index) != (unmoved_positions < positions[index])]
        moves.append((index, int(crossed[abs(crossed - index).argmin()])))
    return moves


def _match_common_subsequence(first: list[int], second: list[int]) -> list[tuple[int, int]]:
    """Return the index pairs of a longest common subsequence."""
    blocks = LCSseq.opcodes(first, second).as_matching_blocks()
    return [(block.a + i, block.b + i) for block in blocks for i in range(block.size)]
