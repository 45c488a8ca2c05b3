"""Read the gold examples and saved predictions of a generator evaluation."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.corpora.generation_examples import GenerationExample, build_generation_example
from paratypes.corpora.labelled import read_labelled
from paratypes.evaluation.predictions import read_aligned_rows
from paratypes.io import Row
from paratypes.text.validation import validate_text

MAX_PREDICTION_CHARACTERS = 100_000
FAILED_PREDICTION = ""
"""The prediction for a request that raised an error. It scores 0 against the reference."""


def read_generation_examples(path: Path, limit: int | None = None) -> list[GenerationExample]:
    """Read one example per paraphrase with a typed change, up to `limit`."""
    all_examples = filter(None, map(build_generation_example, read_labelled(path)))
    examples = list(islice(all_examples, limit))
    if not examples:
        raise InputError(f"{path} contains no paraphrase with typed changes")
    return examples


def read_generation_predictions(
    path: Path, texts: Sequence[str], limit: int | None = None
) -> list[str | None]:
    """Read the first candidate for each of `texts` from the output of `generate --json`.

    A row without candidates yields `None`, and an error row yields `FAILED_PREDICTION`.
    """
    return read_aligned_rows(path, texts, "requests", _parse_first_candidate, limit)


def _parse_first_candidate(row: Row, text: str) -> str | None:
    if row.get("error"):
        return FAILED_PREDICTION
    if row.get("text", text) != text:
        raise InputError("text differs from the text of the request")
    match row.get("candidates"):
        case []:
            return None
        case [{"text": str(rewrite)}, *_]:
            validate_text(rewrite, "the first candidate", MAX_PREDICTION_CHARACTERS)
            return rewrite
    raise InputError(
        'candidates is not a list of {"text": ...}; expected the output of generate --json'
    )
