"""A builder for rows in the format that `paratypes data etpc` writes."""

from collections.abc import Mapping

from paratypes.text.tokenization import find_word_spans

IDENTITY_ID = 29


def build_etpc_row(text1, text2, labels, *, pair_id=1, paraphrase=True, **overrides):
    """Build an ETPC row, tokenized by `find_word_spans`.

    Args:
        text1: The first text.
        text2: The second text.
        labels: The token labels of both texts: a list with one ETPC type id (or `None`) per
            token, or a mapping from lowercase tokens to type ids, with identity as the default.
        pair_id: The value of `id`.
        paraphrase: The value of `paraphrase` and `mrpc_paraphrase`.
        **overrides: Fields to replace. By default, `relations` is `None` and `types` lists each
            label once, with identity last.
    """
    row = {"id": pair_id, "paraphrase": paraphrase, "mrpc_paraphrase": paraphrase}
    for side, text in (("1", text1), ("2", text2)):
        spans = find_word_spans(text)
        if isinstance(labels, Mapping):
            token_labels = [
                labels.get(text[start:end].lower(), IDENTITY_ID) for start, end in spans
            ]
        else:
            token_labels = list(labels)
        row |= {f"text{side}": text, f"tokens{side}": spans, f"labels{side}": token_labels}
    type_ids = {*row["labels1"], *row["labels2"]} - {None}
    types = sorted(type_ids, key=lambda type_id: (type_id == IDENTITY_ID, type_id))
    return row | {"types": types, "relations": None} | overrides
