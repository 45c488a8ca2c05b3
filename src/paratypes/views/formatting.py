"""Text formatting shared by the terminal, HTML and SVG output."""

import re
from collections.abc import Sequence

from paratypes.core.spans import Span

_MAX_EXCERPT_CHARACTERS = 60
# Terminal control codes, bidirectional overrides, and surrogates, which cannot be encoded.
_CONTROL_CHARACTERS = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def escape_control_characters(text: str) -> str:
    """Convert CRLF to LF, and replace control characters with their escape sequences."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def format_excerpt(text: str, spans: Sequence[Span]) -> str:
    """Join the `spans` of `text` on one line, eliding the middle of a long result."""
    excerpt = " ".join(" ... ".join(text[start:end] for start, end in spans).split())
    if len(excerpt) > _MAX_EXCERPT_CHARACTERS:
        prefix = excerpt[: _MAX_EXCERPT_CHARACTERS // 2]
        suffix = excerpt[-_MAX_EXCERPT_CHARACTERS // 3 :]
        return f"{prefix} ... {suffix}"
    return excerpt


def format_percent(fraction: float) -> str:
    """Format `fraction` as a whole percentage. Only exactly 0 and 1 become 0% and 100%."""
    return f"{fraction if fraction in (0, 1) else min(max(fraction, 0.01), 0.99):.0%}"
