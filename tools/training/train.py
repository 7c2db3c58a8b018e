"""Trains one network on rendered shards, and writes NAME.pt and NAME.onnx into a folder.

The classifier learns from the finder's mistakes, so it needs finder.pt in that folder. A network whose .pt file is
already there carries on from it.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch

from hardware.vision.indices import CROP_HEIGHT_PX, CROP_WIDTH_PX
from tools.training.batches import Batch, classifier_batches, finder_batches
from tools.training.networks import Classifier, Finder

REPORT_STEPS = 500


def _fit(network: Finder | Classifier, batches: Iterator[Batch], steps: int, rate: float) -> None:
    """Warm up, hold the rate, then lower it in a straight line to nothing."""
    groups = [
        {"params": [values for values in network.parameters() if values.ndim > 1], "weight_decay": 0.05},
        {"params": [values for values in network.parameters() if values.ndim == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 200, 1, 1.4 * (1 - step / steps))
    )
    recent = []
    for step, (pictures, wanted) in zip(range(1, steps + 1), batches, strict=False):
        with torch.autocast("cpu"):
            answer = network(pictures)
        losses = network.losses(answer.float(), wanted)
        optimiser.zero_grad()
        losses.sum().backward()
        optimiser.step()
        schedule.step()
        recent.append(losses.detach().numpy())
        if step % REPORT_STEPS == 0:
            print(
                f"step {step}: losses {np.mean(recent, 0).round(4)}, {time.process_time():.0f} s of CPU",
                file=sys.stderr,
            )
            recent = []


def _export(network: Finder | Classifier, path: Path) -> None:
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


def _loaded(network: Finder | Classifier, path: Path) -> Finder | Classifier:
    network.load_state_dict(torch.load(path))
    return network.to(memory_format=torch.channels_last)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["finder", "classifier"])
    parser.add_argument("shards", type=Path, help="the folder that render filled")
    parser.add_argument("folder", type=Path, help="the folder for the weights")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--rate", type=float, default=0.004, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)
    rng = np.random.default_rng(arguments.seed)
    if arguments.name == "finder":
        network, batches = Finder(), finder_batches(arguments.shards, rng)
    else:
        finder = _loaded(Finder(), arguments.folder / "finder.pt").eval()
        network, batches = Classifier(), classifier_batches(arguments.shards, finder, rng)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    path = arguments.folder / f"{arguments.name}.pt"
    network = _loaded(network, path) if path.exists() else network.to(memory_format=torch.channels_last)
    _fit(network, batches, arguments.steps, arguments.rate)
    torch.save(network.state_dict(), path)
    _export(network, path.with_suffix(".onnx"))


if __name__ == "__main__":
    main()
