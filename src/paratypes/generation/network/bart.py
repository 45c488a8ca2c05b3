"""Merge a low-rank adapter into BART's weights and write the ONNX graphs for `NetworkEditor`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from safetensors.numpy import load_file

from paratypes.generation.network.editor import (
    BEAM_SLOTS_TENSOR,
    DECODER_FILE,
    DECODER_TOKENS_TENSOR,
    ENCODER_FILE,
    LOG_PROBABILITIES_TENSOR,
    NEXT_STATE_PREFIX,
    NEXT_TOKENS_TENSOR,
    PROMPT_TENSOR,
    SLOT_BEAMS_TENSOR,
    TOP_K,
    build_metadata,
)
from paratypes.generation.network.graph_builder import FloatArray, GraphBuilder

_POSITION_OFFSET = 2  # BART does not use its first two position embeddings
_PADDING_MULTIPLE = 32
"""Prompts are padded to a multiple of this, because only equal lengths can be batched."""
_TIED_EMBEDDINGS = ("shared", "encoder.embed_tokens", "decoder.embed_tokens", "lm_head")
"""A checkpoint may store the embedding matrix under any one of these names."""


def write_merged_graphs(
    base_directory: Path, adapter_path: Path, output_directory: Path, int8: bool
) -> None:
    """Add the adapter's `LAYER.up @ LAYER.down` to each `LAYER.weight`, and write both graphs."""
    config = json.loads((base_directory / "config.json").read_bytes())
    weights = {
        name.removeprefix("model."): value.astype(np.float32, copy=False)
        for name, value in load_file(base_directory / "model.safetensors").items()
    }
    weights["shared.weight"] = next(
        weights[f"{name}.weight"] for name in _TIED_EMBEDDINGS if f"{name}.weight" in weights
    )
    factors = {name: value.astype(np.float32) for name, value in load_file(adapter_path).items()}
    for layer in {name.rpartition(".")[0] for name in factors}:
        weights[f"{layer}.weight"] += factors[f"{layer}.up"] @ factors[f"{layer}.down"]
    _BartBuilder(config, weights, GraphBuilder(int8)).build_encoder().save_model(
        output_directory / ENCODER_FILE, {}
    )
    _BartBuilder(config, weights, GraphBuilder(int8)).build_decoder().save_model(
        output_directory / DECODER_FILE, build_metadata(config, batch_invariant=int8)
    )


@dataclass(frozen=True)
class _BartBuilder:
    """Adds BART's layers to `graph`. Tensors are passed and returned by name."""

    config: dict[str, Any]
    weights: dict[str, FloatArray]
    graph: GraphBuilder

    def build_encoder(self) -> GraphBuilder:
        """Output each decoder layer's cross-attention keys and values and an empty KV cache."""
        graph = self.graph
        token_ids = graph.add_input(PROMPT_TENSOR, np.int64)
        length = graph("Size", token_ids)
        states = self._add_embeddings("encoder", token_ids, graph("Range", 0, length, 1))
        for layer in self._list_layers("encoder"):
            states, *_ = self._add_self_attention("encoder", layer, states)
            states = self._add_feed_forward(layer, states)
        padded_length = graph("Add", length, graph("Mod", graph("Neg", length), _PADDING_MULTIPLE))
        positions = graph("Range", 0, padded_length, 1)
        # Padding positions repeat the prompt's rows and are masked out.
        mask = graph("Cast", graph("Less", positions, length), to=TensorProto.INT32)
        graph.add_output("mask", graph("Unsqueeze", mask, [0]))
        head_count = self.config["decoder_attention_heads"]
        head_size = self.config["d_model"] // head_count
        empty_cache = np.zeros((1, head_count, 0, head_size), np.float32)
        for layer in self._list_layers("decoder"):
            for projection in "kv":
                memory = self._add_linear(states, f"{layer}.encoder_attn.{projection}_proj")
                memory = graph("Gather", memory, graph("Mod", positions, length), axis=1)
                memory = graph("Reshape", memory, [1, -1, head_count, head_size])
                memory = graph("Transpose", memory, perm=[0, 2, 1, 3])
                graph.add_output(f"{layer}.memory_{projection}", memory)
                graph.add_output(f"{layer}.past_{projection}", empty_cache)
        return graph

    def build_decoder(self) -> GraphBuilder:
        """Output the top `TOP_K` next tokens of each beam and the updated KV cache."""
        graph = self.graph
        for name in (DECODER_TOKENS_TENSOR, BEAM_SLOTS_TENSOR, SLOT_BEAMS_TENSOR):
            graph.add_input(name, np.int64)
        graph.add_input("mask", np.int32)
        cached_length = graph("Gather", graph("Shape", "decoder.layers.0.past_k"), 2)
        total_length = graph("Gather", graph("Shape", DECODER_TOKENS_TENSOR), 1)
        positions = graph("Range", cached_length, total_length, 1)
        new_token_ids = graph("Gather", DECODER_TOKENS_TENSOR, positions, axis=1)
        states = self._add_embeddings("decoder", new_token_ids, positions)
        for layer in self._list_layers("decoder"):
            cache = [
                graph.add_input(f"{layer}.past_{projection}", np.float32) for projection in "kv"
            ]
            states, *next_cache = self._add_self_attention("decoder", layer, states, *cache)
            for name, tensor in zip(cache, next_cache, strict=True):
                graph.add_output(NEXT_STATE_PREFIX + name, tensor)
            states = self._add_feed_forward(layer, self._add_cross_attention(layer, states))
        embeddings = self.weights["shared.weight"]
        bias = self.weights.get("final_logits_bias", np.zeros(len(embeddings), np.float32)).ravel()
        logits = graph.add_linear(graph("Gather", states, -1, axis=1), embeddings, bias)
        log_probabilities, next_tokens = graph.add_node(
            2, "TopK", graph("LogSoftmax", logits), [TOP_K]
        )
        graph.add_output(LOG_PROBABILITIES_TENSOR, log_probabilities)
        graph.add_output(NEXT_TOKENS_TENSOR, next_tokens)
        return graph

    def _list_layers(self, stack: str) -> list[str]:
        return [f"{stack}.layers.{index}" for index in range(self.config[f"{stack}_layers"])]

    def _add_embeddings(self, stack: str, token_ids: str, positions: str) -> str:
        scale = self.config["d_model"] ** 0.5 if self.config["scale_embedding"] else 1.0
        position_embeddings = self.weights[f"{stack}.embed_positions.weight"][_POSITION_OFFSET:]
        return self._add_residual_norm(
            f"{stack}.layernorm_embedding",
            self.graph.add_embedding_lookup(self.weights["shared.weight"] * scale, token_ids),
            self.graph("Gather", position_embeddings, positions),
        )

    def _add_self_attention(self, stack: str, layer: str, states: str, *cache: str) -> list[str]:
        """Return the new hidden states, followed by the extended key and value caches, if any."""
        layer += ".self_attn"
        fused_qkv = self._add_linear(
            states, *(f"{layer}.{projection}_proj" for projection in "qkv")
        )
        qkv = self.graph.add_node(3, "Split", fused_qkv, axis=-1, num_outputs=3)
        attributes = {
            "num_heads": self.config[f"{stack}_attention_heads"],
            "unidirectional": int(stack == "decoder"),
        }
        attention, *next_cache = self.graph.add_node(
            1 + len(cache), "MultiHeadAttention", *qkv, "", "", "", *cache, **attributes
        )
        attention = self._add_linear(attention, f"{layer}.out_proj")
        return [self._add_residual_norm(f"{layer}_layer_norm", states, attention), *next_cache]

    def _add_cross_attention(self, layer: str, states: str) -> str:
        graph, head_count = self.graph, self.config["decoder_attention_heads"]
        memory = [
            graph.add_input(f"{layer}.memory_{projection}", np.float32) for projection in "kv"
        ]
        layer += ".encoder_attn"
        # A prompt's beam slots form one query sequence, whose length is independent of the batch.
        queries = graph("Gather", self._add_linear(states, f"{layer}.q_proj"), SLOT_BEAMS_TENSOR)
        queries = graph("Reshape", queries, [0, -1, self.config["d_model"]])
        attention = graph("MultiHeadAttention", queries, *memory, "", "mask", num_heads=head_count)
        slot_shape = graph("Concat", [-1], graph("Shape", states, start=1), axis=0)
        attention = graph("Gather", graph("Reshape", attention, slot_shape), BEAM_SLOTS_TENSOR)
        attention = self._add_linear(attention, f"{layer}.out_proj")
        return self._add_residual_norm(f"{layer}_layer_norm", states, attention)

    def _add_feed_forward(self, layer: str, states: str) -> str:
        activations = self.graph("Gelu", self._add_linear(states, f"{layer}.fc1"))
        output = self._add_linear(activations, f"{layer}.fc2")
        return self._add_residual_norm(f"{layer}.final_layer_norm", states, output)

    def _add_linear(self, states: str, *layers: str) -> str:
        """Apply `layers` as one fused linear layer, with their outputs concatenated."""
        weight, bias = (
            np.concatenate([self.weights[f"{layer}.{parameter}"] for layer in layers])
            for parameter in ("weight", "bias")
        )
        return self.graph.add_linear(states, weight, bias)

    def _add_residual_norm(self, layer: str, states: str, update: str) -> str:
        scale, bias = self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]
        return self.graph("LayerNormalization", self.graph("Add", states, update), scale, bias)
