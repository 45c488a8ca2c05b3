"""Propose edits and rewrites by beam search over an ONNX encoder and decoder.

The encoder maps a prompt to the decoder's initial state. The decoder takes that state and each
beam's tokens, and returns the `TOP_K` next tokens with their log-probabilities. An output named
`next_X` becomes the input `X` of the next step, with one row per beam.

A decoder step is bound by memory bandwidth, so concurrent prompts are batched if the decoder's
metadata declares that its results are independent of the batch. Each prompt then has
`beam_count` slots, whether or not all of its beams are active.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from paratypes.core.concurrency import Batcher
from paratypes.core.job_context import raise_if_cancelled
from paratypes.core.requests import RewriteRequest
from paratypes.core.spans import Span
from paratypes.generation.edits import Edit
from paratypes.generation.network.beam_search import (
    BeamSearch,
    ScoredSequence,
    Search,
    SequenceBounds,
)
from paratypes.generation.network.branch_search import BranchSearch
from paratypes.generation.network.diverse_search import NOVELTY_BONUSES, DiverseSearch
from paratypes.generation.network.prompts import (
    format_copy,
    format_prompt,
    format_rewrite_prompt,
    is_copy,
    is_invalid_move,
    match_quote_style,
    parse_deviation,
    parse_output,
)
from paratypes.runtime.onnx_session import Device, create_session, load_tokenizer

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

# Exported and cached models store these file names, tensor names and metadata keys.
ENCODER_FILE = "encoder.onnx"
DECODER_FILE = "decoder.onnx"
PROMPT_TENSOR = "prompt"
DECODER_TOKENS_TENSOR = "written"
BEAM_SLOTS_TENSOR = "seats"  # the slot index of each active beam
SLOT_BEAMS_TENSOR = "seating"  # the beam index of each slot, with one row per prompt
LOG_PROBABILITIES_TENSOR = "chances"
NEXT_TOKENS_TENSOR = "pieces"
NEXT_STATE_PREFIX = "next_"
_START_TOKEN_KEY = "first"
_EOS_TOKEN_KEY = "last"
_BATCH_INVARIANT_KEY = "shared"

TOP_K = 12
"""The number of next tokens that the decoder returns for each beam."""
MAX_TOKENS = 450
"""The prompt length limit, about three times the token count of the longest passage."""
_MAX_EXTRA_OUTPUT_TOKENS = 24
_BRANCH_BEAM_COUNT = 8
_MAX_BATCH_TOKENS = 1600
"""The limit on prompts × beams × prompt length, which determines a batch's memory use."""

type _Tensors = dict[str, Any]
type _SearchFactory = Callable[[SequenceBounds], Search]


def build_metadata(config: Mapping[str, Any], batch_invariant: bool) -> dict[str, str]:
    """Build the decoder's ONNX metadata from a transformers `config`."""
    metadata = {
        _START_TOKEN_KEY: str(config["decoder_start_token_id"]),
        _EOS_TOKEN_KEY: str(config["eos_token_id"]),
    }
    return metadata | ({_BATCH_INVARIANT_KEY: "exactly"} if batch_invariant else {})


class _DecodingTask(NamedTuple):
    encoder_outputs: _Tensors
    search: Search


class NetworkEditor:
    """The `Editor` that runs the trained sequence-to-sequence network."""

    def __init__(self, model_directory: Path, device: Device = "cpu") -> None:
        self._tokenizer = load_tokenizer(model_directory)
        self._encoder = create_session(model_directory / ENCODER_FILE, device)
        self._decoder = create_session(model_directory / DECODER_FILE, device)
        metadata = self._decoder.get_modelmeta().custom_metadata_map
        self._eos_token_id = int(metadata[_EOS_TOKEN_KEY])
        self._is_batch_invariant = _BATCH_INVARIANT_KEY in metadata
        # Every output starts with the tokenizer's leading special tokens, such as BART's <s>.
        special_token_ids = self._tokenizer.encode("").ids
        self._prefix_token_ids = [
            int(metadata[_START_TOKEN_KEY]),
            *takewhile(self._eos_token_id.__ne__, special_token_ids),
        ]
        self._batcher = Batcher(self._decode_batch)

    def propose_edits(
        self, sentence: str, paraphrase_type: str, span: Span | None, beam_count: int
    ) -> list[tuple[Edit, float]]:
        """Return edits with their log-probabilities, the most probable first."""

        def is_forbidden(token_ids: list[int]) -> bool:
            output = self._tokenizer.decode(token_ids)
            return is_copy(sentence, paraphrase_type, span, output) or (
                paraphrase_type == "order" and is_invalid_move(sentence, output)
            )

        prompt = format_prompt(sentence, paraphrase_type, span)
        search = partial(BeamSearch, beam_count, is_forbidden)
        return [
            (edit, log_probability)
            for log_probability, output in self._decode_prompt(prompt, search)
            for edit in parse_output(sentence, span, output)
        ]

    def propose_rewrites(
        self, request: RewriteRequest, count: int, seed: int
    ) -> list[tuple[str, float]]:
        """Return up to `count` whole rewrites with their log-probabilities."""
        source_ids = self._tokenizer.encode(format_copy(request.text)).ids
        search = partial(DiverseSearch, count, source_ids, NOVELTY_BONUSES[request.strength], seed)
        outputs = self._decode_prompt(format_rewrite_prompt(request), search)
        return [(match_quote_style(request.text, text.strip()), score) for score, text in outputs]

    def propose_deviations(
        self, request: RewriteRequest, min_log_probability: float
    ) -> list[tuple[Edit, float]]:
        """Return single edits towards a rewrite, with their log-probabilities."""
        source_ids = self._tokenizer.encode(format_copy(request.text)).ids
        search = partial(BranchSearch, _BRANCH_BEAM_COUNT, source_ids, min_log_probability)
        outputs = self._decode_prompt(format_rewrite_prompt(request), search)
        return [(parse_deviation(request.text, text), score) for score, text in outputs]

    def _decode_prompt(self, prompt: str, create_search: _SearchFactory) -> list[tuple[float, str]]:
        prompt_ids = self._tokenizer.encode(prompt).ids
        if len(prompt_ids) > MAX_TOKENS:
            return []
        encoder_outputs = _run_session(self._encoder, {PROMPT_TENSOR: np.array([prompt_ids])})
        max_length = len(prompt_ids) + _MAX_EXTRA_OUTPUT_TOKENS
        search = create_search(
            SequenceBounds(self._prefix_token_ids, self._eos_token_id, max_length)
        )
        batch_key = search.beam_count, *(tensor.shape for tensor in encoder_outputs.values())
        token_count = search.beam_count * len(prompt_ids)
        max_batch_size = _MAX_BATCH_TOKENS // token_count if self._is_batch_invariant else 1
        sequences = self._batcher(_DecodingTask(encoder_outputs, search), batch_key, max_batch_size)
        return [(score, self._tokenizer.decode(token_ids)) for score, token_ids in sequences]

    def _decode_batch(self, tasks: list[_DecodingTask]) -> list[list[ScoredSequence]]:
        state = {
            name: np.concatenate([task.encoder_outputs[name] for task in tasks])
            for name in tasks[0].encoder_outputs
        }
        searches = [task.search for task in tasks]
        while searches:
            beam_counts = np.array([len(search.token_ids) for search in searches])
            row_offsets = beam_counts.cumsum() - beam_counts
            slots = np.arange(searches[0].beam_count)
            is_occupied = slots < beam_counts[:, None]
            inputs = {
                DECODER_TOKENS_TENSOR: np.concatenate([search.token_ids for search in searches]),
                BEAM_SLOTS_TENSOR: np.flatnonzero(is_occupied),
                SLOT_BEAMS_TENSOR: row_offsets[:, None] + slots * is_occupied,
            }
            outputs = _run_session(self._decoder, state | inputs)
            log_probabilities = np.split(outputs.pop(LOG_PROBABILITIES_TENSOR), row_offsets[1:])
            next_tokens = np.split(outputs.pop(NEXT_TOKENS_TENSOR), row_offsets[1:])
            parent_rows = [
                search.advance_beams(*step)
                for search, *step in zip(searches, log_probabilities, next_tokens, strict=True)
            ]
            batch_rows = np.concatenate(list(map(np.add, row_offsets, parent_rows, strict=True)))
            beam_state = {
                name.removeprefix(NEXT_STATE_PREFIX): tensor[batch_rows]
                for name, tensor in outputs.items()
            }
            if not all(is_active := [rows.size > 0 for rows in parent_rows]):
                # Remove the finished prompts from the tensors that have one row per prompt.
                state = {
                    name: tensor[is_active]
                    for name, tensor in state.items()
                    if name not in beam_state
                }
                searches = [search for search in searches if len(search.token_ids)]
            state |= beam_state
        return [task.search.get_sequences() for task in tasks]


def _run_session(session: InferenceSession, tensors: _Tensors) -> _Tensors:
    """Run `session` on the entries of `tensors` that it declares as inputs."""
    raise_if_cancelled()
    output_names = [node.name for node in session.get_outputs()]
    inputs = {node.name: tensors[node.name] for node in session.get_inputs()}
    return dict(zip(output_names, session.run(output_names, inputs), strict=True))
