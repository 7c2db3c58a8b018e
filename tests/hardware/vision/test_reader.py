"""The reader, on the deck that is kept out of its training."""

import cv2
import numpy as np
import pytest

from hardware.vision.indices import RANKS, SUITS
from hardware.vision.reader import CardReader
from tools.training.faces import builtin_font, draw_back, draw_face, held_out_design, stamp
from tools.training.glyphs import lettering
from tools.training.scenes import Scene, placement
from tools.training.surfaces import felt


@pytest.fixture(scope="module")
def reader():
    return CardReader()


def table(size=(640, 480), colour=(60, 105, 25)):
    return Scene(felt(size, np.random.default_rng(0), colour))


def lay(scene, card, centre, height_px=180, turn_degrees=0, jumbo=False):
    scene.lay_card(draw_face(card, held_out_design(jumbo)), placement(centre, height_px, turn_degrees))
    return scene


def cards(reader, picture):
    return {sighting.card for sighting in reader.read(picture)}


@pytest.mark.parametrize("jumbo", [False, True])
@pytest.mark.parametrize("suit", SUITS)
def test_every_card_is_read_at_some_turn(reader, suit, jumbo):
    scene = table((1000, 600))
    for number, rank in enumerate(RANKS):
        lay(scene, rank + suit, (100 + number % 5 * 200, 100 + number // 5 * 200), 150, 47 * number, jumbo)
    assert cards(reader, scene.picture) == {rank + suit for rank in RANKS}


@pytest.mark.parametrize("turn_degrees", range(0, 180, 30))
@pytest.mark.parametrize("card", ["6h", "9s"])
def test_a_six_and_a_nine_are_never_taken_for_each_other(reader, card, turn_degrees):
    scene = lay(table((320, 320)), card, (160, 160), turn_degrees=turn_degrees)
    assert [sighting.card for sighting in reader.read(scene.picture)] == [card, card]


@pytest.mark.parametrize("height_px", [110, 300, 900])
def test_each_index_is_boxed_once_from_far_and_near(reader, height_px):
    side = height_px * 5 // 4
    scene = lay(table((side, side)), "Td", (side / 2, side / 2), height_px, 20)
    boxes = np.array(sorted(sighting.box for sighting in reader.read(scene.picture)))
    poses = np.array(sorted(index.pose.tolist() for index in scene.indices()))
    assert (boxes[:, :2] + boxes[:, 2:]) / 2 == pytest.approx(poses[:, :2], abs=0.02 * height_px)
    assert boxes[:, 3] - boxes[:, 1] == pytest.approx(1.1 * np.hypot(*poses[:, 2:].T), rel=0.2)


@pytest.mark.parametrize(("colour", "light"), [((60, 105, 25), 1), ((235, 235, 235), 1), ((20, 20, 20), 0.25)])
def test_a_fan_is_read_on_light_and_dark_tables(reader, colour, light):
    hand, scene = ["As", "Td", "9c", "6h", "Qs"], table(colour=colour)
    for number, card in enumerate(hand):
        lay(scene, card, (240 + 26 * number, 240), turn_degrees=10 - 5 * number)
    assert cards(reader, cv2.convertScaleAbs(scene.picture, alpha=light)) == set(hand)


def test_an_index_that_the_edge_cuts_is_left_out(reader):
    picture = lay(table(), "8s", (320, 240), 336).picture
    (left, _, right, _), other = sorted(sighting.box for sighting in reader.read(picture))
    cut = (3 * left + right) // 4
    assert [each.box[0] + cut for each in reader.read(picture[:, cut:].copy())] == [pytest.approx(other[0], abs=3)]


def test_a_grey_picture_is_read_by_the_shapes_of_its_suits(reader):
    scene = table()
    for number, suit in enumerate(SUITS):
        lay(scene, "8" + suit, (95 + 150 * number, 240))
    grey = cv2.cvtColor(cv2.cvtColor(scene.picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert cards(reader, grey) == {"8c", "8d", "8h", "8s"}


@pytest.mark.parametrize("card", ["8h", "Qs", "Td", "4c"])
def test_a_card_whose_indices_are_mostly_covered_is_not_guessed(reader, card):
    scene = lay(table(), card, (320, 240), 336)
    scene.lay_card(draw_back(), placement((337, 240), 336))
    assert cards(reader, scene.picture) == set()


def test_backs_chips_hands_and_print_are_not_cards(reader):
    scene = table()
    stamp(
        scene.picture, lettering(builtin_font("DejaVuSerif"), "PAIR PAYS 10 TO 9"), (320, 60, 400, 26), (90, 220, 240)
    )
    for number in range(4):
        scene.lay_card(draw_back(), placement((120 + 40 * number, 250), 160, 15 * number))
        scene.lay_chip((380 + 60 * number, 140), 28, (30, 30, 190), str(5 * number + 5))
    scene.lay_hand((500, 380), 220, 20)
    assert reader.read(scene.picture) == []


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 900, 3), (333, 517, 3)])
def test_noise_of_any_size_holds_no_cards(reader, shape):
    assert reader.read(np.random.default_rng(0).integers(0, 256, shape, np.uint8)) == []


@pytest.mark.parametrize("picture", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8)])
def test_only_a_bgr_picture_is_taken(reader, picture):
    with pytest.raises(ValueError, match="8-bit BGR"):
        reader.read(picture)
