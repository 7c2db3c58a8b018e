"""Reads a house game's file. A mistake is named with its line and what would be right, all mistakes at once."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML

from service.basics.errors import BadInput
from service.basics.problems import Location, path_of, problems
from service.config.yaml_file import REPEATED, YamlFile
from service.games import house
from service.games.game import Model
from service.games.house.definition import Dealer, Decision, Definition, Rounding
from service.games.house.terms import Mistake
from service.games.house.wagers import Bonus, Wager
from service.games.money import MAJOR_UNITS

MOST_BYTES = 16 * 1024
SHIPPED = {path.stem: path for path in sorted(Path(house.__file__).parent.glob("*.yaml"))}

_MOST_MISTAKES = 10
_SECTIONS: dict[str, type[Model]] = {
    "dealer": Dealer,
    "wagers": Wager,
    "bonuses": Bonus,
    "decisions": Decision,
    "rounding": Rounding,
}
_EXAMPLES = {
    "name": "name: lucky_three",
    "dealer": "dealer: {cards: 3, qualifies_with: queen high}",
    "wagers": "ante: {placed: required, pays: 1 to 1}",
    "placed": "placed: optional",
    "limits": "limits: [5, 500]",
    "bonuses": "ante_bonus: {on: ante, paytable: {straight_flush: 5}}",
    "on": "on: ante",
    "decisions": "play: {bet: 1}",
    "bet": "bet: 1",
    "swap": "swap: true",
    "rounding": "rounding: {wins: down, to: 0.50}",
    "wins": "wins: down",
    "to": "to: 0.50",
}
_PLAINER = {
    "too_long": "has too many entries: the most is {max_length}",
    "greater_than_equal": "is too small",
    "tuple_type": "is not laid out as it should be",
}


@cache
def shipped_game(name: str) -> Definition:
    return read_game(SHIPPED[name])


def load_game(name_or_path: str | Path, folder: Path = Path()) -> Definition:
    """Loads a game that ships, by its name, or a game file. A relative path starts from `folder`."""
    if name_or_path in SHIPPED:
        return shipped_game(str(name_or_path))
    with suppress(OSError, RuntimeError):
        path = folder / Path(name_or_path).expanduser()
        if path.is_file():
            return read_game(path)
    raise BadInput(f"{name_or_path} is neither a game file nor a house game that ships ({', '.join(SHIPPED)}).")


def read_game(source: Path | str, text: str | None = None) -> Definition:
    """Reads a game file. Given `text`, as when it was pasted, `source` only names it."""
    return game_in(YamlFile(source, text, MOST_BYTES), source)


def game_in(file: YamlFile, source: Path | str) -> Definition:
    if not isinstance(file.content, dict):
        raise BadInput(
            f"{source}, line 1: a game file is a set of keys and values: name, dealer, wagers and decisions."
        )
    for keys, line in file.repeated_keys:
        raise BadInput(f"{source}, line {line}: {path_of(keys)[:80]}: {REPEATED}")
    try:
        return Definition.model_validate(file.content, context=MAJOR_UNITS)
    except ValidationError as error:
        mistakes = _mistakes(error, file.content)
        found = {(file.line_of(keys), path_of(keys)[:80], said) for keys, said in mistakes}
        lines = [f"{source}, line {line}: {keys}: {said}" for line, keys, said in sorted(found)]
        raise BadInput("\n".join(lines[:_MOST_MISTAKES])) from None


def _mistakes(error: ValidationError, content: dict[Any, Any]) -> Iterator[tuple[Location, str]]:
    for found, (location, said) in zip(error.errors(), problems(error), strict=True):
        details = found.get("ctx", {})
        cause = details.get("error")
        if isinstance(cause, Mistake):
            location = (*location, *cause.location)
        if found["type"] in _PLAINER:
            said = _PLAINER[found["type"]].format(**details)
        if found["type"] in ("extra_forbidden", "invalid_key"):
            said += _known_keys(location)
        elif not cause and (examples := [_EXAMPLES[key] for key in location if key in _EXAMPLES]):
            said += f", as in `{examples[-1]}`"
        yield _as_written(location, content), said


def _known_keys(location: Location) -> str:
    model = _SECTIONS[str(location[0])] if len(location) > 1 else Definition
    keys = [key for key in model.model_fields if key != "name" or model is Definition]
    near = get_close_matches(str(location[-1]).lower(), keys, 1)
    return f": did you mean {near[0]}?" if near else f" here: check its indentation, or choose from {', '.join(keys)}"


def _as_written(location: Location, content: dict[Any, Any]) -> Location:
    """Gives a mistake's place as the file has it: a definition numbers its wagers and so on, and a file names them."""
    if len(location) < 2 or location[0] not in ("wagers", "bonuses", "decisions"):
        return location
    section, place, *keys = location
    if isinstance(place, int) and isinstance(content.get(section), dict):
        name = list(content[section])[place]
        return (section, str(name), *(key for key in keys if key != "name"))
    return location


def file_text(game: Definition) -> str:
    """Gives the text of a game file that reads as this definition."""
    keys = game.to_json()
    for section in ("wagers", "bonuses", "decisions"):
        if section in keys:
            keys[section] = {each.pop("name"): each for each in keys[section]}
    for wager in keys["wagers"].values():
        if "limits" in wager:
            wager["limits"] = [amount / 100 for amount in wager["limits"]]
    if game.rounding:
        keys["rounding"]["to"] = game.rounding.to / 100
    text = StringIO()
    YAML(pure=True).dump(keys, text)
    return text.getvalue()
