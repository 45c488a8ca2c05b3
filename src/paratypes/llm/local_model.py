"""A backend that runs a Hugging Face model in this process. Requires the `train` extra."""

from collections.abc import Sequence
from copy import copy, deepcopy
from functools import lru_cache, partial
from itertools import batched
from threading import Lock
from typing import Any

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import EncoderDecoderCache
from transformers.modeling_outputs import BaseModelOutput

from paratypes.llm.chat import Chat, ResponseError, create_truncation_error
from paratypes.llm.local_network import (
    decode_tokens,
    encode_chat,
    encode_prompt,
    encode_target,
    get_context_length,
    load_network,
)

_PADDING = -1
# Each response in a scoring batch has its own logits, and its own copy of the self-attention cache.
_MAX_SCORING_BATCH_SIZE = 16
_MAX_SCORING_BATCH_TOKENS = 12_000


class LocalModel:
    """Greedy decoding and response scoring, with a causal or a sequence-to-sequence network."""

    def __init__(self, name: str, max_tokens: int) -> None:
        network, self._tokenizer = load_network(name)
        configured_ids = network.generation_config.eos_token_id
        if not isinstance(configured_ids, list):
            configured_ids = [configured_ids]
        self._eos_token_ids = [
            token_id
            for token_id in (self._tokenizer.eos_token_id, *configured_ids)
            if token_id is not None
        ]
        runner_class = _Seq2SeqRunner if network.config.is_encoder_decoder else _CausalRunner
        self._runner = runner_class(network, self._tokenizer)
        self._context_length = get_context_length(network)
        self._max_tokens = max_tokens
        self._max_prompt_length = self._context_length
        if not network.config.is_encoder_decoder:
            self._max_prompt_length -= max_tokens
        self._lock = Lock()

    def complete_chats(self, chats: Sequence[Chat]) -> list[str | ResponseError]:
        max_length = self._max_prompt_length
        options = {
            "max_new_tokens": self._max_tokens,
            "do_sample": False,
            "use_cache": True,
            "eos_token_id": self._eos_token_ids,
            "pad_token_id": self._eos_token_ids[0],
        }
        with self._lock, torch.no_grad():
            prompts = [encode_prompt(self._tokenizer, chat) for chat in chats]
            valid = [prompt for prompt in prompts if len(prompt) <= max_length]
            outputs = iter(self._runner.generate_tokens(chats[0], valid, options) if valid else ())
            return [
                self._decode_response(next(outputs))
                if len(prompt) <= max_length
                else _create_length_error("the prompt", len(prompt), max_length)
                for prompt in prompts
            ]

    def score_responses(self, chat: Chat, responses: Sequence[str]) -> list[float]:
        """Implement `ResponseScorer`. The responses' common prefix is computed only once."""
        with self._lock, torch.no_grad():
            prompt = encode_prompt(self._tokenizer, chat)
            if len(prompt) > self._max_prompt_length:
                raise _create_length_error("the prompt", len(prompt), self._max_prompt_length)
            sequences = [self._runner.encode_response(chat, response) for response in responses]
            if (length := max(map(len, sequences))) > self._context_length:
                raise _create_length_error("a scored response", length, self._context_length)
            # The last common token is not cached: its logits predict the first distinct token.
            cached_length = _count_common_tokens(sequences) - 1
            cache = self._runner.compute_cache(chat, sequences[0][:cached_length])
            batch_size = _MAX_SCORING_BATCH_TOKENS // max(length, len(prompt))
            batch_size = min(max(batch_size, 1), _MAX_SCORING_BATCH_SIZE)
            suffixes = [tuple(sequence[cached_length:]) for sequence in sequences]
            scores: dict[tuple[int, ...], float] = {}
            for batch in batched(
                sorted(dict.fromkeys(suffixes), key=len), batch_size, strict=False
            ):
                scores |= zip(batch, self._score_batch(chat, batch, cache), strict=True)
            return [scores[suffix] for suffix in suffixes]

    def _score_batch(
        self, chat: Chat, suffixes: Sequence[Sequence[int]], cache: Any
    ) -> list[float]:
        token_ids = _pad_right(suffixes, self._runner.network.device)
        # Causal attention never reaches the right padding, so no attention mask is needed.
        logits = self._runner.compute_logits(chat, token_ids.clamp(min=0), cache)
        losses = cross_entropy(
            logits[:, :-1].flatten(0, 1).float(),
            token_ids[:, 1:].flatten(),
            ignore_index=_PADDING,
            reduction="none",
        )
        return (-losses.view(len(suffixes), -1).sum(1)).tolist()

    def _decode_response(self, token_ids: list[int]) -> str | ResponseError:
        if token_ids[-1] not in self._eos_token_ids:
            return create_truncation_error(self._max_tokens)
        if self._tokenizer.unk_token_id in set(token_ids).difference(self._eos_token_ids):
            return ResponseError("malformed", "the response contains the unknown token")
        return decode_tokens(self._tokenizer, token_ids)


class _CausalRunner:
    """Caches the keys and values of the messages before the last: instruction and examples."""

    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.network, self._tokenizer = network, tokenizer
        self._get_prefix_cache = lru_cache(maxsize=2)(partial(_extend_cache, network))

    def generate_tokens(
        self, chat: Chat, prompts: list[list[int]], options: dict[str, Any]
    ) -> list[list[int]]:
        prefix_length, cache = self._copy_prefix_cache(chat, prompts)
        # Pad after the prefix, so that the prefix cache is valid for every prompt.
        length = max(map(len, prompts))
        padded_prompts = [
            prompt[:prefix_length] + [_PADDING] * (length - len(prompt)) + prompt[prefix_length:]
            for prompt in prompts
        ]
        inputs = _mask_padding(torch.tensor(padded_prompts, device=self.network.device))
        return list(self.network.generate(**inputs, cache=cache, **options)[:, length:].tolist())

    def encode_response(self, chat: Chat, response: str) -> list[int]:
        chat = [*chat, {"role": "assistant", "content": response}]
        return encode_chat(self._tokenizer, chat, continue_final_message=True)

    def compute_cache(self, chat: Chat, token_ids: list[int]) -> Any:
        prefix_length, cache = self._copy_prefix_cache(chat, [token_ids])
        return _extend_cache(self.network, token_ids[prefix_length:], cache)

    def compute_logits(self, chat: Chat, token_ids: torch.Tensor, cache: Any) -> Any:
        cache = _repeat_cache(cache, len(token_ids))
        return self.network(input_ids=token_ids, cache=cache, use_cache=True).logits

    def _copy_prefix_cache(self, chat: Chat, sequences: list[list[int]]) -> tuple[int, Any]:
        """Return the length and cache of the prefix, or 0 and `None` if a sequence lacks it."""
        prefix = encode_chat(self._tokenizer, chat[:-1])
        if not prefix or any(sequence[: len(prefix)] != prefix for sequence in sequences):
            return 0, None
        return len(prefix), _repeat_cache(self._get_prefix_cache(tuple(prefix)), len(sequences))


class _Seq2SeqRunner:
    """Caches the encoder states of the latest prompts, as a detection scores several times."""

    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.network, self._tokenizer = network, tokenizer
        self._get_encoder_states = lru_cache(maxsize=8)(partial(_run_encoder, network))

    def generate_tokens(
        self, chat: Chat, prompts: list[list[int]], options: dict[str, Any]
    ) -> list[list[int]]:
        # Scoring after a chain of thought reuses these states.
        states = [self._get_encoder_states(tuple(prompt))[0] for prompt in prompts]
        output_ids = self.network.generate(
            encoder_outputs=BaseModelOutput(
                last_hidden_state=pad_sequence(states, batch_first=True)
            ),
            **_mask_padding(_pad_right(prompts, self.network.device)),
            **options,
            # Override the summarization defaults in some models' generation configs.
            num_beams=1,
            min_length=0,
            no_repeat_ngram_size=0,
            forced_eos_token_id=None,
        )
        return list(output_ids[:, 1:].tolist())

    def encode_response(self, chat: Chat, response: str) -> list[int]:
        start_id = self.network.generation_config.decoder_start_token_id
        return [start_id, *encode_target(self._tokenizer, response)[:-1]]

    def compute_cache(self, chat: Chat, token_ids: list[int]) -> Any:
        return self._run_decoder(chat, torch.tensor([token_ids], device=self.network.device)).cache

    def compute_logits(self, chat: Chat, token_ids: torch.Tensor, cache: Any) -> Any:
        # The cross-attention cache is large and read-only, so the rows of a batch share it.
        batch_cache = EncoderDecoderCache(
            _repeat_cache(cache.self_attention_cache, len(token_ids)),
            _expand_cache(cache.cross_attention_cache, len(token_ids)),
        )
        return self._run_decoder(chat, token_ids, batch_cache).logits

    def _run_decoder(self, chat: Chat, token_ids: torch.Tensor, cache: Any = None) -> Any:
        states = self._get_encoder_states(tuple(encode_prompt(self._tokenizer, chat)))
        return self.network(
            encoder_outputs=(states.expand(len(token_ids), -1, -1),),
            decoder_input_ids=token_ids,
            cache=cache,
            use_cache=True,
        )


def _extend_cache(network: Any, token_ids: Sequence[int], cache: Any = None) -> Any:
    """Return a causal network's key-value cache after `token_ids`."""
    input_ids = torch.tensor([token_ids], device=network.device)
    return network.base_model(input_ids=input_ids, cache=cache, use_cache=True).cache


def _run_encoder(network: Any, prompt: Sequence[int]) -> Any:
    input_ids = torch.tensor([prompt], device=network.device)
    return network.get_encoder()(input_ids=input_ids).last_hidden_state


def _repeat_cache(cache: Any, batch_size: int) -> Any:
    cache = deepcopy(cache)
    cache.batch_repeat_interleave(batch_size)
    return cache


def _expand_cache(cache: Any, batch_size: int) -> Any:
    """Like `_repeat_cache`, with views of the tensors in place of copies."""
    cache = copy(cache)
    cache.layers = list(map(copy, cache.layers))
    for layer in cache.layers:
        layer.keys = layer.keys.expand(batch_size, -1, -1, -1)
        layer.values = layer.values.expand(batch_size, -1, -1, -1)
    return cache


def _pad_right(sequences: Sequence[Sequence[int]], device: torch.device) -> torch.Tensor:
    tensors = [torch.tensor(sequence, device=device) for sequence in sequences]
    return pad_sequence(tensors, batch_first=True, padding_value=_PADDING)


def _mask_padding(token_ids: torch.Tensor) -> dict[str, torch.Tensor]:
    return {"input_ids": token_ids.clamp(min=0), "attention_mask": (token_ids != _PADDING).long()}


def _count_common_tokens(sequences: Sequence[list[int]]) -> int:
    """Return the length of the longest common prefix."""
    columns = enumerate(zip(*sequences, strict=False))
    shortest_length = min(map(len, sequences))
    return next((index for index, column in columns if len(set(column)) > 1), shortest_length)


def _create_length_error(subject: str, length: int, max_length: int) -> ResponseError:
    detail = f"{subject} has {length:,} tokens; the maximum is {max_length:,}"
    return ResponseError("refused", detail)
