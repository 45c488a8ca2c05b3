"""The Rewrite view's job: the rewrites of each sentence, and advice for the requests that fail."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from paratypes.core.errors import InputError
from paratypes.core.requests import TypeRequest
from paratypes.core.spans import Span
from paratypes.core.typology import find_type
from paratypes.generation.generator import Generator
from paratypes.generation.options import GenerationOptions
from paratypes.generation.passages import Passage
from paratypes.generation.requests import expand_to_words
from paratypes.generation.task import GenerationTask, create_task
from paratypes.results import Candidate, Generation
from paratypes.text.tokenization import find_word_spans
from paratypes.views.formatting import format_excerpt
from paratypes.views.html import render_fragment
from paratypes.web.json_lines import JsonObject
from paratypes.web.models import ModelRegistry
from paratypes.web.requests import GenerateRow

_MAX_PHRASE_WORDS = 3
_ALTERNATIVE_TYPES = ("synonym", "contextual", "semantic")
_ALTERNATIVE_COUNT = 5


class RewriteRow(GenerateRow):
    selection: Span | None = None
    """The only words that may change. A short phrase gets alternatives, without a strength."""


def stream_rewrites(row: RewriteRow, models: ModelRegistry) -> Iterator[JsonObject]:
    """Yield the sentences' `spans`, then each sentence's `texts` and `html`, then `failures`.

    The first row needs no model, so an invalid request does not start a download.
    """
    types: list[Any] = list(row.types or ())
    options = GenerationOptions(row.n, row.seed, row.strength, row.goal, row.min_score)
    selection = row.selection and expand_to_words(row.text, row.selection)
    is_phrase = selection and len(row.text[slice(*selection)].split()) <= _MAX_PHRASE_WORDS
    if is_phrase:
        types.append({"type": _ALTERNATIVE_TYPES[0], "span": selection})
        options = GenerationOptions(_ALTERNATIVE_COUNT, min_score=row.min_score)
    elif selection:
        types += _freeze_outside(row.text, selection)
    task = create_task(row.text, types, options)
    if reason := task.find_obstacle():
        raise InputError(reason)
    yield {"spans": [passage.span for passage in task.passages]}

    generator = models.get_generator()
    generations = []
    if is_phrase:
        results = (_find_alternatives(generator, task, passage) for passage in task.passages)
    else:
        sentences = generator.stream_sentences(row.text, types, **vars(options))
        results = (generation for _, generation in sentences)
    for generation in results:
        generations.append(generation)
        texts = [candidate.text for candidate in generation.candidates]
        yield {"texts": texts, "html": render_fragment(generation)}
    if selection and is_phrase:
        phrase = format_excerpt(row.text, [selection])
        failure = f"No alternative for “{phrase}”. Select a longer phrase, or the whole sentence."
        yield {"failures": [] if generations[0].candidates else [failure]}
    else:
        yield {"failures": _explain_failures(generator, task, generations)}


def _freeze_outside(text: str, span: Span) -> list[JsonObject]:
    outer_spans = (0, span[0]), (span[1], len(text))
    return [
        {"type": "identity", "span": outer_span}
        for outer_span in outer_spans
        if find_word_spans(text[slice(*outer_span)])
    ]


def _generate_edits(
    generator: Generator, task: GenerationTask, passage: Passage, request: TypeRequest
) -> Sequence[Candidate]:
    """Apply only `request`, whose span is relative to `passage`."""
    requests = [request, *(TypeRequest("identity", span) for span in passage.frozen_spans)]
    types, options = list(map(asdict, requests)), task.options
    generation = generator.generate(passage.text, types, n=options.n, min_score=options.min_score)
    return generation.candidates


def _find_alternatives(generator: Generator, task: GenerationTask, passage: Passage) -> Generation:
    """Replace the requested span with each of `_ALTERNATIVE_TYPES`, until there are enough."""
    span = task.get_requests(passage)[-1].span
    candidates_by_text: dict[str, Candidate] = {}
    for slug in _ALTERNATIVE_TYPES:
        for candidate in _generate_edits(generator, task, passage, TypeRequest(slug, span)):
            candidates_by_text.setdefault(candidate.text, candidate)
        if len(candidates_by_text) >= task.options.n:
            break
    candidates = sorted(candidates_by_text.values(), key=lambda candidate: -candidate.score)
    reason = None if candidates else "no alternative passed the checks for meaning and fluency"
    return Generation(passage.text, tuple(candidates[: task.options.n]), reason)


def _explain_failures(
    generator: Generator, task: GenerationTask, generations: Sequence[Generation]
) -> list[str]:
    """Name the requests that fail even alone, and say what to select. Else name the combination."""
    failures, conflicting_labels = [], []
    for request in task.requests:
        results = [
            (passage, generation)
            for passage, generation in zip(task.passages, generations, strict=True)
            if passage.localize_request(request)
        ]
        if any(
            request.span or any(change.type == request.type for change in candidate.changes)
            for _, generation in results
            for candidate in generation.candidates
        ):
            continue
        paraphrase_type = find_type(request.type)
        location = f" at “{format_excerpt(task.text, [request.span])}”" if request.span else ""
        label = paraphrase_type.learner_name.capitalize() + location
        if len(results) == 1 and _succeeds_alone(generator, task, results[0][0], request):
            conflicting_labels.append(label)
        else:
            example = " → ".join(paraphrase_type.example)
            failures.append(
                f"{label} gave no rewrite. Select {paraphrase_type.target}. Example: {example}"
            )
    return failures or [
        f"{label} works alone, but not with the rest of the request. Request it by itself."
        for label in conflicting_labels
    ]


def _succeeds_alone(
    generator: Generator, task: GenerationTask, passage: Passage, request: TypeRequest
) -> bool:
    """Retry `request` by itself, if it was combined with other requests, a strength or a goal."""
    is_combined = len(task.get_requests(passage)) > 1 or task.options.strength or task.options.goal
    local_request = passage.localize_request(request)
    return bool(
        is_combined and local_request and _generate_edits(generator, task, passage, local_request)
    )
