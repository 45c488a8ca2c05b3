from support.phrase_spans import find_span

from paratypes.generation.passages import split_passages

MARKDOWN = "# Setup\nInstall it. Then run `a | b`.\n\n- Be quick\n1. Go on\n\n```\nls\n```\nDone."


def get_passage_texts(text, *requested_phrases):
    requested_spans = [find_span(text, phrase) for phrase in requested_phrases]
    passages = split_passages(text, requested_spans, pair_sentences=False)
    return [text[start:end] for start, end in passages]


def test_split_passages_excludes_markup():
    expected = ["Install it.", "Then run `a | b`.", "Be quick", "Go on", "Done."]
    assert get_passage_texts(MARKDOWN) == expected


def test_split_passages_merges_sentences_that_a_requested_span_crosses():
    assert "Install it. Then run `a | b`." in get_passage_texts(MARKDOWN, "it. Then")


def test_split_passages_merges_quoted_question_with_its_attribution():
    text = '"Why?" Hanna asked. "Go!" The door shut.'
    assert get_passage_texts(text) == ['"Why?" Hanna asked.', '"Go!"', "The door shut."]


def test_split_passages_includes_heading_only_with_requested_span():
    text = "# Big plans\nWe have some."
    assert get_passage_texts(text) == ["We have some."]
    assert "Big plans" in get_passage_texts(text, "Big")
