import pytest

from paratypes.llm.responses import parse_detection


@pytest.mark.parametrize(
    ("verdict", "slug", "quote1", "quote2", "expected_effect"),
    [
        ("yes", "synonym", "buy", "purchase", "none"),
        ("yes", "addition-deletion", "in order to", "to", "none"),
        ("yes", "addition-deletion", "in the 1960s", "", "omits"),
        ("yes", "addition-deletion", "a man", "a tall man", "adds"),
        ("no", "entailment", "a man", "a drunk man", "adds"),
        ("no", "entailment", "dog", "animal", "omits"),
        ("no", "addition-deletion", "", "not", "alters"),
        ("no", "entity", "40", "60", "alters"),
    ],
)
def test_parse_detection_infers_effect(verdict, slug, quote1, quote2, expected_effect):
    suffix = "(alters the meaning)" if verdict == "no" else ""
    response = f'Paraphrase: {verdict}\n{slug}: "{quote1}" => "{quote2}" {suffix}'
    detection, _ = parse_detection(f"It says {quote1}.", f"It says {quote2}.", response)
    assert [change.effect for change in detection.changes] == [expected_effect]
    assert detection.paraphrase == (verdict == "yes")


def test_parse_detection_without_located_cause_reports_alteration():
    detection, _ = parse_detection("We left.", "We stayed.", "Paraphrase: no")
    assert [change.effect for change in detection.changes] == ["alters"]
