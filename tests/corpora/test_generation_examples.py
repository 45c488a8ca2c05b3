import pytest
from support.etpc import build_etpc_row

from paratypes.core.requests import TypeRequest
from paratypes.corpora.generation_examples import build_generation_example
from paratypes.corpora.labelled import parse_labelled_row
from paratypes.corpora.marked import parse_marked_pair


@pytest.mark.parametrize(
    ("line", "expected_requests"),
    [
        ("synonym || They [buy] it. || They [get] it.", [TypeRequest("synonym", (5, 8))]),
        ("synonym || [Pick] it [up]. || [Lift] it.", [TypeRequest("synonym", (0, 10))]),
        (
            "addition-deletion || Go to win. || Go [in order] to win.",
            [TypeRequest("addition-deletion")],
        ),
        ("entity! || Pay [3]. || Pay [4].", None),
    ],
)
def test_build_generation_example_derives_requests_from_changes(line, expected_requests):
    example = build_generation_example(parse_marked_pair(line))
    assert (example and list(example.requests)) == expected_requests


def test_build_generation_example_derives_requests_from_etpc_labels():
    row = build_etpc_row(
        "Firms cut the jobs off and pay",
        "Companies now axed the jobs and wages",
        [5, 6, 29, None, 6, 29, 5],
        pair_id=1000,
        types=[5, 5, 6, 25, 29],
        labels2=None,
    )
    assert build_generation_example(parse_labelled_row(row)).requests == (
        TypeRequest("synonym", (0, 5)),
        TypeRequest("synonym", (27, 30)),
        TypeRequest("contextual", (6, 22)),
        TypeRequest("addition-deletion"),
    )
