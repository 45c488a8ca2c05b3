"""Convert the published ETPC (Kovatchev, Martí and Salamó 2018) to rows with character spans."""

import re
from collections import defaultdict
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen
from xml.etree import ElementTree

from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.core.typology import find_type
from paratypes.io import Row
from paratypes.text.tokenization import find_word_spans

PUBLISHED_URL = "https://raw.githubusercontent.com/venelink/ETPC/master/Corpus"
PAIRS_FILE = "text_pairs.xml"
RELATION_FILES = ("textual_paraphrases.xml", "textual_np_pos.xml", "textual_np_neg.xml")
LAST_TRAIN_ID = 4076
IDENTITY_ID = find_type("identity").etpc_id
_PUNCTUATION_ID = find_type("punctuation").etpc_id
_QUOTE_FORMS = ('"', "``", "''")  # Penn Treebank tokenization replaces " with `` or ''
_INVALID_APOSTROPHE = re.compile(rb"\x12|&#18;|&#x12;")  # occurs in MRPC; XML forbids U+0012

type XmlRecord = dict[str, str]


@dataclass(frozen=True)
class EtpcCorpus:
    rows: list[Row]
    unannotated_count: int
    """The number of pairs that were skipped because they have no relation in any file."""
    missing_files: list[str]


def read_etpc(source: str | Path = PUBLISHED_URL) -> EtpcCorpus:
    """Read ETPC's `Corpus` directory from a URL or a path. A path may lack relation files."""
    source = str(source)
    if not _is_url(source) and Path(source, "Corpus").is_dir():
        source = str(Path(source, "Corpus"))
    pairs = _read_records(source, PAIRS_FILE)
    available_files = [
        name for name in RELATION_FILES if _is_url(source) or Path(source, name).exists()
    ]
    records = [record for name in available_files for record in _read_records(source, name)]
    try:
        records_by_pair = defaultdict(list)
        for record in records:
            records_by_pair[int(record["pair_id"])].append(record)
        rows = [
            _build_row(pair, pair_records)
            for pair in pairs
            if (pair_records := records_by_pair[int(pair["pair_id"])])
        ]
    except (KeyError, ValueError) as error:
        cause = f"a record has no {error} field" if isinstance(error, KeyError) else error
        raise InputError(f"{source} is not in the published ETPC format: {cause}") from None
    if not rows:
        raise InputError(f"{source} has no relations; expected them in {', '.join(RELATION_FILES)}")
    missing_files = [name for name in RELATION_FILES if name not in available_files]
    return EtpcCorpus(rows, len(pairs) - len(rows), missing_files)


def get_split(pair_id: int) -> str:
    """Return train for MRPC's training set; in its test set, dev for odd and test for even ids."""
    return "train" if pair_id <= LAST_TRAIN_ID else "dev" if pair_id % 2 else "test"


def get_token_indices(relation: Row, side: str) -> list[int]:
    """Return the indices of the tokens that `relation` changes in text `side` ("1" or "2")."""
    # The scope of a punctuation relation is the whole clause; its keys are the changed tokens.
    field = "key" if relation["type"] == _PUNCTUATION_ID else "scope"
    return list(relation[field + side])


def _is_url(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def _read_records(source: str, file_name: str) -> list[XmlRecord]:
    uri = f"{source.rstrip('/')}/{file_name}"
    try:
        with urlopen(uri, timeout=60) if _is_url(uri) else Path(uri).open("rb") as file:
            root = ElementTree.fromstring(_INVALID_APOSTROPHE.sub(b"'", file.read()))
    except (OSError, HTTPException, ElementTree.ParseError) as error:
        if isinstance(error, HTTPError):
            error.close()  # releases the response's socket
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {uri}: {cause}") from None
    return [{field.tag: (field.text or "").strip() for field in record} for record in root]


def _build_row(pair: XmlRecord, records: list[XmlRecord]) -> Row:
    """Build a row. Labels and relations are null if tokens or scopes do not match the texts."""
    texts = {side: pair[f"sent{side}_raw"] for side in "12"}
    tokens = {side: _align_tokens(texts[side], pair[f"sent{side}_tokenized"]) for side in "12"}
    token_counts = {side: len(tokens[side]) for side in "12"}
    relations = [
        relation for record in records if (relation := _parse_relation(record, token_counts))
    ]
    is_aligned = all(token_counts.values()) and len(relations) == len(records)
    return {
        "id": int(pair["pair_id"]),
        **{f"text{side}": texts[side] for side in "12"},
        "paraphrase": bool(int(pair["etpc_label"])),
        "mrpc_paraphrase": bool(int(pair["mrpc_label"])),
        "types": [_parse_type_id(record) for record in records],
        **{f"tokens{side}": tokens[side] or find_word_spans(texts[side]) for side in "12"},
        **{
            f"labels{side}": _label_tokens(relations, side, token_count) if is_aligned else None
            for side, token_count in token_counts.items()
        },
        "relations": relations if is_aligned else None,
    }


def _parse_type_id(record: XmlRecord) -> int:
    """Return the canonical type id, since metrics compare ids: 23 maps to that of `discourse`."""
    return find_type(record["type_id"]).etpc_id


def _align_tokens(text: str, tokenized_text: str) -> list[Span]:
    """Return the span of each token in `text`, or an empty list if a token does not match."""
    spans, end = [], 0
    for token in tokenized_text.split():
        start = len(text) - len(text[end:].lstrip())
        forms = _QUOTE_FORMS if token in _QUOTE_FORMS else (token,)
        matching_form = next((form for form in forms if text.startswith(form, start)), None)
        if matching_form is None:
            return []
        end = start + len(matching_form)
        spans.append((start, end))
    return spans


def _parse_relation(record: XmlRecord, token_counts: dict[str, int]) -> Row | None:
    """Return the relation, or `None` if it has an invalid token index."""
    indices = {
        f"{name}{side}": _parse_indices(record.get(field.format(side), ""), token_counts[side])
        for name, field in (("scope", "s{}_scope"), ("key", "key_s{}"))
        for side in "12"
    }
    if None in indices.values():
        return None
    preserves_meaning = record.get("sense_preserving", "").lower() != "no"
    return {"type": _parse_type_id(record), "preserves_meaning": preserves_meaning} | indices


def _parse_indices(scope: str, token_count: int) -> list[int] | None:
    if scope == "whole sentence":
        return list(range(token_count))
    values = scope.replace(",", " ").split()
    is_valid = all(value.isdecimal() and int(value) < token_count for value in values)
    return [int(value) for value in values] if is_valid else None


def _label_tokens(relations: list[Row], side: str, token_count: int) -> list[int | None]:
    """Label each token with the type of its narrowest relation.

    Identity takes precedence only over relations that cover the whole sentence.
    """

    def get_priority(relation: Row) -> tuple[bool, bool, int]:
        width = len(get_token_indices(relation, side))
        return width < token_count, relation["type"] != IDENTITY_ID, -width

    labels: list[int | None] = [None] * token_count
    for relation in sorted(relations, key=get_priority):
        for index in get_token_indices(relation, side):
            labels[index] = relation["type"]
    return labels
