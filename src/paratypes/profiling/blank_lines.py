"""The result for line-aligned input with a blank line, which a detector would reject."""

from collections.abc import Callable

from paratypes.results import Change, Detection


def detect_aligned_pair(
    detect: Callable[[str, str], Detection], text1: str, text2: str, *, summary: bool = False
) -> Detection:
    """Call `detect`, unless a text is blank: then the whole other text is omitted or added."""
    if text1.strip() and text2.strip():
        return detect(text1, text2)
    spans1, spans2 = (
        ((len(text) - len(text.lstrip()), len(text.rstrip())),) if text.strip() else ()
        for text in (text1, text2)
    )
    is_paraphrase = not (spans1 or spans2)
    change = Change("addition-deletion", spans1, spans2, preserves_meaning=False)
    return Detection(
        text1,
        text2,
        is_paraphrase,
        float(is_paraphrase),
        () if is_paraphrase else (change,),
        supported=not spans2 if summary else None,
        support_score=float(not spans2) if summary else None,
    )
