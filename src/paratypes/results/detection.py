"""The result of paraphrase detection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.core.typology import find_type
from paratypes.results.notebook import NotebookDisplayMixin

Effect = Literal["none", "adds", "omits", "alters"]
EFFECTS: tuple[Effect, ...] = get_args(Effect)
_SWAPPED_EFFECTS: dict[Effect, Effect] = {"adds": "omits", "omits": "adds"}


@dataclass(frozen=True)
class Change:
    """One difference between two texts, with its paraphrase type.

    Attributes:
        type: The slug of the paraphrase type, such as `"synonym"`.
        spans1: The `[start, end)` character spans in the first text. Empty for an insertion.
        spans2: The character spans in the second text. Empty for a deletion.
        score: The confidence in this change, from 0 to 1.
        preserves_meaning: Whether the change leaves the texts paraphrases. This is true for a
            minor added or omitted detail.
        effect: What the change does to the content, from the first text to the second. If
            `preserves_meaning` is false, the default is inferred from the type and the spans.
    """

    type: str
    spans1: tuple[Span, ...]
    spans2: tuple[Span, ...]
    score: float = 1.0
    preserves_meaning: bool = True
    effect: Effect = "none"

    def __post_init__(self) -> None:
        if self.effect not in EFFECTS:
            raise InputError(f"effect={self.effect!r} is not one of {', '.join(EFFECTS)}")
        if self.effect == "none" and not self.preserves_meaning:
            object.__setattr__(self, "effect", _infer_effect(self.type, self.spans1, self.spans2))

    @property
    def etpc_id(self) -> int:
        """The ETPC id of `type`."""
        return find_type(self.type).etpc_id

    @property
    def group(self) -> str:
        """The group of `type`, such as `"lexicon"`."""
        return find_type(self.type).group

    def swap_sides(self) -> Self:
        """Return a copy with `spans1` and `spans2` swapped, and so `adds` and `omits`."""
        effect = _SWAPPED_EFFECTS.get(self.effect, self.effect)
        return replace(self, spans1=self.spans2, spans2=self.spans1, effect=effect)

    def shift_spans(self, offset1: int, offset2: int) -> Self:
        """Return a copy with `offset1` added to `spans1` and `offset2` added to `spans2`."""
        return replace(
            self,
            spans1=tuple((start + offset1, end + offset1) for start, end in self.spans1),
            spans2=tuple((start + offset2, end + offset2) for start, end in self.spans2),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form, which also includes `etpc_id` and `group`."""
        return {
            "type": self.type,
            "etpc_id": self.etpc_id,
            "group": self.group,
            "spans1": [list(span) for span in self.spans1],
            "spans2": [list(span) for span in self.spans2],
            "score": self.score,
            "preserves_meaning": self.preserves_meaning,
            "effect": self.effect,
        }

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> Self:
        """Parse the JSON form.

        Args:
            row: The output of `to_dict`. `score`, `preserves_meaning` and `effect` are optional.

        Raises:
            KeyError: `type`, `spans1` or `spans2` is missing.
            InputError: `type` or `effect` is unknown.
        """
        spans1, spans2 = (
            tuple((start, end) for start, end in row[key]) for key in ("spans1", "spans2")
        )
        slug = find_type(row["type"]).slug
        score, preserves_meaning = row.get("score", 1.0), row.get("preserves_meaning", True)
        return cls(slug, spans1, spans2, score, preserves_meaning, row.get("effect") or "none")


def _infer_effect(slug: str, spans1: Sequence[Span], spans2: Sequence[Span]) -> Effect:
    """Return the effect of a change that does not preserve the meaning."""
    is_one_sided = bool(spans1) != bool(spans2)
    if is_one_sided and slug in ("addition-deletion", "non-paraphrase", "entailment"):
        return "omits" if spans1 else "adds"
    return "omits" if slug == "entailment" else "alters"


@dataclass(frozen=True)
class Detection(NotebookDisplayMixin):
    """The paraphrase decision for a pair of texts, and the changes between them.

    Attributes:
        text1: The first text.
        text2: The second text.
        paraphrase: True if and only if every change preserves the meaning.
        score: The probability that the texts are paraphrases.
        changes: The detected changes.
        warning: A message if a text does not seem to be English, else `None`.
        supported: For a summary: true if and only if no change adds or alters content. Else `None`.
        support_score: For a summary: the probability of `supported`. Else `None`.
    """

    text1: str
    text2: str
    paraphrase: bool
    score: float
    changes: tuple[Change, ...]
    warning: str | None = None
    supported: bool | None = None
    support_score: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form, which omits the fields that are `None`."""
        fields = {name: value for name, value in vars(self).items() if value is not None}
        return fields | {"changes": [change.to_dict() for change in self.changes]}

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> Self:
        """Parse the JSON form.

        Args:
            row: The output of `to_dict`. `changes` and `warning` are optional, and `score`
                defaults to 1.0 for a paraphrase and 0.0 otherwise.

        Raises:
            KeyError: A required key is missing.
            InputError: A change has an unknown type.
        """
        is_paraphrase = row["paraphrase"]
        changes = tuple(map(Change.from_dict, row.get("changes", ())))
        score = row.get("score", float(is_paraphrase))
        optional = (row.get(name) for name in ("warning", "supported", "support_score"))
        return cls(row["text1"], row["text2"], is_paraphrase, score, changes, *optional)
