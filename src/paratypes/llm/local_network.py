"""Load a causal or sequence-to-sequence model, and tokenize chats. Requires the `train` extra."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import find_adapter_config_file

from paratypes.core.errors import ModelError
from paratypes.llm.chat import Chat
from paratypes.runtime.pytorch import load_pretrained, select_device

# For models without a chat template.
_CAUSAL_TEMPLATE = (
    "{{ bos_token or '' }}{% for m in messages %}{{ m.role }}:\n{{ m.content }}"
    "{{ eos_token if m.role == 'assistant' else '' }}\n\n{% endfor %}"
    "{{ 'assistant:\n' if add_generation_prompt else '' }}"
)
_SEQ2SEQ_TEMPLATE = (
    "{{ bos_token or '' }}{{ messages | map(attribute='content') | join('\n\n') }}{{ eos_token }}"
)


class _AutoLanguageModel:
    """An `Auto` class that selects the architecture from the config of the model or of its base."""

    @staticmethod
    def from_pretrained(name: str, **options: Any) -> Any:
        base_name, revision = name, options.get("revision")
        if adapter_path := find_adapter_config_file(name, revision=revision):
            adapter = json.loads(Path(adapter_path).read_text("utf-8"))
            base_name, revision = adapter["base_model_name_or_path"], adapter.get("revision")
            if Path(name).is_dir():  # transformers ignores the revision in an adapter's config
                options["revision"] = revision
        is_seq2seq = AutoConfig.from_pretrained(base_name, revision=revision).is_encoder_decoder
        loader = AutoModelForSeq2SeqLM if is_seq2seq else AutoModelForCausalLM
        return loader.from_pretrained(name, **options)


def load_network(name: str) -> tuple[Any, Any]:
    """Load a network, on GPUs if available, and its tokenizer. `name` may be a LoRA adapter."""
    tokenizer = load_pretrained(AutoTokenizer, name)
    if select_device().type == "cpu":  # 16-bit arithmetic is slow on most CPUs
        network = load_pretrained(_AutoLanguageModel, name, dtype=torch.float32)
    else:
        network = load_pretrained(_AutoLanguageModel, name, dtype="auto", device_map="auto")
    default_template = _SEQ2SEQ_TEMPLATE if network.config.is_encoder_decoder else _CAUSAL_TEMPLATE
    tokenizer.chat_template = tokenizer.chat_template or default_template
    return network, tokenizer


def get_context_length(network: Any) -> int:
    return int(getattr(network.config.get_text_config(), "max_position_embeddings", 2**20))


def encode_chat(tokenizer: Any, chat: Chat, **template_options: bool) -> list[int]:
    """Return the token ids of `chat`, with special tokens in its messages escaped."""
    escapes = _build_special_token_escapes(tokenizer).items()
    chat = [message | {"content": _replace_all(message["content"], escapes)} for message in chat]
    try:
        # The tokenizer's length warning is wrong for T5; callers check the context length.
        encoding = tokenizer.apply_chat_template(
            chat, tokenizer_kwargs={"verbose": False}, **template_options
        )
    except TemplateError as error:
        raise ModelError(f"the model's chat template rejected the prompt: {error}") from None
    return list(encoding["input_ids"])


def encode_prompt(tokenizer: Any, chat: Chat) -> list[int]:
    """Return the token ids that precede the response to `chat`."""
    return encode_chat(tokenizer, chat, add_generation_prompt=True)


def encode_target(tokenizer: Any, response: str) -> list[int]:
    """Return the token ids that a sequence-to-sequence model outputs for `response`, with EOS."""
    escaped = _replace_all(response, _build_special_token_escapes(tokenizer).items())
    return list(tokenizer(text_target=escaped, verbose=False)["input_ids"])


def decode_tokens(tokenizer: Any, token_ids: list[int]) -> str:
    """Return the text of `token_ids` without special tokens, and with escaped ones restored."""
    text = tokenizer.decode(token_ids, skip_special_tokens=True)
    escapes = _build_special_token_escapes(tokenizer)
    return _replace_all(text, ((escaped, token) for token, escaped in escapes.items()))


def _build_special_token_escapes(tokenizer: Any) -> dict[str, str]:
    """Map each special token, such as `</s>`, to a form that is tokenized as plain text."""
    tokens = (token.content for token in tokenizer.added_tokens_decoder.values() if token.special)
    return {token: f"{token[0]}\N{ZERO WIDTH SPACE}{token[1:]}" for token in tokens}


def _replace_all(text: str, replacements: Iterable[tuple[str, str]]) -> str:
    for old, new in replacements:
        text = text.replace(old, new)
    return text
