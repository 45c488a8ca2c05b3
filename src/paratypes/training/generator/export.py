"""Export of a trained generator: a BART adapter, or ONNX graphs for any other architecture."""

from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.numpy import save_file
from torch import Tensor, nn
from transformers.utils import cached_file

from paratypes.generation.network.base_model import BASE_FILES
from paratypes.generation.network.editor import (
    DECODER_FILE,
    DECODER_TOKENS_TENSOR,
    ENCODER_FILE,
    LOG_PROBABILITIES_TENSOR,
    NEXT_TOKENS_TENSOR,
    PROMPT_TENSOR,
    TOP_K,
    build_metadata,
)
from paratypes.runtime.model_directory import compute_checksum, split_revision
from paratypes.training.adapters import ALPHA_PER_RANK
from paratypes.training.onnx_export import export_onnx, save_int8_model

_ENCODER_STATES_TENSOR = "memory"


class _Encoder(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.encoder = model.get_encoder()

    def forward(self, prompt_ids: Tensor) -> Any:
        return self.encoder(input_ids=prompt_ids)[0]


class _Decoder(nn.Module):
    """One decoding step without a key-value cache: slower, but independent of the architecture."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, decoder_input_ids: Tensor, encoder_states: Tensor) -> tuple[Tensor, Tensor]:
        logits = self.model(
            encoder_outputs=(encoder_states.expand(decoder_input_ids.shape[0], -1, -1),),
            decoder_input_ids=decoder_input_ids,
            use_cache=False,
        ).logits
        log_probabilities, token_ids = logits[:, -1].log_softmax(-1).topk(TOP_K)
        return log_probabilities, token_ids


def export_seq2seq(model: Any, output_directory: Path) -> list[str]:
    """Write the encoder and decoder graphs that `NetworkEditor` runs. Return their file names."""
    model.set_attn_implementation("eager")  # other implementations branch on sequence lengths
    prompt_ids = torch.ones(1, 7, dtype=torch.long)
    decoder_input_ids = torch.ones(3, 5, dtype=torch.long)
    encoder = _Encoder(model)
    encoder_graph = export_onnx(encoder, {PROMPT_TENSOR: prompt_ids}, [_ENCODER_STATES_TENSOR])
    save_int8_model(encoder_graph, output_directory / ENCODER_FILE)
    del encoder_graph  # release its copy of the weights before the decoder is traced
    decoder_inputs = {
        DECODER_TOKENS_TENSOR: decoder_input_ids,
        _ENCODER_STATES_TENSOR: encoder(prompt_ids).detach(),
    }
    output_names = [LOG_PROBABILITIES_TENSOR, NEXT_TOKENS_TENSOR]
    decoder_graph = export_onnx(_Decoder(model), decoder_inputs, output_names)
    metadata = build_metadata(model.config.to_dict(), batch_invariant=False)
    onnx.helper.set_model_props(decoder_graph, metadata)
    save_int8_model(decoder_graph, output_directory / DECODER_FILE)
    return [ENCODER_FILE, DECODER_FILE]


def _locate_base_file(base_model: str, file_name: str, **options: Any) -> Any:
    name, revision = split_revision(base_model)
    return cached_file(name, file_name, revision=revision, **options)


def supports_adapter_export(config: Any, base_model: str) -> bool:
    """Return whether `base_model` is a standard BART, whose adapter merges without PyTorch."""
    return bool(
        config.model_type == "bart"
        and config.activation_function == "gelu"
        and config.tie_word_embeddings
        and all(
            _locate_base_file(base_model, file_name, _raise_exceptions_for_missing_entries=False)
            for file_name in BASE_FILES
        )
    )


def export_adapter(network: Any, path: Path) -> None:
    """Write the LoRA matrices of `network` in float16, with the scaling folded into `up`."""
    matrices: dict[str, Any] = {}
    for name, layer in network.base_model.model.model.named_modules():
        if hasattr(layer, "lora_A"):
            matrices[f"{name}.down"] = layer.lora_A["default"].weight
            matrices[f"{name}.up"] = layer.lora_B["default"].weight * ALPHA_PER_RANK
    save_file({name: matrix.detach().half().numpy() for name, matrix in matrices.items()}, path)


def build_base_model_reference(base_model: str) -> dict[str, Any]:
    """Return the manifest entry that pins the name, revision and checksums of `base_model`."""
    paths = [Path(_locate_base_file(base_model, file_name)) for file_name in BASE_FILES]
    is_local = Path(base_model).is_dir()
    return {
        "name": str(Path(base_model).resolve()) if is_local else split_revision(base_model)[0],
        "revision": None if is_local else paths[0].parent.name,
        "files": {path.name: compute_checksum(path) for path in paths},
    }
