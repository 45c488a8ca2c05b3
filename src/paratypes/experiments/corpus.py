"""ETPC statistics: the frequency of each type and group, and a stratified 70/30 split."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

from paratypes.core.typology import TYPES, find_type
from paratypes.experiments.common.bar_chart import plot_bar_chart
from paratypes.experiments.common.datasets import load_etpc_split
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.io import Row, write_rows

_MRPC_LABELS = {"MRPC paraphrases": True, "MRPC non-paraphrases": False}
_MRPC_PARAPHRASE_COUNT = 3900
_ADDITION_DELETION_ID = find_type("addition-deletion").etpc_id


@dataclass(frozen=True)
class Config:
    seed: int
    """The seed of the split."""


def run_experiment(config: Config, run: ExperimentRun) -> None:
    """Write the frequency tables, a bar chart and the rows of both splits."""
    train, held_out = (gold.etpc_rows for gold in load_etpc_split(run, "balanced", config.seed))
    all_rows = train + held_out
    subsets = {
        name: [row for row in all_rows if row["mrpc_paraphrase"] == label]
        for name, label in _MRPC_LABELS.items()
    }
    subsets |= {"all": all_rows, "split 70": train, "split 30": held_out}
    type_counts = {name: _count_types(rows) for name, rows in subsets.items()}

    def count_by_subset(slugs: Sequence[str]) -> dict[str, int]:
        return {name: sum(counts[slug] for slug in slugs) for name, counts in type_counts.items()}

    type_rows = []
    slugs_by_group: dict[str, list[str]] = {}
    for paraphrase_type in TYPES:
        group, slug = paraphrase_type.group, paraphrase_type.slug
        type_rows.append({"group": group, "type": slug} | count_by_subset([slug]))
        slugs_by_group.setdefault(group, []).append(slug)
    run.write_table("pairs", [{name: len(rows) for name, rows in subsets.items()}])
    run.write_table("types", type_rows)
    run.write_table(
        "groups",
        [{"group": group} | count_by_subset(slugs) for group, slugs in slugs_by_group.items()],
    )
    if paraphrases := subsets["MRPC paraphrases"]:
        run.write_table("export", _build_export_rows(paraphrases), decimals=0)
    bars = [
        {"type": row["type"], "subset": name, "count": row[name]}
        for row in type_rows
        for name in _MRPC_LABELS
    ]
    run.write_figure("types", plot_bar_chart(bars, ["type"], "subset", "count", "occurrences"))
    write_rows(run.output_directory / "split-70.jsonl", train)
    write_rows(run.output_directory / "split-30.jsonl", held_out)


def estimate_exported_counts(rows: Sequence[Row]) -> dict[str, float]:
    """Return the expected number of relations of each type that get a scope in `jpwahle/etpc`.

    Its loader omits empty scopes and zips both texts' scopes with the types, which drops a pair's
    last max(insertions, deletions) types. Rows do not say which of the two an `addition-deletion`
    is, so both are taken as equally likely.
    """
    counts = defaultdict[str, float](float)
    for row in rows:
        one_sided_count = row["types"].count(_ADDITION_DELETION_ID)
        for insertion_count in range(one_sided_count + 1):
            probability = comb(one_sided_count, insertion_count) / 2**one_sided_count
            dropped_count = max(insertion_count, one_sided_count - insertion_count)
            for type_id in row["types"][: len(row["types"]) - dropped_count]:
                counts[find_type(type_id).slug] += probability
    return counts


def _build_export_rows(paraphrases: Sequence[Row]) -> list[Row]:
    """Scale the counts to all of MRPC's paraphrases, for comparison with the paper's."""
    scale = _MRPC_PARAPHRASE_COUNT / len(paraphrases)
    exported_counts = estimate_exported_counts(paraphrases)
    return [
        {
            "type": slug,
            "in 3,900 paraphrases": scale * count,
            "with an exported scope": scale * exported_counts[slug],
        }
        for slug, count in _count_types(paraphrases).most_common()
    ]


def _count_types(rows: Sequence[Row]) -> Counter[str]:
    return Counter(find_type(type_id).slug for row in rows for type_id in row["types"])
