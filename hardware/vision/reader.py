"""Reads playing cards in a picture by their corner indices, and keeps silent on whatever it is unsure of.

A finder proposes indices at several scales. A classifier looks at each one straightened, throws out what is not an
index and corrects the pose of the rest. It then looks again from slightly different poses, and an index is reported
only if all those looks name the same card with confidence. A wrong card is far worse than none.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from hardware.vision import indices
from hardware.vision.indices import RANKS, SUITS, Array

WEIGHTS = Path(__file__).parent / "weights"

LEAST_CONFIDENCE = 0.98
_NEAR_MISS = 0.8  # Rounding to 8 bits may be all that keeps such a reading out, so it is taken again without.
_LEAST_FINDER_SCORE = 0.15
_LEAST_FIRST_LOOK = 0.1
_MOST_PROPOSALS = 400  # A spread deck with four corners shows about half as many; this bounds the time on clutter.
_TALLEST_PX = 60  # The networks know indices up to this height; taller ones are read in a halved picture.
_MOST_SEARCHED_PIXELS = 9_000_000  # A 4K frame is searched whole; more would cost gigabytes, so it is halved first.
_FINDER_STRIDE_PX = 16
_CROPS_AT_ONCE = 16
_BOX_WIDTH = 0.5  # As a share of the index's height.
_EDGE_MARGIN = 0.2  # Ranks can be wider than the box.

# Each later look: its change of pose (as `indices.corrected` takes it) and its stretch.
_LOOKS = (((0.02, 0.0, 0.04, 0.05), 0.92), ((-0.02, 0.0, -0.04, -0.03), 1.08))


@dataclass(frozen=True)
class Sighting:
    """One corner index: its card (such as "Td"), and its box as left, top, right and bottom in pixels."""

    card: str
    confidence: float
    box: tuple[int, int, int, int]


@dataclass(frozen=True)
class _Verdicts:
    """What the classifier makes of some crops, a row each: chances of the 52 cards and of an index, and corrections."""

    cards: Array
    is_index: Array
    corrections: Array


class CardReader:
    """Holds the two networks. Make one for each thread, and keep it: the first picture of each size is slower."""

    def __init__(self, weights: Path = WEIGHTS, least_confidence: float = LEAST_CONFIDENCE) -> None:
        self._least_confidence = least_confidence
        self._finder = _network(weights, "finder")
        self._classifier = _network(weights, "classifier")
        self._exact = cv2.dnn.readNetFromONNX(str(weights / "classifier.onnx"))

    def read(self, image: Array) -> list[Sighting]:
        """Gives every index that the reader is sure of in an 8-bit BGR picture, surest first.

        A card may have several.
        """
        if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
            raise ValueError(f"the reader takes an 8-bit BGR picture, not {image.dtype} of shape {image.shape}")
        levels = _pyramid(image)
        poses = _within(self._settle(levels, self._propose(levels)), image)
        chances = _confirm(self._classifier, levels, poses, min(_NEAR_MISS, self._least_confidence))
        for turn in range(2):
            unread = chances.max(axis=0, initial=0) < self._least_confidence
            near = (chances[:, unread] >= _NEAR_MISS).any(axis=1)
            if turn:
                poses[near] = indices.corrected(poses[near], _look(self._exact, levels, poses[near]).corrections)
            chances[near] = _confirm(self._exact, levels, poses[near], _NEAR_MISS)
        best = chances.argmax(axis=1)
        confidence = chances.max(axis=1)
        return [
            Sighting(RANKS[best[at] // 4] + SUITS[best[at] % 4], float(confidence[at]), _box(poses[at]))
            for at in _distinct(poses, confidence)
            if confidence[at] >= self._least_confidence
        ]

    def _propose(self, levels: list[Array]) -> Array:
        found = {2**n: self._find(level) for n, level in enumerate(levels) if level.size <= 3 * _MOST_SEARCHED_PIXELS}
        poses = np.vstack([np.empty((0, 4)), *(_rescaled(poses, scale) for scale, (poses, _) in found.items())])
        scores = np.concatenate([[], *(scores for _, scores in found.values())])
        likeliest = np.argsort(-scores)[: 2 * _MOST_PROPOSALS]
        poses = poses[likeliest]
        scores = scores[likeliest]
        return poses[_distinct(poses, scores)[:_MOST_PROPOSALS]]

    def _find(self, picture: Array) -> tuple[Array, Array]:
        below, beside = (-side % _FINDER_STRIDE_PX for side in picture.shape[:2])
        padded = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_CONSTANT)
        planes = indices.finder_input(np.vstack(cv2.split(padded))).reshape(1, 3, *padded.shape[:2])
        return indices.peaks(_run(self._finder, planes)[0], _LEAST_FINDER_SCORE)

    def _settle(self, levels: list[Array], poses: Array) -> Array:
        """Keeps the proposals that may be indices, with their poses corrected."""
        verdicts = _look(self._classifier, levels, poses)
        kept = verdicts.is_index > _LEAST_FIRST_LOOK
        poses = indices.corrected(poses[kept], verdicts.corrections[kept])
        return poses[_distinct(poses, verdicts.is_index[kept])]


def _confirm(classifier: cv2.dnn.Net, levels: list[Array], poses: Array, least: float) -> Array:
    """Gives each pose's chance of each card, by the look that believes in it least, or the first below `least`."""
    chances = np.ones((len(poses), len(RANKS) * len(SUITS)))
    for change, stretch in _LOOKS:
        hopeful = chances.max(axis=1) >= least
        verdicts = _look(classifier, levels, indices.corrected(poses[hopeful], np.array([change])), stretch)
        chances[hopeful] = np.minimum(chances[hopeful], verdicts.cards * verdicts.is_index[:, None])
    return chances


def _look(classifier: cv2.dnn.Net, levels: list[Array], poses: Array, stretch: float = 1.0) -> _Verdicts:
    answers = [np.empty((0, 22), np.float32)]
    for start in range(0, len(poses), _CROPS_AT_ONCE):
        crops = np.stack([_crop(levels, pose, stretch) for pose in poses[start : start + _CROPS_AT_ONCE]])
        answers.append(_run(classifier, indices.classifier_input(crops).transpose(0, 3, 1, 2)))
    ranks, suits, is_index, corrections = np.split(np.vstack(answers), [13, 17, 18], axis=1)
    cards = (_chances(ranks)[:, :, None] * _chances(suits)[:, None]).reshape(-1, len(RANKS) * len(SUITS))
    return _Verdicts(cards, (1 + np.tanh(is_index[:, 0] / 2)) / 2, corrections)


def _network(weights: Path, name: str) -> cv2.dnn.Net:
    """Loads a network. Its 8-bit copy is twice as fast on a processor with VNNI instructions, and slower on others."""
    quantised = weights / f"{name}.int8.onnx"
    is_faster = quantised.exists() and {"*AVX_VNNI", "*AVX512-CLX"} & set(cv2.getCPUFeaturesLine().split())
    return cv2.dnn.readNetFromONNX(str(quantised if is_faster else weights / f"{name}.onnx"))


def _run(network: cv2.dnn.Net, planes: Array) -> Array:
    network.setInput(np.ascontiguousarray(planes))
    return np.array(network.forward())


def _chances(logits: Array) -> Array:
    odds: Array = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _pyramid(image: Array) -> list[Array]:
    """Gives the picture, halved again and again while it could still hold a card whose index is too tall to find."""
    levels = [image]
    while min(levels[-1].shape[:2]) > 4 * _TALLEST_PX:
        levels.append(cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return levels


def _rescaled(poses: Array, scale: float) -> Array:
    half_pixel = np.array([0.5, 0.5, 0, 0])
    return np.asarray((poses + half_pixel) * scale - half_pixel)


def _crop(levels: list[Array], pose: Array, stretch: float) -> Array:
    halvings = int(np.ceil(np.log2(np.hypot(pose[2], pose[3]) / _TALLEST_PX)))
    halvings = min(max(halvings, 0), len(levels) - 1)
    return indices.straighten(levels[halvings], _rescaled(pose, 0.5**halvings), stretch)


def _distinct(poses: Array, scores: Array) -> list[int]:
    """Gives the numbers of the poses, best first, leaving out each that is much the same as a better one."""
    centres = poses[:, 0] + 1j * poses[:, 1]
    downs = poses[:, 2] + 1j * poses[:, 3]
    heights = np.abs(downs)[:, None]
    same = (np.abs(centres[:, None] - centres) < 0.25 * heights) & (np.abs(downs[:, None] - downs) < 0.6 * heights)
    kept: list[int] = []
    for at in np.argsort(-scores).tolist():
        if not same[at, kept].any():
            kept.append(at)
    return kept


def _reach(poses: Array) -> Array:
    """Gives how far each index extends from its centre, across and down."""
    down = np.abs(poses[..., 2:])
    return np.asarray((down + _BOX_WIDTH * down[..., ::-1]) / 2)


def _within(poses: Array, image: Array) -> Array:
    """Leaves out what the picture's edge cuts or touches: most of an 8 is a 3, and most of a club is a spade."""
    centres = poses[:, :2]
    reach = _reach(poses) * (1 + _EDGE_MARGIN)
    return poses[((centres > reach) & (centres + reach < image.shape[1::-1])).all(axis=1)]


def _box(pose: Array) -> tuple[int, int, int, int]:
    left, top, right, bottom = np.round([pose[:2] - _reach(pose), pose[:2] + _reach(pose)]).astype(int).ravel().tolist()
    return left, top, right, bottom
