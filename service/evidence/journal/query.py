"""Which transfers are wanted, beyond the tables, days and people that a `Selection` names."""

from collections.abc import Mapping
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, PositiveInt, ValidationError, field_validator

from service.basics.errors import BadInput
from service.basics.problems import in_words
from service.evidence.journal.round_runs import RoundRun
from service.evidence.selection import EventId
from service.games.game import Model
from service.games.registry import is_banked
from service.journal.rounds import CLOSING_ACCOUNTS, CLOSING_KINDS
from service.journal.totals import TOTALS, JournalTotal
from service.journal.transfers import ChipAccount, Transfer, TransferKind, TransferOrigin

AGAINST_THE_HOUSE = "house"
BETWEEN_PLAYERS = "players"
"""These two stand for all the games of a sort, in place of one game's name."""

KINDS: tuple[TransferKind, ...] = get_args(TransferKind)
ACCOUNTS: tuple[ChipAccount, ...] = get_args(ChipAccount)

SessionGroup = Literal[
    "counted",  # each session that opened on the selected days and has a drop, whole
    "overrun",  # the part of those that is on other days
    "uncounted",  # all that is on the selected days and in none of those
    "none",
]

PlaySort = Literal["rounds", "dealt", "paper", "paper-rounds", "totals"]
"""`rounds` are those `dealt` with Pitwatch and the `paper-rounds`. `paper` is the latter and the `totals`."""


def _split_at_commas(given: object) -> object:
    if isinstance(given, str):
        return [part.strip() for part in given.split(",") if part.strip()]
    return given


def _as_runs(given: object) -> object:
    if isinstance(given, str):
        return [RoundRun.read(part.strip()) for part in given.split(",") if part.strip()]
    return given


def _sorts_of(origin: TransferOrigin) -> tuple[PlaySort, ...]:
    if origin.is_totals:
        return "paper", "totals"
    if origin.round is None:
        return ()
    return ("rounds", "paper", "paper-rounds") if origin.paper else ("rounds", "dealt")


class JournalQuery(Model):
    """The filters that only the journal has. Each narrows it, and an empty one takes everything."""

    game: Annotated[tuple[str, ...], BeforeValidator(_split_at_commas)] = ()
    round: EventId | None = None  # at the one table that is selected
    rounds: Annotated[tuple[RoundRun, ...], BeforeValidator(_as_runs)] = ()
    seat: PositiveInt | None = None
    event: EventId | None = None
    session: EventId | SessionGroup | None = None
    play: PlaySort | None = None
    wager: Annotated[tuple[str, ...], BeforeValidator(_split_at_commas)] = ()
    account: ChipAccount | None = None
    kind: Annotated[tuple[TransferKind, ...], BeforeValidator(_split_at_commas)] = ()
    total: str = ""  # a name in TOTALS; takes only the transfers that add to it
    whole_rounds: bool = False  # with a player selected, takes the other seats' transfers too, as a report does

    @field_validator("session", mode="before")
    @classmethod
    def _is_a_session(cls, given: object) -> object:
        if given is None or given in get_args(SessionGroup) or str(given).isdecimal():
            return given
        raise ValueError(f"give a session's number, or one of {', '.join(get_args(SessionGroup))}")

    @field_validator("total")
    @classmethod
    def _is_a_total(cls, name: str) -> str:
        if name and name not in TOTALS:
            raise ValueError(f"the totals are {', '.join(TOTALS)}")
        return name

    @property
    def summed(self) -> JournalTotal:
        """What the selection is added up for: the total that is named, or else the one that its filters suggest."""
        if self.total:
            return TOTALS[self.total]
        if account := self.account:
            return JournalTotal("Balance of the account", lambda transfer: transfer.into(account))
        if self.kind:
            return JournalTotal("Sum", lambda transfer: transfer.amount)
        return TOTALS["house_win"]

    @property
    def can_keep_plain_rounds(self) -> bool:
        """Whether any transfer of a round that was never corrected could pass. If not, those need not be read."""
        if self.kind and CLOSING_KINDS.isdisjoint(self.kind):
            return False
        if self.account and self.account not in CLOSING_ACCOUNTS:
            return False
        return self.play != "totals" and self.summed.has_plain_rounds

    @property
    def can_keep_stacks(self) -> bool:
        """Whether a change to a stack, which is in no round and no session, could pass. If not, none need be read."""
        return not (self.round or self.rounds or self.play) and self.session in (None, "none", "uncounted")

    def keeps_play(self, origin: TransferOrigin) -> bool:
        """Whether the transfers of an event can pass, by its game, its round and whether it is from paper."""
        if self.event and origin.entry != self.event:
            return False
        if self.round and origin.round != self.round:
            return False
        if self.rounds and not any(run.has(origin.table, origin.round or -1) for run in self.rounds):
            return False
        if self.game and not self._has_game(origin):
            return False
        return self.play is None or self.play in _sorts_of(origin)

    def _has_game(self, origin: TransferOrigin) -> bool:
        if origin.before_round:  # a change to a stack names no game
            return BETWEEN_PLAYERS in self.game or not all(map(is_banked, self.game))
        if not origin.game:  # nor does a count
            return False
        sort = AGAINST_THE_HOUSE if is_banked(origin.game) else BETWEEN_PLAYERS
        return origin.game in self.game or sort in self.game

    def keeps(self, transfer: Transfer) -> bool:
        """Whether a transfer passes by its own kind, accounts, seat, wager and amount."""
        if self.kind and transfer.kind not in self.kind:
            return False
        if self.account and self.account not in (transfer.source, transfer.target):
            return False
        if self.wager and transfer.wager not in self.wager:
            return False
        if self.seat and transfer.seat != self.seat:
            return False
        return not self.total or TOTALS[self.total].share(transfer) != 0


def query_from(fields: Mapping[str, object]) -> JournalQuery:
    """Gives the query that a person typed, passing over empty fields. Raises BadInput, naming every problem."""
    try:
        return JournalQuery.model_validate({name: value for name, value in fields.items() if value})
    except ValidationError as error:
        raise BadInput(in_words(error)) from None
