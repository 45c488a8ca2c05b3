import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from support.text_strategies import TEXTS

import paratypes
from paratypes import Detector, InputError, ModelError
from paratypes.runtime.model_directory import MANIFEST_FILE, SHIPPED_MODELS_DIRECTORY


def extract_changes(detection):
    def join_spans(text, spans):
        return " … ".join(text[start:end] for start, end in spans)

    return [
        (
            change.type,
            join_spans(detection.text1, change.spans1),
            join_spans(detection.text2, change.spans2),
        )
        for change in detection.changes
    ]


@pytest.mark.parametrize(
    ("text1", "text2", "expected_change"),
    [
        ("They buy a house.", "They purchase a house.", ("synonym", "buy", "purchase")),
        ("Zoë can't  go.", "Zoë cannot go.", ("spelling", "can't", "cannot")),
        ("We met on Monday.", "On Monday, we met.", ("order", "on Monday", "On Monday")),
        ("It may snow later.", "It might snow later.", ("modal", "may", "might")),
        (
            "Rain delayed us.",
            "We were delayed by rain.",
            ("diathesis", "Rain delayed us", "We were delayed by rain"),
        ),
    ],
)
def test_detect_returns_type_and_linked_spans_of_single_change(
    detector, text1, text2, expected_change
):
    detection = detector.detect(text1, text2)
    assert detection.paraphrase
    assert extract_changes(detection) == [expected_change]


def test_detect_locates_meaning_altering_change_in_non_paraphrase(detector):
    detection = detector.detect("Begin with 5 tablets a day.", "Start with 8 tablets a day.")
    alterations = [change for change in detection.changes if not change.preserves_meaning]
    assert not detection.paraphrase
    assert [detection.text2[start:][0] for change in alterations for start, _ in change.spans2] == [
        "8"
    ]


@pytest.mark.parametrize("variant", ["Zoë's here.", " Zoë's  here.\n", "Zoe\u0308’s here."])
def test_detect_returns_no_changes_for_texts_equal_after_normalization(variant):
    detection = paratypes.detect("Zoë's here.", variant)
    assert (detection.paraphrase, detection.score, detection.changes) == (True, 1.0, ())


@pytest.mark.parametrize(
    ("text1", "text2", "message"),
    [
        ("", "Hi.", "text1 is empty"),
        ("Hi.", " \n", "text2 is empty"),
        (None, "Hi.", "text1 is missing"),
        ("Hi.", "\ud800", "text2 is not valid Unicode"),
        ("Hi.", "a " * 60_000, "the limit is 100,000"),
    ],
    ids=range(5),
)
def test_detect_names_parameter_of_invalid_text(detector, text1, text2, message):
    with pytest.raises(InputError, match=message):
        detector.detect(text1, text2)


@pytest.mark.parametrize("separator", [". ", " and "])
def test_detect_locates_change_at_end_of_600_words(detector, separator):
    prefix = separator.join(f"Crew {n} checked the old valve" for n in range(100))
    detection = detector.detect(f"{prefix} on Monday.", f"{prefix} on Friday.")
    assert not detection.paraphrase
    assert [("Monday" in old, "Friday" in new) for _, old, new in extract_changes(detection)] == [
        (True, True)
    ]


def test_detect_labels_moved_sentence_as_order(detector):
    first, second, third = "The shop opens at nine.", "Parking is free.", "Dogs are welcome inside."
    detection = detector.detect(f"{first} {second} {third}", f"{third} {first} {second}")
    assert detection.paraphrase
    assert extract_changes(detection) == [("order", third, third)]


@pytest.mark.slow
def test_stream_result_is_independent_of_other_pairs(detector):
    pair = ("The firm hired her in May.", "She was hired by the company in May.")
    others = [(f"We saw {n} birds.", "We saw " + "many " * (n % 9) + "birds.") for n in range(100)]
    assert list(detector.stream([*others[:50], pair, *others[50:]]))[50] == detector.detect(*pair)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::paratypes.NotEnglishWarning")
@settings(max_examples=40, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_detect_returns_valid_spans_and_is_symmetric(detector, text1, text2):
    detection, swapped = detector.detect(text1, text2), detector.detect(text2, text1)
    assert detection.paraphrase == all(change.preserves_meaning for change in detection.changes)
    assert detection.score == swapped.score
    assert {change.swap_sides() for change in detection.changes} == set(swapped.changes)
    for change in detection.changes:
        assert change.spans1 or change.spans2
        for text, spans in ((text1, change.spans1), (text2, change.spans2)):
            for start, end in spans:
                assert 0 <= start < end <= len(text)
                assert text[start:end] == text[start:end].strip()


@pytest.fixture
def model_directory(tmp_path):
    return shutil.copytree(SHIPPED_MODELS_DIRECTORY / "detector", tmp_path / "model")


@pytest.mark.slow
def test_detector_loads_directory_offline_without_torch_or_hub(model_directory, tmp_path):
    script = (
        "import sys, paratypes\n"
        "print(paratypes.Detector(sys.argv[1]).detect('It is big.', 'It is large.').paraphrase)\n"
        "print({'torch', 'huggingface_hub'} & set(sys.modules))"
    )
    environment = {"HF_HUB_OFFLINE": "1", "HOME": str(tmp_path / "home")}
    process = subprocess.run(
        [sys.executable, "-c", script, model_directory], env=environment, capture_output=True
    )
    assert process.stdout.split() == [b"True", b"set()"]
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.onnx", b"half", "checksum of model.onnx does not match"),
        ("tokenizer.json", None, "tokenizer.json is missing"),
        (MANIFEST_FILE, b"{", "is invalid"),
        (MANIFEST_FILE, json.dumps({"kind": "detector", "format": 99}).encode(), "upgrade"),
    ],
)
def test_detector_rejects_corrupt_model_directory(model_directory, name, content, message):
    (model_directory / name).unlink()
    if content:
        (model_directory / name).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        Detector(model_directory)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::paratypes.NotEnglishWarning")
@settings(max_examples=40, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_detect_summary_verdicts_agree_with_changes(detector, text1, text2):
    detection = detector.detect(text1, text2, summary=True)
    changes = detection.changes
    assert detection.paraphrase == all(change.preserves_meaning for change in changes)
    assert detection.supported == all(change.effect in ("none", "omits") for change in changes)
    assert not any(change.preserves_meaning and change.effect == "alters" for change in changes)
