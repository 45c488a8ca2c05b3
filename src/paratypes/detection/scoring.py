"""Run the network on aligned segments, and convert its logits to scores and changes."""

from collections.abc import Iterable
from functools import cache, partial

from paratypes.core.concurrency import map_in_order
from paratypes.core.job_context import report_progress
from paratypes.core.logits import sigmoid
from paratypes.core.typology import TYPE_INDEX
from paratypes.detection.alignment import Move
from paratypes.detection.decoding import Calibration, compute_paraphrase_score, decode_prediction
from paratypes.detection.model import UNRELATED, DetectorModel
from paratypes.detection.overrides import infer_with_overrides
from paratypes.detection.prediction import PairPrediction
from paratypes.detection.segments import Segment
from paratypes.results import Change, Effect


class SegmentScorer:
    """The state of one detection. The network runs at most once on any two excerpts."""

    def __init__(self, model: DetectorModel, calibration: Calibration, window: int) -> None:
        self._tokenizer, self._calibration, self._window = model.tokenizer, calibration, window
        self._worker_count = model.worker_count
        self.infer = cache(partial(infer_with_overrides, model))
        self.fits_window = cache(lambda *texts: len(model.tokenizer.encode(*texts)) <= window)

    def infer_in_parallel(self, segments: Iterable[Segment]) -> None:
        """Fill the cache of `infer` for `segments` concurrently."""
        pairs = dict.fromkeys(segment.texts for segment in segments if all(segment.texts))
        results = map_in_order(lambda texts: self.infer(*texts), pairs, self._worker_count)
        list(report_progress("Reading the changed passages", results, len(pairs)))

    def score_paraphrase(self, segment: Segment) -> float:
        if not all(segment.texts):
            return 0.0
        return compute_paraphrase_score(self.infer(*segment.texts)[1], self._calibration)

    def score_relatedness(self, text1: str, text2: str) -> float:
        texts = (
            (text1, text2)
            if self.fits_window(text1, text2)
            else map(self._truncate_to_half_window, (text1, text2))
        )
        return float(sigmoid(-self.infer(*texts)[1].mismatch[UNRELATED]))

    def score_move(self, move: Move) -> tuple[float, Change]:
        """Run the network on the moved segment and `move.neighbor`, in both orders."""
        excerpts = sorted((move.segment.first, move.neighbor.first), key=lambda item: item.spans)
        earlier, later = (self._truncate_to_half_window(excerpt.text) for excerpt in excerpts)
        logits = self.infer(f"{earlier} {later}", f"{later} {earlier}")[1]
        type_score = round(float(sigmoid(logits.types[TYPE_INDEX["order"]])), 4)
        change = Change("order", *move.segment.spans, type_score)
        return compute_paraphrase_score(logits, self._calibration), change

    def decode_segment(
        self, segment: Segment, paraphrase: bool | None = None, effects: set[Effect] | None = None
    ) -> PairPrediction:
        """Decode `segment`. `paraphrase` and `effects` override its own verdict and effects."""
        if not all(segment.texts):
            change = Change("addition-deletion", *segment.spans, preserves_meaning=False)
            return PairPrediction(0.0, (change,))
        pair, logits = self.infer(*segment.texts)
        prediction = decode_prediction(pair, logits, self._calibration, paraphrase, effects)
        return prediction.map_changes(segment.map_change_to_source)

    def _truncate_to_half_window(self, text: str) -> str:
        """Return the start of `text` that fills at most half of the window."""
        offsets = self._tokenizer.encode(text, add_special_tokens=False).offsets
        return text[: offsets[: self._window // 2 - 2][-1][1]] if offsets else text
