"""Training hyperparameters for the experiments' classifiers and rewriters."""

from dataclasses import dataclass

from pydantic import PositiveFloat, PositiveInt


@dataclass(frozen=True)
class TrainingConfig:
    """The `training` and `prior` tables of an experiment config."""

    learning_rate: PositiveFloat
    epochs: PositiveInt = 1
    pairs: PositiveInt | None = None
    """The size of the training sample. By default, all pairs are used."""
    batch_pieces: PositiveInt = 900
    """The maximum number of tokens in a batch, including padding."""
