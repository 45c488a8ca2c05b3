"""Guards against content that a rewrite invents or loses in closed word classes."""

import re


def _compile_words(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{'|'.join(words.split())})\b")


_MASCULINE = _compile_words(
    """he him his himself mr sir lord king prince m[ae]n (?:police|fire|chair|spokes|business)man
    boys? guy (?:grand)?father dad(?:dy)? grandpa (?:grand)?sons? brother husband uncle nephew
    boyfriend gentleman waiter"""
)
_FEMININE = _compile_words(
    r"""she hers? herself mrs ms miss madam lady queen princess \w*wom[ae]n girls? (?:grand)?mother
    m[ou]m(?:my)? grandma (?:grand)?daughters? sister wife aunt niece girlfriend actress waitress"""
)
_REPORTING_VERB = _compile_words(
    r"""sa(?:ys?|id|ying) t(?:ells?|old|elling) according wr(?:ites?|ote) th(?:inks?|ought)
    (?:ask answer repl[iy] stat[ei] report claim not[ei] adde adds explain announc declar admit
    insist warn promis argu suggest remark comment mention shout whisper crie call yell mutter
    wonder complain confirm observ recall remind urg advis order beg agre conced den[iy] assur
    stress inform instruct demand request [ei]nquir point indicat assert maintain acknowledg boast
    confess exclaim)(?:[tg]?ed e?s d ing ng e)?"""
)
_HEDGE = _compile_words(
    r"""approx\w* roughly alleg\w+ reportedly apparently supposedly perhaps maybe
    (?:seem|appear)(?:s|ed)?(?=\sto\b) probabl[ey] possibl[ey] (?:un)?likely presumably
    arguably might"""
)
_WEAK_HEDGE = _compile_words(
    r"about around some nearly almost may could said (?:seem appear suggest chance)\w* reported"
)
_QUOTATION_MARK = re.compile(r"""["“”]|(?<!\w)['‘](?=\w)""")


def has_invention(original: str, rewrite: str) -> bool:
    """Check whether `rewrite` has a gender, speaker or quotation that `original` lacks."""
    if any(
        gender.search(rewrite) and not gender.search(original) for gender in (_MASCULINE, _FEMININE)
    ):
        return True
    is_quoted = _QUOTATION_MARK.search(original)
    has_speech = re.search(r"\b(?:says|said(?! to))\b", rewrite) or _QUOTATION_MARK.search(rewrite)
    return bool(has_speech and not (is_quoted or _REPORTING_VERB.search(original)))


def loses_hedge(original: str, rewrite: str) -> bool:
    """Check whether `original` has a hedge, and `rewrite` no new word that can stand for one."""
    old_count, new_count = (len(_HEDGE.findall(text)) for text in (original, rewrite))
    has_new_weak_hedge = len(_WEAK_HEDGE.findall(rewrite)) > len(_WEAK_HEDGE.findall(original))
    return bool(old_count and not new_count and not has_new_weak_hedge)
