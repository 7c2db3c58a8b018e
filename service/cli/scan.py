"""`pitwatch scan`: the statistical detectors over history, and the hidden `--follow` that the service runs."""

import json
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

from service.basics.errors import BadInput
from service.cli.selection import Callback, history_options
from service.surveillance.detectors.registry import ALARMS

if TYPE_CHECKING:
    from service.evidence.history import History

_KINDS = click.Choice([kind.value for kind in ALARMS])


def _or_following(command: Callback) -> Callback:
    @wraps(command)
    def run(follow: bool, **others: Any) -> None:
        if not follow:
            command(**others)
            return
        from service.ledger.ledger import Ledger
        from service.surveillance.following import Follower

        if not others["config"] or others["files"]:
            raise BadInput("--follow takes --config, and no files.")
        with Ledger(others["config"].database) as ledger:
            Follower(ledger).run()

    return click.option("--follow", is_flag=True, hidden=True)(run)


@click.command()
@_or_following
@partial(history_options, delayed=False)  # like the live detectors: a finding names no card
@click.option("--kind", "kinds", type=_KINDS, multiple=True, help="Only this kind. May be repeated.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as a JSON list.")
def scan(history: "History", kinds: tuple[str, ...], as_json: bool) -> None:
    """Look for cheating in hand sheets, bundles or a venue's ledger."""
    from service.evidence.history import UNCHECKED
    from service.surveillance.scanning import scan_history

    findings, rounds = scan_history(history, kinds or ALARMS)
    if history.is_unchecked:
        click.echo(f"NOT CHECKED. {UNCHECKED}", err=as_json)
    if as_json:
        warning = {"warning": UNCHECKED} if history.is_unchecked else {}
        click.echo(json.dumps([warning | finding for finding in findings], indent=2))
    else:
        for finding in findings:
            click.echo(_in_words(finding))
    click.echo(f"Rounds scanned: {rounds:,}. Findings: {len(findings):,}.", err=True)


def _in_words(finding: dict[str, Any]) -> str:
    place = " ".join(filter(None, (finding["venue"], finding["table"], f"round {finding['round']}")))
    lines = [f"{place}: {finding['kind']}", finding["message"], finding["evidence"]]
    if finding["times"] > 1:
        lines.append(f"Found {finding['times']} times, the last in round {finding['last_round']}.")
    # Names come from a sheet, and must not reach the terminal as control codes.
    return "\n  ".join("".join(each if each.isprintable() else " " for each in line) for line in lines)
