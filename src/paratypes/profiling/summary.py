"""Build a profile in two stages: measure each pair, then aggregate the measurements."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from paratypes.core.concurrency import map_in_order
from paratypes.core.errors import InputError
from paratypes.core.proportions import estimate_rate
from paratypes.core.typology import TYPES
from paratypes.corpora.labelled import read_labelled
from paratypes.detection.detector import Detector
from paratypes.io import Row, RowError, read_rows
from paratypes.io.aligned_lines import read_aligned_rows
from paratypes.profiling.blank_lines import detect_aligned_pair
from paratypes.profiling.measurement import (
    PairMeasurement,
    measure_detection,
    measure_labelled_pair,
)
from paratypes.results import Detection, Profile
from paratypes.results.profile import FAILED_ROW_FLAG, RATE_FLAGS, RowFlags

logger = logging.getLogger(__name__)

type Pairs = str | Path | Iterable[tuple[str, str]]
"""The path of a file with the columns `text1` and `text2`, or an iterable of text pairs."""
type MeasuredRow = tuple[Row, PairMeasurement | InputError]
"""An input row, with its measurement or its error."""

_LABEL_COLUMNS = frozenset({"paraphrase", "changes", "types"})


def profile_pairs(
    pairs: Pairs,
    name: str | None,
    detector: Detector,
    reference: str | Path | None = None,
    summary: bool = False,
) -> Profile:
    """Measure `pairs` on a thread pool and aggregate the results. See `paratypes.profile`."""
    name = name or (str(pairs) if isinstance(pairs, str | Path) else "pairs")
    rows = _read_pair_rows(pairs, reference)
    detect = partial(detector.detect, summary=summary)
    if reference:
        detect = partial(detect_aligned_pair, detect, summary=summary)
    measured_rows = map_in_order(partial(_measure_row, detect), rows)
    return summarize_measurements(measured_rows, name, summary)


def profile_labels(path: Path, name: str | None) -> Profile:
    """Aggregate the labels of the file or directory at `path`, without a detector."""
    measured_rows = (
        ({"text1": pair.text1}, measure_labelled_pair(pair)) for pair in read_labelled(path)
    )
    return replace(summarize_measurements(measured_rows, name or str(path)), source="labels")


def summarize_measurements(
    measured_rows: Iterable[MeasuredRow], name: str, summary: bool = False
) -> Profile:
    """Aggregate `measured_rows`. Only one byte per row is retained, for paired comparisons.

    Raises:
        InputError: There are no rows, or every row failed.
    """
    pair_count = paraphrase_count = non_english_count = 0
    position_deviation_sum = lexical_deviation_sum = 0.0
    type_counts = Counter[str]()
    first_error = None
    flags, input_hash = bytearray(), hashlib.sha256()
    has_labels, has_effects = False, True
    for row_number, (row, measurement) in enumerate(measured_rows, 1):
        input_hash.update(ascii(row.get("text1")).encode())
        if not has_labels and (has_labels := not _LABEL_COLUMNS.isdisjoint(row)):
            logger.warning(
                "%s: its labels are not used; --labels (labels=True) counts labelled changes "
                "instead of detecting them",
                name,
            )
        if isinstance(measurement, InputError):
            flags.append(FAILED_ROW_FLAG)
            first_error = first_error or f"row {row_number}: {measurement}"
            continue
        pair_count += 1
        paraphrase_count += measurement.is_paraphrase
        non_english_count += measurement.is_non_english
        position_deviation_sum += measurement.position_deviation
        lexical_deviation_sum += measurement.lexical_deviation
        type_counts.update(measurement.change_types)
        has_effects &= measurement.effects is not None
        flags.append(sum(RATE_FLAGS.get(effect, 0) for effect in set(measurement.effects or ())))
    if not pair_count:
        cause = f"every row failed; {first_error}" if first_error else "there are no rows"
        raise InputError(f"{name}: {cause}")
    slugs = (paraphrase_type.slug for paraphrase_type in TYPES)
    return Profile(
        name,
        pairs=pair_count,
        paraphrases=paraphrase_count,
        position_deviation=round(position_deviation_sum / pair_count, 4),
        lexical_deviation=round(lexical_deviation_sum / pair_count, 4),
        types={slug: type_counts[slug] for slug in slugs if slug != "identity"},
        not_english=non_english_count,
        failed=len(flags) - pair_count,
        first_error=first_error,
        rates={
            effect: estimate_rate(sum(bool(value & flag) for value in flags), pair_count)
            for effect, flag in RATE_FLAGS.items()
            if has_effects and (summary or effect != "unsupported")
        },
        row_flags=RowFlags(input_hash.digest(), bytes(flags)),
    )


def _measure_row(detect: Callable[[str, str], Detection], row: Row | RowError) -> MeasuredRow:
    if isinstance(row, RowError):
        return row.row, row
    try:
        return row, measure_detection(detect(row["text1"], row["text2"]))
    except InputError as error:
        return row, error


def _read_pair_rows(pairs: Pairs, reference: str | Path | None) -> Iterator[Row | RowError]:
    if not isinstance(pairs, str | Path):
        if reference:
            raise InputError("with reference, pairs must be the path of a line-aligned file")
        return map(_convert_pair_to_row, pairs)
    if reference:
        return read_aligned_rows(Path(reference), Path(pairs))
    return read_rows(pairs, ("text1", "text2"), optional_columns=("paraphrase",))


def _convert_pair_to_row(pair: object) -> Row | RowError:
    match pair:
        case [text1, text2]:
            return {"text1": text1, "text2": text2}
    return RowError(
        f"the item of type {type(pair).__name__} is not a pair of texts; "
        "for a table, pass zip(column1, column2)"
    )
