from paratypes.text.tokenization import find_sentence_spans


def test_find_sentence_spans_handles_abbreviations_quotes_and_line_breaks():
    text = 'Dr. J. Ito paid $3.50 in the U.S. today. "Why?" he asked.\n\nTitle\n- One\nmore'
    assert [text[start:end] for start, end in find_sentence_spans(text)] == [
        "Dr. J. Ito paid $3.50 in the U.S. today.",
        '"Why?" he asked.',
        "Title",
        "- One\nmore",
    ]
