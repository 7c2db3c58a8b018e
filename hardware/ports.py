"""Opens a port, by path or URL, that waits without using the processor and without `select`.

pyserial's reads and writes use `select`, which fails on a descriptor above 1023, and a venue has more. So pyserial
opens and configures a serial line, and the bytes go through `poll` on its descriptor. Its `socket://` also selects
while opening, reads a byte at a time and sleeps on closing, so that scheme is a plain socket here.

Every failure is an OSError, which includes pyserial's own.
"""

import errno
import hashlib
import os
import select
import socket
import termios
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urlsplit

import serial

from hardware.drivers import DRIVERS
from hardware.settings import DeviceSettings

_CONNECT_TIMEOUT_S = 1.0
_BUSY_SERVER_S = 0.05
_RFC2217_WAIT_S = 0.5
_READ_BYTES = 4096
_KEEPALIVE = {  # a dead network shows within about five seconds
    socket.TCP_KEEPIDLE: 2,
    socket.TCP_KEEPINTVL: 1,
    socket.TCP_KEEPCNT: 3,
    socket.TCP_USER_TIMEOUT: 5000,
    socket.TCP_NODELAY: 1,
}


class PortInUse(OSError):
    """The port is open elsewhere."""

    def __init__(self) -> None:
        super().__init__("a table or another program is using the port")


class Port(Protocol):
    """An open line to a device."""

    def read(self, timeout_s: float | None) -> bytes:
        """Gives what has arrived. It is empty after the timeout, or once the `wake` descriptor is readable."""

    def write(self, data: bytes) -> None: ...


def readable(descriptors: list[int], timeout_s: float | None) -> list[int]:
    """Waits until any of them has bytes or has hung up."""
    poll = select.poll()
    for descriptor in descriptors:
        poll.register(descriptor, select.POLLIN)
    return [descriptor for descriptor, _ in poll.poll(None if timeout_s is None else timeout_s * 1000)]


def claim(name: str) -> socket.socket:
    """Reserves a name on this machine until the result is closed or the process dies, or raises PortInUse.

    An abstract socket does this for every user at once, where a lock file would need a folder that all may write to.
    """
    holder = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
    try:
        holder.bind(f"\0pitwatch-port-{hashlib.sha256(os.fsencode(name)).hexdigest()}")
    except OSError as error:
        holder.close()
        raise (PortInUse() if error.errno == errno.EADDRINUSE else error) from None
    return holder


def port_name(port: str) -> str:
    """Gives the name under which a port is claimed, whether or not it is plugged in."""
    return urlsplit(port).netloc.lower() if "://" in port else str(Path(port).absolute())


def open_port(settings: DeviceSettings, wake: int, stack: ExitStack) -> Port:
    """Opens the port until `stack` closes. It is refused if it is open under any other name."""
    if "://" not in settings.port:
        return _Descriptor(stack.enter_context(_open_line(settings, settings.port, exclusive=True)).fileno(), wake)
    url = urlsplit(settings.port)
    try:
        found = socket.getaddrinfo(url.hostname, url.port, type=socket.SOCK_STREAM)
    except UnicodeError:
        raise OSError("the host's name is not valid") from None
    addresses = list(dict.fromkeys((str(address[0]), int(address[1])) for *_, address in found))
    for address in addresses:
        stack.enter_context(claim(f"open {address}"))
    if url.scheme == "rfc2217":
        return _Rfc2217(stack.enter_context(_open_line(settings, settings.port, timeout=_RFC2217_WAIT_S)))
    connection = stack.enter_context(_connect(addresses))
    _keep_alive(connection)
    connection.setblocking(False)
    # A server that has another client accepts and hangs up. That must not count as a link gained and lost.
    if readable([connection.fileno()], _BUSY_SERVER_S) and not connection.recv(1, socket.MSG_PEEK):
        raise OSError("the serial server hung up at once; it may have another client")
    return _Descriptor(connection.fileno(), wake)


def _open_line(settings: DeviceSettings, url: str, **options: Any) -> serial.Serial:
    try:
        return serial.serial_for_url(
            url,
            baudrate=settings.baud or DRIVERS[settings.driver].baud,
            bytesize=settings.data_bits,
            parity=settings.parity[0].upper(),
            stopbits=settings.stop_bits,
            **options,
        )
    except (termios.error, ValueError) as error:
        raise OSError(f"the port refuses these line settings ({error.args[-1]})") from None
    except serial.SerialException as error:
        if error.errno == errno.EWOULDBLOCK:
            raise PortInUse from None
        if isinstance(error.__context__, termios.error):
            raise OSError("it is not a serial port") from None
        raise


def _connect(addresses: list[tuple[str, int]]) -> socket.socket:
    for address in addresses[:-1]:
        try:
            return socket.create_connection(address, _CONNECT_TIMEOUT_S)
        except OSError:
            continue
    return socket.create_connection(addresses[-1], _CONNECT_TIMEOUT_S)


def _keep_alive(connection: socket.socket) -> None:
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in _KEEPALIVE.items():
        connection.setsockopt(socket.IPPROTO_TCP, option, value)


class _Descriptor:
    """A port that is read and written through its file descriptor."""

    def __init__(self, descriptor: int, wake: int) -> None:
        self._descriptor = descriptor
        self._wake = wake

    def read(self, timeout_s: float | None) -> bytes:
        if self._descriptor not in readable([self._descriptor, self._wake], timeout_s):
            return b""
        try:
            data = os.read(self._descriptor, _READ_BYTES)
        except BlockingIOError:
            return b""
        if not data:
            raise OSError("the other end hung up")
        return data

    def write(self, data: bytes) -> None:
        try:
            os.write(self._descriptor, data)
        except BlockingIOError:
            return  # the device reads no replies, and waiting for it would stop its cards


class _Rfc2217:
    """A port on an RFC 2217 server.

    pyserial reads it on its own thread, without `select`, and has only a timed wait.
    """

    def __init__(self, line: Any) -> None:
        self._line = line
        _keep_alive(line._socket)

    def read(self, timeout_s: float | None) -> bytes:
        return bytes(self._line.read(max(1, self._line.in_waiting)))

    def write(self, data: bytes) -> None:
        self._line.write(data)
