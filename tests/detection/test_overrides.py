def test_detect_reports_dropped_restriction_as_only_alteration(detector):
    detection = detector.detect(
        "Water it only when the soil is dry.", "Water it when the soil is dry."
    )
    assert not detection.paraphrase
    assert [change.effect for change in detection.changes] == ["alters"]


def test_detect_judges_text_without_its_formatting_tags(detector):
    detection = detector.detect("It is <i>not</i> safe.", "It is <em>not</em> safe.")
    assert {(change.type, change.effect) for change in detection.changes} == {("format", "none")}
    assert not detector.detect("It is <i>not</i> safe.", "It is <em>very</em> safe.").paraphrase


def test_detect_reports_changed_comparison_operator_as_alteration(detector):
    detection = detector.detect("Stop when x != 0 holds.", "Stop when x = 0 holds.")
    assert [change.effect for change in detection.changes] == ["alters"]
    assert not detection.paraphrase
