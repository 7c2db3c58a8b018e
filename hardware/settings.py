"""Checks one entry of a table's `devices`, as far as that can be done without opening the port."""

import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from hardware.decks import read_deck
from hardware.drivers import DRIVERS

_SCHEMES = ("socket", "rfc2217")
_ESCAPES = {r"\r": "\r", r"\n": "\n", r"\t": "\t", r"\x03": "\x03"}
_DRIVERS_OWN = ("terminator", "acknowledge", "deck", "reads_cards")


def _can_name_a_file(path: Path) -> bool:
    try:
        return b"\0" not in str(path).encode()
    except UnicodeEncodeError:  # half of a surrogate pair
        return False


def beside_config(path: Path, info: ValidationInfo) -> Path:
    """Gives a configured path in full: `~` is a home folder, and a relative path starts beside the configuration."""
    if not _can_name_a_file(path):
        raise ValueError("has a character that no path can have: put a path with backslashes in single quotes")
    try:
        path = path.expanduser()
    except RuntimeError:
        raise ValueError(f"{path.parts[0]} is no user's home folder: write the path in full") from None
    # Links are left as they are: /dev/serial/by-id must be followed afresh after each replugging.
    return Path((info.context or {}).get("folder", ""), path)


def _check_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme not in _SCHEMES:
        raise ValueError(f"{url!r} is not a port: give a device's path, socket://HOST:PORT or rfc2217://HOST:PORT")
    if not parts.hostname or not parts.port:
        raise ValueError(f"{url!r} needs a host and a port number, as in {parts.scheme}://shoe-1:4001")


class DeviceSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    driver: str
    port: str
    baud: Annotated[int, Field(ge=50, le=4_000_000)] | None = None  # the driver's own, unless given
    data_bits: Literal[7, 8] = 8
    parity: Literal["none", "even", "odd"] = "none"
    stop_bits: Literal[1, 2] = 1
    terminator: Annotated[str, Field(min_length=1, max_length=4, pattern=r"^[\x00-\x7f]+$")] | None = None
    acknowledge: bool = False
    deck: Path | None = None
    reads_cards: bool = True
    capture: Path | None = None

    @field_validator("driver")
    @classmethod
    def _known_driver(cls, name: str) -> str:
        if name not in DRIVERS:
            raise ValueError(f"{name!r} is not a driver: choose from {', '.join(DRIVERS)}")
        return name

    @field_validator("port")
    @classmethod
    def _usable_port(cls, port: str, info: ValidationInfo) -> str:
        port = port.strip()
        if not port or not port.isprintable():
            raise ValueError("give the device's path, such as /dev/serial/by-id/usb-shoe, or socket://HOST:PORT")
        if re.fullmatch(r"[\w.-]+:\d+", port):
            raise ValueError(f"write a serial server's address as socket://{port}")
        if "://" not in port:
            return str(beside_config(Path(port), info))
        _check_url(port)
        return port

    @field_validator("terminator", mode="before")
    @classmethod
    def _unescaped(cls, terminator: object) -> object:
        # A shell, and YAML outside double quotes, leave the backslash in.
        if isinstance(terminator, str):
            for written, meant in _ESCAPES.items():
                terminator = terminator.replace(written, meant)
        return terminator

    @field_validator("deck", "capture")
    @classmethod
    def _resolved(cls, path: Path | None, info: ValidationInfo) -> Path | None:
        return path and beside_config(path, info)

    @model_validator(mode="after")
    def _suits_driver(self) -> Self:
        for name in _DRIVERS_OWN:
            is_set = getattr(self, name) != DeviceSettings.model_fields[name].default
            if is_set and name not in DRIVERS[self.driver].settings:
                raise ValueError(f"the {self.driver} driver has no setting {name!r}")
        _ = self.codes  # a bad deck file is bad configuration, and must not wait for the first scan
        return self

    @cached_property
    def codes(self) -> dict[str, str] | None:
        """The card for each enrolled code."""
        return read_deck(self.deck) if self.deck else None
