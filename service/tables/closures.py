"""Tables that stay closed because their own settings are at fault, and what the pit is told of such mistakes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from service.config.mistakes import SettingMistake, mistakes_in_words
from service.config.settings import Config
from service.games.alerts import AlertKind, AlertRaised

_MOST_SHOWN = 3
_MEND = "Correct that and restart Pitwatch"


class TableClosure(NamedTuple):
    """Why a table stays closed until a start finds its settings mended."""

    table: str
    message: str


def closures_of(config: Config, ever_played: Sequence[str]) -> list[TableClosure]:
    """Gives the tables that must stay closed. An entry with no usable id may be any table that no other entry names."""
    closures = []
    for table in config.table_ids:
        if mistakes := config.mistakes_at(table):
            closures.append(_closure(config, table, "its settings have a mistake", mistakes))
    if mistakes := config.mistakes_at(None):
        unnamed = [table for table in ever_played if table not in config.table_ids]
        closures += (
            _closure(config, table, "an entry with no usable id may be its own", mistakes) for table in unnamed
        )
    return closures


def _closure(config: Config, table: str, why: str, mistakes: Sequence[SettingMistake]) -> TableClosure:
    message = f"This table is closed, since {why}. {_listed(config, mistakes)} {_MEND}: it comes back as it was left."
    return TableClosure(table, message)


def alerts_of_mistakes(config: Config, closures: Sequence[TableClosure]) -> Iterator[AlertRaised]:
    """Gives an alert for each closed table, and for each mistake that belongs to no table."""
    for closure in closures:
        yield AlertRaised(AlertKind.TABLE_CLOSED, closure.message, closure.table)
    if mistakes := config.mistakes_at(None):
        message = f"A table is closed, since its entry has no usable id. {_listed(config, mistakes)} {_MEND}."
        yield AlertRaised(AlertKind.TABLE_CLOSED, message)
    for mistake in config.mistakes:
        if stand_in := mistake.stand_in:
            message = f"{stand_in.effect}. {_listed(config, [mistake])} {_MEND}."
            yield AlertRaised(AlertKind.SETTING_NOT_APPLIED, message)


def _listed(config: Config, mistakes: Sequence[SettingMistake]) -> str:
    lines = mistakes_in_words(mistakes, config.path.name).splitlines()
    sentences = [f"{line.rstrip('.')}." if not line.endswith("?") else line for line in lines[:_MOST_SHOWN]]
    if len(lines) > _MOST_SHOWN:
        sentences.append("`pitwatch config check` names the rest.")
    return " ".join(sentences)
