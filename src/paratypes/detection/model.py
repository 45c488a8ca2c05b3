"""Inference of the detector network in ONNX Runtime."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from paratypes.core.concurrency import Batcher, count_device_workers
from paratypes.core.job_context import raise_if_cancelled
from paratypes.core.typology import IDENTITY_INDEX, TYPE_INDEX
from paratypes.detection.encoding import EncodedPair, create_batch, encode_pair
from paratypes.runtime.onnx_session import Device, create_session, load_tokenizer, validate_device

WEIGHTS_FILE = "model.onnx"
UNCERTAINTY_MARGIN = 1.0
"""A verdict logit with a smaller magnitude is averaged over both text orders."""
VETO_SLOPE = 3.0
"""Scales a negative `ALTERS` logit, so that an unlikely alteration does not cap the verdict."""
MIN_LOGIT = -8.0
UNMATCHED, ALTERED = range(2)
"""The columns of `DetectorLogits.effects`."""
OMITS, ADDS, ALTERS, UNRELATED = range(4)
"""The entries of `DetectorLogits.mismatch`."""
FloatArray = NDArray[np.float32]
_MAX_BATCH_SIZE = 64
_PAIR_OUTPUTS = ("verdict", "types", "mismatch")
"""The outputs without a word axis."""


@dataclass
class DetectorLogits:
    """The network's output logits for one pair. The field names are ONNX output names."""

    verdict: FloatArray
    """The texts are paraphrases."""
    types: FloatArray
    """Per type: the pair has such a change."""
    labels: FloatArray
    """Per word and type: the narrowest change on the word is of this type."""
    cover: FloatArray
    """Per word and type: some change of this type includes the word."""
    breaks: FloatArray
    """Per word: a change on it alters the meaning."""
    flaws: FloatArray
    """Per word: it is part of a grammar error."""
    implied: FloatArray
    """Per changed word of an entailment: it is in the entailed text."""
    links: FloatArray
    """Per word pair: one change includes both."""
    effects: FloatArray
    """Per word: the other text lacks its content, or conflicts with it."""
    mismatch: FloatArray
    """The second text omits, adds or alters content, or is unrelated to the first."""


OUTPUT_NAMES = [field.name for field in fields(DetectorLogits)]


class DetectorModel:
    """The tokenizer and ONNX session of a detector's model directory."""

    def __init__(self, model_directory: Path, device: Device = "cpu") -> None:
        self.tokenizer = load_tokenizer(model_directory)
        validate_device(device)
        self.worker_count = count_device_workers(device)
        graph: Path | bytes = model_directory / WEIGHTS_FILE
        if device == "cuda":
            from paratypes.runtime.float_graph import dequantize_graph  # onnx is slow to import

            graph = dequantize_graph(model_directory / WEIGHTS_FILE)
        self._session = create_session(graph, device)
        self._input_names = [tensor.name for tensor in self._session.get_inputs()]
        self._output_names = [tensor.name for tensor in self._session.get_outputs()]
        # int8 scales are computed per call, so on a CPU a batch would change the results.
        # A format-1 graph has no mask, and takes one pair.
        is_batched = device == "cuda" and "token_mask" in self._input_names
        self._batcher = Batcher(self._run_batch) if is_batched else None

    def __call__(self, text1: str, text2: str) -> tuple[EncodedPair, DetectorLogits]:
        """Encode a pair and compute its logits."""
        pair = encode_pair(self.tokenizer, text1, text2)
        logits = self._compute_logits(pair)
        if abs(logits.verdict) < UNCERTAINTY_MARGIN:
            swapped_logits = self._compute_logits(encode_pair(self.tokenizer, text2, text1))
            logits.verdict = (logits.verdict + swapped_logits.verdict) / 2
        # The verdict is trained on lenient labels too, but an alteration excludes a paraphrase.
        unaltered = -logits.mismatch[ALTERS]
        logits.verdict = np.minimum(logits.verdict, max(unaltered, VETO_SLOPE * unaltered))
        return pair, logits

    def _compute_logits(self, pair: EncodedPair) -> DetectorLogits:
        raise_if_cancelled()
        if self._batcher:
            return self._batcher(pair, None, _MAX_BATCH_SIZE)
        return self._run_batch([pair])[0]

    def _run_batch(self, pairs: list[EncodedPair]) -> list[DetectorLogits]:
        batch = create_batch(pairs)
        inputs = {name: batch[name] for name in self._input_names}
        outputs = self._session.run(self._output_names, inputs)
        return [
            create_logits(pair, dict(zip(self._output_names, row, strict=True)))
            for pair, *row in zip(pairs, *outputs, strict=True)
        ]


def create_logits(pair: EncodedPair, outputs: dict[str, FloatArray]) -> DetectorLogits:
    """Remove the padding from one row of a batch's outputs."""
    word_count = len(pair.words)
    logits = {
        name: values if name in _PAIR_OUTPUTS else values[:word_count]
        for name, values in outputs.items()
    }
    logits["links"] = logits["links"][:, :word_count]
    if "effects" not in logits:
        logits |= _derive_effects(logits, pair.boundary)
    return DetectorLogits(**logits)


def _derive_effects(logits: dict[str, FloatArray], boundary: int) -> dict[str, FloatArray]:
    """Derive the outputs that a format-1 model lacks: `breaks` on an insertion is `UNMATCHED`."""
    is_insertion = logits["labels"].argmax(1) == TYPE_INDEX["addition-deletion"]
    unmatched, altered = (
        np.where(mask, logits["breaks"], MIN_LOGIT) for mask in (is_insertion, ~is_insertion)
    )
    maxima = [unmatched[:boundary].max(), unmatched[boundary:].max(), altered.max()]
    is_mostly_changed = (logits["labels"].argmax(1) != IDENTITY_INDEX).mean() > 0.7
    mismatch = np.minimum(
        [*maxima, -MIN_LOGIT if is_mostly_changed else MIN_LOGIT], -logits["verdict"]
    )
    return {"effects": np.stack([unmatched, altered], 1), "mismatch": mismatch.astype(np.float32)}
