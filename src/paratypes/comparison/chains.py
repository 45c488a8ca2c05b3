"""Link selection. Reuse tends to be contiguous, so adjacent links are scored as a chain."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product

from paratypes.comparison.index import CONFIRMED_WORD_BONUS, MAX_SENTENCES, Link, LinkScorer
from paratypes.core.job_context import raise_if_cancelled

# Penalties have the same unit as `Link.score`.
START_PENALTY = 3.0
"""The cost of starting a chain, and therefore the minimum total score of its links."""
JUMP_PENALTY = 1.0
"""The cost of continuing a chain at a distant source sentence."""
SKIP_PENALTY = 0.5
"""The cost per unlinked suspect sentence within a chain."""
MAX_GAP = 3
"""The maximum distance, in sentences, between neighboring links."""


@dataclass(frozen=True, eq=False)
class _Path:
    """The highest-scoring sequence of links that ends in `link`."""

    score: float
    link: Link
    previous: _Path | None = field(repr=False)


def select_links(shortlists: Sequence[Sequence[Link]], scorer: LinkScorer) -> list[Link]:
    """Select at most one link per suspect sentence.

    A first pass assigns each source term occurrence to its highest-scoring link. A second pass
    repeats the selection with that occurrence removed from the scores of other sentences' links.
    """
    term_owners: dict[tuple[int, str], int] = {}
    for link in sorted(_find_best_path(shortlists, scorer), key=lambda link: -link.score):
        for occurrence in product(link.source_indexes, link.shared_terms):
            term_owners.setdefault(occurrence, link.suspect_index)

    def discount_link(link: Link) -> Link:
        claimed_terms = {
            term
            for source_index, term in product(link.source_indexes, link.shared_terms)
            if term_owners.get((source_index, term), link.suspect_index) != link.suspect_index
        }
        if not claimed_terms:
            return link
        score = link.score - scorer.sum_weights(claimed_terms)
        return replace(link, shared_terms=link.shared_terms - claimed_terms, score=score)

    return _find_best_path((map(discount_link, links) for links in shortlists), scorer)


def _find_best_path(shortlists: Iterable[Iterable[Link]], scorer: LinkScorer) -> list[Link]:
    """Return the links that maximize the total score minus penalties, by dynamic programming."""
    # Cap the penalty so that a very short suspect can still match if it is confirmed in full.
    word_count = sum(len(sentence.normalized.words) for sentence in scorer.suspect_sentences)
    start_penalty = min(START_PENALTY, CONFIRMED_WORD_BONUS * (word_count - 1))
    best_path: _Path | None = None
    recent_paths = deque[list[_Path]](maxlen=MAX_GAP)
    for links in shortlists:
        raise_if_cancelled()
        best_score, paths = best_path.score if best_path else 0.0, []
        for link in links:
            score, previous = best_score + link.score - start_penalty, best_path
            for path in chain(*recent_paths):
                if path.score + link.score > score:  # the gain is at most the link's score
                    chain_score = path.score + _compute_gain(path.link, link, scorer)
                    if chain_score > score:
                        score, previous = chain_score, path
            paths.append(_Path(score, link, previous))
        recent_paths.append(paths)
        better_paths = (path for path in paths if path.score > best_score)
        best_path = max(better_paths, key=lambda path: path.score, default=best_path)
    selected_links = []
    while best_path:
        selected_links.append(best_path.link)
        best_path = best_path.previous
    return selected_links[::-1]


def _compute_gain(previous: Link, link: Link, scorer: LinkScorer) -> float:
    """Return the score that `link` adds to a chain that ends in `previous`."""
    is_near = previous.source_first - MAX_GAP < link.source_first <= previous.source_last + MAX_GAP
    is_near = is_near and scorer.index.is_same_document(previous.source_last, link.source_first)
    gain = link.score - (0 if is_near else JUMP_PENALTY)
    # A link without a positive gain must share a term and directly follow `previous` in the source.
    if gain <= 0 and not (link.shared_terms and link.source_first == previous.source_last + 1):
        return -math.inf
    return gain - SKIP_PENALTY * (link.suspect_index - previous.suspect_index - 1)


def group_links(links: Iterable[Link], scorer: LinkScorer) -> Iterator[list[Link]]:
    """Yield one group per match. A group has several links if a source sentence was split."""
    group: list[Link] = []
    for link in links:
        if group and not _is_split_sentence([*group, link], scorer):
            yield group
            group = []
        group.append(link)
    if group:
        yield group


def _is_split_sentence(group: list[Link], scorer: LinkScorer) -> bool:
    *_, previous, current = group
    source_sentence_count = (
        max(link.source_last for link in group) - min(link.source_first for link in group) + 1
    )
    return (
        current.suspect_index == previous.suspect_index + 1
        and current.overlaps_source(previous)
        and max(len(group), source_sentence_count) <= MAX_SENTENCES
        and not any(
            scorer.suspect_sentences[link.suspect_index].normalized.words
            == scorer.source_sentences[link.source_first].normalized.words
            for link in group
        )
    )
