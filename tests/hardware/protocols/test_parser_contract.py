"""What every driver's parser and simulator must do together."""

import pickle
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware.drivers import DRIVERS, parser_for
from hardware.readings import CARDS, Deck, Face, Noise, Pulled, Reply, Trouble
from hardware.settings import DeviceSettings
from hardware.simulators import SHOES, Shoe, garble, noise, simulator_for

CHECKSUMMED = ["angel_eye", "zebra_ssi", "shuffler"]
every_driver = pytest.mark.parametrize("driver", DRIVERS)
seeded = settings(max_examples=30, deadline=None, derandomize=True)


def new_parser(driver):
    return parser_for(DeviceSettings(driver=driver, port="port"))


def messages(driver, count, seed=0):
    """Some messages, and the reading that each should give."""
    device, random = simulator_for(DeviceSettings(driver=driver, port="port")), Random(seed)
    if isinstance(device, Shoe):
        return [(device.pull(card), Pulled(card)) for card in random.sample(CARDS, count)]
    orders = [tuple(random.sample(CARDS, 52)) for _ in range(count)]
    return [(device.hand_over(order), Deck(order)) for order in orders]


def cards_in(readings):
    return [reading for reading in readings if isinstance(reading, Pulled | Face | Deck)]


@every_driver
def test_a_clean_stream_gives_its_cards_and_no_error(driver):
    sent, expected = zip(*messages(driver, 52), strict=True)
    readings = new_parser(driver).feed(b"".join(sent))
    assert [reading for reading in readings if not isinstance(reading, Reply)] == list(expected)


@every_driver
@seeded
@given(seed=st.integers(), junk=st.binary(max_size=40), cuts=st.lists(st.integers(0, 600), max_size=30))
def test_any_cutting_gives_the_same_readings(driver, seed, junk, cuts):
    random = Random(seed)
    stream = b"".join(random.choice([data, garble(data, random), junk + data]) for data, _ in messages(driver, 8, seed))
    parser = new_parser(driver)
    pieces = [stream[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert [reading for piece in pieces for reading in parser.feed(piece)] == new_parser(driver).feed(stream)


@every_driver
def test_random_bytes_never_raise_or_grow_memory(driver):
    parser, random = new_parser(driver), Random(1)
    own_bytes = b"".join(data for data, _ in messages(driver, 5))
    floods = [random.randbytes(30_000), bytes(random.choices(own_bytes, k=20_000)), b"\xff\xf3\x00\x00" * 1000]
    for flood in floods + [own_bytes[:at] + bytes([own_bytes[at]]) * 5000 for at in range(4)]:
        parser.feed(flood)
        assert len(pickle.dumps(parser)) < 4000
    assert not any(isinstance(reading, Deck) for reading in parser.pause() + parser.cut())


@every_driver
def test_noise_between_frames_is_counted_and_costs_no_place(driver):
    parser, random = new_parser(driver), Random(2)
    for data, expected in messages(driver, 52):
        readings = parser.feed(noise(random) + data)
        assert Noise() in readings
        # A plain line has no start mark, so its noise may hide the start of a longer code.
        assert cards_in(readings) == [Pulled(None) if driver == "scanner" else expected]


@pytest.mark.parametrize("driver", CHECKSUMMED)
def test_a_corrupted_byte_gives_no_wrong_card_and_spares_the_next_frame(driver):
    (first, true), (second, following) = messages(driver, 2)
    if driver == "angel_eye":
        first = first[: len(first) // 3]  # without its two spare copies
    changes = range(1, 256) if driver != "shuffler" else [1, 2, 4, 8, 16, 32, 64, 128, 0x0E, 0x6B]
    for at in range(len(first)):
        for change in changes:
            damaged = first[:at] + bytes([first[at] ^ change]) + first[at + 1 :]
            assert cards_in(new_parser(driver).feed(damaged + second)) in ([following], [true, following])


@every_driver
def test_halves_of_two_frames_are_not_joined_across_a_lost_link(driver):
    (first, true), (second, following), (third, last) = messages(driver, 3)
    for at in range(len(first)):
        parser = new_parser(driver)
        cards = cards_in(parser.feed(first[:at]) + parser.cut() + parser.feed(second[at:] + third))
        assert set(cards) <= {true, following, last, Pulled(None)}
        assert cards[-1] == last


@pytest.mark.parametrize("driver", SHOES)
def test_an_unread_card_keeps_its_place(driver):
    shoe = SHOES[driver]()
    readings = new_parser(driver).feed(shoe.pull("As") + shoe.unread() + shoe.pull("Td"))
    assert cards_in(readings) == [Pulled("As"), Pulled(None), Pulled("Td")]
    assert not any(isinstance(reading, Trouble) for reading in readings)


@pytest.mark.parametrize("driver", SHOES)
def test_a_card_pulled_twice_is_reported_twice(driver):
    shoe = SHOES[driver]()
    assert cards_in(new_parser(driver).feed(shoe.pull("As") + shoe.pull("As"))) == [Pulled("As")] * 2


@pytest.mark.parametrize("driver", ["beetek", "angel_eye"])
def test_a_shoe_is_never_spoken_to(driver):
    stream = b"".join(garble(data, Random(3)) + data for data, _ in messages(driver, 20))
    assert not any(isinstance(reading, Reply) for reading in new_parser(driver).feed(stream))
