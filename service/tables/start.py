"""What a start makes of the ledger as it stands, under settings that may have been edited meanwhile.

`config check` prints this plan and the floor carries it out, so the two cannot differ. No edit strands or wipes money:
a table that holds any goes on as it was until it is empty.
"""

from collections.abc import Iterator
from typing import NamedTuple

from service.basics.errors import BadInput
from service.config.settings import Config, TableConfig
from service.ledger.closed import ROUND_CLOSED
from service.ledger.currency import currency_of
from service.ledger.entry import VENUE
from service.ledger.ledger import Ledger
from service.ledger.store import DiskFailed
from service.tables.rounds import Round, replay, round_in_play
from service.tables.rule_changes import RULE_EVENTS, Offer, RuleHistory
from service.tables.setup import Setup

OUT_OF_SERVICE = (
    "This table is out of service: Pitwatch cannot work out its round. "
    "Settle it from the felt, keep it on paper, and call the installer."
)


class Notice(NamedTuple):
    table: str
    message: str


class Plan(NamedTuple):
    tables: list[tuple[TableConfig, Setup]]
    notices: list[Notice]  # where a table will not be as the file says
    unreadable: list[str]
    overruled: list[Notice]


def plan_start(config: Config, ledger: Ledger) -> Plan:
    """Changes nothing. Raises BadInput if the service must not start."""
    _check_currency(config, ledger)
    setups = {table.id: Setup.of(table, config.simulated) for table in config.tables}
    history, overruled = RuleHistory(ledger.entries(*RULE_EVENTS)), []
    for each in config.tables:
        if change := history.standing(each.id, configured := Offer.of(each)):
            setups[each.id] = setups[each.id].offering(change.offer.over(configured))
            offered = f"{change.offer.in_words(config.currency)}, with the edges {change.edges}"
            overruled.append(Notice(each.id, f"An approved change stands over the file's game and pays: {offered}."))
    plan = Plan([(table, setups[table.id]) for table in config.tables], [], [], overruled)
    for table in (chain for chain in ledger.chains() if chain != VENUE):
        try:
            current = replay(round_in_play(ledger, table))
            if table in setups:
                plan.notices.extend(Notice(table, said) for said in _put_off(setups[table], current))
            elif current.holds_live_chips():
                setup = Setup.as_played(current.terms)
                plan.tables.append(
                    (TableConfig.model_construct(id=table, game=setup.game.name, rules=setup.rules), setup)
                )
                plan.notices.append(Notice(table, _left_over(current)))
        except DiskFailed:
            raise
        except Exception:  # noqa: BLE001  # whatever is wrong with one table, the others must start
            plan.unreadable.append(table)
    return plan


def _put_off(setup: Setup, current: Round) -> Iterator[str]:
    terms = setup.terms(current.arrangements)
    if current.must_wait_for(terms):
        change = "`simulated: true`" if terms["game"] == current.terms["game"] else f"The change to {setup.game.title}"
        yield f"{change} waits until this table is empty, or its chips would vanish. Till then it plays on as it was."
    if setup.limits_are_unplayable(current.arrangements):
        yield "The limits that a supervisor set cannot be played under the new settings, so the file's limits apply."


def _left_over(current: Round) -> str:
    what = "players' chips are still on it" if current.game.is_idle(current.state) else "a round is still open on it"
    return (
        f"This table is no longer in the configuration, but {what}. It stays on the floor, without its devices. "
        "Settle up and empty it, and it goes at the next start."
    )


def _check_currency(config: Config, ledger: Ledger) -> None:
    recorded = currency_of(ledger, config.currency)
    if recorded != config.currency and any(entry.data["mode"] == "live" for entry in ledger.entries(ROUND_CLOSED)):
        raise BadInput(
            f"The ledger holds rounds played in {recorded}, and {config.path} now says `currency: {config.currency}`. "
            f"Put {recorded} back, or name a new `database` for play in {config.currency}. "
            f"If those rounds really were played in {config.currency}, run `pitwatch config relabel-currency`."
        )
