"""Find the spans that a rewrite keeps verbatim unless a request selects them."""

from collections.abc import Collection

import regex

from paratypes.core.spans import Span

CODE_PATTERN = r"""
      `[^`\n]+` | (?:https?://|www\.)\S*[\w/] | (?<!\S)\S+@\w\S*\w | </?\w[^<>\n]*>
    | (?<!\S)(?:--?|~?/|\./|[\#@])[A-Za-z][\w./-]*\w        # --flag, /a/path, #tag
    | \b[\w.]{1,64}\(\S{0,200}\) | \b\w+_\w+ | \b[a-z]+[A-Z]\w*    # f(x), a_b, aB
    | \b[a-z]\w+(?:\.[a-z]\w+)+                             # setup.py
    | \$?\{{1,3}[^{}\n]*\}+ | \[[^\[\]\n]*\](?:\(\S+\))?    # {name}, [city], [12], [link](url)
    | (?<!\w)%(?:\(\w+\)|\d\$)?[-.\d]*[sdif@](?!\w) | \$[A-Za-z_]\w*   # %s, %(day)s, $HOME
"""
_QUOTATION = r"""
      “[^“”]*+” | «[^«»]*+» | (?<!\w)"(?=\S)(?:(?!\n\s*\n)[^"])*"(?!\w)
    | (?<![\w'’])['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w))+['’](?!\w)
"""
_CITATION = r"""
      \((?=[^()]{1,300}\))[^()]*
      (?:\b(?:1[6-9]|20)\d\d[a-z]?\b|\bet\ al\b|\bibid\b|\bpp?\.\ ?\d|[<>=≤≥])[^()]*\)
    | \b\p{Lu}[\w'’-]{1,40}\ et\ al\.?
"""
_STATISTICAL_TERM = r"""(?i:\b(?:(?:non-?|in)?significan(?:t|tly|ce)|effect\ sizes?|variances?
    |confidence\ intervals?|standard\ (?:deviation|error)s?|correlat\w+|regressions?)\b)"""
_STATISTICAL_CONTEXT = regex.compile(r"(?i)\b[prt] ?[<=>≤]|\bstatistical|\d ?% CI\b")
_NAME_WORD = r"(?:(?:\p{Lu}\.)+|(?:Mrs?|Ms|Dr|Prof|St|Dept|Ltd|Inc|Co)\.|(?!I\b)\p{Lu}[\w-]*)"
_NAME = rf"""
    (?=\p{{Lu}})(?<!^\W*|[.!?]["”]?\s+|[\w'’-]) {_NAME_WORD}
    (?:(?:\s(?:of|the|for|de|del|la|van|von|der|al|&)){{0,2}}\s{_NAME_WORD})+
"""
_QUOTATION_TYPES = {"direct-indirect", "punctuation"}
_NAME_TYPES = {"entity", "spelling", "format", "non-paraphrase", "entailment"}


def find_protected_spans(text: str, types: Collection[str] = ()) -> list[Span]:
    """Return the spans of quotations, citations, code, placeholders, names and statistical terms.

    Quotations and names are exempt if one of `types` exists to change them. The first word of a
    sentence is not part of a name, because its capital letter is no evidence.
    """
    patterns = [_CITATION, CODE_PATTERN]
    patterns += [_STATISTICAL_TERM] * bool(_STATISTICAL_CONTEXT.search(text))
    patterns += [_QUOTATION] * _QUOTATION_TYPES.isdisjoint(types)
    patterns += [_NAME] * _NAME_TYPES.isdisjoint(types)
    return [match.span() for match in regex.finditer("|".join(patterns), text, regex.VERBOSE)]
