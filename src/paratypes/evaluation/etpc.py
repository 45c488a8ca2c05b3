"""Metrics for ETPC rows, computed on ETPC's tokens and type ids."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from statistics import mean

from paratypes.core.errors import InputError
from paratypes.core.spans import spans_overlap
from paratypes.core.typology import TYPES, find_type
from paratypes.corpora.etpc import IDENTITY_ID, get_token_indices
from paratypes.detection.word_diff import detect_by_word_diff
from paratypes.evaluation.bootstrap import (
    DEFAULT_RESAMPLES,
    MetricCounts,
    MetricEstimate,
    MetricValue,
    bootstrap_metrics,
    compute_f1,
    compute_fraction,
    count_decision,
    sum_counts,
)
from paratypes.io import Row
from paratypes.results import Change, Detection

MIN_PAIRS_PER_TYPE = 10
"""A type with fewer gold pairs is excluded from `macro_f1`."""
TOP10_TYPE_IDS = (1, 3, 4, 6, 11, 18, 21, 25, 26, 28)
"""The types that Lübbers (2025) scores."""

type TokenPosition = tuple[str, int]
"""A side ("1" or "2") and a token index."""
type ChangeTokens = tuple[Change, set[TokenPosition]]
"""A predicted change and the tokens that it overlaps."""


def score_etpc(
    gold: Sequence[Row],
    predictions: Sequence[Detection | None],
    resamples: int = DEFAULT_RESAMPLES,
    seed: int = 0,
) -> dict[str, MetricEstimate]:
    """Compute the ETPC metrics with bootstrap confidence intervals.

    Args:
        gold: Rows in the format that `paratypes data etpc` writes.
        predictions: One detection per row. `None` is a failed prediction: its verdict and all its
            token types count as incorrect.
        resamples: The number of bootstrap resamples. With 0, each interval equals its value.
        seed: The random seed for resampling.

    Returns:
        Estimates by metric name, such as `type_accuracy` or `type_f1/synonym`. Metrics with a
        sample size of 0 are omitted.

    Raises:
        InputError: If a row lacks an ETPC field.
        ValueError: If `gold` and `predictions` differ in length.
    """
    try:
        pair_counts = [
            _count_pair(row, prediction) for row, prediction in zip(gold, predictions, strict=True)
        ]
    except KeyError as error:
        raise InputError(f"an ETPC row has no {error} field") from None
    totals = sum_counts(pair_counts)
    frequent_type_ids = [
        type_id
        for type_id in sorted({type_id for row in gold for type_id in row["types"]})
        if totals[f"type {type_id} gold"] >= MIN_PAIRS_PER_TYPE
    ]
    compute_metrics = partial(_compute_metrics, frequent_type_ids)
    return bootstrap_metrics(pair_counts, compute_metrics, resamples, seed)


def compute_pair_accuracies(row: Row, prediction: Detection) -> dict[str, float]:
    """Return one pair's binary, type and group accuracy in [0, 1], omitting undefined ones."""
    metrics = _compute_metrics([], _count_pair(row, prediction))
    names = ("binary_accuracy", "type_accuracy", "group_accuracy")
    return {name: metrics[name][0] for name in names if metrics[name][1]}


def run_word_diff_baseline(row: Row) -> Detection:
    """Run the word-diff baseline on ETPC's tokens."""
    return detect_by_word_diff(row["text1"], row["text2"], row["tokens1"], row["tokens2"])


def _compute_metrics(frequent_type_ids: list[int], totals: MetricCounts) -> dict[str, MetricValue]:
    type_f1s = [compute_f1(totals, f"type {type_id}") for type_id in frequent_type_ids]
    top10_f1 = mean(compute_f1(totals, f"mrpc type {type_id}") for type_id in TOP10_TYPE_IDS)
    return {
        "binary_accuracy": compute_fraction(totals["correct verdicts"], totals["pairs"]),
        "type_accuracy": compute_fraction(totals["by type"], totals["labelled mrpc pairs"]),
        "group_accuracy": compute_fraction(totals["by group"], totals["labelled mrpc pairs"]),
        "changed_accuracy": compute_fraction(totals["by changed"], totals["changed pairs"]),
        "macro_f1": (mean(type_f1s), totals["pairs"]) if type_f1s else (0.0, 0),
        "top10_macro_f1": (top10_f1, totals["mrpc pairs"]),
        "link_f1": (compute_f1(totals, "link"), totals["linked pairs"]),
        "breaking_f1": (compute_f1(totals, "breaking"), totals["linked pairs"]),
    } | {
        f"type_f1/{paraphrase_type.slug}": (
            compute_f1(totals, f"type {paraphrase_type.etpc_id}"),
            totals[f"type {paraphrase_type.etpc_id} gold"],
        )
        for paraphrase_type in TYPES
    }


def _count_pair(row: Row, prediction: Detection | None) -> MetricCounts:
    counts: MetricCounts = defaultdict(int, {"pairs": 1, "mrpc pairs": row["mrpc_paraphrase"]})
    counts["correct verdicts"] = (
        prediction is not None and prediction.paraphrase == row["paraphrase"]
    )
    changes = prediction.changes if prediction else ()
    change_tokens = [(change, _find_overlapping_tokens(row, change)) for change in changes]
    gold_ids = set(row["types"])
    predicted_ids = {change.etpc_id for change, tokens in change_tokens if tokens}
    for type_id in (gold_ids | predicted_ids) - {IDENTITY_ID}:
        decision = type_id in gold_ids, type_id in predicted_ids
        count_decision(counts, f"type {type_id}", *decision)
        if row["mrpc_paraphrase"]:
            count_decision(counts, f"mrpc type {type_id}", *decision)
    if row["labels1"]:
        _count_segments(counts, row, change_tokens, failed=prediction is None)
    if row["relations"]:
        _count_links(counts, row, change_tokens)
    return counts


def _find_overlapping_tokens(row: Row, change: Change) -> set[TokenPosition]:
    return {
        (side, index)
        for side, spans in (("1", change.spans1), ("2", change.spans2))
        for index, token_span in enumerate(row[f"tokens{side}"])
        if any(spans_overlap(token_span, span) for span in spans)
    }


def _count_segments(
    counts: MetricCounts, row: Row, change_tokens: list[ChangeTokens], failed: bool
) -> None:
    """Record the pair's mean segment accuracy by type, by group, and without identity segments."""
    by_type, by_group, by_changed = [], [], []
    for gold_id, predicted_ids in _split_segments(row, change_tokens):
        scored_ids = [] if failed else predicted_ids  # a failure does not predict identity
        groups = [find_type(type_id).group for type_id in scored_ids]
        by_type.append(scored_ids.count(gold_id) / len(predicted_ids))
        by_group.append(groups.count(find_type(gold_id).group) / len(predicted_ids))
        if gold_id != IDENTITY_ID:
            by_changed.append(by_type[-1])
    if by_type and row["mrpc_paraphrase"]:
        counts |= {"labelled mrpc pairs": 1, "by type": mean(by_type), "by group": mean(by_group)}
    if by_changed:
        counts |= {"changed pairs": 1, "by changed": mean(by_changed)}


def _split_segments(row: Row, change_tokens: list[ChangeTokens]) -> Iterator[tuple[int, list[int]]]:
    """Yield the gold id and the predicted ids of each run of tokens with one gold label.

    A token's predicted id is that of the narrowest change that overlaps it, or identity.
    """
    widest_first = sorted(change_tokens, key=lambda item: -len(item[1]))
    predicted_ids = {token: change.etpc_id for change, tokens in widest_first for token in tokens}
    for side in "12":
        labels = row[f"labels{side}"] or []
        for gold_id, indices in groupby(range(len(labels)), labels.__getitem__):
            if gold_id is not None:
                yield gold_id, [predicted_ids.get((side, index), IDENTITY_ID) for index in indices]


def _count_links(counts: MetricCounts, row: Row, change_tokens: list[ChangeTokens]) -> None:
    """Greedily match predicted changes to gold relations, one to one."""
    counts["linked pairs"] = 1
    unmatched = [relation for relation in row["relations"] if relation["type"] != IDENTITY_ID]
    for change, tokens in change_tokens:
        match = next(
            (relation for relation in unmatched if _matches_relation(relation, change, tokens)),
            None,
        )
        gold_alters_meaning = match is not None and not match["preserves_meaning"]
        count_decision(counts, "link", match is not None, True)
        count_decision(counts, "breaking", gold_alters_meaning, not change.preserves_meaning)
        if match is not None:
            unmatched.remove(match)
    for relation in unmatched:
        count_decision(counts, "link", True, False)
        count_decision(counts, "breaking", not relation["preserves_meaning"], False)


def _matches_relation(relation: Row, change: Change, tokens: set[TokenPosition]) -> bool:
    """Return whether the types are equal and the tokens have a Jaccard index of at least 0.5."""
    if relation["type"] != change.etpc_id:
        return False
    gold_tokens = {(side, index) for side in "12" for index in get_token_indices(relation, side)}
    return 2 * len(gold_tokens & tokens) >= len(gold_tokens | tokens)
