"""Reads YAML as people save it: any line ends, a byte-order mark, UTF-16 or Windows-1252.

It is YAML 1.2, so an unquoted `6:00` stays a time and a table called `NO` stays text.
"""

import codecs
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from service.basics.errors import BadInput
from service.basics.problems import Location


def _decoded(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


class YamlFile:
    def __init__(self, path: Path) -> None:
        try:
            text = _decoded(path.read_bytes())
        except OSError as error:
            raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
        # Text pasted from a web page or a manual is often indented with no-break spaces.
        self._text = "\n".join(line.rstrip() for line in text.replace("\xa0", " ").rstrip("\x1a").splitlines())
        try:
            self.content: Any = YAML(typ="safe", pure=True).load(self._text)
        except MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = " (indent with spaces, not tabs)" if "'\\t'" in str(error.problem) else ""
            raise BadInput(f"{path}, line {line}: {error.problem}{hint}") from error
        except (YAMLError, ValueError, RecursionError) as error:
            raise BadInput(f"{path} is not a YAML file: {str(error).splitlines()[0]}") from error

    def line_of(self, location: Location) -> int:
        """The line of a key, or of the nearest thing around it that is there."""
        node, line = YAML(typ="safe", pure=True).compose(self._text), 0
        for step in location:
            if node is None or node.id == "scalar":
                break
            pairs = node.value if node.id == "mapping" else [(item, item) for item in node.value]
            steps = [key.value for key, _ in pairs] if node.id == "mapping" else list(range(len(pairs)))
            if step in steps:
                key, node = pairs[steps.index(step)]
                line = key.start_mark.line
        return line + 1
