import numpy as np
import pytest

from paratypes import InputError
from paratypes.batch import parse_slots_cell
from paratypes.generation.options import GenerationOptions
from paratypes.generation.task import create_task


def list_frozen_phrases(text, types=()):
    passages = create_task(text, types, GenerationOptions()).passages
    return [passage.text[slice(*span)] for passage in passages for span in passage.frozen_spans]


@pytest.mark.parametrize(
    ("text", "types", "expected"),
    [
        ('He called it "a mess" in public.', (), ['"a mess"']),
        ("It's the boys' 'best try' yet.", (), ["'best try'"]),
        ('He said "we won" twice.', ["direct-indirect"], []),
        ('He said "we won" twice.', ["synonym=won"], []),
        (
            "Ito et al. [3] agree (Ruiz & Lee, 2019).",
            (),
            ["Ito et al.", "[3]", "(Ruiz & Lee, 2019)"],
        ),
        ("It fell (p < .01) at once (as usual).", (), ["(p < .01)"]),
        ("Send {count} files to %(user)s or 5%s.", (), ["{count}", "%(user)s"]),
        ("Visit Bank of New Guinea when I call.", (), ["Bank of New Guinea"]),
        ("We met Ada Lovelace.", ["entity"], []),
    ],
)
def test_create_task_freezes_protected_spans(text, types, expected):
    assert list_frozen_phrases(text, types) == expected


@pytest.mark.parametrize("separator", ["\n", "\r\n\r\n"])
def test_create_task_excludes_greeting_and_signature(separator):
    lines = ["Hi Mr. Osei,", "Thanks for the parcel.", "Best wishes,", "Mia Tran", "Head of sales"]
    task = create_task(separator.join(lines), (), GenerationOptions())
    assert [passage.text for passage in task.passages] == ["Thanks for the parcel."]


def test_find_obstacle_reports_text_without_free_words():
    assert "frozen" in create_task('"We won. They lost."', (), GenerationOptions()).find_obstacle()


@pytest.mark.parametrize(
    ("types", "options", "slots", "message"),
    [
        ("synonym@0:699", {}, (), "span 0:699 for type 'synonym' has 699 characters; the maximum"),
        ("entailment", {"goal": "formal"}, (), "excludes strength and goal"),
        ((), {"strength": "strong"}, (), "choose from light, medium, heavy"),
        ((), {"min_score": 40}, (), "from 0 to 1"),
        ((), {}, "city", "expected a list"),
        ((), {}, [{"span": [0, 4]}], 'expected "name" and "span"'),
        ((), {}, [{"name": "city", "span": [0, 1001]}], "outside the text"),
    ],
)
def test_create_task_rejects_invalid_argument(types, options, slots, message):
    with pytest.raises(InputError, match=message):
        create_task("word " * 200, types, GenerationOptions(**options), slots)


def test_parse_slots_cell_accepts_pandas_cells():
    cell = np.array([{"name": "city", "span": np.array([0, 4])}] * 2)
    task = create_task("Oslo is far.", (), GenerationOptions(), parse_slots_cell(cell))
    assert [slot.span for slot in task.slots] == [(0, 4)] * 2
    assert parse_slots_cell(float("nan")) == ()
