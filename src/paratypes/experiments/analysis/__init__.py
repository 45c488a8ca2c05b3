"""The type correlation and similarity analysis."""

from paratypes.experiments.analysis.experiment import Config, run_experiment

__all__ = ["Config", "run_experiment"]
