"""Locate what a pair adds, omits and alters, and attribute each effect to a change."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from paratypes.detection.encoding import EncodedPair
from paratypes.detection.model import ADDS, ALTERED, ALTERS, OMITS, UNMATCHED, DetectorLogits
from paratypes.results import Effect

DETAIL_THRESHOLD = -2.25
"""The `mismatch` logit above which an addition or omission is reported. It favors recall."""
PEAK_MARGIN = 0.5
"""A word is affected if its logit is within this margin of the maximum."""
WORD_EFFECT_THRESHOLD = 0.5
"""A word is also affected if its logit exceeds this threshold."""

type EffectWords = dict[Effect, NDArray[np.bool_]]


def predict_effects(logits: DetectorLogits, paraphrase: bool) -> set[Effect]:
    """Return the effects of a pair: at least one if not `paraphrase`, else never `alters`."""
    details: dict[Effect, float] = {"omits": logits.mismatch[OMITS], "adds": logits.mismatch[ADDS]}
    effects = {effect for effect, logit in details.items() if logit > DETAIL_THRESHOLD}
    if paraphrase or (effects and logits.mismatch[ALTERS] < min(0, max(details.values()))):
        return effects
    return {"alters"}  # the `omits` and `adds` logits are not trained on pairs with an alteration


def locate_effects(
    pair: EncodedPair, logits: DetectorLogits, effects: Collection[Effect]
) -> EffectWords:
    """Return the words that have each effect: at least one for each of `effects`."""
    in_second_text = np.arange(len(pair.words)) >= pair.boundary
    word_logits: dict[Effect, NDArray[np.floating]] = {
        "alters": logits.effects[:, ALTERED],
        "omits": np.where(in_second_text, -np.inf, logits.effects[:, UNMATCHED]),
        "adds": np.where(in_second_text, logits.effects[:, UNMATCHED], -np.inf),
    }
    located: EffectWords = {}
    for effect, values in word_logits.items():
        if effect in effects:
            located[effect] = values >= min(WORD_EFFECT_THRESHOLD, values.max() - PEAK_MARGIN)
        elif "alters" in effects:
            located[effect] = values > WORD_EFFECT_THRESHOLD
    return located


def attribute_effects(groups: Sequence[Sequence[int]], effect_words: EffectWords) -> list[Effect]:
    """Assign each word's effect to the smallest of `groups` that contains the word."""
    widest_first = sorted(range(len(groups)), key=lambda index: -len(groups[index]))
    group_by_word = {word: index for index in widest_first for word in groups[index]}
    effects: list[Effect] = ["none"] * len(groups)
    for effect, is_affected in effect_words.items():
        for word in np.flatnonzero(is_affected).tolist():
            index = group_by_word[word]
            # Content that is both omitted and added is replaced.
            effects[index] = effect if effects[index] in ("none", effect) else "alters"
    return effects
