"""The trials' page: adding a trial, amending one, and giving the daily figures of tables to compare it with."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from werkzeug.datastructures import MultiDict
from werkzeug.utils import secure_filename

from service.basics.errors import BadInput
from service.evidence.trials import TrialTerms, add_trial, statements_of, trial_named, trials_of
from service.ledger.events.reporting import DailyFiguresGiven, GivenDay, TrialDeclared
from service.reports.comparison.given import given_in
from service.web.access import OFFICE, allow, user
from service.web.context import parts
from service.web.jobs import run_job

trials = Blueprint("trials", __name__)

_FIELDS = ("name", "proprietor", "licence", "first_day", "last_day")
_LARGEST_SHEET_BYTES = 5 * 2**20


@trials.route("/audit/trials", methods=["GET", "POST"])
@allow(*OFFICE)
def page() -> ResponseReturnValue:
    form = request.form
    if request.method == "GET":
        amended = request.args.get("amend")
        return _page(_as_it_stands(amended) if amended else form)
    fields = {name: form.get(name, "") for name in _FIELDS} | {"tables": form.getlist("tables")}
    try:
        seen = form.get("amends", type=int)
        add_trial(parts().ledger, parts().config, fields, user().name, amend="amends" in form, seen=seen)
    except BadInput as error:
        if "amends" in form or not _is_on_record(fields):
            return _page(form, str(error)), 400
    return redirect(url_for(".page"), 303)


def _is_on_record(fields: Mapping[str, object]) -> bool:
    """Whether this very trial was recorded already, as when a form is sent again because its reply was lost."""
    try:
        terms = TrialTerms.model_validate(fields)
        trial = trial_named(trials_of(parts().ledger), terms.name)
    except (ValidationError, BadInput):
        return False
    stated = dict(terms) | {"tables": terms.tables or tuple(parts().config.table_ids)}
    return stated.items() <= dict(trial).items()


@trials.route("/audit/trials/figures", methods=["GET", "POST"])
@allow(*OFFICE)
def figures() -> ResponseReturnValue:
    if request.method == "GET":  # as after logging in again
        return redirect(url_for(".page"))
    request.max_content_length = _LARGEST_SHEET_BYTES
    try:
        sheet = request.files.get("sheet")
        if not sheet:
            raise BadInput("Choose a CSV or XLSX file.")
        with tempfile.TemporaryDirectory(dir=parts().config.database.parent) as folder:
            path = Path(folder, secure_filename(sheet.filename or "")[-100:] or "sheet")
            sheet.save(path)
            with run_job("trial", "figures", str(path), *_figures_options()) as said:
                return _page(MultiDict(), sheet_read=said.read().decode())
    except BadInput as error:
        told = str(error).replace("give --dates day-first or month-first", "say below which comes first")
        return _page(MultiDict(), sheet_problem=f"Nothing was recorded. {told}"), 400


def _figures_options() -> list[str]:
    """Gives the form's choices as options of `pitwatch trial figures`."""
    options = [f"--by={user().name}"]
    for name in ("table", "dates"):
        text = request.form.get(name, "").strip()
        if text:
            options.append(f"--{name}={text}")
    if "replace" in request.form:
        options.append("--replace")
    return options


def _as_it_stands(name: str) -> MultiDict[str, str]:
    """Gives the form for amending a trial, filled in."""
    ledger = parts().ledger
    trial = trial_named(trials_of(ledger), name)
    last = statements_of(ledger.entries(TrialDeclared.type), trial.name)[-1]
    fields = [(field, str(getattr(trial, field))) for field in _FIELDS]
    return MultiDict([*fields, *(("tables", table) for table in trial.tables), ("amends", str(last.id))])


def _page(form: MultiDict[str, str], problem: str = "", **about_sheet: str) -> str:
    ledger = parts().ledger
    given: dict[str, list[GivenDay]] = {}
    for (table, _), day in sorted(given_in(ledger.entries(DailyFiguresGiven.type)).items()):
        given.setdefault(table, []).append(day)
    declared = list(ledger.entries(TrialDeclared.type))
    return render_template(
        "audit_trials.html",
        trials=[(trial, statements_of(declared, trial.name)) for trial in trials_of(ledger)],
        tables=dict.fromkeys([*parts().config.table_ids, *form.getlist("tables")]),
        form=form,
        problem=problem,
        given=given.values(),
        **about_sheet,
    )
