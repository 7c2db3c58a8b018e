"""Changes single values in a YAML file's text, and leaves its comments and layout as they are."""

import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from io import StringIO
from typing import Any

import orjson
from ruamel.yaml import YAML

from service.basics.errors import BadInput
from service.config.yaml_file import YamlFile

Setting = tuple[str | int, ...]

_ANCHOR = re.compile(r"&\S+\s+")


def value_at(content: object, setting: Setting) -> object:
    """Gives what is written for a setting, or None."""
    for step in setting:
        if isinstance(content, dict):
            content = content.get(step)
        elif isinstance(content, list) and isinstance(step, int) and step < len(content):
            content = content[step]
        else:
            return None
    return content


def with_values(file: YamlFile, values: Mapping[Setting, str]) -> tuple[str, bool]:
    """Gives the text with these settings changed, and whether it kept its comments. Only a top key may be a new one.

    Aliases may tie a value to one that is to stay. Then the whole text is written afresh.
    """
    wanted = deepcopy(file.content)
    for setting, value in values.items():
        block: Any = value_at(wanted, setting[:-1])
        block[setting[-1]] = value
    with suppress(BadInput):
        text = _edited(file, values)
        if YamlFile("The changed text", text).content == wanted:
            return text, True
    afresh = StringIO()
    YAML(pure=True).dump(wanted, afresh)
    return afresh.getvalue(), False


def _edited(file: YamlFile, values: Mapping[Setting, str]) -> str:
    text = file.text
    added = ""
    spans = {}
    for setting, value in values.items():
        quoted = orjson.dumps(value).decode()
        if len(setting) == 1 and setting[0] not in file.content:
            added += f"\n{setting[0]}: {quoted}\n"
        else:
            spans[file.span_of(setting)] = quoted
    for (start, end), quoted in sorted(spans.items(), reverse=True):
        if anchor := _ANCHOR.match(text, start, end):
            start = anchor.end()
        space = " " if start == end else ""  # after the colon of a key that was left empty
        text = text[:start] + space + quoted + text[end:]
    return f"{text}\n{added}"
