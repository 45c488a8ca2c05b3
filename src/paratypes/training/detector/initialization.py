"""The initial state of a run: a pretrained encoder, an earlier checkpoint or an exported model."""

from pathlib import Path

from tokenizers import Tokenizer
from transformers import AutoTokenizer

from paratypes.core.errors import InputError
from paratypes.detection.decoding import Calibration
from paratypes.runtime.model_directory import MANIFEST_FILE, locate_model, read_manifest
from paratypes.runtime.onnx_session import load_tokenizer
from paratypes.runtime.pytorch import load_pretrained
from paratypes.training.detector.dequantization import load_exported_weights
from paratypes.training.detector.network import DetectorNetwork
from paratypes.training.loop import CHECKPOINT_FILE, load_weights
from paratypes.training.recipe import Recipe, Source

SHIPPED_MODEL_NAME = "shipped"


def create_adaptation_recipe(sources: tuple[Source, ...], start_from: str) -> Recipe:
    """Return a recipe that fine-tunes the detector `start_from` on a few hundred pairs."""
    manifest = read_manifest(_locate_detector(start_from), "detector")
    return Recipe(
        sources,
        encoder=manifest["recipe"]["encoder"],
        layers=manifest["recipe"].get("layers"),
        vocabulary=manifest["recipe"]["vocabulary"],
        window=manifest["window"],
        start_from=start_from,
        epochs=3,
        learning_rate=5e-5,
        head_learning_rate=2e-4,
        batch_pieces=300,
        frozen_layers=6,
        dropout=False,
        held_out=0,  # too few pairs to improve on the calibration of `start_from`
    )


def create_initial_network(
    recipe: Recipe, output_directory: Path
) -> tuple[DetectorNetwork, Tokenizer]:
    """Load the checkpoint in `recipe.start_from` if it is usable, or else its exported weights."""
    model_directory = _locate_detector(recipe.start_from) if recipe.start_from else None
    if model_directory and model_directory.resolve() == output_directory.resolve():
        raise InputError(f"start_from is the output directory, {output_directory}: choose another")
    network = DetectorNetwork(recipe.encoder, recipe.layers)
    if model_directory and _has_float_checkpoint(model_directory):
        load_weights(network, model_directory / CHECKPOINT_FILE)
    elif model_directory:
        read_manifest(model_directory, "detector")  # validates the checksums
        load_exported_weights(network, model_directory)
        return network, load_tokenizer(model_directory)
    return network, load_encoder_tokenizer(recipe.encoder)


def read_initial_calibration(recipe: Recipe) -> Calibration:
    """Return the calibration of `recipe.start_from`, or the default if no model was exported."""
    model_directory = _locate_detector(recipe.start_from) if recipe.start_from else None
    if model_directory and (model_directory / MANIFEST_FILE).exists():
        return Calibration(**read_manifest(model_directory, "detector")["calibration"])
    return Calibration()


def load_encoder_tokenizer(encoder: str) -> Tokenizer:
    tokenizer: Tokenizer = load_pretrained(AutoTokenizer, encoder).backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # as at inference, a literal "[SEP]" is text
    return tokenizer


def _has_float_checkpoint(model_directory: Path) -> bool:
    """A run on dequantized weights is continued from its export, to be rounded stochastically."""
    return (model_directory / CHECKPOINT_FILE).exists() and not (
        (model_directory / MANIFEST_FILE).exists()
        and read_manifest(model_directory, "detector").get("dequantized")
    )


def _locate_detector(name: str) -> Path:
    return locate_model(None if name == SHIPPED_MODEL_NAME else name, "detector")
