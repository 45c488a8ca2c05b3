"""The public interface of paraphrase type detection."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from paratypes.core.concurrency import map_in_order
from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.detection.decoding import Calibration
from paratypes.detection.model import DetectorModel
from paratypes.detection.pipeline import predict_paraphrase
from paratypes.detection.prediction import PairPrediction
from paratypes.detection.scoring import SegmentScorer
from paratypes.detection.summary import predict_summary
from paratypes.results import Change, Detection
from paratypes.runtime.model_directory import locate_model, read_manifest
from paratypes.runtime.onnx_session import Device
from paratypes.text.language import get_language_warning
from paratypes.text.normalization import normalize_typography
from paratypes.text.validation import validate_text

MAX_CHARACTERS = 100_000


class Detector:
    """Classifies text pairs as paraphrases and locates their typed changes. Thread-safe.

    Args:
        model: A model directory or a Hugging Face Hub repository. Defaults to the shipped model.
        device: `"cpu"`, or `"cuda"` with `onnxruntime-gpu`.

    Raises:
        ModelError: The model is missing, corrupt or incompatible, or CUDA is unavailable.
        InputError: `device` is neither `"cpu"` nor `"cuda"`.
    """

    def __init__(self, model: str | Path | None = None, *, device: Device = "cpu") -> None:
        model_directory = locate_model(model, "detector")
        manifest = read_manifest(model_directory, "detector")
        self._model = DetectorModel(model_directory, device)
        self.worker_count = self._model.worker_count
        """The number of concurrent calls that keep the device busy."""
        self._window_size: int = manifest["window"]
        self._calibration = Calibration(**manifest["calibration"])

    def detect(self, text1: str, text2: str, *, summary: bool = False) -> Detection:
        """Detect the changes between two texts. Swapping the texts mirrors the result exactly.

        Args:
            text1: The first text, of at most 100,000 characters.
            text2: The second text, with the same limit.
            summary: Read `text2` as a summary of `text1`, and also set `supported` and
                `support_score`. The result then depends on the order of the texts.

        Returns:
            The verdict, the paraphrase probability and the typed changes.

        Raises:
            InputError: A text is not a string, or is blank, too long or invalid Unicode.
        """
        validate_text(text1, "text1", MAX_CHARACTERS)
        validate_text(text2, "text2", MAX_CHARACTERS)
        supported = support_score = None
        if summary:
            pair = NormalizedPair(text1, text2)
            prediction, support_score = predict_summary(self.create_scorer(), *pair.texts)
            prediction, supported = (
                prediction.map_changes(pair.restore_change),
                support_score >= 0.5,
            )
        else:
            prediction = self.predict(text1, text2)
        return Detection(
            text1,
            text2,
            prediction.paraphrase,
            prediction.score,
            prediction.changes,
            get_language_warning({"text1": text1, "text2": text2}),
            supported,
            support_score,
        )

    def stream(
        self, pairs: Iterable[tuple[str, str]], workers: int | None = None, *, summary: bool = False
    ) -> Iterator[Detection]:
        """Run `detect` on many pairs in a thread pool.

        Args:
            pairs: The `(text1, text2)` pairs, which are consumed lazily.
            workers: The number of threads. Default: one per CPU core, or more for a GPU.
            summary: As in `detect`.

        Returns:
            An iterator over the detections, in input order.

        Raises:
            InputError: Iteration reaches a pair with an invalid text.
        """

        def detect_pair(pair: tuple[str, str]) -> Detection:
            if isinstance(pair, str | Mapping):  # unpacking would yield characters or column names
                raise InputError(
                    f"the item of type {type(pair).__name__} is not a pair of texts; "
                    "for a table, use paratypes.detect_columns"
                )
            return self.detect(*pair, summary=summary)

        return map_in_order(detect_pair, pairs, workers or self.worker_count)

    def predict(self, text1: str, text2: str) -> PairPrediction:
        """Like `detect`, without input validation and with the logits that the verifier needs."""
        if text1 > text2:  # a canonical order makes the result symmetric
            return self.predict(text2, text1).swap_sides()
        pair = NormalizedPair(text1, text2)
        return predict_paraphrase(self.create_scorer(), *pair.texts).map_changes(
            pair.restore_change
        )

    def create_scorer(self) -> SegmentScorer:
        """Return a scorer with an empty cache, for one pair of texts."""
        return SegmentScorer(self._model, self._calibration, self._window_size)


class NormalizedPair:
    """Two texts without typographic artifacts, with a mapping back to their original offsets."""

    def __init__(self, text1: str, text2: str) -> None:
        self.strings = normalize_typography(text1, text2), normalize_typography(text2, text1)
        self.texts = self.strings[0].text, self.strings[1].text

    def restore_spans(
        self, spans1: Iterable[Span], spans2: Iterable[Span]
    ) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        first, second = self.strings
        return tuple(map(first.to_original, spans1)), tuple(map(second.to_original, spans2))

    def restore_change(self, change: Change) -> Change:
        spans1, spans2 = self.restore_spans(change.spans1, change.spans2)
        return replace(change, spans1=spans1, spans2=spans2)
