"""The trials' page: adding a trial, and amending one."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from service.basics.errors import BadInput
from service.evidence.trials import TRIAL_DECLARED, add_trial, statements_of, trial_named, trials_of
from service.web.access import OFFICE, allow, user
from service.web.context import parts

trials = Blueprint("trials", __name__)

_FIELDS = ("name", "proprietor", "licence", "first_day", "last_day")


@trials.route("/audit/trials", methods=["GET", "POST"])
@allow(*OFFICE)
def page() -> ResponseReturnValue:
    ledger, config, form = parts().ledger, parts().config, request.form
    if request.method == "GET":
        return _page(_as_it_stands(name) if (name := request.args.get("amend")) else form)
    fields = {name: form.get(name, "") for name in _FIELDS} | {"tables": form.getlist("tables")}
    try:
        add_trial(ledger, config, fields, user().name, amend="amends" in form, seen=form.get("amends", type=int))
    except BadInput as error:
        return _page(form, str(error)), 400
    return redirect(url_for(".page"), 303)


def _as_it_stands(name: str) -> MultiDict[str, str]:
    ledger = parts().ledger
    trial = trial_named(trials_of(ledger), name)
    last = statements_of(ledger.entries(TRIAL_DECLARED), trial.name)[-1]
    fields = [(field, str(getattr(trial, field))) for field in _FIELDS]
    return MultiDict([*fields, *(("tables", table) for table in trial.tables), ("amends", str(last.id))])


def _page(form: MultiDict[str, str], problem: str = "") -> str:
    ledger = parts().ledger
    declared = list(ledger.entries(TRIAL_DECLARED))
    return render_template(
        "audit_trials.html",
        trials=[(trial, statements_of(declared, trial.name)) for trial in trials_of(ledger)],
        tables=dict.fromkeys([*(table.id for table in parts().config.tables), *form.getlist("tables")]),
        form=form,
        problem=problem,
    )
