"""Rule-based edits, from substitution tables and patterns, for the types in `RULE_TYPES`."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from threading import Lock
from types import MappingProxyType

from paratypes.generation.edits import Edit
from paratypes.generation.rules.names import propose_surname_edits
from paratypes.generation.rules.negation import propose_negation_edits
from paratypes.generation.rules.notation import propose_notation_edits, propose_unit_conversions
from paratypes.generation.rules.punctuation import propose_punctuation_edits
from paratypes.generation.rules.sentence import Sentence
from paratypes.generation.rules.substitution import propose_substitutions

__all__ = ["RULE_TYPES", "propose_edits"]

type Rule = Callable[[Sentence], Iterable[Edit]]


def _create_table_rule(table_name: str) -> Rule:
    return partial(propose_substitutions, table_name=table_name)


_RULES: Mapping[str, tuple[Rule, ...]] = MappingProxyType(
    {
        "spelling": (_create_table_rule("spelling"),),
        "format": (propose_notation_edits, _create_table_rule("format")),
        "entity": (_create_table_rule("entity"), propose_unit_conversions, propose_surname_edits),
        "modal": (_create_table_rule("modal"),),
        "punctuation": (propose_punctuation_edits,),
        "negation": (_create_table_rule("negation"), propose_negation_edits),
        "addition-deletion": (_create_table_rule("addition-deletion"),),
        "synonym": (_create_table_rule("synonym"),),
        "contextual": (_create_table_rule("contextual"),),
        "antonym": (_create_table_rule("antonym"),),
        "contextual-antonym": (_create_table_rule("contextual-antonym"),),
        "derivation": (_create_table_rule("derivation"),),
        "semantic": (_create_table_rule("semantic"),),
        "entailment": (_create_table_rule("entailment"),),
    }
)
RULE_TYPES = frozenset(_RULES)
_TABLE_LOCK = Lock()


def propose_edits(text: str, paraphrase_type: str) -> list[Edit]:
    """Return all distinct edits of one type for a sentence, ranked; none if it has no rules."""
    if paraphrase_type not in RULE_TYPES:
        return []
    with _TABLE_LOCK:  # without it, concurrent first calls would each load the cached tables
        sentence = Sentence(text)
        edits = (edit for rule in _RULES[paraphrase_type] for edit in rule(sentence))
        return list(dict.fromkeys(filter(sentence.is_valid_edit, edits)))
