"""Name a field in the page's error messages by its label, instead of its JSON key."""

import re
from collections.abc import AsyncIterator

from paratypes.core.errors import InputError

_LABELS = {"text1": "Text 1", "text2": "Text 2", "text": "Your text"}
_LEADING_KEY = re.compile(rf"^(?:the )?({'|'.join(_LABELS)})(?=[: ])")


async def relabel_errors() -> AsyncIterator[None]:
    """A route dependency that rewrites the subject of an `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(_LEADING_KEY.sub(lambda match: _LABELS[match[1]], str(error))) from None
