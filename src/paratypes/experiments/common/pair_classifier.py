"""The detector network as the experiments use it: in PyTorch, unquantized and uncalibrated."""

from collections.abc import Sequence
from pathlib import Path

import torch

from paratypes.corpora.pairs import LabelledPair
from paratypes.detection.decoding import Calibration, decode_prediction
from paratypes.detection.encoding import encode_pair
from paratypes.detection.model import create_logits
from paratypes.experiments.common.datasets import sample_items
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.experiments.common.training_config import TrainingConfig
from paratypes.results import Detection
from paratypes.runtime.pytorch import select_device
from paratypes.training.detector.export import convert_to_inputs
from paratypes.training.detector.trainer import fit_detector
from paratypes.training.recipe import Recipe, Source

_INFERENCE_BATCH_SIZE = 32


class PairClassifier:
    """A detector network that the constructor trains, with a checkpoint in `output_directory`.

    `start_from` is the output directory of an earlier classifier that provides initial weights.
    """

    def __init__(
        self,
        encoder: str,
        pairs: Sequence[LabelledPair],
        training: TrainingConfig,
        seed: int,
        output_directory: Path,
        start_from: Path | None = None,
    ) -> None:
        recipe = Recipe(
            (Source(output_directory.name),),
            encoder,
            start_from=str(start_from.resolve()) if start_from else None,
            epochs=training.epochs,
            learning_rate=training.learning_rate,
            batch_pieces=training.batch_pieces,
            seed=seed,
        )
        train_pairs = sample_items(pairs, training.pairs, seed)
        self._network, self._tokenizer = fit_detector(recipe, [train_pairs], output_directory)
        self._network.to(select_device())

    def detect_in_steps(
        self, run: ExperimentRun, step_name: str, pairs: Sequence[LabelledPair]
    ) -> list[Detection]:
        """Return a detection for each pair, in resumable steps."""
        records = run.run_batches(
            step_name,
            pairs,
            lambda batch: map(Detection.to_dict, self.detect_pairs(batch)),
            _INFERENCE_BATCH_SIZE,
            lambda pair: len(pair.text1 + pair.text2),
        )
        return list(map(Detection.from_dict, records))

    @torch.no_grad()
    def detect_pairs(self, pairs: list[LabelledPair]) -> list[Detection]:
        """Return a detection for each pair of one batch."""
        encodings = [encode_pair(self._tokenizer, pair.text1, pair.text2) for pair in pairs]
        inputs = convert_to_inputs(encodings)
        outputs = self._network(**{name: inputs[name].to(select_device()) for name in inputs})
        arrays = {name: value.cpu().numpy() for name, value in outputs.items()}
        detections = []
        for row, (pair, encoding) in enumerate(zip(pairs, encodings, strict=True)):
            logits = create_logits(encoding, {name: array[row] for name, array in arrays.items()})
            prediction = decode_prediction(encoding, logits, Calibration())
            verdict = prediction.paraphrase, prediction.score
            detections.append(Detection(pair.text1, pair.text2, *verdict, prediction.changes))
        return detections
