"""Puts into words what a replaced ledger had and the restored one lacks: play by table, and the rest for the office."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from service.basics.clock import Calendar
from service.basics.formatting import counted, listed, moment, money
from service.evidence.venue_log import LogWording
from service.games.alerts import AlertKind, AlertRaised
from service.games.money import Money
from service.journal.rounds import round_transfers
from service.ledger.adjustments import Adjustment, adjustments_in
from service.ledger.alerts import table_and_round_of
from service.ledger.closed import ClosedRound
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.rounds import RoundClosed
from service.ledger.events.table import StackMoved
from service.ledger.ledger import Ledger
from service.ledger.replaced import ReplacedLedger
from service.supervision.losses.fates import COUNTED_AS
from service.supervision.losses.loss import RestoreLoss

_NOUNS = {event_class.type: noun for event_class, noun in COUNTED_AS.items()}
_RAISED_BY_A_RESTORE = (AlertKind.RESTORED, AlertKind.RECORD_LOST, AlertKind.RULES_LOST)
_ADJUSTMENTS = {
    "correction": "a correction of round {round}",
    "void": "the void of round {round}",
    "paper_round": "a round from paper",
    "paper_day": "a sheet of rounds from paper",
    "paper_totals": "totals from paper",
    "paper_withdrawal": "a withdrawal from paper",
    "set_aside": "the setting aside of round {round}",
    "stack": "a stack correction",
    "payout": "the approval of a payout in round {round}",
}
_STACK_MOVES = {
    "buy_in": "buy-in",
    "top_up": "top-up",
    "cash_out": "cash-out",
    "carried_pot": "carried pot",
    "stack_corrected": "stack correction",
}

Sentence = tuple[str | None, str]  # with the table that it is about


class LossWording:
    """Tells of one replaced ledger. The `carried` entries were stored again, so they are no loss."""

    def __init__(
        self, restored: Ledger, replaced: ReplacedLedger, carried: Collection[Entry], currency: str, calendar: Calendar
    ) -> None:
        self._replaced = replaced
        self._carried = {entry.hash for entry in carried}
        self._currency = currency
        self._calendar = calendar
        self._log = LogWording(restored, currency, calendar)

    def losses(self) -> Iterator[RestoreLoss]:
        """Gives one loss for each table, and one for the rest."""
        sentences = defaultdict(list)
        for part in (self._rounds, self._stack_moves, self._adjustments, self._counts, self._alerts, self._counted):
            for table, sentence in part():
                sentences[table].append(sentence)
        for table, said in sentences.items():
            where = f"at {table}" if table else "in the office"
            yield RestoreLoss(AlertKind.RECORD_LOST, f"Lost {where}: {' '.join(said)}", table)

    def _lost(self, *types: str) -> Iterator[Entry]:
        return (entry for entry in self._replaced.lost(*types) if entry.hash not in self._carried)

    def _rounds(self) -> Iterator[Sentence]:
        wins: dict[tuple[str, str], list[tuple[int, Money]]] = defaultdict(list)  # each round's time and house win
        for entry in self._lost(RoundClosed.type):
            closed = ClosedRound.of(entry)
            win = sum(transfer.house_win for transfer in round_transfers(closed))
            wins[closed.table, closed.mode].append((closed.played_ms, win))
        for (table, mode), rounds in wins.items():
            if mode == "practice":
                yield table, f"{counted(len(rounds), 'practice round')}."
                continue
            period = f"{self._when(min(rounds)[0])} to {self._when(max(rounds)[0])}"
            win = sum(win for _, win in rounds)
            result = f"the house {'lost' if win < 0 else 'won'} {self._money(abs(win))}"
            yield table, f"{counted(len(rounds), 'round')} from {period}, already paid, in which {result}."

    def _stack_moves(self) -> Iterator[Sentence]:
        amounts = defaultdict(list)
        for entry in self._lost(StackMoved.type):
            moved = entry.read(StackMoved)
            if moved.cash and moved.mode != "practice":
                amounts[entry.chain, moved.kind].append(moved.amount)
        for (table, kind), each in amounts.items():
            yield table, f"{counted(len(each), _STACK_MOVES[kind])} of {self._money(sum(each))} in all."

    def _adjustments(self) -> Iterator[Sentence]:
        for each in adjustments_in(self._lost(*ADJUSTMENT_EVENTS)):
            what = _ADJUSTMENTS[each.kind].format(round=each.round)
            asked = f"{what[0].upper()}{what[1:]} by {each.by}, {self._when(each.time_ms)}"
            yield each.table, f"{asked}: {', '.join(self._particulars(each))}."

    def _particulars(self, adjustment: Adjustment) -> Iterator[str]:
        yield adjustment.status
        if adjustment.kind == "paper_totals":
            yield f"with a win of {self._money(adjustment.facts['house_net'])}"
        for seat, amount in adjustment.ticked.items():
            yield f"{self._money(abs(amount))} was {'paid' if amount > 0 else 'recovered'} at seat {seat}"
        for seat, amount in adjustment.to_move.items():
            yield f"{self._money(abs(amount))} was still to {'pay' if amount > 0 else 'recover'} at seat {seat}"

    def _counts(self) -> Iterator[Sentence]:
        for entry in self._lost(ChipsCounted.type):
            count = entry.read(ChipsCounted)
            sentence = self._log.sentence(count).strip().removesuffix(".")
            yield count.table, f"{sentence} ({self._when(entry.time_ms)})."

    def _alerts(self) -> Iterator[Sentence]:
        """Names the lost alerts by their headings, which the whole office may see."""
        headings = Counter[str]()
        for entry in self._lost(AlertRaised.type):
            kind = entry.read(AlertRaised).kind
            table, _ = table_and_round_of(entry)
            if kind not in _RAISED_BY_A_RESTORE:
                headings[f"“{kind.heading}” at {table}" if table else f"“{kind.heading}”"] += 1
        if headings:
            yield None, f"{counted(headings.total(), 'alert')}: {listed(list(headings))}."

    def _counted(self) -> Iterator[Sentence]:
        nouns: dict[str | None, Counter[str]] = defaultdict(Counter)
        for entry in self._lost(*_NOUNS):
            nouns[None if entry.chain == VENUE else entry.chain][_NOUNS[entry.type]] += 1
        for table, counts in nouns.items():
            yield table, f"{listed([counted(count, noun) for noun, count in counts.items()])}."

    def _money(self, amount: Money) -> str:
        return money(amount, self._currency)

    def _when(self, time_ms: int) -> str:
        return moment(time_ms, self._calendar)
