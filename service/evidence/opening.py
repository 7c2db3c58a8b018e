"""Opening a history: a venue's ledger, or the bundles and hand sheets that a person names."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from service.basics.errors import BadInput
from service.config.settings import Config
from service.evidence.bundles.reader import Bundle, fingerprint, is_bundle, open_bundle, read_key
from service.evidence.concealed import ConcealedSnapshot
from service.evidence.history import History
from service.evidence.lost_time import require_lost_time_once
from service.evidence.omissions import held_back
from service.evidence.selection import Selection
from service.evidence.sheets.cells import SheetOptions
from service.evidence.sheets.reader import open_sheet
from service.evidence.snapshot import Snapshot
from service.ledger.entry import VENUE
from service.ledger.events.paper import PaperCredited
from service.ledger.events.rounds import RoundCorrected
from service.ledger.events.table import PlayerSeated
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.ledger.people import People, name_key
from service.ledger.players import PLAYER_EVENTS
from service.ledger.search import dealers_in


@contextmanager
def open_history(
    config: Config | None,
    files: Sequence[Path] = (),
    selection: Selection = Selection(),  # noqa: B008  # frozen
    *,
    sheet_options: SheetOptions = SheetOptions(),  # noqa: B008
    keys: Sequence[Path] = (),
    delayed: bool = True,
) -> Iterator[History]:
    """Opens a venue's ledger, or bundles and sheets. A bundle must be as it was signed, by one of any `keys` given."""
    if bool(config) == bool(files):
        raise BadInput("Give hand sheets or bundles, or else --config for a venue's own ledger.")
    with ExitStack() as stack:
        if config:
            ledger = stack.enter_context(Ledger(config.database))
            snapshot = snapshot_of(ledger, config, selection, delayed=delayed)
            yield history_of(ConcealedSnapshot(snapshot), selection)
            return
        if selection.as_of:
            raise BadInput("--as-of needs the ledger. A bundle or a sheet stands as it was exported.")
        bundles = [stack.enter_context(open_bundle(path)) for path in files if is_bundle(path)]
        notes = [_check(bundle, keys) for bundle in bundles]
        sheets = [stack.enter_context(open_sheet(path, sheet_options)) for path in files if not is_bundle(path)]
        history = History(bundles, sheets, selection)
        require_lost_time_once(history.sources)
        history.is_unchecked = bool(bundles and not keys)
        for note in notes:
            history.note(note)
        yield history


def snapshot_of(ledger: Ledger, config: Config, selection: Selection, *, delayed: bool = True) -> Snapshot:
    """Gives a selection's snapshot. Pass `delayed=False` only if nothing will be shown that tells of unturned cards."""
    require_known_names(ledger, config, selection)
    return Snapshot(ledger, config, selection.as_of, delayed=delayed)


def history_of(snapshot: Snapshot, selection: Selection) -> History:
    """Gives the history of a ledger that is already open."""
    history = History([snapshot], [], selection)
    for note in held_back(snapshot, history.sources[0].filter, history.mode, history.trial):
        history.note(note)
    return history


def require_known_names(ledger: Ledger, config: Config, selection: Selection) -> None:
    """Refuses a table, a dealer or a player that the venue has never had."""
    names = [*ledger.chains(), *config.table_ids]
    known = {name.upper() for name in names if name != VENUE}
    unknown = [table for table in selection.tables if table.upper() not in known]
    if unknown:
        raise BadInput(f"There is no table {', '.join(unknown)}. The tables are: {', '.join(sorted(known))}.")
    require_known_dealer(ledger, selection)
    require_known_player(ledger, selection)


def require_known_dealer(ledger: Ledger, selection: Selection) -> None:
    """Refuses a mistyped dealer, who would otherwise select nothing, which looks like an answer."""
    if not selection.dealer or People(ledger.store).named(selection.dealer):
        return
    dealers = dealers_in(ledger)
    if name_key(selection.dealer) not in map(name_key, dealers):
        raise BadInput(f"{selection.dealer} has dealt no round. The dealers are: {', '.join(dealers) or 'none'}.")


def require_known_player(ledger: Ledger, selection: Selection) -> None:
    """Refuses a pseudonym that the ledger has never named."""
    if not selection.player:
        return
    for event_type in (*PLAYER_EVENTS, PlayerSeated.type):
        if any(newest_first(ledger, event_type, where={"player": [selection.player]})):
            return
    for entry in ledger.entries(PaperCredited.type, RoundCorrected.type):
        event = entry.event
        if isinstance(event, PaperCredited | RoundCorrected) and selection.player in (event.players or {}).values():
            return
    raise BadInput(f"No player {selection.player} has been seated. Give the whole pseudonym, with its capitals.")


def _check(bundle: Bundle, keys: Sequence[Path]) -> str:
    """Checks a bundle's signature and files, and gives a note that says how far it can be trusted."""
    if bundle.manifest.kind != "bundle":
        raise BadInput(f"{bundle.path} is a checkpoint, which holds no rounds.")
    bundle.check_signature([read_key(path) for path in keys])
    bundle.check_files()
    name = bundle.path.name
    key = fingerprint(bundle.key)
    if not keys:
        return f"{name} was not checked against a trusted key. It carries the key {key}."
    return f"{name} is unchanged since it was signed with your key {key}."
