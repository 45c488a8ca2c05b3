"""Detection on columns of texts, for pandas and Hugging Face `datasets`."""

import json
import logging
from collections.abc import Collection
from typing import Any

from paratypes.core.concurrency import map_in_order
from paratypes.core.errors import InputError
from paratypes.detection.detector import Detector
from paratypes.views.verdicts import format_changed_words

logger = logging.getLogger(__name__)

_EFFECT_COLUMNS = ("alters", "adds", "omits")
_SUMMARY_COLUMNS = ("supported", "support_score")
# Strings are never null and `changes` is JSON, so that Arrow infers one schema for every batch.
_STRING_COLUMNS = ("changed_words", "changes", "warning", "error")


def compute_result_columns(
    detector: Detector, texts1: Collection[str], texts2: Collection[str], summary: bool
) -> dict[str, list[Any]]:
    """See `paratypes.detect_columns`."""
    if isinstance(texts1, str) or isinstance(texts2, str):
        raise InputError("texts1 and texts2 must be columns; with Dataset.map, set batched=True")
    if len(texts1) != len(texts2):
        raise InputError(f"texts1 has {len(texts1):,} items, but texts2 has {len(texts2):,}")

    def detect_row(pair: tuple[str, str]) -> dict[str, Any]:
        try:
            detection = detector.detect(*pair, summary=summary)
        except InputError as error:
            return {"error": str(error)}
        row = detection.to_dict()
        effects = {change.effect for change in detection.changes}
        row |= {effect: effect in effects for effect in _EFFECT_COLUMNS}
        row["changed_words"] = format_changed_words(detection)
        return row | {"changes": json.dumps(row["changes"])}

    names = "paraphrase", "score", *(_SUMMARY_COLUMNS if summary else ()), *_EFFECT_COLUMNS
    columns: dict[str, list[Any]] = {name: [] for name in (*names, *_STRING_COLUMNS)}
    for row in map_in_order(detect_row, zip(texts1, texts2, strict=True), detector.worker_count):
        for name, values in columns.items():
            values.append(row.get(name, "" if name in _STRING_COLUMNS else None))
    if errors := list(filter(None, columns["error"])):
        logger.warning("%d of %d rows failed; the first: %s", len(errors), len(texts1), errors[0])
    return columns
