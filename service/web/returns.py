"""The monthly returns' page. Each return is made, and filed, by the command line in another process."""

import orjson
from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from service.basics.errors import BadInput
from service.basics.formatting import percent
from service.evidence.exports.downloads import DOWNLOADS, PDF, Download
from service.reports.returns.months import first_and_last_day
from service.web.access import OFFICE, allow, user
from service.web.jobs import as_attachment, as_page, run_job

returns = Blueprint("returns", __name__)

_FORMS = {"pdf": PDF, "xlsx": DOWNLOADS["xlsx"], "json": Download("JSON", ".json", "application/json")}


@returns.route("/audit/returns", methods=["GET", "POST"])
@allow(*OFFICE)
def months() -> ResponseReturnValue:
    problem = ""
    if request.method == "POST":
        try:
            month = _month(request.form["month"])
            shown = request.form["shown"] or "nothing"
            run_job("return", month, "--file", f"--by={user().name}", f"--shown={shown}").close()
            return redirect(url_for(".months"), 303)
        except BadInput as error:
            problem = str(error)
    with run_job("return", "--json") as listed:
        page = render_template(
            "audit_returns.html",
            months=orjson.loads(listed.read()),
            forms=_FORMS,
            problem=problem,
            percent=percent,
            days_of=first_and_last_day,
        )
    return page, (400 if problem else 200)


@returns.get("/audit/returns/<month>/<form>")
@allow(*OFFICE)
def one(month: str, form: str) -> Response:
    if form not in (*_FORMS, "html"):
        abort(404, f"A return has no form {form!r}.")
    number = request.args.get("filing", type=int)
    filing = [f"--filing={number}"] if number else []
    file = run_job("return", _month(month), f"--{form}", "--linked", *filing)
    return as_page(file) if form == "html" else as_attachment(file, ["return", month, *filing], _FORMS[form])


def _month(text: str) -> str:
    """Gives a typed month for the command line, which must not take it for an option."""
    if not text[:1].isdigit():
        raise BadInput("A month is written like 2026-03.")
    return text
