"""Writes an 8-bit copy of each network beside it: python -m tools.training.quantise hardware/vision/weights

Nothing is learnt. Scenes drawn from random glyphs only show how large each layer's values get.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
from numpy.random import Generator
from onnxruntime.quantization import QuantType, quantize_static

from hardware.vision import indices
from hardware.vision.indices import RANKS, SUITS, Array
from tools.training.faces import Design, draw_face
from tools.training.glyphs import curved_suit, penned_rank
from tools.training.optics import photograph
from tools.training.scenes import Scene, placement
from tools.training.surfaces import clutter

SCENES = 60
_SIDE_PX = 256


def _scenes(rng: Generator) -> Iterator[tuple[Array, list[Array]]]:
    """Pictures, each with the poses of its indices."""
    for _ in range(SCENES):
        design = Design({rank: penned_rank(rank, rng) for rank in RANKS}, {s: curved_suit(s, rng) for s in SUITS})
        scene, card_px = (
            Scene(clutter(_SIDE_PX, list(design.ranks.values()), [draw_face("Kd", design).picture], rng)),
            rng.uniform(80, 280),
        )
        for _ in range(4):
            face = draw_face(rng.choice(list(RANKS)) + rng.choice(list(SUITS)), design)
            scene.lay_card(face, placement(rng.uniform(0, _SIDE_PX, 2), card_px, rng.uniform(0, 360)))
        jpeg = np.frombuffer(photograph(scene.picture, card_px / 5, rng), np.uint8)
        yield cv2.imdecode(jpeg, cv2.IMREAD_COLOR), [index.pose for index in scene.indices()]


def _quantise(path: Path, batches: list[Array]) -> None:
    samples = ({"input": np.ascontiguousarray(batch.transpose(0, 3, 1, 2))} for batch in batches)
    quantize_static(
        path,
        path.with_suffix(".int8.onnx"),
        SimpleNamespace(get_next=lambda: next(samples, None)),
        per_channel=True,
        activation_type=QuantType.QUInt8,
        op_types_to_quantize=["Conv", "Relu"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder with finder.onnx and classifier.onnx")
    folder, scenes = parser.parse_args().folder, list(_scenes(np.random.default_rng(0)))
    crops = np.stack([indices.straighten(picture, pose) for picture, poses in scenes for pose in poses])
    _quantise(folder / "finder.onnx", [indices.finder_input(picture)[None] for picture, _ in scenes])
    _quantise(folder / "classifier.onnx", [indices.classifier_input(crops)])


if __name__ == "__main__":
    main()
