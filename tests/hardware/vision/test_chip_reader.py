import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from hardware.simulators.chips import CLASSIC, chip_face
from hardware.simulators.overhead import lay
from hardware.vision.chips import ChipKind, ChipReader
from service.cli import main
from tools.harness.chips import faces_of, heap, portrait
from tools.harness.felt import filmed
from tools.training.faces import draw_face, held_out_design
from tools.training.scenes import Scene, placement
from tools.training.surfaces import felt

FACES = faces_of(CLASSIC)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def cloth(rng):
    return felt((320, 260), rng)


def reader_of(faces, cloth):
    return ChipReader([ChipKind.of(portrait(face, cloth, 30)) for face in faces])


@pytest.mark.parametrize(
    ("radius_px", "light", "colour"),
    [(16, (1, 1, 1), (60, 105, 25)), (24, (0.3, 0.45, 0.6), (150, 180, 195)), (34, (1.05, 0.85, 0.65), (120, 60, 20))],
)
def test_overlapping_chips_are_named_at_any_size_in_any_light_on_any_cloth(rng, cloth, radius_px, light, colour):
    picture = felt((320, 260), rng, colour)
    values, centres = heap(picture, FACES, 5, radius_px, rng)
    chips = reader_of(FACES.values(), cloth).read(filmed(cv2.multiply(picture, (*light, 0)), rng))
    nearest = [min(chips, key=lambda chip: np.hypot(*(centre - chip.disc[:2]))) for centre in centres]
    assert ([list(FACES)[chip.kind] for chip in nearest], len(chips)) == (values, 5)


def test_a_chip_of_another_colour_or_with_a_twin_is_found_and_not_named(cloth):
    reader = reader_of([*FACES.values(), FACES[1000]], cloth)
    yellow = chip_face(CLASSIC, ((30, 210, 235), (232, 236, 236), (232, 236, 236)), "50")
    for x, face in ((60, FACES[500]), (160, yellow), (260, FACES[1000])):
        lay(cloth, face, (x, 130), 50)
    assert [chip.kind for chip in sorted(reader.read(cloth), key=lambda chip: chip.box)] == [1, None, None]


def test_pips_and_hands_are_not_chips(cloth):
    scene = Scene(cloth)
    for x, card in ((70, "Ah"), (190, "9c")):
        scene.lay_card(draw_face(card, held_out_design()), placement((x, 120), 220, 5))
    scene.lay_hand((280, 200), 150, 0)
    assert reader_of(FACES.values(), cloth).read(scene.picture) == []


@pytest.fixture
def read_chips(tmp_path, monkeypatch, cloth):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house").mkdir()
    (tmp_path / "house/Thumbs.db").write_text("what Windows leaves")
    cv2.imwrite("house/red.PNG", portrait(FACES[500], cloth, 30))
    cv2.imwrite("house/black 100.jpg", portrait(FACES[10000], cloth, 80))
    lay(cloth, FACES[10000], (200, 100), 50)
    lay(cloth, FACES[500], (100, 100), 50)
    cv2.imwrite("table.png", cloth)
    return lambda *words: CliRunner().invoke(main, ["read-chips", "--chips", "house", *words])


def test_the_command_names_chips_by_their_files_from_left_to_right(read_chips):
    result = read_chips("--json", "missing.png", "table.png")
    red, black = json.loads(result.stdout)["chips"]
    assert (red["chip"], black["chip"]) == ("red", "black 100")
    assert red["box"] == pytest.approx([75, 75, 125, 125], abs=2)
    assert (result.exit_code, "missing.png cannot be opened" in result.stderr) == (2, True)
    assert read_chips("table.png").stdout == "table.png: 1 red, 1 black 100\n"


@pytest.mark.parametrize(
    ("name", "shape", "problem"),
    [("blank.png", (80, 80), "no whole chip"), ("thin.png", (1, 9000), "no whole chip"), ("red.jpg", (9, 9), "two")],
)
def test_a_picture_that_cannot_be_enrolled_is_named(read_chips, name, shape, problem):
    cv2.imwrite(f"house/{name}", np.full(shape, 90, np.uint8))
    result = read_chips("table.png")
    assert (result.exit_code, problem in result.stderr, result.stdout) == (2, True, "")
