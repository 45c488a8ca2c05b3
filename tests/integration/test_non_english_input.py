import json

import httpx
import pytest
from support.languages import ENGLISH, FRENCH, GERMAN

import paratypes
from paratypes import NotEnglishWarning
from paratypes.views.html import render_fragment

pytestmark = pytest.mark.filterwarnings("ignore::paratypes.NotEnglishWarning")


def test_detect_warns_and_sets_warning_field_only_for_non_english_text(detector):
    with pytest.warns(NotEnglishWarning):
        detection = detector.detect("They buy a big house.", GERMAN[0])
    assert detection.to_dict()["warning"].startswith("text2 does not seem to be English")
    assert "text2 does not seem" in render_fragment(detection)
    assert "warning" not in detector.detect("They buy it.", "They purchase it.").to_dict()


@pytest.mark.slow
def test_detect_command_marks_verdict_uncertain_for_non_english_text(cli, tmp_path):
    verdict = cli("detect", *GERMAN).stdout.splitlines()[0]
    assert verdict.startswith("Perhaps")
    assert "text1 and text2 do not seem to be English" in verdict
    (path := tmp_path / "in.csv").write_text(f"text1,text2\n{','.join(GERMAN)}\na,a\n", "utf-8")
    result = cli("detect", "-i", path, "--json")
    assert ["warning" in json.loads(line) for line in result.stdout.splitlines()] == [True, False]
    assert (result.exit_code, result.stderr.split(" rows")[0]) == (0, "warning: 1 of 2")


def test_detect_endpoint_returns_warning_for_non_english_text(site):
    response = httpx.post(
        f"{site}/api/detect", json={"text1": GERMAN[0], "text2": GERMAN[1]}, trust_env=False
    )
    assert "not seem to be English" in response.json()["warning"]


def test_compare_adds_note_for_non_english_document(detector):
    comparison = paratypes.compare({"castors": FRENCH}, ENGLISH, detector=detector)
    assert comparison.notes[0].startswith("castors does not seem to be English")
    assert "castors does not seem" in render_fragment(comparison)


def test_generate_returns_no_candidates_for_non_english_text(generator):
    generation = generator.generate(GERMAN[0], ["synonym"])
    assert (generation.candidates, generation.reason) == (
        (),
        "the text does not seem to be English",
    )
