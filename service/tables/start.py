"""Plans a start from the ledger as it stands, under settings that may have been edited meanwhile.

`config check` prints this plan and the floor carries it out, so the two cannot differ. No edit strands or wipes money:
a table that holds any goes on as it was until it is empty.
"""

from collections.abc import Iterator
from typing import NamedTuple

from service.basics.errors import BadInput
from service.config.games import GAMES, game_named
from service.config.settings import Config, TableConfig
from service.games.observations import Sources
from service.journal.sessions import sessions_of
from service.ledger.adjustments import open_adjustments
from service.ledger.currency import currency_of
from service.ledger.entry import VENUE, Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed
from service.ledger.events.rules import RULE_EVENTS
from service.ledger.events.table import StackMoved
from service.ledger.ledger import Ledger
from service.ledger.store import DiskFailed
from service.tables.adjustments.older_ticks import lost_debts, rounds_with_stacks_set
from service.tables.adjustments.ticks import UndoneTick
from service.tables.closures import TableClosure, closures_of
from service.tables.rounds import Round, round_in_play
from service.tables.rule_changes import GameRules, RuleHistory
from service.tables.salvage import last_known_round
from service.tables.setup import TableSetup
from service.tables.state import RebuiltRound

_LEFT_OVER = (
    "This table is no longer in the configuration, but {}. It stays on the floor, without its devices. "
    "Settle that, and it goes at the next start."
)


class StartNotice(NamedTuple):
    """Something that the pit should be told about one table."""

    table: str
    message: str


class StartPlan(NamedTuple):
    """The tables that a start will put on the floor, and how each will differ from the configuration."""

    tables: list[tuple[TableConfig, TableSetup]]
    closures: dict[str, TableClosure]  # by table, for those of them whose own settings are at fault
    notices: list[StartNotice]  # where a setting cannot apply yet
    unreadable: list[str]  # the tables whose round cannot be replayed
    overruled: list[StartNotice]  # where an approved change of rules overrides the file
    history: RuleHistory
    in_play: dict[str, RebuiltRound]  # by table
    lost_debts: dict[str, list[UndoneTick]]  # by table, those that the start will list again
    last: Entry | None  # the ledger's newest when this was planned

    def is_current(self, ledger: Ledger) -> bool:
        """Whether nothing has been stored since. `serve` plans once, but starts its worker again if that dies."""
        return self.last == ledger.entry(ledger.last_id())


def plan_start(config: Config, ledger: Ledger) -> StartPlan:
    """Gives the plan, and changes nothing. Raises BadInput if the service must not start."""
    last = ledger.entry(ledger.last_id())
    _check_currency(config, ledger)
    history = RuleHistory(ledger.entries(*RULE_EVENTS))
    played = [chain for chain in ledger.chains() if chain != VENUE]
    closures = {closure.table: closure for closure in closures_of(config, played)}
    plan = StartPlan(
        tables=[],
        closures=closures,
        notices=[],
        unreadable=[],
        overruled=[],
        history=history,
        in_play={},
        lost_debts={},
        last=last,
    )
    stacks_set = rounds_with_stacks_set(ledger)
    for table in config.tables:
        _add_configured(plan, config, table)
    for chain in played:
        try:
            plan.lost_debts[chain] = lost_debts(ledger, chain, stacks_set[chain])
            _take_up(plan, config, ledger, chain)
        except DiskFailed:
            raise
        except Exception:  # noqa: BLE001  # whatever is wrong with one table, the others must start
            plan.unreadable.append(chain)
            _keep_unreadable(plan, config, ledger, chain)
    plan.tables.extend(_closed(config, table, plan.in_play.get(table)) for table in closures)
    places = {table: place for place, table in enumerate(config.table_ids)}
    plan.tables.sort(key=lambda each: places.get(each[0].id, len(places)))
    return plan


def _add_configured(plan: StartPlan, config: Config, table: TableConfig) -> None:
    """Adds a table of the configuration, with any approved change of rules over it."""
    setup = TableSetup.of(table, config.simulated)
    configured = GameRules.of(table)
    if change := plan.history.overriding(table.id, configured):
        setup = setup.offering(change.offer.over(configured))
        offered = f"{change.offer.in_words(config.currency)}, with the edges {change.edges}"
        message = f"An approved change stands over the file's game and pays: {offered}."
        plan.overruled.append(StartNotice(table.id, message))
    plan.tables.append((table, setup))


def _take_up(plan: StartPlan, config: Config, ledger: Ledger, table: str) -> None:
    """Replays the round of a table that has played before, and keeps it on the floor if it is not settled."""
    plan.in_play[table] = RebuiltRound.of(round_in_play(ledger, table))
    if table in plan.closures:
        return
    current = plan.in_play[table].round
    setup = next((setup for configured, setup in plan.tables if configured.id == table), None)
    if setup:
        plan.notices.extend(StartNotice(table, message) for message in _settings_put_off(setup, current))
    elif unsettled := " and ".join(_unsettled(ledger, table, current, plan.lost_debts[table])):
        plan.tables.append(_left_over(config, table, current))
        plan.notices.append(StartNotice(table, _LEFT_OVER.format(unsettled)))


def _keep_unreadable(plan: StartPlan, config: Config, ledger: Ledger, table: str) -> None:
    """Keeps a table that is out of service on the floor, even if it is no longer in the configuration."""
    is_there = table in plan.closures or table in config.table_ids
    if not is_there and (known := last_known_round(ledger, table)):
        plan.tables.append(_left_over(config, table, known))
        plan.notices.append(StartNotice(table, _LEFT_OVER.format("its last round cannot be worked out")))


def _settings_put_off(setup: TableSetup, current: Round) -> Iterator[str]:
    terms = setup.terms(current.arrangements)
    if current.must_wait_for(terms):
        change = "`simulated: true`" if terms["game"] == current.terms["game"] else f"The change to {setup.game.title}"
        yield f"{change} waits until this table is empty, or its chips would vanish. Till then it plays on as it was."
    if setup.limits_are_unplayable(current.arrangements):
        yield "The limits that a supervisor set cannot be played under the new settings, so the file's limits apply."


def _unsettled(ledger: Ledger, table: str, current: Round, lost: list[UndoneTick]) -> Iterator[str]:
    if current.holds_live_chips():
        yield "players' chips are still on it" if current.game.is_idle(current.state) else "a round is still open on it"
    adjustments = [*open_adjustments(ledger, table), *(each.adjustment for each in lost)]
    if any(each.mode == "live" for each in adjustments):
        yield "an adjustment is still to be approved or paid"
    counts = (entry for entry in ledger.entries(ChipsCounted.type) if entry.read(ChipsCounted).table == table)
    if any(session.closing is None and session.opening.mode == "live" for session in sessions_of(counts)):
        yield "its tray has no closer"


def _left_over(config: Config, table: str, current: Round) -> tuple[TableConfig, TableSetup]:
    """Makes settings for a table that has none. It takes the strictest of its game's and the others' thresholds."""
    setup = TableSetup.as_played(current.terms)
    thresholds = [setup.game.large_sum(setup.rules), *(each.approval_threshold(True) for each in config.tables)]
    strictest = min(each for each in thresholds if each is not None)
    settings = TableConfig.model_construct(
        id=table, game=setup.game.name, rules=setup.rules, approve_payouts_above=strictest
    )
    return settings, setup


def _closed(config: Config, table: str, replayed: RebuiltRound | None) -> tuple[TableConfig, TableSetup]:
    """Makes settings by which to show a closed table. Nothing is ever played under them."""
    if replayed:
        setup = TableSetup.as_played(replayed.round.terms)
    else:
        game = game_named(GAMES[0])
        setup = TableSetup(game, game.rules(), Sources())
    settings = TableConfig.model_construct(id=table, game=setup.game.name, rules=setup.rules)
    return settings, setup._replace(simulated=config.simulated)


def _check_currency(config: Config, ledger: Ledger) -> None:
    recorded = currency_of(ledger, config.currency)
    if recorded != config.currency and _holds_live_amounts(ledger):
        raise BadInput(
            f"The ledger holds live play in {recorded}, and {config.path} now says `currency: {config.currency}`. "
            f"Put {recorded} back, or name a new `database` for play in {config.currency}. "
            f"If that play really was in {config.currency}, run `pitwatch config relabel-currency`."
        )


def _holds_live_amounts(ledger: Ledger) -> bool:
    for entry in ledger.entries(RoundClosed.type, PaperTotalsEntered.type, ChipsCounted.type, StackMoved.type):
        event = entry.event
        if isinstance(event, RoundClosed | PaperTotalsEntered | ChipsCounted | StackMoved) and event.mode == "live":
            return True
    return False
