import tracemalloc
from collections import Counter

import pytest
from support.pair_files import PROFILE_PAIRS

import paratypes
from paratypes import InputError
from paratypes.profiling.deviation import compute_deviations
from paratypes.profiling.measurement import PairMeasurement
from paratypes.profiling.summary import summarize_measurements


def test_profile_aggregates_detections(detector):
    profile = paratypes.profile(iter(PROFILE_PAIRS), detector=detector)
    detections = [detector.detect(*pair) for pair in PROFILE_PAIRS]
    assert +Counter(profile.types) == Counter(
        change.type for detection in detections for change in detection.changes
    )
    assert (profile.pairs, profile.paraphrases, profile.failed) == (4, 3, 0)
    assert profile.share("synonym") == 1 / profile.changes
    assert sum(profile.groups.values()) == profile.changes
    assert profile.lexical_deviation == pytest.approx((2 / 5 + 1) / 4)


def test_profile_with_invalid_pairs_counts_failures_and_keeps_metrics(detector):
    profile = paratypes.profile(
        [PROFILE_PAIRS[0], ("", "Hi."), "ab", (1, 2), PROFILE_PAIRS[1]], detector=detector
    )
    failures = {"failed": 3, "first_error": "row 2: text1 is empty"}
    assert (
        profile.to_dict()
        == paratypes.profile(PROFILE_PAIRS[:2], detector=detector).to_dict() | failures
    )
    with pytest.raises(InputError, match="no rows"):
        paratypes.profile([], detector=detector)


def test_summarize_measurements_retains_no_measurement():
    deviations = compute_deviations(*PROFILE_PAIRS[1])
    measurements = (
        ({}, PairMeasurement(True, ("order",), False, **deviations)) for _ in range(20_000)
    )
    tracemalloc.start()
    profile = summarize_measurements(measurements, "many")
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert profile.types["order"] == 20_000
    assert peak_bytes < 100_000


def test_profile_without_changes_renders_chart(detector):
    assert "No changes" in paratypes.profile([PROFILE_PAIRS[2]], detector=detector)._repr_html_()


def test_pair_measurement_from_dict_inverts_to_dict():
    measurement = PairMeasurement(True, ("order", "synonym"), False, 0.25, 0.5, ("none", "adds"))
    assert PairMeasurement.from_dict(measurement.to_dict()) == measurement
