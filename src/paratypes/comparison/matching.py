"""The matching pipeline. It calls the detector at most twice per suspect sentence."""

from collections.abc import Iterator

from paratypes.comparison.chains import group_links, select_links
from paratypes.comparison.index import Link, LinkScorer
from paratypes.comparison.match_builder import MatchBuilder
from paratypes.core.concurrency import map_in_order
from paratypes.core.job_context import report_progress
from paratypes.detection.detector import Detector
from paratypes.results import Match

CONFIDENCE_THRESHOLD = 0.8
"""The probability at which the detector confirms a link. Sentences on one topic score near 0.5."""


def find_matches(scorer: LinkScorer, detector: Detector) -> list[Match]:
    """Return the passages of the suspect that reuse the indexed sources, in document order."""
    builder = MatchBuilder(scorer, detector)
    sentence_count = len(scorer.suspect_sentences)
    shortlists = list(
        report_progress("Searching the sources", scorer.generate_shortlists(), sentence_count)
    )
    selected_links = select_links(shortlists, scorer)
    fallback_links = list(_find_fallback_links(shortlists, selected_links, scorer))
    scores = map_in_order(builder.compute_score, fallback_links)
    scores = report_progress("Checking similar sentences", scores, len(fallback_links))
    confirmed_links = [
        scorer.create_link(
            link.suspect_index, link.source_first, link.source_last, is_confirmed=True
        )
        for link, score in zip(fallback_links, scores, strict=True)
        if score > CONFIDENCE_THRESHOLD
    ]
    for link in confirmed_links:
        shortlists[link.suspect_index].append(link)
    if confirmed_links:
        selected_links = select_links(shortlists, scorer)
    groups = list(group_links(selected_links, scorer))
    matches = map_in_order(builder.build_match, groups)
    return list(report_progress("Labelling matches", matches, len(groups)))


def _find_fallback_links(
    shortlists: list[list[Link]], selected_links: list[Link], scorer: LinkScorer
) -> Iterator[Link]:
    """Yield at most one link per unlinked suspect sentence, for the detector to confirm.

    This is its best link if that has a positive score, or else a link to the unused source
    sentence that is adjacent to the link of a neighboring suspect sentence.
    """
    links_by_suspect_index = {link.suspect_index: link for link in selected_links}
    used_source_indexes = {
        source_index for link in selected_links for source_index in link.source_indexes
    }
    for suspect_index, shortlist in enumerate(shortlists):
        if (
            suspect_index in links_by_suspect_index
            or scorer.suspect_sentences[suspect_index].is_excluded
        ):
            continue
        adjacent_indexes = []
        if previous_link := links_by_suspect_index.get(suspect_index - 1):
            adjacent_indexes.append((previous_link.source_last, previous_link.source_last + 1))
        if next_link := links_by_suspect_index.get(suspect_index + 1):
            adjacent_indexes.append((next_link.source_first, next_link.source_first - 1))
        candidates = [link for link in shortlist[:1] if link.score > 0] + [
            scorer.create_link(suspect_index, source_index, source_index)
            for anchor_index, source_index in adjacent_indexes
            if scorer.index.is_contiguous(anchor_index, source_index)
            and source_index not in used_source_indexes
        ]
        yield from candidates[:1]
