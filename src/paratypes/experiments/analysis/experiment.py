"""Correlations between types, and the embedding similarity of changed and unchanged words."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt
from scipy.stats import wilcoxon

from paratypes.core.errors import InputError
from paratypes.core.spans import spans_overlap
from paratypes.core.typology import TYPES, find_type
from paratypes.corpora.labelled import read_labelled
from paratypes.corpora.pairs import LabelledPair
from paratypes.evaluation.text_metrics import TextMetrics
from paratypes.experiments.analysis.correlation import compute_correlations
from paratypes.experiments.analysis.heatmaps import plot_correlations, plot_token_similarity
from paratypes.experiments.analysis.similarity import TokenEncoder, TokenSimilarity
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.io import Row, write_rows
from paratypes.profiling.deviation import compute_deviations
from paratypes.text.tokenization import split_words

type Postings = dict[str, list[int]]
"""For each type or group, the indices of the pairs in which it occurs."""

_DEVIATIONS = ("position_deviation", "lexical_deviation")
_MEASURE_SETS = {
    "deviations": _DEVIATIONS,
    "all": (*_DEVIATIONS, "bleu", "rouge1", "rouge2", "rougeL", "bertscore"),
}
_CHANGE_TYPES = [paraphrase_type for paraphrase_type in TYPES if paraphrase_type.slug != "identity"]
_GROUPS = list(dict.fromkeys(paraphrase_type.group for paraphrase_type in _CHANGE_TYPES))
_SHARED_WORD_CATEGORY = "changed, but the other text has the word"
_BATCH_SIZE = 500


@dataclass(frozen=True)
class Config:
    files: tuple[str, ...]
    encoder: str
    layer: PositiveInt
    """The encoder layer whose embeddings BERTScore compares."""
    example: tuple[str, str]
    """The pair shown in the token similarity heatmap."""
    min_pairs: PositiveInt
    """Types and groups that occur in fewer pairs are neither correlated nor tested."""
    ranges: Annotated[int, Field(ge=2)]
    """The number of histogram bins per measure."""
    shuffles: PositiveInt
    """The number of random permutations in the correlation baseline."""
    seed: NonNegativeInt
    pairs: PositiveInt | None = None
    """The size of the sample of paraphrases. By default, all are used."""


def run_experiment(config: Config, run: ExperimentRun) -> None:
    """Measure each paraphrase, and write the means, correlations and segment tests."""
    pairs = _sample_paraphrases(config, run)
    postings_by_level = _build_postings(pairs)
    frequent_postings = {
        level: {name: rows for name, rows in postings.items() if len(rows) >= config.min_pairs}
        for level, postings in postings_by_level.items()
    }
    if min(map(len, frequent_postings.values())) < 2:
        raise InputError(
            f"fewer than two types or groups occur in min_pairs={config.min_pairs} paraphrases"
        )
    encoder = TokenEncoder(config.encoder, config.layer)
    example_similarity = next(encoder.compare_pairs([config.example]))
    run.write_figure("similarity", plot_token_similarity(example_similarity))
    measure_batch = partial(_measure_pairs, encoder=encoder)
    records = run.run_batches("pairs", pairs, measure_batch, _BATCH_SIZE)
    run.write_table("measures", _average_measures(records, postings_by_level), decimals=3)
    _write_correlations(records, frequent_postings, config, run)
    run.write_table("segments", list(_run_segment_tests(records, config.min_pairs)), decimals=3)


def _sample_paraphrases(config: Config, run: ExperimentRun) -> list[LabelledPair]:
    all_pairs = (pair for name in config.files for pair in read_labelled(run.get_data_path(name)))
    pairs = [pair for pair in all_pairs if pair.paraphrase and pair.types]
    return random.Random(config.seed).sample(pairs, min(config.pairs or len(pairs), len(pairs)))


def _build_postings(pairs: Sequence[LabelledPair]) -> dict[str, Postings]:
    """Index the pairs by group and by type. A coarse label counts only for its group."""
    by_type: Postings = {paraphrase_type.slug: [] for paraphrase_type in _CHANGE_TYPES}
    by_group: Postings = {group: [] for group in _GROUPS}
    for index, pair in enumerate(pairs):
        labels = {label for label in pair.types or () if label != {"identity"}}
        for slug in {min(label) for label in labels if len(label) == 1}:
            by_type[slug].append(index)
        for group in {find_type(min(label)).group for label in labels}:
            by_group[group].append(index)
    return {"groups": by_group, "types": by_type}


def _measure_pairs(pairs: Sequence[LabelledPair], encoder: TokenEncoder) -> list[Row]:
    """Return each pair's measures, scaled from 0 to 1, and its similarity by word category."""
    text_metrics = TextMetrics()
    similarities = encoder.compare_pairs([(pair.text1, pair.text2) for pair in pairs])
    return [
        compute_deviations(pair.text1, pair.text2)
        | {name: value / 100 for name, value in text_metrics([(pair.text2, pair.text1)]).items()}
        | {"bertscore": similarity.f1, "segments": _average_by_category(pair, similarity)}
        for pair, similarity in zip(pairs, similarities, strict=True)
    ]


def _average_by_category(pair: LabelledPair, similarity: TokenSimilarity) -> dict[str, float]:
    """Average each token's highest similarity to the other text, by the category of its word."""
    cosines_by_category: dict[str, list[float]] = defaultdict(list)
    texts = pair.text1, pair.text2
    for side, labels in enumerate((pair.labels1, pair.labels2)):
        other_words = {word.lower() for word in split_words(texts[1 - side])}
        tokens = list(zip(similarity.spans[side], similarity.max_cosines[side], strict=True))
        for span, label in labels:
            if "identity" in label:
                categories = ["unchanged"]
            else:
                categories = ["changed", find_type(min(label)).group]
                if texts[side][slice(*span)].lower() in other_words:
                    categories.append(_SHARED_WORD_CATEGORY)
            cosines = [cosine for token_span, cosine in tokens if spans_overlap(token_span, span)]
            for category in categories:
                cosines_by_category[category] += cosines
    return {category: fmean(values) for category, values in cosines_by_category.items() if values}


def _average_measures(records: Sequence[Row], postings_by_level: dict[str, Postings]) -> list[Row]:
    subsets = {"all": list(range(len(records)))}
    subsets |= {f"{name} (group)": indices for name, indices in postings_by_level["groups"].items()}
    subsets |= postings_by_level["types"]
    return [
        {"paraphrases with": name, "pairs": len(indices)}
        | {measure: fmean(records[i][measure] for i in indices) for measure in _MEASURE_SETS["all"]}
        for name, indices in subsets.items()
        if indices
    ]


def _write_correlations(
    records: Sequence[Row],
    postings_by_level: dict[str, Postings],
    config: Config,
    run: ExperimentRun,
) -> None:
    summary_rows, coefficient_rows = [], []
    for level, postings in postings_by_level.items():
        for set_name, measures in _MEASURE_SETS.items():
            values = np.array([[record[name] for name in measures] for record in records])
            correlations = compute_correlations(
                values, postings, config.ranges, config.shuffles, config.seed
            )
            labels = [f"{name} ({len(indices):,})" for name, indices in postings.items()]
            title = f"Spearman correlation between {level} (pairs) over {', '.join(measures)}"
            run.write_figure(f"{level}-{set_name}", plot_correlations(correlations, labels, title))
            key = {"between": level, "measures": set_name}
            summary_rows.append(key | {"compared": len(postings)} | correlations.compute_summary())
            coefficient_rows += [
                key | {"first": first, "second": second} | correlations.get_coefficients(i, j)
                for (i, first), (j, second) in combinations(enumerate(postings), 2)
            ]
    run.write_table("correlations", summary_rows, decimals=3)
    write_rows(run.output_directory / "coefficients.csv", coefficient_rows)


def _run_segment_tests(records: Sequence[Row], min_pairs: int) -> Iterator[Row]:
    """Test whether each word category is less similar than the unchanged words of the same pair.

    The test is a one-sided Wilcoxon signed-rank test over the pairs that have both categories.
    """
    pair_means = [record["segments"] for record in records if "unchanged" in record["segments"]]
    for category in ("changed", _SHARED_WORD_CATEGORY, *_GROUPS):
        paired = [
            (means[category], means["unchanged"]) for means in pair_means if category in means
        ]
        if len(paired) >= min_pairs:
            changed, unchanged = np.transpose(paired)
            yield {
                "words": category,
                "pairs": len(paired),
                "similarity": float(changed.mean()),
                "unchanged": float(unchanged.mean()),
                "share lower": float((changed < unchanged).mean()),
                "p": float(wilcoxon(changed, unchanged, alternative="less").pvalue),
            }
