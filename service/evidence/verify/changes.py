"""Checks that what was changed outside ordinary play was changed as its entries say."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from service.evidence.verify.chains import BadEvent
from service.evidence.verify.owed import OwedCheck
from service.evidence.verify.replay import UNPLAYABLE, require_same, why_refused
from service.evidence.verify.withdrawals import UNMET, EntriesOfRounds, RoundKey, WithdrawalCheck
from service.games.common_events import StackSet
from service.games.game import Refusal
from service.games.referee import referee_of
from service.games.registry import game_of
from service.games.shapes import Record, is_withdrawn
from service.ledger.adjustments import Adjustment, Adjustments, follow
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import (
    ADJUSTMENT_EVENTS,
    AdjustmentDeclined,
    AdjustmentMade,
    AdjustmentProposed,
    AdjustmentStep,
    AdjustmentSummary,
    ChipsMoved,
)
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.events.rules import (
    RuleChangeApplied,
    RuleChangeApproved,
    RuleChangeProposed,
    RuleChangeStep,
    RuleChangeWithdrawn,
)
from service.ledger.people import name_key
from service.tables.adjustments.plan import settled
from service.tables.adjustments.ticks import listed_again
from service.tables.recorded_rules import RecordedRules
from service.tables.rounds import replay

_UNBACKED = "changes a stack with no supervisor, and for no adjustment"
_ALONE = "was not approved by a second person"
# Each step of a change of rules, with the steps that it may follow.
_RULE_STEPS: dict[str, tuple[str | None, ...]] = {
    RuleChangeProposed.type: (None,),
    RuleChangeApproved.type: (RuleChangeProposed.type,),
    RuleChangeApplied.type: (RuleChangeApproved.type,),
    RuleChangeWithdrawn.type: (RuleChangeProposed.type, RuleChangeApproved.type),
}

STEP_TYPES = (*ADJUSTMENT_EVENTS, *_RULE_STEPS)
"""The types of event that can be judged only with earlier ones of their kind."""


class ChangeCheck:
    """Follows a history's adjustments, corrections and changes of rules, and raises BadEvent for one that is wrong."""

    TYPES = frozenset({RoundCorrected.type, PaperTotalsEntered.type, StackSet.type, *STEP_TYPES})

    def __init__(self, trusted: Iterable[Entry] = (), *, has_every_adjustment: bool) -> None:
        """`trusted` are the entries of `STEP_TYPES` from before a checkpoint.

        Unless the history `has_every_adjustment`, chips may go into a stack for one that it leaves out.
        """
        self._has_every_adjustment = has_every_adjustment
        self._stacks_set: dict[str, Entry] = {}  # by table: one set by a dealer, until its `chips_moved` follows
        self._undoing: dict[str, Entry] = {}  # by table: an `adjustment_made` whose undoing of a tick has yet to come
        self._known: Adjustments = {}
        self._earlier_undos: set[int] = set()  # the ids of those whose chips have been listed again
        self._awaited: dict[RoundKey, Entry] = {}  # each `adjustment_made` whose correction or totals have yet to come
        self._rule_steps: dict[int, Entry] = {}  # the latest step of each change of rules
        self._withdrawals = WithdrawalCheck()
        self._owed = OwedCheck(self._known)
        self._results: dict[RoundKey, list[Entry]] = {}  # of each corrected round, once it has been checked
        self.corrections: list[Entry] = []
        self.adjustments_made = 0
        for entry in trusted:
            with suppress(BadEvent, *UNPLAYABLE):
                if entry.type in _RULE_STEPS:
                    self._take_rule_step(entry)
                else:
                    self._follow(entry)
                    self._withdrawals.trust(entry)
                    self._owed.trust(entry)

    def take(self, entry: Entry) -> None:
        is_on_its_chain = entry.chain == VENUE if entry.type in _RULE_STEPS else entry.chain != VENUE
        if entry.type not in self.TYPES or not is_on_its_chain:
            return
        try:
            if entry.type in _RULE_STEPS:
                self._take_rule_step(entry)
            elif entry.type in ADJUSTMENT_EVENTS:
                self._take_adjustment_step(entry)
            elif entry.type == StackSet.type:
                self._take_stack_set(entry)
            else:
                self._take_correction_or_totals(entry)
            if entry.type not in _RULE_STEPS:
                self._withdrawals.take(entry)
                self._owed.take(entry)
        except UNPLAYABLE:
            raise BadEvent(entry, "cannot be read") from None
        if entry.type == RoundCorrected.type:
            self.corrections.append(entry)

    def _take_rule_step(self, entry: Entry) -> None:
        change_id = entry.id if entry.type == RuleChangeProposed.type else entry.read(RuleChangeStep).change
        before = self._rule_steps.get(change_id)
        self._rule_steps[change_id] = entry
        type_before = before.type if before else None
        if type_before not in _RULE_STEPS[entry.type]:
            raise BadEvent(entry, "is out of turn: a change of rules is proposed, approved and applied, once each")
        if before and entry.type == RuleChangeApproved.type and name_key(entry.actor) in ("", name_key(before.actor)):
            raise BadEvent(entry, _ALONE)

    def _take_stack_set(self, entry: Entry) -> None:
        if entry.supervisor or not self._has_every_adjustment:
            return
        if entry.chain in self._stacks_set:
            raise BadEvent(self._stacks_set[entry.chain], _UNBACKED)
        self._stacks_set[entry.chain] = entry

    def _take_adjustment_step(self, entry: Entry) -> None:
        step = entry.read(AdjustmentStep)
        before = self._known.get((entry.chain, step.adjustment))
        if problem := _problem_with(entry, step, before):
            raise BadEvent(entry, problem)
        if isinstance(step, ChipsMoved) and not self._has_its_earlier_undo(entry, step):
            raise BadEvent(entry, "names an undo that did not take those chips back")
        self._follow(entry)
        self._follow_undoing(entry, step)
        if isinstance(step, ChipsMoved) and entry.chain in self._stacks_set:
            stack_set = self._stacks_set[entry.chain].read(StackSet)
            if stack_set.seat == (step.stack or step.seat) and stack_set.amount == step.amount:
                del self._stacks_set[entry.chain]
        if isinstance(step, AdjustmentMade):
            self.adjustments_made += 1
            if _comes_with_a_correction_or_totals(step.shown):
                key = (entry.chain, step.shown.round)
                if key in self._awaited:
                    raise BadEvent(self._awaited[key], UNMET)
                self._awaited[key] = entry

    def _follow(self, entry: Entry) -> None:
        follow(self._known, entry)
        if entry.type == ChipsMoved.type and (undo := entry.read(ChipsMoved).earlier_undo):
            self._earlier_undos.add(undo.event)

    def _has_its_earlier_undo(self, entry: Entry, step: ChipsMoved) -> bool:
        """Whether the earlier undo that a step names, if any, is a supervisor's change of that stack by that amount."""
        undo = step.earlier_undo
        if not undo:
            return True
        correction = self._known[entry.chain, step.adjustment]
        if not step.undoes or undo.event in self._earlier_undos or undo.event < correction.made_id:
            return False
        made = next((each for each in self._known.values() if each.made_id == undo.event), None)
        if not made:
            return not self._has_every_adjustment
        is_bare_undo = made.kind == "stack" and "listed_again" not in made.facts
        is_as_named = (made.table, made.resolved_ms, made.resolved_by or made.by) == (
            entry.chain,
            undo.time_ms,
            undo.by,
        )
        changes = [(each.seat, each.now - each.was) for each in made.seats]
        return is_bare_undo and is_as_named and changes == [(step.seat, step.amount)]

    def _follow_undoing(self, entry: Entry, step: AdjustmentStep) -> None:
        """Checks that a tick is undone just when the step before it signed for that."""
        made = self._undoing.pop(entry.chain, None)
        signed_for = made.read(AdjustmentMade).shown.facts["listed_again"] if made else None
        undone = None
        if isinstance(step, ChipsMoved) and step.undoes and not step.earlier_undo:
            undone = listed_again(step)
        if made and signed_for != undone:
            raise BadEvent(made, UNMET)
        if undone and not made and self._has_every_adjustment:
            raise BadEvent(entry, "undoes a tick for no adjustment")
        if isinstance(step, AdjustmentMade) and "listed_again" in step.shown.facts and self._has_every_adjustment:
            self._undoing[entry.chain] = entry

    def _take_correction_or_totals(self, entry: Entry) -> None:
        event = entry.event
        if isinstance(event, PaperTotalsEntered) and event.reversal:
            return
        made = self._awaited.pop((entry.chain, entry.round), None)
        if not made and isinstance(event, RoundCorrected) and event.players is not None:
            raise BadEvent(entry, "gives a hand to another player, for no adjustment")
        if made and not _is_as_signed(entry, made.read(AdjustmentMade).shown):
            raise BadEvent(entry, f"is not what was signed for in event {made.id}")

    def check_end(self) -> None:
        """Checks that no entry still waits for what should have been written with it."""
        for made in (*self._awaited.values(), *self._undoing.values()):
            raise BadEvent(made, UNMET)
        for stack_set in self._stacks_set.values():
            raise BadEvent(stack_set, _UNBACKED)

    def check_withdrawals(self, entries_of_rounds: EntriesOfRounds) -> None:
        """Checks the withdrawals from paper, once the corrections are known to be sound."""
        self._withdrawals.check_end(entries_of_rounds, has_every_round=self._has_every_adjustment)

    def check_journal(self, entries_of_rounds: EntriesOfRounds) -> int:
        """Checks what is owed in each round whose debts changed, and says how many. The corrections must be sound."""
        return self._owed.check_end(self._results, entries_of_rounds)

    def check_corrections(self, entries_of_rounds: EntriesOfRounds, rules: RecordedRules) -> None:
        """Makes each correction again, from its round's result as it stood before."""
        if not self.corrections:
            return
        first_ids = {(entry.chain, entry.round): entry.id for entry in reversed(self.corrections)}
        results: dict[RoundKey, list[Entry]] = defaultdict(list)  # the closing, and corrections taken on trust
        played: dict[RoundKey, list[Entry]] = defaultdict(list)  # up to the closing
        for entry in entries_of_rounds(first_ids):
            key = (entry.chain, entry.round)
            if entry.type in (RoundClosed.type, RoundCorrected.type):
                if entry.id < first_ids[key]:
                    results[key].append(entry)
            elif not results[key]:
                played[key].append(entry)
        for entry in self.corrections:
            key = (entry.chain, entry.round)
            versions = results[key]
            if not entry.supervisor or not versions or versions[0].type != RoundClosed.type:
                raise BadEvent(entry, "is not a supervisor's correction of a finished round")
            _check_correction(versions[0], versions[-1], entry)
            if not rules.predates_records(entry):  # the first release took a correction outside the limits
                _judge_correction(played[key], versions[-1], entry)
            versions.append(entry)
        self._results = results


def _problem_with(entry: Entry, step: AdjustmentStep, before: Adjustment | None) -> str:
    """Says what is wrong with one step of an adjustment, if anything."""
    if isinstance(step, ChipsMoved) and step.undoes:
        was_ticked = before and before.ticked.get(step.seat) == -step.amount
        is_signed_for = entry.supervisor or step.earlier_undo
        return "" if was_ticked and is_signed_for else "is not a supervisor's undoing of a tick"
    if isinstance(step, ChipsMoved):
        is_due = before and before.to_move.get(step.seat) == step.amount
        return "" if is_due else "ticks off chips that were not to be moved"
    if not entry.supervisor:
        return "is not a supervisor's"
    if before is None:
        is_approval = isinstance(step, AdjustmentMade) and step.approved_by
        return "resolves what nobody proposed" if is_approval or isinstance(step, AdjustmentDeclined) else ""
    if isinstance(step, AdjustmentProposed) or before.status != "pending":
        return f"repeats the adjustment of event {before.first.id}"
    if isinstance(step, AdjustmentMade):
        if step.approved_by != entry.supervisor or name_key(entry.supervisor) == name_key(before.by):
            return _ALONE
        if replace(step.shown, round=before.round) != before.first.read(AdjustmentProposed).shown:
            return f"is not what was proposed in event {before.first.id}"
    return ""


def _comes_with_a_correction_or_totals(shown: AdjustmentSummary) -> bool:
    if shown.kind in ("void", "paper_withdrawal"):
        return bool(shown.seats)
    return shown.kind in ("correction", "paper_totals")


def _is_as_signed(entry: Entry, shown: AdjustmentSummary) -> bool:
    if entry.type == PaperTotalsEntered.type:
        totals = entry.read(PaperTotalsEntered)
        return totals.dealer == shown.dealer and all(
            getattr(totals, name) == shown.facts[name] for name in ("from_ms", "to_ms", "house_net", "rounds")
        )
    corrected = entry.read(RoundCorrected)
    signed_players = shown.players if "players_were" in shown.facts else None
    accounts = corrected.record["corrections"][-1]["seats"]
    # What a void's seats "were" is what they had been paid, so only where they end up is compared.
    booked = [replace(settled(account), was=0) for account in accounts]
    return corrected.players == signed_players and booked == [replace(seat, was=0) for seat in shown.seats]


def _record_in(result: Entry) -> Record:
    if result.type == RoundClosed.type:
        return result.read(RoundClosed).record
    return result.read(RoundCorrected).record


def _check_correction(closing: Entry, before: Entry, entry: Entry) -> None:
    """Checks that a correction's record is what its command makes of the record before it."""
    try:
        closed = closing.read(RoundClosed)
        corrected = entry.read(RoundCorrected)
        game = game_of(closed.game, closed.rules)
        rules = game.rules.model_validate(closed.rules)
        due = game.correct(rules, _record_in(before), game.correction.model_validate(corrected.correction))
        if is_withdrawn(corrected.record):  # `WithdrawalCheck` sees whether it may say so
            due["withdrawn"] = True
    except UNPLAYABLE:
        raise BadEvent(entry, "is a correction that the game refuses") from None
    require_same(entry, replace(corrected, record=due), "is not what the correction gives")


def _judge_correction(played: list[Entry], before: Entry, entry: Entry) -> None:
    """Checks that the game's referee allows a correction, given how its round was played."""
    try:
        ended = replay(each.without_sealed() for each in played)
        correction = ended.game.correction.model_validate(entry.read(RoundCorrected).correction)
        referee_of(ended.game.kind).correction(ended.state, _record_in(before), correction)
    except UNPLAYABLE as problem:
        finding = "is a correction that the game refuses"
        if isinstance(problem, Refusal) and problem.code == "outside_limits":  # other refusals may quote a card
            finding += f". {why_refused(problem)}"
        raise BadEvent(entry, finding) from None
