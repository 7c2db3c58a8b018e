"""The OpenAPI description, made from the real routes, their roles and their models, so that it cannot drift."""

import inspect
import re
from importlib.metadata import version

from flask import current_app
from pydantic import BaseModel, TypeAdapter
from werkzeug.routing import Rule

from service.config.games import GAMES, game_named
from service.games.game import Json
from service.tables.commands import TABLE_COMMANDS
from service.web.access import roles_of
from service.web.context import parts
from service.web.replies import PUBLIC_REPLIES, ErrorReply
from service.web.sockets import EVENTS

_PARAMETER = re.compile(r"<(?:(\w+)(?:\([^)]*\))?:)?(\w+)>")
_SCHEMES = {
    "token": "From POST /api/login",
    "camera_token": "From `pitwatch camera token`",
    "metrics_token": "The configured `metrics_token`",
}


def _command_models() -> dict[str, dict[str, type[BaseModel]]]:
    offered = [*map(game_named, GAMES), *(table.setup.game for table in parts().floor.tables.values())]
    games = {game.name: {**game.commands, "correct": game.correction} for game in offered}
    return {"every_table": dict(TABLE_COMMANDS), **{name: dict(models) for name, models in games.items()}}


def _json_content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


def _body_model(rule: Rule) -> type[BaseModel] | None:
    """Gives the model that a route's `accepts` names, if it has one."""
    return getattr(current_app.view_functions[rule.endpoint], "body", None)


def _tokens_for(rule: Rule) -> list[str]:
    """Gives the kinds of token that each open a route. Cameras and scrapers have no login, and so no role."""
    if rule.rule.startswith("/api/camera/"):
        return ["camera_token"]
    if rule.rule == "/metrics":
        return ["metrics_token", "token"]
    return ["token"] if roles_of(rule.endpoint) else []


def _success(path: str, references: dict[type, Json]) -> Json:
    if path == "/metrics":
        return {"content": {"text/plain": {"schema": {"type": "string"}}}}
    return _json_content(references[PUBLIC_REPLIES[path]] if path in PUBLIC_REPLIES else {"type": "object"})


def _operation(path: str, rule: Rule, references: dict[type, Json]) -> Json:
    view = current_app.view_functions[rule.endpoint]
    refused = _json_content(references[ErrorReply])
    operation: Json = {
        "summary": (inspect.getdoc(view) or "").partition("\n")[0],
        "security": [{token: []} for token in _tokens_for(rule)],
        "x-roles": list(roles_of(rule.endpoint) or ()),
        "parameters": [
            {"name": name, "in": "path", "required": True, "schema": {"type": "integer" if kind == "int" else "string"}}
            for kind, name in _PARAMETER.findall(rule.rule)
        ],
        "responses": {
            "200": {"description": "Done"} | _success(path, references),
            "4XX": {"description": "Refused, and nothing changed"} | refused,
            "5XX": {"description": "Not known to be stored: send it again, with the same id"} | refused,
        },
    }
    if body := _body_model(rule):
        operation["requestBody"] = {"required": True} | _json_content(references[body])
    return operation


def describe() -> Json:
    rules = [rule for rule in current_app.url_map.iter_rules() if re.match("/(api/|healthz|metrics)", rule.rule)]
    commands = _command_models()
    models = [ErrorReply, *PUBLIC_REPLIES.values()]
    models += [model for model in map(_body_model, rules) if model]
    models += [model for group in commands.values() for model in group.values()]
    keyed, schemas = TypeAdapter.json_schemas(
        [(model, "validation", TypeAdapter(model)) for model in dict.fromkeys(models)],
        ref_template="#/components/schemas/{model}",
    )
    references: dict[type, Json] = {model: reference for (model, _), reference in keyed.items()}
    paths: dict[str, Json] = {}
    for rule in rules:
        for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
            path = _PARAMETER.sub(r"{\2}", rule.rule)
            paths.setdefault(path, {})[method.lower()] = _operation(path, rule, references)
    schemes = {name: {"type": "http", "scheme": "bearer", "description": said} for name, said in _SCHEMES.items()}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Pitwatch", "version": version("pitwatch")},
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": schemes},
        "x-commands": {
            name: {kind: references[model] for kind, model in group.items()} for name, group in commands.items()
        },
        "x-socket-events": {
            name: {"summary": inspect.getdoc(handler), "roles": roles} for name, (roles, handler) in EVENTS.items()
        },
    }
