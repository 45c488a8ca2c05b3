"""A detection baseline that uses a word diff instead of a model."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from paratypes.core.spans import Span
from paratypes.results import Change, Detection
from paratypes.text.tokenization import find_word_spans

PARAPHRASE_THRESHOLD = 0.6


def detect_by_word_diff(
    text1: str, text2: str, tokens1: Sequence[Span] = (), tokens2: Sequence[Span] = ()
) -> Detection:
    """Label replacements as `contextual`, and insertions and deletions as `addition-deletion`.

    The texts are paraphrases if their similarity ratio exceeds `PARAPHRASE_THRESHOLD`.
    `tokens1` and `tokens2` override the default tokenization.
    """
    spans1, spans2 = tokens1 or find_word_spans(text1), tokens2 or find_word_spans(text2)
    diff = SequenceMatcher(
        a=[text1[start:end].lower() for start, end in spans1],
        b=[text2[start:end].lower() for start, end in spans2],
        autojunk=False,
    )
    changes = tuple(
        Change(
            "contextual" if edit == "replace" else "addition-deletion",
            _merge_spans(spans1[start1:end1]),
            _merge_spans(spans2[start2:end2]),
        )
        for edit, start1, end1, start2, end2 in diff.get_opcodes()
        if edit != "equal"
    )
    return Detection(text1, text2, diff.ratio() > PARAPHRASE_THRESHOLD, diff.ratio(), changes)


def _merge_spans(word_spans: Sequence[Span]) -> tuple[Span, ...]:
    return ((word_spans[0][0], word_spans[-1][1]),) if word_spans else ()
