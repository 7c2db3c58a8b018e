"""Describes where a corner index lies, and makes the two views of a picture that the networks take.

An index is a rank with its suit sign below. Its pose is a row of four numbers: the x and y of its centre, and the x and
y of the arrow from the top of the rank to the foot of the suit. Training imports this file too, so the networks learn
from exactly what they are later shown.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

RANKS = "23456789TJQKA"
SUITS = "cdhs"

CELL_PX = 4  # The finder gives one answer for each square of this side.
USUAL_HEIGHT_PX = 32  # It gives an index's height as a ratio to this.

CROP_WIDTH_PX = 40
CROP_HEIGHT_PX = 56
INDEX_IN_CROP_PX = 40

# On a log scale an edge looks the same in shadow as in bright light.
_LOG_LEVELS = (np.log(np.arange(256) + 12) - 4.5).astype(np.float32)


def finder_input(picture: Array) -> Array:
    """Gives the picture's levels as the finder takes them."""
    return cv2.LUT(picture, _LOG_LEVELS)


def straighten(picture: Array, pose: Array, stretch: float = 1.0, shear: float = 0.0) -> Array:
    """Cuts out an index upright and at the standard size. A `stretch` above 1 takes in a wider strip."""
    x, y, down_x, down_y = pose.tolist()
    down_x = down_x / INDEX_IN_CROP_PX
    down_y = down_y / INDEX_IN_CROP_PX
    right_x = stretch * down_y + shear * down_x
    right_y = -stretch * down_x + shear * down_y
    across = (CROP_WIDTH_PX - 1) / 2
    along = (CROP_HEIGHT_PX - 1) / 2
    to_picture = np.array(
        [
            [right_x, down_x, x - across * right_x - along * down_x],
            [right_y, down_y, y - across * right_y - along * down_y],
        ]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, to_picture, (CROP_WIDTH_PX, CROP_HEIGHT_PX), flags=flags)


def classifier_input(crops: Array) -> Array:
    """Gives crops as the classifier takes them, channels last, each with its brightness and contrast evened out."""
    values = crops.astype(np.float32)
    middle = values[:, 8:-8:2, 10:-10:2].reshape(len(values), -1)
    values -= middle.mean(axis=1)[:, None, None, None]
    values /= middle.std(axis=1)[:, None, None, None] + 4
    return np.clip(values, -5, 5, out=values)


def corrected(poses: Array, corrections: Array) -> Array:
    """Moves poses by the classifier's corrections: a shift across and down in heights, a turn, and a log scale."""
    centre = poses[:, 0] + 1j * poses[:, 1]
    down = poses[:, 2] + 1j * poses[:, 3]
    centre = centre + down * (corrections[:, 1] - 1j * corrections[:, 0])
    down = down * np.exp(corrections[:, 3] + 1j * corrections[:, 2])
    return np.stack([centre.real, centre.imag, down.real, down.imag], axis=1)


def peaks(answer: Array, least_score: float) -> tuple[Array, Array]:
    """Gives the poses and scores at the peaks of the finder's answer.

    Its six maps are the score's logit, the centre's x and y from the cell's, the arrow's x and y, and the log height.
    """
    logits = np.ascontiguousarray(answer[0])
    highest = cv2.dilate(logits, np.ones((3, 3), np.uint8))
    points = answer[3:5].any(axis=0)  # at 8 bits, a short arrow is rounded to none
    rows, columns = np.nonzero((logits == highest) & (logits > np.log(least_score / (1 - least_score))) & points)
    logit, shift_x, shift_y, down_x, down_y, log_height = answer[:, rows, columns]
    x = (columns + shift_x + 0.5) * CELL_PX - 0.5
    y = (rows + shift_y + 0.5) * CELL_PX - 0.5
    scale = USUAL_HEIGHT_PX * np.exp(log_height) / (np.hypot(down_x, down_y) + 1e-6)
    return np.stack([x, y, down_x * scale, down_y * scale], axis=1), 1 / (1 + np.exp(-logit))
