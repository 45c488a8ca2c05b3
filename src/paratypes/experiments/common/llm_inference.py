"""Language model inference in resumable experiment steps."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import PositiveInt

from paratypes.core.errors import ModelError, RetryableError
from paratypes.core.requests import TypeRequest
from paratypes.corpora.pairs import LabelledPair
from paratypes.evaluation.generation_examples import FAILED_PREDICTION
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.io import Row
from paratypes.llm.chat import ResponseError
from paratypes.llm.model import LanguageModel
from paratypes.llm.prompts import PromptStyle
from paratypes.results import Detection

# The keys of the records in saved step files.
_PREDICTION_KEY = "answer"
_FAILURE_KEY = "failure"


@dataclass(frozen=True)
class InferenceConfig:
    """Options for `LanguageModel`: the `asking` table of an experiment config."""

    max_tokens: PositiveInt = 512
    batch: PositiveInt = 8
    """The number of prompts in a batch."""
    endpoint: str | None = None
    key_variable: str | None = None
    """The environment variable that holds the endpoint's API key."""


class ResumablePredictor:
    """A language model with one prompt style. It is loaded only if a step is not cached."""

    def __init__(
        self,
        run: ExperimentRun,
        step_prefix: str,
        model_name: str,
        prompt_style: PromptStyle,
        config: InferenceConfig,
    ) -> None:
        self._run = run
        self._step_prefix = step_prefix
        self._model_name = model_name
        self._prompt_style = prompt_style
        self._config = config
        self.failure_counts = Counter[str]()
        """The number of unusable responses, by failure reason."""

    @cached_property
    def _model(self) -> LanguageModel:
        return LanguageModel(
            self._model_name,
            prompt=self._prompt_style,
            endpoint=self._config.endpoint,
            key_variable=self._config.key_variable,
            max_tokens=self._config.max_tokens,
        )

    def detect_pairs(
        self, task_name: str, pairs: Sequence[LabelledPair], typed: bool = True
    ) -> list[Detection | None]:
        """Return a detection for each pair, or `None` where the response is unusable."""

        def predict_batch(batch: Sequence[LabelledPair]) -> Iterable[Row | ResponseError]:
            texts = ((pair.text1, pair.text2) for pair in batch)
            results = self._model.detect_all(texts, typed=typed, batch_size=self._config.batch)
            for result in results:
                yield result if isinstance(result, ResponseError) else result.to_dict()

        # A local model scores one pair at a time, which can take half a minute.
        batch_size = self._config.batch if self._config.endpoint else 1
        rows = self._predict_in_steps(task_name, pairs, predict_batch, batch_size)
        return [row and Detection.from_dict(row) for row in rows]

    def rewrite_texts(
        self, task_name: str, inputs: Sequence[tuple[str, Sequence[TypeRequest]]]
    ) -> list[str]:
        """Return the first rewrite of each text, or `FAILED_PREDICTION` if there is none."""
        predictions = self._predict_in_steps(
            task_name,
            inputs,
            lambda batch: self._model.rewrite_all(batch, batch_size=self._config.batch),
            self._config.batch,
        )
        return [rewrites[0] if rewrites else FAILED_PREDICTION for rewrites in predictions]

    def _predict_in_steps[Input](
        self,
        task_name: str,
        inputs: Sequence[Input],
        predict_batch: Callable[[Sequence[Input]], Iterable[Any]],
        batch_size: int,
    ) -> list[Any]:
        records = self._run.run_batches(
            f"{self._step_prefix}, {task_name}",
            inputs,
            lambda batch: map(_build_record, predict_batch(batch)),
            batch_size,
        )
        self.failure_counts.update(r[_FAILURE_KEY] for r in records if _FAILURE_KEY in r)
        return [record.get(_PREDICTION_KEY) for record in records]


def _build_record(result: Any) -> Row:
    """Serialize a result. A transient error aborts the step, so it is neither cached nor scored."""
    if not isinstance(result, ResponseError):
        return {_PREDICTION_KEY: result}
    if isinstance(result, RetryableError):
        raise ModelError(f"{result}; rerun the same command to resume")
    return {_FAILURE_KEY: result.reason}


def get_short_model_name(model_name: str) -> str:
    """Return the last component of a repository name or directory path."""
    return model_name.rstrip("/").rpartition("/")[2]
