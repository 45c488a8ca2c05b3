"""Read QQP, PAWS and TURL in their published formats: pairs with a binary label and no types.

Each reader yields rows with `text1`, `text2` and `paraphrase`, and an `InputError` instead of each
invalid row.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.corpora.labelled import PAIR_COLUMNS
from paratypes.io import Row, open_source, read_rows

_VOTES = re.compile(r"\(([0-6]), ?6\)")
_TREEBANK_QUOTE = re.compile(r"``\s*|\s*''")
_TOKENIZER_SPACE = re.compile(r"(?<=[(\[]) | (?=(?:[,.;:!?%)\]]|'s|n't)(?!\w))")
_SPACED_QUOTATION = re.compile(r"""(?<!\S)(["']) (.+?) \1(?!\w)""")
_SPACED_ENTITY = re.compile(r"& ?(amp|lt|gt|quot|nbsp)\b(?: ?;)?")


def read_qqp(path: Path) -> Iterator[Row | InputError]:
    """Read Quora's `quora_duplicate_questions.tsv`, or a train or dev file from GLUE or Kaggle."""
    for row_number, row in enumerate(read_rows(path, PAIR_COLUMNS), 1):
        if isinstance(row, InputError):
            yield row
        elif (label := str(row["paraphrase"]).strip()) not in ("0", "1"):
            yield InputError(f"row {row_number} has the label {label!r}; expected 0 or 1")
        else:
            metadata = {"id": row["id"]} if "id" in row else {}
            texts = row["text1"], row["text2"]
            yield _build_row(f"row {row_number}", metadata, *texts, label == "1")


def read_paws(path: Path) -> Iterator[Row | InputError]:
    """Read a labelled PAWS-Wiki file and detokenize its texts."""
    for row in read_qqp(path):  # the formats differ only in column names
        if isinstance(row, InputError):
            yield row
        else:
            yield row | {column: _detokenize_text(row[column]) for column in ("text1", "text2")}


def read_turl(path: Path) -> Iterator[Row | InputError]:
    """Read the Twitter URL corpus and detokenize its texts.

    A paraphrase has at least 4 of 6 votes; ties are skipped.
    """
    with open_source(path) as source:
        for line_number, line in enumerate(source.iter_lines(), 1):
            location = f"line {line_number}"
            cells = line.split("\t")
            votes = _VOTES.fullmatch(cells[2].strip()) if len(cells) > 2 else None
            if line_error := source.get_row_error(line):
                yield InputError(f"{location} {line_error}")
            elif votes and votes[1] != "3":
                text1, text2 = map(_detokenize_tweet, cells[:2])
                yield _build_row(location, {}, text1, text2, int(votes[1]) > 3)
            elif not votes and line.strip():
                yield InputError(f"{location} is not two sentences and a vote count such as (4,6)")


def _build_row(
    location: str, metadata: Row, text1: object, text2: object, paraphrase: bool
) -> Row | InputError:
    if not all(isinstance(text, str) and text.strip() for text in (text1, text2)):
        return InputError(f"{location} has an empty text")
    return metadata | {"text1": text1, "text2": text2, "paraphrase": paraphrase}


def _detokenize_tweet(text: str) -> str:
    """Also restore entities such as `& amp ;`, and attach straight quotes to their text."""
    text = _SPACED_ENTITY.sub(lambda match: html.unescape(f"&{match[1]};"), text)
    return _detokenize_text(_SPACED_QUOTATION.sub(r"\1\2\1", " ".join(text.split())))


def _detokenize_text(text: str) -> str:
    return _TOKENIZER_SPACE.sub("", _TREEBANK_QUOTE.sub('"', text))
