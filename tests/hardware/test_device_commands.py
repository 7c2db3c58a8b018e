import stat
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from hardware.decks import read_deck
from hardware.drivers import parser_for
from hardware.enrolment import Enrolment
from hardware.readings import CARDS
from hardware.settings import DeviceSettings
from hardware.simulators import LoopbackPort, PseudoTerminal, simulator_for
from hardware.simulators.console import SimulatorConsole
from hardware.tester import DeviceTester, describe, serial_ports
from service.cli import main
from service.tables.devices import SerialDevice

WAIT_S = 20


def run(*arguments, typed=None):
    return CliRunner().invoke(main, ["device", *map(str, arguments)], input=typed)


@contextmanager
def running(*arguments):
    """The command in a process of its own, once it has said that it is ready."""
    command = [sys.executable, "-m", "service.cli", "device", *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            assert "Error" not in process.stderr.readline()
            yield process
        finally:
            process.kill()


@contextmanager
def at_a_table(port):
    changed = threading.Event()
    device = SerialDevice(DeviceSettings(driver="beetek", port=port.url), lambda _: None, changed.set)
    device.start()
    try:
        assert changed.wait(WAIT_S)
        yield device
    finally:
        device.stop()


def test_list_prefers_the_name_that_survives_replugging(tmp_path):
    with PseudoTerminal(tmp_path / "usb-shoe") as port:
        assert port.url in serial_ports(by_id=tmp_path)
    assert run("list").exit_code == 0


@pytest.mark.parametrize("kind", ["terminal", "socket"])
def test_a_tables_port_is_refused_under_any_name_and_while_unplugged(kind, tmp_path):
    with PseudoTerminal(tmp_path / "shoe") if kind == "terminal" else LoopbackPort() as port:
        alias = Path(port.url).resolve() if kind == "terminal" else port.url.replace("127.0.0.1", "localhost")
        with at_a_table(port) as device:
            results = [run("test", "beetek", name, "--seconds", 0) for name in (port.url, alias)]
            assert device.online
            port.unplug()
            results.append(run("test", "beetek", port.url, "--seconds", 0))
        for result in results:
            assert (result.exit_code, "a table or another program is using" in result.stderr) == (2, True)
        port.replug()
        assert run("test", "beetek", port.url, "--seconds", 0).exit_code == 0


def test_a_test_shows_readings_and_counts_and_its_capture_replays_alike(tmp_path):
    capture = tmp_path / "raw.hex"
    with (
        PseudoTerminal(tmp_path / "shoe") as port,
        running("test", "beetek", port.url, "--capture", capture, "--seconds", 2) as process,
    ):
        port.write(b"<Card:AS><Card:\xffD>")
        shown, _ = process.communicate(timeout=WAIT_S)
    assert shown == "card As\nerror noise or a bad frame\ncard ??\ncards: 2, errors: 1, faults: 0\n"
    replayed = run("replay", "beetek", capture)
    assert (process.returncode, replayed.exit_code, replayed.stdout) == (1, 1, shown)


def test_two_decks_are_enrolled_into_one_private_file(tmp_path):
    file, expected = tmp_path / "decks.csv", {}
    for prefix, options in [("00", []), ("0B", ["--add"])]:
        codes = [f"{prefix}{number:06}" for number in range(52)]
        expected |= zip(codes, CARDS, strict=True)
        with LoopbackPort() as port, running("enrol", "scanner", port.url, file, *options) as process:
            port.write("".join(["Reader ready\n", *(f"1|{code}\n" * 2 for code in [*codes, codes[0]])]).encode())
            assert process.wait(WAIT_S) == 0
    assert read_deck(file) == expected
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize(("scans", "cause"), [([*range(51), 0], "missed"), (["READY", *range(52)], "a scan too many")])
def test_an_enrolment_that_slipped_by_one_card_is_refused(scans, cause):
    enrolment = Enrolment(CARDS, {})
    for code in scans[:-1]:
        enrolment.scan(str(code))
    with pytest.raises(ValueError, match=cause):
        enrolment.scan(str(scans[-1]))


@pytest.mark.parametrize(
    ("driver", "script", "expected"),
    [
        ("beetek", "repeat,As,drop,2c,unread,Td", ["card As", "card As", "card ??", "card Td"]),
        ("angel_eye", "garble,As,drop,2c,Td,restart", ["card As", "fault sequence_gap", "card Td", "fault device_re"]),
        ("zebra_ssi", "garble,As,noise,Td", ["card As", "card Td"]),
        ("shuffler", "garble,As Td,short,jam", ["deck As Td", "fault short_deck", "fault jam"]),
    ],
)
def test_a_simulator_makes_faults_on_demand(driver, script, expected, tmp_path):
    with PseudoTerminal(tmp_path / "device") as port:
        settings, bench = DeviceSettings(driver=driver, port=port.url), DeviceTester()
        with bench.listening(settings, parser_for(settings)):
            console = SimulatorConsole(simulator_for(settings), port, Random(1))
            for line in script.split(","):
                console.run(line)
            lines = (line for line in map(describe, bench.news(WAIT_S)) if not line.startswith(("error", "status")))
            assert [next(lines)[: len(start)] for start in expected] == expected


def test_simulate_prints_what_it_deals_and_takes_its_port_away(tmp_path):
    result = run("simulate", "beetek", tmp_path / "shoe", typed="pull 52\n")
    assert sorted(result.stdout.split()) == sorted(CARDS)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("test beetek absent", "cannot open absent: no such file"),
        ("test beetek notes.txt", "not a serial port"),
        ("test beetek absent --baud 1", "baud"),
        ("test beetek absent --capture notes.txt", "other than a capture"),
        ("replay beetek notes.txt", "line 1: expected bytes in hex"),
        ("enrol scanner absent notes.txt", "give --add"),
        ("enrol scanner absent new.csv --order AsKd", "each of the 52 cards once"),
        ("simulate beetek notes.txt", "File exists"),
        ("simulate beetek shoe", "'dance' is neither cards nor a command"),
    ],
)
def test_bad_input_names_its_cause_and_spoils_nothing(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("keep me")
    result = run(*arguments.split(), typed="dance\n")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"notes.txt": "keep me"}
