import pytest
from pydantic import ValidationError

from hardware.decks import read_deck, write_deck
from hardware.readings import CARDS
from hardware.settings import DeviceSettings

CODES = {f"{number:013}": card for number, card in enumerate(CARDS)}
CLEAN = "code,card\n" + "".join(f"{code},{card}\n" for code, card in CODES.items())


def test_paths_are_relative_to_the_configuration_and_urls_are_not(tmp_path):
    write_deck(tmp_path / "deck.csv", CODES)
    entry = {"driver": "scanner", "port": "shoe", "deck": "deck.csv", "capture": "raw.hex"}
    device = DeviceSettings.model_validate(entry, context={"folder": tmp_path})
    assert (device.port, device.capture, device.codes) == (str(tmp_path / "shoe"), tmp_path / "raw.hex", CODES)
    for port in ("socket://shoe-1:4001", "/dev/serial/by-id/usb-shoe"):
        assert DeviceSettings.model_validate({**entry, "port": port}, context={"folder": tmp_path}).port == port


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"driver": "beetec"}, "choose from beetek"),
        ({"speed": 9600}, "speed"),
        ({"port": " "}, "give the device's path"),
        ({"port": "tcp://shoe:4001"}, "socket://HOST:PORT"),
        ({"port": "socket://shoe"}, "needs a host and a port number"),
        ({"port": "socket://shoe:99999"}, "out of range"),
        ({"port": "shoe-1:4001"}, "socket://shoe-1:4001"),
        ({"deck": "deck.csv"}, "the beetek driver has no setting 'deck'"),
        ({"driver": "scanner", "deck": "absent.csv"}, "cannot read absent.csv"),
    ],
)
def test_a_bad_setting_names_its_cause(entry, cause):
    with pytest.raises(ValidationError, match=cause):
        DeviceSettings.model_validate({"driver": "beetek", "port": "shoe", **entry})


@pytest.mark.parametrize("written", ["\r\n", r"\r\n"])
def test_a_terminator_means_the_same_in_any_kind_of_quotes(written):
    assert DeviceSettings(driver="scanner", port="port", terminator=written).terminator == "\r\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        ("Blue deck\n\n" + CLEAN.replace(",", " ; ").upper() + ";\n").encode(),
        CLEAN.replace("Th", "10♥").replace("\n", ",note\r").encode(),
    ],
)
def test_a_deck_file_reads_alike_however_it_was_saved(tmp_path, saved):
    (tmp_path / "deck.csv").write_bytes(saved)
    assert read_deck(tmp_path / "deck.csv") == CODES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("code,", "tag,"), "no header"),
        (CLEAN.replace("Ac", "Ax"), "line 2: 'Ax' is not a card"),
        (CLEAN.replace("0000000000001", "4.00638E+12"), "line 3: a spreadsheet has rounded"),
        (CLEAN.replace("0000000000001", "0000000000000"), "is both Ac and 2c"),
        (CLEAN.replace("0000000000001,2c\n", ""), "no code for 2c"),
    ],
)
def test_a_bad_deck_file_names_its_line_and_cause(tmp_path, text, cause):
    (tmp_path / "deck.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_deck(tmp_path / "deck.csv")
