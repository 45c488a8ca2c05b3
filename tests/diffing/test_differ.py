import random
import textwrap
from pathlib import Path

import pytest
from support.document_files import build_pdf

from paratypes import Diff, InputError, diff, read_document
from paratypes.detection.model import DetectorModel
from paratypes.views.redline import build_redline

CLAUSES = [
    "The Landlord lets the flat at Mill Lane to the Tenant.",
    "The rent is $900 a month.",
    "The Tenant shall: (a) heat the rooms; (b) clean the windows; and (c) report any leak.",
    "The deposit is held until\n2031. Interest on it belongs to the Tenant.",
    "Pets are not allowed. Smoking is forbidden in the stairwell.",
    "Late payment of the rent under clause {rent} ends the lease.",
    "The Landlord shall insure the building.",
    "The Tenant shall insure the building.",
]


def build_lease(clauses=CLAUSES):
    rent_number = next(number for number, text in enumerate(clauses, 1) if "rent is" in text)
    lines = (f"{number}. {text}" for number, text in enumerate(clauses, 1))
    return "\n".join(lines).format(rent=rent_number)


def list_edits(result):
    return [
        (
            edit.kind,
            " ".join(result.text1[slice(*span)] for span in edit.spans1),
            " ".join(result.text2[slice(*span)] for span in edit.spans2),
        )
        for edit in result.edits
        if edit.kind != "renumbered"
    ]


@pytest.fixture
def model_calls(monkeypatch):
    """Record the text pairs that the network reads."""
    calls, infer = [], DetectorModel.__call__

    def record_call(model, *texts):
        calls.append(texts)
        return infer(model, *texts)

    monkeypatch.setattr(DetectorModel, "__call__", record_call)
    return calls


@pytest.mark.parametrize(
    ("indices", "expected_edits"),
    [
        ([1, 2, 3, 4, 5, 6, 7], [("deleted", f"1. {CLAUSES[0]}", "")]),
        ([0, 1, 2, 3, 4, 5, 7], [("deleted", f"7. {CLAUSES[6]}", "")]),
        ([4, 0, 1, 2, 3, 5, 6, 7], [("moved", f"5. {CLAUSES[4]}", f"1. {CLAUSES[4]}")]),
        ([0, 1, 2, 3, 4, 5, 6, 7, 0], [("added", "", f"9. {CLAUSES[0]}")]),
    ],
)
def test_diff_finds_structural_edits_without_inference(
    detector, model_calls, indices, expected_edits
):
    result = diff(build_lease(), build_lease([CLAUSES[i] for i in indices]), detector=detector)
    assert (list_edits(result), model_calls) == (expected_edits, [])
    assert result.paraphrase == all(change.preserves_meaning for change in result.changes)
    assert Diff.from_dict(result.to_dict()) == result


@pytest.mark.parametrize(
    ("old", "new", "expected_kind"),
    [
        ("$900", "$950", "altered"),
        ("2031", "2041", "altered"),
        ("are not allowed", "are not permitted", "reworded"),
    ],
)
def test_diff_runs_model_only_on_changed_sentence(detector, model_calls, old, new, expected_kind):
    result = diff(build_lease(), build_lease().replace(old, new), detector=detector)
    assert [edit.kind for edit in result.edits] == [expected_kind]
    assert all(old in text1 and len(text1) < 40 for text1, _ in model_calls)


@pytest.mark.parametrize("markers", [(" [1]", " [2]", " [3]"), "¹²³"])
def test_diff_finds_shifted_notes_without_inference(detector, model_calls, markers):
    template = "The rent is due monthly{}. Pets are not allowed{}. The garden is shared{}."
    old, new = template.format(*markers), template.format(markers[0], markers[2], markers[1])
    result = diff(old, new, detector=detector)
    assert ([edit.kind for edit in result.edits], model_calls) == (["renumbered"] * 2, [])


@pytest.mark.parametrize(
    "template",
    [
        "Bedrooms: 2. Occupants: {}. Pets are not allowed.",
        "The flat has [2] bedrooms and sleeps [{}] people.",
        "Bathrooms: [1]. Bedrooms: [2]. Keys: [3]. Occupants: [{}].",
    ],
)
def test_diff_does_not_classify_changed_value_as_renumbering(detector, template):
    result = diff(template.format(3), template.format(4), detector=detector)
    assert [edit.kind for edit in result.edits] == ["altered"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_diff_ignores_line_wrapping(detector, newline):
    old = build_lease().replace("2031", "203")
    for width in range(12, 100, 3):
        paragraphs = old.split("\n") if width % 2 else [old]
        new = "\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
        assert diff(old, new.replace("\n", newline), detector=detector).edits == (), width


@pytest.mark.parametrize("seed", range(20))
def test_redline_contains_every_word_of_both_versions(detector, seed):
    rng = random.Random(seed)
    others = rng.sample([CLAUSES[0], *CLAUSES[2:]], rng.randint(1, 7))
    others.insert(rng.randint(0, len(others)), CLAUSES[1])
    old, new = rng.sample([build_lease(), build_lease(others)], 2)
    runs = [run for row in build_redline(diff(old, new, detector=detector)) for run in row.runs]
    old_text, new_text = (
        "".join("".join(run.text.split()) for run in runs if run.operation != excluded)
        for excluded in ("insert", "delete")
    )
    assert new_text == "".join(new.split())
    assert sorted(old_text) == sorted("".join(old.split()))


def test_diff_locates_edit_by_clause_and_pdf_page(detector):
    pages = f"1. {CLAUSES[0]}", f"2. {CLAUSES[1]}"
    old, new = (read_document(build_pdf(*pages[:count]), "lease.pdf") for count in (1, 2))
    (edit,) = diff(old, new, detector=detector).edits
    assert vars(edit.location2) == {"clause": "2", "page": 2, "line": None}


def test_diff_renders_text_as_escaped_html_in_notebook(detector):
    html = diff(CLAUSES[0], f"{CLAUSES[0]} <img src=x>", detector=detector)._repr_html_()
    assert "&lt;img src=x&gt;</ins>" in html
    assert "<img" not in html


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        (" ", "Rent.", "old is empty"),
        ("Rent.", 3, "new is not text"),
        (Path("/dev/null"), Path("/dev/null"), "both documents"),
        pytest.param("Go! " * 40_001, "Go!", "40,001 sentences", id="too long"),
    ],
)
def test_diff_rejects_invalid_version(detector, old, new, expected_message):
    with pytest.raises(InputError, match=expected_message):
        diff(old, new, detector=detector)
