"""Generator training examples: single edits extracted from labelled pairs."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from paratypes.core.spans import Span, spans_overlap
from paratypes.core.typology import MEANING_ALTERING_TYPES
from paratypes.corpora.pairs import LabelledPair
from paratypes.generation.edits import Edit, compute_edit
from paratypes.generation.guards import preserves_facts, stays_in_span
from paratypes.generation.network.prompts import format_prompt, format_target
from paratypes.results import Change
from paratypes.text.tokenization import find_word_spans

type TextExample = tuple[str, str]
"""A prompt and its target output."""

_CONTEXT_FREE_TYPES = {"synonym", "spelling", "format", "derivation"}
"""In ETPC, edits of other types depend on facts that occur only in the other sentence."""
_SUBSTITUTION_TYPES = _CONTEXT_FREE_TYPES | {"inflection", "modal", "contextual", "entity"}
_SUBSTITUTION_TYPES |= {"antonym", "contextual-antonym", "synthetic-analytic", "semantic"}
_PRONOUNS = {"it", "he", "she", "they", "him", "her", "them", "his", "its", "their", "there", "one"}
_SPAN_VARIANT_PROBABILITIES = (0.37, 0.15, 0.48)
"""For a prompt with the exact span, a widened span and no span."""


@dataclass(frozen=True)
class EditExample:
    """One edit of one paraphrase type, applied to `sentence`."""

    sentence: str
    paraphrase_type: str
    span: Span
    """The span that a user would select to request this edit."""
    edit: Edit

    def sample_text_example(self, rng: random.Random) -> TextExample:
        """Format a prompt and its target, with the exact span, a widened span or no span."""
        word_spans = find_word_spans(self.sentence)
        wide_start = rng.choice([start for start, _ in word_spans if start <= self.span[0]][-7:])
        wide_end = rng.choice([end for _, end in word_spans if end >= self.span[1]][:7])
        variants = [self.span, (wide_start, wide_end), None]
        (span,) = rng.choices(variants, _SPAN_VARIANT_PROBABILITIES)
        prompt = format_prompt(self.sentence, self.paraphrase_type, span)
        return prompt, format_target(self.sentence, span, self.edit)


def build_edit_examples(pair: LabelledPair) -> Iterator[EditExample]:
    """Yield each separable change of `pair`, in each direction that adds no unsupported facts."""
    for directed_pair in (pair, pair.swap_sides()):
        sentence = directed_pair.text1
        for change, edited in _isolate_changes(directed_pair):
            paraphrase_type = change.type
            if paraphrase_type == "entailment" and directed_pair.implied != 2:
                continue
            if not change.preserves_meaning and paraphrase_type != "entailment":
                paraphrase_type = "non-paraphrase"
            replaced_text = " ".join(sentence[slice(*span)] for span in change.spans1)
            if paraphrase_type == "contextual" and replaced_text.lower() in _PRONOUNS:
                continue  # the sentence does not contain the pronoun's antecedent
            alters_meaning = paraphrase_type in MEANING_ALTERING_TYPES
            if alters_meaning or preserves_facts(sentence, edited, paraphrase_type):
                yield _build_edit_example(sentence, edited, paraphrase_type, change.spans1)


def _isolate_changes(pair: LabelledPair) -> Iterator[tuple[Change, str]]:
    """Yield each separable change, and `pair.text1` with only that change applied."""
    changes = pair.changes if pair.changes is not None else tuple(_infer_changes_from_labels(pair))
    if len(changes) == 1 and pair.types is None:
        yield changes[0], pair.text2
        return
    separable_types = _SUBSTITUTION_TYPES if pair.types is None else _CONTEXT_FREE_TYPES
    for change in changes:
        if change.type not in separable_types or not change.preserves_meaning:
            continue
        span1 = _merge_spans(pair.text1, change.spans1)
        span2 = _merge_spans(pair.text2, change.spans2)
        if span1 is None or span2 is None:
            continue
        if _get_adjacent_words(pair.text1, span1) == _get_adjacent_words(pair.text2, span2):
            edited = Edit(*span1, pair.text2[slice(*span2)]).apply(pair.text1)
            if edited != pair.text1:
                yield change, edited


def _infer_changes_from_labels(pair: LabelledPair) -> Iterator[Change]:
    """Yield one change for each type that occurs once in a paraphrase with word labels."""
    for label in pair.group_label_runs():
        if pair.paraphrase and label.change_count == 1 and not label.is_coarse:
            yield Change(label.paraphrase_type, sum(label.runs1, ()), sum(label.runs2, ()))


def _merge_spans(text: str, spans: tuple[Span, ...]) -> Span | None:
    """Return the span that covers `spans` if only whitespace separates them, else `None`."""
    if spans and not any(text[left[1] : right[0]].strip() for left, right in pairwise(spans)):
        return spans[0][0], spans[-1][1]
    return None


def _get_adjacent_words(text: str, span: Span) -> list[str]:
    return text[: span[0]].split()[-1:] + text[span[1] :].split()[:1]


def _build_edit_example(
    sentence: str, edited: str, paraphrase_type: str, labelled_spans: tuple[Span, ...]
) -> EditExample:
    """Widen the minimal edit to cover `labelled_spans`, and then word by word.

    Both the replaced text and its replacement must start with a word and end without whitespace.
    """
    minimal_edit = compute_edit(sentence, edited)
    start, end = minimal_edit.start, minimal_edit.end
    if labelled_spans and paraphrase_type != "order":
        start, end = min(start, labelled_spans[0][0]), max(end, labelled_spans[-1][1])

    def build_edit() -> Edit:
        return Edit(start, end, edited[start : end + len(edited) - len(sentence)])

    def get_old_and_new_text() -> tuple[str, str]:
        return sentence[start:end], build_edit().text

    word_spans = find_word_spans(sentence)
    while start > 0 and not all(text[:1].isalnum() for text in get_old_and_new_text()):
        start = max((offset for offset, _ in word_spans if offset < start), default=0)
    while end < len(sentence) and not all(text[-1:].strip() for text in get_old_and_new_text()):
        end = min((offset for _, offset in word_spans if offset > end), default=len(sentence))
    span = (labelled_spans[0][0], labelled_spans[-1][1]) if labelled_spans else (start, end)
    if not stays_in_span(span, paraphrase_type, sentence, edited):
        span = start, end
    overlapping = [word_span for word_span in word_spans if spans_overlap(word_span, span)]
    selection = overlapping[0][0], overlapping[-1][1]
    return EditExample(sentence, paraphrase_type, selection, build_edit())
