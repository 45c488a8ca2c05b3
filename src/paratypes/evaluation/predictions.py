"""Read predictions that an earlier run or another system saved to a file."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.corpora.pairs import LabelledPair, validate_spans
from paratypes.io import Row, read_rows, require_valid_row
from paratypes.results import Detection


def read_predictions(path: Path, gold: Sequence[LabelledPair]) -> list[Detection | None]:
    """Read one detection per gold pair, in the same order. An error row yields `None`."""
    return read_aligned_rows(path, gold, "gold pairs", _parse_detection)


def read_aligned_rows[Gold, Prediction](
    path: Path,
    gold: Sequence[Gold],
    gold_name: str,
    parse_row: Callable[[Row, Gold], Prediction],
    limit: int | None = None,
) -> list[Prediction]:
    """Call `parse_row` on each of the first `limit` rows and the gold item at the same index."""
    rows = list(islice(read_rows(path, ()), limit))
    if len(rows) != len(gold):
        raise InputError(f"{path} has {len(rows):,} rows for {len(gold):,} {gold_name}")
    predictions = []
    for row_number, (row, gold_item) in enumerate(zip(rows, gold, strict=True), 1):
        with require_valid_row(path, row_number, row) as valid_row:
            predictions.append(parse_row(valid_row, gold_item))
    return predictions


def _parse_detection(row: Row, pair: LabelledPair) -> Detection | None:
    if row.get("error"):
        return None
    if not isinstance(row["paraphrase"], bool):
        raise InputError(
            f"paraphrase={row['paraphrase']!r} is not a boolean; "
            "expected the output of detect --json"
        )
    detection = Detection.from_dict({"text1": pair.text1, "text2": pair.text2} | row)
    if (detection.text1, detection.text2) != (pair.text1, pair.text2):
        raise InputError("text1 or text2 differs from the gold pair")
    for score in (detection.score, *(change.score for change in detection.changes)):
        if not 0 <= score <= 1:
            raise InputError(f"score={score} is not between 0 and 1")
    validate_spans(detection.text1, detection.text2, detection.changes)
    return detection
