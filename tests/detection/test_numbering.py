import pytest

from paratypes.detection.numbering import NumberedText


@pytest.mark.parametrize(
    ("text", "expected_labels"),
    [
        ("1. Fees\n1.1 Pay now.\n1.3 Pay less.\n2. Term", ["1.", "1.1", "1.3", "2."]),
        ("## 4. Fees\n\nSection 5: Term", ["## 4.", "Section 5:"]),
        ("Do this: (a) pay; and (b) leave under clause 2\n(c) of the Act.", ["(a)", "(b)"]),
        ("1. The fee is EUR\n500. It is due under clause\n2. Pay it.", ["1."]),
        ("Storage:\n\n1.5 GB\n\n2.5 million users", []),
        ("Bedrooms: 2. Occupants: 3. Pets are not allowed.", []),
        ("**Rooms:** 1. Floor (level: 2) or (level: 3) for max. 4. Pay now.", []),
        ("Do this: 1) pay; 2) leave. Then:\n\n3. Wait.", ["1)", "2)", "3."]),
        ("Bedrooms:\n2. Occupants:\n3. Pets are not allowed.", []),
    ],
)
def test_numbered_text_finds_labels_but_no_quantities(text, expected_labels):
    assert [text[slice(*label.span)] for label in NumberedText(text).labels] == expected_labels


def test_detect_reports_renumbering_of_long_text_without_effect(detector):
    old, new = (
        "1. Rent is due.\n2. Pets are banned.\n3. See clause 2.",
        "2. Rent is due.\n3. Pets are banned.\n4. See clause 3.",
    )
    detection = detector.detect(old, new)
    assert [(change.type, change.effect) for change in detection.changes] == [
        ("format", "none")
    ] * 4
