"""Writes a network as the ONNX file that the reader runs, and reads one back so that training can carry on from it."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from hardware.vision.indices import CROP_HEIGHT_PX, CROP_WIDTH_PX
from tools.training.networks import Classifier, Finder

_FILTER_SIZE = 0.12  # A normalised filter's scale sets only how fast it learns. This is about where training leaves it.


def write(network: Finder | Classifier, path: Path) -> None:
    is_finder = isinstance(network, Finder)
    sample = torch.zeros((1, 3, 64, 64) if is_finder else (2, 3, CROP_HEIGHT_PX, CROP_WIDTH_PX))
    free = {2: "height", 3: "width"} if is_finder else {0: "crops"}
    torch.onnx.export(
        network.eval(),
        (sample,),
        path,
        input_names=["input"],
        dynamic_axes={"input": free},
        opset_version=13,
        dynamo=False,
    )


def _unfold(convolution: nn.Conv2d, norm: nn.BatchNorm2d, weight: Tensor, bias: Tensor):
    """The file has each batch norm folded into its convolution. The next batch to pass splits them again."""
    scale = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6) / _FILTER_SIZE
    convolution.weight.copy_(weight / scale[:, None, None, None])

    def fit(_: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_(scale * (variance + norm.eps).sqrt())
        norm.bias.copy_(bias + scale * mean)

    return norm.register_forward_pre_hook(fit)


@torch.no_grad()
def read(network: Finder | Classifier, path: Path, sample: Tensor) -> None:
    """Afterwards the network answers as the file does. To train it, `sample` must be a usual batch."""
    graph = onnx.load(path).graph
    values = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    network.load_state_dict(values, strict=False)  # Whatever was not folded has kept its name.
    for node in graph.node:
        if node.op_type == "MatMul":
            next(layer for layer in network.modules() if isinstance(layer, nn.Linear)).weight.copy_(
                values[node.input[1]].T
            )
    layers = [each for each in network.modules() if [*map(type, each.children())][:2] == [nn.Conv2d, nn.BatchNorm2d]]
    folded = [node.input[1:] for node in graph.node if node.op_type == "Conv"]
    hooks = [_unfold(*layer[:2], *map(values.get, names)) for layer, names in zip(layers, folded, strict=False)]
    network.eval()(sample)
    for hook in hooks:
        hook.remove()
