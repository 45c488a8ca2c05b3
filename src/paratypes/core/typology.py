"""The 26 paraphrase types. This table is the single source for help, docs and models."""

import difflib
from dataclasses import dataclass

from paratypes.core.errors import InputError


@dataclass(frozen=True)
class ParaphraseType:
    """A paraphrase type of the Extended Typology Paraphrase Corpus (ETPC).

    Attributes:
        etpc_id: The numeric id in ETPC.
        slug: The short name that requests and results use, such as `"synonym"`.
        etpc_name: The full name in ETPC.
        meaning: A short description for users.
        example: A pair of sentences that differ by this type.
        learner_name: The name that language learners know, such as `"passive voice"`.
        target: What the span of a request for this type should contain.
        group: The category, such as `"lexicon"`.
    """

    etpc_id: int
    slug: str
    etpc_name: str
    meaning: str
    example: tuple[str, str]
    learner_name: str
    target: str
    group: str


# The examples appear in language model prompts, so they are training input.
# fmt: off
_ROWS_BY_GROUP = {
    "morphology": [
        (1, "inflection", "Inflectional changes", "the same word in another number or tense",
         ("A bee pollinates flowers.", "Bees pollinate flowers."),
         "number or tense", "a noun or verb, with the words that agree with it"),
        (2, "modal", "Modal verb changes", "another modal verb, such as may or can",
         ("It may snow.", "It could snow."),
         "modal verb", "a modal verb, such as may, can or must"),
        (3, "derivation", "Derivational changes", "the same root in another word class",
         ("The plans differ.", "The plans are different."),
         "word form", "a word with the rest of its phrase"),
    ],
    "lexicon": [
        (4, "spelling", "Spelling changes", "the same words, spelled another way",
         ("She does not mind.", "She doesn't mind."),
         "spelling or contraction", "words that can be contracted or spelled another way"),
        (5, "synonym", "Same polarity substitution (habitual)", "a word replaced by a synonym",
         ("They buy a house.", "They purchase a house."),
         "synonym", "one noun, verb, adjective or adverb"),
        (6, "contextual", "Same polarity substitution (contextual)",
         "other words in the same role", ("She ran the shop.", "She managed the shop."),
         "word in context", "a word or a short phrase"),
        (7, "entity", "Same polarity substitution (named ent.)", "another name, date or amount",
         ("Marie Curie won twice.", "Curie won twice."),
         "name or amount", "a whole name, date or amount"),
        (8, "format", "Change of format", "the same value in another notation",
         ("Prices rose 12%.", "Prices rose twelve percent."),
         "number format", "a number or date, with its unit"),
    ],
    "lexico-syntax": [
        (9, "antonym", "Opposite polarity substitution (habitual)", "an opposite word, negated",
         ("The judge is absent.", "The judge is not present."),
         "negated opposite", "a word that has an opposite, with its verb"),
        (10, "contextual-antonym", "Opposite polarity substitution (contextual)",
         "words that are opposed in this context",
         ("He kept the job.", "He did not lose the job."),
         "opposite in context", "a verb with its object"),
        (11, "synthetic-analytic", "Synthetic/analytic substitution",
         "a compact form replaced by a phrase, or the reverse",
         ("The city's parks are open.", "The parks of the city are open."),
         "compact form", "a whole possessive, compound or comparative"),
        (13, "converse", "Converse substitution", "the same relation with its arguments swapped",
         ("Ana lent Bo a pen.", "Bo borrowed a pen from Ana."),
         "swapped roles", "a whole clause with a verb such as lend, buy or follow"),
    ],
    "syntax": [
        (14, "diathesis", "Diathesis alternation", "a change of voice, such as active to passive",
         ("Rain delayed us.", "We were delayed by rain."),
         "passive voice", "a whole clause, with its subject, verb and object"),
        (15, "negation", "Negation switching", "a negation moved, added or removed",
         ("We saw nobody.", "We did not see anybody."),
         "moved negation", "a whole clause that has not, no or never"),
        (16, "ellipsis", "Ellipsis", "repeated words omitted or restored",
         ("I sing and I dance.", "I sing and dance."),
         "omitted repetition", "both clauses that repeat a word"),
        (17, "coordination", "Coordination changes", "clauses joined or split at a conjunction",
         ("It rained. We left.", "It rained and we left."),
         "joined sentences", "two sentences, or two clauses with their conjunction"),
        (18, "subordination", "Subordination and nesting changes",
         "a dependent clause added or reduced",
         ("They cite a bill that passed in May.", "They cite a bill passed in May."),
         "dependent clause", "a dependent clause, with the words that it describes"),
    ],
    "discourse": [
        (21, "punctuation", "Punctuation changes", "different punctuation",
         ("There is one rule: listen.", "There is one rule - listen."),
         "punctuation", "a punctuation mark, with the words on both sides"),
        (22, "direct-indirect", "Direct/indirect style alternations",
         "quoted speech and reported speech", ('"I agree," she said.', "She said she agreed."),
         "reported speech", "a statement, with its speaker and a verb such as said"),
        (24, "discourse", "Syntax/discourse structure changes", "another sentence structure",
         ("Cost matters.", "It is cost that matters."),
         "sentence structure", "a whole sentence"),
    ],
    "other": [
        (25, "addition-deletion", "Addition/Deletion", "words added or removed",
         ("We train in order to win.", "We train to win."),
         "optional words", "a phrase with words that add nothing"),
        (26, "order", "Change of order", "words moved",
         ("We met on Monday.", "On Monday, we met."),
         "word order", "a phrase that can move, such as a time or a place"),
        (28, "semantic", "Semantic based", "the same idea in different words",
         ("It costs a fortune.", "It is very expensive."),
         "rephrasing", "an idiom or a whole phrase"),
    ],
    "extremes": [
        (29, "identity", "Identity", "unchanged text", ("The door is open.", "The door is open."),
         "no change", "the words that must stay"),
        (30, "non-paraphrase", "Non-paraphrase", "the parts state different things",
         ("The clinic opens at dawn.", "The clinic needs more nurses."),
         "different meaning", "the words whose meaning should change"),
        (31, "entailment", "Entailment", "one part follows from the other, not the reverse",
         ("She bought a poodle.", "She bought a dog."),
         "generalization", "a specific word, or a detail that can be dropped"),
    ],
}
# fmt: on

TYPES = tuple(ParaphraseType(*row, group) for group, rows in _ROWS_BY_GROUP.items() for row in rows)
TYPE_INDEX = {paraphrase_type.slug: index for index, paraphrase_type in enumerate(TYPES)}
"""Maps each slug to its index in `TYPES`, which is also its class index in a model."""
IDENTITY_INDEX = TYPE_INDEX["identity"]
MEANING_ALTERING_TYPES = ("non-paraphrase", "entailment")

_TYPES_BY_NAME = {
    name.casefold(): paraphrase_type
    for paraphrase_type in TYPES
    for name in (paraphrase_type.slug, str(paraphrase_type.etpc_id), paraphrase_type.etpc_name)
}
_TYPES_BY_NAME["23"] = _TYPES_BY_NAME["discourse"]  # ETPC's rare "sentence modality"


def find_type(name: str | int) -> ParaphraseType:
    """Look up a paraphrase type.

    Args:
        name: A slug, ETPC id or ETPC name. Matching is case-insensitive.

    Returns:
        The matching entry of `TYPES`.

    Raises:
        InputError: No type matches `name`. The message suggests similar slugs.
    """
    key = str(name).strip().casefold()
    if key in _TYPES_BY_NAME:
        return _TYPES_BY_NAME[key]
    similar_names = difflib.get_close_matches(key, _TYPES_BY_NAME)
    slugs = dict.fromkeys(_TYPES_BY_NAME[similar_name].slug for similar_name in similar_names)
    hint = f"did you mean {' or '.join(slugs)}?" if slugs else "`paratypes types` lists them"
    raise InputError(f"unknown type {name!r}: {hint}")
