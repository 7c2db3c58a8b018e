"""The typed configuration. An unknown key or a bad value is named with its line, all mistakes at once."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import time
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from hardware.camera.address import stream_address
from hardware.drivers import DRIVERS
from hardware.settings import DeviceSettings, beside_config
from service.basics.clock import DayStart
from service.basics.errors import BadInput
from service.basics.problems import problems
from service.config.games import game_named
from service.config.hints import with_advice, with_hint_if_missing
from service.config.mistakes import (
    MOST_DAYS_KEPT,
    TABLE_ID,
    SettingMistake,
    StandIn,
    mistakes_in_words,
    table_entries,
    usable_id,
    used_twice,
)
from service.config.replica_address import ReplicaAddress, replica_address, require_apart
from service.config.yaml_file import YamlFile
from service.games.game import AnyGame, Model
from service.games.money import MAJOR_UNITS, Amount, Money
from service.games.registry import game_of
from service.ledger.card_delay import CardDelay


class ListenAddress(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _address(text: object) -> ListenAddress:
    match = re.fullmatch(r"(?:(\[[0-9a-fA-F:.]+\]|[\w.-]*):)?(\d{1,5})", str(text))
    if not match or not 0 < int(match[2]) < 65536:
        raise ValueError("must be an address and a port, such as 127.0.0.1:8300")
    return ListenAddress((match[1] or "127.0.0.1").strip("[]"), int(match[2]))


def _time_of_day(text: object) -> time:
    match = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::00)?", str(text))
    if not match:
        raise ValueError("must be a time of day, such as 06:00")
    return time(int(match[1]), int(match[2]))


def _zone(name: str) -> str:
    """Checks a time zone. Only a place's name will do: not `localtime`, nor tzdata's `Factory`."""
    zones = available_timezones() - {"Factory"}
    if name not in zones:
        typed = name.casefold().replace(" ", "_")
        alike = (zone for zone in sorted(zones) if f"/{zone.casefold()}".endswith(f"/{typed}"))
        raise ValueError(f"{name!r} is not a time zone: write it like {next(alike, 'Europe/London')}")
    return name


def _currency(code: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", code):
        raise ValueError("must be a three-letter code, such as GBP")
    return code.upper()


def _table_id(name: str) -> str:
    if not TABLE_ID.fullmatch(name):
        raise ValueError(
            "must be 1 to 24 letters, digits, dots, dashes or underscores, starting with a letter or digit"
        )
    return name


def _none_is_empty(items: object) -> object:
    """Reads a list as empty if its items are all commented out, or if it says `none`."""
    return () if _off_is_none(items) is None else items


def _off_is_none(value: object) -> object:
    """Reads "off" and "none" as None, since the manual gives these defaults in those words."""
    return None if str(value).casefold() in ("off", "none", "no", "false") else value


def _file(path: Path) -> Path:
    with suppress(OSError):
        if path.is_dir():
            raise ValueError("is a folder: name a file")
    return path


Off = BeforeValidator(_off_is_none)
FolderPath = Annotated[Path, AfterValidator(beside_config)]
FilePath = Annotated[FolderPath, AfterValidator(_file)]


class Settings(Model):
    """The base of every block of the configuration."""

    model_config = ConfigDict(validate_default=True, coerce_numbers_to_str=True)


class CameraConfig(Settings):
    """One entry of a table's `cameras`."""

    view: Literal["overhead", "window"] = "overhead"
    source: str | None = Field(None, repr=False)  # with none, its worker runs on another machine
    size: tuple[int, int] | None = None
    fps: Annotated[int, Field(ge=1, le=1000)] | None = None

    @field_validator("source")
    @classmethod
    def _usable_source(cls, source: str | None, info: ValidationInfo) -> str | None:
        if not source or source.isdecimal():
            return source
        return stream_address(source) if "://" in source else str(beside_config(Path(source), info))


def _one_of_each_view(cameras: tuple[CameraConfig, ...]) -> tuple[CameraConfig, ...]:
    if len({camera.view for camera in cameras}) < len(cameras):
        raise ValueError("a table has at most one overhead camera and one dealing window")
    return cameras


def _game(named: str, info: ValidationInfo) -> AnyGame:
    try:
        return game_named(named, beside_config(Path(), info))
    except BadInput as problem:
        raise ValueError(str(problem)) from None


class TableConfig(Settings):
    """One entry of `tables`."""

    id: Annotated[str, AfterValidator(_table_id)]
    game: Annotated[str, AfterValidator(lambda named, info: _game(named, info).name)]
    devices: Annotated[tuple[DeviceSettings, ...], BeforeValidator(_none_is_empty)] = ()
    cameras: Annotated[
        tuple[CameraConfig, ...], BeforeValidator(_none_is_empty), AfterValidator(_one_of_each_view)
    ] = ()
    approve_payouts_above: Annotated[Amount | None, Off] = None  # read it through `approval_threshold`
    rules: Model  # every other key of the table belongs to its game

    @model_validator(mode="before")
    @classmethod
    def _gather_rules(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        own = {key: value for key, value in keys.items() if key in cls.model_fields and key != "rules"}
        rules = {key: value for key, value in keys.items() if key not in own}
        if own.get("approve_payouts_above") is None:  # a key that is left empty does not turn approvals off
            own.pop("approve_payouts_above", None)
        return own | {"rules": (keys.get("game"), rules)}

    @field_validator("rules", mode="plain")
    @classmethod
    def _rules_of_the_game(cls, written: tuple[str, object], info: ValidationInfo) -> Model:
        if "game" not in info.data:
            return Model()
        rules: Model = _game(written[0], info).rules.model_validate(written[1], context=MAJOR_UNITS)
        return rules

    @property
    def played_game(self) -> AnyGame:
        return game_of(self.game, self.rules.model_dump(mode="json"))

    def approval_threshold(self, for_money: bool) -> Money | None:
        """Gives the sum above which a second person is needed, or None. Play chips need none unless one is set."""
        if "approve_payouts_above" in self.model_fields_set:
            return self.approve_payouts_above
        return self._usual_threshold if for_money else None

    @cached_property
    def _usual_threshold(self) -> Money:
        """The default threshold. It follows the file's limits, so no supervisor can raise it with the table's."""
        return self.played_game.large_sum(self.rules)

    @model_validator(mode="after")
    def _one_reader_of_the_deal(self) -> Self:
        shoes = sum(DRIVERS[device.driver].kind != "shuffler" for device in self.devices)
        if shoes + sum(camera.view == "window" for camera in self.cameras) > 1:
            raise ValueError("a table takes one shoe, scanner or dealing window: two would each count every card")
        return self


class Tls(Settings):
    certificate: FilePath
    key: FilePath


class Backups(Settings):
    folder: FolderPath
    keep: Annotated[int, Field(ge=1)] = 14


def _default_backup_folder(database: Path) -> Path:
    return database.parent / "backups"


def _backups_unless_off(written: object, info: ValidationInfo) -> object:
    """Fills in the default backups unless `off` is written. A block that is all commented out leaves them on."""
    if written is None or str(written).casefold() in ("on", "yes", "true"):
        written = {}
    if not isinstance(written, dict):
        return _off_is_none(written)
    database = info.data.get("database", Path())  # absent if it is itself at fault
    return {"folder": _default_backup_folder(database)} | written


def _replica(written: object, info: ValidationInfo) -> ReplicaAddress | None:
    if _off_is_none(written) is None:
        return None
    if not isinstance(written, str):
        raise ValueError("must be a folder, or an sftp:// or s3:// address")
    address = replica_address(written, beside_config(Path(), info))
    if database := info.data.get("database"):  # absent if it is itself at fault
        require_apart(address, database.parent)
    return address


class Config(Settings):
    """A venue's whole configuration."""

    venue: Annotated[str, Field(min_length=1, max_length=80)] = "Pitwatch"
    database: FilePath = Path("data/pitwatch.db")
    signing_key: FilePath | None = None
    listen: Annotated[ListenAddress, PlainValidator(_address)] = ListenAddress("127.0.0.1", 8300)
    tls: Annotated[Tls | None, Off] = None
    behind_proxy: bool = False
    currency: Annotated[str, AfterValidator(_currency)] = "GBP"
    timezone: Annotated[str, AfterValidator(_zone)] = "Europe/London"
    gaming_day_starts: Annotated[time, PlainValidator(_time_of_day)] = time(6)
    login_hours: Annotated[float, Field(gt=0, le=24 * 7)] = 12
    unturned_cards_delay_minutes: Annotated[float, Field(ge=0, le=60 * 24 * 366)] | None = None
    keep_stills_days: Annotated[int, Field(ge=1, le=MOST_DAYS_KEPT)] = 14
    metrics_token: Annotated[Annotated[str, Field(min_length=16)] | None, Off] = None
    backups: Annotated[Backups | None, BeforeValidator(_backups_unless_off)] = None
    replica: Annotated[ReplicaAddress | None, PlainValidator(_replica)] = Field(None, repr=False)
    simulated: bool = False
    tables: Annotated[tuple[TableConfig, ...], BeforeValidator(_none_is_empty)] = ()

    _path: Path = Path("config.yaml")
    _yaml: YamlFile = PrivateAttr(default_factory=lambda: YamlFile("config.yaml", "{}"))
    _mistakes: tuple[SettingMistake, ...] = ()

    @property
    def path(self) -> Path:
        """The file that this came from, for child processes."""
        return self._path

    @property
    def file(self) -> YamlFile:
        """That file as it was read, whatever has become of it since."""
        return self._yaml

    @property
    def mistakes(self) -> tuple[SettingMistake, ...]:
        """The mistakes that do not stop the venue. The other fields lack their tables, and have their stand-ins."""
        return self._mistakes

    @property
    def table_ids(self) -> list[str]:
        """The ids of all the tables, in the file's order. `tables` has only those whose settings are sound."""
        written = [usable_id(table) for table in table_entries(self._yaml)]
        return list(dict.fromkeys([*filter(None, written), *(table.id for table in self.tables)]))

    def mistakes_at(self, table_id: str | None) -> list[SettingMistake]:
        """Gives the mistakes that close a table. For None, it gives those in the entries that have no usable id."""
        places = [place for place, table in enumerate(table_entries(self._yaml)) if usable_id(table) == table_id]
        return [mistake for mistake in self._mistakes if mistake.table_place in places]

    def place_of(self, table: TableConfig) -> int:
        """Gives the place of a sound table's entry in the file's `tables`."""
        return [usable_id(entry) for entry in table_entries(self._yaml)].index(table.id)

    def with_mistakes(self, found: Iterable[SettingMistake]) -> Self:
        """Gives this configuration with further mistakes, and without the tables or the backups that they stop."""
        config = self.model_copy()
        config._mistakes = (*self._mistakes, *found)
        if not config._mistakes:
            return config
        sound: dict[str, object] = {"tables": tuple(each for each in self.tables if not config.mistakes_at(each.id))}
        if any(mistake.is_in("backups") for mistake in config._mistakes):
            sound["backups"] = None
        return config.model_copy(update=sound)

    def require_no_mistakes(self) -> None:
        """Raises BadInput, naming every mistake, if there are any."""
        if self._mistakes:
            raise BadInput(mistakes_in_words(self._mistakes, self._path))

    @property
    def day_start(self) -> DayStart:
        """When gaming days are to start. The calendar that is in force is the ledger's: see `venue_calendar`."""
        return DayStart(ZoneInfo(self.timezone), self.gaming_day_starts)

    @property
    def signing_key_path(self) -> Path:
        return self.signing_key or self.database.with_name("signing.key")

    @property
    def backup_folder(self) -> Path:
        """The folder that `pitwatch backup` writes in, even if the daily backups are off."""
        return self.backups.folder if self.backups else _default_backup_folder(self.database)

    @property
    def card_delay(self) -> CardDelay:
        return CardDelay.from_setting(self.unturned_cards_delay_minutes)


def load_config(path: Path, text: str | None = None) -> Config:
    """Reads a configuration, from `text` if that is given. Raises BadInput for a mistake that stops everything."""
    try:
        file = YamlFile(path, text)
    except BadInput as problem:
        raise BadInput(with_hint_if_missing(problem, path)) from None
    if file.content is None:
        raise BadInput(f"{path} has no settings in it. `pitwatch init` writes a configuration to start from.")
    folder = path.absolute().parent
    context = MAJOR_UNITS | {"folder": folder}
    mistakes = list(used_twice(file, folder))
    try:
        config = Config.model_validate(file.content, context=context)
    except ValidationError as error:
        mistakes += _mistakes_in(error, file, path)
    if any(mistake.table_place is None and not mistake.stand_in for mistake in mistakes):
        raise BadInput(mistakes_in_words(mistakes, path))
    if mistakes:
        config = Config.model_validate(_sound_part(file, mistakes), context=context)
    config._path = path.absolute()
    config._yaml = file
    return config.with_mistakes(mistakes)


def _mistakes_in(error: ValidationError, file: YamlFile, path: Path) -> Iterator[SettingMistake]:
    for location, said in problems(error):
        keys = [step for place, step in enumerate(location) if (place, step) != (2, "rules")]
        yield SettingMistake.at(file, keys, with_advice(location, said, file.content, Config, path.parent))


def _sound_part(file: YamlFile, mistakes: Sequence[SettingMistake]) -> dict[str, Any]:
    """Gives the file's content without the tables that have mistakes, and with stand-ins for the other settings."""
    at_fault = {mistake.table_place for mistake in mistakes}
    content = dict(file.content)
    content["tables"] = [table for place, table in enumerate(table_entries(file)) if place not in at_fault]
    for mistake in mistakes:
        match mistake.stand_in:
            case StandIn((block, key), value) if isinstance(content.get(block), dict):
                content[block] = content[block] | {key: value}
            case StandIn((key,), value):
                content.pop(mistake.keys[0], None)  # as it was misspelt
                content[key] = value
    return content
