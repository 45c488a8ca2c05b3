"""Read generator proposals that a judge model labelled as correct or incorrect."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from paratypes.core.requests import GOALS, STRENGTHS
from paratypes.core.typology import find_type
from paratypes.io import parse_lines

UTTERANCE = "utterance"


@dataclass(frozen=True)
class JudgedRewrite:
    is_correct: bool
    request: str
    """The slug of a type or, for a free rewrite, a strength, a goal or `UTTERANCE`."""
    log_probability: float
    source: str
    """`rule` or `network`, or `step` for a network's single change towards a free rewrite."""
    text: str
    rewrite: str


def read_judged_rewrites(path: Path) -> Iterator[JudgedRewrite]:
    """Read lines of `verdict || request || log-probability || source || text || rewrite`.

    The verdict of a correct rewrite is `right`.
    """
    return parse_lines(path, _parse_judged_rewrite)


def _parse_judged_rewrite(line: str) -> JudgedRewrite:
    verdict, request, log_probability, source, text, rewrite = line.split(" || ")
    is_free = request in (*STRENGTHS, *GOALS, UTTERANCE)
    request = request if is_free else find_type(request).slug
    return JudgedRewrite(verdict == "right", request, float(log_probability), source, text, rewrite)
