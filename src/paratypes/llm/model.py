"""`LanguageModel`: a chat model used as a detector, or as the edit proposer of a `Generator`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

from paratypes.core.errors import InputError
from paratypes.core.requests import RewriteRequest, TypeRequest
from paratypes.core.spans import Span
from paratypes.generation.edits import Edit, compute_edit
from paratypes.llm.chat import Backend, Chat, RequestCounts, ResponseError
from paratypes.llm.likelihood import ResponseScorer, detect_by_likelihood
from paratypes.llm.prompts import (
    STYLES,
    PromptStyle,
    build_detection_chat,
    build_rewriting_chat,
    collapse_whitespace,
    format_rewriting_instructions,
)
from paratypes.llm.responses import parse_detection, parse_rewrites
from paratypes.results import Detection
from paratypes.runtime.model_directory import MANIFEST_FILE, read_manifest
from paratypes.text.language import get_language_warning
from paratypes.text.validation import validate_text

MODEL_KIND = "language model"
MAX_CHARACTERS = 10_000
_LOCAL_MAX_TOKENS = 512

type _Request[Result] = tuple[Chat, Callable[[str], Result]]
"""A chat and the parser for its response."""


class LanguageModel:
    """A chat model that runs in this process or behind an OpenAI-compatible endpoint. Thread-safe.

    Args:
        name: A Hugging Face Hub name or a model directory; with `endpoint`, the served model's
            name.
        endpoint: The URL that precedes `/chat/completions`. Without it, the model runs in this
            process, which requires the `train` extra.
        key_variable: The environment variable that contains the endpoint's API key. Without it,
            no key is sent.
        prompt: `zero-shot`, `few-shot`, `chain-of-thought` or `brief`. The default is the style
            that a tuned model was trained on, otherwise `few-shot`.
        max_tokens: The maximum length of a response. The default is 512 in this process; an
            endpoint applies its own limit, which leaves room for reasoning.
        timeout: The number of seconds to wait for data from the endpoint.
        retries: The maximum number of retries per request to the endpoint. The default is 3,
            and two minutes of retries for a rate limit.
        fields: Additional fields for each request body. A value of `None` removes the field.

    Raises:
        InputError: If an argument is invalid.
        ModelError: If a local model cannot be loaded.
    """

    def __init__(
        self,
        name: str | Path,
        *,
        endpoint: str | None = None,
        key_variable: str | None = None,
        prompt: PromptStyle | None = None,
        max_tokens: int | None = None,
        timeout: float = 600,
        retries: int | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> None:
        self._counts = RequestCounts()
        self._style = prompt or ("few-shot" if endpoint else _read_prompt_style(Path(name)))
        if self._style not in STYLES:
            raise InputError(f"prompt={self._style!r} is invalid; choose from {', '.join(STYLES)}")
        if max_tokens is not None and max_tokens < 1:
            raise InputError(f"max_tokens={max_tokens} must be at least 1")
        if timeout <= 0:
            raise InputError(f"timeout={timeout} must be above 0")
        if retries is not None and retries < 0:
            raise InputError(f"retries={retries} must be at least 0")
        self._backend: Backend
        if endpoint is not None:
            from paratypes.llm.endpoint import Endpoint

            body = {"model": str(name), "max_tokens": max_tokens}
            body.update(fields or {})
            self._backend = Endpoint(endpoint, key_variable, body, timeout, retries, self._counts)
        elif key_variable or fields:
            raise InputError(
                f"setting {', '.join(fields or ['key_variable'])} requires an endpoint"
            )
        else:
            from paratypes.llm.local_model import LocalModel

            self._backend = LocalModel(str(name), max_tokens or _LOCAL_MAX_TOKENS)

    @property
    def counts(self) -> dict[str, int]:
        """Nonzero counts of `prompts`, `retries`, `unusable changes` and each failure reason."""
        return self._counts.to_dict()

    def detect(self, text1: str, text2: str) -> Detection:
        """Detect whether two texts are paraphrases, and their changes.

        Args:
            text1: The first text, of at most 10,000 characters.
            text2: The second text, of at most 10,000 characters.

        Returns:
            The model's verdict and changes. Scores are a local model's uncalibrated
            probabilities, or 0 or 1 with an endpoint.

        Raises:
            InputError: If a text is invalid, or (as `ResponseError`) the response is unusable.
            ModelError: If the endpoint is unreachable, or rejects the API key or the model name.
        """
        return _raise_if_error(next(self.detect_all([(text1, text2)])))

    def detect_all(
        self, pairs: Iterable[tuple[str, str]], *, typed: bool = True, batch_size: int = 8
    ) -> Iterator[Detection | ResponseError]:
        """Run `detect` on each pair, lazily and in order.

        Args:
            pairs: The `(text1, text2)` pairs.
            typed: Whether to request typed changes in addition to the verdict.
            batch_size: The number of prompts to send to an endpoint at once.

        Returns:
            An iterator with a detection per pair, or a `ResponseError` if its prompt failed.

        Raises:
            InputError: If a text is invalid.
            ModelError: If the endpoint is unreachable, or rejects the API key or the model name.
        """

        def build_request(text1: str, text2: str) -> _Request[Detection]:
            _validate_pair(text1, text2)
            chat = build_detection_chat(self._style, text1, text2, typed)
            return chat, partial(self._parse_detection, text1, text2)

        if isinstance(scorer := self._backend, ResponseScorer):
            return (self._score_pair(scorer, text1, text2, typed) for text1, text2 in pairs)
        return self._run_requests((build_request(*pair) for pair in pairs), batch_size)

    def rewrite_all(
        self,
        inputs: Iterable[tuple[str, Sequence[TypeRequest]]],
        *,
        count: int = 1,
        batch_size: int = 8,
    ) -> Iterator[list[str] | ResponseError]:
        """Rewrite each text with one prompt, lazily and in order, without verification.

        Args:
            inputs: Each text with the changes to make in it.
            count: The number of rewrites to request per text.
            batch_size: The number of prompts to process at once.

        Returns:
            An iterator with the rewrites of each text, or a `ResponseError` if its prompt failed.

        Raises:
            ModelError: If the endpoint is unreachable, or rejects the API key or the model name.
        """
        requests = (
            (
                build_rewriting_chat(self._style, text, type_requests, count),
                partial(parse_rewrites, text),
            )
            for text, type_requests in inputs
        )
        return self._run_requests(requests, batch_size)

    def propose_edits(
        self, sentence: str, paraphrase_type: str, span: Span | None, beam_count: int
    ) -> list[tuple[Edit, float]]:
        """Propose edits for a `Generator` to verify.

        Args:
            sentence: The text to edit.
            paraphrase_type: The slug of the requested type.
            span: The span to change, or `None` for any.
            beam_count: The number of rewrites to request.

        Returns:
            Edits, each with the log-probability 0. Empty if the response is truncated or
            malformed.

        Raises:
            ResponseError: If the prompt fails for any other reason.
            ModelError: If the endpoint is unreachable, or rejects the API key or the model name.
        """
        request = RewriteRequest(sentence, (TypeRequest(paraphrase_type, span),))
        return [
            (compute_edit(collapse_whitespace(sentence), rewrite), log_probability)
            for rewrite, log_probability in self.propose_rewrites(request, beam_count, seed=0)
        ]

    def propose_rewrites(
        self, request: RewriteRequest, count: int, seed: int
    ) -> list[tuple[str, float]]:
        """Like `propose_edits`, for whole rewrites. The prompt differs for each `seed`."""
        instructions = format_rewriting_instructions(request, seed)
        chat = build_rewriting_chat(self._style, request.text, request.types, count, instructions)
        (rewrites,) = self._run_requests([(chat, partial(parse_rewrites, request.text))], 1)
        if isinstance(rewrites, ResponseError) and rewrites.reason in ("cut off", "malformed"):
            return []  # the failure is in `counts`; other prompts for this text may succeed
        return [(rewrite, 0.0) for rewrite in _raise_if_error(rewrites)]

    def _run_requests[Result](
        self, requests: Iterable[_Request[Result]], batch_size: int
    ) -> Iterator[Result | ResponseError]:
        for batch in batched(requests, batch_size, strict=False):
            self._counts.increment_count("prompts", len(batch))
            responses = self._backend.complete_chats([chat for chat, _ in batch])
            for (_, parse_response), response in zip(batch, responses, strict=True):
                try:
                    yield parse_response(_raise_if_error(response))
                except ResponseError as error:
                    self._counts.increment_count(error.reason)
                    yield error

    def _parse_detection(self, text1: str, text2: str, response: str) -> Detection:
        detection, unusable_count = parse_detection(text1, text2, response)
        self._counts.increment_count("unusable changes", unusable_count)
        return _add_language_warning(detection)

    def _score_pair(
        self, scorer: ResponseScorer, text1: str, text2: str, typed: bool
    ) -> Detection | ResponseError:
        _validate_pair(text1, text2)
        self._counts.increment_count("prompts")
        try:
            detection = detect_by_likelihood(scorer, self._style, text1, text2, typed, self._counts)
        except ResponseError as error:
            self._counts.increment_count(error.reason)
            return error
        return _add_language_warning(detection)


def _validate_pair(text1: str, text2: str) -> None:
    validate_text(text1, "text1", MAX_CHARACTERS)
    validate_text(text2, "text2", MAX_CHARACTERS)


def _add_language_warning(detection: Detection) -> Detection:
    texts = {"text1": detection.text1, "text2": detection.text2}
    return replace(detection, warning=get_language_warning(texts))


def _read_prompt_style(model_directory: Path) -> PromptStyle:
    """Return the style in a tuned model's manifest, or `few-shot` if there is no manifest."""
    if not (model_directory / MANIFEST_FILE).is_file():
        return "few-shot"
    style: PromptStyle = read_manifest(model_directory, MODEL_KIND)["prompt"]
    return style


def _raise_if_error[Result](result: Result | ResponseError) -> Result:
    if isinstance(result, ResponseError):
        raise result
    return result
