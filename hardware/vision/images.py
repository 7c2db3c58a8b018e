"""Opens a picture file as people really save it, and refuses clearly what cannot be used.

Pillow does the decoding, since it gives a picture's size before its pixels, and fails on a cut-off file where
OpenCV would fill the rest with grey. The result is upright, 8-bit and BGR, whatever the file held.
"""

import struct
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from hardware.vision.indices import Array

MOST_PIXELS = 64_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF")
ENDINGS = {".jpg", ".jfif", ".tif", *(f".{each.lower()}" for each in FORMATS)}

# What Pillow's decoders and its EXIF parser raise on broken bytes.
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError, struct.error)
_TOO_LARGE = f"is too large: the limit is {MOST_PIXELS // 1_000_000} megapixels"


class UnusableImage(Exception):
    """A picture file that cannot be read. The message names the file and the cause."""


def load_image(path: Path) -> Array:
    try:
        file = path.open("rb")
    except OSError as problem:
        raise UnusableImage(f"{path} cannot be opened: {problem.strerror}") from problem
    with file, warnings.catch_warnings(action="ignore"):  # Pillow warns of sizes and of tags, which are judged here.
        if not file.peek(1):
            raise UnusableImage(f"{path} is empty")
        try:
            with Image.open(file, formats=FORMATS) as image:
                if image.width * image.height > MOST_PIXELS:
                    raise UnusableImage(f"{path} {_TOO_LARGE}")
                return _pixels(ImageOps.exif_transpose(image))
        except Image.DecompressionBombError as problem:
            raise UnusableImage(f"{path} {_TOO_LARGE}") from problem
        except UnidentifiedImageError as problem:
            advice = f"save it as one of {', '.join(FORMATS)}"
            raise UnusableImage(f"{path} is not a picture in a known format: {advice}") from problem
        except _DAMAGE as problem:
            raise UnusableImage(f"{path} is damaged: {problem}") from problem


def _pixels(image: Image.Image) -> Array:
    if image.mode.startswith(("I", "F")):  # Deep grey, which Pillow would clip to white instead of scaling.
        deep = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
        image = Image.fromarray((deep * (255 / (deep.max() or 1))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)
