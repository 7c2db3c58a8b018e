"""JSON in and out, and how each kind of refusal becomes a status."""

from collections.abc import Callable
from functools import wraps
from itertools import chain
from typing import Any

import orjson
from flask import Flask, Response, redirect, render_template, request, url_for
from flask.json.provider import JSONProvider
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from service.basics.currency import in_currency
from service.basics.errors import BadInput
from service.basics.problems import in_words
from service.games.game import NEEDS_SUPERVISOR, Refusal
from service.ledger.store import DiskFailed
from service.web.context import parts

LARGEST_BODY_BYTES = 64 * 1024
DEEPEST_NESTING = 8
_DRAIN_BYTES = 16 * 2**20

_STATUS_OF = {
    "bad_json": 400,
    "unknown_command": 400,
    "bad_login": 401,
    "login_needed": 401,
    "bad_credentials": 403,
    "cross_site": 403,
    "not_on_duty": 403,
    "own_action": 403,
    "wrong_role": 403,
    NEEDS_SUPERVISOR: 403,
    "no_such_case": 404,
    "no_such_item": 404,
    "no_such_round": 404,
    "no_such_still": 404,
    "no_such_table": 404,
    "locked_out": 429,
    "too_fast": 429,
    "busy": 503,
}
_CONFLICT = 409


class FastJson(JSONProvider):
    """Has Flask read and write JSON with orjson."""

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return orjson.dumps(obj, option=orjson.OPT_NON_STR_KEYS).decode()

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        return orjson.loads(s)


def accepts(model: type[BaseModel]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Passes the request's JSON to the view as `body`, checked against a model that OpenAPI describes too."""

    def decorate(view: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(view)
        def with_body(**arguments: object) -> Any:
            return view(body=model.model_validate(_json_object()), **arguments)

        with_body.__dict__["body"] = model
        return with_body

    return decorate


def _json_object() -> object:
    try:
        body = orjson.loads(request.get_data().removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise Refusal("bad_json", f"The body is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise Refusal("bad_json", "The body must be a JSON object.")
    if _deeper_than(body, DEEPEST_NESTING):
        raise Refusal("bad_json", f"The body is nested more than {DEEPEST_NESTING} deep.")
    return body


def _deeper_than(body: object, depth: int) -> bool:
    """Whether JSON is nested too deep. It goes a level at a time, which is several times quicker than recursion."""
    level: list[Any] = [body]
    for _ in range(depth):
        values = chain.from_iterable(each.values() if type(each) is dict else each for each in level)
        level = [each for each in values if type(each) in (dict, list)]
    return bool(level)


def _refuse(status: int, code: str, message: str) -> ResponseReturnValue:
    """Answers with an error: as JSON to a program, and as a page to a browser."""
    message = in_currency(message, parts().config.currency)
    is_for_programs = request.path.startswith(("/api/", "/healthz", "/metrics"))
    if is_for_programs or request.accept_mimetypes.best == "application/json":
        return {"error": {"code": code, "message": message}}, status
    if code == "login_needed":
        return redirect(url_for("pages.login", next=request.full_path.rstrip("?")))
    return render_template("error.html", status=status, message=message), status


def _refusal(refusal: Refusal) -> ResponseReturnValue:
    return _refuse(_STATUS_OF.get(refusal.code, _CONFLICT), refusal.code, refusal.message)


def _bad_field(error: ValidationError) -> ResponseReturnValue:
    return _refuse(400, "bad_field", in_words(error, request.get_json(force=True, silent=True)))


def _http_error(error: HTTPException) -> ResponseReturnValue:
    message = str(error.description)
    if isinstance(error, RequestEntityTooLarge):
        # Reading on lets a client that is still sending hear the refusal, rather than a reset.
        for _ in range(_DRAIN_BYTES // LARGEST_BODY_BYTES):
            if not request.environ["wsgi.input"].read(LARGEST_BODY_BYTES):
                break
        message = f"The body is larger than {request.max_content_length} bytes."
    elif error.code == 500:
        message = "Pitwatch met a fault of its own, and has logged it. Check the table before you try again."
    return _refuse(error.code or 500, error.name.lower().replace(" ", "_"), message)


def _add_safety_headers(response: Response) -> Response:
    response.headers.setdefault(
        "Content-Security-Policy",
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    )
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def install_messages(app: Flask) -> None:
    app.json = FastJson(app)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY_BYTES
    app.after_request(_add_safety_headers)
    app.register_error_handler(Refusal, _refusal)
    app.register_error_handler(ValidationError, _bad_field)
    app.register_error_handler(DiskFailed, lambda error: _refuse(503, "disk_failed", str(error)))
    app.register_error_handler(BadInput, lambda error: _refuse(400, "bad_input", str(error)))
    app.register_error_handler(HTTPException, _http_error)
