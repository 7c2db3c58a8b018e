"""What light and a cheap camera do to a scene: shadow, glare, tint, blur, noise, sharpening and compression."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.training.surfaces import mottle


def _lit(picture: np.ndarray, rng: Generator) -> np.ndarray:
    size = picture.shape[1::-1]
    light = np.exp(rng.uniform(0, 0.25) * mottle((64, 64), (3, 3), rng))
    if rng.random() < 0.35:
        edge = np.clip(mottle((64, 64), (3, 3), rng) * rng.uniform(2, 30), 0, 1)
        light *= 1 - rng.uniform(0.2, 0.6) * edge
    exposure = rng.uniform(0.25, 0.6) if rng.random() < 0.25 else rng.uniform(0.6, 1.2)
    tint = np.exp(rng.normal(0, 0.09) * np.array([1, 0, -1]) + rng.normal(0, 0.025, 3))
    gain = light[..., None] * (exposure * tint).astype(np.float32)
    veil = np.full((64, 64), exposure * 70 * rng.random() ** 3, np.float32)
    if rng.random() < 0.25:
        distance = np.hypot(*(np.indices((64, 64)) - rng.uniform(0, 64, (2, 1, 1))) / rng.uniform(4, 26, (2, 1, 1)))
        veil += rng.uniform(60, 190) * np.exp(-(distance**2))
    gain *= 1 - veil[..., None] / 290
    lit = cv2.multiply(picture, cv2.resize(gain, size), dtype=cv2.CV_8U)
    return cv2.add(lit, cv2.resize(cv2.merge([cv2.convertScaleAbs(veil)] * 3), size))


def _blurred(picture: np.ndarray, detail_px: float, rng: Generator) -> np.ndarray:
    if rng.random() < 0.15:
        reach = rng.normal(0, detail_px, 2).clip(-4, 4)
        streak = np.zeros((9, 9), np.uint8)
        cv2.line(streak, (4 - reach).round().astype(int).tolist(), (4 + reach).round().astype(int).tolist(), 1)
        return cv2.filter2D(picture, -1, streak.astype(np.float32) / streak.sum())
    return cv2.GaussianBlur(picture, (0, 0), 0.3 + 1.25 * detail_px * rng.random() ** 1.7)


def _processed(picture: np.ndarray, detail_px: float, rng: Generator) -> np.ndarray:
    """A webcam's smoothing and sharpening, which give crisp edges to shapes that have lost their detail."""
    if detail_px > 0.8 and rng.random() < 0.25:
        picture = cv2.medianBlur(picture, 3)
    if rng.random() < 0.5:
        amount, soft = rng.uniform(0.3, 1.8), cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 2.2))
        picture = cv2.addWeighted(picture, 1 + amount, soft, -amount, 0)
    return picture


def _noisy(picture: np.ndarray, rng: Generator) -> np.ndarray:
    size, grain = picture.shape[1::-1], rng.integers(1, 3)
    spread = (0.01 + 0.09 * rng.random() ** 2) * max(cv2.mean(picture)[1], 60)
    noise = rng.integers(0, 256, (size[1] // grain, size[0] // grain, 3), np.uint8)
    picture = cv2.addWeighted(picture, 1, cv2.resize(noise, size), spread / 74, -127.5 * spread / 74)
    if rng.random() < 0.25:  # Dust and dead pixels.
        count = round(size[0] * size[1] * rng.uniform(0.001, 0.012))
        picture[rng.integers(0, size[1], count), rng.integers(0, size[0], count)] = 255 * rng.integers(0, 2, (count, 1))
    return picture


def photograph(picture: np.ndarray, index_height_px: float, rng: Generator) -> bytes:
    """A JPEG of the scene under random conditions, blurred about as far as an index of this height stays legible."""
    detail_px = index_height_px / 32
    picture = _processed(_blurred(_lit(picture, rng), detail_px, rng), detail_px, rng)
    picture = cv2.LUT(picture, (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))).astype(np.uint8))
    picture = _noisy(picture, rng)
    grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    saturation = 0 if rng.random() < 0.1 else rng.uniform(0.55, 1.2)
    picture = cv2.addWeighted(picture, saturation, grey, 1 - saturation, 0)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 96))])[1].tobytes()
