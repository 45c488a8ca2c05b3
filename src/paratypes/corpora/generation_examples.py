"""Convert a labelled paraphrase to a generator's input and reference output."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from paratypes.core.requests import TypeRequest
from paratypes.core.spans import Span
from paratypes.core.typology import find_type
from paratypes.corpora.pairs import LabelledPair
from paratypes.io import Row


@dataclass(frozen=True)
class GenerationExample:
    text: str
    requests: tuple[TypeRequest, ...]
    reference: str

    def to_row(self) -> Row:
        """Serialize as an input row for `generate --input`."""
        return {"text": self.text, "types": [asdict(request) for request in self.requests]}


def build_generation_example(pair: LabelledPair) -> GenerationExample | None:
    """Request each of the pair's types, except the `extremes` group, at its span in `text1`.

    Returns `None` if the pair is not a paraphrase or has no type to request.
    """
    if pair.changes is None:
        all_requests = list(_derive_requests_from_labels(pair))
    else:
        all_requests = [
            TypeRequest(change.type, _get_enclosing_span(change.spans1)) for change in pair.changes
        ]
    requests = tuple(
        request
        for request in dict.fromkeys(all_requests)
        if find_type(request.type).group != "extremes"
    )
    if not (pair.paraphrase and requests):
        return None
    return GenerationExample(pair.text1, requests, pair.text2)


def _derive_requests_from_labels(pair: LabelledPair) -> Iterator[TypeRequest]:
    """Yield one request for a type that occurs once, otherwise one per run of its tokens."""
    for label in pair.group_label_runs():
        is_single_request = label.change_count == 1 or not label.runs1
        for spans in (sum(label.runs1, ()),) if is_single_request else label.runs1:
            yield TypeRequest(label.paraphrase_type, _get_enclosing_span(spans))


def _get_enclosing_span(spans: Sequence[Span]) -> Span | None:
    return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None
