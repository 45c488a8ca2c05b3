import random

import pytest
import torch

from paratypes.corpora.marked import parse_marked_pair
from paratypes.training.generator.combinations import combine_changes
from paratypes.training.generator.int8 import use_int8_products
from paratypes.training.generator.rewrites import read_rewrite_examples
from paratypes.training.recipe import RewriteSource


@pytest.mark.parametrize(
    ("source_format", "line", "expected"),
    [
        (
            "goals",
            "We can't. || We're unable. || - || We cannot. || -",
            ("rewrite formal: We can't.", " We cannot."),
        ),
        (
            "variants",
            "play [jazz] || put on [jazz]",
            ("rewrite utterance, heavy: play « jazz »", " put on jazz"),
        ),
    ],
)
def test_read_rewrite_examples_formats_prompt_and_target(tmp_path, source_format, line, expected):
    (path := tmp_path / "lines.txt").write_text(line, "utf-8")
    rng = random.Random(0)
    examples = list(
        read_rewrite_examples(RewriteSource(str(path), 1, source_format), None, tmp_path, rng)
    )
    assert expected in {example.sample_text_example(rng) for example in examples * 9}


def test_combine_changes_joins_independent_edits_of_one_text():
    lines = (
        "synonym || They [buy] a very big house. || They [get] a very big house.",
        "synonym || They buy a very [big] house. || They buy a very [large] house.",
    )
    ((_, requests, rewrite),) = combine_changes(map(parse_marked_pair, lines), random.Random(0))
    assert (len(requests), rewrite) == (2, "They get a very large house.")


@pytest.mark.parametrize("is_output_layer", [False, True])
def test_use_int8_products_approximates_outputs_and_gradients(is_output_layer):
    torch.manual_seed(0)
    layer, inputs = (
        torch.nn.Linear(64, 48).requires_grad_(False),
        torch.randn(2, 5, 64, requires_grad=True),
    )
    weights = torch.randn(2, 5, 48) * (torch.arange(5) > 0)[:, None]  # padding has no gradient

    def compute_tensors():
        outputs = layer(inputs)
        return outputs, *torch.autograd.grad((outputs * weights).sum(), inputs)

    expected = compute_tensors()
    use_int8_products(layer, layer if is_output_layer else None)
    torch.testing.assert_close(compute_tensors(), expected, atol=0.03, rtol=0)
