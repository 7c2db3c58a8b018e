"""`pitwatch read-cards`, on pictures as people really save them."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from service.cli import main
from tools.training.faces import draw_face, held_out_design
from tools.training.scenes import Scene, placement
from tools.training.surfaces import felt


@pytest.fixture
def photo(tmp_path, monkeypatch):
    """A king of spades on the left and a ten of diamonds on the right, also saved as hand.png."""
    monkeypatch.chdir(tmp_path)
    scene = Scene(felt((400, 240), np.random.default_rng(0)))
    for card, x in (("Ks", 100), ("Td", 300)):
        scene.lay_card(draw_face(card, held_out_design()), placement((x, 120), 180, 8))
    image = Image.fromarray(scene.picture[..., ::-1])
    image.save("hand.png")
    return image


def run(*arguments):
    return CliRunner().invoke(main, ["read-cards", *arguments])


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def on_its_side(image):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(image.rotate(90, expand=True), "JPEG", exif=exif)


def ink_on_nothing(image):
    """Black throughout, with the picture held only in its transparency."""
    ink = Image.new("RGBA", image.size)
    ink.putalpha(image.convert("L").point(lambda level: 255 - level))
    return saved(ink, "PNG")


def with_its_pixels_wiped(image):
    header, box, pixels = saved(image, "AVIF").partition(b"mdat")
    return header + box + bytes(len(pixels))


SAVED = {
    "turned by EXIF": on_its_side,
    "transparent": ink_on_nothing,
    "grey": lambda image: saved(image.convert("L"), "JPEG"),
    "16-bit": lambda image: saved(Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257), "PNG"),
    "floating point": lambda image: saved(Image.fromarray(np.asarray(image.convert("F")) / 255), "TIFF"),
    "CMYK": lambda image: saved(image.convert("CMYK"), "JPEG"),
    "palette": lambda image: saved(image, "GIF"),
    "WebP": lambda image: saved(image, "WEBP"),
    "bytes after its end": lambda image: saved(image, "JPEG", progressive=True) + b"a phone's video clip",
}
UNUSABLE = {
    "is empty": lambda image: b"",
    "is not a picture": lambda image: b"<html>Not found</html>",
    "is damaged": lambda image: saved(image, "JPEG")[:4000],
    "is damaged: Failed to decode": with_its_pixels_wiped,
    "is too large": lambda image: saved(Image.new("1", (9000, 8000)), "PNG"),
    "is too large: the limit is 64 megapixels": lambda image: saved(Image.new("1", (14000, 14000)), "PNG"),
}


def test_json_gives_each_card_once_from_left_to_right(photo):
    result = run("--json", "./hand.png")
    line = json.loads(result.stdout)
    assert (result.exit_code, line["file"]) == (0, "./hand.png")
    king, ten = line["cards"]
    assert (king["card"], ten["card"]) == ("Ks", "Td")
    assert 0 < king["box"][0] < king["box"][2] < 200 < ten["box"][0] < ten["box"][2] < 400
    assert 0.5 < king["confidence"] <= 1


def test_a_picture_without_cards_says_so(photo):
    Image.new("RGB", (64, 64)).save("dark.png")
    assert run("dark.png").stdout == "dark.png: no cards read\n"


@pytest.mark.parametrize("way", SAVED)
def test_a_picture_reads_the_same_however_it_was_saved(photo, way):
    Path("photo.jpg").write_bytes(SAVED[way](photo))
    assert run("photo.jpg").stdout == "photo.jpg: Ks Td\n"


@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_unusable_picture_is_refused_and_the_rest_are_read(photo, cause):
    Path("bad.jpg").write_bytes(UNUSABLE[cause](photo))
    result = run("bad.jpg", "hand.png")
    assert (result.exit_code, result.stdout) == (2, "hand.png: Ks Td\n")
    assert f"bad.jpg {cause}" in result.stderr


@pytest.mark.parametrize("name", ["missing.jpg", "."])
def test_what_is_not_a_file_is_refused(photo, name):
    result = run(name)
    assert result.exit_code == 2
    assert f"{name} cannot be opened" in result.stderr


def test_the_annotated_copy_is_marked_at_the_index(photo):
    king = json.loads(run("--json", "--annotate", "out", "hand.png").stdout)["cards"][0]
    left, top, _, bottom = king["box"]
    with Image.open("out/hand.cards.jpg") as marked:
        change = np.abs(np.asarray(marked, int) - np.asarray(photo, int)).max(axis=2)
    assert change[top:bottom, left].mean() > 40
    assert np.median(change) < 10


def test_two_pictures_are_never_annotated_into_one_file(photo):
    photo.save("hand.jpg")
    result = run("--annotate", "out", "hand.png", "hand.jpg")
    assert (result.exit_code, Path("out").exists()) == (2, False)
    assert "hand.cards.jpg" in result.stderr


def test_a_folder_that_cannot_be_made_is_refused(photo):
    result = run("--annotate", "hand.png/out", "hand.png")
    assert result.exit_code == 2
    assert "cannot be written" in result.stderr
