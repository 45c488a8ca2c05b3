"""Override the detector's logits where a rule is exact: quantities, restrictions and markup."""

import re
from collections.abc import Callable

import numpy as np

from paratypes.core.spans import Span
from paratypes.core.typology import TYPE_INDEX
from paratypes.detection.encoding import EncodedPair, normalize_words
from paratypes.detection.model import ALTERED, ALTERS, MIN_LOGIT, DetectorLogits
from paratypes.text.quantities import compare_quantities
from paratypes.text.restrictions import find_restriction_conflicts

MAX_LOGIT = -MIN_LOGIT
_FORMATTING_TAG = re.compile(r"(?i)</?(?:b|strong|i|em|u|mark|code|span|div|p|br|li|h[1-6]) ?/?>")

type Inference = Callable[[str, str], tuple[EncodedPair, DetectorLogits]]


def infer_with_overrides(
    infer: Inference, text1: str, text2: str
) -> tuple[EncodedPair, DetectorLogits]:
    """Run `infer`, then mark conflicts as altered, and equal quantities and markup as unaltered."""
    pair, logits = infer(text1, text2)
    logits = DetectorLogits(**{name: np.array(values) for name, values in vars(logits).items()})
    if _FORMATTING_TAG.findall(text1) != _FORMATTING_TAG.findall(text2):
        _clear_markup(infer, (text1, text2), pair, logits)
    comparison = compare_quantities(text1, text2)
    notations = [
        (quantity1.span, quantity2.span)
        for quantity1, quantity2 in comparison.equal
        if text1[slice(*quantity1.span)].lower() != text2[slice(*quantity2.span)].lower()
    ]
    if notations:
        _clear_equal_values(infer, (text1, text2), notations, pair, logits)
    for quantity1, quantity2 in comparison.conflicts:
        _mark_conflict(logits, pair.find_words([quantity1.span], [quantity2.span]), "entity")
    for span1, span2 in find_restriction_conflicts(text1, text2):
        _mark_conflict(logits, pair.find_words([span1], [span2]), "non-paraphrase")
    return pair, logits


def _clear_markup(
    infer: Inference, texts: tuple[str, str], pair: EncodedPair, logits: DetectorLogits
) -> None:
    """Take the verdict from the texts without their formatting tags."""
    plain1, plain2 = (_FORMATTING_TAG.sub(" ", text) for text in texts)
    if normalize_words(plain1) == normalize_words(plain2):
        logits.verdict[...], logits.mismatch[:] = MAX_LOGIT, MIN_LOGIT
    elif plain1.strip() and plain2.strip():
        plain_logits = infer(plain1, plain2)[1]
        logits.verdict, logits.mismatch = map(
            np.array, (plain_logits.verdict, plain_logits.mismatch)
        )
    spans1, spans2 = ([tag.span() for tag in _FORMATTING_TAG.finditer(text)] for text in texts)
    words = [word for word in pair.find_words(spans1, spans2) if not pair.unchanged[word]]
    _assign_type(logits, words, "format")
    logits.breaks[words] = MIN_LOGIT


def _clear_equal_values(
    infer: Inference,
    texts: tuple[str, str],
    notations: list[tuple[Span, Span]],
    pair: EncodedPair,
    logits: DetectorLogits,
) -> None:
    """If an equal quantity has the top effect logit, rerun `infer` with unified notation."""
    words = pair.find_words(*zip(*notations, strict=True))
    has_max_effect_logit = logits.effects.max(1).argmax() in words
    if not has_max_effect_logit or (logits.verdict > 2 and logits.mismatch.max() < -1):
        return
    text1, text2 = texts
    for span1, (start, end) in sorted(notations, key=lambda spans: spans[1], reverse=True):
        text2 = text2[:start] + text1[slice(*span1)] + text2[end:]
    if normalize_words(text1) == normalize_words(text2):
        logits.verdict[...], logits.mismatch[:] = MAX_LOGIT, MIN_LOGIT
    else:
        unified = infer(text1, text2)[1]
        logits.verdict[...] = np.maximum(logits.verdict, unified.verdict)
        logits.mismatch[:] = np.minimum(logits.mismatch, unified.mismatch)
    if logits.mismatch[ALTERS] < 0:  # otherwise equal values may have swapped roles
        logits.effects[words] = logits.breaks[words] = MIN_LOGIT


def _mark_conflict(logits: DetectorLogits, words: list[int], paraphrase_type: str) -> None:
    """Set `logits` so that `words` decode as one meaning-altering change."""
    logits.verdict[...] = np.minimum(logits.verdict, MIN_LOGIT)
    logits.mismatch[ALTERS] = MAX_LOGIT
    _assign_type(logits, words, paraphrase_type)
    logits.effects[words, ALTERED] = logits.breaks[words] = MAX_LOGIT


def _assign_type(logits: DetectorLogits, words: list[int], paraphrase_type: str) -> None:
    """Set `logits` so that `words` decode as one change without an effect."""
    index = TYPE_INDEX[paraphrase_type]
    logits.labels[words] = logits.effects[words] = MIN_LOGIT
    logits.cover[words, TYPE_INDEX["addition-deletion"]] = MIN_LOGIT
    logits.links[words, :] = logits.links[:, words] = MIN_LOGIT
    logits.links[np.ix_(words, words)] = logits.types[index] = MAX_LOGIT
    logits.labels[words, index] = logits.cover[words, index] = MAX_LOGIT
