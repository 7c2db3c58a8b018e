"""The exported journal, added up here as an auditor's spreadsheet would."""

from collections import Counter

from tests.support.real_chips.checks.agreeing import agree
from tests.support.real_chips.checks.files import exported, minor_units

_OF_A_PLAYER = ("player", "stack", "owed", "written_off")


def check_journal(casino):
    rows = exported(casino, "journal")
    _check_trays(casino, rows)
    _check_debts(casino, rows)
    _check_pockets(casino, rows)

    wins = Counter()
    for table in casino.tables:
        for played in table.rounds:
            wins[table.id, played.day.isoformat()] -= table.house_win(played)
    by_day = _balances(rows, ("player", "stack", "pot"), lambda row: (row["table"], row["gaming_day"]))
    agree("What the journal gives the players each day", by_day, wins)

    poker = casino.poker
    on_the_felt = {"stack": sum(stack.on_tablet for stack in poker.stacks.values()), "pot": poker.pot.chips}
    for account, real in (on_the_felt | {"sundry": casino.outside.chips}).items():
        agree(f"The journal's {account}", _balances(rows, [account], lambda _: None).total(), real)


def _balances(rows, accounts, key):
    """Gives what the rows add to some accounts together, under each row's key."""
    balances = Counter()
    for row in rows:
        sign = (row["to"] in accounts) - (row["from"] in accounts)
        balances[key(row)] += sign * minor_units(row["amount"])
    return balances


def _check_trays(casino, rows):
    """A tray's account has the chips that have not been counted out, but for what nobody has entered."""
    in_trays = {}
    in_no_session = Counter()
    for table in casino.tables:
        for tray in [table.loose, *table.trays]:
            on_record = tray.chips + tray.drop_box.chips - table.difference_of(tray)
            if table.in_play and table.in_play.tray is tray:  # it is booked as it ends
                on_record += sum(hand.paid for hand in table.in_play.hands.values())
            if not tray.session:
                in_no_session[table.id] += on_record - tray.from_cage
                continue
            counted_out = (tray.chips if tray.is_closed else 0) + (tray.drop_box.chips if tray.is_dropped else 0)
            in_trays[str(tray.session)] = on_record - counted_out
    agree("The journal's trays", _balances(rows, ["tray"], lambda row: row["session"]), in_trays)
    agree("The journal's no_session", _balances(rows, ["no_session"], lambda row: row["table"]), in_no_session)


def _check_debts(casino, rows):
    for account in ("owed", "written_off"):
        real = Counter()
        for table, played, seat, hand in casino.hands():
            real[table.id, str(played.number or ""), str(seat or ""), hand.player] -= getattr(hand, account)
        shown = _balances(rows, [account], lambda row: (row["table"], row["round"], row["seat"], row["player"]))
        agree(f"The journal's {account}", shown, real)


def _check_pockets(casino, rows):
    """All that a player has gained is in their pocket or their stack. The journal lacks only what nobody entered."""
    real = Counter({player: pocket.chips for player, pocket in casino.pockets.items()})
    for seat, stack in casino.poker.stacks.items():
        real[casino.poker.seated[seat]] += stack.chips
    for *_, hand in casino.hands():
        real[hand.player] -= hand.unfound
    if casino.house.in_play:  # it is booked as it ends
        for hand in casino.house.in_play.hands.values():
            real[hand.player] -= hand.paid
    agree("The players' chips in the journal", _balances(rows, _OF_A_PLAYER, lambda row: row["player"]), real)
