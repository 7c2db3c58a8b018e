"""One page of a selection's transfers. The first page also has the sums of the whole selection."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, groupby

from msgspec import Struct

from service.config.settings import Config
from service.evidence.concealed import ConcealedSnapshot
from service.evidence.journal.query import ACCOUNTS, KINDS, JournalQuery
from service.evidence.journal.reading import SelectedJournal
from service.evidence.journal.words import in_words
from service.evidence.opening import require_known_names, snapshot_of
from service.evidence.selection import Selection
from service.evidence.snapshot import Snapshot
from service.games.banked import CAP
from service.games.money import Money
from service.journal.totals import JournalTotal
from service.journal.transfers import ChipAccount, Transfer, TransferKind, TransferOrigin
from service.ledger.closed import closed_round
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger

PAGE_TRANSFERS = 200


class AccountSum(Struct):
    got: Money = 0
    gave: Money = 0


class KindSum(Struct):
    transfers: int = 0
    share: Money = 0  # of the total


class JournalSums(Struct):
    total: Money
    transfers: int
    accounts: dict[ChipAccount, AccountSum]
    kinds: dict[TransferKind, KindSum]


class ListedTransfer(Struct):
    transfer: Transfer
    words: str
    share: Money  # of the total


class JournalPage(Struct):
    mode: str
    title: str  # of the total
    sums: JournalSums | None
    events: list[list[ListedTransfer]]  # each event's transfers
    later: int | None  # the `after` of the next page, if there is one
    notes: list[str]


class _MoneySnapshot(Snapshot):
    """A snapshot that holds no finished round back, for a reader that shows no card. The floor counts them all too."""

    @cached_property
    def last_closings(self) -> dict[str, Entry]:
        closings = {}
        for table in self.tables:
            if latest := next(self.ledger.chain_back(table, RoundClosed.type, as_of=self.as_of), None):
                closings[table] = latest
        return closings


def journal_page(
    ledger: Ledger, config: Config, selection: Selection, query: JournalQuery, after: int, *, as_exported: bool
) -> JournalPage:
    """Gives the page that starts after an event. A later page reads no further than its own end."""
    if as_exported:
        snapshot: Snapshot = ConcealedSnapshot(snapshot_of(ledger, config, selection))
    else:
        require_known_names(ledger, config, selection)
        snapshot = _MoneySnapshot(ledger, config, selection.as_of, delayed=False)
    journal = SelectedJournal(snapshot, selection, query)
    by_event = (list(group) for _, group in groupby(journal.transfers(after), lambda each: each.origin.entry))
    shown = _one_page(by_event)
    following = next(by_event, [])
    everything = chain(*shown, following, chain.from_iterable(by_event))
    return JournalPage(
        mode=journal.mode,
        title=query.summed.title,
        sums=None if after else _sums_of(everything, query.summed),
        events=[_listed(ledger, transfers, query.summed) for transfers in shown],
        later=shown[-1][0].origin.entry if following else None,
        notes=[] if after else journal.notes,
    )


def _one_page(by_event: Iterator[list[Transfer]]) -> list[list[Transfer]]:
    """Takes whole events until they fill a page."""
    page = []
    transfers = 0
    for of_event in by_event:
        page.append(of_event)
        transfers += len(of_event)
        if transfers >= PAGE_TRANSFERS:
            break
    return page


def _sums_of(transfers: Iterable[Transfer], total: JournalTotal) -> JournalSums:
    accounts = {account: AccountSum() for account in ACCOUNTS}
    kinds = {kind: KindSum() for kind in KINDS}
    for transfer in transfers:
        source, target, amount = transfer.as_it_went()
        accounts[source].gave += amount
        accounts[target].got += amount
        of_kind = kinds[transfer.kind]
        of_kind.transfers += 1
        of_kind.share += total.share(transfer)
    return JournalSums(
        total=sum(each.share for each in kinds.values()),
        transfers=sum(each.transfers for each in kinds.values()),
        accounts={account: each for account, each in accounts.items() if each.got or each.gave},
        kinds={kind: each for kind, each in kinds.items() if each.transfers},
    )


def _listed(ledger: Ledger, of_event: list[Transfer], total: JournalTotal) -> list[ListedTransfer]:
    (entry,) = ledger.with_ids([of_event[0].origin.entry])
    is_recount = entry.type == ChipsCounted.type and entry.read(ChipsCounted).replaces is not None
    is_correction = is_recount or entry.type == RoundCorrected.type
    titles = _wager_titles(ledger, of_event[0].origin)
    return [
        ListedTransfer(each, in_words(each, titles.get(each.wager, ""), is_correction=is_correction), total.share(each))
        for each in of_event
    ]


def _wager_titles(ledger: Ledger, origin: TransferOrigin) -> dict[str, str]:
    closed = closed_round(ledger, origin.table, origin.round) if origin.round else None
    wagers = closed.played_game.wager_titles if closed else ()
    return {CAP: "Cap"} | {wager.name: wager.short_title for wager in wagers}
