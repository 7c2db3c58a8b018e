"""Turns shards of scenes into endless batches for each network.

An index counts as one only while most of it shows. One that is mostly covered is "not an index", so that the reader
keeps silent on it; in between, either answer passes. The classifier's other negatives are the finder's own false
alarms, and true indices seen upside down, sideways or shifted, which is what stops a 6 being read as a 9.
"""

import pickle
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator

from hardware.vision import indices
from hardware.vision.indices import CELL_PX, USUAL_HEIGHT_PX
from tools.training.networks import Finder

Batch = tuple[torch.Tensor, torch.Tensor]

SCENES_IN_BATCH = 12
CROPS_IN_BATCH = 128


def _tensor(pictures: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(pictures).permute(0, 3, 1, 2)


def _decoded(jpeg: bytes) -> np.ndarray:
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def _shards(folder: Path, rng: Generator) -> Iterator[Path]:
    paths = sorted(folder.glob("*.pickle"))
    if not paths:
        raise FileNotFoundError(f"no shards in {folder}")
    while True:
        yield from rng.permutation(paths)


def _legibility(labels: np.ndarray) -> np.ndarray:
    """1 where an index must be read, 0 where it must not, and -1 where either will do."""
    rank_shown, suit_shown = labels[:, 6], labels[:, 7]
    return np.select([(rank_shown > 0.75) & (suit_shown > 0.55), (rank_shown < 0.5) | (suit_shown < 0.3)], [1, 0], -1)


def _quarter_turned(picture: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    x, y, down_x, down_y = labels[:, :4].T
    turned = np.column_stack([len(picture) - 1 - y, x, -down_y, down_x, labels[:, 4:]])
    return cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE), turned


def _finder_maps(labels: np.ndarray, cells: int) -> np.ndarray:
    maps = np.zeros((8, cells, cells), np.float32)
    maps[6] = 1
    for (x, y, down_x, down_y), legible in zip(labels[:, :4].tolist(), _legibility(labels), strict=True):
        height = np.hypot(down_x, down_y)
        across = ((x + 0.5) / CELL_PX - 0.5 - np.arange(cells, dtype=np.float32))[None]
        along = ((y + 0.5) / CELL_PX - 0.5 - np.arange(cells, dtype=np.float32))[:, None]
        heat = np.exp(-np.minimum((across**2 + along**2) / np.float32(2 * (0.45 + height / 70) ** 2), 30))
        if legible < 0:
            maps[6][heat > 0.05] = 0
        elif legible:
            rows, columns = np.nonzero((heat > 0.2) & (heat > maps[0]))
            maps[1, rows, columns], maps[2, rows, columns] = across[0, columns], along[rows, 0]
            maps[3:6, rows, columns] = [[down_x / height], [down_y / height], [np.log(height / USUAL_HEIGHT_PX)]]
            maps[7, rows, columns] = heat[rows, columns] / heat.sum()
            np.maximum(maps[0], heat, out=maps[0])
    return maps


def finder_batches(folder: Path, rng: Generator) -> Iterator[Batch]:
    pictures, maps = [], []
    for path in _shards(folder, rng):
        scenes = pickle.loads(path.read_bytes())
        for number in rng.permutation(len(scenes)):
            picture, labels = _decoded(scenes[number][0]), scenes[number][1]
            for _ in range(rng.integers(4)):
                picture, labels = _quarter_turned(picture, labels)
            pictures.append(indices.finder_input(picture))
            maps.append(_finder_maps(labels, len(picture) // CELL_PX))
            if len(pictures) == SCENES_IN_BATCH:
                yield _tensor(np.stack(pictures)), torch.from_numpy(np.stack(maps))
                pictures, maps = [], []


def _wanted(poses: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """What the classifier should say of each pose, going by the true index that fits it best."""
    wanted = np.tile(np.array([-1, -1, 0, 0, 0, 0, 0], np.float32), (len(poses), 1))
    labels = labels[_legibility(labels) != 0]
    if not len(labels):
        return wanted
    down = (poses[:, 2] + 1j * poses[:, 3])[:, None]
    shift = (labels[:, 0] + 1j * labels[:, 1] - (poses[:, 0] + 1j * poses[:, 1])[:, None]) / down
    change = np.log((labels[:, 2] + 1j * labels[:, 3]) / down)
    corrections = np.stack([-shift.imag, shift.real, change.imag, change.real], axis=2)
    misfits = np.abs(corrections / (0.17, 0.2, 0.5, 0.33)).max(axis=2)
    best, misfit = misfits.argmin(axis=1), misfits.min(axis=1)
    wanted[misfit < 1.7, 2] = -1
    wanted[misfit < 1, 2] = _legibility(labels)[best[misfit < 1]]
    wanted[misfit < 1.3, :2] = labels[best[misfit < 1.3], 4:6]
    wanted[:, 3:] = corrections[np.arange(len(poses)), best]
    return wanted


def _proposals(labels: np.ndarray, found: np.ndarray, rng: Generator) -> np.ndarray:
    """Poses to learn from: the true ones, the finder's mistakes and near misses, and true ones spoilt."""
    true = labels[:, :4]
    spoilt = true[rng.random(len(true)) < 0.2]
    spoiling = rng.normal(0, (0.3, 0.4, 0.3, 0.25), spoilt.shape)
    spoiling[:, 2] += rng.choice([0, np.pi / 2, np.pi, np.pi, -np.pi / 2], len(spoilt))
    kept = true[(_legibility(labels) != 0) | (rng.random(len(true)) < 0.45)]
    poses = np.vstack([kept, found[rng.random(len(found)) < 0.7], indices.corrected(spoilt, spoiling)])
    spread = rng.uniform(0.3, 1.4, (len(poses), 1))
    return indices.corrected(poses, spread * rng.normal(0, (0.05, 0.05, 0.13, 0.09), poses.shape))


def classifier_batches(folder: Path, finder: Finder, rng: Generator) -> Iterator[Batch]:
    @cache
    def mistakes(path: Path) -> list[np.ndarray]:
        found = []
        for jpeg, labels in pickle.loads(path.read_bytes()):
            with torch.no_grad():
                answer = finder(_tensor(indices.finder_input(_decoded(jpeg))[None]))
            poses, scores = indices.peaks(answer[0].numpy(), 0.08)
            poses = poses[np.argsort(-scores)]
            found.append(poses[_wanted(poses, labels)[:, 2] != 1][:5])
        return found

    for path in _shards(folder, rng):
        crops, answers = [], []
        for (jpeg, labels), found in zip(pickle.loads(path.read_bytes()), mistakes(path), strict=True):
            picture, poses = _decoded(jpeg), _proposals(labels, found, rng)
            crops += [
                indices.straighten(picture, pose, np.exp(rng.normal(0, 0.1)), rng.normal(0, 0.05)) for pose in poses
            ]
            answers.append(_wanted(poses, labels))
        all_crops, all_answers, order = np.stack(crops), np.vstack(answers), rng.permutation(len(crops))
        for chosen in order[len(order) % CROPS_IN_BATCH :].reshape(-1, CROPS_IN_BATCH):
            yield _tensor(indices.classifier_input(all_crops[chosen])), torch.from_numpy(all_answers[chosen])
