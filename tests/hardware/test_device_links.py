"""Devices on real pseudo-terminals and loopback sockets."""

import logging
import os
import resource
import socket
import stat
import threading
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from types import SimpleNamespace

import pytest
import serial
from serial.rfc2217 import PortManager

from hardware import link, ports
from hardware.captures import read_capture
from hardware.ports import open_port
from hardware.protocols import zebra_ssi
from hardware.readings import CARDS
from hardware.settings import DeviceSettings
from hardware.simulators import SHOES, AngelEyeShoe, BeeTekShoe, LoopbackPort, PseudoTerminal, ShufflingMachine
from service.games.observations import CardRead, DeckReady, FaceRead, Sources
from service.tables.devices import SerialDevice, sources_of

WAIT_S = 20


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture(params=["terminal", "socket"])
def new_port(request, tmp_path, stack):
    return lambda: stack.enter_context(
        PseudoTerminal(tmp_path / "shoe") if request.param == "terminal" else LoopbackPort()
    )


@pytest.fixture
def port(new_port):
    return new_port()


@pytest.fixture
def listen(stack, monkeypatch):
    monkeypatch.setattr(link, "RETRY_S", 0.01)

    def listen(url, driver="beetek", before_report=lambda: None, wait=True, **settings):
        reports, changes = SimpleQueue(), SimpleQueue()
        device = SerialDevice(
            DeviceSettings(driver=driver, port=url, **settings),
            lambda observation: (before_report(), reports.put(observation)),
            lambda: changes.put(device.online),
        )
        stack.callback(device.stop)
        device.start()
        heard = SimpleNamespace(
            device=device,
            reports=reports,
            report=lambda: reports.get(timeout=WAIT_S),
            change=lambda: changes.get(timeout=WAIT_S),
        )
        assert not wait or heard.change()
        return heard

    return listen


def in_use():
    return threading.active_count(), len(list(Path("/proc/self/fd").iterdir()))


def replug(port, heard):
    port.unplug()
    assert heard.report().code == "link_lost"
    assert heard.change() is False
    assert "offline" in heard.device.problem
    port.replug()
    assert heard.change() is True
    port.write(BeeTekShoe().pull("Td"))
    assert heard.report() == CardRead("Td")


@pytest.mark.parametrize("driver", SHOES)
def test_cards_reach_the_table_from_every_shoe(port, listen, driver):
    heard, shoe = listen(port.url, driver), SHOES[driver]()
    port.write(shoe.pull("As") + shoe.unread())
    assert [heard.report(), heard.report()] == [CardRead("As"), CardRead("??")]


def test_withheld_faces_and_deck_orders_reach_the_table(tmp_path, stack, listen):
    port, shoe = stack.enter_context(PseudoTerminal(tmp_path / "shoe")), AngelEyeShoe(withhold=True)
    heard = listen(port.url, "angel_eye")
    port.write(shoe.pull("As") + shoe.faces())
    assert [heard.report(), heard.report()] == [CardRead("??"), FaceRead("As", 0)]
    heard.device.stop()
    heard = listen(port.url, "shuffler")
    port.write(ShufflingMachine().hand_over(CARDS))
    assert heard.report() == DeckReady(CARDS)


def test_replugging_reports_each_loss_once_and_leaks_nothing(port, listen):
    heard = listen(port.url)
    replug(port, heard)
    before = in_use()
    for _ in range(8):
        replug(port, heard)
    assert all(now <= then for now, then in zip(in_use(), before, strict=True))


def test_descriptors_above_1023_work_also_after_replugging(new_port, listen, stack):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
    descriptor = 0
    while descriptor < 1024:
        descriptor = os.open(os.devnull, os.O_RDONLY)
        stack.callback(os.close, descriptor)
    port = new_port()
    heard = listen(port.url)
    replug(port, heard)
    heard.device.stop()
    heard = listen(port.url, "zebra_ssi")
    assert port.read(WAIT_S) == zebra_ssi.SEND_PACKETS
    port.write(SHOES["zebra_ssi"]().pull("As"))
    assert port.read(WAIT_S) == zebra_ssi.ACK


def test_a_device_that_comes_late_or_is_stopped_reports_no_fault(port, listen):
    port.unplug()
    heard = listen(port.url, wait=False)
    assert not heard.device.online
    port.replug()
    assert heard.change()
    heard.device.stop()
    assert heard.reports.empty()
    assert not heard.device.online


def test_a_frame_is_acknowledged_only_after_it_is_reported(port, listen):
    early = []
    heard = listen(port.url, "zebra_ssi", before_report=lambda: early.append(port.read(0.05)))
    assert port.read(WAIT_S) == zebra_ssi.SEND_PACKETS
    port.write(SHOES["zebra_ssi"]().pull("As"))
    assert heard.report() == CardRead("As")
    assert (early, port.read(WAIT_S)) == ([b""], zebra_ssi.ACK)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_report_that_fails_is_not_acknowledged_and_shows_as_offline(port, listen):
    outcomes = iter([0, 1])
    heard = listen(port.url, "zebra_ssi", before_report=lambda: 1 / next(outcomes))
    assert port.read(WAIT_S) == zebra_ssi.SEND_PACKETS
    port.write(SHOES["zebra_ssi"]().pull("As"))
    assert heard.change() is False
    assert port.read() == b""


def test_a_zebra_scanner_is_asked_for_packets_at_first_and_when_it_has_forgotten(port, listen):
    heard = listen(port.url, "zebra_ssi")
    assert port.read(WAIT_S) == bytes.fromhex("07 C6 04 00 FF EE 01 FD 41")
    port.write(b"AS")
    assert (port.read(WAIT_S), "lost its settings" in heard.device.problem) == (zebra_ssi.SEND_PACKETS, True)
    port.write(zebra_ssi.frame(zebra_ssi.SCAN, zebra_ssi.FROM_SCANNER, 0x20, b"\x01TD"))
    assert heard.report() == CardRead("Td")


def test_errors_are_counted_and_nothing_shown_or_logged_names_a_card(port, listen, caplog):
    caplog.set_level(logging.DEBUG)
    heard = listen(port.url)
    port.write(b"<W0x01><Card:QD\xff><Card:KH>")
    assert [heard.report(), heard.report()] == [CardRead("??"), CardRead("Kh")]
    assert heard.device.errors == 1
    assert "The shoe gave warning W0x01." in caplog.text
    assert not any(secret in caplog.text for secret in ("QD", "Qd", "KH", "Kh"))


def test_a_warning_is_shown_at_once_and_clears_when_the_device_works_again(port, listen):
    heard = listen(port.url)
    port.write(b"<W0x01>")
    assert (heard.change(), heard.device.problem) == (True, "The shoe gave warning W0x01.")
    port.write(b"<Card:KH>")
    assert (heard.change(), heard.device.problem) == (True, "")


def test_a_capture_is_private_and_holds_the_bytes_and_the_loss(port, listen, tmp_path):
    heard = listen(port.url, capture=tmp_path / "raw.hex")
    port.write(b"<Card:AS>")
    assert heard.report() == CardRead("As")
    replug(port, heard)
    heard.device.stop()
    pieces = [piece for piece in read_capture(tmp_path / "raw.hex") if piece != "pause"]
    assert pieces == [b"<Card:AS>", "lost", BeeTekShoe().pull("Td")]
    assert stat.S_IMODE((tmp_path / "raw.hex").stat().st_mode) == 0o600


def test_a_capture_never_spoils_another_file_or_stops_the_cards(port, listen, tmp_path):
    other = tmp_path / "config.yaml"
    other.write_text("tables: []\n")
    heard = listen(port.url, capture=other)
    for card in ("As", "Td"):
        port.write(BeeTekShoe().pull(card))
        assert heard.report() == CardRead(card)
    assert "other than a capture" in heard.device.problem
    assert other.read_text() == "tables: []\n"


def test_a_socket_has_keepalive(stack):
    port = stack.enter_context(LoopbackPort())
    opened = open_port(DeviceSettings(driver="beetek", port=port.url), -1, stack)
    with socket.fromfd(opened._descriptor, socket.AF_INET, socket.SOCK_STREAM) as connection:
        assert connection.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) == 2


def test_a_server_that_accepts_and_hangs_up_never_counts_as_online(stack, listen, monkeypatch):
    monkeypatch.setattr(ports, "_BUSY_SERVER_S", WAIT_S)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(WAIT_S)
        heard = listen(f"socket://127.0.0.1:{server.getsockname()[1]}", wait=False)
        for _ in range(3):
            server.accept()[0].close()
    heard.device.stop()
    assert heard.reports.empty()


def test_cards_sent_just_before_a_socket_closes_are_kept(stack, listen):
    port = stack.enter_context(LoopbackPort())
    heard = listen(port.url)
    port.write(b"<Card:AS><Card:2")
    port.unplug()
    assert [heard.report(), heard.report(), heard.report().code] == [CardRead("As"), CardRead("??"), "link_lost"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning:serial")
def test_an_rfc2217_server_gets_the_line_settings_and_gives_cards(stack, listen):
    server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    server.settimeout(WAIT_S)
    line = stack.enter_context(serial.serial_for_url("loop://"))
    heard = listen(f"rfc2217://127.0.0.1:{server.getsockname()[1]}", baud=19200, wait=False)
    client = stack.enter_context(server.accept()[0])
    manager = PortManager(line, SimpleNamespace(write=client.sendall))

    def negotiate():
        while data := client.recv(1024):
            list(manager.filter(data))

    negotiator = threading.Thread(target=negotiate)
    negotiator.start()
    assert heard.change()
    client.sendall(b"<Card:AS>")
    assert (heard.report(), line.baudrate) == (CardRead("As"), 19200)
    client.shutdown(socket.SHUT_RDWR)
    negotiator.join()
    server.close()
    assert heard.report().code == "link_lost"


@pytest.mark.parametrize(
    ("devices", "sources"),
    [
        ([], Sources()),
        ([{"driver": "scanner"}], Sources(shoe=True)),
        ([{"driver": "shuffler"}], Sources(order=True, deck_count=True)),
        ([{"driver": "shuffler", "reads_cards": False}, {"driver": "beetek"}], Sources(shoe=True, deck_count=True)),
    ],
)
def test_a_tables_sources_follow_from_its_devices(devices, sources):
    assert sources_of([DeviceSettings(port="port", **device) for device in devices]) == sources
