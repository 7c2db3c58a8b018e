"""Mistakes in the configuration, and how far each one reaches.

One in a table's entry closes that table. One in a setting that has a stand-in only raises an alert. Any other stops
every command, since a wrong guess would go on the record, or would show what is secret.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from service.basics.problems import Location, path_of
from service.config.hints import UNKNOWN_KEY
from service.config.yaml_file import REPEATED, YamlFile, without_passwords

TABLE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,23}")
MOST_DAYS_KEPT = 3660


class StandIn(NamedTuple):
    """What a setting is taken to be while it has a mistake. None of them deletes anything."""

    setting: tuple[str, ...]
    value: object
    effect: str


_STAND_INS = (
    StandIn(("backups", "keep"), MOST_DAYS_KEPT, "No old backup is deleted"),
    StandIn(("backups",), "off", "No daily backup is made"),
    StandIn(("keep_stills_days",), MOST_DAYS_KEPT, "No old still is deleted"),
    StandIn(("login_hours",), 12, "A login lasts 12 hours"),
    StandIn(("metrics_token",), None, "No token opens the metrics"),
    StandIn(("replica",), None, "Nothing is being copied off the server"),
    StandIn(("venue",), "Pitwatch", "Pages and reports lack the venue's name"),
)


class SettingMistake(NamedTuple):
    """One mistake in the configuration. Its words hold no password, so any screen may show them."""

    keys: Location
    line: int
    said: str

    @classmethod
    def at(cls, file: YamlFile, keys: Location, said: str) -> "SettingMistake":
        line = file.line_of(keys)
        if said == UNKNOWN_KEY and "cameras" in keys[:-1]:  # a comma in a password makes a key of the rest of it
            keys = keys[:-1]
            said = "has a key that is not known: put quotes round an address that has a comma"
        return cls(tuple(keys), line, said)

    @property
    def table_place(self) -> int | None:
        """The place in `tables` of the entry that it is in, if any."""
        match self.keys:
            case ("tables", int(place), *_):
                return place
        return None

    @property
    def stand_in(self) -> StandIn | None:
        """The stand-in for the setting that it is in, or whose name it all but spells."""
        if not self.keys:
            return None
        names = [each.setting[0] for each in _STAND_INS]
        meant = get_close_matches(str(self.keys[0]).lower(), names, n=1, cutoff=0.8)
        keys = (*meant, *self.keys[1:]) if meant else ()
        return next((each for each in _STAND_INS if keys[: len(each.setting)] == each.setting), None)

    def is_in(self, *setting: str) -> bool:
        """Whether it puts this setting's stand-in in force."""
        return self.stand_in is not None and self.stand_in.setting == setting

    def in_words(self, file_name: Path | str) -> str:
        if not self.keys:
            return without_passwords(f"{file_name}: {self.said}")
        return f"{file_name}, line {self.line}: " + without_passwords(f"{path_of(self.keys)}: {self.said}")


def mistakes_in_words(mistakes: Iterable[SettingMistake], file_name: Path | str) -> str:
    """Gives the mistakes in the file's order, one to a line."""
    in_order = sorted(mistakes, key=lambda mistake: mistake.line)
    return "\n".join(dict.fromkeys(mistake.in_words(file_name) for mistake in in_order))


def table_entries(file: YamlFile) -> list[dict[Any, Any]]:
    """Gives the entries of `tables` as they are written. One that is not a set of keys is given as empty."""
    entries = _sets_of_keys(file.content.get("tables") if isinstance(file.content, dict) else None)
    for repeated in file.repeated_keys:
        match repeated.keys:
            case ("tables", int(place), "id") if place < len(entries):  # a lost dash has made one entry of two
                entries[place] = entries[place] | {"id": None}
    return entries


def device_entries(table: dict[Any, Any]) -> list[dict[Any, Any]]:
    return _sets_of_keys(table.get("devices"))


def _sets_of_keys(written: object) -> list[dict[Any, Any]]:
    if not isinstance(written, list):
        return []
    return [entry if isinstance(entry, dict) else {} for entry in written]


def usable_id(table: dict[Any, Any]) -> str | None:
    """Gives an entry's id, if it has one that a table can have."""
    written = table.get("id")
    if isinstance(written, bool) or not isinstance(written, str | int | float):
        return None
    return str(written) if TABLE_ID.fullmatch(str(written)) else None


def written_path(written: object, folder: Path) -> Path | None:
    """Gives the path that a value names, even in an entry that has mistakes."""
    if isinstance(written, str) and written.strip() and written.isprintable():
        with suppress(RuntimeError):  # for the home folder of an unknown user
            return folder / Path(written.strip()).expanduser()
    return None


def used_twice(file: YamlFile, folder: Path) -> Iterator[SettingMistake]:
    """Gives a mistake for each key, id or port that has several uses, since nothing shows which one is right."""
    yield from (SettingMistake(keys, line, REPEATED) for keys, line in file.repeated_keys)
    uses: dict[str, list[Location]] = defaultdict(list)
    for place, table in enumerate(table_entries(file)):
        if table_id := usable_id(table):
            uses[f"the table id {table_id.upper()}"].append(("tables", place, "id"))
        for number, device in enumerate(device_entries(table)):
            written = device.get("port")
            port = str(written).strip() if "://" in str(written) else written_path(written, folder)
            if port:
                uses[f"the port {port}"].append(("tables", place, "devices", number, "port"))
    for what, places in uses.items():
        if len(places) > 1:
            yield from (SettingMistake.at(file, keys, f"{what} is used twice") for keys in places)
