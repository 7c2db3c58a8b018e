"""What a start makes of the ledger as it stands, under settings that may have been edited meanwhile.

`config check` prints this plan and the floor carries it out, so the two cannot differ. No edit strands or wipes money:
a table that holds any goes on as it was until it is empty.
"""

from collections.abc import Iterator
from typing import NamedTuple

from service.basics.errors import BadInput
from service.config.settings import Config, TableConfig
from service.ledger.adjustments import open_adjustments
from service.ledger.closed import ROUND_CLOSED
from service.ledger.currency import currency_of
from service.ledger.entry import VENUE, Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rules import RULE_EVENTS
from service.ledger.events.table import StackMoved
from service.ledger.ledger import Ledger
from service.ledger.store import DiskFailed
from service.tables.chips import chip_sessions
from service.tables.rounds import Round, round_in_play
from service.tables.rule_changes import GameRules, RuleHistory
from service.tables.setup import TableSetup
from service.tables.state import ReplayedRound

OUT_OF_SERVICE = (
    "This table is out of service: Pitwatch cannot work out its round. "
    "Settle it from the felt, keep it on paper, and call the installer."
)
_LEFT_OVER = (
    "This table is no longer in the configuration, but {}. It stays on the floor, without its devices. "
    "Settle that, and it goes at the next start."
)


class StartNotice(NamedTuple):
    table: str
    message: str


class StartPlan(NamedTuple):
    tables: list[tuple[TableConfig, TableSetup]]
    notices: list[StartNotice]  # where a table will not be as the file says
    unreadable: list[str]
    overruled: list[StartNotice]
    history: RuleHistory
    in_play: dict[str, ReplayedRound]
    last: Entry | None  # the ledger's newest when this was planned

    def is_current(self, ledger: Ledger) -> bool:
        """`serve` plans before it starts its worker, and starts that again if it dies."""
        return self.last == ledger.entry(ledger.last_id())


def plan_start(config: Config, ledger: Ledger) -> StartPlan:
    """Changes nothing. Raises BadInput if the service must not start."""
    last = ledger.entry(ledger.last_id())
    _check_currency(config, ledger)
    setups = {table.id: TableSetup.of(table, config.simulated) for table in config.tables}
    history, overruled = RuleHistory(ledger.entries(*RULE_EVENTS)), []
    for each in config.tables:
        if change := history.standing(each.id, configured := GameRules.of(each)):
            setups[each.id] = setups[each.id].offering(change.offer.over(configured))
            offered = f"{change.offer.in_words(config.currency)}, with the edges {change.edges}"
            overruled.append(
                StartNotice(each.id, f"An approved change stands over the file's game and pays: {offered}.")
            )
    plan = StartPlan([(table, setups[table.id]) for table in config.tables], [], [], overruled, history, {}, last)
    for table in (chain for chain in ledger.chains() if chain != VENUE):
        try:
            plan.in_play[table] = ReplayedRound.of(round_in_play(ledger, table))
            current = plan.in_play[table].round
            if table in setups:
                plan.notices.extend(StartNotice(table, said) for said in _put_off(setups[table], current))
            elif unsettled := " and ".join(_unsettled(ledger, table, current)):
                plan.tables.append(_kept_on(config, table, current))
                plan.notices.append(StartNotice(table, _LEFT_OVER.format(unsettled)))
        except DiskFailed:
            raise
        except Exception:  # noqa: BLE001  # whatever is wrong with one table, the others must start
            plan.unreadable.append(table)
    return plan


def _put_off(setup: TableSetup, current: Round) -> Iterator[str]:
    terms = setup.terms(current.arrangements)
    if current.must_wait_for(terms):
        change = "`simulated: true`" if terms["game"] == current.terms["game"] else f"The change to {setup.game.title}"
        yield f"{change} waits until this table is empty, or its chips would vanish. Till then it plays on as it was."
    if setup.limits_are_unplayable(current.arrangements):
        yield "The limits that a supervisor set cannot be played under the new settings, so the file's limits apply."


def _unsettled(ledger: Ledger, table: str, current: Round) -> Iterator[str]:
    if current.holds_live_chips():
        yield "players' chips are still on it" if current.game.is_idle(current.state) else "a round is still open on it"
    if any(each.mode == "live" for each in open_adjustments(ledger, table)):
        yield "an adjustment is still to be approved or paid"
    counts = (entry for entry in ledger.entries(ChipsCounted.type) if entry.data["table"] == table)
    if any(session.closing is None and session.opening.mode == "live" for session in chip_sessions(counts)):
        yield "its tray has no closer"


def _kept_on(config: Config, table: str, current: Round) -> tuple[TableConfig, TableSetup]:
    """Its own threshold went with its settings, so it takes the strictest of its game's and the other tables'."""
    setup = TableSetup.as_played(current.terms)
    thresholds = [setup.game.large_sum(setup.rules), *(each.approval_threshold(True) for each in config.tables)]
    above = min(each for each in thresholds if each is not None)
    return TableConfig.model_construct(
        id=table, game=setup.game.name, rules=setup.rules, approve_payouts_above=above
    ), setup


def _check_currency(config: Config, ledger: Ledger) -> None:
    recorded = currency_of(ledger, config.currency)
    amounts = ledger.entries(ROUND_CLOSED, PaperTotalsEntered.type, ChipsCounted.type, StackMoved.type)
    if recorded != config.currency and any(entry.data["mode"] == "live" for entry in amounts):
        raise BadInput(
            f"The ledger holds live play in {recorded}, and {config.path} now says `currency: {config.currency}`. "
            f"Put {recorded} back, or name a new `database` for play in {config.currency}. "
            f"If that play really was in {config.currency}, run `pitwatch config relabel-currency`."
        )
