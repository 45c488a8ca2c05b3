"""The result of augmenting NLU data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from paratypes.io.rows import format_cell
from paratypes.results.generation import Slot


@dataclass(frozen=True)
class Utterance:
    """A training example: one rewrite of an input row, or that row's own text.

    Attributes:
        text: The rewrite.
        slots: The input's slots, in the same order, with offsets into `text`.
        tokens: The words and punctuation of `text`.
        tags: The BIO tag of each token.
        original_text: The input's text.
        score: The rewrite's score, or `None` if `text` is the original.
        columns: The input's other columns, such as `intent`.
    """

    text: str
    slots: tuple[Slot, ...]
    tokens: tuple[str, ...]
    tags: tuple[str, ...]
    original_text: str
    score: float | None
    columns: Mapping[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """Return a flat row. An input column whose name is taken gets the prefix `input_`."""
        fields = {
            "text": self.text,
            "slots": [slot.to_dict() for slot in self.slots],
            "tokens": list(self.tokens),
            "tags": list(self.tags),
            "original_text": self.original_text,
            "score": self.score,
        }
        columns: dict[str, Any] = {}
        for name, value in self.columns.items():
            while name in fields or name in columns:
                name = f"input_{name}"
            columns[name] = value
        return columns | fields

    def to_conll(self) -> str:
        """Return `# name = value` lines, one `token<TAB>tag` line per token, and an empty line."""
        metadata = {**self.columns, "text": self.text}
        comments = (f"# {name} = {format_cell(value)}" for name, value in metadata.items())
        lines = [" ".join(comment.split()) for comment in comments]
        lines += map("\t".join, zip(self.tokens, self.tags, strict=True))
        return "\n".join(lines) + "\n\n"
