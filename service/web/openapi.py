"""The OpenAPI description, made from the real routes, their roles and their models, so that it cannot drift."""

import inspect
import re
from importlib.metadata import version

from flask import current_app
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema
from werkzeug.routing import Rule

from service.config.games import GAMES, game_named
from service.games.game import Json
from service.tables.adjustments.commands import FOLLOW_UPS, FROM_PAPER
from service.tables.gate import TABLES_OWN
from service.web.access import roles_of
from service.web.context import parts
from service.web.sockets import EVENTS

_PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
_REFUSAL = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {"type": "object", "properties": {"code": {"type": "string"}, "message": {"type": "string"}}}
    },
}


def _command_models() -> dict[str, dict[str, type[BaseModel]]]:
    every_table = TABLES_OWN | FROM_PAPER | FOLLOW_UPS
    offered = [*map(game_named, GAMES), *(table.played_game for table in parts().config.tables)]
    games = {game.name: {**game.commands, "correct": game.correction} for game in offered}
    return {"every_table": dict(every_table), **{name: dict(models) for name, models in games.items()}}


def _json_content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


def _operation(rule: Rule, references: dict[type, Json]) -> Json:
    view, roles = current_app.view_functions[rule.endpoint], roles_of(rule.endpoint)
    operation: Json = {
        "summary": (inspect.getdoc(view) or "").partition("\n")[0],
        "security": [{"token": []}] if roles else [],
        "x-roles": list(roles or ()),
        "parameters": [
            {"name": name, "in": "path", "required": True, "schema": {"type": "integer" if kind == "int" else "string"}}
            for kind, name in _PARAMETER.findall(rule.rule)
        ],
        "responses": {
            "200": {"description": "Done"},
            "4XX": {"description": "Refused, and nothing changed"} | _json_content(_REFUSAL),
        },
    }
    if body := getattr(view, "body", None):
        operation["requestBody"] = {"required": True} | _json_content(references[body])
    return operation


def describe() -> Json:
    rules = [rule for rule in current_app.url_map.iter_rules() if re.match("/(api/|healthz|metrics)", rule.rule)]
    commands = _command_models()
    models = [model for rule in rules if (model := getattr(current_app.view_functions[rule.endpoint], "body", None))]
    models += [model for group in commands.values() for model in group.values()]
    keyed, schemas = models_json_schema(
        [(model, "validation") for model in dict.fromkeys(models)], ref_template="#/components/schemas/{model}"
    )
    references: dict[type, Json] = {model: reference for (model, _), reference in keyed.items()}
    paths: dict[str, Json] = {}
    for rule in rules:
        for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
            paths.setdefault(_PARAMETER.sub(r"{\2}", rule.rule), {})[method.lower()] = _operation(rule, references)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Pitwatch", "version": version("pitwatch")},
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "x-commands": {
            name: {kind: references[model] for kind, model in group.items()} for name, group in commands.items()
        },
        "x-socket-events": {
            name: {"summary": inspect.getdoc(handler), "roles": roles} for name, (roles, handler) in EVENTS.items()
        },
    }
