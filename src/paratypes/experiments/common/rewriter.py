"""The paper's generation model: a sequence-to-sequence model that outputs whole sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from pydantic import NonNegativeInt, PositiveInt
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from paratypes.experiments.common.datasets import sample_items
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.experiments.common.training_config import TrainingConfig
from paratypes.runtime.pytorch import load_pretrained, select_device
from paratypes.training.adapters import add_adapter
from paratypes.training.batches import batch_epochs
from paratypes.training.generator.examples import TextExample
from paratypes.training.loop import (
    CHECKPOINT_FILE,
    compute_fingerprint,
    create_parameter_group,
    fit_network,
    load_weights,
)

_INFERENCE_BATCH_SIZE = 32
_IGNORE_INDEX = -100


@dataclass(frozen=True)
class RewriterConfig:
    """The `rewriting` table of an experiment config."""

    rank: NonNegativeInt = 0
    """The rank of the LoRA adapter. With 0, all weights are trained."""
    beams: PositiveInt = 4
    output_pieces: PositiveInt = 128
    """The maximum number of generated tokens."""


class Rewriter:
    """A model that the constructor trains, with a checkpoint in `output_directory`.

    `start_from` is the output directory of an earlier rewriter that provides initial weights.
    `batching_examples` correspond to `examples`, and their lengths determine the batches. A control
    with shorter prompts needs them to take the same steps on the same pairs as its treatment.
    """

    def __init__(
        self,
        base_model: str,
        config: RewriterConfig,
        examples: Sequence[TextExample],
        training: TrainingConfig,
        seed: int,
        output_directory: Path,
        start_from: Path | None = None,
        batching_examples: Sequence[TextExample] | None = None,
    ) -> None:
        torch.manual_seed(seed)
        self._config, self._device = config, select_device()
        self._tokenizer = load_pretrained(AutoTokenizer, base_model, split_special_tokens=True)
        network = load_pretrained(AutoModelForSeq2SeqLM, base_model, dtype=torch.float32)
        if config.rank:
            network = add_adapter(network, config.rank)
        if start_from:
            load_weights(network, start_from / CHECKPOINT_FILE)
        self._network = network.to(self._device)
        batches = self._create_batches(examples, batching_examples or examples, training, seed)
        self._train_network(batches, training, seed, output_directory / CHECKPOINT_FILE)
        if config.rank:
            self._network = self._network.merge_and_unload()

    def rewrite_in_steps(
        self, run: ExperimentRun, step_name: str, prompts: Sequence[str]
    ) -> list[str]:
        """Return an output for each prompt, in resumable steps."""
        return run.run_batches(step_name, prompts, self.rewrite_texts, _INFERENCE_BATCH_SIZE, len)

    def rewrite_texts(self, prompts: list[str]) -> list[str]:
        """Return the best beam search output for each prompt of one batch."""
        token_ids = self._network.generate(
            **self._encode_batch(prompts),
            num_beams=self._config.beams,
            max_new_tokens=self._config.output_pieces,
            # Override the summarization defaults in some models' generation configs.
            do_sample=False,
            min_length=0,
            length_penalty=1.0,
            no_repeat_ngram_size=0,
        )
        texts = self._tokenizer.batch_decode(token_ids, skip_special_tokens=True)
        return [text.strip() for text in texts]

    def _create_batches(
        self,
        examples: Sequence[TextExample],
        batching_examples: Sequence[TextExample],
        training: TrainingConfig,
        seed: int,
    ) -> list[list[TextExample]]:
        indices = sample_items(range(len(examples)), training.pairs, seed)
        lengths = [
            tuple(map(len, self._tokenizer(list(batching_examples[index][::-1])).input_ids))
            for index in indices
        ]
        sample = [examples[index] for index in indices]
        return batch_epochs(sample, lengths, training.epochs, training.batch_pieces, seed)

    def _train_network(
        self,
        batches: list[list[TextExample]],
        training: TrainingConfig,
        seed: int,
        checkpoint_path: Path,
    ) -> None:
        def compute_loss(batch: list[TextExample]) -> Any:
            self._network.train(training.epochs > 1)  # dropout is slow, and needless in one epoch
            prompts, targets = map(list, zip(*batch, strict=True))
            inputs = self._encode_batch(prompts, targets)
            inputs.labels[inputs.labels == self._tokenizer.pad_token_id] = _IGNORE_INDEX
            return self._network(**inputs, use_cache=False).loss

        groups = [create_parameter_group(self._network, training.learning_rate)]
        run_identity = f"{training} {compute_fingerprint(batches)}"
        fit_network(
            self._network, groups, batches, compute_loss, checkpoint_path, seed, run_identity
        )

    def _encode_batch(self, prompts: list[str], targets: list[str] | None = None) -> Any:
        options = {"padding": True, "return_tensors": "pt", "return_token_type_ids": False}
        return self._tokenizer(prompts, text_target=targets, **options).to(self._device)
