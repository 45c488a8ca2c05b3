import random
import re

from paratypes.generation.frozen import map_frozen_spans


def test_map_frozen_spans_rejects_changed_text():
    assert map_frozen_spans([(4, 12)], "The old town was hit.", "Rain hit the old towns.") is None
    assert map_frozen_spans([(0, 3)], "She will go.", "She'll go.") is None


def test_map_frozen_spans_distinguishes_equal_phrases_by_context():
    text, rewrite = "give it 4 out of 4 stars", "out of 4 stars, give it 4"
    assert map_frozen_spans([(8, 9), (17, 18)], text, rewrite) == ((24, 25), (7, 8))


def test_map_frozen_spans_keeps_text_and_disjointness_under_any_permutation():
    rng = random.Random(0)
    for _ in range(200):
        phrases = rng.choices(["[my]", "[my mix]", "[mix]", "to", "my", "[é 2]"], k=6)
        marked = " ".join(phrases)
        matches = enumerate(re.finditer(r"\[(.+?)\]", marked))
        spans = [(m.start() - 2 * i, m.end() - 2 * i - 2) for i, m in matches]
        text, rewrite = (re.sub(r"[][]", "", t) for t in (marked, " ".join(rng.sample(phrases, 6))))
        if mapped := map_frozen_spans(spans, text, rewrite):
            assert [rewrite[slice(*s)] for s in mapped] == [text[slice(*s)] for s in spans]
            offsets = [offset for span in mapped for offset in range(*span)]
            assert len(offsets) == len(set(offsets))
