"""Turns what the YAML parser and pydantic say of a configuration into advice that an installer can act on."""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from service.basics.errors import BadInput
from service.basics.problems import Location
from service.config.games import game_named

UNKNOWN_KEY = "is not a known key"


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for part in get_args(annotation):
        yield from _models_in(part)


def _keys_beside(location: Location, content: Any, top: type[BaseModel], folder: Path) -> list[str]:
    """Gives the keys that may stand where this unknown one does."""
    models: list[type[BaseModel]] = [top]
    for place, step in enumerate(location[:-1]):
        if (place, step) == (2, "rules"):
            models.append(game_named(content["tables"][location[1]]["game"], folder).rules)
        elif isinstance(step, str):
            fields = [model.model_fields[step] for model in models if step in model.model_fields]
            models = [model for field in fields for model in _models_in(field.annotation)]
    return [key for model in models for key in model.model_fields if key not in ("rules", "definition")]


def with_advice(location: Location, said: str, content: Any, top: type[BaseModel], folder: Path) -> str:
    """Adds to a problem's wording what the installer probably meant."""
    if said == UNKNOWN_KEY:
        top_keys = _keys_beside(("",), content, top, folder)
        table_keys = _keys_beside(("tables", 0, ""), content, top, folder)
        if location[-1] in top_keys + table_keys:
            return f"{said} here: check its indentation"
        if near := get_close_matches(str(location[-1]).lower(), _keys_beside(location, content, top, folder), 1):
            return f"{said}: did you mean {near[0]}?"
    if said == "is required" and isinstance(location[-1], int):
        return "is missing: the list is too short"
    return f"{said} (write 1000, not 1,000)" if said.startswith("takes ") else said


def with_hint_if_missing(problem: BadInput, path: Path) -> str:
    """Gives the problem's message, with advice if the configuration file is missing."""
    if os.path.lexists(path):
        return str(problem)
    return f"{problem} Name yours with --config, or make one with `pitwatch init`."
