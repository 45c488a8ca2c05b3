"""Convert labelled pairs to chats that end with the expected response, for fine-tuning."""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from paratypes.core.requests import TypeRequest
from paratypes.core.spans import Span
from paratypes.core.typology import MEANING_ALTERING_TYPES
from paratypes.corpora.generation_examples import build_generation_example
from paratypes.corpora.labelled import read_training_pairs
from paratypes.corpora.pairs import LabelledPair, TokenRun
from paratypes.llm.chat import Chat
from paratypes.llm.prompts import (
    PromptStyle,
    build_detection_chat,
    build_rewriting_chat,
    collapse_whitespace,
    format_detection_response,
)
from paratypes.results import Change


def read_training_examples(paths: Iterable[Path], style: PromptStyle) -> Iterator[Chat]:
    for path in paths:
        yield from build_training_examples(read_training_pairs(path), style)


def build_training_examples(
    pairs: Iterable[LabelledPair], style: PromptStyle, shuffle: bool = False
) -> Iterator[Chat]:
    """Yield a detection example for each pair, and a rewriting example for each paraphrase."""
    for index, pair in enumerate(pairs):
        yield build_detection_example(pair, style, shuffle=shuffle)
        if pair.paraphrase:
            # Spans are optional in a request, so every third pair omits them.
            yield build_rewriting_example(pair, style, with_spans=index % 3 > 0)


def build_detection_example(
    pair: LabelledPair, style: PromptStyle, typed: bool = True, shuffle: bool = False
) -> Chat:
    """Build a detection chat. It includes changes if `typed` and `pair` is annotated with them.

    `shuffle` lists them in a random order, as likelihood scoring reads each as the first line.
    """
    typed = typed and (pair.changes is not None or bool(pair.labels1))
    changes = list(pair.changes if pair.changes is not None else _derive_changes_from_labels(pair))
    if shuffle:
        random.Random(pair.text1).shuffle(changes)
    chat = build_detection_chat(style, pair.text1, pair.text2, typed)
    return _append_response(chat, format_detection_response(pair, changes if typed else ()))


def build_rewriting_example(
    pair: LabelledPair, style: PromptStyle, typed: bool = True, with_spans: bool = True
) -> Chat:
    """Build a chat that rewrites `text1` as `text2`. It requests the pair's types if `typed`."""
    example = build_generation_example(pair) if typed else None
    requests = [
        request if with_spans else TypeRequest(request.type)
        for request in (example.requests if example else ())
    ]
    chat = build_rewriting_chat(style, pair.text1, requests)
    return _append_response(chat, collapse_whitespace(pair.text2))


def _append_response(chat: Chat, response: str) -> Chat:
    return [*chat, {"role": "assistant", "content": response}]


def _derive_changes_from_labels(pair: LabelledPair) -> Iterator[Change]:
    """Build changes from word labels, which are not aligned across the texts.

    A type's runs are aligned in order if each text has one per change. Otherwise they form a single
    change. Each added or deleted run is a separate change.
    """
    for label in pair.group_label_runs():
        paraphrase_type = label.paraphrase_type
        spans1, spans2 = _get_run_spans(label.runs1), _get_run_spans(label.runs2)
        if paraphrase_type == "identity" or not (spans1 or spans2):
            continue
        alignments: list[tuple[tuple[Span, ...], tuple[Span, ...]]] = [(spans1, spans2)]
        if paraphrase_type == "addition-deletion":
            alignments = [((span,), ()) for span in spans1]
            alignments += [((), (span,)) for span in spans2]
        elif label.change_count == len(spans1) == len(spans2):
            alignments = [((span1,), (span2,)) for span1, span2 in zip(spans1, spans2, strict=True)]
        preserves_meaning = pair.paraphrase or paraphrase_type not in MEANING_ALTERING_TYPES
        for alignment in alignments:
            yield Change(paraphrase_type, *alignment, preserves_meaning=preserves_meaning)


def _get_run_spans(runs: Sequence[TokenRun]) -> tuple[Span, ...]:
    return tuple((run[0][0], run[-1][1]) for run in runs)
