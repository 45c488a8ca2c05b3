"""Export of a trained detector to ONNX, with a pruned vocabulary and quantized weights."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from paratypes.detection.encoding import EncodedPair, create_batch, encode_pair
from paratypes.detection.model import OUTPUT_NAMES, WEIGHTS_FILE
from paratypes.runtime.onnx_session import TOKENIZER_FILE
from paratypes.training.detector.network import DetectorNetwork
from paratypes.training.onnx_export import export_onnx, save_int8_model

SAMPLE_PAIR = "Rain delayed us.", "We were delayed by rain."
_MAX_INT8_LEVEL = 64
"""`save_int8_model` maps the largest weight of each row to this level."""
_ZERO_POINT = 7.5
"""The midpoint of the 4-bit levels 0 to 15."""
_CLIPPING_FACTORS = (1, 0.85, 0.7, 0.55)


class Int4Embedding(nn.Module):
    """An embedding with two 4-bit values per byte.

    At equal file size, this loses less accuracy than 8-bit values with half the vocabulary.
    """

    def __init__(self, rows: Tensor, scales: Tensor, centre: Tensor) -> None:
        super().__init__()
        self.centre, self.scales, self.rows = nn.Buffer(centre), nn.Buffer(scales), nn.Buffer(rows)

    @classmethod
    def from_weights(cls, weights: Tensor) -> Self:
        centre = weights.mean(0)
        weights = weights - centre
        max_scales = weights.abs().amax(1, keepdim=True).clamp(min=1e-8) / _ZERO_POINT

        def quantize_weights(scales: Tensor) -> Tensor:
            return (weights / scales + _ZERO_POINT).round().clamp(0, 15)

        def compute_row_errors(scales: Tensor) -> Tensor:
            reconstruction = (quantize_weights(scales) - _ZERO_POINT) * scales
            row_errors: Tensor = (reconstruction - weights).norm(dim=1)
            return row_errors

        # Each row uses the clipping factor with the lowest reconstruction error.
        candidate_scales = torch.stack([max_scales * factor for factor in _CLIPPING_FACTORS])
        errors = torch.stack([compute_row_errors(scales) for scales in candidate_scales])
        best_scales = candidate_scales[errors.argmin(0), torch.arange(len(weights))]
        high_nibbles, low_nibbles = quantize_weights(best_scales).chunk(2, dim=1)
        return cls((16 * high_nibbles + low_nibbles).to(torch.uint8), best_scales, centre)

    def forward(self, token_ids: Tensor) -> Tensor:
        packed = nn.functional.embedding(token_ids, self.rows).float()
        high_nibbles = (packed / 16).floor()
        levels = torch.cat([high_nibbles, packed - 16 * high_nibbles], -1) - _ZERO_POINT
        return levels * nn.functional.embedding(token_ids, self.scales) + self.centre


def export_detector(
    network: DetectorNetwork, tokenizer: Tokenizer, vocabulary_size: int, output_directory: Path
) -> None:
    """Write the weights and the tokenizer. This modifies `network` and makes it untrainable."""
    tokenizer, retained_ids = _prune_vocabulary(tokenizer, vocabulary_size)
    tokenizer.save(str(output_directory / TOKENIZER_FILE), pretty=False)
    table = network.encoder.get_input_embeddings()
    if isinstance(table, Int4Embedding):  # the network was dequantized
        table = Int4Embedding(table.rows[retained_ids], table.scales[retained_ids], table.centre)
        round_stochastically(network)
    else:
        table = Int4Embedding.from_weights(table.weight.detach()[retained_ids])
    network.encoder.set_input_embeddings(table)
    inputs = convert_to_inputs([encode_pair(tokenizer, *SAMPLE_PAIR)] * 2)  # a dynamic batch axis
    save_int8_model(export_onnx(network, inputs, OUTPUT_NAMES), output_directory / WEIGHTS_FILE)


def convert_to_inputs(pairs: Sequence[EncodedPair]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(values) for name, values in create_batch(pairs).items()}


@torch.no_grad()
def round_stochastically(network: nn.Module) -> None:
    """Round the linear weights to int8 levels, without bias.

    Dequantized weights start on a level, and a short run moves most by less than half a level.
    Rounding to the nearest level would undo those updates.
    """
    generator = torch.Generator().manual_seed(0)
    for layer in network.modules():
        if isinstance(layer, nn.Linear):
            scales = layer.weight.abs().amax(1, keepdim=True).clamp(min=1e-8) / _MAX_INT8_LEVEL
            offsets = torch.rand(layer.weight.shape, generator=generator)
            layer.weight.copy_((layer.weight / scales + offsets).floor() * scales)


def _prune_vocabulary(tokenizer: Tokenizer, vocabulary_size: int) -> tuple[Tokenizer, list[int]]:
    """Return a tokenizer with at most `vocabulary_size` subwords, and their original IDs.

    Single characters have priority, so that every script remains encodable; the most probable
    subwords follow. Only a unigram model tolerates pruning, so others are returned unchanged.
    """
    config = json.loads(tokenizer.to_str())
    if config["model"]["type"] != "Unigram":
        return tokenizer, list(range(tokenizer.get_vocab_size()))
    vocabulary = config["model"]["vocab"]
    special_tokens = [token for token in config["added_tokens"] if token["id"] < len(vocabulary)]
    # The tokenizer's templates refer to special tokens by ID, so IDs up to this one cannot change.
    last_fixed_id = max(token["id"] for token in special_tokens if token["id"] < vocabulary_size)

    def get_sort_key(token_id: int) -> tuple[bool, bool, float]:
        subword, log_probability = vocabulary[token_id]
        return token_id > last_fixed_id, len(subword) > 1, -log_probability

    retained_ids = sorted(sorted(range(len(vocabulary)), key=get_sort_key)[:vocabulary_size])
    config["model"]["vocab"] = [vocabulary[token_id] for token_id in retained_ids]
    config["added_tokens"] = [token for token in special_tokens if token["id"] <= last_fixed_id]
    return Tokenizer.from_str(json.dumps(config)), retained_ids
