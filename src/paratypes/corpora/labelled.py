"""Read labelled pairs in any supported format: ETPC rows, detections, marked text or verdicts."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.core.typology import find_type
from paratypes.corpora.marked import read_marked_pairs
from paratypes.corpora.pairs import LabelledPair, WordLabel, build_exact_pair, validate_spans
from paratypes.io import Row, read_lines, read_rows, require_valid_row
from paratypes.results import Change

logger = logging.getLogger(__name__)

PAIR_COLUMNS = ("text1", "text2", "paraphrase")
_BOOLEAN_VALUES = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
# In MRPC paraphrases with these ids, ETPC uses type 6 for all same-polarity substitutions (5-7).
_COARSE_PAIR_IDS = range(930, 4061)
_SAME_POLARITY_TYPES = frozenset({"synonym", "contextual", "entity"})


def read_labelled(path: Path) -> Iterator[LabelledPair]:
    """Read labelled pairs lazily.

    Args:
        path: A file of marked text, a file of rows with `text1`, `text2` and `paraphrase`
            (including ETPC rows and `detect` output), or a directory of marked `.txt` files.

    Yields:
        The pairs in file order. A directory's files are read in name order.

    Raises:
        InputError: If `path` is unreadable, has an invalid row or contains no pairs.
    """
    pairs = _read_pairs(path)
    if (first_pair := next(pairs, None)) is None:
        raise InputError(f"{path} contains no labelled pairs")
    yield first_pair
    yield from pairs


def read_training_pairs(path: Path) -> Iterator[LabelledPair]:
    """Like `read_labelled`, but report and skip each row whose verdict contradicts its changes."""
    for row_number, pair in enumerate(read_labelled(path), 1):
        # ETPC's verdicts, which come with `types`, were annotated separately from its relations.
        if (
            pair.changes is None
            or pair.types is not None
            or pair.paraphrase == all(change.preserves_meaning for change in pair.changes)
        ):
            yield pair
        else:
            logger.warning(
                "%s, row %d is skipped: paraphrase is %s, but %s change has preserves_meaning "
                "false; correct changes, or empty it to train on the verdict alone",
                path,
                row_number,
                *(("true", "a") if pair.paraphrase else ("false", "no")),
            )


def parse_labelled_row(row: Row) -> LabelledPair:
    """Parse an ETPC row, a serialized detection, or a row with only texts and a verdict."""
    paraphrase = _BOOLEAN_VALUES.get(str(row["paraphrase"]).strip().lower())
    if paraphrase is None:
        raise InputError(f"paraphrase is {row['paraphrase']!r}; expected true or false")
    for column in ("text1", "text2"):
        if not (isinstance(row[column], str) and row[column].strip()):
            raise InputError(f"{column} is empty or not a string")
    text1, text2 = row["text1"], row["text2"]
    if "tokens1" in row:
        return LabelledPair(
            text1,
            text2,
            paraphrase,
            changes=_parse_etpc_changes(row) if row["relations"] else None,
            types=tuple(_resolve_etpc_types(row, etpc_id) for etpc_id in row["types"]),
            labels1=_parse_etpc_labels(row, "1"),
            labels2=_parse_etpc_labels(row, "2"),
        )
    serialized_changes = row.get("changes")
    if isinstance(serialized_changes, str) and serialized_changes.startswith("["):  # a CSV cell
        serialized_changes = json.loads(serialized_changes)
    if isinstance(serialized_changes, list):
        changes = tuple(map(Change.from_dict, serialized_changes))
        validate_spans(text1, text2, changes)
        return build_exact_pair(text1, text2, paraphrase, changes)
    return LabelledPair(text1, text2, paraphrase)


def _read_pairs(path: Path) -> Iterator[LabelledPair]:
    if path.is_dir():
        for file_path in sorted(path.glob("*.txt")):
            yield from read_marked_pairs(file_path)
    elif path.suffix == ".txt" and _is_marked_text(path):
        yield from read_marked_pairs(path)
    else:
        for row_number, row in enumerate(read_rows(path, PAIR_COLUMNS), 1):
            with require_valid_row(path, row_number, row) as valid_row:
                yield parse_labelled_row(valid_row)


def _is_marked_text(path: Path) -> bool:
    """Distinguish marked text from MRPC's `.txt` files, which have a tab-separated header."""
    return "\t" not in next(read_lines(path), "")


def _resolve_etpc_types(row: Row, etpc_id: int) -> frozenset[str]:
    """Return the types that `etpc_id` can denote in `row`: several if the label is coarse."""
    is_coarse = etpc_id == 6 and row["mrpc_paraphrase"] and row["id"] in _COARSE_PAIR_IDS
    return _SAME_POLARITY_TYPES if is_coarse else frozenset({find_type(etpc_id).slug})


def _parse_etpc_labels(row: Row, side: str) -> tuple[WordLabel, ...]:
    labelled_tokens = zip(row["tokens" + side], row["labels" + side] or (), strict=False)
    return tuple(
        ((start, end), _resolve_etpc_types(row, etpc_id))
        for (start, end), etpc_id in labelled_tokens
        if etpc_id is not None
    )


def _parse_etpc_changes(row: Row) -> tuple[Change, ...] | None:
    def get_spans(relation: Row, side: str) -> tuple[Span, ...]:
        # The scope of a punctuation relation is the whole clause; its keys are the changed tokens.
        field = "key" if find_type(relation["type"]).slug == "punctuation" else "scope"
        return tuple(tuple(row["tokens" + side][index]) for index in relation[field + side])

    if any(len(_resolve_etpc_types(row, relation["type"])) > 1 for relation in row["relations"]):
        return None  # a Change needs one exact type; the word labels remain usable
    return tuple(
        Change(
            paraphrase_type,
            get_spans(relation, "1"),
            get_spans(relation, "2"),
            preserves_meaning=relation["preserves_meaning"],
        )
        for relation in row["relations"]
        if (paraphrase_type := find_type(relation["type"]).slug) != "identity"
    )
