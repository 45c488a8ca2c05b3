"""Read APTY (Meier et al. 2024): ChatGPT's rewrites for typed requests, with human verdicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from paratypes.core.typology import find_type
from paratypes.io import read_rows, require_valid_row

_VERDICT_COLUMNS = ("paraphrase", "applied-correctly")
_COLUMNS = ("apt", "kind", "original", "paraphrase_fixed", "golden_example", *_VERDICT_COLUMNS)
_ETPC_NAMES = {  # APTY omits the slash
    "AdditionDeletion": "Addition/Deletion",
    "Syntheticanalytic substitution": "Synthetic/analytic substitution",
}


@dataclass(frozen=True)
class AptyExample:
    paraphrase_type: str
    text: str
    rewrite: str
    prompt_id: str
    """APTY's number for the prompting technique."""
    is_correct: bool
    """The annotator judged that the meaning is preserved and the type is applied."""


def read_apty(path: Path) -> Iterator[AptyExample]:
    """Read `apty_base.csv`, without the gold examples that APTY used to test its annotators."""
    for row_number, record in enumerate(read_rows(path, _COLUMNS), 1):
        with require_valid_row(path, row_number, record) as row:
            if row["golden_example"].lower() != "true":
                yield AptyExample(
                    find_type(_ETPC_NAMES.get(row["apt"]) or row["apt"]).slug,
                    row["original"].strip(),
                    row["paraphrase_fixed"].strip(),
                    prompt_id=row["kind"],
                    is_correct=all(row[name].lower() == "true" for name in _VERDICT_COLUMNS),
                )
