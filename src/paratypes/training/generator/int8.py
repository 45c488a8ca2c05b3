"""Run a network's frozen linear layers in int8, which speeds up adapter training on a CPU."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from paratypes.generation.network.graph_builder import GraphBuilder
from paratypes.runtime.onnx_session import create_session

type _Product = Callable[[Tensor], Tensor]


class _Int8Product:
    """Multiplies by a constant matrix, with the quantization that inference uses."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        graph = GraphBuilder(int8=True)
        offsets = (torch.zeros(len(weight)) if bias is None else bias).numpy()
        graph.add_output(
            "y", graph.add_linear(graph.add_input("x", np.float32), weight.numpy(), offsets)
        )
        self._session = create_session(graph.build_model().SerializeToString(), "cpu")

    def __call__(self, inputs: Tensor) -> Tensor:
        (outputs,) = self._session.run(None, {"x": inputs.detach().contiguous().numpy()})
        return torch.from_numpy(outputs)


def _multiply_sparse(weight: Tensor, inputs: Tensor) -> Tensor:
    """Multiply by `weight`, without the input columns that int8 would round to 0 in every row."""
    magnitudes = inputs.abs().flatten(0, -2)
    columns = (magnitudes > magnitudes.amax(1, keepdim=True) / 254).any(0)
    return inputs[..., columns] @ weight[columns]


class _FrozenLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, product: _Product, transposed: _Product) -> Tensor:
        context.transposed = transposed
        return product(inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradients[0]), None, None


def _apply_products(products: tuple[_Product, _Product], inputs: Tensor) -> Any:
    return _FrozenLinear.apply(inputs, *products)


def use_int8_products(network: nn.Module, output_layer: nn.Module | None) -> None:
    """Replace the `forward` method of each frozen `nn.Linear`. Its float weights stay in place."""
    for layer in network.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            transposed: _Product = (
                partial(_multiply_sparse, layer.weight)  # most tokens have a probability near 0
                if layer is output_layer
                else _Int8Product(layer.weight.T)
            )
            products = _Int8Product(layer.weight, layer.bias), transposed
            layer.forward = partial(_apply_products, products)  # type: ignore[method-assign]
