"""The definition of each paraphrase type in prompts.

The wording is training input for tuned models and must not change. `ParaphraseType.meaning` is the
description that users see.
"""

from types import MappingProxyType

TYPE_DEFINITIONS = MappingProxyType(
    {
        "inflection": "the same word in another number or tense",
        "modal": "another word like may, can or must",
        "derivation": "the same root as another kind of word",
        "spelling": "the same words, spelled another way",
        "synonym": "a word with the same meaning",
        "contextual": "other words in the same role",
        "entity": "another name, date or amount",
        "format": "the same value in another notation",
        "antonym": "an opposite word, negated",
        "contextual-antonym": "words that are opposed in this context",
        "synthetic-analytic": "a phrase packed or unpacked",
        "converse": "the same event from the other side",
        "diathesis": "active and passive, or a like turn",
        "negation": "a negation moves, comes or goes",
        "ellipsis": "repeated words left out or put back",
        "coordination": "clauses joined or split at and, but, or",
        "subordination": "a dependent clause built or reduced",
        "punctuation": "other punctuation",
        "direct-indirect": "quoted speech and reported speech",
        "discourse": "another sentence frame",
        "addition-deletion": "words added or removed",
        "order": "words moved",
        "semantic": "the same idea in quite different words",
        "identity": "unchanged text",
        "non-paraphrase": "the parts say different things",
        "entailment": "one part follows from the other, not the reverse",
    }
)
