"""Trains one network on rendered shards, and writes NAME.onnx into a folder.

The classifier learns from the finder's mistakes, so it needs finder.onnx in that folder. A network whose file is
already there carries on from it.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch

from tools.training import weights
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
        losses = network.losses(network(pictures), wanted)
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
        weights.read(finder := Finder(), arguments.folder / "finder.onnx", torch.randn(1, 3, 64, 64))
        network, batches = Classifier(), classifier_batches(arguments.shards, finder, rng)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    path = arguments.folder / f"{arguments.name}.onnx"
    if path.exists():
        weights.read(network, path, torch.cat([pictures for pictures, _ in islice(batches, 8)]))
    _fit(network.to(memory_format=torch.channels_last).train(), batches, arguments.steps, arguments.rate)
    weights.write(network, path)


if __name__ == "__main__":
    main()
