"""Reads YAML as people save it, in any common encoding and with any line ends.

It is YAML 1.2, so an unquoted `6:00` stays a time and a table called `NO` stays text. Time follows a file's size:
aliases may repeat only so much, and are measured before anything is built from them.
"""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from hardware.text_files import decode_text
from service.basics.errors import BadInput
from service.basics.problems import Location

_MOST_BYTES = 1 << 20
_MOST_GROWTH = 100  # how many times longer aliases may make a file
_DEEPEST = 20
REPEATED = "is given twice"
# What the library raises on a tag or a value that it cannot build, such as `!!bool maybe`.
_UNREADABLE = (YAMLError, ValueError, TypeError, LookupError, AttributeError, AssertionError, ArithmeticError)
_SYNTAX_HINTS = {
    "'\\t'": "indent with spaces, not tabs",
    "expected <block end>": "indent this line as far as the keys or items beside it, with spaces",
    "mapping values are not allowed": "check this line's indentation, and put quotes round text that has a colon",
    "expected '<document start>'": "a line above may lack the space after its colon",
    "could not find expected ':'": "a line above may lack its colon, or the space after it",
    "'`'": "remove the lines of backticks that came with a copy from a manual",
    "expected ',' or": "a bracket here or above may never be closed",
}

# A password may hold anything, so it runs to the last @. The login in a hint's example is left as it is.
_LOGIN = re.compile(r"(?<=\w:/)(?!/user(?::password)?@)(/?).*@")


def without_passwords(message: str) -> str:
    """Gives a message about a file without the login of any address that it quotes."""
    return _LOGIN.sub(r"\1…@", message)


def _check_size(name: Path | str, data: bytes, most_bytes: int) -> None:
    if len(data) > most_bytes:
        raise BadInput(f"{name} is too large: the limit is {most_bytes // 1024:,} KB.")


def _read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    _check_size(path, data, most_bytes)
    try:
        return decode_text(data)
    except ValueError as problem:
        raise BadInput(f"Cannot read {path}: {problem}.") from None


def _refusal(node: Node, problem: str) -> MarkedYAMLError:
    return MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def _room_after(node: Node, room: int, depth: int = 0) -> int:
    """Gives what is left of `room` characters once the node is written out, with every alias in full."""
    if depth > _DEEPEST:
        raise _refusal(node, "this is nested too deeply, or an alias stands inside itself")
    room -= 1
    if isinstance(node, ScalarNode):
        room -= len(node.value)
    if room < 0:
        raise _refusal(node, "aliases (*name) repeat this too often: write out what is meant")
    for child in _children(node):
        room = _room_after(child, room, depth + 1)
    return room


def _children(node: Node) -> list[Node]:
    if isinstance(node, MappingNode):
        return [part for key_and_value in node.value for part in key_and_value]
    return [] if isinstance(node, ScalarNode) else node.value


class RepeatedKey(NamedTuple):
    """The second use of a key in one block, or a later one."""

    keys: Location
    line: int


def _repeated_keys(node: Node, keys: Location = ()) -> Iterator[RepeatedKey]:
    """Gives each key that its block has had before, at every place where an alias puts that block."""
    if not isinstance(node, MappingNode):
        for place, item in enumerate(_children(node)):
            yield from _repeated_keys(item, (*keys, place))
        return
    seen = set()
    for key, value in node.value:
        if not isinstance(key, ScalarNode):
            continue
        if key.value in seen:
            yield RepeatedKey((*keys, key.value), key.start_mark.line + 1)
        seen.add(key.value)
        yield from _repeated_keys(value, (*keys, key.value))


class _Constructor(SafeConstructor):
    """Builds a file's values. A date that cannot be, such as 2026-13-45, stays text, for its own setting to judge."""

    def date_or_text(self, node: ScalarNode) -> object:
        try:
            return self.construct_yaml_timestamp(node)
        except (ValueError, OverflowError):
            return node.value


_Constructor.add_constructor("tag:yaml.org,2002:timestamp", _Constructor.date_or_text)


class YamlFile:
    """A YAML file's content, and the place in its text of each key.

    A repeated key has its first value in `content`. Whoever goes by the file must look at `repeated_keys`.
    """

    def __init__(self, path: Path | str, text: str | None = None, most_bytes: int = _MOST_BYTES) -> None:
        """Reads the file, or raises BadInput. Given `text`, as when it was pasted, `path` only names it."""
        if text is None:
            text = _read_text(Path(path), most_bytes)
        else:
            _check_size(path, text.encode(errors="replace"), most_bytes)
        # Text pasted from a web page or a manual is often indented with no-break spaces.
        self.text = "\n".join(line.rstrip() for line in text.replace("\xa0", " ").rstrip("\x1a").splitlines())
        try:
            self._read(self.text)
        except MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = "".join(f" ({hint})" for wording, hint in _SYNTAX_HINTS.items() if wording in str(error.problem))
            problem = str(error.problem).partition(" with value ")[0]  # a repeated key's values may be passwords
            raise BadInput(f"{path}, line {line}: {without_passwords(problem)}{hint}") from error
        except RecursionError:
            raise BadInput(f"{path} is nested too deeply.") from None
        except _UNREADABLE as error:
            cause = str(error).partition("\n")[0]
            raise BadInput(f"{path} is not a YAML file: {cause}") from error

    def _read(self, text: str) -> None:
        yaml = YAML(typ="safe", pure=True)
        yaml.Constructor = _Constructor
        with warnings.catch_warnings(action="ignore"):
            self._top: Node | None = yaml.compose(text)
            self.content: Any = None
            self.repeated_keys: list[RepeatedKey] = []
            if self._top:
                _room_after(self._top, _MOST_GROWTH * len(text))
                self.repeated_keys = list(_repeated_keys(self._top))
                yaml.constructor.allow_duplicate_keys = bool(self.repeated_keys)
                self.content = yaml.constructor.construct_document(self._top)

    def line_of(self, location: Location) -> int:
        """Gives the line of a key, or of the nearest thing around it that is there."""
        return self._find(location)[1] + 1

    def span_of(self, location: Location) -> tuple[int, int]:
        """Gives where a value starts and ends in `text`."""
        node, _ = self._find(location)
        return (node.start_mark.index, node.end_mark.index) if node else (0, 0)

    def _find(self, location: Location) -> tuple[Node | None, int]:
        node = self._top
        line = 0
        for step in location:
            if node is None or isinstance(node, ScalarNode):
                break
            if isinstance(node, MappingNode):
                pairs = node.value
                steps = [key.value for key, _ in pairs]
            else:
                pairs = [(item, item) for item in node.value]
                steps = list(range(len(pairs)))
            if step in steps:
                key, node = pairs[steps.index(step)]
                line = key.start_mark.line
        return node, line
