"""The chat format, backend interface and errors that all language models share."""

from collections import Counter
from collections.abc import Sequence
from threading import Lock
from typing import Literal, Protocol

from paratypes.core.errors import InputError, RetryableError

type Chat = list[dict[str, str]]
"""Messages, each with a `role` and a `content`."""
type FailureReason = Literal[
    "timed out", "rate limited", "server error", "refused", "cut off", "malformed"
]
"""These values are also keys of `LanguageModel.counts`."""


class ResponseError(InputError):
    """One prompt received no usable response. Other prompts are unaffected.

    Attributes:
        reason: The category of the failure.
        detail: A description of this failure.
    """

    def __init__(self, reason: FailureReason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"no usable response from the language model ({self.reason}): {self.detail}"


class RetryableResponseError(ResponseError, RetryableError):
    """A timeout, rate limit or server error. The same prompt may succeed later."""


def create_truncation_error(max_tokens: int | None) -> ResponseError:
    limit = f"max_tokens={max_tokens}" if max_tokens else "the server's token limit"
    return ResponseError("cut off", f"the response was truncated at {limit}")


class Backend(Protocol):
    def complete_chats(self, chats: Sequence[Chat]) -> list[str | ResponseError]:
        """Return a response or an error per chat. `chats` differ only in their last message."""


class RequestCounts:
    """A thread-safe counter."""

    def __init__(self) -> None:
        self._counts = Counter[str]()
        self._lock = Lock()

    def increment_count(self, name: str, amount: int = 1) -> None:
        with self._lock:
            self._counts[name] += amount

    def to_dict(self) -> dict[str, int]:
        """Return the counts that are above zero."""
        with self._lock:
            return dict(+self._counts)
